/* The algebraic rules, listed under the operation that they replace. The first that fits wins.
 *
 * Operands of a commuting operation match in either order. Every rule must lead towards a normal
 * form, or two of them would undo each other for ever. A rule holds for every input, NaN and
 * infinity included, apart from what its licence says; the tests try each on awkward values. */
#include "compiler/ir/rules.h"

#include <math.h>

#include "base/bits.h"
#include "compiler/ir/range.h"
#include "compiler/ir/simplify.h"

#define TEST(name, condition)                                                  \
    static bool name(const struct ir_shader *shader, const struct ir_inst *it) \
    {                                                                          \
        (void)shader;                                                          \
        return condition;                                                      \
    }

static bool has_facts(const struct ir_inst *value, uint32_t facts)
{
    return (ir_float_facts(value) & facts) == facts;
}

/* Products and sums of two such constants neither overflow nor vanish. */
static bool is_moderate(const struct ir_inst *value)
{
    if (value->bits < 32)
        return false;
    const double magnitude = fabs(ir_float_value(value));
    return magnitude > 0x1p-40 && magnitude < 0x1p40;
}

TEST(boolean, it->bits == 1)
TEST(word, it->bits == 32)
TEST(used_once, it->use_count == 1)
/* Adding and then subtracting a larger one is a way to round, which must be left to work. */
TEST(small, is_moderate(it) && fabs(ir_float_value(it)) <= 64)
TEST(moderate, is_moderate(it))
TEST(power_of_two, count_bits(it->value) == 1)
TEST(low_mask,
     it->bits == 32 && it->value > 64 && it->value < INT32_MAX && count_bits(it->value + 1) == 1)
TEST(short_shift, it->value < 16)
TEST(sign_clear, it->bits > 1 && ir_upper_bound(shader, it) <= low_bits(it->bits - 1u))
TEST(number, has_facts(it, IR_NOT_NAN))
TEST(finite_number, has_facts(it, IR_FINITE))
TEST(not_negative, has_facts(it, IR_NOT_NEGATIVE))
TEST(at_least_zero, has_facts(it, IR_NOT_NAN | IR_NOT_NEGATIVE))
TEST(at_most_one, has_facts(it, IR_NOT_NAN | IR_NOT_ABOVE_ONE))
TEST(saturated, has_facts(it, IR_NOT_NAN | IR_NOT_NEGATIVE | IR_NOT_ABOVE_ONE))
TEST(integral, has_facts(it, IR_INTEGRAL))
TEST(widens, it->args[0]->bits * 2 <= it->bits)

#define PATTERN(...) (&(const struct pattern){__VA_ARGS__})
#define VARIABLE(n, op, test) PATTERN(PATTERN_VARIABLE, op, n, 0, test, {NULL})
#define A_IS(test) VARIABLE(0, IR_ANY_OP, test)
#define B_IS(test) VARIABLE(1, IR_ANY_OP, test)
#define A A_IS(NULL)
#define B B_IS(NULL)
#define C VARIABLE(2, IR_ANY_OP, NULL)
#define D VARIABLE(3, IR_ANY_OP, NULL)
/* K and L are constants. They share their places with C and D, and M with B. */
#define K_IS(test) VARIABLE(2, IR_CONSTANT, test)
#define L_IS(test) VARIABLE(3, IR_CONSTANT, test)
#define K K_IS(NULL)
#define L L_IS(NULL)
#define M VARIABLE(1, IR_CONSTANT, NULL)
#define UNDEFINED VARIABLE(3, IR_UNDEFINED, NULL)
#define F(value) PATTERN(PATTERN_NUMBER, IR_CONSTANT, .number = (value))
#define I(value) PATTERN(PATTERN_INTEGER, IR_CONSTANT, .number = (value))
#define OP_IS(test, op, ...) PATTERN(PATTERN_OPERATION, IR_##op, 0, 0, test, {__VA_ARGS__})
#define OP(op, ...) OP_IS(NULL, op, __VA_ARGS__)
/* An operation that nothing else needs, so that the rule makes it go away. */
#define ONLY(op, ...) OP_IS(used_once, op, __VA_ARGS__)
#define RULES(op, ...)                \
    [IR_##op] = (const struct rule[]) \
    {                                 \
        __VA_ARGS__,                  \
        {                             \
            {NULL}, NULL, KEEPS_BITS  \
        }                             \
    }

/* clang-format off */

/* An operation on a choice between constants is a choice between constants. */
#define THROUGH_SELECT(op)                                                                        \
    {{ONLY(SELECT, A, K, L), M},                                                                  \
     OP(SELECT, A, OP(op, K, M), OP(op, L, M)), KEEPS_BITS}
#define UNARY_THROUGH_SELECT(op)                                                                  \
    {{ONLY(SELECT, A, K, L)}, OP(SELECT, A, OP(op, K), OP(op, L)), KEEPS_BITS}
#define COMPARE_SELECT(op)                                                                        \
    {{OP(SELECT, A, K, L), M},                                                                    \
     OP(SELECT, A, OP(op, K, M), OP(op, L, M)), KEEPS_BITS}

#define GATHER_CONSTANTS(op)                                                                      \
    {{OP(op, A, K), L}, OP(op, A, OP(op, K, L)), KEEPS_BITS}

#define IDEMPOTENT(op)                                                                            \
    {{A, A}, A, KEEPS_BITS}, {{OP(op, A, B), B}, OP(op, A, B), KEEPS_BITS}, GATHER_CONSTANTS(op)

#define ROUNDING(op) RULES(op, {{A_IS(integral)}, A, KEEPS_BITS})

#define INVERSE(op, inverse) {{ONLY(op, A, B)}, OP(inverse, A, B), KEEPS_BITS}

/* Without NaNs an unordered comparison is an ordered one. */
#define UNORDERED(op, ordered) RULES(op, COMPARE_SELECT(op), {{A, B}, OP(ordered, A, B), CHANGES_NAN})

const struct rule *const ir_rules[IR_OP_COUNT] = {
    RULES(FADD,
        {{A, F(-0.0)}, A, SKIPS_FLUSH},
        {{A, F(0.0)}, A, SKIPS_FLUSH | CHANGES_ZERO},
        {{A_IS(finite_number), OP(FNEG, A)}, F(0.0), KEEPS_BITS},
        {{A, OP(FNEG, A)}, F(0.0), CHANGES_NAN},
        {{A, OP(FNEG, OP(FFLOOR, A))}, OP(FFRACT, A), ROUNDS},
        {{ONLY(FADD, A, K_IS(small)), L_IS(moderate)}, OP(FADD, A, OP(FADD, K, L)), ROUNDS},
        {{ONLY(FNEG, ONLY(FADD, A, K_IS(small))), L_IS(moderate)},
         OP(FADD, OP(FNEG, A), OP(FADD, OP(FNEG, K), L)), ROUNDS},
        THROUGH_SELECT(FADD)),
    RULES(FMUL,
        {{A, F(1.0)}, A, SKIPS_FLUSH},
        {{A, F(-1.0)}, OP(FNEG, A), SKIPS_FLUSH},
        {{A_IS(finite_number), F(0.0)}, F(0.0), CHANGES_ZERO},
        {{A, F(0.0)}, F(0.0), CHANGES_ZERO | CHANGES_NAN},
        {{OP(FNEG, A), OP(FNEG, B)}, OP(FMUL, A, B), KEEPS_BITS},
        {{OP(FNEG, A), K}, OP(FMUL, A, OP(FNEG, K)), KEEPS_BITS},
        {{OP(FABS, A), OP(FABS, A)}, OP(FMUL, A, A), KEEPS_BITS},
        {{ONLY(FMUL, A, K_IS(moderate)), L_IS(moderate)}, OP(FMUL, A, OP(FMUL, K, L)), ROUNDS},
        {{OP(FSQRT, A_IS(not_negative)), OP(FSQRT, A)}, A, ROUNDS | SKIPS_FLUSH},
        THROUGH_SELECT(FMUL)),
    RULES(FFMA,
        {{A, F(1.0), B}, OP(FADD, A, B), KEEPS_BITS},
        {{A, B, F(0.0)}, OP(FMUL, A, B), CHANGES_ZERO},
        {{A, F(0.0), B}, B, SKIPS_FLUSH | CHANGES_ZERO | CHANGES_NAN}),
    RULES(FNEG,
        {{OP(FNEG, A)}, A, KEEPS_BITS},
        UNARY_THROUGH_SELECT(FNEG)),
    RULES(FABS,
        {{OP(FNEG, A)}, OP(FABS, A), KEEPS_BITS},
        {{OP(FABS, A)}, OP(FABS, A), KEEPS_BITS},
        {{A_IS(not_negative)}, A, CHANGES_ZERO}),
    RULES(FSAT,
        {{A_IS(saturated)}, A, SKIPS_FLUSH},
        {{OP(FMAX, A, F(0.0))}, OP(FSAT, A), CHANGES_ZERO},
        {{OP(FMIN, A_IS(number), F(1.0))}, OP(FSAT, A), KEEPS_BITS}),
    RULES(FMIN,
        {{A, A}, A, SKIPS_FLUSH},
        {{A_IS(at_most_one), F(1.0)}, A, SKIPS_FLUSH},
        {{OP(FMAX, A, F(0.0)), F(1.0)}, OP(FSAT, A), CHANGES_ZERO},
        {{A_IS(at_least_zero), F(1.0)}, OP(FSAT, A), CHANGES_ZERO},
        {{A, OP(FNEG, A)}, OP(FNEG, OP(FABS, A)), SKIPS_FLUSH},
        {{OP(FMIN, A, B), B}, OP(FMIN, A, B), KEEPS_BITS},
        GATHER_CONSTANTS(FMIN)),
    RULES(FMAX,
        {{A, A}, A, SKIPS_FLUSH},
        {{A_IS(at_least_zero), F(0.0)}, A, SKIPS_FLUSH | CHANGES_ZERO},
        {{OP(FMIN, A_IS(number), F(1.0)), F(0.0)}, OP(FSAT, A), CHANGES_ZERO},
        {{OP(FMIN, A, F(1.0)), F(0.0)}, OP(FSAT, A), CHANGES_ZERO | CHANGES_NAN},
        {{A, OP(FNEG, A)}, OP(FABS, A), SKIPS_FLUSH},
        {{OP(FMAX, A, B), B}, OP(FMAX, A, B), KEEPS_BITS},
        GATHER_CONSTANTS(FMAX)),
    ROUNDING(FFLOOR),
    ROUNDING(FCEIL),
    ROUNDING(FTRUNC),
    ROUNDING(FROUND_EVEN),
    RULES(FRCP,
        {{OP(FRCP, A)}, A, ROUNDS | SKIPS_FLUSH},
        {{OP(FSQRT, A)}, OP(FRSQ, A), ROUNDS},
        {{OP(FRSQ, A)}, OP(FSQRT, A), ROUNDS}),
    RULES(FLDEXP, {{A, I(0)}, A, SKIPS_FLUSH}),

    RULES(FOEQ,
        COMPARE_SELECT(FOEQ),
        {{A_IS(number), A}, I(1), KEEPS_BITS},
        {{A, A}, I(1), CHANGES_NAN}),
    RULES(FONE, COMPARE_SELECT(FONE), {{A, A}, I(0), KEEPS_BITS}),
    RULES(FOLT, COMPARE_SELECT(FOLT), {{A_IS(not_negative), F(0.0)}, I(0), KEEPS_BITS}),
    RULES(FOLE, COMPARE_SELECT(FOLE)),
    RULES(FOGT, COMPARE_SELECT(FOGT)),
    RULES(FOGE, COMPARE_SELECT(FOGE), {{A_IS(at_least_zero), F(0.0)}, I(1), KEEPS_BITS}),
    RULES(FUNE,
        COMPARE_SELECT(FUNE),
        {{A_IS(number), A}, I(0), KEEPS_BITS},
        {{A, B}, OP(FONE, A, B), CHANGES_NAN}),
    UNORDERED(FUEQ, FOEQ),
    UNORDERED(FULT, FOLT),
    UNORDERED(FULE, FOLE),
    UNORDERED(FUGT, FOGT),
    UNORDERED(FUGE, FOGE),

    RULES(IEQ,
        {{A, A}, I(1), KEEPS_BITS},
        {{OP(ISUB, A, B), I(0)}, OP(IEQ, A, B), KEEPS_BITS},
        {{ONLY(IADD, A, K), L}, OP(IEQ, A, OP(ISUB, L, K)), KEEPS_BITS},
        COMPARE_SELECT(IEQ)),
    RULES(INE,
        {{A, A}, I(0), KEEPS_BITS},
        {{OP(ISUB, A, B), I(0)}, OP(INE, A, B), KEEPS_BITS},
        {{ONLY(IADD, A, K), L}, OP(INE, A, OP(ISUB, L, K)), KEEPS_BITS},
        COMPARE_SELECT(INE)),
    RULES(ILT, {{A, A}, I(0), KEEPS_BITS}, {{A_IS(sign_clear), I(0)}, I(0), KEEPS_BITS}),
    RULES(ILE, {{A, A}, I(1), KEEPS_BITS}, {{I(0), A_IS(sign_clear)}, I(1), KEEPS_BITS}),
    RULES(ULT, {{A, A}, I(0), KEEPS_BITS}, {{A, I(0)}, I(0), KEEPS_BITS}),
    RULES(ULE, {{A, A}, I(1), KEEPS_BITS}, {{I(0), A}, I(1), KEEPS_BITS}),

    RULES(IADD,
        {{A, I(0)}, A, KEEPS_BITS},
        GATHER_CONSTANTS(IADD),
        {{A, OP(ISUB, I(0), B)}, OP(ISUB, A, B), KEEPS_BITS},
        {{OP(ISUB, A, B), B}, A, KEEPS_BITS},
        {{OP(ISUB, K, A), L}, OP(ISUB, OP(IADD, K, L), A), KEEPS_BITS},
        THROUGH_SELECT(IADD)),
    RULES(ISUB,
        {{A, A}, I(0), KEEPS_BITS},
        {{A, K}, OP(IADD, A, OP(ISUB, I(0), K)), KEEPS_BITS},
        {{A, OP(ISUB, I(0), B)}, OP(IADD, A, B), KEEPS_BITS},
        {{OP(IADD, A, B), B}, A, KEEPS_BITS},
        {{A, OP(ISUB, A, B)}, B, KEEPS_BITS},
        {{I(0), ONLY(ISUB, A, B)}, OP(ISUB, B, A), KEEPS_BITS}),
    RULES(IMUL,
        {{A, I(0)}, I(0), KEEPS_BITS},
        {{A, I(-1)}, OP(ISUB, I(0), A), KEEPS_BITS},
        GATHER_CONSTANTS(IMUL),
        {{ONLY(ISHL, A, K), L}, OP(IMUL, A, OP(ISHL, L, K)), KEEPS_BITS},
        {{A, K_IS(power_of_two)}, OP(ISHL, A, OP(FIND_LSB, K)), KEEPS_BITS},
        THROUGH_SELECT(IMUL)),
    RULES(UMUL_HIGH, {{A, I(0)}, I(0), KEEPS_BITS}, {{A, I(1)}, I(0), KEEPS_BITS}),
    RULES(UDIV, {{A, K_IS(power_of_two)}, OP(USHR, A, OP(FIND_LSB, K)), KEEPS_BITS}),
    RULES(UMOD, {{A, K_IS(power_of_two)}, OP(IAND, A, OP(IADD, K, I(-1))), KEEPS_BITS}),
    RULES(IDIV,
        {{A, I(1)}, A, KEEPS_BITS},
        {{A, I(-1)}, OP(ISUB, I(0), A), KEEPS_BITS},
        {{A_IS(sign_clear), B_IS(sign_clear)}, OP(UDIV, A, B), KEEPS_BITS}),
    RULES(IREM, {{A_IS(sign_clear), B_IS(sign_clear)}, OP(UMOD, A, B), KEEPS_BITS}),
    RULES(IMOD, {{A_IS(sign_clear), B_IS(sign_clear)}, OP(UMOD, A, B), KEEPS_BITS}),
    RULES(IABS,
        {{A_IS(sign_clear)}, A, KEEPS_BITS},
        {{OP(ISUB, I(0), A)}, OP(IABS, A), KEEPS_BITS}),
    RULES(IMIN, IDEMPOTENT(IMIN)),
    RULES(IMAX, IDEMPOTENT(IMAX), {{A_IS(sign_clear), I(0)}, A, KEEPS_BITS}),
    RULES(UMIN, IDEMPOTENT(UMIN), {{A, I(0)}, I(0), KEEPS_BITS}, {{A, I(-1)}, A, KEEPS_BITS}),
    RULES(UMAX, IDEMPOTENT(UMAX), {{A, I(0)}, A, KEEPS_BITS}),
    RULES(IAND,
        {{A, I(0)}, I(0), KEEPS_BITS},
        {{A, I(-1)}, A, KEEPS_BITS},
        IDEMPOTENT(IAND),
        {{A, OP(INOT, A)}, I(0), KEEPS_BITS},
        {{A, OP(IOR, A, B)}, A, KEEPS_BITS},
        {{ONLY(INOT, A), ONLY(INOT, B)}, OP(INOT, OP(IOR, A, B)), KEEPS_BITS},
        {{ONLY(USHR, A, K), L_IS(low_mask)}, OP(UBFE, A, K, OP(BIT_COUNT, L)), KEEPS_BITS},
        THROUGH_SELECT(IAND)),
    RULES(IOR,
        {{A, I(0)}, A, KEEPS_BITS},
        {{A, I(-1)}, I(-1), KEEPS_BITS},
        IDEMPOTENT(IOR),
        {{A, OP(INOT, A)}, I(-1), KEEPS_BITS},
        {{A, OP(IAND, A, B)}, A, KEEPS_BITS},
        {{A, OP(IAND, OP(INOT, A), B)}, OP(IOR, A, B), KEEPS_BITS},
        {{ONLY(INOT, A), ONLY(INOT, B)}, OP(INOT, OP(IAND, A, B)), KEEPS_BITS}),
    RULES(IXOR,
        {{A, I(0)}, A, KEEPS_BITS},
        {{A, I(-1)}, OP(INOT, A), KEEPS_BITS},
        {{A, A}, I(0), KEEPS_BITS},
        {{OP(IXOR, A, B), B}, A, KEEPS_BITS},
        GATHER_CONSTANTS(IXOR)),
    RULES(INOT,
        {{OP(INOT, A)}, A, KEEPS_BITS},
        INVERSE(FOEQ, FUNE), INVERSE(FONE, FUEQ), INVERSE(FOLT, FUGE), INVERSE(FOLE, FUGT),
        INVERSE(FOGT, FULE), INVERSE(FOGE, FULT), INVERSE(FUEQ, FONE), INVERSE(FUNE, FOEQ),
        INVERSE(FULT, FOGE), INVERSE(FULE, FOGT), INVERSE(FUGT, FOLE), INVERSE(FUGE, FOLT),
        INVERSE(IEQ, INE), INVERSE(INE, IEQ),
        {{ONLY(ILT, A, B)}, OP(ILE, B, A), KEEPS_BITS},
        {{ONLY(ILE, A, B)}, OP(ILT, B, A), KEEPS_BITS},
        {{ONLY(ULT, A, B)}, OP(ULE, B, A), KEEPS_BITS},
        {{ONLY(ULE, A, B)}, OP(ULT, B, A), KEEPS_BITS}),
    RULES(ISHL,
        {{A, I(0)}, A, KEEPS_BITS},
        {{I(0), A}, I(0), KEEPS_BITS},
        {{A_IS(word), OP(IAND, B, I(31))}, OP(ISHL, A, B), KEEPS_BITS},
        {{OP(ISHL, A_IS(word), K_IS(short_shift)), L_IS(short_shift)}, OP(ISHL, A, OP(IADD, K, L)), KEEPS_BITS},
        {{ONLY(IMUL, A, K), L}, OP(IMUL, A, OP(ISHL, K, L)), KEEPS_BITS},
        {{OP(USHR, A, K), K}, OP(IAND, A, OP(ISHL, I(-1), K)), KEEPS_BITS},
        THROUGH_SELECT(ISHL)),
    RULES(ISHR,
        {{A, I(0)}, A, KEEPS_BITS},
        {{A_IS(sign_clear), B}, OP(USHR, A, B), KEEPS_BITS},
        {{A_IS(word), OP(IAND, B, I(31))}, OP(ISHR, A, B), KEEPS_BITS}),
    RULES(USHR,
        {{A, I(0)}, A, KEEPS_BITS},
        {{I(0), A}, I(0), KEEPS_BITS},
        {{A_IS(word), OP(IAND, B, I(31))}, OP(USHR, A, B), KEEPS_BITS},
        {{OP(USHR, A_IS(word), K_IS(short_shift)), L_IS(short_shift)}, OP(USHR, A, OP(IADD, K, L)), KEEPS_BITS},
        {{OP(ISHL, A, K), K}, OP(IAND, A, OP(USHR, I(-1), K)), KEEPS_BITS}),
    RULES(SELECT,
        {{A, B, B}, B, KEEPS_BITS},
        {{A, B, UNDEFINED}, B, KEEPS_BITS},
        {{A, UNDEFINED, B}, B, KEEPS_BITS},
        {{OP(INOT, A), B, C}, OP(SELECT, A, C, B), KEEPS_BITS},
        {{A, OP(SELECT, A, B, D), C}, OP(SELECT, A, B, C), KEEPS_BITS},
        {{A, B, OP(SELECT, A, D, C)}, OP(SELECT, A, B, C), KEEPS_BITS},
        {{A, I(1), B_IS(boolean)}, OP(IOR, A, B), KEEPS_BITS},
        {{A, I(0), B_IS(boolean)}, OP(IAND, OP(INOT, A), B), KEEPS_BITS},
        {{A, B_IS(boolean), I(0)}, OP(IAND, A, B), KEEPS_BITS},
        {{A, B_IS(boolean), I(1)}, OP(IOR, OP(INOT, A), B), KEEPS_BITS},
        {{A, A, B}, OP(IOR, A, B), KEEPS_BITS},
        {{A, B, A}, OP(IAND, A, B), KEEPS_BITS},
        {{OP(ILT, A, B), A, B}, OP(IMIN, A, B), KEEPS_BITS},
        {{OP(ILT, A, B), B, A}, OP(IMAX, A, B), KEEPS_BITS},
        {{OP(ULT, A, B), A, B}, OP(UMIN, A, B), KEEPS_BITS},
        {{OP(ULT, A, B), B, A}, OP(UMAX, A, B), KEEPS_BITS},
        {{OP(FOLT, A, B_IS(number)), A, B}, OP(FMIN, A, B), CHANGES_ZERO | SKIPS_FLUSH},
        {{OP(FOGT, A, B_IS(number)), A, B}, OP(FMAX, A, B), CHANGES_ZERO | SKIPS_FLUSH},
        {{OP(FOLT, A, B), A, B}, OP(FMIN, A, B), CHANGES_ZERO | SKIPS_FLUSH | CHANGES_NAN},
        {{OP(FOLT, A, B), B, A}, OP(FMAX, A, B), CHANGES_ZERO | SKIPS_FLUSH | CHANGES_NAN},
        {{OP(FOGT, A, B), A, B}, OP(FMAX, A, B), CHANGES_ZERO | SKIPS_FLUSH | CHANGES_NAN},
        {{OP(FOGT, A, B), B, A}, OP(FMIN, A, B), CHANGES_ZERO | SKIPS_FLUSH | CHANGES_NAN}),

    RULES(F2F, UNARY_THROUGH_SELECT(F2F)),
    RULES(F2I, {{OP(FTRUNC, A)}, OP(F2I, A), KEEPS_BITS}, UNARY_THROUGH_SELECT(F2I)),
    RULES(F2U,
        {{OP(FTRUNC, A)}, OP(F2U, A), KEEPS_BITS},
        {{OP(FFLOOR, A)}, OP(F2U, A), KEEPS_BITS},
        UNARY_THROUGH_SELECT(F2U)),
    RULES(I2F, UNARY_THROUGH_SELECT(I2F)),
    RULES(U2F, UNARY_THROUGH_SELECT(U2F)),
    RULES(U2U,
        {{OP_IS(widens, U2U, A)}, OP(U2U, A), KEEPS_BITS},
        UNARY_THROUGH_SELECT(U2U)),
    RULES(HIGH_HALF,
        {{OP(PACK, A, B)}, B, KEEPS_BITS},
        {{OP_IS(widens, U2U, A)}, I(0), KEEPS_BITS}),
};

/* clang-format on */
