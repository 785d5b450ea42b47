#include "sim/wave/kernel/guard.h"

#include "isa/opcodes/functions.h"

static void keep_largest(struct lanes *largest, struct lanes value)
{
    const struct lanes magnitude = add(value, value);
    *largest = largest->kernel ? max_u32(*largest, magnitude) : magnitude;
}

/* What a VGPR held before the node `end`, if the kernel has read or written it by then. */
static struct lanes value_before(struct kernel *kernel, uint32_t vgpr, uint32_t end)
{
    for (uint32_t i = kernel->count; i-- > 0;) {
        const struct node *node = &kernel->nodes[i];
        if (node->value == vgpr_offset(vgpr) && node->kind == NODE_ROW)
            return (struct lanes){kernel, i};
        if (node->value == vgpr_offset(vgpr) && node->kind == NODE_STORE && i < end)
            return (struct lanes){kernel, node->in[0]};
    }
    return kernel_read(kernel, NODE_ROW, vgpr_offset(vgpr));
}

void guard_instruction(struct guard *guard, struct kernel *kernel, const struct gcn_inst *inst,
                       uint32_t first)
{
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    for (uint32_t slot = 0; gcn_function_of(inst->op) == GCN_FN_PACK_HALVES && slot < 2; slot++)
        if (inst->src[slot].kind == GCN_OPERAND_VGPR)
            keep_largest(&guard->packed, value_before(kernel, inst->src[slot].index, first));
    if (inst->dst[0].kind == GCN_OPERAND_VGPR && info->dst[0] == GCN_TYPE_F32)
        keep_largest(&guard->results, value_before(kernel, inst->dst[0].index, kernel->count));
}

void finish_guard(const struct guard *guard, struct kernel *kernel)
{
    struct lanes flags = {0};
    if (guard->results.kernel)
        flags = le_u32(u32(2u * FLOAT_INFINITY), guard->results);
    if (guard->packed.kernel)
        flags = bit_or(le_u32(u32(2u * FLOAT_HALF_OVERFLOW), guard->packed), flags);
    if (flags.kernel)
        kernel_write(kernel, NODE_STORE_MASK, WORK_OFFSET(non_finite_lanes), flags);
}
