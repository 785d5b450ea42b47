#include "debugger/check/tally.h"

#include <stdlib.h>

/* One source line often becomes several instructions, and they make one finding. */
struct key {
    const void *shader;
    uint32_t kind, place, cause_place;
};

struct pixel_tile {
    uint32_t x, y; /* in tiles */
    uint64_t rows[TILE_SIZE];
};

struct tallied {
    struct gcnsim_finding shown; /* first, so that its address leads here */
    struct key key;

    struct finding example;
    struct wave_id wave;
    uint32_t rank; /* among the findings of that wave */
    const struct inspected_code *code;
    struct position position, other_position;

    uint64_t lanes; /* that are no pixels */
    struct map tile_at;
    ARRAY(struct pixel_tile *) tiles;
};

struct position position_of(const struct wave_place *place, uint32_t lane)
{
    if (!place->pixel || lane / 4 >= place->pixel->quad_count)
        return (struct position){GCNSIM_NONE, GCNSIM_NONE};
    const struct quad *quad = &place->pixel->quads[lane / 4];
    return (struct position){quad->x + (lane & 1), quad->y + (lane >> 1 & 1)};
}

static uint32_t place_key(const struct inspected_code *code, uint32_t pc)
{
    const struct gcnsim_instruction *instruction = instruction_at(code, pc);
    return instruction && code->listing.is_compiled && instruction->line ? instruction->line : ~pc;
}

static const struct inspected_input *input_of(const struct inspected_code *code,
                                              struct gcn_interp interp)
{
    return &code->inputs[(4u * interp.attribute + interp.channel) % CODE_INPUT_CHANNELS];
}

/* The same for all components of one variable in one location. */
static uint32_t input_key(const struct inspected_code *code, struct gcn_interp interp)
{
    const struct inspected_input *input = input_of(code, interp);
    return input->is_declared ? MAX(input->start, input->component & ~3u)
                              : ~(uint32_t)interp.attribute;
}

static struct key key_of(const struct inspected_code *code, const struct finding *finding)
{
    const struct inst_facts *facts = facts_at(code->facts, finding->pc);
    const struct gcn_interp interp = facts ? facts->inst->interp : (struct gcn_interp){0};
    struct key key = {code->identity, finding->kind, place_key(code, finding->pc),
                      place_key(code, finding->cause)};
    if (finding->kind == NOTE_EXTRAPOLATED_INPUT)
        key.place = input_key(code, interp);
    if (finding->kind == FINDING_WRONG_FLAT_VERTEX || finding->kind == NOTE_VERTEX_ORDER)
        key.place = interp.attribute;
    return key;
}

static struct pixel_tile *tile_of(struct arena *arena, struct tallied *entry, uint32_t x,
                                  uint32_t y)
{
    void **slot = map_slot(&entry->tile_at, (uint32_t[]){x, y}, 2 * sizeof(uint32_t));
    if (!*slot) {
        struct pixel_tile *tile = NEW(arena, struct pixel_tile);
        tile->x = x;
        tile->y = y;
        *slot = *PUSH(arena, entry->tiles, tile);
    }
    return *slot;
}

static int compare_first_seen(const struct tallied *a, const struct tallied *b)
{
    const uint32_t left[] = {
        is_note(a->example.kind), a->wave.command, a->wave.stage, a->wave.group,
        a->wave.number,           a->rank};
    const uint32_t right[] = {
        is_note(b->example.kind), b->wave.command, b->wave.stage, b->wave.group,
        b->wave.number,           b->rank};
    return compare_keys(left, right, COUNT_OF(left));
}

/* The entry for `seen`'s key, with whichever of the two examples came first. */
static struct tallied *entry_like(struct tally *tally, const struct tallied *seen)
{
    tally->by_key.arena = tally->arena;
    void **slot = map_slot(&tally->by_key, &seen->key, sizeof seen->key);
    struct tallied *entry = *slot;
    const bool is_new = !entry;
    if (is_new) {
        *slot = entry = *PUSH(tally->arena, tally->entries, NEW(tally->arena, struct tallied));
        entry->tile_at.arena = tally->arena;
    }
    if (is_new || compare_first_seen(seen, entry) < 0)
        memcpy(entry, seen, offsetof(struct tallied, lanes));
    return entry;
}

static void add_pixels(struct tally *tally, struct tallied *entry, const struct wave_place *place,
                       uint64_t lanes)
{
    struct pixel_tile *tile = NULL;
    FOR_EACH_BIT (lane, lanes) {
        const struct position at = position_of(place, lane);
        if (at.x == GCNSIM_NONE)
            continue;
        if (!tile || tile->x != at.x / TILE_SIZE || tile->y != at.y / TILE_SIZE)
            tile = tile_of(tally->arena, entry, at.x / TILE_SIZE, at.y / TILE_SIZE);
        tile->rows[at.y % TILE_SIZE] |= UINT64_C(1) << at.x % TILE_SIZE;
    }
}

void tally_wave(struct tally *tally, const struct wave_place *place,
                const struct wave_verdict *verdict)
{
    for (uint32_t rank = 0; rank < verdict->finding_count; rank++) {
        const struct finding *finding = &verdict->findings[rank];
        struct tallied *entry = entry_like(
            tally, &(struct tallied){.key = key_of(place->code, finding),
                                     .example = *finding,
                                     .wave = place->id,
                                     .rank = rank,
                                     .code = place->code,
                                     .position = position_of(place, finding->lane),
                                     .other_position = position_of(place, finding->other_lane)});
        if (place->pixel)
            add_pixels(tally, entry, place, finding->lanes);
        else
            entry->lanes += count_bits(finding->lanes);
    }
}

void tally_merge(struct tally *into, const struct tally *from)
{
    FOR_EACH (other, from->entries) {
        struct tallied *entry = entry_like(into, *other);
        entry->lanes += (*other)->lanes;
        FOR_EACH (theirs, (*other)->tiles) {
            struct pixel_tile *ours = tile_of(into->arena, entry, (*theirs)->x, (*theirs)->y);
            for (uint32_t row = 0; row < TILE_SIZE; row++)
                ours->rows[row] |= (*theirs)->rows[row];
        }
    }
}

static const char *name_lane(const void *context, struct arena *arena, uint32_t lane)
{
    const struct tallied *entry = context;
    const struct position at =
        lane == entry->example.lane ? entry->position : entry->other_position;
    return at.x == GCNSIM_NONE ? arena_printf(arena, "lane %u", lane)
                               : arena_printf(arena, "lane %u at (%u,%u)", lane, at.x, at.y);
}

static const char *name_place(const void *context, struct arena *arena, uint32_t pc)
{
    return place_name(arena, ((const struct tallied *)context)->code, pc);
}

static const char *reader_name(const struct inst_facts *facts)
{
    if (facts && facts->inst->encoding >= GCN_ENCODING_DPP)
        return "DPP";
    return facts && gcn_op_is(facts->inst->op, GCN_SAMPLE) ? "sample" : "permute";
}

static void show(struct arena *arena, struct tallied *entry)
{
    const struct finding *example = &entry->example;
    const struct finding_info *info = finding_info(example->kind);
    const struct inspected_code *code = entry->code;
    const struct inst_facts *facts = facts_at(code->facts, example->pc);
    const bool reads_input = example->kind == NOTE_EXTRAPOLATED_INPUT;
    struct text message = {.arena = arena};
    finding_describe(&message, example,
                     &(struct finding_names){
                         name_lane, name_place, entry, reader_name(facts), code->facts->target,
                         reads_input ? input_of(code, facts->inst->interp)->name : NULL});
    entry->shown = (struct gcnsim_finding){
        .name = info->name,
        .is_note = is_note(example->kind),
        .message = text_string(&message),
        .fix = info->fix,
        .fault = fault_name(info->fault),
        .count = entry->lanes,
        .listing = &code->listing,
        .instruction = instruction_at(code, example->pc),
        .cause = instruction_at(code, example->cause),
        .cause_role = info->cause ? info->cause : "cause",
        .sink = instruction_at(code, example->sink_pc),
        .wave = wave_name_of(entry->wave),
        .lane = example->lane,
        .x = entry->position.x,
        .y = entry->position.y,
    };
    FOR_EACH (tile, entry->tiles) {
        for (uint32_t row = 0; row < TILE_SIZE; row++)
            entry->shown.count += count_bits((*tile)->rows[row]);
    }
}

static int compare_entries(const void *left, const void *right)
{
    return compare_first_seen(*(struct tallied *const *)left, *(struct tallied *const *)right);
}

const struct gcnsim_finding *const *tally_findings(struct tally *tally, uint32_t *count)
{
    *count = tally->entries.count;
    if (*count)
        qsort(tally->entries.items, *count, sizeof *tally->entries.items, compare_entries);
    const struct gcnsim_finding **list =
        NEW_ARRAY(tally->arena, const struct gcnsim_finding *, *count);
    for (uint32_t i = 0; i < *count; i++) {
        show(tally->arena, tally->entries.items[i]);
        list[i] = &tally->entries.items[i]->shown;
    }
    return list;
}

bool tallied_covers(const struct gcnsim_finding *finding, uint32_t x, uint32_t y)
{
    const struct tallied *entry = (const struct tallied *)finding;
    const struct pixel_tile *tile =
        map_find(&entry->tile_at, (uint32_t[]){x / TILE_SIZE, y / TILE_SIZE}, 2 * sizeof(uint32_t));
    return tile && (tile->rows[y % TILE_SIZE] >> x % TILE_SIZE & 1);
}
