/* The units behind a SIMD's ports: LDS, the scalar cache, the texture unit and the export path.
 * Each serves requests in the order they issue, and a SIMD may have one waiting at each. */
#include "sim/cycle/machine.h"
#include "sim/pipeline/quad.h"
#include "sim/wave/lds.h"

enum {
    HALF_WAVE = WAVE_LANES / 2,
    MAX_LDS_BANKS = 32,
    MAX_LANE_DWORDS = 4,
    ROW_LANES = 16, /* what the texture unit can address in one cycle, at best */
    BILINEAR_TAPS = 4,
};

/* Takes a unit for `cycles` from `earliest` on, and returns when that starts. */
static uint64_t occupy(uint64_t *free, uint64_t earliest, uint32_t cycles)
{
    uint64_t start = MAX(*free, earliest);
    *free = start + cycles;
    return start;
}

static uint32_t vgprs_in(struct gcn_operand operand)
{
    return operand.kind == GCN_OPERAND_VGPR ? operand.dwords : 0;
}

static uint32_t source_vgprs(const struct gcn_inst *inst)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < GCN_MAX_SRC; slot++)
        count += vgprs_in(inst->src[slot]);
    return count;
}

/* The parameters are for 64 lanes, and the buses are as wide for any wave. */
static uint32_t for_wave_size(const struct resident *resident, uint32_t cycles)
{
    return divide_up(cycles * resident->wave->target->wave_size, WAVE_LANES);
}

/* LDS */

/* A bank serves one dword a cycle, to any number of lanes unless they are atomics. */
static uint32_t bank_cycles(const struct timing_model *model, const struct lds_places *places,
                            uint64_t lanes, bool shares)
{
    uint32_t dwords[MAX_LDS_BANKS][HALF_WAVE * MAX_LANE_DWORDS];
    uint8_t counts[MAX_LDS_BANKS] = {0};
    uint32_t most = 0;
    FOR_EACH_BIT (lane, lanes) {
        for (uint32_t place = 0; place < places->count; place++) {
            for (uint32_t i = 0; i < divide_up(places->bytes, 4); i++) {
                uint32_t dword = places->addresses[place][lane] / 4 + i;
                uint32_t bank = dword & (model->lds_banks - 1), known = 0;
                while (known < counts[bank] && !(shares && dwords[bank][known] == dword))
                    known++;
                dwords[bank][known] = dword;
                counts[bank] = (uint8_t)MAX(counts[bank], known + 1);
                most = MAX(most, counts[bank]);
            }
        }
    }
    return most;
}

static struct service serve_lds(struct cycle_engine *engine, const struct resident *resident,
                                const struct gcn_inst *inst, uint64_t cycle)
{
    const struct timing_model *model = &engine->model;
    struct compute_unit *unit = resident->unit;
    struct lds_places places;
    find_lds_places(resident->wave, inst, &places);
    uint32_t banks = 0, least = MAX(places.count * divide_up(places.bytes, 4), 1);
    const uint32_t wave_size = MIN(resident->wave->target->wave_size, (uint32_t)WAVE_LANES);
    for (uint32_t first = 0; first < wave_size; first += HALF_WAVE) {
        uint64_t lanes = wave_exec(resident->wave) & low_bits(HALF_WAVE) << first;
        uint32_t needed = bank_cycles(model, &places, lanes, !gcn_op_is(inst->op, GCN_ATOMIC));
        banks += MAX(needed, least);
        engine->lds_conflict_cycles += MAX(needed, least) - least;
    }

    /* Two SIMDs share a port. Addresses and data come in through one side of it. */
    uint32_t port = resident->simd->index / 2;
    uint32_t in = source_vgprs(inst) * for_wave_size(resident, model->transfer_cycles);
    uint32_t out = vgprs_in(inst->dst[0]) * for_wave_size(resident, model->transfer_cycles);
    uint64_t in_start = occupy(&unit->lds_in_free[port], cycle, in);
    uint64_t bank_start = occupy(&unit->lds_banks_free, cycle, banks);
    uint64_t out_start = occupy(&unit->lds_out_free[port], cycle, out);
    uint64_t start = MAX(MAX(in_start, bank_start), out_start);
    engine->busy[UNIT_LDS] += MAX(banks, MAX(in, out) / divide_up(model->simds, 2));
    return (struct service){MAX(in, out), start,
                            start + MAX(MAX(in, out), banks) + model->lds_latency};
}

/* Scalar memory */

static struct service serve_scalar(struct cycle_engine *engine, const struct resident *resident,
                                   const struct gcn_inst *inst, uint64_t cycle)
{
    const struct timing_model *model = &engine->model;
    const struct places *place = &engine->log.places[0];
    struct cache *cache = resident->unit->scalar_cache;
    uint32_t dwords = inst->dst[0].dwords + inst->src[GCN_SRC_DATA].dwords;
    uint32_t cycles = divide_up(4 * dwords, model->scalar_bytes);
    uint64_t start = shared_unit_serve(&cache->port, engine->caches.slice_start, cycle,
                                       (uint64_t)cycles * TICKS_PER_CYCLE);
    uint64_t done = start + model->scalar_latency;
    if (engine->log.place_count) {
        uint32_t first = place->address[0], last = first + place->bytes - 1;
        done = cache_read(&engine->caches, cache, first, start);
        if (first / SCALAR_LINE_BYTES != last / SCALAR_LINE_BYTES) {
            uint64_t second = cache_read(&engine->caches, cache, last, start);
            done = MAX(done, second);
        }
    }
    if (inst->op == OP_s_dcache_inv)
        cache_invalidate(cache);
    return (struct service){divide_up(dwords, model->scalar_return_dwords), cycle, done};
}

/* The texture unit */

static uint32_t count_quads(uint64_t lanes)
{
    return count_bits(whole_quads(lanes)) / 4;
}

/* A quad takes a cycle for each set of four texels, and more if they are wide and filtered. */
static uint32_t sample_cycles(const struct timing_model *model, const struct access_log *log)
{
    uint32_t cycles = 0;
    for (uint32_t first = 0; first < log->place_count; first += BILINEAR_TAPS) {
        uint64_t lanes = first ? 0 : log->sampled;
        for (uint32_t i = first; i < MIN(first + BILINEAR_TAPS, log->place_count); i++)
            lanes |= log->places[i].lanes;
        uint32_t passes = divide_up(log->places[first].bytes, model->filter_bytes);
        cycles += count_quads(lanes) + (passes - 1) * count_quads(lanes & log->filtered);
    }
    if (log->further_quads)
        cycles += cycles * log->further_quads / MAX(count_quads(log->sampled), 1);
    return cycles;
}

/* Whether the lanes of every quad in a row want the same element, or consecutive ones. */
static bool row_coalesces(const struct places *places, uint32_t first)
{
    for (uint32_t quad = first; quad < first + ROW_LANES; quad += 4) {
        uint64_t lanes = places->lanes & UINT64_C(0xf) << quad;
        bool same = true, consecutive = true;
        FOR_EACH_BIT (lane, lanes) {
            uint32_t distance = places->address[lane] - places->address[lowest_bit(lanes)];
            same &= distance == 0;
            consecutive &= distance == (lane - lowest_bit(lanes)) * places->bytes;
        }
        if (!same && !consecutive)
            return false;
    }
    return true;
}

/* Each bank of the cache looks up one line a cycle. */
static uint32_t quad_cycles(const struct timing_model *model, const struct places *places,
                            uint32_t first)
{
    uint32_t lines[4], count = 0, most = 1;
    FOR_EACH_BIT (lane, places->lanes & UINT64_C(0xf) << first) {
        uint32_t line = places->address[lane] >> lowest_bit(model->line_bytes), in_bank = 1;
        bool known = false;
        for (uint32_t i = 0; i < count; i++) {
            known |= lines[i] == line;
            in_bank += ((lines[i] ^ line) & (model->vector_cache_banks - 1)) == 0;
        }
        if (!known) {
            lines[count++] = line;
            most = MAX(most, in_bank);
        }
    }
    return most;
}

/* GCN addresses a quad a cycle, or a whole row of a buffer's single channels if it coalesces. */
static uint32_t addressing_cycles(const struct timing_model *model, const struct gcn_inst *inst,
                                  const struct access_log *log)
{
    uint32_t cycles = 0;
    for (const struct places *places = log->places; places < log->places + log->place_count;
         places++) {
        uint32_t channels = log->channels ? log->channels : divide_up(places->bytes, 4);
        bool may_coalesce = channels == 1 && gcn_op_info(inst->op)->format != GCN_FORMAT_MIMG &&
                            !gcn_op_is(inst->op, GCN_ATOMIC);
        for (uint32_t row = 0; row < WAVE_LANES; row += ROW_LANES) {
            if (!bit_field(places->lanes, row, ROW_LANES) ||
                (may_coalesce && row_coalesces(places, row)))
                cycles++;
            else
                for (uint32_t quad = row; quad < row + ROW_LANES; quad += 4)
                    cycles += quad_cycles(model, places, quad);
        }
        if (channels == 2)
            cycles += model->two_channel_cycles;
    }
    return cycles;
}

static uint32_t active_halves(uint64_t exec)
{
    return (uint32_t)exec && exec >> HALF_WAVE ? 2 : 1;
}

static uint32_t texture_cycles(const struct timing_model *model, const struct gcn_inst *inst,
                               const struct access_log *log, uint64_t exec)
{
    if (log->sampled)
        return sample_cycles(model, log);
    if (!model->bypass_dwords)
        return addressing_cycles(model, inst, log);
    /* Addresses and results each have a bus; data to store goes at half the rate. */
    uint32_t vgprs = MAX(MAX(vgprs_in(inst->src[GCN_SRC_ADDRESS]), vgprs_in(inst->dst[0])),
                         2 * vgprs_in(inst->src[GCN_SRC_DATA]));
    if (gcn_op_info(inst->op)->format != GCN_FORMAT_MIMG && !inst->src[GCN_SRC_DATA].dwords)
        vgprs = vgprs_in(inst->dst[0]);
    return divide_up(vgprs * HALF_WAVE * active_halves(exec), model->bypass_dwords);
}

struct line_requests {
    struct cycle_engine *engine;
    struct cache *cache;
    bool writes;
    uint64_t start, done;
    uint32_t count;
};

/* The lanes of a sample's tap whose texel is in the same line as that of an earlier tap. */
static uint64_t lanes_sharing_lines(const struct places *places, const struct places *earlier,
                                    uint32_t shift)
{
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane += 4) {
        const quad_i32 apart =
            quad_read(&places->address[lane]) ^ quad_read(&earlier->address[lane]);
        lanes |= (uint64_t)quad_mask_bits(apart >> shift == 0) << lane;
    }
    return lanes & earlier->lanes;
}

/* The same, for the first lane of the quad. */
static uint64_t lanes_like_first(const struct places *places, uint32_t shift)
{
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane += 4) {
        const quad_i32 apart =
            quad_read(&places->address[lane]) ^ quad_splat(places->address[lane]);
        lanes |= (uint64_t)quad_mask_bits(apart >> shift == 0) << lane;
    }
    return lanes & (places->lanes & UINT64_C(0x1111111111111111)) * 0xe;
}

/* Leaves out many of the lanes whose line an earlier one has. A texel lies within one line. */
static uint64_t lanes_to_list(const struct access_log *log, uint32_t place, uint32_t shift)
{
    const struct places *places = &log->places[place];
    if (!log->sampled || count_bits(places->bytes) != 1)
        return places->lanes;
    const uint32_t tap = place % BILINEAR_TAPS;
    return places->lanes & ~(tap ? lanes_sharing_lines(places, places - (tap == 1 ? 1 : 2), shift)
                                 : lanes_like_first(places, shift));
}

/* The lines that the lanes touch, in order, less any that repeats the one before. `previous` is the
 * last of the places before these. The host would mispredict branches here and below. */
static uint32_t list_lines(const struct places *places, uint64_t lanes, uint32_t shift,
                           uint32_t *previous, uint32_t lines[2 * WAVE_LANES + 1])
{
    const uint32_t bytes = places->bytes;
    uint32_t count = 0, last = *previous;
    FOR_EACH_BIT (lane, lanes) {
        const uint32_t address = places->address[lane], first = address >> shift;
        lines[count] = first;
        count += first != last;
        last = (address + bytes - 1) >> shift;
        if (last != first)
            lines[count++] = last;
    }
    *previous = last;
    return count;
}

/* Keeps the lines that the instruction has not asked for yet. */
static uint32_t keep_unseen(struct cycle_engine *engine, const uint32_t *lines, uint32_t count,
                            uint32_t *unseen)
{
    const uint64_t access = engine->accesses << 32;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t line = lines[i];
        unseen[kept] = line;
        uint64_t *seen = &engine->seen_lines[(line * 0x9e3779b1 >> 24) % SEEN_LINES];
        kept += *seen != (access | line);
        *seen = access | line;
    }
    return kept;
}

/* Asks once for each line that the instruction touched. */
static void request_lines(struct line_requests *requests)
{
    struct cycle_engine *engine = requests->engine;
    const struct access_log *log = &engine->log;
    uint32_t shift = lowest_bit(engine->model.line_bytes), previous = UINT32_MAX;
    engine->accesses++;
    uint32_t listed[2 * WAVE_LANES + 1], lines[COUNT_OF(listed)] = {0};
    for (uint32_t place = 0; place < log->place_count; place++) {
        const uint64_t lanes = lanes_to_list(log, place, shift);
        const uint32_t count =
            keep_unseen(engine, listed,
                        list_lines(&log->places[place], lanes, shift, &previous, listed), lines);
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t done = (requests->writes ? cache_write : cache_read)(
                &engine->caches, requests->cache, lines[i] * engine->model.line_bytes,
                requests->start);
            requests->done = MAX(requests->done, done);
        }
        requests->count += count;
    }
}

static struct service serve_vector(struct cycle_engine *engine, struct resident *resident,
                                   const struct timed_inst *timed, uint64_t cycle)
{
    const struct timing_model *model = &engine->model;
    const struct gcn_inst *inst = timed->inst;
    struct compute_unit *unit = resident->unit;
    if (timed->queue == GCN_QUEUE_NONE) {
        cache_invalidate(inst->op == OP_buffer_gl1_inv && model->array_cache_kib
                             ? unit->vector_cache->next
                             : unit->vector_cache);
        return (struct service){0, cycle, cycle};
    }
    /* Stores, atomics and coherent loads are served by L2. */
    bool cached = gcn_op_is(inst->op, GCN_LOAD) && !inst->memory.glc;
    uint64_t start = MAX(cycle, unit->texture_free), hits = unit->vector_cache->hits;
    struct line_requests lines = {
        .engine = engine,
        .cache = cached ? unit->vector_cache : engine->caches.caches[CACHE_L2],
        .writes = gcn_op_is(inst->op, GCN_STORE),
        .start = start,
        .done = start + model->vector_latency,
    };
    request_lines(&lines);

    /* One line a cycle passes between the unit and L2. */
    uint32_t misses = lines.count - (uint32_t)(unit->vector_cache->hits - hits);
    uint32_t cycles = texture_cycles(model, inst, &engine->log, wave_exec(resident->wave));
    cycles = MAX(MAX(cycles, 1), MAX(misses, divide_up(lines.count, model->vector_cache_banks)));
    if (cycles == WAVE_LANES / ROW_LANES && model->coalesced_gap_period &&
        ++unit->coalesced_accesses % model->coalesced_gap_period == 0)
        cycles++;
    unit->texture_free = start + cycles;
    engine->busy[UNIT_TEXTURE] += cycles;
    resident->work += cycles;

    uint32_t moved = MAX(source_vgprs(inst), vgprs_in(inst->dst[0])) *
                     for_wave_size(resident, model->transfer_cycles);
    return (struct service){MAX(for_wave_size(resident, model->vmem_issue_cycles), moved), start,
                            lines.done + cycles +
                                (engine->log.sampled ? model->filter_latency : 0)};
}

/* Exports */

static struct service serve_export(struct cycle_engine *engine, const struct resident *resident,
                                   const struct gcn_inst *inst, uint64_t cycle)
{
    const struct timing_model *model = &engine->model;
    uint32_t vgprs = source_vgprs(inst),
             cycles = MAX(vgprs, 1) * for_wave_size(resident, model->export_cycles);
    uint64_t has_room = cycle;
    if (inst->exp.target <= GCN_EXP_MRTZ) {
        uint64_t pixels = 4 * count_quads(wave_exec(resident->wave)) * divide_up(vgprs, 2);
        uint64_t served = shared_unit_serve(&engine->back_end, engine->caches.slice_start, cycle,
                                            pixels * TICKS_PER_CYCLE / model->back_end_pixels);
        has_room = MAX(cycle + model->export_buffer_cycles, served) - model->export_buffer_cycles;
    }
    uint64_t start = occupy(&resident->unit->export_free, has_room, cycles);
    engine->busy[UNIT_EXPORT] += cycles;
    return (struct service){0, start, start + cycles};
}

struct service serve_instruction(struct cycle_engine *engine, struct resident *resident,
                                 const struct timed_inst *timed, uint64_t cycle)
{
    switch (timed->port) {
    case PORT_LDS: return serve_lds(engine, resident, timed->inst, cycle);
    case PORT_SCALAR: return serve_scalar(engine, resident, timed->inst, cycle);
    case PORT_VMEM: return serve_vector(engine, resident, timed, cycle);
    case PORT_EXPORT: return serve_export(engine, resident, timed->inst, cycle);
    default: return (struct service){0, cycle, cycle + engine->model.scalar_latency};
    }
}
