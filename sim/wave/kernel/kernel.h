/* A kernel is what a vector instruction does to each lane, as a short list of primitives.
 *
 * Instructions are turned into kernels when they are decoded, with their modifiers and the float
 * mode built in. That is the one place where their meaning is stated. A hot kernel is joined with
 * its neighbours, and translated to host code where that is possible. Otherwise it is interpreted,
 * a primitive at a time over 64 lanes. */
#ifndef GCNSIM_SIM_WAVE_KERNEL_KERNEL_H
#define GCNSIM_SIM_WAVE_KERNEL_KERNEL_H

#include "sim/wave/mode.h"
#include "sim/wave/wave.h"

/* More than any one instruction needs. */
enum { INSTRUCTION_NODES = 256 };

/* The most in a kernel of several instructions. */
enum { BLOCK_NODES = 3 * INSTRUCTION_NODES };

/* An offset is in bytes from the start of struct wave. */
enum node_kind {
    NODE_CONSTANT,   /* `value` in every lane */
    NODE_SCALAR,     /* the dword at offset `value` in every lane */
    NODE_ROW,        /* the 64 dwords at offset `value` */
    NODE_MASK,       /* the lane mask at offset `value`, each bit spread over its lane */
    NODE_PARAMETER,  /* the dword at `value` % 48 in the parameters of attribute `value` / 48 */
    NODE_STORE,      /* writes in[0] to the row at offset `value`, in the lanes of EXEC */
    NODE_STORE_MASK, /* packs in[0] to the lane mask at offset `value`, with 0 outside EXEC */
    NODE_PER_LANE,   /* has evaluate_per_lane() work on the workspace's rows */
#define PRIMITIVE(name, ...) NODE_##name,
#include "sim/wave/kernel/primitives.def"
#undef PRIMITIVE
    NODE_KIND_COUNT
};

/* Where the interpreter keeps a node's lanes. */
struct row_plan {
    uint16_t row;
    bool has_row : 1;            /* a register or a uniform value may need none */
    bool has_uniform_second : 1; /* of two inputs, which it takes without a row */
    bool is_stored_next : 1;     /* and with all lanes on, it can go straight to that register */
};

struct node {
    uint16_t kind;
    uint16_t in[3]; /* earlier nodes */
    uint32_t value;
    struct row_plan plan; /* zeros until plan_rows() */
};

struct kernel {
    struct node *nodes;
    uint32_t count, capacity;
    uint32_t wave_size;
    uint32_t host_mode;  /* that it must run in */
    bool needs_dpp;      /* it reads the workspace's dpp_values and dpp_lanes */
    bool needs_specials; /* it reads the workspace's special_sources */
    bool is_interpreted; /* it cannot be translated, or joined to what came before */
};

uint32_t node_input_count(enum node_kind kind);

/* Drops the nodes that nothing needs, and the stores that later ones overwrite. */
void prune_kernel(struct kernel *kernel);

/* More than any one instruction needs at once. */
enum { KERNEL_ROWS = 128 };

/* Makes a pruned kernel ready to be interpreted. False if it needs more rows than there are. */
bool plan_rows(struct kernel *kernel);

/* Under the kernel's host mode. `inst` is needed if it is the kernel of one instruction. */
SIMD_DECLARE(void, interpret_kernel,
             (struct wave * wave, const struct kernel *kernel, const struct gcn_inst *inst));

struct parameter_layout parameter_layout_of(uint32_t m0);

static inline const struct parameter_layout *wave_parameters(struct wave *wave)
{
    if (wave->work.parameters.m0 != wave->state.sgpr[GCN_M0])
        wave->work.parameters = parameter_layout_of(wave->state.sgpr[GCN_M0]);
    return &wave->work.parameters;
}

#define WORK_OFFSET(member) ((uint32_t)offsetof(struct wave, work.member))
#define ROWS_OFFSET(member) ((uint32_t)offsetof(struct wave, rows.member))

enum { ROW_BYTES = WAVE_LANES * sizeof(uint32_t) };

static inline uint32_t vgpr_offset(uint32_t index)
{
    return (uint32_t)offsetof(struct wave, state.vgpr) + index * ROW_BYTES;
}

/* Past every VGPR for a row of the workspace. */
static inline uint32_t vgpr_at_offset(uint32_t offset)
{
    return (offset - vgpr_offset(0)) / ROW_BYTES;
}

static inline uint32_t sgpr_offset(uint32_t code)
{
    return (uint32_t)(offsetof(struct wave, state.sgpr) + code * sizeof(uint32_t));
}

static inline bool offsets_overlap(uint32_t a, uint32_t a_size, uint32_t b, uint32_t b_size)
{
    return MAX(a, b) < MIN(a + a_size, b + b_size);
}

/* How many bytes of scalar registers a node of this kind touches, from its `value` on. */
static inline uint32_t sgpr_bytes(const struct kernel *kernel, enum node_kind kind)
{
    const bool is_mask = kind == NODE_MASK || kind == NODE_STORE_MASK;
    return kind == NODE_SCALAR ? 4 : is_mask ? kernel->wave_size / 8 : 0;
}

static inline uint32_t scalar_destination_offset(struct gcn_operand operand)
{
    const bool is_written = operand.kind == GCN_OPERAND_SGPR && operand.index != GCN_NULL;
    return is_written ? sgpr_offset(operand.index) : WORK_OFFSET(null_destination);
}

#endif
