/* Tracks whether each lane is live, a helper or discarded. The hardware knows only EXEC: helpers,
 * discards and whole quad mode are all conventions of the code, so they are read from where its
 * masks come from. */
#include "sim/check/state.h"

void begin_lanes(struct checker *checker)
{
    struct wave_verdict *verdict = &checker->verdict;
    verdict->covered = wave_exec(checker->wave);
    verdict->launched = is_pixel_wave(checker) ? whole_quads(verdict->covered) : verdict->covered;
    struct lane_history *lanes = &checker->lanes;
    FOR_EACH_BIT (lane, lanes->switched_off | lanes->discarded) {
        verdict->discards[lane] = (struct discard){NEVER, NO_PC, false};
        lanes->off_step[lane] = 0;
        lanes->off_pc[lane] = NO_PC;
    }
    memset(lanes, 0, offsetof(struct lane_history, off_step));
    lanes->asleep = verdict->launched & ~verdict->covered;
    lanes->wqm_pc = lanes->emptied_pc = NO_PC;
}

void note_discard(struct checker *checker, uint64_t lanes)
{
    lanes &= live_lanes(checker);
    FOR_EACH_BIT (lane, lanes) {
        struct discard discard = {checker->step, checker->pc, checker->facts->rewakes_quads};
        /* EXEC may have lost the lane just before the live mask did. */
        if (!(checker->exec & lane_bit(lane)) && checker->lanes.off_step[lane] + 1 == checker->step)
            discard = (struct discard){checker->step - 1, checker->lanes.off_pc[lane], false};
        checker->verdict.discards[lane] = discard;
        if (!((checker->exec | checker->lanes.just_cleared) & lane_bit(lane)))
            report(checker, FINDING_INACTIVE_LANE_DISCARDED, checker->pc,
                   checker->lanes.off_pc[lane], lane_bit(lane));
    }
    checker->lanes.discarded |= lanes;
    if (checker->was_exact && checker->lanes.wqm_pc != NO_PC)
        checker->lanes.discarded_asleep |= lanes;
}

/* Lanes that were off for a branch or a kill have missed what their quad computed meanwhile. */
static void mark_missed_writes(struct checker *checker, uint64_t woken)
{
    for (uint32_t vgpr = 0; vgpr < checker->vgprs_touched; vgpr++) {
        const struct vector_write write = checker->last_writes[vgpr];
        FOR_EACH_BIT (lane, woken & whole_quads(write.lanes) & ~write.lanes) {
            if (write.step > checker->lanes.off_step[lane])
                add_mark(&checker->vectors[vgpr], MARK_STALE, lane_bit(lane), write.pc);
        }
    }
}

static void enter_whole_quad_mode(struct checker *checker, uint64_t woken)
{
    struct lane_history *lanes = &checker->lanes;
    lanes->intruders = woken & ~lanes->asleep;
    if (lanes->intruders && checker->facts->mask_op == MASK_WQM)
        mark_missed_writes(checker, lanes->intruders);
    lanes->asleep = 0;
    lanes->wqm_pc = checker->pc;
}

static void enter_exact_mode(struct checker *checker, uint64_t exec, struct scalar_shadow before)
{
    checker->lanes.asleep =
        checker->exec & ~exec & ~checker->lanes.intruders & ~live_lanes(checker);
    const uint32_t store = checker->facts->next_store;
    if (!exec && before.chosen && store != NO_PC && checker->lanes.asleep) {
        struct finding *finding =
            report(checker, FINDING_HELPER_CHOSEN, store, before.chosen_pc, live_lanes(checker));
        if (finding)
            finding->other_lane = lowest_bit(checker->exec);
    }
}

/* An undefined bit of EXEC is a branch taken on an undefined value. */
static void settle_exec(struct checker *checker)
{
    origin_id origin = NEVER_WRITTEN;
    const uint64_t undefined = undefined_mask_bits(checker, mask_at(checker, GCN_EXEC), &origin);
    if (undefined)
        reach_sink(checker, origin, undefined & live_lanes(checker), SINK_BRANCH);
    checker->scalars[GCN_EXEC].undefined = checker->scalars[GCN_EXEC_HI].undefined = 0;
}

void follow_vector_work(struct checker *checker)
{
    struct lane_history *lanes = &checker->lanes;
    if (checker->exec != checker->wave->all_lanes)
        lanes->ran_since_discard |= checker->exec & lanes->discarded;
    lanes->just_cleared = 0;
}

void follow_exec(struct checker *checker)
{
    struct lane_history *lanes = &checker->lanes;
    const uint64_t exec = wave_exec(checker->wave);
    const struct scalar_shadow shadow = checker->scalars[GCN_EXEC];
    checker->scalars[GCN_EXEC].from_lanes = true;
    if (shadow.undefined | checker->scalars[GCN_EXEC_HI].undefined)
        settle_exec(checker);
    if (gcn_op_is_valu(checker->facts->inst->op) && exec != checker->wave->all_lanes)
        lanes->ran_since_discard |= checker->exec & lanes->discarded;

    const bool turns_exact = shadow.exact && !checker->was_exact;
    if (is_pixel_wave(checker) && turns_exact)
        enter_exact_mode(checker, exec, shadow);
    else if (is_pixel_wave(checker) && !shadow.exact && checker->was_exact)
        enter_whole_quad_mode(checker, exec & ~checker->exec);

    if (lanes->just_cleared || checker->facts->only_clears_exec)
        lanes->just_cleared =
            just_cleared_after(checker->facts, lanes->just_cleared, checker->exec & ~exec);
    lanes->switched_off |= checker->exec & ~exec;
    FOR_EACH_BIT (lane, checker->exec & ~exec) {
        lanes->off_step[lane] = checker->step;
        lanes->off_pc[lane] = checker->pc;
    }
    if (checker->exec && !exec) {
        lanes->emptied_pc = checker->pc;
        lanes->emptied_by_exact = turns_exact && !(checker->exec & live_lanes(checker));
    }
}

void check_store_lanes(struct checker *checker)
{
    const uint64_t helpers = checker->exec & checker->verdict.launched & ~live_lanes(checker);
    struct finding *finding =
        report(checker, FINDING_HELPER_STORE, checker->pc, checker->lanes.wqm_pc, helpers);
    if (finding)
        finding->phrase =
            checker->verdict.covered & lane_bit(finding->lane) ? "discarded" : "not covered";

    if (!is_pixel_wave(checker) || !(checker->exec & live_lanes(checker)))
        return;
    FOR_EACH (pc, checker->live_stores) {
        if (*pc == checker->pc)
            return;
    }
    PUSH(checker->arena, checker->live_stores, checker->pc);
}

/* The lanes that the wave ends without, by its own account. */
static uint64_t lost_lanes(const struct checker *checker)
{
    const struct wave *wave = checker->wave;
    if (!is_pixel_wave(checker) || wave->state.status != WAVE_ENDED)
        return 0;
    const uint64_t survivors =
        wave->exports.has_valid_mask ? wave->exports.valid_lanes : wave_exec(wave);
    return checker->verdict.covered & ~survivors;
}

/* Whether the instruction that last switched the lane off was a discard. Of a helper nothing is
 * exported, so it is taken as one if it clears bits of EXEC and is never undone. */
static bool was_killed_at(const struct checker *checker, uint32_t lane, uint32_t pc)
{
    const struct inst_facts *facts = facts_at(checker->launch.facts, pc);
    if (!facts || checker->lanes.off_pc[lane] != pc || (wave_exec(checker->wave) & lane_bit(lane)))
        return false;
    if (checker->verdict.covered & lane_bit(lane))
        return checker->verdict.discards[lane].step != NEVER;
    return facts->mask_op == MASK_ANDN2 && facts->inst->src[0].index == GCN_EXEC &&
           facts->near_early_exit;
}

void settle_discards(struct checker *checker)
{
    struct lane_history *lanes = &checker->lanes;
    struct discard *discards = checker->verdict.discards;
    /* Where no idiom gave a discard away, it is where the lane went off for good. */
    FOR_EACH_BIT (lane, lost_lanes(checker) & ~lanes->discarded) {
        if (lanes->off_pc[lane] != NO_PC) {
            discards[lane] = (struct discard){lanes->off_step[lane], lanes->off_pc[lane], false};
            lanes->discarded |= lane_bit(lane);
        }
    }
    FOR_EACH_BIT (lane,
                  checker->launch.facts->only_demotes ? lanes->discarded : lanes->ran_since_discard)
        discards[lane].demoted = true;
    checker->verdict.discarded = lanes->discarded;
    FOR_EACH_BIT (lane,
                  lanes->switched_off & checker->verdict.launched & ~checker->verdict.covered) {
        if (was_killed_at(checker, lane, lanes->off_pc[lane]))
            discards[lane] = (struct discard){lanes->off_step[lane], lanes->off_pc[lane], false};
    }

    FOR_EACH (origin, checker->origins) {
        struct finding *finding = &origin->finding;
        if (finding->kind == FINDING_INACTIVE_NEIGHBOUR && finding->lanes &&
            was_killed_at(checker, finding->other_lane, finding->cause))
            finding->kind = FINDING_KILLED_NEIGHBOUR;
        /* In a loop that serves one lane after another, the live lanes get their turn. */
        FOR_EACH (pc, checker->live_stores) {
            if (finding->kind == FINDING_HELPER_CHOSEN && finding->pc == *pc)
                finding->lanes = 0;
        }
    }
}
