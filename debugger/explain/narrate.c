/* Puts a pixel's history into words. */
#include "debugger/explain/history.h"

enum { MAX_SAMPLES_TOLD = 8 };

struct narration {
    struct arena *arena;
    const struct fragment_record *record;
    ARRAY(const struct gcnsim_event *) events;
};

PRINTF_LIKE(4, 5)
static void tell(struct narration *narration, const char *label, uint32_t step, const char *format,
                 ...)
{
    struct text text = {.arena = narration->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    struct gcnsim_event *event = NEW(narration->arena, struct gcnsim_event);
    *event = (struct gcnsim_event){label, text_string(&text), step};
    PUSH(narration->arena, narration->events, event);
}

static const char *color_text(struct arena *arena, const double color[4])
{
    return arena_printf(arena, "(%.4g, %.4g, %.4g, %.4g)", color[0], color[1], color[2], color[3]);
}

static const char *test_text(struct arena *arena, const struct fragment_record *record)
{
    static const char *const relations[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};
    const struct graphics_state *state = record->draw->state;
    const struct gcnsim_fragment *fragment = &record->shown;
    struct text text = {.arena = arena};
    if (state->depth.test)
        text_printf(&text, "depth %.7g %s stored %.7g", fragment->depth,
                    relations[state->depth.compare], fragment->depth_before);
    if (state->depth.bounds_test)
        text_printf(&text, "%sstored depth within %g to %g", text.length ? ", " : "",
                    state->depth.min_bound, state->depth.max_bound);
    if (state->stencil.test)
        text_printf(&text, "%sstencil against stored %u", text.length ? ", " : "",
                    fragment->stencil_before);
    return text_string(&text);
}

static void tell_test(struct narration *narration, const char *label, enum gcnsim_test test)
{
    if (test != GCNSIM_TEST_NONE)
        tell(narration, label, GCNSIM_NONE, "%s: %s",
             test == GCNSIM_TEST_PASSED ? "passed" : "failed",
             test_text(narration->arena, narration->record));
}

static void tell_coverage(struct narration *narration)
{
    const struct gcnsim_fragment *fragment = &narration->record->shown;
    if (!fragment->covered)
        tell(narration, "coverage", GCNSIM_NONE,
             "none: a helper, there for its quad's derivatives");
    else if (fragment->samples == 1)
        tell(narration, "coverage", GCNSIM_NONE, "covered");
    else
        tell(narration, "coverage", GCNSIM_NONE, "%u of %u samples (mask 0x%x)",
             count_bits(fragment->covered), fragment->samples, fragment->covered);
}

static const char *discard_text(struct arena *arena, const struct fragment_record *record)
{
    const struct gcnsim_instruction *discard =
        record->shown.trace->lanes[record->shown.lane]->discard;
    return arena_printf(arena, "at %s: %s", place_name(arena, record->code, discard->pc),
                        record->code->listing.is_compiled && *discard->source ? discard->source
                                                                              : discard->text);
}

static void tell_shader(struct narration *narration)
{
    const struct fragment_record *record = narration->record;
    const struct gcnsim_trace *trace = record->shown.trace;
    const uint32_t lane = record->shown.lane;
    const struct gcnsim_lane *info = trace->lanes[lane];
    const char *discard_label = info->demoted ? "demoted" : "killed";
    uint32_t samples = 0;
    for (uint32_t i = 0; i < trace->step_count; i++) {
        const struct gcnsim_step *step = trace->steps[i];
        if (step->levels && (step->exec >> lane & 1) && samples++ < MAX_SAMPLES_TOLD)
            tell(narration, "mip level", i, "%.3g at %s", step->levels[lane],
                 place_name(narration->arena, record->code, step->instruction->pc));
        if (info->discard && MIN(info->discard_step, trace->step_count - 1) == i)
            tell(narration, discard_label, i, "%s", discard_text(narration->arena, record));
    }
    if (record->shown.fate == GCNSIM_FATE_MASKED)
        tell(narration, "masked", GCNSIM_NONE,
             "alpha to coverage or the exported sample mask left no sample");
}

static void tell_writes(struct narration *narration)
{
    const struct gcnsim_fragment *fragment = &narration->record->shown;
    struct arena *arena = narration->arena;
    if (fragment->has_depth && fragment->depth_before == fragment->depth_after)
        tell(narration, "depth", GCNSIM_NONE, "stays %.7g", fragment->depth_before);
    else if (fragment->has_depth)
        tell(narration, "depth", GCNSIM_NONE, "%.7g -> %.7g, written %s the shader",
             fragment->depth_before, fragment->depth_after,
             narration->record->depth_order == DEPTH_EARLY ? "before" : "after");
    if (fragment->has_depth && fragment->stencil_before != fragment->stencil_after)
        tell(narration, "stencil", GCNSIM_NONE, "%u -> %u", fragment->stencil_before,
             fragment->stencil_after);
    for (uint32_t i = 0; fragment->written && i < fragment->export_count; i++) {
        const struct gcnsim_export *export = fragment->exports[i];
        tell(narration, "colour", GCNSIM_NONE, "%s: %s -> %s", export->buffer,
             color_text(arena, export->before), color_text(arena, export->after));
    }
}

void narrate_fragment(struct arena *arena, struct fragment_record *record)
{
    struct gcnsim_fragment *fragment = &record->shown;
    struct narration narration = {.arena = arena, .record = record};
    tell_coverage(&narration);
    tell_test(&narration, "early test", fragment->early_test);
    if (fragment->trace)
        tell_shader(&narration);
    for (uint32_t i = 0; i < fragment->export_count; i++)
        tell(&narration, "export", GCNSIM_NONE, "mrt%u = %s", fragment->exports[i]->target,
             color_text(arena, fragment->exports[i]->exported));
    tell_test(&narration, "late test", fragment->late_test);
    tell_writes(&narration);
    fragment->event_count = narration.events.count;
    fragment->events = narration.events.items;
}

typedef ARRAY(const char *) sentence_list;

static const char *fragment_name(struct arena *arena, const struct gcnsim_fragment *fragment)
{
    struct text text = {.arena = arena};
    text_printf(&text, "draw %u", fragment->draw);
    if (fragment->instance)
        text_printf(&text, ", instance %u", fragment->instance);
    text_printf(&text, ", primitive %u", fragment->primitive);
    return text_string(&text);
}

static bool was_discarded(const struct fragment_record *record)
{
    return record->shown.trace && record->shown.trace->lanes[record->shown.lane]->discard;
}

static const struct image *depth_image(const struct fragment_record *record)
{
    const struct image_view *view = record->draw->targets->depth_stencil;
    return view ? view->image : NULL;
}

/* The fragment that stored the depth which records[index] was tested against; null for a clear. */
static const struct fragment_record *depth_writer(fragment_list records, uint32_t index)
{
    const struct fragment_record *tested = records.items[index];
    while (index--) {
        const struct fragment_record *record = records.items[index];
        if (depth_image(record) == depth_image(tested) && record->shown.has_depth &&
            record->shown.depth_before != record->shown.depth_after)
            return record->shown.depth_after == tested->shown.depth_before ? record : NULL;
    }
    return NULL;
}

static const char *rejection_text(struct arena *arena, fragment_list records, uint32_t index)
{
    const struct fragment_record *record = records.items[index];
    const struct fragment_record *writer = depth_writer(records, index);
    struct text text = {.arena = arena};
    text_printf(&text, "failed the %s test (%s).",
                record->shown.fate == GCNSIM_FATE_FAILED_EARLY ? "early" : "late",
                test_text(arena, record));
    if (!writer)
        return text_string(&text);
    text_printf(&text, " That depth was stored by %s", fragment_name(arena, &writer->shown));
    if (was_discarded(writer))
        text_printf(&text, ", %s it was discarded %s",
                    writer->depth_order == DEPTH_EARLY ? "before its shader ran; then" : "although",
                    discard_text(arena, writer));
    else
        text_append(&text, ".");
    return text_string(&text);
}

/* Why a fragment that covers the pixel left no colour; null if it did, or covers nothing. */
static const char *loss_text(struct arena *arena, fragment_list records, uint32_t index)
{
    const struct fragment_record *record = records.items[index];
    switch (record->shown.fate) {
    case GCNSIM_FATE_FAILED_EARLY:
    case GCNSIM_FATE_FAILED_LATE: return rejection_text(arena, records, index);
    case GCNSIM_FATE_KILLED:
    case GCNSIM_FATE_DEMOTED:
        return arena_printf(arena, "was %s %s", fate_name(record->shown.fate),
                            discard_text(arena, record));
    case GCNSIM_FATE_MASKED: return "lost its samples to alpha to coverage or a sample mask.";
    default: return NULL;
    }
}

static bool writes_to(const struct fragment_record *record, const struct capture *capture)
{
    return capture_targets_reach(capture, record->draw->targets, capture->main_image->image,
                                 ANY_SLICE, 0);
}

static void tell_outcome(struct arena *arena, sentence_list *causes, const struct capture *capture,
                         fragment_list records)
{
    enum { MAX_LOSSES_TOLD = 4 };
    const char *name = image_name(capture->main_image->image);
    uint32_t after_writer = records.count;
    while (after_writer && !(records.items[after_writer - 1]->shown.fate == GCNSIM_FATE_WRITTEN &&
                             writes_to(records.items[after_writer - 1], capture)))
        after_writer--;
    PUSH(arena, *causes,
         after_writer
             ? arena_printf(arena, "The last fragment to write this pixel of %s is from %s.", name,
                            fragment_name(arena, &records.items[after_writer - 1]->shown))
             : arena_printf(arena, "No fragment wrote this pixel of %s.", name));

    uint32_t losses = 0;
    for (uint32_t i = after_writer; i < records.count; i++) {
        const char *loss =
            writes_to(records.items[i], capture) ? loss_text(arena, records, i) : NULL;
        if (loss && losses++ < MAX_LOSSES_TOLD)
            PUSH(arena, *causes,
                 arena_printf(arena, "The fragment from %s %s",
                              fragment_name(arena, &records.items[i]->shown), loss));
    }
    if (losses > MAX_LOSSES_TOLD)
        PUSH(arena, *causes,
             arena_printf(arena, "%u more were lost after those.", losses - MAX_LOSSES_TOLD));
}

void narrate_causes(struct inspection *inspection, const struct capture *capture,
                    fragment_list records)
{
    struct arena *arena = &inspection->arena;
    struct gcnsim_inspection *shown = &inspection->shown;
    sentence_list causes = {0};
    if (shown->gpu_fault)
        PUSH(arena, causes, "The GPU stopped before the scene was done.");
    if (capture->main_image)
        tell_outcome(arena, &causes, capture, records);
    for (uint32_t i = 0; i < shown->finding_count; i++) {
        const struct gcnsim_finding *finding = shown->findings[i];
        PUSH(arena, causes,
             arena_printf(arena, "In draw %u: %s %s: %s.", finding->wave.draw, finding->message,
                          finding->is_note ? "Legal, but suspect" : "Fault", finding->fault));
    }
    shown->cause_count = causes.count;
    shown->causes = causes.items;
}
