/* Random programs: every opcode and modifier gives the same bits whether it is stepped on the
 * portable path, interpreted with AVX2 or translated, and no words at all can harm the host. */
#include "base/random.h"
#include "base/text.h"
#include "sim/wave/kernel/translate.h"
#include "sim/wave/mode.h"
#include "tests/support/one_wave.h"
#include "tests/support/random_inst.h"

enum { VGPRS = 12, SGPRS = 16, MAX_WORDS = 512 };

struct generator {
    struct random random;
    const struct gcn_target *target;
    uint32_t words[MAX_WORDS];
    uint32_t count;
};

static uint32_t below(struct generator *generator, uint32_t bound)
{
    return random_below(&generator->random, bound);
}

static bool one_in(struct generator *generator, uint32_t chances)
{
    return below(generator, chances) == 0;
}

static uint32_t awkward_bits(struct random *random)
{
    static const uint32_t corners[] = {
        0,          1,          0x7fffff,   0x800000,   0x800001,   0x3f000000, 0x3f7fffff,
        0x3f800000, 0x3fc00000, 0x4b000001, 0x4f000000, 0x4f800000, 0x7f7fffff, 0x7f800000,
        0x7f800001, 0x7fc00123, 0x7ff00000, 0x7fffffff, 0x7c000001, 0x3c007d01, 0x03ff7bff};
    const uint32_t bits = (uint32_t)random_next(random);
    switch (random_below(random, 4)) {
    case 0: return bits;
    case 1: return bits % 256;
    case 2: return (bits & 0x83ffffff) + 0x3e000000;
    default: return corners[random_below(random, COUNT_OF(corners))] ^ (bits & 0x80000000);
    }
}

/* Crowds operands into a few registers and constants into corners, so that they interact. */
static void crowd_operand(struct generator *generator, struct gcn_operand *operand)
{
    if (operand->kind == GCN_OPERAND_VGPR)
        operand->index %= VGPRS - 3;
    if (operand->kind == GCN_OPERAND_SGPR && operand->index < GCN_FLAT_SCRATCH)
        operand->index =
            operand->dwords == 2 && one_in(generator, 3) ? GCN_VCC : operand->index % SGPRS;
}

static void crowd_instruction(struct generator *generator, struct gcn_inst *inst)
{
    for (uint32_t i = 0; i < GCN_MAX_DST; i++)
        crowd_operand(generator, &inst->dst[i]);
    for (uint32_t i = 0; i < GCN_MAX_SRC; i++)
        crowd_operand(generator, &inst->src[i]);
    if (inst->literal)
        inst->literal = awkward_bits(&generator->random);
    inst->interp.attribute %= 8;
    inst->ds.offset0 %= 256;
    if (inst->encoding == GCN_ENCODING_DPP && one_in(generator, 2))
        inst->dpp = (struct gcn_dpp){.control = below(generator, GCN_DPP_ROW_SHL),
                                     .row_mask = 0xf,
                                     .bank_mask = 0xf,
                                     .bound_ctrl = inst->dpp.bound_ctrl};
}

/* The encoder refuses what is not legal, so this tries until something is. */
static void add_instruction(struct generator *generator, enum gcn_op op)
{
    for (uint32_t attempt = 0; attempt < 20000; attempt++) {
        const enum gcn_encoding encoding = 1 + below(generator, GCN_ENCODING_COUNT - 1);
        if (!gcn_op_has_encoding(generator->target, op, encoding))
            continue;
        struct gcn_inst inst = random_inst(&generator->random, generator->target, op, encoding);
        crowd_instruction(generator, &inst);
        const char *why;
        const uint32_t size =
            gcn_encode(generator->target, &inst, generator->words + generator->count, &why);
        generator->count += size;
        if (size)
            return;
    }
    fail_msg("found no legal %s on %s", gcn_op_info(op)->name, generator->target->name);
}

static void fill_registers(struct one_wave *one, uint64_t seed)
{
    struct random random = {seed};
    struct wave_state *state = &one->wave.state;
    for (uint32_t i = 0; i < VGPRS * WAVE_LANES; i++)
        state->vgpr[i / WAVE_LANES][i % WAVE_LANES] = awkward_bits(&random);
    for (uint32_t i = 0; i < SGPRS; i++)
        state->sgpr[i] = awkward_bits(&random);
    for (uint32_t i = 0; i < ONE_WAVE_LDS_BYTES; i += 4)
        memcpy(one->lds + i, &(uint32_t){awkward_bits(&random)}, 4);
    state->sgpr[GCN_M0] = (uint32_t)random_next(&random) & (seed % 3 ? 0x7fff00fc : 0x7);
    wave_set_sgpr_pair(&one->wave, GCN_VCC, random_next(&random));
    if (seed % 2)
        wave_set_exec(&one->wave, random_next(&random) >> seed % 64);
}

static void report_difference(struct arena *arena, const struct one_wave *first,
                              const struct one_wave *other, uint32_t mode)
{
    struct text text = {.arena = arena};
    const struct gcn_inst *inst;
    for (uint32_t pc = 0; (inst = wave_program_inst(first->program, pc)); pc += 4U * inst->size) {
        gcn_print(&text, first->wave.target, inst);
        text_append(&text, "; ");
    }
    for (uint32_t i = 0; i < VGPRS * WAVE_LANES; i++) {
        const uint32_t a = first->wave.state.vgpr[i / WAVE_LANES][i % WAVE_LANES];
        const uint32_t b = other->wave.state.vgpr[i / WAVE_LANES][i % WAVE_LANES];
        if (a != b) {
            text_printf(&text, "v%u lane %u: %08x, %08x", i / WAVE_LANES, i % WAVE_LANES, a, b);
            break;
        }
    }
    fail_msg("engine %d differs on %s in mode %x: %s", other->engine, first->wave.target->name,
             mode, text_string(&text));
}

static bool same_results(const struct one_wave *a, const struct one_wave *b)
{
    const struct wave_state *x = &a->wave.state, *y = &b->wave.state;
    return memcmp(x->vgpr, y->vgpr, sizeof *x->vgpr * GCN_VGPR_COUNT) == 0 &&
           memcmp(x->sgpr, y->sgpr, sizeof x->sgpr) == 0 && x->scc == y->scc && x->pc == y->pc &&
           x->status == y->status && x->instructions == y->instructions &&
           memcmp(a->lds, b->lds, sizeof a->lds) == 0;
}

static void compare_engines(struct arena *arena, struct generator *generator,
                            struct one_wave *waves[WAVE_ENGINE_COUNT])
{
    struct arena programs = {.diag = arena->diag};
    add_instruction(generator, OP_s_endpgm);
    struct gcn_shader shader = {
        .target = generator->target, .words = generator->words, .code_words = generator->count};
    const uint32_t mode = one_in(generator, 2) ? DRIVER_MODE : below(generator, 2 * MODE_IEEE);
    const uint64_t seed = random_next(&generator->random);
    for (enum wave_engine engine = 0; engine < WAVE_ENGINE_COUNT; engine++) {
        one_wave_start(&programs, waves[engine], &shader, mode, engine);
        fill_registers(waves[engine], seed);
        one_wave_finish(waves[engine]);
        if (!same_results(waves[0], waves[engine]))
            report_difference(arena, waves[0], waves[engine], mode);
    }
    generator->count = 0;
    arena_release(&programs);
}

static void for_each_target(struct arena *arena, uint32_t programs,
                            void (*write_program)(struct generator *, uint32_t number))
{
    struct one_wave *waves[WAVE_ENGINE_COUNT];
    for (enum wave_engine engine = 0; engine < WAVE_ENGINE_COUNT; engine++)
        waves[engine] = one_wave_create(arena);
    for (enum gcn_generation generation = 0; generation < GCN_GENERATION_COUNT; generation++) {
        struct generator generator = {.random = {generation}, .target = gcn_target_of(generation)};
        for (uint32_t number = 0; number < programs; number++) {
            write_program(&generator, number);
            if (generator.count)
                compare_engines(arena, &generator, waves);
        }
    }
}

static void write_one_opcode(struct generator *generator, uint32_t number)
{
    const enum gcn_op op = 1 + number % (OP_COUNT - 1);
    if (gcn_op_supported(generator->target, op) &&
        (gcn_op_is_valu(op) || gcn_op_info(op)->format == GCN_FORMAT_DS))
        add_instruction(generator, op);
}

TEST(each_opcode_is_the_same_on_every_engine)
{
    for_each_target(arena, 2 * OP_COUNT, write_one_opcode);
}

/* Mostly what can be translated, so that blocks grow long and run out of host registers. */
static bool suits_long_program(struct generator *generator, enum gcn_op op)
{
    const struct gcn_op_info *info = gcn_op_info(op);
    if (!gcn_op_supported(generator->target, op))
        return false;
    if (info->format == GCN_FORMAT_VOPC)
        return one_in(generator, gcn_op_is(op, GCN_WRITES_EXEC) ? 200 : 8);
    if (info->format == GCN_FORMAT_SOP2 || op == OP_s_waitcnt)
        return info->cost != GCN_COST_BRANCH && one_in(generator, 4);
    return gcn_op_is_valu(op) && (gcn_type_dwords(info->dst[0]) == 1 || one_in(generator, 8));
}

static void write_long_program(struct generator *generator, uint32_t number)
{
    for (uint32_t left = 2 + number % 60; left > 0;) {
        const enum gcn_op op = 1 + below(generator, OP_COUNT - 1);
        if (suits_long_program(generator, op)) {
            add_instruction(generator, op);
            left--;
        }
    }
}

TEST(long_programs_are_the_same_on_every_engine)
{
    for_each_target(arena, 120, write_long_program);
}

static void add_assembly(struct arena *arena, struct generator *generator, const char *text)
{
    const struct gcn_shader *shader = one_wave_assemble(arena, generator->target->name, text);
    const uint32_t count = shader->code_words - 1;
    memcpy(generator->words + generator->count, shader->words, count * sizeof(uint32_t));
    generator->count += count;
}

/* A loop of two rounds around arithmetic, changes of EXEC and exports of a few registers. */
static void write_exporting_loop(struct arena *arena, struct generator *generator)
{
    static const char *const exec_changes[] = {"s_not_b64 exec, exec", "s_mov_b64 exec, s[2:3]",
                                               "s_nop 0", "s_mov_b64 exec, -1"};
    add_assembly(arena, generator, "s_mov_b32 s20, 1");
    uint32_t loop = 0;
    for (uint32_t part = 0; part < 4; part++) {
        if (part == 1)
            loop = generator->count;
        write_long_program(generator, below(generator, 8));
        if (part == 2)
            add_assembly(arena, generator,
                         arena_printf(arena, "s_sub_u32 s20, s20, 1\ns_cbranch_scc0 %d",
                                      (int)loop - (int)generator->count - 2));
        add_assembly(arena, generator,
                     arena_printf(arena, "%s\nexp mrt%u v%u, v%u, off, off",
                                  exec_changes[below(generator, COUNT_OF(exec_changes))], part,
                                  below(generator, VGPRS), below(generator, VGPRS)));
    }
    add_instruction(generator, OP_s_endpgm);
}

TEST(an_unwatched_wave_exports_the_same)
{
    struct one_wave *stepped = one_wave_create(arena), *unwatched = one_wave_create(arena);
    for (uint32_t seed = 0; seed < 300; seed++) {
        struct generator generator = {.random = {seed},
                                      .target = gcn_target_of(seed % GCN_GENERATION_COUNT)};
        write_exporting_loop(arena, &generator);
        struct gcn_shader shader = {
            .target = generator.target, .words = generator.words, .code_words = generator.count};
        one_wave_start(arena, stepped, &shader, DRIVER_MODE, STEPPED_PORTABLE);
        one_wave_start(arena, unwatched, &shader, DRIVER_MODE, RUN_INTERPRETED);
        fill_registers(stepped, seed);
        fill_registers(unwatched, seed);
        translate_program(unwatched->program, BY_WAVE, NULL);
        assert_int_equal(wave_run_unwatched(&unwatched->wave, ONE_WAVE_LIMIT),
                         one_wave_finish(stepped));
        wave_program_release(unwatched->program);
        FOR_EACH_BIT (target, stepped->wave.exports.written) {
            const struct wave_export *expected = &stepped->wave.exports.targets[target];
            FOR_EACH_BIT (lane, expected->lanes)
                for (uint32_t i = 0; i < 2; i++)
                    assert_int_equal(unwatched->wave.exports.targets[target].values[i][lane],
                                     expected->values[i][lane]);
        }
    }
}

static void write_random_words(struct generator *generator, uint32_t number)
{
    while (generator->count < 1 + number % 8) {
        uint32_t *words = generator->words + generator->count;
        for (uint32_t i = 0; i < GCN_MAX_INST_WORDS; i++)
            words[i] = (uint32_t)random_next(&generator->random) | (number % 2) << 31;
        struct gcn_inst inst;
        if (gcn_decode(generator->target, words, GCN_MAX_INST_WORDS, &inst))
            generator->count += inst.size;
        else
            generator->count += one_in(generator, 200);
    }
}

TEST(random_words_do_no_harm)
{
    for_each_target(arena, 600, write_random_words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_opcode_is_the_same_on_every_engine),
        cmocka_unit_test(long_programs_are_the_same_on_every_engine),
        cmocka_unit_test(an_unwatched_wave_exports_the_same),
        cmocka_unit_test(random_words_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
