#include "debugger/check/tally.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "debugger/check/blame.h"
#include "sim/check/paths/paths.h"

/* One source line often becomes several instructions, and they make one finding. */
struct key {
    const void *shader;
    uint64_t kind; /* so wide that the key has no padding */
    uint32_t place, cause_place;
};

struct pixel_tile {
    uint32_t x, y; /* in tiles */
    uint64_t rows[TILE_SIZE];
};

struct tallied {
    struct gcnsim_finding shown; /* first, so that its address leads here */
    struct key key;

    struct finding example;
    struct source_flaw flaw; /* it has no source in a finding of the machine code */
    struct wave_id wave;
    uint32_t rank; /* among the findings of that wave */
    const struct inspected_code *code;
    struct position position, other_position;

    /* Of a finding about a whole command, whose `code` may be null. */
    const char *message;
    const struct gcnsim_instruction *instruction;

    uint64_t lanes; /* that are no pixels */
    struct map tile_at;
    ARRAY(struct pixel_tile *) tiles;
};

struct position position_of(const struct wave_place *place, uint32_t lane)
{
    if (!place->pixel || lane / 4 >= place->pixel->quad_count)
        return (struct position){GCNSIM_NONE, GCNSIM_NONE};
    return (struct position){x_of_lane(place->pixel, lane), y_of_lane(place->pixel, lane)};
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
    const struct gcn_interp interp = facts ? facts->parameter.interp : (struct gcn_interp){0};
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

static bool is_noted(const struct tallied *entry)
{
    return entry->flaw.source ? flaw_is_note(&entry->flaw) : is_note(entry->example.kind);
}

static int compare_first_seen(const struct tallied *a, const struct tallied *b)
{
    const uint32_t left[] = {is_noted(a),
                             a->example.is_of_paths,
                             a->wave.command,
                             a->wave.stage,
                             a->flaw.source != NULL,
                             a->wave.group,
                             a->wave.number,
                             a->rank};
    const uint32_t right[] = {is_noted(b),
                              b->example.is_of_paths,
                              b->wave.command,
                              b->wave.stage,
                              b->flaw.source != NULL,
                              b->wave.group,
                              b->wave.number,
                              b->rank};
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

static void add_lanes(struct tally *tally, struct tallied *entry, const struct wave_place *place,
                      uint64_t lanes)
{
    struct pixel_tile *tile = NULL;
    entry->lanes += place->pixel ? 0 : count_bits(lanes);
    FOR_EACH_BIT (lane, place->pixel ? lanes : 0) {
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
        add_lanes(tally, entry, place, finding->lanes);
    }
}

/* A variable makes one finding, however many lines read it. */
void tally_flaw(struct tally *tally, const struct wave_place *place, const struct source_flaw *flaw,
                uint64_t lanes)
{
    const bool is_variable = flaw->site->opcode == SpvOpVariable;
    const struct tallied seen = {
        .key = {flaw->source, FINDING_KIND_COUNT + flaw->reason, flaw_site_key(flaw->site),
                is_variable ? flaw->site->stage : flaw_site_key(flaw->related)},
        .example.lane = lowest_bit(lanes),
        .flaw = *flaw,
        .wave = place->id,
        .rank = flaw_place(flaw)->offset,
        .position = position_of(place, lowest_bit(lanes))};
    add_lanes(tally, entry_like(tally, &seen), place, lanes);
}

void tally_paths(struct tally *tally, const struct wave_place *place)
{
    const path_findings found = check_paths(tally->arena, place->code->facts);
    tally_wave(tally, place,
               &(struct wave_verdict){.findings = found.items, .finding_count = found.count});
}

void tally_command(struct tally *tally, const struct command_finding *finding)
{
    const struct tallied seen = {
        .key = {NULL, finding->kind, (uint32_t)finding->key, (uint32_t)(finding->key >> 32)},
        .example.kind = finding->kind,
        .wave = {finding->draw, STAGE_COUNT, GCNSIM_NONE, GCNSIM_NONE},
        .code = finding->code,
        .position = {GCNSIM_NONE, GCNSIM_NONE},
        .message = finding->message,
        .instruction = finding->code ? instruction_at(finding->code, finding->pc) : NULL};
    struct tallied *entry = entry_like(tally, &seen);
    entry->lanes++;
    if (entry->message == finding->message)
        entry->message = arena_string(tally->arena, finding->message);
}

uint64_t tallied_command_key(const struct gcnsim_finding *finding)
{
    const struct key *key = &((const struct tallied *)finding)->key;
    return (uint64_t)key->cause_place << 32 | key->place;
}

void tally_merge(struct tally *into, const struct tally *from)
{
    FOR_EACH (other, from->entries) {
        struct tallied *entry = entry_like(into, *other);
        entry->lanes += (*other)->lanes;
        if (entry->message)
            entry->message = arena_string(into->arena, entry->message);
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
        return "DPP instruction";
    return facts && gcn_op_is(facts->inst->op, GCN_SAMPLE) ? "sample" : "permute";
}

static void describe_command(struct tallied *entry)
{
    static const struct gcnsim_listing no_listing = {
        .shader = "", .stage = "", .file = "", .source = ""};
    const struct finding_info *info = finding_info(entry->example.kind);
    entry->shown = (struct gcnsim_finding){
        .name = info->name,
        .is_note = is_note(entry->example.kind),
        .message = entry->message,
        .fix = info->fix,
        .fault = fault_name(info->fault),
        .listing = entry->code ? &entry->code->listing : &no_listing,
        .instruction = entry->instruction,
        .cause_role = "cause",
        .is_about_command = true,
    };
}

static void describe(struct arena *arena, struct tallied *entry)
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
                         reads_input ? input_of(code, facts->parameter.interp)->name : NULL});
    entry->shown = (struct gcnsim_finding){
        .name = info->name,
        .is_note = is_note(example->kind),
        .message = text_string(&message),
        .fix = info->fix,
        .fault = fault_name(info->fault),
        .listing = &code->listing,
        .instruction = instruction_at(code, example->pc),
        .cause = instruction_at(code, example->cause),
        .cause_role = info->cause ? info->cause : "cause",
        .sink = instruction_at(code, example->sink_pc),
    };
    if (code->source)
        blame_finding(arena, code->source, example->kind, &entry->shown);
}

static void show(struct arena *arena, struct tallied *entry)
{
    if (entry->flaw.source)
        flaw_describe(arena, &entry->flaw, &entry->shown);
    else if (entry->message)
        describe_command(entry);
    else
        describe(arena, entry);
    entry->shown.count = entry->lanes;
    entry->shown.wave = wave_name_of(entry->wave);
    entry->shown.lane = entry->example.lane;
    entry->shown.x = entry->position.x;
    entry->shown.y = entry->position.y;
    FOR_EACH (tile, entry->tiles) {
        for (uint32_t row = 0; row < TILE_SIZE; row++)
            entry->shown.count += count_bits((*tile)->rows[row]);
    }
}

static int compare_entries(const void *left, const void *right)
{
    return compare_first_seen(*(struct tallied *const *)left, *(struct tallied *const *)right);
}

static bool was_met_by_wave(const struct tally *tally, const struct tallied *entry)
{
    FOR_EACH (other, tally->entries)
        if (!(*other)->example.is_of_paths && (*other)->key.shader == entry->key.shader &&
            (*other)->key.kind == entry->key.kind && (*other)->key.place == entry->key.place)
            return true;
    return false;
}

static bool is_about(const struct tallied *machine, const struct tallied *entry)
{
    return entry->flaw.source && !machine->flaw.source && !machine->message &&
           machine->code->source == entry->flaw.source &&
           blame_is_same_problem(&entry->flaw, machine->example.kind, &machine->shown);
}

/* Of two entries about one problem, one is enough. */
static bool is_redundant(struct tally *tally, const struct tallied *entry)
{
    if (entry->example.is_of_paths)
        return was_met_by_wave(tally, entry);
    FOR_EACH (each, tally->entries) {
        struct tallied *other = *each;
        if (is_about(entry, other) && blame_prefers_source(&other->flaw))
            return true;
        if (!is_about(other, entry) || blame_prefers_source(&entry->flaw))
            continue;
        if (!other->shown.listing->is_compiled)
            other->shown.message =
                arena_printf(tally->arena, "%s The source has this at %s.", other->shown.message,
                             flaw_site_text(tally->arena, &entry->flaw, entry->flaw.site));
        return true;
    }
    return entry->flaw.source && blame_needs_evidence(&entry->flaw);
}

/* Two lines that race between waves do so between the lanes of each wave too. */
static bool is_implied(const struct tally *tally, const struct tallied *entry)
{
    struct key key = entry->key;
    for (key.kind = FINDING_SHARED_RACE; key.kind <= FINDING_MEMORY_RACE; key.kind++)
        if (entry->key.kind == FINDING_LOCK_STEP_RACE && map_find(&tally->by_key, &key, sizeof key))
            return true;
    return false;
}

const struct gcnsim_finding *const *tally_findings(struct tally *tally, uint32_t *count)
{
    if (tally->entries.count)
        qsort(tally->entries.items, tally->entries.count, sizeof *tally->entries.items,
              compare_entries);
    FOR_EACH (entry, tally->entries)
        show(tally->arena, *entry);
    const struct gcnsim_finding **list =
        NEW_ARRAY(tally->arena, const struct gcnsim_finding *, tally->entries.count);
    *count = 0;
    FOR_EACH (entry, tally->entries)
        if (!is_implied(tally, *entry) && !is_redundant(tally, *entry))
            list[(*count)++] = &(*entry)->shown;
    return list;
}

bool tallied_covers(const struct gcnsim_finding *finding, uint32_t x, uint32_t y)
{
    const struct tallied *entry = (const struct tallied *)finding;
    const struct pixel_tile *tile =
        map_find(&entry->tile_at, (uint32_t[]){x / TILE_SIZE, y / TILE_SIZE}, 2 * sizeof(uint32_t));
    return tile && (tile->rows[y % TILE_SIZE] >> x % TILE_SIZE & 1);
}
