/* Collects what happened at one pixel. */
#include "debugger/explain/history.h"

#include <stdlib.h>

struct explaining {
    struct arena *arena;
    fragment_list records;
};

const char *fate_name(enum gcnsim_fate fate)
{
    static const char *const names[] = {"helper", "failed-early", "killed", "demoted",
                                        "masked", "failed-late",  "written"};
    return (size_t)fate < COUNT_OF(names) ? names[fate] : "unknown";
}

enum gcnsim_fate fate_of(const struct fragment_report *fragment, const struct wave_verdict *verdict)
{
    static const enum gcnsim_fate fates[] = {[FRAGMENT_UNCOVERED] = GCNSIM_FATE_HELPER,
                                             [FRAGMENT_FAILED_EARLY] = GCNSIM_FATE_FAILED_EARLY,
                                             [FRAGMENT_KILLED] = GCNSIM_FATE_MASKED,
                                             [FRAGMENT_FAILED_LATE] = GCNSIM_FATE_FAILED_LATE,
                                             [FRAGMENT_WRITTEN] = GCNSIM_FATE_WRITTEN};
    if (fragment->fate != FRAGMENT_KILLED || !verdict ||
        verdict->discards[fragment->lane].step == NEVER)
        return fates[fragment->fate];
    return verdict->discards[fragment->lane].demoted ? GCNSIM_FATE_DEMOTED : GCNSIM_FATE_KILLED;
}

static void convert_color(double out[4], const uint32_t bits[4], enum number_format number)
{
    for (uint32_t i = 0; i < 4; i++)
        out[i] = number == NUMBER_FORMAT_UINT   ? bits[i]
                 : number == NUMBER_FORMAT_SINT ? (double)(int32_t)bits[i]
                                                : (double)float_from_bits(bits[i]);
}

static void record_exports(struct arena *arena, struct fragment_record *record,
                           const struct fragment_report *fragment)
{
    ARRAY(const struct gcnsim_export *) exports = {0};
    FOR_EACH_BIT (target, fragment->survived ? fragment->color_targets : 0) {
        const struct image_view *view = record->draw->targets->colors[target];
        if (!view)
            continue;
        const enum number_format number = view->format.texel.number;
        struct gcnsim_export *export = NEW(arena, struct gcnsim_export);
        export->target = target;
        export->buffer = arena_string(arena, image_name(view->image));
        convert_color(export->exported, fragment->colors[target].exported, number);
        convert_color(export->before, fragment->colors[target].before, number);
        convert_color(export->after, fragment->colors[target].after, number);
        PUSH(arena, exports, export);
    }
    record->shown.export_count = exports.count;
    record->shown.exports = exports.items;
}

static enum gcnsim_test outcome(bool took_place, uint32_t samples_passed)
{
    return !took_place      ? GCNSIM_TEST_NONE
           : samples_passed ? GCNSIM_TEST_PASSED
                            : GCNSIM_TEST_FAILED;
}

static void record_fragment(void *context, const struct seen_fragment *seen)
{
    const struct fragment_report *fragment = seen->report;
    const struct watch *watch = seen->watch;
    struct explaining *explaining = context;
    struct arena *arena = explaining->arena;
    const struct draw *draw = &seen->draw->draw;
    const enum depth_order order = fragment->depth_order;
    const bool tests_early = order == DEPTH_EARLY || order == DEPTH_REJECT_THEN_LATE;
    const bool tests_late = order == DEPTH_LATE || order == DEPTH_REJECT_THEN_LATE;
    const struct gcnsim_trace *trace = watch ? watch->trace : NULL;

    struct fragment_record *record = NEW(arena, struct fragment_record);
    *record = (struct fragment_record){.draw = draw,
                                       .code = watch ? watch->place.code : NULL,
                                       .depth_order = order,
                                       .sample = fragment->sample};
    record->shown = (struct gcnsim_fragment){
        .draw = fragment->draw->id,
        .instance = fragment->primitive->vertices[0]->instance,
        .primitive = fragment->primitive->number,
        .pipeline = arena_string(arena, draw->pipeline->object.name),
        .line = seen->draw->line,
        .fate = fate_of(fragment, seen->verdict),
        .trace = trace,
        .lane = trace ? fragment->lane : GCNSIM_NONE,
        .samples = draw->targets->samples,
        .covered = fragment->covered,
        .written = fragment->written,
        .early_test = outcome(tests_early && fragment->covered, fragment->launched),
        .late_test = outcome(tests_late && fragment->survived, fragment->written),
        .has_depth = order != DEPTH_UNUSED && fragment->covered,
        .depth = fragment->depth,
        .depth_before = fragment->stored.before.depth,
        .depth_after = fragment->stored.after.depth,
        .stencil_before = fragment->stored.before.stencil,
        .stencil_after = fragment->stored.after.stencil,
        .mip_level = watch ? first_level(watch, fragment->lane) : -1,
    };
    record_exports(arena, record, fragment);
    PUSH(arena, explaining->records, record);
}

static int compare_records(const void *left, const void *right)
{
    const struct fragment_record *a = *(struct fragment_record *const *)left;
    const struct fragment_record *b = *(struct fragment_record *const *)right;
    const uint32_t ours[] = {a->shown.draw, a->shown.instance, a->shown.primitive, a->sample,
                             a->shown.fate};
    const uint32_t theirs[] = {b->shown.draw, b->shown.instance, b->shown.primitive, b->sample,
                               b->shown.fate};
    return compare_keys(ours, theirs, COUNT_OF(ours));
}

void explain_pixel(struct inspection *inspection, struct session *session, uint32_t x, uint32_t y,
                   uint32_t last_draw)
{
    struct arena *arena = &inspection->arena;
    struct explaining explaining = {.arena = arena};
    struct inspection_plan plan = {.filter = GCNSIM_ALL_WAVES,
                                   .keeps_traces = true,
                                   .pixel_alone = true,
                                   .on_fragment = record_fragment,
                                   .context = &explaining};
    plan.filter.x = x;
    plan.filter.y = y;
    plan.filter.registers = true;
    require_pixel(arena->diag, session->capture, x, y);
    run_inspection(inspection, session, last_draw, &plan);

    const fragment_list records = explaining.records;
    if (records.count)
        qsort(records.items, records.count, sizeof *records.items, compare_records);
    const struct gcnsim_fragment **shown =
        NEW_ARRAY(arena, const struct gcnsim_fragment *, records.count);
    for (uint32_t i = 0; i < records.count; i++) {
        narrate_fragment(arena, records.items[i]);
        shown[i] = &records.items[i]->shown;
    }
    inspection->shown.fragment_count = records.count;
    inspection->shown.fragments = shown;
    narrate_causes(inspection, session->capture, records);
}
