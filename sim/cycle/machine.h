/* The inside of the cycle engine.
 *
 *   dispatch.c  places waves on compute units, moves the clock, and retires them
 *   issue.c     gives each SIMD its turns, and works out when a wave can next issue
 *   units.c     times what an instruction asks of LDS, memory and the export path
 *   results.c   counts results that are on their way, and keeps them from the wave until then
 *
 * When an instruction issues, the cycle at which it will complete is worked out at once. A waiting
 * wave therefore knows when it will wake, and the clock jumps over cycles in which nothing issues.
 */
#ifndef GCNSIM_SIM_CYCLE_MACHINE_H
#define GCNSIM_SIM_CYCLE_MACHINE_H

#include "base/map.h"
#include "isa/hazards/counters.h"
#include "sim/cycle/cache.h"
#include "sim/memory/access.h"

#define NEVER UINT64_MAX

enum {
    MAX_SIMDS = 4,
    MAX_SIMD_WAVES = 20,
    MAX_OUTSTANDING = 63,
    REGISTER_CODES = GCN_FIRST_VGPR + GCN_VGPR_COUNT,
    NO_REGISTER = 0xff,
    SEEN_LINES = 256,
    MAX_STRETCHES = 32,
};

/* A turn issues at most one instruction to each port but the last. */
enum port {
    PORT_VALU,
    PORT_SIDE_UNIT, /* reached through PORT_VALU */
    PORT_SCALAR,
    PORT_VMEM,
    PORT_LDS,
    PORT_EXPORT,
    PORT_BRANCH,
    PORT_NONE,
    PORT_COUNT,
};

/* What makes an instruction more than a number of cycles on its port. */
enum trait {
    TRAIT_DELAYS_SALU = 1 << 0,
    TRAIT_WAITS_FOR_VALU = 1 << 1,
    TRAIT_WRITES_MASK = 1 << 2, /* VCC or EXEC */
    TRAIT_WRITES_SCC = 1 << 3,
    TRAIT_TESTS_MASK = 1 << 4,
    TRAIT_TESTS_SCC = 1 << 5,
    TRAIT_WAITS = 1 << 6,
    TRAIT_COUNTED = 1 << 7,
    TRAIT_COPIES_MASK = 1 << 8,  /* MASK_MOV from EXEC */
    TRAIT_CLEARS_LANES = 1 << 9, /* MASK_ANDN2 in place, of a mask other than EXEC */
    TRAIT_WAKES_QUADS = 1 << 10,
    TRAIT_SETS_PRIORITY = 1 << 11,
    TRAIT_ALL_PASSES = 1 << 12,   /* writes an SGPR, so that no half of the wave is skipped */
    TRAIT_ALSO_LGKMCNT = 1 << 13, /* a flat access, whose address might lie in LDS */
    TRAIT_STALLS_ALU =
        1 << 14, /* no s_delay_alu keeps it out of the ALU until its operands are ready */
    TRAIT_IS_AWAITED = 1 << 15, /* a load whose registers nothing uses before a wait for it */
};

struct timed_inst {
    const struct gcn_inst *inst;
    uint32_t traits;
    enum port port;
    uint32_t cycles;             /* for each pass */
    uint32_t latency;            /* for the scoreboard */
    uint32_t next_pc;            /* of the instruction that follows */
    struct timed_inst *follower; /* that one, if both are only cycles on the vector ALU; or null */
    enum gcn_queue queue;
    struct gcn_wait wait;
    uint32_t loaded_bits; /* of each dword of the destination */
    struct instruction_profile profile;
    struct gcn_accesses accesses;
};

struct timed_program {
    const struct wave_program *code;
    const struct gcn_target *target; /* in its own wave size */
    uint32_t address;
    bool sets_priority, may_index, vmcnt_in_order;
    bool has_ended;                     /* one of its waves */
    bool reads_early;                   /* one has read a register whose load was on its way */
    ARRAY(struct timed_inst *) by_word; /* filled in as instructions are reached */
};

/* When what a wave has started will complete. */
struct completion_times {
    uint64_t last_landed[GCN_QUEUE_COUNT], last_counted[GCN_QUEUE_COUNT];
    uint64_t done[MAX_OUTSTANDING + 1][GCN_COUNTER_COUNT]; /* what each counts, earliest first */
    uint64_t register_ready[REGISTER_CODES];
};

/* Consecutive instructions that have been executed but not yet timed, and the state after them. */
struct stretch {
    uint32_t instructions, pc;
    uint64_t exec;
};

struct lane_counts {
    uint32_t live, helpers;
};

/* A wave on the GPU. What every instruction needs comes first. */
struct resident {
    _Alignas(64) struct timed_inst *next; /* null where no instruction starts */
    struct timed_program *program;
    struct simd *simd;
    struct landing *landings; /* earliest first */
    uint64_t ready;           /* when it could issue, if its port were free */
    uint64_t exec;
    struct lane_counts lanes; /* of `exec` */
    uint64_t work;
    uint64_t salu_ready, mask_ready, scc_ready;
    uint32_t pc, fetched_line;
    uint8_t stretch, stretch_count;
    uint8_t counted[GCN_COUNTER_COUNT]; /* how many are in `times->done` */
    bool has_stopped;                   /* at the end of the last stretch */
    struct compute_unit *unit;
    struct completion_times *times;
    struct wave *wave;
    struct stretch stretches[MAX_STRETCHES];

    struct launch *launch; /* null for a bare wave */
    struct workgroup *group;
    struct resident *link; /* in the list of free, of ordered or of ended waves */
    uint32_t simd_slot, priority;
    uint64_t age;        /* lower is older */
    uint64_t start, end; /* `end` is NEVER until it has stopped */

    uint64_t live;          /* lanes that are not helpers */
    uint32_t live_register; /* where the code keeps its live lanes, or NO_REGISTER */
    bool wakes_quads;
    bool is_foreseen; /* the pipeline has its results already; see foresee() */
};

/* Waves that share LDS and barriers. A pixel or legacy vertex wave has one to itself. */
struct workgroup {
    struct compute_unit *unit;
    struct resident *waves[MAX_WORKGROUP_WAVES]; /* null once retired */
    uint32_t size, resident, running, waiting;
    uint64_t last_arrival;
    uint32_t lds_allocation;
    uint64_t wave_load; /* what each wave adds to its unit's */
    uint8_t *lds;
    uint32_t lds_capacity;
    struct workgroup *link;
};

/* What the arbiter needs of a wave, kept together. */
struct candidate {
    uint64_t ready;
    enum port port;
    struct resident *resident;
};

struct simd {
    uint64_t next_turn; /* no wave can issue before it */
    uint32_t index, count;
    uint32_t used_slots;
    bool needs_sorting;
    uint64_t port_free[PORT_COUNT];
    struct candidate candidates[MAX_SIMD_WAVES]; /* by priority, then age */
};

struct compute_unit {
    struct simd simds[MAX_SIMDS];
    uint32_t index, waves, workgroups, lds_used, next_simd, coalesced_accesses;
    uint64_t load; /* on its registers and wave slots, in which SIMD_LOAD fills one SIMD */
    uint64_t texture_free, export_free, lds_banks_free;
    uint64_t lds_in_free[MAX_SIMDS / 2], lds_out_free[MAX_SIMDS / 2];
    struct cache *instruction_cache, *scalar_cache, *vector_cache;
};

struct cycle_engine {
    struct access_log log; /* of the instruction that is issuing */
    struct timing_model model;
    struct arena arena;
    struct compute_unit *units;
    struct cache_system caches; /* its slice_start is the clock */
    struct shared_unit front_end, back_end;
    uint64_t limit; /* of a wave's instructions */

    struct workgroup *forming;        /* whose waves are being submitted */
    struct resident *oldest, *newest; /* vertex and pixel waves, which retire in order */
    struct resident *ended;           /* other waves, waiting to retire */
    struct resident *unseen;          /* the first of the ordered ones that is not foreseen */
    uint64_t unseen_count;            /* it, and those after it */
    struct resident *stand_in;
    uint8_t *stand_in_lds;
    uint64_t in_flight, launched;
    uint32_t next_unit, command;
    uint32_t scratch_bytes; /* of a wave, for all in flight that have any */
    bool is_filling;        /* it has had only vertex waves since it was drained */
    uint64_t early_rejects; /* as of the last launch */

    struct resident *residents; /* a wave's place here picks its scratch memory */
    struct resident *free_residents;
    struct workgroup *free_groups;
    struct landing *free_landings;
    uint32_t resident_count;
    bool shows_progress;
    struct map programs;

    struct memory_unit memory_unit;
    uint64_t seen_lines[SEEN_LINES], accesses; /* the lines that an instruction has asked for */

    struct cycle_observer observer;
    cycle_progress *progress;
    void *progress_context;
    uint64_t instructions, instructions_reported, instructions_at_last_end;
    uint64_t longest_wave; /* the most instructions that one of this command has ended after */
    uint64_t finish, wave_cycles, lds_conflict_cycles, busy[UNIT_COUNT];
};

/* decode.c */

struct timed_program *timed_program_of(struct cycle_engine *engine, const struct wave_program *code,
                                       const struct gcn_target *target, uint32_t address);
struct timed_inst *decode_timed_inst(struct cycle_engine *engine, struct timed_program *program,
                                     uint32_t pc);

static inline struct timed_inst *timed_inst_at(struct cycle_engine *engine,
                                               struct timed_program *program, uint32_t pc)
{
    struct timed_inst *timed =
        pc / 4 < program->by_word.count ? program->by_word.items[pc / 4] : NULL;
    return timed && pc % 4 == 0 ? timed : decode_timed_inst(engine, program, pc);
}

/* issue.c */

/* Puts a started wave among its SIMD's candidates. */
void admit_wave(struct cycle_engine *engine, struct resident *resident, uint64_t cycle);
void remove_wave(struct resident *resident);

/* Issues all that the unit can before cycle `end`, and returns when it next can. */
uint64_t run_compute_unit(struct cycle_engine *engine, struct compute_unit *unit, uint64_t end);

/* Runs a workgroup to its end at once, at the pace of a wave that never waits. */
void rush_workgroup(struct cycle_engine *engine, struct workgroup *group);

/* units.c */

struct service {
    uint32_t hold;      /* cycles for which the wave can do nothing else */
    uint64_t port_free; /* the SIMD can send another then */
    uint64_t done;
};

/* For an instruction that has just executed, and left its addresses in the engine's log. */
struct service serve_instruction(struct cycle_engine *engine, struct resident *resident,
                                 const struct timed_inst *timed, uint64_t cycle);

/* results.c */

/* The cycle from which a counter that is above `most` no longer is. */
static inline uint64_t counter_drains(const struct resident *resident, enum gcn_counter counter,
                                      uint32_t most)
{
    return resident->times->done[resident->counted[counter] - most - 1][counter];
}

/* Counts an operation, and returns when its result lands: in an ordered queue, not before the last.
 * Its counter may fall later still, if another queue shares the order of counting. */
uint64_t count_operation(struct resident *resident, const struct timed_inst *timed, uint64_t cycle,
                         uint64_t done);

/* Around an instruction's execution: remember its destination, then put the old values back and
 * keep the new ones, then set the cycle at which they arrive. */
struct landing *landing_prepare(struct cycle_engine *engine, const struct resident *resident,
                                const struct timed_inst *timed);
void landing_withhold(struct landing *landing, struct wave *wave);
void landing_schedule(struct resident *resident, struct landing *landing, uint64_t cycle);

/* Tells the wave's program if the instruction reads a register that has yet to land. */
void note_early_reads(const struct resident *resident, const struct timed_inst *timed);

/* Writes the results that have arrived by `cycle`. */
void land_results(struct cycle_engine *engine, struct resident *resident, uint64_t cycle);

#endif
