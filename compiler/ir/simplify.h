/* What the builder and the simplifying pass know about arithmetic. */
#ifndef GCNSIM_COMPILER_IR_SIMPLIFY_H
#define GCNSIM_COMPILER_IR_SIMPLIFY_H

#include "compiler/ir/builder.h"

double ir_float_value(const struct ir_inst *constant);

/* The constant that an arithmetic instruction gives for these operands. Null if one of them is not
 * a constant, or the result is better left to the hardware. */
struct ir_inst *ir_fold(struct ir_shader *shader, const struct ir_inst *inst,
                        struct ir_inst *const *args);

/* A cheaper equivalent by the algebraic rules, or null. */
struct ir_inst *ir_apply_rules(struct ir_builder *b, const struct ir_inst *inst);

/* All that the builder does to an instruction, which need not be in a block. It may reorder the
 * operands. Null if there is nothing simpler. */
struct ir_inst *ir_simplify(struct ir_builder *b, struct ir_inst *inst);

#endif
