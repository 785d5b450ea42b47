/* Missing waits and wait states. Both are reported whether or not the data came in time. */
#include "sim/check/state.h"

static void update_in_flight(struct counters *counters, enum gcn_queue queue)
{
    if (counters->finished[queue] == counters->issued[queue])
        counters->in_flight &= ~(1u << queue);
    else
        counters->in_flight |= 1u << queue;
}

static void apply_wait(struct counters *counters, struct gcn_wait wait)
{
    FOR_EACH_BIT (queue, counters->in_flight) {
        const uint32_t allowed = wait.counts[gcn_queues[queue].counter];
        const uint32_t open = counters->issued[queue] - counters->finished[queue];
        if (allowed != GCN_NO_WAIT && allowed < open && (gcn_queues[queue].ordered || !allowed))
            counters->finished[queue] = counters->issued[queue] - allowed;
        update_in_flight(counters, queue);
    }
}

static void check_range(struct checker *checker, const struct pending_access *table,
                        struct gcn_range range, bool writing)
{
    const struct counters *counters = &checker->counters;
    const struct inst_facts *facts = checker->facts;
    const bool is_vgpr = range.first >= GCN_FIRST_VGPR;
    /* Compilers let the two sides of a branch share a register, since they use different lanes. */
    const uint64_t lanes =
        is_vgpr && gcn_op_is(facts->inst->op, GCN_READS_EXEC) ? checker->exec : WAVE_ALL_LANES;
    for (uint32_t reg = range.first; reg < range.first + range.count; reg++) {
        const struct pending_access *pending = &table[reg];
        const enum gcn_queue queue = pending->queue;
        if (pending->serial <= counters->finished[queue] || !(pending->lanes & lanes))
            continue;
        if (writing && queue == facts->queue && gcn_queues[queue].ordered)
            continue;
        const uint64_t affected = pending->lanes & lanes & live_lanes(checker);
        struct finding *finding = report(checker, FINDING_MISSING_WAIT, checker->pc, pending->pc,
                                         affected ? affected : checker->verdict.covered);
        if (!finding)
            continue;
        finding->reg = reg;
        finding->phrase = writing ? "overwrites" : "reads";
        finding->numbers[0] = gcn_queues[queue].counter;
        finding->numbers[1] =
            gcn_queues[queue].ordered ? counters->issued[queue] - pending->serial : 0;
        finding->via =
            checker->taken_branch_step > pending->step ? checker->taken_branch_pc : NO_PC;
    }
}

/* The decoder cannot always tell how many address registers an image instruction has. */
static void check_image_address(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    uint32_t first, spatial;
    const uint32_t count = image_address_count(checker->wave, inst, &first, &spatial);
    for (uint32_t i = 0; i < MIN(count, GCN_MAX_ADDRESSES); i++) {
        const uint32_t vgpr = MIN(gcn_address_vgpr(inst, i), GCN_VGPR_COUNT - 1);
        check_range(checker, checker->counters.writes,
                    (struct gcn_range){(uint16_t)(GCN_FIRST_VGPR + vgpr), 1, false}, false);
    }
}

static bool is_destination(const struct gcn_accesses *accesses, struct gcn_range range)
{
    for (uint32_t i = 0; i < accesses->write_count; i++) {
        if (range.implicit && gcn_ranges_overlap(accesses->writes[i], range))
            return true;
    }
    return false;
}

static void check_pending(struct checker *checker)
{
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    for (uint32_t i = 0; i < accesses->read_count; i++) {
        if (!is_destination(accesses, accesses->reads[i]))
            check_range(checker, checker->counters.writes, accesses->reads[i], false);
    }
    for (uint32_t i = 0; i < accesses->write_count; i++) {
        check_range(checker, checker->counters.writes, accesses->writes[i], true);
        check_range(checker, checker->counters.reads, accesses->writes[i], true);
    }
    if (gcn_op_info(checker->facts->inst->op)->format == GCN_FORMAT_MIMG)
        check_image_address(checker);
}

static void issue(struct checker *checker, enum gcn_queue queue)
{
    struct counters *counters = &checker->counters;
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    const struct gcn_target *target = checker->wave->target;
    const uint32_t serial = ++counters->issued[queue];
    /* A full counter holds the wave back until the oldest has finished. */
    const uint32_t most = queue == GCN_QUEUE_VMEM ? target->max_vmcnt : target->max_lgkmcnt;
    if ((queue == GCN_QUEUE_VMEM || queue == GCN_QUEUE_LDS) &&
        serial - counters->finished[queue] > most)
        counters->finished[queue] = serial - most;
    update_in_flight(counters, queue);

    const bool exports = gcn_queues[queue].counter == GCN_EXPCNT;
    for (uint32_t i = 0; i < (exports ? accesses->read_count : accesses->write_count); i++) {
        const struct gcn_range range = exports ? accesses->reads[i] : accesses->writes[i];
        const uint64_t lanes = range.first >= GCN_FIRST_VGPR ? checker->exec : WAVE_ALL_LANES;
        for (uint32_t reg = range.first; reg < range.first + range.count; reg++)
            (exports ? counters->reads : counters->writes)[reg] =
                (struct pending_access){lanes, checker->step, serial, checker->pc, queue};
    }
}

/* The manuals ask for wait states before a DPP instruction reads any VGPR, and LLVM gives them. ACO
 * protects only the one that is permuted, and runs on the hardware all the same. */
static const struct gcn_accesses *accesses_at_risk(const struct checker *checker,
                                                   struct gcn_accesses *narrowed)
{
    const struct inst_facts *facts = checker->facts;
    if (facts->inst->encoding != GCN_ENCODING_DPP || !checker->launch.facts->from_radv)
        return &facts->accesses;
    *narrowed = facts->accesses;
    narrowed->read_count = 0;
    for (uint32_t i = 0; i < facts->accesses.read_count; i++) {
        const struct gcn_range read = facts->accesses.reads[i];
        if (read.first < GCN_FIRST_VGPR || read.first == GCN_FIRST_VGPR + facts->inst->src[0].index)
            narrowed->reads[narrowed->read_count++] = read;
    }
    return narrowed;
}

static void check_hazards(struct checker *checker)
{
    const struct gcn_target *target = checker->wave->target;
    const struct inst_facts *facts = checker->facts;
    struct gcn_hazard hazard;
    struct gcn_accesses narrowed;
    if (gcn_hazards_find(target, &checker->hazards, facts->inst,
                         accesses_at_risk(checker, &narrowed), &hazard)) {
        const uint64_t affected = checker->exec & live_lanes(checker);
        struct finding *finding = report(
            checker,
            hazard.wait_states_needed ? FINDING_MISSING_WAIT_STATES : FINDING_UNCURED_ERRATUM,
            checker->pc, hazard.cause, affected ? affected : checker->verdict.covered);
        if (finding) {
            finding->phrase = hazard.description;
            finding->numbers[0] = hazard.wait_states;
            finding->numbers[1] = hazard.wait_states_needed;
        }
    }
    gcn_hazards_advance(target, &checker->hazards, facts->inst, &facts->accesses, checker->pc);
}

void check_timing(struct checker *checker)
{
    const struct inst_facts *facts = checker->facts;
    if (facts->waits)
        apply_wait(&checker->counters, facts->wait);
    if (checker->counters.in_flight)
        check_pending(checker);
    if (facts->queue != GCN_QUEUE_NONE)
        issue(checker, facts->queue);
    check_hazards(checker);
}
