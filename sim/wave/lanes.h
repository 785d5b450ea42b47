/* Which lanes and registers an instruction reads when they are not its own. Observers ask these
 * questions before the instruction executes. */
#ifndef GCNSIM_SIM_WAVE_LANES_H
#define GCNSIM_SIM_WAVE_LANES_H

#include "sim/wave/wave.h"

enum { NO_LANE = 0xff };

/* The lane that `lane` takes its data from, whether or not that one is on: under DPP or DPP8, and
 * in v_permlane, v_readlane, v_readfirstlane, ds_swizzle and ds_bpermute. NO_LANE if DPP looks past
 * the end of its row, and `lane` itself for any other instruction. */
uint32_t source_lane(const struct wave *wave, const struct gcn_inst *inst, uint32_t lane);

/* Whether DPP's row and bank masks let the lane write. */
bool dpp_enables(const struct gcn_inst *inst, uint32_t lane);

/* Permutes src[0] as the instruction's DPP says, and gives the lanes that may write. */
uint64_t fetch_dpp(const struct wave *wave, const struct gcn_inst *inst,
                   uint32_t values[WAVE_LANES]);

/* The instruction with the VGPRs that M0 selects, under s_set_gpr_idx_on or in v_movrel*, which
 * becomes a v_mov_b32. A source out of range is v0; if the destination is, the opcode is v_nop. */
struct gcn_inst with_indexed_vgprs(const struct wave *wave, const struct gcn_inst *inst);

/* The same for s_movrels, s_movreld and s_movrelsd_2. */
struct gcn_inst with_indexed_sgprs(const struct wave *wave, const struct gcn_inst *inst);

#endif
