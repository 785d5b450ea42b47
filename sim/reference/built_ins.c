/* The values of built-in inputs, except those that are interpolated. */
#include "sim/pipeline/plan.h"
#include "sim/reference/machine.h"

enum {
    VERTEX = 1 << STAGE_VERTEX,
    FRAGMENT = 1 << STAGE_FRAGMENT,
    COMPUTE = 1 << STAGE_COMPUTE,
    CONTROL = 1 << STAGE_TESS_CONTROL,
    EVALUATION = 1 << STAGE_TESS_EVALUATION,
    GEOMETRY = 1 << STAGE_GEOMETRY,
    ANY = (1 << STAGE_COUNT) - 1,
};

static const struct {
    SpvBuiltIn built_in;
    uint32_t stages;
} known_inputs[] = {
    {SpvBuiltInSubgroupSize, ANY},
    {SpvBuiltInSubgroupLocalInvocationId, ANY},
    {SpvBuiltInSubgroupEqMask, ANY},
    {SpvBuiltInSubgroupGeMask, ANY},
    {SpvBuiltInSubgroupGtMask, ANY},
    {SpvBuiltInSubgroupLeMask, ANY},
    {SpvBuiltInSubgroupLtMask, ANY},
    {SpvBuiltInVertexIndex, VERTEX},
    {SpvBuiltInInstanceIndex, VERTEX},
    {SpvBuiltInBaseVertex, VERTEX},
    {SpvBuiltInBaseInstance, VERTEX},
    {SpvBuiltInFragCoord, FRAGMENT},
    {SpvBuiltInPointCoord, FRAGMENT},
    {SpvBuiltInFrontFacing, FRAGMENT},
    {SpvBuiltInHelperInvocation, FRAGMENT},
    {SpvBuiltInPrimitiveId, CONTROL | EVALUATION | GEOMETRY | FRAGMENT},
    {SpvBuiltInInvocationId, CONTROL | GEOMETRY},
    {SpvBuiltInPatchVertices, CONTROL | EVALUATION},
    {SpvBuiltInTessCoord, EVALUATION},
    {SpvBuiltInSampleId, FRAGMENT},
    {SpvBuiltInSamplePosition, FRAGMENT},
    {SpvBuiltInSampleMask, FRAGMENT},
    {SpvBuiltInClipDistance, FRAGMENT},
    {SpvBuiltInCullDistance, FRAGMENT},
    {SpvBuiltInBaryCoordKHR, FRAGMENT},
    {SpvBuiltInBaryCoordNoPerspKHR, FRAGMENT},
    {SpvBuiltInBaryCoordSmoothAMD, FRAGMENT},
    {SpvBuiltInBaryCoordNoPerspAMD, FRAGMENT},
    {SpvBuiltInNumWorkgroups, COMPUTE},
    {SpvBuiltInWorkgroupId, COMPUTE},
    {SpvBuiltInLocalInvocationId, COMPUTE},
    {SpvBuiltInLocalInvocationIndex, COMPUTE},
    {SpvBuiltInGlobalInvocationId, COMPUTE},
    {SpvBuiltInNumSubgroups, COMPUTE},
    {SpvBuiltInSubgroupId, COMPUTE},
    {SpvBuiltInDrawIndex, VERTEX},
    {SpvBuiltInViewIndex, ANY & ~COMPUTE},
    {SpvBuiltInLayer, FRAGMENT},
    {SpvBuiltInViewportIndex, FRAGMENT},
    /* These are always 0. */
    {SpvBuiltInDeviceIndex, ANY},
    {SpvBuiltInShadingRateKHR, FRAGMENT},
};

bool is_known_input(enum shader_stage stage, SpvBuiltIn built_in)
{
    for (size_t i = 0; i < COUNT_OF(known_inputs); i++)
        if (known_inputs[i].built_in == built_in)
            return known_inputs[i].stages >> stage & 1;
    return false;
}

const uint32_t *pixel_inputs(const struct machine *m, enum ps_input input, uint32_t component)
{
    const uint32_t inputs = m->program->shader.registers.spi_ps_input_addr;
    return m->wave->state.vgpr[ps_input_vgpr(inputs, input) + component];
}

static uint32_t vertex_built_in(const struct machine *m, SpvBuiltIn built_in, uint32_t lane)
{
    const struct vertex *vertex = launch_vertex(m->launch, lane);
    switch (built_in) {
    case SpvBuiltInVertexIndex: return vertex->index;
    case SpvBuiltInInstanceIndex: return vertex->instance + argument(m, ARGUMENT_BASE_INSTANCE);
    case SpvBuiltInDrawIndex: return argument(m, ARGUMENT_DRAW_INDEX);
    case SpvBuiltInBaseVertex: return argument(m, ARGUMENT_BASE_VERTEX);
    case SpvBuiltInBaseInstance: return argument(m, ARGUMENT_BASE_INSTANCE);
    default: return 0;
    }
}

static uint32_t fragment_built_in(const struct machine *m, SpvBuiltIn built_in, uint32_t component,
                                  uint32_t lane)
{
    const uint32_t sample = m->launch->pixel.own_samples[lane / 4];
    const float position = float_from_bits(pixel_input(m, PS_INPUT_POS_X + component % 4, 0, lane));
    const bool per_sample = draw_shades_per_sample(m->launch->draw);
    const struct primitive *primitive = primitive_of_quad(&m->launch->pixel, lane / 4);
    switch (built_in) {
    case SpvBuiltInFragCoord: return float_bits(component == 3 ? 1 / position : position);
    case SpvBuiltInSamplePosition: return float_bits(position - floorf(position));
    case SpvBuiltInPointCoord:
    case SpvBuiltInBaryCoordSmoothAMD:
        return pixel_input(m, PS_INPUT_PERSP_CENTER, component, lane);
    case SpvBuiltInBaryCoordNoPerspAMD:
        return pixel_input(m, PS_INPUT_LINEAR_CENTER, component, lane);
    case SpvBuiltInFrontFacing: return pixel_input(m, PS_INPUT_FRONT_FACE, 0, lane);
    case SpvBuiltInHelperInvocation: return !has_lane(m->live, lane);
    case SpvBuiltInPrimitiveId:
        return m->launch->draw->later ? generated_built_in(m, primitive, built_in)
                                      : primitive->number;
    case SpvBuiltInLayer: return route_of(&m->launch->plan->geometry, primitive).layer;
    case SpvBuiltInViewportIndex: return route_of(&m->launch->plan->geometry, primitive).viewport;
    case SpvBuiltInSampleId: return sample;
    case SpvBuiltInSampleMask:
        return pixel_input(m, PS_INPUT_SAMPLE_COVERAGE, 0, lane) &
               m->launch->draw->state->multisample.sample_mask &
               (component    ? 0
                : per_sample ? 1u << sample
                             : UINT32_MAX);
    default: return 0;
    }
}

static uint32_t compute_built_in(const struct machine *m, SpvBuiltIn built_in, uint32_t axis,
                                 uint32_t lane)
{
    const uint32_t *size = m->program->workgroup_size, *group = m->launch->compute.workgroup;
    const uint32_t index = m->launch->id.number * m->program->source.wave_size + lane;
    const uint32_t local[] = {index % size[0], index / size[0] % size[1],
                              index / size[0] / size[1]};
    switch (built_in) {
    case SpvBuiltInNumWorkgroups: return argument(m, ARGUMENT_WORKGROUP_COUNT + axis);
    case SpvBuiltInWorkgroupId: return group[axis];
    case SpvBuiltInLocalInvocationId: return local[axis];
    case SpvBuiltInLocalInvocationIndex: return index;
    case SpvBuiltInGlobalInvocationId: return group[axis] * size[axis] + local[axis];
    case SpvBuiltInNumSubgroups: return m->launch->compute.waves;
    case SpvBuiltInSubgroupId: return m->launch->id.number;
    default: return 0;
    }
}

static uint32_t mask_word(const struct machine *m, lane_mask lanes, uint32_t word)
{
    return word < mask_dwords(m->program->shader.target) ? bit_field(lanes, 32 * word, 32) : 0;
}

uint32_t built_in_input(const struct machine *m, SpvBuiltIn built_in, uint32_t component,
                        uint32_t lane)
{
    switch (built_in) {
    case SpvBuiltInViewIndex: return argument(m, ARGUMENT_VIEW_INDEX);
    case SpvBuiltInSubgroupSize: return m->program->source.wave_size;
    case SpvBuiltInSubgroupLocalInvocationId: return lane;
    case SpvBuiltInSubgroupEqMask: return mask_word(m, UINT64_C(1) << lane, component);
    case SpvBuiltInSubgroupGeMask: return mask_word(m, ~low_bits(lane), component);
    case SpvBuiltInSubgroupGtMask: return mask_word(m, ~low_bits(lane + 1), component);
    case SpvBuiltInSubgroupLeMask: return mask_word(m, low_bits(lane + 1), component);
    case SpvBuiltInSubgroupLtMask: return mask_word(m, low_bits(lane), component);
    default: break;
    }
    switch (m->launch->id.stage) {
    case STAGE_VERTEX: return vertex_built_in(m, built_in, lane);
    case STAGE_FRAGMENT: return fragment_built_in(m, built_in, component, lane);
    case STAGE_COMPUTE: return compute_built_in(m, built_in, component % 3, lane);
    default: return later_built_in(m, built_in, component, lane);
    }
}
