/* The words of the IR's text form, shared by its printer and its parser. */
#ifndef GCNSIM_COMPILER_IR_NAMES_H
#define GCNSIM_COMPILER_IR_NAMES_H

#include "compiler/ir/ir.h"

/* Each list ends with null. */
extern const char *const ir_flag_names[]; /* by bit */
extern const char *const ir_descriptor_names[];
extern const char *const ir_dimension_names[];
extern const char *const ir_system_value_names[];

/* The instruction alone, its operands named by their ids. */
void ir_print_inst(struct text *out, const struct ir_inst *inst);

#endif
