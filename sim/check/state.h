/* The checker's internal state, shared by its parts. */
#ifndef GCNSIM_SIM_CHECK_STATE_H
#define GCNSIM_SIM_CHECK_STATE_H

#include "isa/hazards/hazards.h"
#include "sim/check/non_finite.h"
#include "sim/check/races/touches.h"
#include "sim/memory/access.h"

/* Why a value is undefined: an index into checker.origins, plus one. */
typedef uint32_t origin_id;
enum { NEVER_WRITTEN = 0, ORIGIN_BUCKETS = 256 };

/* A finding in the making. Which lane to show is decided when it reaches a sink. */
struct origin {
    struct finding finding;
    origin_id next_in_bucket;
    uint64_t readers;
    uint8_t read_from[WAVE_LANES], quad_lanes_on[WAVE_LANES];
};

/* Traits of a value that pass to whatever is computed from it. */
enum mark_kind {
    MARK_STALE,     /* the lane missed a write that its quad took part in */
    MARK_NAN,       /* it may be NaN */
    MARK_INFINITE,  /* it may be infinite, or a half that saturated */
    MARK_SWALLOWED, /* it was made from one of those, by the swallower at the mark's pc */
    MARK_WRAPPED,   /* it jumps inside the quad because of a fract or floor */
    MARK_CHOSEN,    /* it depends on which lane is first, and that is a helper */
    MARK_COUNT,
};

struct mark {
    uint64_t lanes;
    uint32_t pc; /* where it began */
};

struct vector_shadow {
    uint64_t undefined;
    struct mark marks[MARK_COUNT];
    bool marked;   /* any mark has lanes */
    bool prepared; /* the last write included sleeping helpers, so that later ones need not */
    origin_id origins[WAVE_LANES]; /* of the undefined lanes */
};

struct scalar_shadow {
    uint32_t undefined; /* bits */
    origin_id origin;
    bool exact;      /* as a lane mask, it comes from the EXEC of the launch with no s_wqm since */
    bool from_lanes; /* bitwise operations alone lead to it from EXEC or a comparison */
    bool is_live_mask; /* it is that EXEC itself, less the discards */
    bool chosen;
    uint32_t chosen_pc;
};

enum { SCC_SHADOW = GCN_SCALAR_CODES };

/* SGPRs that v_writelane put into a VGPR, as compilers do to spill them. */
struct parked_scalars {
    uint64_t lanes;
    struct scalar_shadow shadows[WAVE_LANES];
};

struct vector_write {
    uint64_t step, lanes;
    uint32_t pc;
};

struct lane_history {
    uint64_t asleep;    /* helpers that are off only because the wave is in exact mode */
    uint64_t intruders; /* lanes that s_wqm woke although they were off for another reason */
    uint64_t discarded;
    uint64_t
        discarded_asleep; /* in exact mode after whole quads, where kill and demote look alike */
    uint64_t ran_since_discard;
    uint64_t just_cleared; /* see just_cleared_after() */
    uint32_t wqm_pc, emptied_pc;
    bool emptied_by_exact;
    bool kept_live_mask; /* the code has copied the launch's EXEC */

    /* The rest is too large to clear for every wave. */
    uint64_t switched_off;         /* the lanes for which the next two hold anything */
    uint64_t off_step[WAVE_LANES]; /* when it was last switched off */
    uint32_t off_pc[WAVE_LANES];
};

/* An instruction in flight that has yet to write something, or to read it. */
struct pending_access {
    uint64_t lanes, step;
    uint32_t serial, pc;  /* its number in its queue, from 1 */
    enum gcn_queue queue; /* the one that it is counted in */
};

/* A register can wait for one of each at once, in different lanes. Only exports read. */
enum pending_table {
    PENDING_LOADS,
    PENDING_SAMPLES,
    PENDING_LGKM,
    PENDING_EXPORTS,
    PENDING_TABLES
};

struct byte_span {
    uint32_t first, count;
};

/* A load to LDS, or a scalar store that a load could overtake. */
struct pending_bytes {
    struct pending_access access;
    struct byte_span span;
    uint32_t space; /* LDS_REGISTER or MEMORY_REGISTER */
};

/* More than vmcnt and lgkmcnt can hold together. */
enum { MAX_PENDING_BYTE_WRITES = 128 };

enum { RECENT_ACCESSES = 16 };

struct counters {
    uint32_t issued[GCN_QUEUE_COUNT], finished[GCN_QUEUE_COUNT];
    uint32_t in_flight;                 /* a bit for each queue */
    uint32_t open_tables;               /* a bit for each that those queues have written to */
    uint8_t tables_of[GCN_QUEUE_COUNT]; /* the same, by queue */
    struct register_summary held;       /* at least the registers of the open tables */
    struct register_summary held_by[GCN_QUEUE_COUNT][RECENT_ACCESSES]; /* by serial, in a ring */
    uint32_t byte_writes_seen;
    struct pending_access last_store;
    struct pending_bytes byte_writes[MAX_PENDING_BYTE_WRITES]; /* a ring */
    struct pending_access registers[PENDING_TABLES][GCN_FIRST_VGPR + GCN_VGPR_COUNT];
};

struct loop_watch {
    uint64_t turns; /* backward branches taken */
    bool stuck, has_snapshot;
    uint32_t branch_pc;
    struct wave_state snapshot;
};

struct export_history {
    uint32_t last_pc;
    bool position_done;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a thread has only one. */
struct checker {
    struct wave_touches touches;
    struct access_log log; /* of the instruction at hand */
    struct arena *arena;
    struct wave *wave;
    struct check_launch launch;
    struct wave_verdict verdict;

    /* The instruction at hand, and the state before it. */
    const struct inst_facts *facts;
    struct inst_facts indexed_facts; /* what `facts` points to when M0 selects the registers */
    struct gcn_inst indexed_inst;
    uint64_t step, exec, previous_exec, taken_branch_step;
    uint32_t pc, taken_branch_pc;
    bool was_exact;
    uint64_t wrap_inputs_close; /* quads whose inputs to a fract or floor lie close together */
    struct mark sampled_wrap;

    struct scalar_shadow scalars[SCC_SHADOW + 1];
    struct vector_shadow vectors[GCN_VGPR_COUNT];
    struct vector_write last_writes[GCN_VGPR_COUNT];
    struct parked_scalars *parked[GCN_VGPR_COUNT];
    uint32_t vgprs_touched;
    uint32_t sgprs_touched;              /* as named_sgprs, by the last wave and its launch */
    ARRAY(struct vector_shadow) scratch; /* by dword of a lane's scratch memory */

    struct lane_history lanes;
    struct counters counters;
    struct gcn_hazards hazards;
    bool has_overrun[2]; /* its allocation of SGPRs, and of VGPRs */
    struct loop_watch loop;
    struct export_history exports;
    struct non_finite_history non_finite;
    ARRAY(uint32_t) live_stores; /* the pcs at which a live lane wrote memory */
    ARRAY(struct origin) origins;
    origin_id origin_buckets[ORIGIN_BUCKETS]; /* by pc; the latest origin of each */
    ARRAY(struct finding) findings;
};

static inline uint64_t lane_bit(uint32_t lane)
{
    return UINT64_C(1) << lane;
}

static inline uint64_t live_lanes(const struct checker *checker)
{
    return checker->verdict.covered & ~checker->lanes.discarded;
}

static inline struct gcn_operand mask_at(const struct checker *checker, uint32_t code)
{
    return mask_operand(checker->wave->target, code);
}

static inline bool is_pixel_wave(const struct checker *checker)
{
    return checker->launch.stage == STAGE_FRAGMENT;
}

/* The lanes of a VGPR whose magnitude, as the bits of a float, is `least` or more. */
static inline uint64_t lanes_from(const struct checker *checker, const uint32_t *values,
                                  uint32_t least)
{
    return checker->launch.facts->screen(values, least);
}

/* origins.c */

/* Finds or adds the origin of this kind at the current instruction. */
origin_id origin_here(struct checker *checker, enum finding_kind kind, uint32_t cause,
                      uint32_t reg);
struct origin *origin_of(struct checker *checker, origin_id id);
void reach_sink(struct checker *checker, origin_id id, uint64_t lanes, enum sink sink);

/* Records a finding that needs no sink. Returns it if it is new, for its example to be filled in.
 */
struct finding *report(struct checker *checker, enum finding_kind kind, uint32_t pc, uint32_t cause,
                       uint64_t lanes);

/* scalar.c */

uint64_t scalar_value(const struct checker *checker, uint32_t slot);

/* The shadow of an operand of any width that is no VGPR, as that of one register. */
struct scalar_shadow read_scalar(struct checker *checker, struct gcn_operand operand);
uint64_t undefined_mask_bits(struct checker *checker, struct gcn_operand mask, origin_id *origin);
void write_scalar(struct checker *checker, struct gcn_operand operand, struct scalar_shadow shadow);
void write_mask(struct checker *checker, struct gcn_operand mask, uint64_t undefined,
                struct scalar_shadow traits);
void scalar_to_sink(struct checker *checker, struct gcn_operand operand, enum sink sink);
void track_scalar(struct checker *checker);

/* For these, the second stands for track_scalar() while all operands are defined and unchosen. */
bool is_plain_scalar_work(const struct inst_facts *facts);
void define_scalar_results(struct checker *checker);

/* vector.c */

/* Starts a defined value with no marks. */
static inline void clear_shadow(struct vector_shadow *shadow)
{
    memset(shadow, 0, offsetof(struct vector_shadow, origins));
}

void taint(struct vector_shadow *shadow, uint64_t lanes, origin_id origin);
void add_mark(struct vector_shadow *shadow, enum mark_kind kind, uint64_t lanes, uint32_t pc);

/* Adds what these lanes of a register or an operand carry to `value`. */
void absorb_shadow(struct checker *checker, struct vector_shadow *value,
                   const struct vector_shadow *source, uint32_t reg, uint64_t lanes);
void absorb(struct checker *checker, struct vector_shadow *value, struct gcn_operand operand,
            uint64_t lanes);
void merge_shadow(struct vector_shadow *into, const struct vector_shadow *value, uint64_t lanes);
void write_vector(struct checker *checker, struct gcn_operand operand,
                  const struct vector_shadow *value, uint64_t lanes);
void vector_to_sink(struct checker *checker, const struct vector_shadow *value, enum sink sink);
void track_vector(struct checker *checker);

/* Whether it is arithmetic of which each lane's results carry just what its operands carried. */
bool is_lanewise(const struct gcn_inst *inst);

static inline void note_vgpr_write(struct checker *checker, uint32_t vgpr, uint64_t lanes)
{
    checker->vectors[vgpr].prepared = (checker->lanes.asleep & lanes) != 0;
    checker->last_writes[vgpr] = (struct vector_write){checker->step, lanes, checker->pc};
    if (checker->parked[vgpr])
        checker->parked[vgpr]->lanes &= ~lanes;
    checker->vgprs_touched = MAX(checker->vgprs_touched, vgpr + 1);
}

/* write_vector() of a value that is defined and unmarked. */
static inline void define_vgpr(struct checker *checker, uint32_t vgpr, uint64_t lanes)
{
    static const struct vector_shadow defined;
    struct vector_shadow *shadow = &checker->vectors[vgpr];
    if (shadow->marked || (checker->lanes.asleep & ~checker->exec)) {
        write_vector(checker, gcn_vgpr(vgpr, 1), &defined, lanes);
        return;
    }
    shadow->undefined &= ~lanes;
    note_vgpr_write(checker, vgpr, lanes);
}

void track_parameter_load(struct checker *checker);

/* neighbours.c */

/* Adds to `value` what each active lane gets from the lane that it reads in a VGPR. Returns the
 * lanes that have a source. */
uint64_t absorb_permuted(struct checker *checker, struct vector_shadow *value, uint32_t vgpr,
                         bool needs_exec);
void absorb_from_quad(struct checker *checker, struct vector_shadow *value, uint32_t vgpr,
                      uint32_t position); /* from that lane of each quad, on or off */
void absorb_quads(struct checker *checker, struct vector_shadow *value, uint32_t vgpr);
void track_lane_access(struct checker *checker);

/* accesses.c */
bool is_scratch_access(const struct checker *checker);
void track_memory(struct checker *checker);
void track_lds(struct checker *checker);

/* lanes.c */
void begin_lanes(struct checker *checker);
void note_discard(struct checker *checker, uint64_t lanes);
void follow_exec(struct checker *checker);
void follow_vector_work(struct checker *checker); /* stands for that, if EXEC was not written */
void check_store_lanes(struct checker *checker);
void settle_discards(struct checker *checker);

/* missing_waits.c */
void begin_waits(struct checker *checker);
void check_waits(struct checker *checker);

/* False only if the instruction touches no register that a load or an export holds. */
static inline bool may_meet_pending(const struct counters *counters, const struct inst_facts *facts)
{
    return summaries_meet(counters->held, facts->touched);
}

/* hardware_rules.c */
void check_hardware_rules(struct checker *checker);

/* loops.c */
void watch_loop(struct checker *checker);
void diagnose_hang(struct checker *checker);

/* exports.c */
void track_export(struct checker *checker);

void check_exports_at_end(struct checker *checker);

/* notes.c */
bool may_wrap(const struct gcn_inst *inst); /* in whole quad mode */
void note_inputs(struct checker *checker);
void note_results(struct checker *checker);

#endif
