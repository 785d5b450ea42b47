/* What a machine instruction does besides computing its destinations from its sources. */
#ifndef GCNSIM_COMPILER_MACHINE_EFFECTS_H
#define GCNSIM_COMPILER_MACHINE_EFFECTS_H

#include "compiler/machine/machine.h"

/* State that is not a virtual register. Exports count as writes of memory. */
enum mir_state {
    STATE_SCC = 1 << 0,
    STATE_EXEC = 1 << 1,
    STATE_M0 = 1 << 2,
    STATE_MEMORY = 1 << 3,
    STATE_FLOW = 1 << 4, /* written by whatever nothing may be moved across; read by all */
};

struct mir_effects {
    uint32_t reads, writes; /* sets of enum mir_state */
};

struct mir_effects mir_effects(const struct mir_inst *inst);

/* Loads, in the order in which one usually feeds the next. */
enum mir_load { NOT_A_LOAD, LOAD_DESCRIPTOR, LOAD_SCALAR, LOAD_VECTOR, LOAD_SHARED };

enum mir_load mir_load_kind(const struct mir_inst *inst);

/* The operands that an instruction reads: its sources, then those that go without saying. */
enum { MIR_READ_OF_DST = MIR_MAX_SRC, MIR_READ_OF_VCC, MIR_MAX_READS };

struct mir_operand mir_implicit_read(const struct mir_inst *inst, uint32_t index);

static inline struct mir_operand mir_read(const struct mir_inst *inst, uint32_t index)
{
    return index < MIR_MAX_SRC ? inst->src[index] : mir_implicit_read(inst, index);
}

/* The lane mask that the 32-bit encoding of a vector instruction wants in VCC, if any. */
struct mir_operand mir_mask_operand(const struct mir_inst *inst);

static inline bool mir_is(const struct mir_inst *inst, enum gcn_op op)
{
    return inst->kind == MIR_HARDWARE && inst->gcn.op == op;
}

/* Adds an instruction to a list, with the source position of `origin`, and returns it. */
struct mir_inst *mir_insert(struct mir_program *program, mir_inst_list *list,
                            const struct mir_inst *origin, const struct mir_inst *inst);

/* The same, for code that already has its registers. */
void mir_insert_lowered(struct mir_program *program, mir_inst_list *list,
                        const struct mir_inst *origin, const struct gcn_inst *inst);

/* Throws, showing an instruction that an earlier pass should never have made. */
_Noreturn void mir_refuse(const struct mir_program *program, const struct mir_inst *inst,
                          const char *rule);

#endif
