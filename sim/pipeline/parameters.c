#include "sim/pipeline/parameters.h"

#include "base/half.h"
#include "sim/pipeline/machine.h"

/* With FP16_INTERP_MODE each channel is two halves, of which those that are not valid give 0. */
static struct parameter parameter_of_halves(uint32_t control, struct parameter at_vertices)
{
    const uint32_t valid = field_get(control, INPUT_CNTL_ATTR0_VALID) |
                           field_get(control, INPUT_CNTL_ATTR1_VALID) << 1;
    uint16_t given[3][8], halves[3][8] = {0};
    memcpy(given, &at_vertices, sizeof given);
    for (uint32_t i = 0; i < 8; i++) {
        if (!(valid >> i % 2 & 1))
            continue;
        halves[0][i] = given[0][i];
        for (uint32_t vertex = 1; vertex < 3; vertex++)
            halves[vertex][i] = half_from_double((double)half_to_float(given[vertex][i]) -
                                                     half_to_float(given[0][i]),
                                                 ROUND_NEAREST_EVEN);
    }
    struct parameter parameter;
    memcpy(&parameter, halves, sizeof parameter);
    return parameter;
}

/* A constant, or a point's coordinates, for the low halves. */
static struct parameter parameter_narrowed(struct parameter wide)
{
    struct parameter narrow;
    for (uint32_t value = 0; value < 3; value++)
        for (uint32_t channel = 0; channel < 4; channel++)
            narrow.values[value][channel] =
                float_from_bits(half_from_double(wide.values[value][channel], ROUND_NEAREST_EVEN));
    return narrow;
}

static struct parameter made_up_parameter(uint32_t control, struct parameter parameter)
{
    return field_get(control, INPUT_CNTL_FP16_INTERP_MODE) ? parameter_narrowed(parameter)
                                                           : parameter;
}

static struct parameter parameter_of(const struct draw_plan *plan, uint32_t control,
                                     const struct primitive *primitive)
{
    static const quad_f32 defaults[] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 0}, {1, 1, 1, 1}};
    const uint32_t slot = field_get(control, INPUT_CNTL_OFFSET) % INPUT_OFFSET_SPECIAL;
    const bool special = field_get(control, INPUT_CNTL_OFFSET) & INPUT_OFFSET_SPECIAL;
    const bool flat = field_get(control, INPUT_CNTL_FLAT_SHADE);
    if (field_get(control, INPUT_CNTL_PT_SPRITE_TEX) && primitive->vertex_count == 1)
        return made_up_parameter(control,
                                 (struct parameter){{{0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}}});
    if ((special && !flat) || slot >= plan->geometry.parameters)
        return made_up_parameter(
            control, (struct parameter){{defaults[field_get(control, INPUT_CNTL_DEFAULT_VAL)]}});
    if (flat && !special)
        return (struct parameter){{value_at(primitive->vertices[primitive->provoking], slot)}};
    if (special && field_get(control, INPUT_CNTL_ROTATE_PC_PTR) &&
        launch_rules_of(plan->gpu->config.target)->reports_rotation)
        return (struct parameter){{value_at(primitive->vertices[0], slot),
                                   value_at(primitive->vertices[1], slot),
                                   value_at(primitive->vertices[2], slot)}};
    const quad_f32 p0 = value_at(hardware_vertex(primitive, 0), slot);
    const quad_f32 p1 = value_at(hardware_vertex(primitive, 1), slot);
    const quad_f32 p2 = value_at(hardware_vertex(primitive, 2), slot);
    if (!special && field_get(control, INPUT_CNTL_FP16_INTERP_MODE))
        return parameter_of_halves(control, (struct parameter){{p0, p1, p2}});
    return special ? (struct parameter){{p0, p1, p2}} : differences(p0, p1, p2);
}

void load_any_attribute(const struct launch *launch, uint32_t attribute, uint8_t *lds)
{
    const uint32_t control = launch->shader->info.registers.spi_ps_input_cntl[attribute];
    for (uint32_t i = 0; i < launch->pixel.primitive_count; i++, lds += WAVE_PARAMETER_BYTES)
        write_parameter(lds, parameter_of(launch->plan, control, launch->pixel.primitives[i]));
}

struct attribute_plan plan_attributes(const struct shader_registers *registers, uint32_t parameters)
{
    struct attribute_plan plan = {
        .count = MIN(register_get(registers, PS_IN_NUM_INTERP), MAX_PARAMETERS)};
    for (uint32_t attribute = 0; attribute < plan.count; attribute++) {
        const uint32_t control = registers->spi_ps_input_cntl[attribute];
        if (field_get(control, INPUT_CNTL_OFFSET) >= parameters ||
            field_get(control, INPUT_CNTL_PT_SPRITE_TEX))
            continue;
        if (field_get(control, INPUT_CNTL_FLAT_SHADE))
            plan.flat |= 1u << attribute;
        else if (!field_get(control, INPUT_CNTL_FP16_INTERP_MODE))
            plan.smooth |= 1u << attribute;
    }
    return plan;
}
