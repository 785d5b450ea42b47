/* The inside of a decoded program: an array of steps, one an instruction, each of which knows the
 * function that executes it and has its operands resolved. */
#ifndef GCNSIM_SIM_WAVE_STEP_H
#define GCNSIM_SIM_WAVE_STEP_H

#include "sim/wave/grant.h"
#include "sim/wave/kernel/x86.h"
#include "sim/wave/unwatched.h"
#include "sim/wave/vector/lower.h"
#include "sim/wave/wave.h"

#define NO_STEP UINT32_MAX

struct step;

/* Gives the step to execute next; or null, to have the run loop look at the wave's status and
 * mode before it carries on with the step that follows. */
typedef const struct step *step_function(struct wave *wave, const struct step *step);

/* Reads as (the register at `offset` & mask) | constant, which needs no branch. */
struct scalar_source {
    uint64_t mask, constant;
    uint32_t offset;
};

struct scalar_operands {
    struct scalar_source sources[2];
    uint32_t destination; /* an offset in the wave, like those of the sources */
};

/* A run of vector instructions as host code, or on the portable path as one kernel. */
struct translated_block {
    host_function *functions[HOST_VARIANTS]; /* HOST_ONE_PRIMITIVE only if it interpolates */
    union {
        const void *constants;
        const struct kernel *kernel;
    };
    uint32_t attributes; /* it interpolates none from here up */

    /* Scalar instructions from among them, which can just as well come first. */
    uint32_t hoisted_count;
    const struct step *hoisted;
};

struct step {
    step_function *run;
    uint32_t instructions; /* more than 1 where it stands for the steps that follow it too */
    uint32_t pc;
    const struct gcn_inst *inst; /* null where the words are no instruction */
    union {
        struct scalar_operands scalar;
        int32_t distance; /* of a branch, in steps */
        struct kernel kernel;
        wave_handler *handler;
        struct translated_block block;
    };
};

/* The first steps of a program, which wave_pass_preamble() may skip. */
struct preamble {
    uint32_t steps, sgpr_end;
    uint32_t written[PREAMBLE_SGPRS]; /* all ones or 0 */
};

struct wave_program {
    const struct gcn_target *target;
    enum simd_path path;
    uint64_t address;
    uint32_t mode; /* MODE at the start, which the kernels were built for */
    uint32_t host_mode;
    uint32_t vgprs; /* it touches none from here up */
    bool writes_memory, is_ngg;
    bool is_first_part, sends_gs_messages;
    struct wave_grant grant;

    uint32_t word_count, step_count;
    uint32_t *step_at_word;
    const struct gcn_inst **as_written; /* by step, whose own is confined to the grant */
    struct step *steps;                 /* and one more, which faults */
    struct translation *translations;   /* by enum stride */
    struct preamble preamble;
};

void find_preamble(struct wave_program *program, uint32_t user_sgprs);

/* The work of wave_start(), and of wave_pass_preamble() where it has results. */
SIMD_DECLARE(void, start_wave,
             (struct wave * wave, const struct wave_program *program, uint32_t input_vgprs));
SIMD_DECLARE(void, repeat_preamble, (struct wave * wave, const struct preamble_results *results));

/* The index of the step at `pc`, or NO_STEP. The end of the code has one. */
static inline uint32_t step_index_at(const struct wave_program *program, uint32_t pc)
{
    return pc % 4 || pc / 4 > program->word_count ? NO_STEP : program->step_at_word[pc / 4];
}

static inline bool lane_is_set(uint64_t mask, uint32_t lane)
{
    return mask >> lane & 1;
}

/* All 64 bits of src[slot]; see wave_scalar_source(). */
uint64_t wave_scalar_source64(const struct wave *wave, const struct gcn_inst *inst, uint32_t slot);

/* Writes dst[0], a scalar register or a pair. */
void write_scalar_result(struct wave *wave, const struct gcn_inst *inst, uint64_t value);

/* A dword of LDS, or 0 past the allocation. */
static inline uint32_t lds_dword(const struct wave *wave, uint32_t address)
{
    uint32_t value = 0;
    if ((uint64_t)address + sizeof value <= wave->lds_size)
        memcpy(&value, wave->lds + address, sizeof value);
    return value;
}

/* Whether the step is scalar arithmetic on the registers in its `scalar`, and on SCC alone. */
bool is_plain_scalar(const struct step *step);

step_function run_nothing, run_parameter_load, run_vector;
SIMD_DECLARE(step_function, run_export, );

/* Each gives the function for step->inst and fills in what that needs; or null, if the
 * instruction is not one of its own. */
step_function *decode_scalar(struct step *step);
step_function *decode_control(const struct wave_program *program, struct step *step);
step_function *decode_lane_move(const struct step *step);
step_function *decode_lds(const struct step *step);
step_function *decode_vector(struct arena *arena, const struct wave_program *program,
                             struct step *step);

/* Executes a vector instruction that has no ready kernel, as its registers or the mode have been
 * decided at run time. */
void execute_vector(struct wave *wave, const struct gcn_inst *inst);

/* The same, for the registers that s_set_gpr_idx_on selects. */
void execute_indexed(struct wave *wave, const struct gcn_inst *inst);

#endif
