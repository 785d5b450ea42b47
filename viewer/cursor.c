/* Moving the selection, and carrying it over to a new history. */
#include "viewer/cursor.h"

#include <stdio.h>
#include <string.h>

#include "viewer/viewer.h"

const struct gcnsim_inspection *pixel_history(const struct viewer *viewer)
{
    return viewer->results[JOB_PIXEL] ? viewer->results[JOB_PIXEL]->history : NULL;
}

void select_pixel(struct viewer *viewer, uint32_t x, uint32_t y)
{
    struct cursor *cursor = &viewer->cursor;
    cursor->x = x;
    cursor->y = y;
    cursor->wave = (struct gcnsim_wave_name){0};
    memset(cursor->stage, 0, sizeof cursor->stage);
    cursor->goal.is_set = false;
    viewer->camera.seeks_selection = true;
}

void select_step(struct viewer *viewer, uint32_t step)
{
    const struct gcnsim_trace *trace = viewer->cursor.trace;
    if (!trace || step >= trace->step_count)
        return;
    viewer->cursor.step = step;
    viewer->ui.scrolls[PANE_LISTING].follows = viewer->ui.scrolls[PANE_SOURCE].follows =
        viewer->ui.scrolls[PANE_REGISTERS].follows = true;
}

/* Starts at what most needs explaining: a finding, or else the lane's discard. */
static void select_trace(struct viewer *viewer, const struct gcnsim_trace *trace, uint32_t lane)
{
    struct cursor *cursor = &viewer->cursor;
    cursor->trace = trace && trace->step_count ? trace : NULL;
    cursor->lane = lane % GCNSIM_LANES;
    cursor->step = 0;
    if (!cursor->trace)
        return;
    select_step(viewer, 0);
    select_step(viewer, trace->lanes[cursor->lane]->discard_step);
    if (trace->finding_count && trace->findings[0]->instruction)
        select_step(viewer,
                    first_step_at(trace, trace->findings[0]->instruction->pc, cursor->lane));
}

void select_fragment(struct viewer *viewer, uint32_t index)
{
    const struct gcnsim_inspection *history = pixel_history(viewer);
    const bool exists = history && index < history->fragment_count;
    viewer->cursor.fragment = exists ? index : GCNSIM_NONE;
    viewer->ui.scrolls[PANE_HISTORY].follows = viewer->ui.scrolls[PANE_FINDINGS].follows = true;
    select_trace(viewer, exists ? history->fragments[index]->trace : NULL,
                 exists ? history->fragments[index]->lane : 0);
}

static uint32_t interest_of(const struct gcnsim_fragment *fragment)
{
    if (!fragment->trace)
        return 0;
    const bool is_written = fragment->fate == GCNSIM_FATE_WRITTEN;
    return 1u + (fragment->fate != GCNSIM_FATE_HELPER) + is_written +
           (fragment->trace->finding_count ? 3u : 0u);
}

static uint32_t most_interesting(const struct gcnsim_inspection *history)
{
    uint32_t best = 0;
    for (uint32_t i = 0; history && i < history->fragment_count; i++) {
        if (interest_of(history->fragments[i]) >= interest_of(history->fragments[best]))
            best = i;
    }
    return best;
}

/* Goes to the wave that the cursor names. */
static void select_wave(struct viewer *viewer)
{
    const struct gcnsim_inspection *history = pixel_history(viewer);
    const struct gcnsim_inspection *alone = viewer->results[JOB_PIXEL]->wave;
    if (alone && alone->trace) {
        viewer->cursor.fragment = GCNSIM_NONE;
        select_trace(viewer, alone->trace, viewer->cursor.goal.lane);
        return;
    }
    for (uint32_t i = 0; history && i < history->fragment_count; i++) {
        const struct gcnsim_trace *trace = history->fragments[i]->trace;
        if (trace && memcmp(&trace->wave, &viewer->cursor.wave, sizeof trace->wave) == 0) {
            select_fragment(viewer, i);
            if (viewer->cursor.lane == viewer->cursor.goal.lane)
                return;
        }
    }
}

/* After a reload or a flip the code differs, so only the place in the source can be kept. */
static void keep_place(struct viewer *viewer, const struct gcnsim_instruction *before)
{
    const struct gcnsim_trace *trace = viewer->cursor.trace;
    uint32_t on_line = GCNSIM_NONE, alike = GCNSIM_NONE;
    for (uint32_t i = trace ? trace->step_count : 0; i-- > 0;) {
        const struct gcnsim_instruction *instruction = trace->steps[i]->instruction;
        if (instruction->line != before->line)
            continue;
        on_line = i;
        if (strncmp(instruction->text, before->text, strcspn(before->text, " ")) == 0)
            alike = i;
    }
    select_step(viewer, alike != GCNSIM_NONE ? alike : on_line);
}

void cursor_arrive(struct viewer *viewer, const struct result *old)
{
    struct cursor *cursor = &viewer->cursor;
    const struct order *order = &viewer->results[JOB_PIXEL]->order;
    const struct gcnsim_instruction *before =
        cursor->trace ? current_step(cursor)->instruction : NULL;
    select_fragment(viewer, most_interesting(pixel_history(viewer)));
    if (cursor->stage[0])
        select_wave(viewer);
    if (!old || (old->order.revision == order->revision &&
                 same_settings(old->order.settings, order->settings)))
        return;
    forget_instruction_breakpoints(&cursor->breakpoints);
    if (before)
        keep_place(viewer, before);
}

static void go_to_part(struct viewer *viewer, const struct goal *goal)
{
    const struct gcnsim_trace *trace = viewer->cursor.trace;
    if (!trace)
        return;
    viewer->cursor.lane = goal->lane % GCNSIM_LANES;
    select_step(viewer, first_step_at(trace, goal->pcs[PART_INSTRUCTION], viewer->cursor.lane));
    if (goal->part != PART_INSTRUCTION)
        select_step(viewer, nearest_step_at(trace, goal->pcs[goal->part], viewer->cursor.step,
                                            goal->part == PART_CAUSE ? -1 : 1));
}

void cursor_reach_goal(struct viewer *viewer)
{
    struct goal *goal = &viewer->cursor.goal;
    if (!goal->is_set || !viewer->results[JOB_PIXEL])
        return;
    goal->is_set = false;
    select_wave(viewer);
    go_to_part(viewer, goal);
}

const struct gcnsim_instruction *part_of(const struct gcnsim_finding *finding,
                                         enum finding_part part)
{
    return part == PART_CAUSE  ? finding->cause
           : part == PART_SINK ? finding->sink
                               : finding->instruction;
}

static uint32_t pc_of(const struct gcnsim_finding *finding, enum finding_part part)
{
    return part_of(finding, part) ? part_of(finding, part)->pc : GCNSIM_NONE;
}

const struct gcnsim_finding *finding_in_trace(const struct gcnsim_trace *trace,
                                              const struct gcnsim_finding *finding)
{
    if (!trace || strcmp(trace->listing->shader, finding->listing->shader) != 0)
        return NULL;
    for (uint32_t i = 0; i < trace->finding_count; i++) {
        const struct gcnsim_finding *own = trace->findings[i];
        if (strcmp(own->name, finding->name) == 0 &&
            pc_of(own, PART_INSTRUCTION) == pc_of(finding, PART_INSTRUCTION))
            return own;
    }
    return NULL;
}

void select_finding(struct viewer *viewer, const struct gcnsim_finding *finding,
                    enum finding_part part)
{
    struct cursor *cursor = &viewer->cursor;
    const struct gcnsim_finding *own = finding_in_trace(cursor->trace, finding);
    if (own)
        finding = own;
    struct goal goal = {.is_set = true, .lane = finding->lane, .part = part};
    for (enum finding_part each = 0; each < PART_COUNT; each++)
        goal.pcs[each] = pc_of(finding, each);
    if (own) {
        go_to_part(viewer, &goal);
        return;
    }
    select_pixel(viewer, finding->x, finding->y);
    cursor->wave = finding->wave;
    snprintf(cursor->stage, sizeof cursor->stage, "%s", finding->listing->stage);
    cursor->goal = goal;
}
