/* Random shaders give the interpreter's bits, optimised or not, and `check` finds nothing in them.
 *
 *   agreement_test [FIRST COUNT]   tries those seeds; the default is a few hundred
 *   agreement_test SEED            prints that seed's scene, for gcnsim diff */
#include <stdio.h>
#include <stdlib.h>

#include "debugger/check/inspection.h"
#include "debugger/golden/buffers.h"
#include "debugger/session/undefined.h"
#include "tests/support/random_shader.h"
#include "tests/support/test.h"

static uint64_t first_seed = 0, seed_count = 200;

static const char *const targets[] = {"gfx900", "gfx803", "gfx1010", "gfx1030"};

/* One scene under three sessions, which share the work of glslang and the validator. */
struct trial {
    struct arena *arena;
    const char *text, *target;
    bool kill_demotes;
    struct named_value option; /* for the optimised code */
    struct session interpreted, compiled[2];
};

static struct options options_for(const struct trial *trial, const char *name, const char *value)
{
    struct options options = options_default();
    options_set(trial->arena, &options, "target", trial->target);
    options_set(trial->arena, &options, "kill", trial->kill_demotes ? "demote" : "terminate");
    options_set(trial->arena, &options, "threads", "1");
    options_set(trial->arena, &options, "validate", NULL);
    if (name)
        options_set(trial->arena, &options, name, value);
    return options;
}

static void interpret(void *context)
{
    struct trial *trial = context;
    struct session *session = &trial->interpreted;
    const struct options options = options_for(trial, "engine", "spirv");
    session_open(session, scratch_file(trial->arena, "random.amber", trial->text), &options);
    session_run(session, NO_DRAW, NO_OBSERVERS);
    FOR_EACH (buffer, session->capture->resources) {
        const struct undefined *cause =
            undefined_in_buffer(session->device, *buffer, 0, (*buffer)->size);
        if (cause)
            diag_throw(&session->diag, STATUS_FAILED, "%s", undefined_text(trial->arena, cause));
    }
}

static void require_no_finding(struct arena *arena, struct session *session)
{
    struct inspection inspection = {.arena.diag = arena->diag, .tally.arena = &inspection.arena};
    run_inspection(&inspection, session, GCNSIM_NONE,
                   &(struct inspection_plan){.filter = GCNSIM_ALL_WAVES});
    const struct gcnsim_inspection *shown = &inspection.shown;
    if (shown->finding_count && !shown->findings[0]->is_note)
        diag_fail(&session->diag, STATUS_FAILED, "%s: %s", shown->findings[0]->name,
                  shown->findings[0]->message);
    arena_release(&inspection.arena);
}

static void compile_and_compare(struct trial *trial, struct session *session,
                                const struct options *options)
{
    session_open_twin(session, &trial->interpreted, options);
    session_run(session, NO_DRAW, NO_OBSERVERS);
    FOR_EACH (buffer, session->capture->resources) {
        const struct comparison comparison = {*buffer, &(struct golden_rules){0},
                                              session_contents(&trial->interpreted, *buffer),
                                              session_contents(session, *buffer)};
        const char *message = compare_buffers(trial->arena, &comparison).message;
        if (message)
            diag_throw(&session->diag, STATUS_FAILED, "%s", message);
    }
    require_no_finding(trial->arena, session);
}

static void run_optimised(void *context)
{
    struct trial *trial = context;
    const struct options options = options_for(trial, trial->option.name, trial->option.value);
    compile_and_compare(trial, &trial->compiled[0], &options);
}

static void run_unoptimised(void *context)
{
    struct trial *trial = context;
    const struct options options = options_for(trial, "disable-pass", "all");
    compile_and_compare(trial, &trial->compiled[1], &options);
}

/* Says why not, with the options that show it again. */
static bool passes(struct trial *trial, uint64_t seed)
{
    const struct {
        void (*run)(void *trial);
        struct diag *diag;
        const char *option;
    } steps[] = {
        {interpret, &trial->interpreted.diag, " --engine spirv"},
        {run_optimised, &trial->compiled[0].diag, ""},
        {run_unoptimised, &trial->compiled[1].diag, " --disable-pass all"},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!diag_guard(steps[i].diag, steps[i].run, trial)) {
            print_error("seed %llu, --target %s%s%s: %s\n", (unsigned long long)seed, trial->target,
                        trial->kill_demotes ? " --kill demote" : "", steps[i].option,
                        steps[i].diag->message);
            return false;
        }
    }
    return true;
}

static void close_trial(struct trial *trial)
{
    session_close(&trial->compiled[0]);
    session_close(&trial->compiled[1]);
    session_close(&trial->interpreted);
}

static bool seed_passes(struct diag *diag, uint64_t seed, struct named_value option)
{
    struct arena arena = {.diag = diag};
    struct trial trial = {.arena = &arena,
                          .text = random_scene(&arena, seed, random_pressure(seed)),
                          .target = targets[seed % COUNT_OF(targets)],
                          .kill_demotes = seed % 7 == 0,
                          .option = option};
    const bool passed = passes(&trial, seed);
    close_trial(&trial);
    arena_release(&arena);
    return passed;
}

TEST(random_shaders_agree_with_the_interpreter)
{
    uint32_t failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        failures += !seed_passes(arena->diag, seed, (struct named_value){0});
    assert_int_equal(failures, 0);
}

/* Otherwise the test above could pass because the shaders test nothing. */
TEST(a_compiler_that_is_wrong_on_purpose_is_caught)
{
    const struct named_value faults[] = {{"assume-no-nan", NULL}, {"whole-quads", "never"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        for (uint64_t seed = 0; seed_passes(arena->diag, seed, faults[i]); seed++)
            assert_in_range(seed, 0, 20);
}

static void keep_stage(void *stage, struct draw_event *event)
{
    *(struct loaded_stage *)stage = event->stages[STAGE_FRAGMENT];
}

static uint32_t count_instructions(struct arena *arena, struct session *session, enum gcn_op op)
{
    struct loaded_stage stage = {0};
    session_run(session, 1,
                (struct observers){&(struct observer){keep_stage, .context = &stage}, 1});
    const struct inspected_code *code =
        inspect_code(arena, "", stage.code, stage.shader->program, NULL, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->listing.instruction_count; i++)
        count += facts_at(code->facts, code->listing.instructions[i]->pc)->inst->op == op;
    return count;
}

/* No target has more than `registers`, so the rest of the 400 must each be stored. */
static void require_spills(struct arena *arena, struct pressure pressure, enum gcn_op store,
                           uint32_t registers)
{
    for (uint64_t seed = 0; seed < COUNT_OF(targets); seed++) {
        struct trial trial = {
            .arena = arena, .text = random_scene(arena, seed, pressure), .target = targets[seed]};
        assert_true(passes(&trial, seed));
        assert_in_range(count_instructions(arena, &trial.compiled[0], store), 400 - registers,
                        UINT32_MAX);
        close_trial(&trial);
    }
}

TEST(four_hundred_varying_values_spill_and_stay_right)
{
    require_spills(arena, (struct pressure){.varying = 400}, OP_buffer_store_dword, 256);
}

TEST(four_hundred_uniform_values_spill_and_stay_right)
{
    require_spills(arena, (struct pressure){.uniform = 400}, OP_v_writelane_b32, 106);
}

TEST(both_kinds_spill_together)
{
    require_spills(arena, (struct pressure){400, 400}, OP_buffer_store_dword, 256);
}

static void print_scene(struct arena *arena)
{
    fputs(random_scene(arena, first_seed, random_pressure(first_seed)), stdout);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        first_seed = strtoull(argv[1], NULL, 10);
    if (argc > 2)
        seed_count = strtoull(argv[2], NULL, 10);
    if (argc == 2) {
        run_with_arena(print_scene);
        return 0;
    }
    if (argc > 2)
        cmocka_set_test_filter("random_*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_shaders_agree_with_the_interpreter),
        cmocka_unit_test(a_compiler_that_is_wrong_on_purpose_is_caught),
        cmocka_unit_test(four_hundred_varying_values_spill_and_stay_right),
        cmocka_unit_test(four_hundred_uniform_values_spill_and_stay_right),
        cmocka_unit_test(both_kinds_spill_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
