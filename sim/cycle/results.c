/* Models loads that are in flight. An instruction executes when it issues, but what it loaded is
 * taken out of its registers again and put back when it arrives, so code that lacks a wait sees the
 * old value. */
#include "sim/cycle/machine.h"

/* Four channels and a status. */
enum { MAX_LOADED_VGPRS = 5 };

struct landing {
    struct landing *next;
    uint64_t cycle;
    struct gcn_operand destination;
    uint64_t lanes;
    uint32_t bits;
    uint32_t values[MAX_LOADED_VGPRS * WAVE_LANES];
};

/* Forgets the operations that have completed by `cycle`. */
static void count_in(struct resident *resident, enum gcn_counter counter, uint64_t cycle,
                     uint64_t done)
{
    uint64_t(*times)[GCN_COUNTER_COUNT] = resident->times->done;
    uint32_t place = 0;
    for (uint32_t i = 0; i < resident->counted[counter]; i++)
        if (times[i][counter] > cycle)
            times[place++][counter] = times[i][counter];
    resident->counted[counter] = (uint8_t)(place + 1);
    for (; place && times[place - 1][counter] > done; place--)
        times[place][counter] = times[place - 1][counter];
    times[place][counter] = done;
}

uint64_t count_operation(struct resident *resident, const struct timed_inst *timed, uint64_t cycle,
                         uint64_t done)
{
    struct completion_times *times = resident->times;
    const enum gcn_queue queue = timed->queue;
    uint64_t counted = done;
    if (gcn_queues[queue].ordered) {
        uint64_t *last =
            &times->last_counted[gcn_counted_queue(queue, resident->program->vmcnt_in_order)];
        done = times->last_landed[queue] = MAX(done, times->last_landed[queue]);
        counted = *last = MAX(done, *last);
    }
    count_in(resident, gcn_queues[queue].counter, cycle, counted);
    if (timed->traits & TRAIT_ALSO_LGKMCNT)
        count_in(resident, GCN_LGKMCNT, cycle, counted);
    return done;
}

static uint32_t *registers_of(const struct landing *landing, struct wave *wave, size_t *bytes)
{
    struct gcn_operand destination = landing->destination;
    bool is_vector = destination.kind == GCN_OPERAND_VGPR;
    *bytes = destination.dwords * (is_vector ? sizeof(lane_values) : sizeof(uint32_t));
    return is_vector ? (uint32_t *)&wave->state.vgpr[destination.index]
                     : &wave->state.sgpr[destination.index];
}

struct landing *landing_prepare(struct cycle_engine *engine, const struct resident *resident,
                                const struct timed_inst *timed)
{
    struct gcn_operand destination = timed->inst->dst[0];
    if (destination.kind == GCN_OPERAND_NONE ||
        (destination.kind == GCN_OPERAND_SGPR && destination.index == GCN_NULL))
        return NULL;
    /* Nobody could tell that it came early, and no earlier load can land on top of it. */
    if (timed->traits & TRAIT_IS_AWAITED && !resident->landings && !engine->observer.step)
        return NULL;
    struct landing *landing = engine->free_landings;
    if (landing)
        engine->free_landings = landing->next;
    else
        landing = NEW(&engine->arena, struct landing);
    landing->destination = destination;
    landing->lanes =
        destination.kind == GCN_OPERAND_VGPR ? wave_exec(resident->wave) : WAVE_ALL_LANES;
    if (timed->queue == GCN_QUEUE_LDS_DIRECT)
        landing->lanes = whole_quads(landing->lanes);
    landing->bits = timed->loaded_bits;
    size_t bytes;
    const uint32_t *registers = registers_of(landing, resident->wave, &bytes);
    memcpy(landing->values, registers, bytes);
    return landing;
}

void landing_withhold(struct landing *landing, struct wave *wave)
{
    size_t bytes;
    uint32_t *registers = registers_of(landing, wave, &bytes);
    uint32_t loaded[COUNT_OF(landing->values)];
    memcpy(loaded, registers, bytes);
    memcpy(registers, landing->values, bytes);
    memcpy(landing->values, loaded, bytes);
}

void landing_schedule(struct resident *resident, struct landing *landing, uint64_t cycle)
{
    struct landing **place = &resident->landings;
    while (*place && (*place)->cycle <= cycle)
        place = &(*place)->next;
    landing->cycle = cycle;
    landing->next = *place;
    *place = landing;
}

static void land(const struct landing *landing, struct wave *wave)
{
    size_t bytes;
    uint32_t *registers = registers_of(landing, wave, &bytes);
    if (landing->lanes == WAVE_ALL_LANES && landing->bits == UINT32_MAX) {
        memcpy(registers, landing->values, bytes);
        return;
    }
    for (uint32_t first = 0; first < bytes / sizeof *registers; first += WAVE_LANES)
        FOR_EACH_BIT (lane, landing->lanes)
            registers[first + lane] ^=
                (registers[first + lane] ^ landing->values[first + lane]) & landing->bits;
}

void land_results(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    while (resident->landings && resident->landings->cycle <= cycle) {
        struct landing *landing = resident->landings;
        land(landing, resident->wave);
        resident->landings = landing->next;
        landing->next = engine->free_landings;
        engine->free_landings = landing;
    }
}

void note_early_reads(const struct resident *resident, const struct timed_inst *timed)
{
    for (const struct landing *landing = resident->landings; landing; landing = landing->next) {
        struct gcn_operand destination = landing->destination;
        uint32_t base = destination.kind == GCN_OPERAND_VGPR ? GCN_FIRST_VGPR : 0;
        struct gcn_range pending = {.first = (uint16_t)(base + destination.index),
                                    .count = destination.dwords};
        for (uint32_t i = 0; i < timed->accesses.read_count; i++)
            resident->program->reads_early |= gcn_ranges_overlap(pending, timed->accesses.reads[i]);
    }
}
