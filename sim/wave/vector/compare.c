/* The meanings of comparisons of up to 32 bits. */
#include "sim/wave/vector/compare.h"

#include "sim/wave/vector/meaning.h"

static struct lanes compare_floats(uint32_t relations, struct lanes a, struct lanes b)
{
    switch (relations) {
    case 0: return bit_and(a, u32(0));
    case LESS: return lt_f32(a, b);
    case EQUAL: return eq_f32(a, b);
    case GREATER: return lt_f32(b, a);
    case LESS | EQUAL: return le_f32(a, b);
    case GREATER | EQUAL: return le_f32(b, a);
    case LESS | GREATER: return bit_or(lt_f32(a, b), lt_f32(b, a));
    case LESS | EQUAL | GREATER: return bit_not(unordered_f32(a, b));
    default: return bit_not(compare_floats(relations ^ 0xf, a, b));
    }
}

static struct lanes compare_integers(uint32_t relations, bool is_signed, struct lanes a,
                                     struct lanes b)
{
    switch (relations) {
    case 0: return bit_and(a, u32(0));
    case LESS: return is_signed ? gt_i32(b, a) : lt_u32(a, b);
    case EQUAL: return eq(a, b);
    case GREATER: return is_signed ? gt_i32(a, b) : lt_u32(b, a);
    default: return bit_not(compare_integers(relations ^ 0x7, is_signed, a, b));
    }
}

/* The classes, by bit: signalling and quiet NaN, then from -infinity up through normal, denormal
 * and zero to +infinity. `x` is a float's own bits. */
static struct lanes is_in_classes(struct lanes x, struct lanes classes, uint32_t width,
                                  uint32_t fraction_width)
{
    const uint32_t smallest_normal = UINT32_C(1) << fraction_width;
    const uint32_t infinity = (uint32_t)low_bits(width - 1) - (smallest_normal - 1);
    const struct lanes magnitude = field(x, 0, width - 1);
    const struct lanes minus_rank =
        add(add(gt_i32(magnitude, u32(0)), gt_i32(magnitude, u32(smallest_normal - 1))),
            gt_i32(magnitude, u32(infinity - 1)));
    const struct lanes of_number =
        choose(signed_field(x, width - 1, 1), add(u32(5), minus_rank), sub(u32(6), minus_rank));
    const struct lanes bit =
        choose(gt_i32(magnitude, u32(infinity)), field(x, fraction_width - 1, 1), of_number);
    return signed_field(shr(classes, bit), 0, 1);
}

struct lanes compare_meaning(const struct operation *operation)
{
    const struct comparison comparison = comparison_of(operation->inst->op);
    const enum gcn_type type = gcn_op_info(operation->inst->op)->src[0];
    struct lanes a = operation->a, b = operation->b;
    if (gcn_type_dwords(type) > 1)
        return NO_MEANING;
    if (comparison.is_class)
        return type == GCN_TYPE_F16 ? is_in_classes(a, b, 16, 10) : is_in_classes(a, b, 32, 23);
    if (comparison.is_float)
        return compare_floats(comparison.relations, a, b);
    if (type == GCN_TYPE_B16 && comparison.is_signed) {
        a = signed_field(a, 0, 16);
        b = signed_field(b, 0, 16);
    }
    return compare_integers(comparison.relations, comparison.is_signed, a, b);
}
