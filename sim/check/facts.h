/* What the checker needs to know of each instruction, worked out once for all waves. */
#ifndef GCNSIM_SIM_CHECK_FACTS_H
#define GCNSIM_SIM_CHECK_FACTS_H

#include "base/bits.h"
#include "isa/hazards/counters.h"
#include "isa/hazards/errata.h"
#include "isa/interpolation.h"
#include "isa/lane_mask.h"
#include "sim/check/magnitudes.h"
#include "sim/check/plain.h"
#include "sim/wave/program.h"

/* A function of two bits, a and b: bit (a + 2b) is the result. */
enum truth_table {
    LOGIC_NONE = 0,
    LOGIC_A = 0xa,
    LOGIC_B = 0xc,
    LOGIC_NOT_A = 0xf & ~LOGIC_A,
    LOGIC_NOT_B = 0xf & ~LOGIC_B,
    LOGIC_AND = LOGIC_A & LOGIC_B,
    LOGIC_OR = LOGIC_A | LOGIC_B,
    LOGIC_XOR = LOGIC_A ^ LOGIC_B,
    LOGIC_ANDN1 = LOGIC_NOT_A & LOGIC_B,
    LOGIC_ANDN2 = LOGIC_A & LOGIC_NOT_B,
    LOGIC_ORN1 = LOGIC_NOT_A | LOGIC_B,
    LOGIC_ORN2 = LOGIC_A | LOGIC_NOT_B,
    LOGIC_NAND = 0xf & ~LOGIC_AND,
    LOGIC_NOR = 0xf & ~LOGIC_OR,
    LOGIC_XNOR = 0xf & ~LOGIC_XOR,
};

/* For quickly ruling out that two sets of registers meet: a bit for each number, modulo 64. */
struct register_summary {
    uint64_t sgprs, vgprs;
};

#define EVERY_REGISTER ((struct register_summary){UINT64_MAX, UINT64_MAX})

struct inst_facts {
    const struct gcn_inst *inst;
    const struct inst_facts *next; /* in the code; null at its end */
    struct plain_facts plain;
    const struct plain_run *run;     /* that it starts, or null */
    struct register_summary touched; /* all of them, where only the wave knows which */
    struct gcn_accesses accesses;
    enum gcn_queue queue;
    struct gcn_wait wait;
    bool waits;
    bool is_awaited;                   /* on every path, before its registers are used */
    bool may_overrun;                  /* it names a register beyond the wave's allocation */
    const struct gcn_erratum *erratum; /* or null */

    struct parameter_use parameter;
    bool packs_export; /* two channels to a register */

    enum mask_op mask_op; /* what it does, if its operands are lane masks */

    /* Of bitwise scalar instructions. For those that combine with EXEC, b is EXEC. */
    enum truth_table logic;
    bool combines_exec;

    bool writes_exec, only_clears_exec; /* the latter as a discard does, rather than a branch */
    bool leaves_code;                   /* for an address that is computed, or for a subroutine */
    bool discards;                      /* see paths/discards.h */

    bool guards_early_exit; /* the next instruction ends the wave if this one leaves SCC at 0 */
    bool near_early_exit;   /* it is among the scalar instructions around such a one */
    bool rewakes_quads;     /* an s_wqm follows before any vector instruction */
    uint32_t next_store;    /* the pc of a store or atomic before EXEC next changes, or NO_PC */
};

struct program_facts {
    const struct gcn_target *target;
    const struct inst_facts **at; /* by pc / 4; null where no instruction starts */
    uint32_t words;
    struct wave_grant grant; /* less the SGPRs that VCC takes */
    enum shader_stage stage;
    const struct path_graph *paths; /* null unless it may discard */
    bool may_kill, has_scratch;     /* by its registers */
    bool in_wgp_mode;
    bool may_index;          /* M0 may select registers */
    bool is_free_of_hazards; /* on every path, so that no wave need be followed for them */
    bool misses_no_wait;     /* likewise */
    uint32_t named_sgprs;    /* it writes none from here up, but for VCC, M0 and EXEC */
    const bool *run_breaks;  /* for wave_prepare_guards() */
    uint32_t input_sgprs;    /* that its launch fills: the first so many, and a bit for each VGPR */
    uint64_t input_vgprs;
    magnitude_screen *screen;
    bool only_demotes;         /* as in struct gcn_shader */
    uint32_t unwritten_colors; /* as in struct shader_abi */

    /* For each attribute: whether it is interpolated, and which slots v_interp_mov reads. */
    uint32_t interpolated;
    uint8_t slots_read[MAX_PARAMETERS];
};

const struct program_facts *gather_facts(struct arena *arena, const struct gcn_shader *shader,
                                         const struct wave_program *program);

static inline const struct inst_facts *facts_at(const struct program_facts *facts, uint32_t pc)
{
    return pc % 4 == 0 && pc / 4 < facts->words ? facts->at[pc / 4] : NULL;
}

static inline void summarise_range(struct register_summary *summary, struct gcn_range range)
{
    const uint64_t bits = low_bits(MIN(range.count, 64U));
    const uint32_t first = range.first % 64U;
    *(range.first >= GCN_FIRST_VGPR ? &summary->vgprs : &summary->sgprs) |=
        bits << first | bits >> (64 - first) % 64;
}

static inline void join_summaries(struct register_summary *into, struct register_summary other)
{
    into->sgprs |= other.sgprs;
    into->vgprs |= other.vgprs;
}

static inline bool summaries_meet(struct register_summary a, struct register_summary b)
{
    return (a.sgprs & b.sgprs) | (a.vgprs & b.vgprs);
}

static inline uint32_t pc_after(const struct inst_facts *facts, uint32_t pc)
{
    return pc + 4u * facts->inst->size;
}

/* The instruction that follows one if it branches, or if it does not; NO_PC if there is none. */
uint32_t successor_of(const struct program_facts *program, uint32_t pc, bool is_taken);

/* Whether the code at `pc` ends the wave with no more vector work than an empty export. */
bool only_exits(const struct program_facts *program, uint32_t pc);

/* Whether it is a store or an atomic, and surely not to scratch memory. */
bool writes_shared_memory(const struct program_facts *program, const struct gcn_inst *inst);

/* Whether a range is read only because the instruction keeps part of what it writes. */
bool is_destination(const struct gcn_accesses *accesses, struct gcn_range range);

/* A discard may clear its lanes from EXEC first, and from the other masks in the scalar
 * instructions that follow. Takes those lanes past an instruction that switches `lost` off. */
static inline uint64_t just_cleared_after(const struct inst_facts *facts, uint64_t before,
                                          uint64_t lost)
{
    if (facts->only_clears_exec)
        return before | lost;
    if (facts->inst->op == OP_v_readlane_b32 || facts->inst->op == OP_v_writelane_b32)
        return before; /* the other masks may have been spilled */
    return gcn_op_is_salu(facts->inst->op) && !gcn_op_is(facts->inst->op, GCN_READS_EXEC) &&
                   !facts->writes_exec
               ? before
               : 0;
}

#endif
