/* The blend equations, on vectors of floats. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_BLEND_H
#define GCNSIM_SIM_PIPELINE_BLEND_H

#include "sim/pipeline/exports.h"

/* R, G, B and A of each. */
struct blend_operands {
    vf32 values[BLEND_OPERAND_COUNT][4];
};

/* A factor of zero gives zero even for infinity and NaN. */
ALWAYS_INLINE vf32 weigh(const struct factor_plan *factor, vf32 operand, vf32 value)
{
    const vf32 product =
        value * (factor->bias + (vf32)(((vu32)operand & factor->bits) ^ factor->sign));
    return (vf32)((vu32)product & factor->product_bits);
}

/* The next two need no operand from memory. This one is for a blend that READS_SOURCE_ALPHA. */
ALWAYS_INLINE void blend_floats(const struct blend_plan *blend, const vf32 stored[4],
                                vf32 colors[4])
{
    const vf32 alpha = colors[ALPHA];
    FOR_UNROLLED (i, 4) {
        const struct factor_plan *factors = blend->factors[i == ALPHA];
        colors[i] = weigh(&factors[0], alpha, colors[i]) + weigh(&factors[1], alpha, stored[i]);
    }
}

/* For finite values. At most one of a factor's terms is not zero, so only that one rounds. */
ALWAYS_INLINE void blend_normalised(enum blend_reach reach, const struct blend_plan *restrict blend,
                                    const vf32 stored[4], vf32 colors[4])
{
    const vf32 alpha = colors[ALPHA];
    FOR_UNROLLED (i, 4) {
        vf32 factors[2];
        FOR_UNROLLED (side, 2) {
            const struct factor_plan *plan = &blend->factors[i == ALPHA][side];
#define ADD_TERM(value, weight, sum) factors[side] = multiply_add(value, splat_f32(weight), sum)
            ADD_TERM(alpha, plan->per_alpha[OPERAND_SOURCE], splat_f32(plan->bias));
            if (reach == READS_SOURCE_ALPHA)
                continue;
            ADD_TERM(stored[ALPHA], plan->per_alpha[OPERAND_DESTINATION], factors[side]);
            if (i == ALPHA)
                continue;
            ADD_TERM(colors[i], plan->per_color[OPERAND_SOURCE], factors[side]);
            ADD_TERM(stored[i], plan->per_color[OPERAND_DESTINATION], factors[side]);
#undef ADD_TERM
        }
        colors[i] = colors[i] * factors[0] + stored[i] * factors[1];
    }
}

ALWAYS_INLINE vf32 weigh_operand(const struct factor_plan *factor,
                                 const struct blend_operands *operands, enum blend_operand weighed,
                                 uint32_t i)
{
    return weigh(factor, operands->values[factor->operand][factor->of_alpha ? ALPHA : i],
                 operands->values[weighed][i]);
}

/* Takes every operand but the saturated alpha, and replaces the source. */
static __attribute__((noinline)) void blend_by_anything(const struct blend_plan *blend,
                                                        struct blend_operands *operands)
{
    vf32 *sources = operands->values[OPERAND_SOURCE];
    const vf32 *stored = operands->values[OPERAND_DESTINATION];
    operands->values[OPERAND_SATURATED][ALPHA] = lesser_f32(sources[ALPHA], 1 - stored[ALPHA]);
    FOR_UNROLLED (i, 4) { /* alpha comes last, so the others see it as it was */
        const struct factor_plan *factors = blend->factors[i == ALPHA];
        const enum blend_op op = blend->ops[i == ALPHA];
        const vf32 added = weigh_operand(&factors[0], operands, OPERAND_SOURCE, i);
        const vf32 kept = weigh_operand(&factors[1], operands, OPERAND_DESTINATION, i);
        sources[i] = op == BLEND_ADD                ? added + kept
                     : op == BLEND_SUBTRACT         ? added - kept
                     : op == BLEND_REVERSE_SUBTRACT ? kept - added
                     : op == BLEND_MIN              ? lesser_f32(sources[i], stored[i])
                                                    : greater_f32(sources[i], stored[i]);
    }
}

#endif
