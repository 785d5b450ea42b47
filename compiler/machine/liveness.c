/* Liveness, one unit at a time: walk back from its reads until its writes are met. The cost is
 * the size of the live ranges, where sets per block would cost blocks times registers. */
#include "compiler/machine/liveness.h"

#include "base/bits.h"
#include "compiler/machine/effects.h"
#include "compiler/machine/flow.h"

struct event {
    uint32_t position, block;
    uint32_t copied_unit;
    bool writes;
};

/* The marks hold the unit being traced, plus one, so they never need clearing. */
struct block_marks {
    uint32_t start, end;
    uint32_t written, live_in, live_out;
};

struct analysis {
    const struct mir_program *program;
    struct arena *arena;
    struct liveness result;

    struct event *events;   /* grouped by unit; null while they are only being counted */
    uint32_t *event_cursor; /* of each unit */

    struct block_marks *blocks;
    struct edges wave_predecessors, lane_predecessors;
    uint32_t *worklist;
    ARRAY(struct segment) segments; /* of the unit being traced */
};

struct units number_units(const struct mir_program *program, struct arena *arena)
{
    struct units units = {.first = NEW_ARRAY(arena, uint32_t, program->registers.count + 1)};
    for (uint32_t r = 0; r < program->registers.count; r++)
        units.first[r + 1] = units.first[r] + program->registers.items[r].dwords;
    units.count = units.first[program->registers.count];
    units.register_of = NEW_ARRAY(arena, uint32_t, units.count);
    for (uint32_t r = 0; r < program->registers.count; r++) {
        for (uint32_t unit = units.first[r]; unit < units.first[r + 1]; unit++)
            units.register_of[unit] = r;
    }
    return units;
}

static void note_events(struct analysis *analysis, struct mir_operand operand, struct event event)
{
    for (uint32_t i = 0; i < unit_count(operand); i++) {
        const uint32_t at =
            analysis->event_cursor[first_unit(&analysis->result.units, operand) + i]++;
        if (analysis->events)
            analysis->events[at] = event;
        if (event.copied_unit != NO_UNIT)
            event.copied_unit++;
    }
}

static void note_instruction(struct analysis *analysis, const struct mir_inst *inst, uint32_t block,
                             uint32_t position)
{
    struct event event = {.position = position, .block = block, .copied_unit = NO_UNIT};
    for (uint32_t i = 0; i < MIR_MAX_READS; i++)
        note_events(analysis, mir_read(inst, i), event);

    event.writes = true;
    event.position += !inst->early_clobber;
    if (inst->kind == MIR_COPY && inst->src[0].kind == MIR_REGISTER)
        event.copied_unit = first_unit(&analysis->result.units, inst->src[0]);
    for (uint32_t i = 0; i < MIR_MAX_DST; i++)
        note_events(analysis, inst->dst[i], event);
}

static void note_program(struct analysis *analysis)
{
    uint32_t position = 0;
    FOR_EACH (block, analysis->program->blocks) {
        struct block_marks *marks = &analysis->blocks[(*block)->index];
        marks->start = position;
        MIR_FOR_EACH (inst, *block) {
            note_instruction(analysis, inst, (*block)->index, position);
            position += 2;
        }
        marks->end = position;
    }
    analysis->result.positions = position;
}

/* Leaves each unit's cursor at the end of its events, which is the start of the next unit's. */
static void gather_events(struct analysis *analysis)
{
    note_program(analysis);
    uint32_t total = 0;
    for (uint32_t unit = 0; unit < analysis->result.units.count; unit++) {
        const uint32_t count = analysis->event_cursor[unit];
        analysis->event_cursor[unit] = total;
        total += count;
    }
    analysis->events = NEW_ARRAY(analysis->arena, struct event, total);
    note_program(analysis);
}

/* Marks the blocks that the unit enters and leaves alive; returns the span of those it touches. */
static struct segment mark_blocks(struct analysis *analysis, struct edges predecessors,
                                  const struct event *events, uint32_t count, uint32_t mark)
{
    struct segment span = {events[0].block, events[count - 1].block + 1};
    uint32_t waiting = 0;
    for (const struct event *event = events; event < events + count; event++) {
        struct block_marks *block = &analysis->blocks[event->block];
        if (event->writes) {
            block->written = mark;
        } else if (block->written != mark && block->live_in != mark) {
            block->live_in = mark;
            analysis->worklist[waiting++] = event->block;
        }
    }
    while (waiting) {
        const uint32_t *first = &predecessors.first[analysis->worklist[--waiting]];
        for (uint32_t edge = first[0]; edge < first[1]; edge++) {
            const uint32_t index = predecessors.ends[edge];
            struct block_marks *block = &analysis->blocks[index];
            block->live_out = mark;
            span = (struct segment){MIN(span.start, index), MAX(span.end, index + 1)};
            if (block->written != mark && block->live_in != mark) {
                block->live_in = mark;
                analysis->worklist[waiting++] = index;
            }
        }
    }
    return span;
}

static void cover(struct analysis *analysis, uint32_t start, uint32_t end)
{
    if (analysis->segments.count && LAST(analysis->segments).end >= start)
        LAST(analysis->segments).end = MAX(LAST(analysis->segments).end, end);
    else if (start < end)
        PUSH(analysis->arena, analysis->segments, (struct segment){start, end});
}

static struct live_range trace_unit(struct analysis *analysis, enum mir_class file,
                                    const struct event *events, uint32_t count, uint32_t mark)
{
    const struct segment span = mark_blocks(
        analysis, file == MIR_VGPR ? analysis->lane_predecessors : analysis->wave_predecessors,
        events, count, mark);

    uint32_t writes = 0;
    for (uint32_t i = 0; i < count; i++)
        writes += events[i].writes;
    struct definition *definitions = NEW_ARRAY(analysis->arena, struct definition, writes);
    struct live_range range = {.definitions = definitions};

    analysis->segments.count = 0;
    const struct event *event = events;
    for (uint32_t index = span.start; index < span.end; index++) {
        const struct block_marks *block = &analysis->blocks[index];
        uint32_t since = block->start;
        for (; event < events + count && event->block == index; event++) {
            if (event->writes) {
                since = event->position;
                definitions[range.definition_count++] =
                    (struct definition){since, event->copied_unit};
            }
            cover(analysis, since, (event->position | event->writes) + 1);
        }
        if (block->live_out == mark)
            cover(analysis, since, block->end);
    }
    range.segment_count = analysis->segments.count;
    range.segments = arena_copy(analysis->arena, analysis->segments.items,
                                range.segment_count * sizeof(struct segment));
    return range;
}

static void measure_pressure(const struct mir_program *program, struct arena *arena,
                             struct liveness *liveness)
{
    for (uint32_t file = 0; file < MIR_CLASS_COUNT; file++)
        liveness->pressure[file] = NEW_ARRAY(arena, uint32_t, liveness->positions + 1);

    /* First the changes, then their running sum. */
    for (uint32_t unit = 0; unit < liveness->units.count; unit++) {
        const struct live_range *range = &liveness->ranges[unit];
        uint32_t *change =
            liveness->pressure[program->registers.items[liveness->units.register_of[unit]].file];
        for (uint32_t i = 0; i < range->segment_count; i++) {
            change[range->segments[i].start]++;
            change[range->segments[i].end]--;
        }
    }
    for (uint32_t file = 0; file < MIR_CLASS_COUNT; file++) {
        uint32_t live = 0;
        for (uint32_t position = 0; position <= liveness->positions; position++) {
            live += liveness->pressure[file][position];
            liveness->pressure[file][position] = live;
            liveness->peak[file] = MAX(liveness->peak[file], live);
        }
    }
}

struct liveness compute_liveness(const struct mir_program *program, struct arena *arena)
{
    const struct units units = number_units(program, arena);
    struct analysis analysis = {
        .program = program,
        .arena = arena,
        .result = {.units = units, .ranges = NEW_ARRAY(arena, struct live_range, units.count)},
        .event_cursor = NEW_ARRAY(arena, uint32_t, units.count),
        .blocks = NEW_ARRAY(arena, struct block_marks, program->blocks.count),
        .wave_predecessors = find_predecessors(program, arena, WAVE_GRAPH),
        .lane_predecessors = find_predecessors(program, arena, LANE_GRAPH),
        .worklist = NEW_ARRAY(arena, uint32_t, program->blocks.count),
    };
    gather_events(&analysis);

    for (uint32_t unit = 0, start = 0; unit < units.count; start = analysis.event_cursor[unit++]) {
        const uint32_t count = analysis.event_cursor[unit] - start;
        const enum mir_class file = program->registers.items[units.register_of[unit]].file;
        if (count)
            analysis.result.ranges[unit] =
                trace_unit(&analysis, file, analysis.events + start, count, unit + 1);
    }
    measure_pressure(program, arena, &analysis.result);
    return analysis.result;
}

uint32_t segment_after(const struct live_range *range, uint32_t position)
{
    uint32_t low = 0, high = range->segment_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (range->segments[skip_gap(range->segment_gap, middle)].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool is_live_at(const struct live_range *range, uint32_t position)
{
    const uint32_t index = segment_after(range, position);
    return index < range->segment_count &&
           range->segments[skip_gap(range->segment_gap, index)].start <= position;
}
