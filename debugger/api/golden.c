/* One scene's golden test on one target. Whatever differs is a problem, or under an update a
 * change; but a scene that does not end as it should is never stored. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/folder.h"
#include "debugger/api/api.h"
#include "debugger/golden/buffers.h"
#include "debugger/golden/notes.h"
#include "debugger/session/session.h"

struct golden_test {
    struct gcnsim_golden_result result;
    struct diag diag;
    struct arena arena;
    const char *path, *output_folder;
    uint32_t flags;
    ARRAY(struct gcnsim_golden_problem *) problems;
    ARRAY(const char *) changes;

    struct gcnsim_options *options;
    struct gcnsim_scene *scene;
    const struct gcnsim_inspection *inspection;
    struct gcnsim_error error;

    const struct golden_rules *rules;
    const struct gcn_target *target;
    bool runs_gcn; /* so it has findings, traces and cycles */
    bool updates;
    struct golden_store store;
    struct golden_record old, new;
};

/* For a public call that was given test->error. */
static void require(struct golden_test *test, bool succeeded)
{
    if (!succeeded)
        diag_throw(&test->diag, (enum status)test->error.status, "%s", test->error.message);
}

static struct gcnsim_golden_problem *add_problem(struct golden_test *test,
                                                 struct gcnsim_golden_problem problem)
{
    problem.message = arena_string(&test->arena, problem.message);
    struct gcnsim_golden_problem *kept = arena_copy(&test->arena, &problem, sizeof problem);
    PUSH(&test->arena, test->problems, kept);
    test->result.status = GCNSIM_FAILED;
    return kept;
}

/* Null under an update, or when the problem is that there are no goldens at all. */
static struct gcnsim_golden_problem *add_difference(struct golden_test *test,
                                                    struct gcnsim_golden_problem problem)
{
    if (test->updates)
        PUSH(&test->arena, test->changes, problem.message);
    return test->updates || !test->old.exists ? NULL : add_problem(test, problem);
}

static struct gcnsim_golden_problem *add_remark(struct golden_test *test, const char *name,
                                                const char *remark)
{
    return add_difference(test, (struct gcnsim_golden_problem){
                                    .message = arena_printf(&test->arena, "%s: %s", name, remark)});
}

static const char *absence(const struct golden_test *test)
{
    return test->updates ? "new" : "it has no golden; --update stores one";
}

static void inspect(struct golden_test *test, const struct gcnsim_inspection *inspection)
{
    if (test->inspection)
        gcnsim_inspection_destroy(test->inspection);
    test->inspection = inspection;
}

static void show_pictures(struct golden_test *test, const struct comparison *comparison,
                          struct gcnsim_golden_problem *problem)
{
    if (!problem || !comparison->buffer->is_image)
        return;
    if (!folder_make(&test->diag, test->output_folder))
        diag_rethrow(&test->diag);
    const char *name = safe_file_name(&test->arena, comparison->buffer->name);
    leave_pictures(
        &test->arena, comparison,
        arena_printf(&test->arena, "%s/%s-%s", test->output_folder, test->target->name, name),
        problem);
}

static void hold_buffer(struct golden_test *test, const struct capture_resource *buffer)
{
    struct arena *arena = &test->arena;
    struct golden_item item = item_of_buffer(arena, buffer);
    const struct golden_item *old = golden_item_named(&test->old, item.kind, item.name);
    struct comparison comparison = {buffer, test->rules, NULL,
                                    gcnsim_scene_bytes(test->scene, buffer->name, &test->error)};
    require(test, comparison.actual);

    struct gcnsim_golden_problem *problem;
    if (!old || !old->bytes.data) {
        problem = add_remark(test, item.name, absence(test));
    } else if (strcmp(old->shape, item.shape) != 0) {
        problem = add_remark(test, item.name,
                             arena_printf(arena, "it is %s, and was %s", item.shape, old->shape));
    } else if (!(comparison.expected = decode_buffer(arena, buffer, old->bytes))) {
        problem = add_remark(test, item.name, "its golden file is damaged");
    } else {
        const struct gcnsim_golden_problem difference = compare_buffers(arena, &comparison);
        if (!difference.message) {
            PUSH(arena, test->new.items, *old);
            return;
        }
        problem = add_difference(test, difference);
    }
    show_pictures(test, &comparison, problem);
    if (test->updates)
        item.bytes = encode_buffer(arena, buffer, comparison.actual);
    PUSH(arena, test->new.items, item);
}

static void hold_text(struct golden_test *test, enum item_kind kind, const char *name,
                      const char *text)
{
    const struct golden_item *old = golden_item_named(&test->old, kind, name);
    const char *remark =
        old && old->bytes.data
            ? first_changed_line(&test->arena, text_from_bytes(&test->arena, name, old->bytes),
                                 text)
            : absence(test);
    if (remark)
        add_remark(test, name, remark);
    PUSH(&test->arena, test->new.items,
         (struct golden_item){kind, name, "", {(const uint8_t *)text, strlen(text)}});
}

static void hold_findings(struct golden_test *test)
{
    inspect(test, gcnsim_check(test->scene, &test->error));
    require(test, test->inspection);
    hold_text(test, ITEM_FINDINGS, "findings", findings_text(&test->arena, test->inspection));
}

static void hold_trace(struct golden_test *test)
{
    struct gcnsim_wave_filter filter = GCNSIM_ALL_WAVES;
    if (test->rules->has_trace) {
        filter.x = test->rules->trace_x;
        filter.y = test->rules->trace_y;
    }
    struct mask_log log = {.text.arena = &test->arena};
    inspect(test, gcnsim_trace_scene(test->scene, &filter, log_masks, &log, &test->error));
    require(test, test->inspection);
    hold_text(test, ITEM_TRACE, "trace", text_string(&log.text));
}

static uint64_t count_cycles(struct golden_test *test)
{
    struct gcnsim_error *error = &test->error;
    struct gcnsim_options *options = gcnsim_options_copy(test->options, error);
    struct gcnsim_scene *scene = options && gcnsim_options_set(options, "engine", "cycle", error)
                                     ? gcnsim_scene_load(test->path, options, error)
                                     : NULL;
    const bool ran = scene && gcnsim_scene_run(scene, error);
    const uint64_t cycles = ran ? gcnsim_scene_statistics(scene)->cycles : 0;
    gcnsim_scene_destroy(scene);
    gcnsim_options_destroy(options);
    require(test, ran);
    return cycles;
}

/* Fewer cycles pass, and an update lowers the budget to them. */
static void hold_cycles(struct golden_test *test)
{
    const uint64_t cycles = count_cycles(test), budget = test->old.cycle_budget;
    const bool is_over = (double)cycles > (double)budget * (1 + test->rules->cycle_slack / 100.0);
    test->new.cycle_budget = is_over || cycles < budget ? cycles : budget;
    if (is_over || (test->updates && cycles < budget))
        add_remark(test, "cycles",
                   budget ? arena_printf(&test->arena, "%" PRIu64 ", against a budget of %" PRIu64,
                                         cycles, budget)
                          : absence(test));
}

static void hold_all(struct golden_test *test, bool has_ended)
{
    const struct golden_record *old = &test->old;
    FOR_EACH (buffer, session_of(test->scene)->capture->resources)
        if (has_ended && (*buffer)->is_written &&
            (test->runs_gcn || (*buffer)->layout.samples == 1))
            hold_buffer(test, *buffer);
    if (!test->runs_gcn)
        return;
    if (test->flags & GCNSIM_GOLDEN_FINDINGS || test->rules->has_findings ||
        golden_item_named(old, ITEM_FINDINGS, "findings"))
        hold_findings(test);
    if (test->flags & GCNSIM_GOLDEN_TRACES || test->rules->has_trace ||
        golden_item_named(old, ITEM_TRACE, "trace"))
        hold_trace(test);
    if (has_ended && (test->flags & GCNSIM_GOLDEN_CYCLES || old->cycle_budget))
        hold_cycles(test);
    FOR_EACH (item, old->items)
        if (!golden_item_named(&test->new, item->kind, item->name))
            add_remark(test, item->name, "the scene no longer writes it");
}

/* Returns whether the run reached the end of the scene. */
static bool run_scene(struct golden_test *test)
{
    const bool has_ended = gcnsim_scene_run(test->scene, &test->error);
    const enum status known = test->rules->status;
    require(test,
            has_ended || (test->error.status == GCNSIM_GPU_FAULT && known == STATUS_GPU_FAULT));
    const bool has_failed = gcnsim_scene_statistics(test->scene)->failed_expectations;
    const enum status status = !has_ended   ? STATUS_GPU_FAULT
                               : has_failed ? STATUS_FAILED
                                            : STATUS_OK;
    if (status == known)
        return has_ended;

    if (known != STATUS_OK)
        add_problem(test, (struct gcnsim_golden_problem){
                              .message = arena_printf(
                                  &test->arena, "it ends with status %d, but says GOLDEN STATUS %d",
                                  status, known)});
    const struct gcnsim_mismatch *mismatch;
    for (size_t i = 0; (mismatch = gcnsim_scene_mismatch(test->scene, i)); i++)
        if (!mismatch->is_warning)
            add_problem(test, (struct gcnsim_golden_problem){
                                  arena_printf(&test->arena, "EXPECT at line %u: %s",
                                               mismatch->line, mismatch->message),
                                  mismatch->has_pixel, mismatch->x, .y = mismatch->y});
    return has_ended;
}

/* Explains the first pixel that has pictures, or else the first of all. */
static void find_cause(struct golden_test *test)
{
    struct gcnsim_golden_problem *chosen = NULL;
    FOR_EACH (problem, test->problems)
        if ((*problem)->has_pixel && (!chosen || (!chosen->difference && (*problem)->difference)))
            chosen = *problem;
    if (!chosen || !test->runs_gcn)
        return;
    inspect(test, gcnsim_explain(test->scene, chosen->x, chosen->y, GCNSIM_NONE, NULL));
    struct text cause = {.arena = &test->arena};
    for (uint32_t i = 0; test->inspection && i < test->inspection->cause_count; i++)
        text_printf(&cause, "%s%s", i ? "\n" : "", test->inspection->causes[i]);
    chosen->cause = cause.chars;
}

static void read_store(void *context)
{
    struct golden_test *test = context;
    golden_store_read(&test->arena, &test->store);
}

static void open_store(struct golden_test *test)
{
    test->store = golden_store_of(&test->arena, test->path);
    if (!diag_guard(&test->diag, read_store, test)) {
        if (!(test->flags & GCNSIM_GOLDEN_UPDATE) || test->diag.status != STATUS_BAD_INPUT)
            diag_rethrow(&test->diag);
        diag_clear(&test->diag);
        test->store = golden_store_of(&test->arena, test->path);
        PUSH(&test->arena, test->changes, "golden.json: it was damaged");
    }
    test->old = test->store.records[test->target->generation];
}

static void load_scene(struct golden_test *test)
{
    test->rules = &scene_read(&test->arena, test->path)->golden;
    FOR_EACH (option, test->rules->options)
        require(test, gcnsim_options_set(test->options, option->name, option->value, &test->error));
    test->result.is_skipped =
        test->rules->targets && !(test->rules->targets >> test->target->generation & 1);
    if (test->result.is_skipped)
        return;
    open_store(test);
    test->scene = gcnsim_scene_load(test->path, test->options, &test->error);
    /* What once ran on our own GPU must not be excused as unsupported. */
    if (!test->scene && test->error.status == GCNSIM_UNSUPPORTED && test->runs_gcn &&
        test->old.exists)
        test->error.status = GCNSIM_FAILED;
    require(test, test->scene);
}

static void run_test(void *context)
{
    struct golden_test *test = context;
    load_scene(test);
    if (test->result.is_skipped)
        return;
    const bool has_ended = run_scene(test);
    const bool asks_update = test->flags & GCNSIM_GOLDEN_UPDATE;
    test->updates = asks_update && test->problems.count == 0;
    if (!test->old.exists && !asks_update)
        add_problem(test, (struct gcnsim_golden_problem){
                              .message = arena_printf(
                                  &test->arena, "%s has no goldens for %s; --update stores them",
                                  test->store.folder, test->target->name)});
    hold_all(test, has_ended);
    find_cause(test);
    if (!test->updates || (test->old.exists && test->changes.count == 0))
        return;

    if (test->changes.count == 0)
        PUSH(&test->arena, test->changes, "golden.json: new");
    FOR_EACH (item, test->old.items)
        if (!test->runs_gcn && !golden_item_named(&test->new, item->kind, item->name))
            PUSH(&test->arena, test->new.items, *item);
    if (!test->runs_gcn)
        test->new.cycle_budget = test->old.cycle_budget;
    test->new.exists = true;
    test->store.records[test->target->generation] = test->new;
    gcnsim_scene_destroy(test->scene); /* with its threads gone, holding signals back works */
    test->scene = NULL;
    golden_store_write(&test->arena, &test->store);
}

static void run_and_conclude(void *context)
{
    struct golden_test *test = context;
    if (!diag_guard(&test->diag, run_test, test)) {
        add_problem(test, (struct gcnsim_golden_problem){.message = test->diag.message});
        test->result.status = (enum gcnsim_status)test->diag.status;
        test->changes.count = 0;
        diag_clear(&test->diag);
    }
    test->result.problem_count = test->problems.count;
    test->result.problems = (const struct gcnsim_golden_problem *const *)test->problems.items;
    test->result.change_count = test->changes.count;
    test->result.changes = test->changes.items;
}

const struct gcnsim_golden_result *gcnsim_golden_test(const char *scene,
                                                      const struct gcnsim_options *options,
                                                      uint32_t flags, const char *output_folder,
                                                      struct gcnsim_error *error)
{
    struct golden_test *test = api_new_handle(sizeof *test, error);
    if (!test)
        return NULL;
    const struct options chosen = options_of(options);
    *test = (struct golden_test){
        .arena.diag = &test->diag,
        .path = scene,
        .output_folder = output_folder,
        .flags = flags,
        .options = options ? gcnsim_options_copy(options, error) : gcnsim_options_create(error),
        .target = chosen.target,
        .runs_gcn = chosen.engine == ENGINE_FAST || chosen.engine == ENGINE_CYCLE,
    };
    test->result.options = test->options;
    const bool concluded = test->options && api_guard(&test->diag, run_and_conclude, test, error);
    inspect(test, NULL);
    gcnsim_scene_destroy(test->scene);
    if (concluded)
        return &test->result;
    gcnsim_golden_result_destroy(&test->result);
    return NULL;
}

void gcnsim_golden_result_destroy(const struct gcnsim_golden_result *result)
{
    struct golden_test *test = (struct golden_test *)result;
    if (!test)
        return;
    gcnsim_options_destroy(test->options);
    arena_release(&test->arena);
    free(test);
}
