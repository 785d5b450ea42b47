/* One wave, and the two ways to execute it: to its end, or an instruction at a time.
 * Both give the same bits.
 *
 *     wave_init(wave);                       once; a wave is large, and is meant to be reused
 *     wave->memory = ...;                    whatever surrounds it
 *     wave_start(wave, program, inputs);     then load the input registers and EXEC
 *     if (wave_run(wave, limit) != WAVE_ENDED) wave_report(wave, diag);
 *
 * Every result is in its register when the instruction returns, so waits do nothing here. An
 * engine that models time holds a result back by saving and restoring registers around a step. */
#ifndef GCNSIM_SIM_WAVE_WAVE_H
#define GCNSIM_SIM_WAVE_WAVE_H

#include "base/bits.h"
#include "base/diag.h"
#include "isa/lane_mask.h"
#include "sim/wave/mode.h"
#include "sim/wave/program.h"
#include "sim/wave/workspace.h"

/* Of the largest wave, so of any. */
#define WAVE_ALL_LANES UINT64_MAX

/* What a register holds before anything writes it. */
#define WAVE_FRESH_BITS UINT32_C(0xdeadbeef)

/* Where flat addresses reach LDS and scratch memory, as the high half of an address. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

enum {
    WAVE_EXPORT_TARGETS = 64,
    WAVE_SPARE_VGPRS = 16, /* an image address of unknown length may be read past v255 */
    WAVE_REASON_SIZE = 160,
    WAVE_PARAMETER_BYTES = 48, /* of an attribute of a primitive in LDS: P0, P10, P20, each xyzw */
};

enum wave_status {
    WAVE_RUNNING,
    WAVE_AT_BARRIER, /* running or stepping it again passes the barrier */
    WAVE_ENDED,
    WAVE_HUNG, /* reached its limit of instructions */
    WAVE_FAULTED,
    WAVE_UNSUPPORTED,
};

/* The machine's state. It holds no pointers, so a copy is a snapshot. */
struct wave_state {
    _Alignas(64) uint32_t sgpr[GCN_SCALAR_CODES]; /* by operand code: VCC, M0 and EXEC too */
    uint32_t scc;
    uint32_t mode;
    uint32_t flat_scratch[2]; /* from GFX10 on, where it is no longer an SGPR pair */
    uint32_t pc; /* in bytes from the start of the code; after a failure, of its instruction */
    enum wave_status status;
    uint64_t instructions; /* executed so far */
    _Alignas(64) uint32_t vgpr[GCN_VGPR_COUNT + WAVE_SPARE_VGPRS][WAVE_LANES];
};

/* Channel c of a compressed export is half c % 2 of values[c / 2]. Only the channels in `enable`
 * and the lanes in `lanes` mean anything. */
struct wave_export {
    _Alignas(64) uint32_t values[4][WAVE_LANES];
    uint64_t lanes;
    uint8_t enable;
    bool compressed;
};

/* What a wave has exported. Exports to one target add up, and the later wins where they meet. */
struct wave_exports {
    struct wave_export targets[WAVE_EXPORT_TARGETS]; /* by enum gcn_export_target */
    uint64_t written;     /* a bit for each of `targets` that means anything */
    uint64_t valid_lanes; /* EXEC at the last export with vm */
    bool has_valid_mask, done;
    bool primitive_done;              /* which `done` leaves out */
    uint32_t allocations, allocation; /* how many GS_ALLOC_REQ it sent, and M0 at the last */
    uint32_t next_part; /* where the first part of a merged wave jumped to, once it is `done` */
};

/* What every wave uses lies together in the middle, since the cycle engine has thousands. */
struct wave {
    struct wave_exports exports;
    char reason[WAVE_REASON_SIZE];

    /* Set by whoever launches the wave, and left alone by wave_start(). */
    const struct gpu_memory *memory;
    struct memory_unit *memory_unit;
    uint64_t border_table; /* of custom border colours; 0 for none */
    uint8_t *lds;          /* the allocation of the wave or its workgroup */
    uint32_t lds_size;
    struct wave_emissions
        *emissions; /* null unless it has lanes of a geometry shader without NGG */

    const struct wave_program *program;
    const struct gcn_target *target;
    lane_mask all_lanes; /* of its wave size */
    uint32_t used_vgprs; /* the program touches none from here up, and they hold anything */
    struct wave_workspace work;
    struct wave_state state;
    struct wave_rows rows;
};

/* Executes one instruction that another unit implements. */
typedef void wave_handler(struct wave *wave, const struct gcn_inst *inst);

void wave_init(struct wave *wave);

/* Puts the wave at the start of a program, with fresh registers, every lane on, and nothing
 * exported. The caller may then write the first `input_vgprs` VGPRs and any scalar register. */
void wave_start(struct wave *wave, const struct wave_program *program, uint32_t input_vgprs);

/* Runs until the status is no longer WAVE_RUNNING. A wave hangs at the first branch that it takes
 * backwards once state.instructions has reached `limit`. */
enum wave_status wave_run(struct wave *wave, uint64_t limit);

/* Executes the instruction at state.pc, under the same limit. */
enum wave_status wave_step(struct wave *wave, uint64_t limit);

/* The same, but it may go on through a straight run of arithmetic and waits, of which only the last
 * can write EXEC. Returns how many instructions that was. */
uint32_t wave_step_block(struct wave *wave, uint64_t limit);

/* A hint that the wave is about to run again after many others. */
void wave_prefetch(const struct wave *wave);

/* The instruction at state.pc, or null if there is none; the next step then faults. */
const struct gcn_inst *wave_next_inst(const struct wave *wave);

/* For a handler: stops the wave as WAVE_FAULTED or WAVE_UNSUPPORTED once the handler returns. The
 * first reason stands. It need not name the instruction. */
void wave_stop(struct wave *wave, enum wave_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Records why a wave hung, faulted or was refused, with the pc and the instruction. Never throws,
 * and returns false. */
bool wave_report(const struct wave *wave, struct diag *diag);

static inline void use_host_mode(struct wave *wave, uint32_t host_mode)
{
    if (wave->work.host_mode != host_mode) {
        wave->work.host_mode = host_mode;
        set_host_mode(host_mode);
    }
}

static inline uint64_t wave_sgpr_pair(const struct wave *wave, uint32_t code)
{
    uint64_t value;
    memcpy(&value, &wave->state.sgpr[code], sizeof value);
    return value;
}

static inline void wave_set_sgpr_pair(struct wave *wave, uint32_t code, uint64_t value)
{
    memcpy(&wave->state.sgpr[code], &value, sizeof value);
}

/* In wave32 the next register is no part of a mask, even if it is exec_hi or vcc_hi. */
static inline lane_mask wave_mask(const struct wave *wave, uint32_t code)
{
    return wave_sgpr_pair(wave, code) & wave->all_lanes;
}

static inline lane_mask wave_exec(const struct wave *wave)
{
    return wave_mask(wave, GCN_EXEC);
}

/* For choosing a quicker path: it may miss a wave32 that keeps something in exec_hi. */
static inline bool wave_has_all_lanes_on(const struct wave *wave)
{
    return wave_sgpr_pair(wave, GCN_EXEC) == wave->all_lanes;
}

static inline void wave_set_exec(struct wave *wave, lane_mask exec)
{
    wave_set_sgpr_pair(wave, GCN_EXEC, exec & wave->all_lanes);
}

/* Derivatives read all four pixels of a quad, so one live lane wakes its three neighbours. */
static inline uint64_t whole_quads(uint64_t lanes)
{
    lanes |= lanes >> 1;
    lanes |= lanes >> 2;
    return (lanes & UINT64_C(0x1111111111111111)) * 0xf;
}

/* The low 32 bits of src[slot], which is not a VGPR, before any modifier. Absent, it reads 0. */
uint32_t wave_scalar_source(const struct wave *wave, const struct gcn_inst *inst, uint32_t slot);

#endif
