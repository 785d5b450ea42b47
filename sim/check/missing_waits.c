/* Follows the counters of s_waitcnt, and reports a use of what a load, a store or an export may
 * still hold, whether or not the data came in time. docs/internals/hazards.md has the rules. */
#include "isa/state/registers.h"
#include "sim/check/state.h"
#include "sim/wave/lds.h"

static enum pending_table table_of(enum gcn_queue queue)
{
    if (queue == GCN_QUEUE_LDS_DIRECT)
        return PENDING_LGKM;
    if (gcn_queues[queue].counter == GCN_EXPCNT)
        return PENDING_EXPORTS;
    if (gcn_queues[queue].counter == GCN_LGKMCNT)
        return PENDING_LGKM;
    return queue == GCN_QUEUE_SAMPLE ? PENDING_SAMPLES : PENDING_LOADS;
}

static enum gcn_queue counted_queue(const struct checker *checker, enum gcn_queue queue)
{
    return gcn_counted_queue(queue, checker->launch.facts->grant.vmcnt_in_order);
}

static bool is_pending(const struct counters *counters, const struct pending_access *access)
{
    return access->serial > counters->finished[access->queue];
}

/* Whatever else its counter holds, a queue has no more open than the counter does. */
static void leave_open(struct counters *counters, enum gcn_queue queue, uint32_t most)
{
    if (counters->issued[queue] - counters->finished[queue] > most &&
        (gcn_queues[queue].ordered || !most))
        counters->finished[queue] = counters->issued[queue] - most;
    if (!most)
        counters->in_flight &= ~(1u << queue);
}

static void hold_what_is_open(struct counters *counters, enum gcn_queue queue)
{
    const uint32_t open = counters->issued[queue] - counters->finished[queue];
    if (open > RECENT_ACCESSES)
        counters->held = EVERY_REGISTER;
    for (uint32_t age = 0; age < MIN(open, RECENT_ACCESSES); age++)
        join_summaries(&counters->held,
                       counters->held_by[queue][(counters->issued[queue] - age) % RECENT_ACCESSES]);
}

static void apply_wait(struct checker *checker, struct gcn_wait wait)
{
    struct counters *counters = &checker->counters;
    counters->open_tables = 0;
    counters->held = (struct register_summary){0};
    FOR_EACH_BIT (queue, counters->in_flight) {
        const uint32_t allowed = wait.counts[gcn_queues[queue].counter];
        if (allowed != GCN_NO_WAIT)
            leave_open(counters, queue, allowed);
        if (allowed)
            counters->open_tables |= counters->tables_of[queue];
        hold_what_is_open(counters, queue);
    }
}

static struct finding *report_wait(struct checker *checker, const struct pending_access *pending,
                                   uint64_t lanes, uint32_t reg, const char *use)
{
    const struct gcn_queue_info *queue = &gcn_queues[pending->queue];
    const uint64_t affected = lanes & live_lanes(checker);
    struct finding *finding = report(checker, FINDING_MISSING_WAIT, checker->pc, pending->pc,
                                     affected ? affected : checker->verdict.covered);
    if (!finding)
        return NULL;
    finding->reg = reg;
    finding->phrase = use;
    finding->wait.counter = gcn_counter_names[queue->counter];
    finding->wait.count =
        queue->ordered ? checker->counters.issued[pending->queue] - pending->serial : 0;
    finding->wait.reason =
        queue->counter == GCN_VMCNT && !checker->launch.facts->grant.vmcnt_in_order
            ? " MEM_ORDERED is off, so vmcnt counts samples and other loads out of order."
            : "";
    finding->via = checker->taken_branch_step > pending->step ? checker->taken_branch_pc : NO_PC;
    return finding;
}

/* Registers */

/* The lanes of a VGPR that the instruction touches. */
static uint64_t lanes_touched(const struct checker *checker)
{
    return checker->facts->queue == GCN_QUEUE_LDS_DIRECT ? whole_quads(checker->exec)
                                                         : checker->exec;
}

static void check_table(struct checker *checker, enum pending_table table, struct gcn_range range,
                        bool writing)
{
    const struct inst_facts *facts = checker->facts;
    /* Compilers let the two sides of a branch share a register, since they use different lanes. */
    const uint64_t lanes =
        range.first >= GCN_FIRST_VGPR && gcn_op_is(facts->inst->op, GCN_READS_EXEC)
            ? lanes_touched(checker)
            : WAVE_ALL_LANES;
    const bool loads = writing && facts->queue != GCN_QUEUE_NONE;
    for (uint32_t reg = range.first; reg < range.first + range.count; reg++) {
        const struct pending_access *pending = &checker->counters.registers[table][reg];
        if (!is_pending(&checker->counters, pending) || !(pending->lanes & lanes))
            continue;
        const bool is_behind = loads && counted_queue(checker, facts->queue) == pending->queue &&
                               gcn_queues[pending->queue].ordered;
        if (is_behind && table_of(facts->queue) == table)
            continue;
        struct finding *finding = report_wait(checker, pending, pending->lanes & lanes, reg,
                                              writing ? "overwrites" : "reads");
        if (finding && is_behind)
            finding->wait.reason = " Samples and other loads can write their results out of order.";
    }
}

static void check_range(struct checker *checker, struct gcn_range range, bool writing)
{
    struct register_summary summary = {0};
    summarise_range(&summary, range);
    if (!summaries_meet(checker->counters.held, summary))
        return;
    const uint32_t harmless = writing ? 0 : 1u << PENDING_EXPORTS;
    FOR_EACH_BIT (table, checker->counters.open_tables & ~harmless)
        check_table(checker, table, range, writing);
}

/* The decoder cannot always tell how many address registers an image instruction has. */
static void check_image_address(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    uint32_t first, spatial;
    const uint32_t count = image_address_count(checker->wave, inst, &first, &spatial);
    for (uint32_t i = 0; i < MIN(count, GCN_MAX_ADDRESSES); i++) {
        const uint32_t vgpr = MIN(gcn_address_vgpr(inst, i), GCN_VGPR_COUNT - 1);
        check_range(checker, (struct gcn_range){(uint16_t)(GCN_FIRST_VGPR + vgpr), 1, false},
                    false);
    }
}

static void check_registers(struct checker *checker)
{
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    for (uint32_t i = 0; i < accesses->read_count; i++) {
        if (!is_destination(accesses, accesses->reads[i]))
            check_range(checker, accesses->reads[i], false);
    }
    for (uint32_t i = 0; i < accesses->write_count; i++)
        check_range(checker, accesses->writes[i], true);
    if (gcn_op_info(checker->facts->inst->op)->format == GCN_FORMAT_MIMG)
        check_image_address(checker);
}

static void hold_registers(struct checker *checker, struct pending_access access)
{
    struct counters *counters = &checker->counters;
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    const enum pending_table table = table_of(checker->facts->queue);
    const bool exports = table == PENDING_EXPORTS;
    const uint64_t touched = lanes_touched(checker);
    struct register_summary held = {0};
    if (checker->facts->is_awaited) {
        counters->held_by[access.queue][access.serial % RECENT_ACCESSES] = held;
        return;
    }
    counters->tables_of[access.queue] |= (uint8_t)(1u << table);
    counters->open_tables |= 1u << table;
    for (uint32_t i = 0; i < (exports ? accesses->read_count : accesses->write_count); i++) {
        const struct gcn_range range = exports ? accesses->reads[i] : accesses->writes[i];
        summarise_range(&held, range);
        for (uint32_t reg = range.first; reg < range.first + range.count; reg++) {
            struct pending_access *pending = &counters->registers[table][reg];
            /* The lanes of an earlier access are safe once this one is over. */
            const uint64_t earlier = is_pending(counters, pending) ? pending->lanes : 0;
            *pending =
                (struct pending_access){reg >= GCN_FIRST_VGPR ? touched | earlier : WAVE_ALL_LANES,
                                        access.step, access.serial, access.pc, access.queue};
        }
    }
    counters->held_by[access.queue][access.serial % RECENT_ACCESSES] = held;
    join_summaries(&counters->held, held);
}

/* Memory */

static struct byte_span scalar_bytes(const struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const uint32_t first = checker->wave->state.sgpr[inst->src[GCN_SRC_RESOURCE].index] +
                           wave_scalar_source(checker->wave, inst, GCN_SRC_SOFFSET) +
                           (uint32_t)inst->memory.offset;
    return (struct byte_span){first, 4u * MAX(inst->dst[0].dwords, inst->src[GCN_SRC_DATA].dwords)};
}

static void check_bytes(struct checker *checker, struct byte_span span, uint64_t lanes,
                        uint32_t space)
{
    const struct counters *counters = &checker->counters;
    for (uint32_t i = 0; i < MIN(counters->byte_writes_seen, MAX_PENDING_BYTE_WRITES); i++) {
        const struct pending_bytes *write = &counters->byte_writes[i];
        if (write->space == space && is_pending(counters, &write->access) &&
            (span.first - write->span.first < write->span.count ||
             write->span.first - span.first < span.count))
            report_wait(checker, &write->access, lanes, space, "uses");
    }
}

static void check_memory(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    if (checker->facts->queue == GCN_QUEUE_SMEM && gcn_op_is(inst->op, GCN_LOAD))
        check_bytes(checker, scalar_bytes(checker), WAVE_ALL_LANES, MEMORY_REGISTER);
    if (checker->facts->queue != GCN_QUEUE_LDS)
        return;
    struct lds_places places;
    find_lds_places(checker->wave, inst, &places);
    for (uint32_t i = 0; i < places.count; i++) {
        FOR_EACH_BIT (lane, checker->exec)
            check_bytes(checker, (struct byte_span){places.addresses[i][lane], places.bytes},
                        lane_bit(lane), LDS_REGISTER);
    }
}

static void hold_memory(struct checker *checker, struct pending_access access)
{
    struct counters *counters = &checker->counters;
    const struct gcn_inst *inst = checker->facts->inst;
    struct pending_bytes write = {.access = access};
    if (inst->memory.lds && gcn_op_is(inst->op, GCN_LOAD) && checker->exec) {
        const uint32_t base =
            (checker->wave->state.sgpr[GCN_M0] & 0xffff) + (uint32_t)inst->memory.offset;
        const uint32_t first = lowest_bit(checker->exec), end = highest_bit(checker->exec) + 1;
        write.span = (struct byte_span){base + 4 * first, 4 * (end - first)};
        write.space = LDS_REGISTER;
    } else if (access.queue == GCN_QUEUE_SMEM && gcn_op_is(inst->op, GCN_STORE) &&
               gcn_errata_of(checker->wave->target)->scalar_loads_pass_stores) {
        write.span = scalar_bytes(checker);
        write.space = MEMORY_REGISTER;
    }
    if (write.span.count)
        counters->byte_writes[counters->byte_writes_seen++ % MAX_PENDING_BYTE_WRITES] = write;
    if (access.queue == GCN_QUEUE_STORE && checker->exec && !is_scratch_access(checker))
        counters->last_store = access;
}

/* With no parameters to wait for, the rasteriser starts as soon as it has the positions. */
static void check_early_rasterisation(struct checker *checker)
{
    const struct check_launch *launch = &checker->launch;
    const struct pending_access *store = &checker->counters.last_store;
    if (!checker->facts->inst->exp.done || !is_pending(&checker->counters, store) ||
        !launch->registers || !register_get(launch->registers, VS_OUT_NO_PC_EXPORT))
        return;
    struct finding *finding =
        report_wait(checker, store, store->lanes, MEMORY_REGISTER, "lets pixel waves read");
    if (finding)
        finding->wait.reason = " With NO_PC_EXPORT, they can start before this wave ends.";
}

static void issue(struct checker *checker, enum gcn_queue queue)
{
    struct counters *counters = &checker->counters;
    const struct pending_access access = {checker->exec, checker->step, ++counters->issued[queue],
                                          checker->pc, queue};
    counters->in_flight |= 1u << queue;
    /* A full counter holds the wave back until the oldest has finished. */
    leave_open(counters, queue,
               gcn_counter_capacity(checker->wave->target, gcn_queues[queue].counter));
    hold_registers(checker, access);
    hold_memory(checker, access);
}

void begin_waits(struct checker *checker)
{
    /* Numbering goes on from the last wave's, which makes all its accesses look finished. */
    struct counters *counters = &checker->counters;
    memcpy(counters->finished, counters->issued, sizeof counters->finished);
    memset(counters->tables_of, 0, sizeof counters->tables_of);
    counters->in_flight = counters->open_tables = counters->byte_writes_seen = 0;
    counters->held = (struct register_summary){0};
}

void check_waits(struct checker *checker)
{
    const struct inst_facts *facts = checker->facts;
    if (facts->waits)
        apply_wait(checker, facts->wait);
    if (may_meet_pending(&checker->counters, facts))
        check_registers(checker);
    if (facts->queue == GCN_QUEUE_NONE)
        return;
    if (checker->counters.byte_writes_seen)
        check_memory(checker);
    if (facts->queue == GCN_QUEUE_POSITION_EXPORT)
        check_early_rasterisation(checker);
    issue(checker, counted_queue(checker, facts->queue));
}
