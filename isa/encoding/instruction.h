/* A decoded instruction, the same for every target, and its encoding and decoding. A zeroed
 * gcn_inst has no operands and no modifiers.
 *
 * Slots, by format. What is not listed is absent, and so is whatever LLVM prints as `off`.
 *
 *   SOP1, SOP2, SOPC  dst[0], src[0], src[1]. s_set_gpr_idx_on has its mode in `immediate`,
 *            and s_sendmsg_rtn its message.
 *   SOPK     `immediate`. The register is dst[0] if written, else src[0] (s_cmpk, s_setreg).
 *            s_setreg_imm32_b32 has the literal in src[0].
 *   SOPP     `immediate`. A branch goes to pc + 4 + 4 * (int16_t)immediate.
 *   VOP*     dst[0], src[0..2]. VCC is explicit in every encoding: a comparison's result is dst[0]
 *            (absent for v_cmpx from GFX10 on), a carry out is dst[1], and a carry in or
 *            v_cndmask's mask is src[2]. v_madmk has its literal in src[1], v_madak in src[2].
 *            v_mac and v_fmac have no src[2]: they read dst[0].
 *   VINTRP   dst[0], src[0] = i or j (absent for v_interp_mov_f32), and `interp`. The 16-bit
 *            forms that take a second register have it in src[1].
 *   VINTERP  dst[0], src[0..2] and `interp.wait`. src[0] holds what lds_param_load loaded.
 *   LDSDIR   dst[0] and `interp`.
 *   VOPD     The first operation as in VOP2. The second has dst[1] and `dual`; gcn_dual_half()
 * makes an ordinary instruction of either. DS       dst[0], src[0] = address, src[1] = data0,
 * src[2] = data1, and `ds`. EXP      src[0..3], absent when the channel is off, and `exp`. A
 * compressed export has channels 0 and 1 in src[0] and 2 and 3 in src[1]. SMEM, MUBUF, MTBUF, MIMG,
 * FLAT, GLOBAL, SCRATCH dst[0] = what is loaded, the slots of enum gcn_memory_slot, and `memory`.
 * An atomic has a dst[0] only with `glc`; in SMEM, MUBUF and MIMG it starts where the data does.
 */
#ifndef GCNSIM_ISA_ENCODING_INSTRUCTION_H
#define GCNSIM_ISA_ENCODING_INSTRUCTION_H

#include "isa/opcodes/opcodes.h"

#include <stddef.h>

struct text;

enum { GCN_MAX_DST = 2, GCN_MAX_SRC = 4, GCN_MAX_INST_WORDS = 5, GCN_MAX_ADDRESSES = 13 };

enum gcn_memory_slot {
    GCN_SRC_ADDRESS = 0,  /* VGPRs; absent in SMEM */
    GCN_SRC_RESOURCE = 1, /* the descriptor, SMEM's sbase, or saddr of global_ and scratch_ */
    GCN_SRC_SOFFSET = 2,  /* MUBUF, MTBUF; in SMEM optional, and added to memory.offset */
    GCN_SRC_SAMPLER = 2,  /* MIMG */
    GCN_SRC_DATA = 3,     /* of a store or an atomic */
};

/* The hardware's operand codes. Those below 128 index the scalar register file. GFX11's words
 * have M0 and null the other way round, which only the encoder and decoder see. */
enum {
    GCN_FLAT_SCRATCH = 102, /* before GFX10, which has ordinary SGPRs up to 105 */
    GCN_XNACK_MASK = 104,
    GCN_VCC = 106,
    GCN_VCC_HI = 107,
    GCN_M0 = 124,
    GCN_NULL = 125, /* GFX10: reads zero at any width, and drops writes */
    GCN_EXEC = 126,
    GCN_EXEC_HI = 127,
    GCN_SCALAR_CODES = 128,
    GCN_INLINE_ZERO = 128,
    GCN_SHARED_BASE = 235,
    GCN_SHARED_LIMIT = 236,
    GCN_PRIVATE_BASE = 237,
    GCN_PRIVATE_LIMIT = 238,
    GCN_POPS_EXITING_WAVE_ID = 239,
    GCN_VCCZ = 251,
    GCN_EXECZ = 252,
    GCN_SCC = 253,
    GCN_LDS_DIRECT = 254,
    GCN_LITERAL = 255,
    GCN_FIRST_VGPR = 256,
    GCN_VGPR_COUNT = 256,
};

enum gcn_operand_kind {
    GCN_OPERAND_NONE,
    GCN_OPERAND_SGPR,    /* `index` is a code below 128, so VCC, M0, null and EXEC too */
    GCN_OPERAND_VGPR,    /* `index` counts from v0 */
    GCN_OPERAND_INLINE,  /* `index` is the code; gcn_constant_value() gives the bits */
    GCN_OPERAND_LITERAL, /* gcn_inst.literal */
    GCN_OPERAND_SPECIAL, /* `index` is GCN_SHARED_BASE..GCN_LDS_DIRECT */
};

struct gcn_operand {
    uint8_t kind; /* enum gcn_operand_kind */
    uint8_t index;
    uint8_t dwords;
    bool neg, abs, sext; /* in v_mad_mix and v_fma_mix too; packed maths uses gcn_vop instead */
};

enum gcn_encoding {
    GCN_ENCODING_ANY,    /* to the encoder: the shortest of NATIVE and VOP3 that fits */
    GCN_ENCODING_NATIVE, /* the only one of a non-VALU opcode; 32-bit VOP1, VOP2, VOPC, VINTRP */
    GCN_ENCODING_VOP3,   /* also for opcodes that have nothing shorter */
    GCN_ENCODING_VOP3P,
    GCN_ENCODING_SDWA,
    GCN_ENCODING_DUAL, /* VOPD */
    GCN_ENCODING_DPP,
    GCN_ENCODING_DPP8,
    GCN_ENCODING_COUNT,
};

enum gcn_omod { GCN_OMOD_NONE, GCN_OMOD_MUL2, GCN_OMOD_MUL4, GCN_OMOD_DIV2 };

/* In the masks, bit i is for src[i]. Packed maths normally wants op_sel_hi = 7. Where registers
 * have halves, op_sel picks them in every encoding. */
struct gcn_vop {
    bool clamp;
    uint8_t omod;   /* enum gcn_omod */
    uint8_t op_sel; /* in VOP3, bit 3 is for dst[0]; v_permlane: bit 0 = FI, bit 1 = BOUND_CTRL */
    uint8_t op_sel_hi, neg_lo, neg_hi;
};

enum gcn_dpp_control {
    GCN_DPP_QUAD_PERM = 0x000, /* + two bits a lane */
    GCN_DPP_ROW_SHL = 0x100,   /* + 1..15, like the next two */
    GCN_DPP_ROW_SHR = 0x110,
    GCN_DPP_ROW_ROR = 0x120,
    GCN_DPP_WAVE_SHL = 0x130, /* the wave_ and row_bcast controls end with GFX9 */
    GCN_DPP_WAVE_ROL = 0x134,
    GCN_DPP_WAVE_SHR = 0x138,
    GCN_DPP_WAVE_ROR = 0x13c,
    GCN_DPP_ROW_MIRROR = 0x140,
    GCN_DPP_ROW_HALF_MIRROR = 0x141,
    GCN_DPP_ROW_BCAST15 = 0x142,
    GCN_DPP_ROW_BCAST31 = 0x143,
    GCN_DPP_ROW_SHARE = 0x150, /* + 0..15; GFX10, like the next */
    GCN_DPP_ROW_XMASK = 0x160,
};

struct gcn_dpp {
    uint32_t control; /* enum gcn_dpp_control; for DPP8, three bits a lane */
    uint8_t row_mask, bank_mask;
    bool bound_ctrl;     /* the bit: a source that is out of range or inactive reads zero */
    bool fetch_inactive; /* GFX10 */
    bool wide;           /* GFX11: it extends VOP3, though the opcode has a 32-bit form too */
};

enum gcn_sdwa_select {
    GCN_SDWA_BYTE_0,
    GCN_SDWA_BYTE_1,
    GCN_SDWA_BYTE_2,
    GCN_SDWA_BYTE_3,
    GCN_SDWA_WORD_0,
    GCN_SDWA_WORD_1,
    GCN_SDWA_DWORD,
};

enum gcn_sdwa_unused { GCN_SDWA_PAD, GCN_SDWA_SEXT, GCN_SDWA_PRESERVE };

struct gcn_sdwa {
    uint8_t dst_sel, dst_unused, src_sel[2];
};

enum gcn_interp_parameter { GCN_INTERP_P10, GCN_INTERP_P20, GCN_INTERP_P0 };

struct gcn_interp {
    uint8_t attribute, channel;
    uint8_t parameter; /* of v_interp_mov_f32 */
    bool high;         /* 16-bit forms */
    uint8_t wait;      /* VINTERP's wait_exp, or LDSDIR's wait_vdst */
};

/* The values of those two fields that wait for nothing. */
enum { GCN_NO_EXP_WAIT = 7, GCN_NO_VDST_WAIT = 15 };

struct gcn_dual {
    uint16_t op; /* enum gcn_op */
    struct gcn_operand src[3];
};

struct gcn_ds {
    uint16_t offset0; /* all 16 bits, unless the opcode has GCN_TWO_OFFSETS */
    uint8_t offset1;
    bool gds;
};

enum gcn_image_dim {
    GCN_DIM_1D,
    GCN_DIM_2D,
    GCN_DIM_3D,
    GCN_DIM_CUBE,
    GCN_DIM_1D_ARRAY,
    GCN_DIM_2D_ARRAY,
    GCN_DIM_2D_MSAA,
    GCN_DIM_2D_MSAA_ARRAY,
};

struct gcn_memory {
    int32_t offset; /* bytes */
    bool glc, slc, dlc, tfe;
    bool lds; /* a load goes to LDS, and has no dst[0] */

    /* MUBUF, MTBUF. With both set, the address is the index and then the offset. */
    bool idxen, offen;
    uint8_t format; /* MTBUF: dfmt | nfmt << 4; from GFX10 on, the unified format */

    /* MIMG. Before GFX10 the words do not say how many address VGPRs there are (the descriptor's
     * type does), so the decoder gives the fewest that the opcode can have. */
    uint8_t dmask;
    uint8_t dim; /* enum gcn_image_dim; GFX10 only */
    bool da;     /* before GFX10 only */
    bool unorm, r128, a16, d16, lwe;
    bool nsa; /* GFX10: the addresses after the first are in nsa_vgprs; see gcn_address_vgpr() */
    uint8_t nsa_vgprs[GCN_MAX_ADDRESSES - 1];
};

enum gcn_export_target {
    GCN_EXP_MRT0 = 0,
    GCN_EXP_MRTZ = 8,
    GCN_EXP_NULL = 9,
    GCN_EXP_POS0 = 12,
    GCN_EXP_PRIM = 20,
    GCN_EXP_DUAL_SOURCE0 = 21, /* both sources of the even pixels, and then of the odd ones */
    GCN_EXP_DUAL_SOURCE1 = 22,
    GCN_EXP_PARAM0 = 32,
};

struct gcn_export {
    uint8_t target;
    uint8_t enable; /* the EN field. The encoder works it out from the sources if it is 0. */
    bool compressed, done, valid_mask;
    bool row; /* GFX11: M0 says which row of a mesh shader's outputs it is for */
};

struct gcn_inst {
    enum gcn_op op;
    enum gcn_encoding encoding;
    uint8_t size; /* in words, with the literal; set by the decoder */
    uint16_t immediate;
    uint32_t literal;
    struct gcn_operand dst[GCN_MAX_DST], src[GCN_MAX_SRC];

    struct gcn_vop vop;
    struct gcn_dpp dpp;
    struct gcn_sdwa sdwa;
    struct gcn_interp interp;
    struct gcn_dual dual;
    struct gcn_ds ds;
    struct gcn_memory memory;
    struct gcn_export exp;
};

/* Machine words and text */

/* Returns the number of words; or 0, with the rule that the instruction breaks in *why. */
uint32_t gcn_encode(const struct gcn_target *target, const struct gcn_inst *inst,
                    uint32_t words[GCN_MAX_INST_WORDS], const char **why);

/* False if the `count` words do not start with a whole instruction of the target. Registers of a
 * decoded instruction always lie inside their file, and its encoding is never ANY. */
bool gcn_decode(const struct gcn_target *target, const uint32_t *words, size_t count,
                struct gcn_inst *inst);

/* Appends LLVM's syntax, with no newline. A `label` that is not null stands in for a branch's
 * offset or for a literal. */
void gcn_print(struct text *out, const struct gcn_target *target, const struct gcn_inst *inst);
void gcn_print_labelled(struct text *out, const struct gcn_target *target,
                        const struct gcn_inst *inst, const char *label);
void gcn_print_operand(struct text *out, const struct gcn_target *target,
                       struct gcn_operand operand);

bool gcn_op_has_encoding(const struct gcn_target *target, enum gcn_op op,
                         enum gcn_encoding encoding);

/* Dual issue. Both operations read their sources before either writes. */

static inline uint32_t gcn_operation_count(const struct gcn_inst *inst)
{
    return inst->encoding == GCN_ENCODING_DUAL ? 2 : 1;
}

/* Operation 0 or 1 of a VOPD instruction. Any other instruction is its own operation 0. */
struct gcn_inst gcn_dual_half(const struct gcn_inst *inst, uint32_t half);

/* The two as one VOPD instruction, which gcn_encode() may yet refuse. */
struct gcn_inst gcn_dual_of(const struct gcn_inst *x, const struct gcn_inst *y);

/* Exports */

static inline bool gcn_is_dual_source_export(const struct gcn_export *fields)
{
    return fields->target == GCN_EXP_DUAL_SOURCE0 || fields->target == GCN_EXP_DUAL_SOURCE1;
}

/* Whether its EXEC says which pixels survive. With no vm bit, that of every pixel export does. */
static inline bool gcn_export_has_valid_mask(const struct gcn_target *target,
                                             const struct gcn_export *fields)
{
    return target->has_export_flags
               ? fields->valid_mask
               : fields->target <= GCN_EXP_NULL || gcn_is_dual_source_export(fields);
}

/* Operands */

static inline struct gcn_operand gcn_sgpr(uint32_t code, uint32_t dwords)
{
    return (struct gcn_operand){
        .kind = GCN_OPERAND_SGPR, .index = (uint8_t)code, .dwords = (uint8_t)dwords};
}

static inline struct gcn_operand gcn_vgpr(uint32_t index, uint32_t dwords)
{
    return (struct gcn_operand){
        .kind = GCN_OPERAND_VGPR, .index = (uint8_t)index, .dwords = (uint8_t)dwords};
}

/* The VGPR that holds dword `i` of an image instruction's address. */
static inline uint32_t gcn_address_vgpr(const struct gcn_inst *inst, uint32_t i)
{
    return inst->memory.nsa && i > 0 ? inst->memory.nsa_vgprs[i - 1]
                                     : inst->src[GCN_SRC_ADDRESS].index + i;
}

/* In bytes, like `pc`. */
static inline uint32_t gcn_branch_target(const struct gcn_inst *inst, uint32_t pc)
{
    return pc + 4 + 4 * (uint32_t)(int16_t)inst->immediate;
}

/* The code of the inline constant that gives these bits in an operand of the type, or 0. */
uint32_t gcn_inline_code(enum gcn_type type, uint64_t bits);
uint64_t gcn_inline_value(enum gcn_type type, uint32_t code);
bool gcn_is_inline_code(uint32_t code);

/* Makes src[slot] a constant, inline if it can be; inst->op must be set. False if the bits fit no
 * literal, or the instruction has another one. */
bool gcn_set_constant(struct gcn_inst *inst, uint32_t slot, uint64_t bits);
bool gcn_set_literal(struct gcn_inst *inst, uint32_t slot, uint32_t literal);

/* The bits of an inline or literal src[slot], before neg and abs. */
uint64_t gcn_constant_value(const struct gcn_inst *inst, uint32_t slot);

/* The sizes that the modifiers give a buffer or image instruction's operands. */
uint32_t gcn_result_dwords(const struct gcn_target *target, const struct gcn_inst *inst);
uint32_t gcn_data_dwords(const struct gcn_target *target, const struct gcn_inst *inst);
uint32_t gcn_image_address_dwords(const struct gcn_target *target, const struct gcn_inst *inst);

/* s_waitcnt */

enum { GCN_NO_WAIT = 0xff };

/* A count that the field cannot hold packs as, and the field's maximum unpacks as, GCN_NO_WAIT. */
struct gcn_waitcnt {
    uint8_t vm, exp, lgkm;
};

uint16_t gcn_waitcnt_pack(const struct gcn_target *target, struct gcn_waitcnt counts);
struct gcn_waitcnt gcn_waitcnt_unpack(const struct gcn_target *target, uint16_t immediate);

/* The fields of s_waitcnt_depctr. A field of all ones waits for nothing. */
enum { GCN_DEPCTR_SA_SDST = 0x1, GCN_DEPCTR_VM_VSRC = 0x1c, GCN_DEPCTR_VA_VDST = 0xf000 };

/* s_delay_alu names what the next instruction depends on, and what one a few further on does. */
enum gcn_delay {
    GCN_DELAY_NONE = 0,
    GCN_DELAY_VALU = 1,           /* + 0..3 vector instructions in between */
    GCN_DELAY_TRANSCENDENTAL = 5, /* + 0..2 transcendental ones */
    GCN_DELAY_SALU = 9,           /* + 0..2 further cycles */
};

enum { GCN_DELAY_SKIP_SHIFT = 4, GCN_DELAY_SECOND_SHIFT = 7, GCN_DELAY_MAX_SKIP = 5 };

/* The messages that GFX11 adds for shaders. */
enum { GCN_MESSAGE_DEALLOC_VGPRS = 3, GCN_MESSAGE_GET_REALTIME = 0x83 };

/* Registers touched */

/* `first` is an operand code: a scalar register, GCN_SCC, or GCN_FIRST_VGPR + n. */
struct gcn_range {
    uint16_t first;
    uint8_t count;
    bool implicit;
};

struct gcn_accesses {
    uint32_t read_count, write_count;
    struct gcn_range reads[24], writes[6];
};

/* Every register read and written, with EXEC, M0, VCC and SCC where they are implied, and dst[0]
 * among the reads when part of it survives. Relative addressing (s_movrel...) lists the base. */
void gcn_list_accesses(const struct gcn_target *target, const struct gcn_inst *inst,
                       struct gcn_accesses *accesses);

static inline bool gcn_ranges_overlap(struct gcn_range a, struct gcn_range b)
{
    return a.first < b.first + b.count && b.first < a.first + a.count;
}

static inline bool gcn_range_meets_any(struct gcn_range range, const struct gcn_range *others,
                                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (gcn_ranges_overlap(range, others[i]))
            return true;
    return false;
}

#endif
