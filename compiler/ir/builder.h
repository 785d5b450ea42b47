/* Adds instructions to the IR. What comes back may be a constant or an older value, since the
 * builder simplifies as it goes: never change an arithmetic result's fields afterwards. */
#ifndef GCNSIM_COMPILER_IR_BUILDER_H
#define GCNSIM_COMPILER_IR_BUILDER_H

#include "compiler/ir/ir.h"

struct ir_builder {
    struct ir_shader *shader;
    struct ir_block *block;
    struct ir_inst *before; /* null for the end of the block */

    /* Stamped on what is built. */
    uint32_t line, spirv_id;
    bool exact;
};

struct ir_builder ir_builder_at_end(struct ir_shader *shader, struct ir_block *block);

/* Takes the line, the id and the exactness from `inst`. */
struct ir_builder ir_builder_before(struct ir_shader *shader, struct ir_inst *inst);

/* Builds a copy of `model`, from op, bits, components, flags, index, offset and the operands.
 * `bits` is needed only where the table says GIVEN, and no `components` means one:
 *
 *     IR_BUILD(b, .op = IR_LOAD_SHARED, .bits = 32, .components = 4, IR_ARGS(address))
 */
struct ir_inst *ir_build(struct ir_builder *b, const struct ir_inst *model);

#define IR_BUILD(b, ...) ir_build((b), &(struct ir_inst){__VA_ARGS__})
#define IR_ARGS(...)                           \
    .args = (struct ir_inst *[]){__VA_ARGS__}, \
    .arg_count = sizeof((struct ir_inst *[]){__VA_ARGS__}) / sizeof(struct ir_inst *)

/* Any operation that needs no size and no attribute. */
struct ir_inst *ir_op1(struct ir_builder *b, enum ir_op op, struct ir_inst *x);
struct ir_inst *ir_op2(struct ir_builder *b, enum ir_op op, struct ir_inst *x, struct ir_inst *y);
struct ir_inst *ir_op3(struct ir_builder *b, enum ir_op op, struct ir_inst *x, struct ir_inst *y,
                       struct ir_inst *z);

/* `y` becomes a constant of x's size, or of 32 bits for a shift. */
struct ir_inst *ir_op_int(struct ir_builder *b, enum ir_op op, struct ir_inst *x, uint64_t y);
struct ir_inst *ir_op_float(struct ir_builder *b, enum ir_op op, struct ir_inst *x, double y);

/* A resizing to the size that `x` has gives `x`. */
struct ir_inst *ir_convert(struct ir_builder *b, enum ir_op op, uint32_t bits, struct ir_inst *x);

struct ir_inst *ir_int(struct ir_builder *b, uint32_t bits, uint64_t value);
struct ir_inst *ir_float(struct ir_builder *b, uint32_t bits, double value);
struct ir_inst *ir_u32(struct ir_builder *b, uint32_t value);
struct ir_inst *ir_bool(struct ir_builder *b, bool value);

/* A scalar counts as a vector of one, both ways. */
struct ir_inst *ir_vector(struct ir_builder *b, struct ir_inst *const *parts, uint32_t count);
struct ir_inst *ir_extract(struct ir_builder *b, struct ir_inst *vector, uint32_t component);

struct ir_inst *ir_system_value(struct ir_builder *b, enum ir_system_value value,
                                uint32_t component);
struct ir_inst *ir_descriptor(struct ir_builder *b, const struct descriptor_slot *slot,
                              struct ir_inst *element, bool non_uniform);

/* A null `element` is element 0. */
struct ir_inst *ir_load_local(struct ir_builder *b, uint32_t local, struct ir_inst *element);
void ir_store_local(struct ir_builder *b, uint32_t local, struct ir_inst *element,
                    struct ir_inst *value);

/* Control flow. Ending a block adds its leave or continue, unless it already ends in a jump.
 * ir_begin_else() may be left out. Nothing may be built between a jump and the end of its block. */
struct ir_inst *ir_begin_if(struct ir_builder *b, struct ir_inst *condition);
void ir_begin_else(struct ir_builder *b, struct ir_inst *branch);
void ir_end_if(struct ir_builder *b, struct ir_inst *branch);
struct ir_inst *ir_begin_loop(struct ir_builder *b);
void ir_end_loop(struct ir_builder *b, struct ir_inst *loop);
struct ir_inst *ir_jump(struct ir_builder *b, enum ir_op op);

static inline bool ir_has_jumped(const struct ir_builder *b)
{
    return !b->before && b->block->last && ir_has_trait(b->block->last, IR_ENDS_BLOCK);
}

/* The phi of an if that has been ended. */
struct ir_inst *ir_if_phi(struct ir_builder *b, struct ir_inst *branch, struct ir_inst *if_true,
                          struct ir_inst *if_false);

/* Ends the shader. Until then a scalar may also be used out of its scope, by a lane that is sure
 * to have computed it in this trip of every loop around both: this routes it through a local. */
void ir_finish(struct ir_builder *b);

/* Offers each instruction and phi in program order, its operands up to date and the builder just
 * before it (for a phi, where its join leads). `rewrite` returns the value that replaces it, the
 * instruction itself if it changed or removed it, or null. What it builds is not offered.
 * Returns whether anything changed. */
typedef struct ir_inst *ir_rewriter(struct ir_builder *b, struct ir_inst *inst, void *context);
bool ir_rewrite(struct ir_shader *shader, ir_rewriter *rewrite, void *context);

#endif
