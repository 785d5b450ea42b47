/* Arithmetic, logic and conversions, whose meanings are the rows of componentwise.def. Floats are
 * worked out as doubles and rounded once. */
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#include "sim/reference/machine.h"

__extension__ typedef __int128 wide_signed;
__extension__ typedef unsigned __int128 wide_unsigned;

enum { MAX_OPERANDS = 4 };

struct operands {
    struct number at[MAX_OPERANDS];
    uint32_t width, result_width;
    enum rounding rounding;
};

#define A (o->at[0])
#define B (o->at[1])
#define C (o->at[2])
#define D (o->at[3])
#define WIDTH (o->width)
#define DEFINED UNDEFINED_REASON_COUNT
#define UNLESS(condition, reason) ((condition) ? UNDEFINED_##reason : DEFINED)
#define MEDIAN(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

static bool has_nan(const struct operands *o)
{
    return isnan(A.f) || isnan(B.f) || isnan(C.f);
}

static bool divides(const struct operands *o)
{
    return B.s != 0 && !(B.s == -1 && A.u == UINT64_C(1) << (WIDTH - 1));
}

/* Takes the sign of the divisor. */
static uint64_t modulo(int64_t dividend, int64_t divisor)
{
    const int64_t remainder = dividend % divisor;
    return (uint64_t)(remainder && (remainder < 0) != (divisor < 0) ? remainder + divisor
                                                                    : remainder);
}

static uint64_t reversed(uint64_t bits, uint32_t width)
{
    uint64_t mirror = 0;
    FOR_EACH_BIT (bit, bits)
        mirror |= UINT64_C(1) << (width - 1 - bit);
    return mirror;
}

static uint64_t top_bit(uint64_t bits)
{
    return bits ? highest_bit(bits) : UINT64_MAX;
}

static bool fits(const struct operands *o, struct number offset, struct number count)
{
    return offset.u <= WIDTH && count.u <= WIDTH - offset.u;
}

static uint64_t field(uint64_t bits, uint64_t offset, uint64_t count, bool is_signed)
{
    const uint32_t width = (uint32_t)MIN(count, 64);
    bits = bits >> offset % 64 & low_bits(width);
    return is_signed && width ? (uint64_t)sign_extend(bits, width) : bits;
}

static uint64_t with_field(uint64_t base, uint64_t inserted, uint64_t offset, uint64_t count)
{
    const uint64_t mask = low_bits((uint32_t)MIN(count, 64)) << offset % 64;
    return (base & ~mask) | (inserted << offset % 64 & mask);
}

static bool converts(const struct operands *o, bool is_signed)
{
    const double end = ldexp(1, (int)o->result_width - is_signed);
    return trunc(A.f) >= (is_signed ? -end : 0) && A.f < end;
}

static uint64_t to_integer(const struct operands *o, bool is_signed)
{
    const uint64_t largest = low_bits(o->result_width - is_signed);
    if (converts(o, is_signed))
        return is_signed ? (uint64_t)(int64_t)A.f : (uint64_t)fabs(A.f);
    return A.f > 0 ? largest : A.f < 0 && is_signed ? ~largest : 0;
}

/* Vulkan allows a rounding mode only on conversions to 16 bits. */
static double converted(const struct operands *o)
{
    return o->result_width == 16 ? half_to_float(half_from_double(A.f, o->rounding)) : A.f;
}

static double quantised(double value)
{
    return fabs(value) < 0x1p-14 ? copysign(0, value)
                                 : half_to_float(half_from_double(value, ROUND_NEAREST_EVEN));
}

static double hermite(double t)
{
    t = fmin(fmax(t, 0), 1);
    return t * t * (3 - 2 * t);
}

static uint64_t exponent_of(double value)
{
    int exponent = 0;
    frexp(value, &exponent);
    return (uint64_t)exponent;
}

typedef enum undefined_reason meaning(const struct operands *o, struct number *out);

#define SECOND(name, value) ROW(, name##_second, value, DEFINED)
#define ROW(set, name, value, flaw)                                                           \
    static enum undefined_reason meaning_##name(const struct operands *o, struct number *out) \
    {                                                                                         \
        out->value;                                                                           \
        return flaw;                                                                          \
    }
#include "sim/reference/componentwise.def"
#undef ROW

enum {
#define ROW(set, name, value, flaw) MEANING_##name,
#include "sim/reference/componentwise.def"
#undef ROW
};

static meaning *const meanings[] = {
#define ROW(set, name, value, flaw) meaning_##name,
#include "sim/reference/componentwise.def"
#undef ROW
#undef SECOND
};

static enum rounding rounding_of(const struct machine *m)
{
    static const enum rounding modes[] = {ROUND_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_UP,
                                          ROUND_DOWN};
    if (m->instruction->site.opcode != SpvOpFConvert)
        return ROUND_NEAREST_EVEN;
    return modes[decoration_or(m->program, m->instruction->site.id, NOT_A_MEMBER,
                               SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE)];
}

/* A scalar operand serves every component. */
static void apply(const struct machine *m, meaning *function, const struct type *type,
                  struct column *to)
{
    const uint32_t count = MIN(m->instruction->operand_count, MAX_OPERANDS);
    struct operands operands = {.width = operand_type(m, 0)->width,
                                .result_width = type->width,
                                .rounding = rounding_of(m)};
    for (uint32_t component = 0; component < type->columns; component++) {
        const struct type *types[MAX_OPERANDS];
        const struct column *sources[MAX_OPERANDS];
        for (uint32_t i = 0; i < count; i++) {
            types[i] = operand_type(m, i);
            sources[i] = operand(m, i) + (types[i]->columns > 1 ? component : 0);
        }
        FOR_EACH_BIT (lane, m->active) {
            const struct undefined *cause = NULL;
            for (uint32_t i = 0; i < count; i++) {
                operands.at[i] = number_from_bits(types[i], sources[i]->bits[lane]);
                cause = either(cause, sources[i]->undefined[lane]);
            }
            struct number out = {0};
            const enum undefined_reason flaw = function(&operands, &out);
            if (!cause && flaw != DEFINED)
                cause = undefined_here(m, flaw);
            set_lane(&to[component], lane, number_bits(type, out), cause);
        }
    }
}

static void componentwise(struct machine *m)
{
    const struct type *type = m->instruction->type;
    meaning *const *functions = &meanings[variant(m)];
    if (type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < 2; i++)
            apply(m, functions[i], type->members[i].type, result(m) + type->members[i].column);
        return;
    }
    apply(m, functions[0], type, result(m));
    if (variant(m) == MEANING_Modf || variant(m) == MEANING_Frexp) {
        struct column *spare = result(m) + type->columns;
        apply(m, functions[1], operand_type(m, 1)->element, spare);
        store_through(m, 1, spare);
    }
}

#define CORE_KEY(name) SpvOp##name
#define STD_KEY(name) (GLSL + GLSLstd450##name)
#define AMD_KEY(name) (AMD_MINMAX + AMD_shader_trinary_minmax##name##AMD)

const struct operation componentwise_operations[] = {
#define SECOND(name, value)
#define ROW(set, name, value, flaw) \
    {set##_KEY(name), componentwise, TAKES_POINTERS, MEANING_##name},
#include "sim/reference/componentwise.def"
    {0},
};

uint64_t combine_scalars(uint32_t key, const struct type *type, uint64_t a, uint64_t b)
{
    const struct operation *row = componentwise_operations;
    while (row->key != key)
        row++;
    const struct operands operands = {
        {number_from_bits(type, a), number_from_bits(type, b)}, type->width, type->width, 0};
    struct number out = {0};
    meanings[row->variant](&operands, &out);
    return number_bits(type, out);
}
