/* What vector instructions mean, apart from where their operands come from and go to.
 *
 * By the time that a meaning sees its sources, DPP, SDWA, op_sel, abs and neg have been applied,
 * a half has become a float, and a 16-bit integer has been zero-extended. A packed instruction is
 * evaluated once for each half. omod, the clamp of floats and narrowing come afterwards. */
#ifndef GCNSIM_SIM_WAVE_VECTOR_MEANING_H
#define GCNSIM_SIM_WAVE_VECTOR_MEANING_H

#include "sim/wave/kernel/builder.h"

/* What a family of meanings gives for an opcode that is not its own. */
#define NO_MEANING ((struct lanes){0})

struct operation {
    struct kernel *kernel;
    const struct gcn_target *target;
    const struct gcn_inst *inst;
    uint32_t mode;
    struct float_mode host; /* what the host does of its own accord while the kernel runs */

    struct lanes a, b, c; /* c is the destination's old value, if the instruction accumulates */
    struct lanes carry;   /* for the meaning to set, if the instruction has dst[1] */
};

struct lanes float_meaning(struct operation *operation);
struct lanes integer_meaning(struct operation *operation);
struct lanes compare_meaning(const struct operation *operation);

/* Within 1 ULP. Angles are in turns. */
struct lanes exp2_f32(struct lanes x);
struct lanes log2_f32(struct lanes x);
struct lanes rsq_f32(struct lanes x);
struct lanes sin_f32(struct lanes x);
struct lanes cos_f32(struct lanes x);

/* Makes a denormal a zero of the same sign. */
struct lanes flush_denormal(struct lanes bits, uint32_t exponent_mask, uint32_t sign_mask);

static inline struct lanes flush_f32(struct lanes x)
{
    return flush_denormal(x, 0x7f800000, 0x80000000);
}

/* The clamp modifier, if the instruction has it. */
struct lanes apply_clamp(const struct operation *operation, struct lanes x);

/* A half, flushed if MODE says so. */
struct lanes narrow_to_half(const struct operation *operation, struct lanes x,
                            enum rounding rounding);

#endif
