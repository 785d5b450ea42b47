/* The parameters that a pixel wave finds in LDS, as SPI_PS_INPUT_CNTL asks for them: for each
 * attribute, those of each primitive. */
#ifndef GCNSIM_SIM_PIPELINE_PARAMETERS_H
#define GCNSIM_SIM_PIPELINE_PARAMETERS_H

#include "sim/pipeline/plan.h"

/* `parameters` is how many the vertices have. */
struct attribute_plan plan_attributes(const struct shader_registers *registers,
                                      uint32_t parameters);

/* P0, P10 and P20 of one attribute of one primitive. */
struct parameter {
    quad_f32 values[3];
};

static inline quad_f32 value_at(const struct vertex *vertex, uint32_t slot)
{
    return (quad_f32)quad_read(vertex->slots[slot]);
}

static inline struct parameter differences(quad_f32 p0, quad_f32 p1, quad_f32 p2)
{
    return (struct parameter){{p0, p1 - p0, p2 - p0}};
}

ALWAYS_INLINE void write_parameter(uint8_t *lds, struct parameter parameter)
{
#pragma GCC unroll 3
    for (uint32_t value = 0; value < 3; value++)
        quad_write(lds + value * sizeof(quad_f32), (quad_i32)parameter.values[value]);
}

void load_any_attribute(const struct launch *launch, uint32_t attribute, uint8_t *lds);

ALWAYS_INLINE void load_parameters(const struct launch *launch, uint8_t *restrict lds)
{
    const struct attribute_plan plan = launch->plan->pixel.attributes;
    const uint32_t *controls = launch->shader->info.registers.spi_ps_input_cntl;
    const size_t stride = launch->pixel.primitive_count * (size_t)WAVE_PARAMETER_BYTES;
    for (uint32_t i = 0; i < launch->pixel.primitive_count; i++) {
        const struct primitive *primitive = launch->pixel.primitives[i];
        const struct vertex *first = hardware_vertex(primitive, 0),
                            *second = hardware_vertex(primitive, 1),
                            *third = hardware_vertex(primitive, 2);
        uint8_t *own = lds + i * (size_t)WAVE_PARAMETER_BYTES;
        for (uint32_t attribute = 0; attribute < plan.count; attribute++, own += stride) {
            const uint32_t slot = field_get(controls[attribute], INPUT_CNTL_OFFSET);
            if (plan.smooth >> attribute & 1)
                write_parameter(own, differences(value_at(first, slot), value_at(second, slot),
                                                 value_at(third, slot)));
            else if (plan.flat >> attribute & 1)
                write_parameter(own, (struct parameter){{value_at(
                                         primitive->vertices[primitive->provoking], slot)}});
        }
    }
    FOR_EACH_BIT (attribute, low_bits(plan.count) & ~(plan.smooth | plan.flat))
        load_any_attribute(launch, attribute, lds + attribute * stride);
}

#endif
