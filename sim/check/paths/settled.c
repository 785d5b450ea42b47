/* Finds the loads and exports whose registers no wave can use too soon. Unlike waits.c it takes
 * every lane to be on and every branch to go either way, so it gives up on some correct code, which
 * is then followed wave by wave. */
#include "sim/check/paths/paths.h"
#include "sim/wave/liveness.h"

/* For each word of the code, on average. It keeps the time in proportion to the code. */
enum { STEPS_PER_WORD = 64 };

/* A place that the access is still in flight at. */
struct flight {
    uint32_t pc;
    uint32_t later; /* how many have joined its queue since */
};

struct visit {
    const struct inst_facts *access;
    uint32_t later;
};

struct proof {
    struct arena *arena;
    const struct program_facts *program;
    struct visit *visits; /* by pc / 4 */
    ARRAY(struct flight) pending;
    uint64_t steps_left;
};

static bool may_read(const struct inst_facts *facts, struct gcn_range range)
{
    return may_be_image_address(facts->inst, range) ||
           gcn_range_meets_any(range, facts->accesses.reads, facts->accesses.read_count);
}

/* An export holds what it reads, and only against writes. */
static bool is_in_the_way(const struct inst_facts *access, const struct inst_facts *facts)
{
    const struct gcn_accesses *own = &access->accesses;
    const bool is_export = access->inst->op == OP_exp;
    for (uint32_t i = 0; i < (is_export ? own->read_count : own->write_count); i++) {
        const struct gcn_range held = is_export ? own->reads[i] : own->writes[i];
        if (gcn_range_meets_any(held, facts->accesses.writes, facts->accesses.write_count) ||
            (!is_export && may_read(facts, held)))
            return true;
    }
    return false;
}

static void fly_on(struct proof *proof, const struct inst_facts *access, struct flight flight)
{
    for (uint32_t is_taken = 0; is_taken < 2; is_taken++) {
        const uint32_t pc = successor_of(proof->program, flight.pc, is_taken);
        struct visit *visit = pc == NO_PC ? NULL : &proof->visits[pc / 4];
        if (visit && (visit->access != access || visit->later > flight.later)) {
            *visit = (struct visit){access, flight.later};
            PUSH(proof->arena, proof->pending, (struct flight){pc, flight.later});
        }
    }
}

static bool is_always_awaited(struct proof *proof, uint32_t pc)
{
    const struct program_facts *program = proof->program;
    const struct inst_facts *access = facts_at(program, pc);
    const enum gcn_queue queue = gcn_counted_queue(access->queue, program->grant.vmcnt_in_order);
    proof->pending.count = 0;
    fly_on(proof, access, (struct flight){pc, 0});
    while (proof->pending.count) {
        struct flight flight = proof->pending.items[--proof->pending.count];
        const struct inst_facts *facts = facts_at(program, flight.pc);
        const uint32_t allowed = facts->wait.counts[gcn_queues[queue].counter];
        if (allowed != GCN_NO_WAIT && flight.later >= allowed)
            continue;
        if (!proof->steps_left || facts->leaves_code || is_in_the_way(access, facts))
            return false;
        proof->steps_left--;
        flight.later += gcn_queues[queue].ordered &&
                        gcn_counted_queue(facts->queue, program->grant.vmcnt_in_order) == queue;
        fly_on(proof, access, flight);
    }
    return true;
}

/* What depends on addresses, or on what comes after the wave, is left to the waves. */
static bool is_beyond_proof(const struct program_facts *program, const struct inst_facts *facts)
{
    const bool stores = gcn_op_is(facts->inst->op, GCN_STORE | GCN_ATOMIC);
    return facts->inst->memory.lds || (stores && facts->queue == GCN_QUEUE_SMEM) ||
           (facts->queue == GCN_QUEUE_STORE && stage_precedes_rasteriser(program->stage));
}

bool find_awaited_accesses(struct arena *arena, const struct program_facts *program,
                           struct inst_facts **at)
{
    struct proof proof = {arena, program, NEW_ARRAY(arena, struct visit, program->words),
                          .steps_left = (uint64_t)STEPS_PER_WORD * program->words};
    bool is_all_proved = true;
    for (uint32_t word = 0; word < program->words; word++) {
        struct inst_facts *facts = at[word];
        if (!facts || facts->queue == GCN_QUEUE_NONE)
            continue;
        const bool holds_registers = facts->accesses.write_count || facts->inst->op == OP_exp;
        facts->is_awaited = !holds_registers || is_always_awaited(&proof, 4 * word);
        is_all_proved &= facts->is_awaited && !is_beyond_proof(program, facts);
    }
    return is_all_proved;
}
