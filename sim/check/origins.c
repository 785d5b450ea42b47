/* The wave's findings, from the moment a value becomes undefined until it matters. */
#include "sim/check/state.h"

struct origin *origin_of(struct checker *checker, origin_id id)
{
    return &checker->origins.items[id - 1];
}

static origin_id find_or_add(struct checker *checker, enum finding_kind kind, uint32_t pc,
                             uint32_t cause, uint32_t reg)
{
    origin_id *bucket = &checker->origin_buckets[pc / 4 % ORIGIN_BUCKETS];
    for (origin_id id = *bucket; id; id = origin_of(checker, id)->next_in_bucket) {
        const struct finding *known = &origin_of(checker, id)->finding;
        if (known->pc == pc && known->kind == kind && known->cause == cause)
            return id;
    }
    PUSH(checker->arena, checker->origins,
         (struct origin){.finding = {.kind = kind,
                                     .pc = pc,
                                     .cause = cause,
                                     .sink_pc = NO_PC,
                                     .reg = reg,
                                     .via = NO_PC,
                                     .phrase = ""},
                         .next_in_bucket = *bucket});
    return *bucket = checker->origins.count;
}

origin_id origin_here(struct checker *checker, enum finding_kind kind, uint32_t cause, uint32_t reg)
{
    return find_or_add(checker, kind, checker->pc, cause, reg);
}

void reach_sink(struct checker *checker, origin_id id, uint64_t lanes, enum sink sink)
{
    struct origin *origin = origin_of(checker, id);
    struct finding *finding = &origin->finding;
    lanes &= ~checker->launch.ignored;
    if (lanes && !finding->lanes) {
        const uint64_t readers = origin->readers ? origin->readers : lanes;
        finding->sink = sink;
        finding->sink_pc = checker->pc;
        finding->lane = lowest_bit(lanes & readers ? lanes & readers : readers);
        if (origin->readers) {
            finding->other_lane = origin->read_from[finding->lane];
            finding->quad.lanes_on = origin->quad_lanes_on[finding->lane];
        }
    }
    finding->lanes |= lanes;
}

struct finding *report(struct checker *checker, enum finding_kind kind, uint32_t pc, uint32_t cause,
                       uint64_t lanes)
{
    lanes &= ~checker->launch.ignored;
    if (!lanes)
        return NULL;
    struct finding *finding =
        &origin_of(checker, find_or_add(checker, kind, pc, cause, 0))->finding;
    const bool is_new = !finding->lanes;
    finding->lanes |= lanes;
    if (!is_new)
        return NULL;
    finding->lane = lowest_bit(lanes);
    return finding;
}
