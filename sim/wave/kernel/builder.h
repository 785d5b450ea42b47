/* Writes kernels as C expressions: add_f32(a, f32(1.0f)) appends an addition, and gives a handle
 * to its result. There is a function for each row of primitives.def. */
#ifndef GCNSIM_SIM_WAVE_KERNEL_BUILDER_H
#define GCNSIM_SIM_WAVE_KERNEL_BUILDER_H

#include "sim/wave/kernel/kernel.h"

/* A node of a kernel; or, with no kernel, a literal. Every primitive needs at least one operand
 * that is not a literal. */
struct lanes {
    struct kernel *kernel;
    uint32_t node_or_bits;
};

static inline struct lanes u32(uint32_t bits)
{
    return (struct lanes){.node_or_bits = bits};
}

static inline struct lanes f32(float value)
{
    return u32(float_bits(value));
}

/* A node that has no inputs. What the kernel has already read or stored is used again. */
struct lanes kernel_read(struct kernel *kernel, enum node_kind kind, uint32_t value);

/* NODE_STORE, NODE_STORE_MASK or NODE_PER_LANE. */
void kernel_write(struct kernel *kernel, enum node_kind kind, uint32_t offset, struct lanes value);

bool is_constant(struct lanes value, uint32_t *bits);

#define LANES_PARAMETERS_1 struct lanes a
#define LANES_PARAMETERS_2 struct lanes a, struct lanes b
#define LANES_PARAMETERS_3 struct lanes a, struct lanes b, struct lanes c
#define LANES_ARGUMENTS_1 a
#define LANES_ARGUMENTS_2 a, b
#define LANES_ARGUMENTS_3 a, b, c

struct lanes apply_primitive(enum node_kind kind, const struct lanes *inputs);

#define PRIMITIVE(name, operands, function)                                                      \
    static inline struct lanes name(LANES_PARAMETERS_##operands)                                 \
    {                                                                                            \
        return apply_primitive(NODE_##name, (const struct lanes[]){LANES_ARGUMENTS_##operands}); \
    }
#include "sim/wave/kernel/primitives.def"
#undef PRIMITIVE

static inline struct lanes bit_not(struct lanes a)
{
    return bit_xor(a, u32(UINT32_MAX));
}

static inline struct lanes field(struct lanes a, uint32_t low, uint32_t width)
{
    const struct lanes shifted = low ? shr(a, u32(low)) : a;
    return low + width < 32 ? bit_and(shifted, u32((uint32_t)low_bits(width))) : shifted;
}

static inline struct lanes signed_field(struct lanes a, uint32_t low, uint32_t width)
{
    return width < 32 ? sar(shl(a, u32(32 - low - width)), u32(32 - width)) : a;
}

/* Both are below 65536. */
static inline struct lanes pack_halves(struct lanes low, struct lanes high)
{
    return bit_or(low, shl(high, u32(16)));
}

static inline struct lanes le_u32(struct lanes a, struct lanes b)
{
    return eq(min_u32(a, b), a);
}

static inline struct lanes lt_u32(struct lanes a, struct lanes b)
{
    return bit_not(le_u32(b, a));
}

static inline struct lanes clamp_i32(struct lanes a, int32_t low, int32_t high)
{
    return min_i32(max_i32(a, u32((uint32_t)low)), u32((uint32_t)high));
}

static inline struct lanes sign_bit(struct lanes a)
{
    return bit_and(a, f32(-0.0f));
}

static inline struct lanes abs_f32(struct lanes a)
{
    return bit_and(a, u32(INT32_MAX));
}

static inline struct lanes neg_f32(struct lanes a)
{
    return bit_xor(a, f32(-0.0f));
}

static inline struct lanes is_nan(struct lanes a)
{
    return unordered_f32(a, a);
}

#endif
