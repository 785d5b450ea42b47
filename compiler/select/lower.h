/* Rewrites the IR into the operations that selection has instructions for. Working on the IR lets
 * the optimiser clean up afterwards. */
#ifndef GCNSIM_COMPILER_SELECT_LOWER_H
#define GCNSIM_COMPILER_SELECT_LOWER_H

#include "compiler/ir/builder.h"
#include "compiler/options.h"
#include "compiler/select/rules.h"

/* Returns whether it changed anything. */
bool lower_for_target(struct ir_shader *shader, const struct pipeline_state *state,
                      const struct gcn_target *target);

static inline uint32_t workgroup_lanes(const struct ir_modes *modes)
{
    return modes->workgroup_size[0] * modes->workgroup_size[1] * modes->workgroup_size[2];
}

/* The bits of the value that changes nothing when combined by `op`. */
uint64_t reduction_identity(enum ir_op op, uint32_t bits);

/* The parts, each as an ir_rewriter. */

struct lowering {
    const struct gcn_target *target;
    const struct select_rules *rules;
    const struct pipeline_state *state;
};

struct ir_inst *lower_arithmetic(struct ir_builder *b, struct ir_inst *inst);
struct ir_inst *lower_input(struct ir_builder *b, struct ir_inst *inst,
                            const struct lowering *lowering);
struct ir_inst *lower_image(struct ir_builder *b, struct ir_inst *inst,
                            const struct lowering *lowering);

/* A quotient or a remainder, of 32 or 64 bits. */
struct ir_inst *build_division(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                               struct ir_inst *y);

/* Of 64-bit integers. The product is unsigned. */
struct ir_inst *build_wide_product_high(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y);
struct ir_inst *build_wide_to_double(struct ir_builder *b, struct ir_inst *x, bool is_signed);
struct ir_inst *build_double_to_wide(struct ir_builder *b, struct ir_inst *x, bool is_signed);

#endif
