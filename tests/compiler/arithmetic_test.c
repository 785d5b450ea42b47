/* Folding against values worked out by hand and by the host; then, with folding as the judge, every
 * algebraic rule and the division by constants. */
#include <math.h>

#include "base/bits.h"
#include "base/random.h"
#include "compiler/ir/rules.h"
#include "compiler/ir/simplify.h"
#include "compiler/passes/passes.h"
#include "tests/support/test.h"

#define NOT_FOLDED UINT64_C(0xbadbadbadbad)

static uint64_t folded(struct arena *arena, const char *instruction)
{
    struct ir_shader *shader =
        ir_parse(arena, arena_printf(arena, "vertex\n%%0:%s\n", instruction));
    const struct ir_inst *result = ir_fold(shader, shader->body.first, shader->body.first->args);
    return result ? result->value : NOT_FOLDED;
}

TEST(folding_gives_the_hardware_results)
{
    static const struct {
        const char *instruction;
        uint64_t result;
    } cases[] = {
        {"32 = fadd 1.0, 0x33800000", 0x3f800000}, /* a tie goes to even */
        {"32 = fadd 0x00000001, 0x00000001", 0},   /* denormals are flushed going in */
        {"32 = fmul 0x80800000, 0.5", 0x80000000}, /* and coming out */
        {"16 = fmul 0x0400:16, 0.5:16", 0x0200},   /* but not those of 16 bits */
        {"32 = ffma 0x3f800001, 0x3f800001, 0xbf800002", 0x28800000},
        {"32 = fmul 0x7f800000, 0.0", NOT_FOLDED},
        {"32 = fneg 0x7fc00001", 0xffc00001},
        {"32 = fsat 0x7fc00000", 0},
        {"32 = fmin 0x7fc00000, 2.0", 0x40000000},
        {"32 = fmin 0.0, -0.0", 0x80000000},
        {"32 = fmax -0.0, 0.0", 0},
        {"32 = ffract -1e-10", 0x3f7fffff},
        {"32 = fround_even 2.5", 0x40000000},
        {"32 = frcp -0.0", 0xff800000},
        {"32 = fsin_turns 0.75", 0xbf800000},
        {"32 = fcos_turns 0.25", 0},
        {"32 = fldexp 3.0, -1", 0x3fc00000},
        {"32 = frexp_exponent 8.0", 4},
        {"1 = fone 0x7fc00000, 1.0", 0},
        {"1 = fune 0x7fc00000, 1.0", 1},
        {"1 = foeq 0.0, -0.0", 1},
        {"1 = fuge 1.0, 2.0", 0},
        {"32 = f2i -3e9", 0x80000000},
        {"32 = f2i 0x7fc00000", 0},
        {"32 = f2u -1.5", 0},
        {"32 = f2u 5e9", 0xffffffff},
        {"16 = f2f_rtz 1e6", 0x7bff},
        {"16 = f2f 1e6", 0x7c00},
        {"32 = u2f 0x8000008000000001:64", 0x5f000001},
        {"32 = ishl 1, 33", 2},
        {"8 = ishr 0x80:8, 1", 0xc0},
        {"32 = imul_high -2, 3", 0xffffffff},
        {"64 = umul_high -1:64, 2:64", 1},
        {"32 = idiv 0x80000000, -1", 0x80000000},
        {"32 = udiv 1, 0", NOT_FOLDED},
        {"32 = irem -7, 3", 0xffffffff},
        {"32 = imod -7, 3", 2},
        {"32 = ibfe 0xf0, 4, 4", 0xffffffff},
        {"32 = ubfe -1, 4, 32", 0},
        {"32 = bit_reverse 3", 0xc0000000},
        {"32 = ifind_msb -1", 0xffffffff},
        {"32 = ifind_msb -5", 2},
        {"64 = pack 1, 2", 0x200000001},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (folded(arena, cases[i].instruction) != cases[i].result)
            fail_msg("%s gave 0x%llx", cases[i].instruction,
                     (unsigned long long)folded(arena, cases[i].instruction));
}

/* Inputs are load_push instructions, numbered by their offsets. Null if there is no one right
 * result, as for a division by zero. */
static struct ir_inst *evaluate(struct ir_shader *shader, struct ir_inst *value,
                                struct ir_inst *const *inputs)
{
    if (value->op == IR_LOAD_PUSH)
        return inputs[value->offset];
    if (!value->arg_count)
        return ir_is_constant(value) ? value : NULL;
    struct ir_inst *args[3];
    for (uint32_t i = 0; i < value->arg_count; i++) {
        args[i] = evaluate(shader, value->args[i], inputs);
        if (!args[i])
            return NULL;
    }
    struct ir_inst *result = ir_fold(shader, value, args);
    if (result || !ir_has_trait(value, IR_FLOAT_OPERANDS))
        return result;
    return ir_float(&(struct ir_builder){.shader = shader}, value->bits, NAN);
}

static struct ir_inst *input(struct ir_builder *b, uint32_t bits, uint32_t number)
{
    return IR_BUILD(b, .op = IR_LOAD_PUSH, .bits = (uint8_t)bits, .offset = number,
                    IR_ARGS(ir_u32(b, 0)));
}

struct trial {
    struct ir_builder b;
    struct random *random;
    uint32_t bits;
    bool floats;
    struct ir_inst *variables[PATTERN_VARIABLE_COUNT];
    uint32_t input_bits[PATTERN_VARIABLE_COUNT];
};

static struct ir_inst *awkward_value(struct trial *trial, uint32_t bits)
{
    static const double floats[] = {0, -0.0, 1, -1, 0.5, 3, -2.75, 100, INFINITY, -INFINITY, NAN};
    static const int64_t integers[] = {0,  1,  -1,  2,    3,         7,        8,
                                       31, 33, 255, -128, INT32_MAX, INT32_MIN};
    if (trial->floats && bits >= 16)
        return ir_float(&trial->b, bits, floats[random_below(trial->random, COUNT_OF(floats))]);
    return ir_int(&trial->b, bits,
                  (uint64_t)integers[random_below(trial->random, COUNT_OF(integers))]);
}

/* An input, a constant, or something about which the rules' tests know more. */
static struct ir_inst *any_operand(struct trial *trial, uint32_t number)
{
    static const enum ir_op wrappers[] = {IR_FSAT, IR_FABS, IR_FFLOOR, IR_FSQRT, IR_FEXP2};
    const uint32_t size = random_below(trial->random, 6), kind = random_below(trial->random, 5);
    const uint32_t bits = trial->input_bits[number] = size == 0 ? 1 : size == 1 ? 32 : trial->bits;
    if (kind < 2)
        return awkward_value(trial, bits);
    struct ir_inst *value = input(&trial->b, bits, number);
    if (kind < 4 || bits < 16)
        return value;
    return trial->floats
               ? ir_op1(&trial->b, wrappers[random_below(trial->random, COUNT_OF(wrappers))], value)
               : ir_op_int(&trial->b, IR_USHR, value, 1 + random_below(trial->random, 8));
}

static struct ir_inst *instance_of(struct trial *trial, const struct pattern *pattern,
                                   uint32_t bits);

/* Made by hand, since the builder would simplify it. */
static struct ir_inst *operation(struct trial *trial, enum ir_op op,
                                 const struct pattern *const *operands)
{
    struct ir_inst *inst = ir_new_inst(trial->b.shader, op, (uint32_t)ir_ops[op].arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        inst->args[i] =
            instance_of(trial, operands[i], i == 1 && ir_counts_bits(op) ? 32 : trial->bits);
    const uint32_t bits = inst->args[op == IR_SELECT]->bits;
    const uint32_t sizes[] = {
        [IR_RESULT_GIVEN] = 16u << random_below(trial->random, 3),
        [IR_RESULT_SAME] = bits,
        [IR_RESULT_LAST] = bits,
        [IR_RESULT_DOUBLE] = MIN(bits * 2, 64),
        [IR_RESULT_HALF] = MAX(bits / 2, 1),
        [IR_RESULT_1] = 1,
        [IR_RESULT_32] = 32,
    };
    inst->bits = (uint8_t)sizes[ir_ops[op].result];
    inst->use_count = 1;
    ir_insert(trial->b.block, NULL, inst);
    return inst;
}

static struct ir_inst *instance_of(struct trial *trial, const struct pattern *pattern,
                                   uint32_t bits)
{
    switch (pattern->kind) {
    case PATTERN_NUMBER: return ir_float(&trial->b, MAX(bits, 16), pattern->number);
    case PATTERN_INTEGER: return ir_int(&trial->b, bits, (uint64_t)(int64_t)pattern->number);
    case PATTERN_OPERATION: return operation(trial, pattern->op, pattern->operands);
    case PATTERN_VARIABLE: break;
    }
    struct ir_inst **variable = &trial->variables[pattern->variable];
    for (uint32_t attempt = 0; !*variable && attempt < 50; attempt++) {
        struct ir_inst *value = any_operand(trial, pattern->variable);
        if ((pattern->op == IR_ANY_OP || pattern->op == value->op) &&
            (!pattern->test || pattern->test(trial->b.shader, value)))
            *variable = value;
    }
    return *variable ? *variable : (*variable = ir_undefined(trial->b.shader, bits));
}

static bool agree(const struct trial *trial, const struct ir_inst *want, const struct ir_inst *got,
                  bool exact)
{
    if (!want || want == got)
        return true;
    if (!got || !trial->floats || want->bits != got->bits || want->bits < 16)
        return false;
    const double x = ir_float_value(want), y = ir_float_value(got);
    return (isnan(x) && isnan(y)) || (!exact && fabs(x - y) <= fabs(x) * 0x1p-8);
}

static void validate(void *shader)
{
    ir_validate(shader);
}

/* Returns whether the instance was well formed, and some rule changed it. */
static bool try_rule(struct arena *arena, struct random *random, enum ir_op op,
                     const struct rule *rule)
{
    static const uint32_t sizes[] = {1, 16, 32, 32, 64};
    struct ir_shader *shader = ir_create(arena, STAGE_VERTEX);
    struct trial trial = {ir_builder_at_end(shader, &shader->body), random,
                          .bits = sizes[random_below(random, COUNT_OF(sizes))]};
    trial.floats = (ir_ops[op].traits & IR_FLOAT_OPERANDS) || rule->licence ||
                   (rule->operands[0]->kind == PATTERN_OPERATION &&
                    (ir_ops[rule->operands[0]->op].traits & IR_FLOAT_OPERANDS));
    struct ir_inst *original = operation(&trial, op, rule->operands);
    ir_finish(&trial.b);
    if (!diag_guard(arena->diag, validate, shader)) {
        diag_clear(arena->diag);
        return false;
    }
    const bool exact = random_below(random, 2);
    original->flags = exact ? IR_EXACT : 0;
    shader->simplifies = true;
    struct ir_builder b = ir_builder_before(shader, original);
    struct ir_inst *result = ir_apply_rules(&b, original);
    ir_validate(shader);

    for (uint32_t round = 0; result && round < 40; round++) {
        struct ir_inst *inputs[PATTERN_VARIABLE_COUNT];
        for (uint32_t i = 0; i < PATTERN_VARIABLE_COUNT; i++)
            inputs[i] = awkward_value(&trial, MAX(trial.input_bits[i], 1));
        if (!agree(&trial, evaluate(shader, original, inputs), evaluate(shader, result, inputs),
                   exact)) {
            struct text text = {.arena = arena};
            ir_print(&text, shader);
            fail_msg("rule %td of %s, with inputs 0x%llx and 0x%llx:\n%s", rule - ir_rules[op],
                     ir_ops[op].name, (unsigned long long)inputs[0]->value,
                     (unsigned long long)inputs[1]->value, text_string(&text));
        }
    }
    return result;
}

TEST(no_rule_changes_a_result_for_nan_or_anything_else)
{
    struct random random = {1};
    for (enum ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (const struct rule *rule = ir_rules[op]; rule && rule->result; rule++) {
            uint32_t applied = 0;
            for (uint32_t attempt = 0; attempt < 2000 && applied < 40; attempt++) {
                struct arena scratch = {.diag = arena->diag};
                applied += try_rule(&scratch, &random, op, rule);
                arena_release(&scratch);
            }
            if (!applied && !(rule->licence & CHANGES_NAN))
                fail_msg("rule %td of %s never applied", rule - ir_rules[op], ir_ops[op].name);
        }
    }
}

static uint32_t host_division(enum ir_op op, uint32_t x, uint32_t divisor)
{
    const int64_t n = (int32_t)x, d = (int32_t)divisor;
    switch (op) {
    case IR_UDIV: return x / divisor;
    case IR_UMOD: return x % divisor;
    case IR_IDIV: return (uint32_t)(n / d);
    case IR_IREM: return (uint32_t)(n % d);
    default: return (uint32_t)((n % d + d) % d);
    }
}

static void check_division(struct arena *arena, enum ir_op op, uint32_t divisor, uint32_t mask)
{
    struct ir_shader *shader =
        ir_parse(arena, arena_printf(arena,
                                     "vertex\n%%0:32 = load_push 0\n%%1:32 = iand %%0, %u\n%%2:32 "
                                     "= %s %%1, %u\nstore_output %%2\n",
                                     mask, ir_ops[op].name, divisor));
    assert_true(ir_divide_by_constants(shader));
    const uint32_t last = mask / divisor * divisor, last_signed = INT32_MAX / divisor * divisor;
    const uint32_t edges[] = {0,           divisor,         0 - divisor, last,
                              last_signed, 0 - last_signed, mask,        1u << 31};
    for (size_t i = 0; i < 3 * COUNT_OF(edges); i++) {
        const uint32_t x = (edges[i / 3] + (uint32_t)i % 3 - 1) & mask;
        struct ir_inst *argument = ir_constant(shader, 32, x);
        const struct ir_inst *got =
            evaluate(shader, shader->body.last->previous->args[0], &argument);
        if (!got || got->value != host_division(op, x, divisor))
            fail_msg("%s of 0x%x by 0x%x", ir_ops[op].name, x, divisor);
    }
}

TEST(division_by_constants_equals_the_hosts)
{
    static const enum ir_op ops[] = {IR_UDIV, IR_UMOD, IR_IDIV, IR_IREM, IR_IMOD};
    struct random random = {2};
    for (uint32_t i = 1; i < 400; i++) {
        const uint32_t large = (uint32_t)random_next(&random) >> i % 32 | 1;
        const uint32_t divisors[] = {i, 0 - i, large, 1u << i % 32};
        for (size_t k = 0; k < COUNT_OF(ops) * COUNT_OF(divisors); k++) {
            struct arena scratch = {.diag = arena->diag};
            check_division(&scratch, ops[k % COUNT_OF(ops)], divisors[k / COUNT_OF(ops)],
                           UINT32_MAX >> (i % 3 ? 0 : i % 20));
            arena_release(&scratch);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_gives_the_hardware_results),
        cmocka_unit_test(no_rule_changes_a_result_for_nan_or_anything_else),
        cmocka_unit_test(division_by_constants_equals_the_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
