/* Vertex waves: their inputs, and what becomes of their position and parameter exports. */
#include "sim/pipeline/clip.h"
#include "sim/pipeline/machine.h"

void start_vertex_wave(const struct launch *launch, struct wave *wave)
{
    const uint32_t instance_vgpr = launch_rules_of(wave->target)->instance_vgpr;
    const uint32_t lanes = count_bits(launch->exec), inputs = launch->shader->input_vgprs;
    for (uint32_t lane = 0; lane < lanes; lane++)
        wave->state.vgpr[0][lane] = launch_vertex(launch, lane)->index;
    for (uint32_t vgpr = 1; vgpr < inputs; vgpr++)
        for (uint32_t lane = 0; lane < lanes; lane++)
            wave->state.vgpr[vgpr][lane] =
                vgpr == instance_vgpr ? launch_vertex(launch, lane)->instance : 0;
}

/* Copies channels of an export to `offset` in each lane's vertex. What was not exported is 0. */
static void store_export(const struct launch *launch, const struct wave *wave, uint32_t target,
                         size_t offset, size_t channels)
{
    const struct wave_export *export = &wave->exports.targets[target];
    const uint64_t exported = wave->exports.written >> target & 1 ? export->lanes : 0;
    const quad_i32 enabled = quad_mask(export->enable);
    const uint32_t lanes = count_bits(launch->exec), stride = launch->vertex.stride;
    char *to = (char *)launch->vertex.first + offset;
    for (uint32_t lane = 0; lane < lanes; lane++, to += stride) {
        quad_i32 value = {(int32_t) export->values[0][lane], (int32_t) export->values[1][lane],
                          (int32_t) export->values[2][lane], (int32_t) export->values[3][lane]};
        value = exported >> lane & 1 ? value & enabled : quad_splat(0);
        if (channels == 1)
            memcpy(to, &value, sizeof(float));
        else
            quad_write(to, value);
    }
}

static size_t slot_offset(uint32_t slot)
{
    return offsetof(struct vertex, slots) + slot * sizeof(uint32_t[4]);
}

/* Position exports take consecutive targets, whichever of them are present. */
static void store_exports(const struct launch *launch, const struct wave *wave)
{
    const struct geometry_plan *geometry = &launch->plan->geometry;
    const struct shader_registers *registers = &launch->shader->info.registers;
    uint32_t target = GCN_EXP_POS0;
    store_export(launch, wave, target++, offsetof(struct vertex, position), 4);
    if (register_get(registers, PA_CL_VS_OUT_MISC_VEC_ENA))
        store_export(launch, wave, target++, offsetof(struct vertex, point_size), 1);
    if (geometry->clip_distances | geometry->cull_distances) {
        const uint32_t low =
            register_get(registers, PA_CL_VS_OUT_CCDIST0_VEC_ENA) ? target++ : GCN_EXP_NULL;
        const uint32_t high =
            register_get(registers, PA_CL_VS_OUT_CCDIST1_VEC_ENA) ? target : GCN_EXP_NULL;
        store_export(launch, wave, low, slot_offset(geometry->parameters), 4);
        store_export(launch, wave, high, slot_offset(geometry->parameters + 1), 4);
    }
    for (uint32_t slot = 0; slot < geometry->parameters; slot++)
        store_export(launch, wave, GCN_EXP_PARAM0 + slot, slot_offset(slot), 4);
}

static uint32_t distances_outside(const struct geometry_plan *geometry, const struct vertex *vertex)
{
    uint32_t negative = 0, not_finite = 0;
    FOR_EACH_BIT (i, geometry->clip_distances | geometry->cull_distances) {
        const float distance = vertex_distance(geometry, vertex, i);
        negative |= (uint32_t)(distance < 0) << i;
        not_finite |= (uint32_t)!isfinite(distance) << i;
    }
    return (negative & geometry->clip_distances) << CLIP_USER |
           (negative & geometry->cull_distances) << OUTSIDE_CULL_SHIFT |
           (not_finite & geometry->clip_distances ? OUTSIDE_NOT_FINITE : 0);
}

/* Puts the vertex on the screen, and returns the planes that it is outside of. */
static uint32_t project(const struct geometry_plan *geometry, struct vertex *vertex)
{
    const quad_f32 position = (quad_f32)quad_read(vertex->position);
    if (quad_mask_bits(position * 0 != 0))
        return OUTSIDE_NOT_FINITE;
    const float z = position[2], w = position[3], inverse_w = 1 / w;
    const uint32_t outside =
        ((uint32_t)(z < 0) << CLIP_NEAR | (uint32_t)(z > w) << CLIP_FAR) & geometry->clip_planes;
    if (!(inverse_w > 0 && isfinite(inverse_w)))
        return outside | 1u << CLIP_BEHIND_EYE;

    const float x = to_screen(geometry, 0, position[0], inverse_w);
    const float y = to_screen(geometry, 1, position[1], inverse_w);
    vertex->x = snap(x);
    vertex->y = snap(y);
    vertex->z = to_screen(geometry, 2, z, inverse_w);
    vertex->inverse_w = inverse_w;
    const quad_f32 inward = {x - GUARD_BAND_LOW, GUARD_BAND_HIGH - x, y - GUARD_BAND_LOW,
                             GUARD_BAND_HIGH - y};
    return outside | quad_mask_bits(inward < 0) << CLIP_LEFT;
}

void retire_vertex_wave(const struct launch *launch, const struct wave *wave)
{
    const struct geometry_plan geometry = launch->plan->geometry;
    const struct shader_registers *registers = &launch->shader->info.registers;
    const bool sizes_points = register_get(registers, PA_CL_USE_VTX_POINT_SIZE) &&
                              register_get(registers, PA_CL_VS_OUT_MISC_VEC_ENA);
    store_exports(launch, wave);
    for (uint32_t lane = 0, lanes = count_bits(launch->exec); lane < lanes; lane++) {
        struct vertex *vertex = launch_vertex(launch, lane);
        vertex->outside = project(&geometry, vertex) | distances_outside(&geometry, vertex);
        if (!sizes_points)
            vertex->point_size = 1;
    }
}
