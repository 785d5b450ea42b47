/* Scalar loads, and the descriptors that come through them. A descriptor is loaded where it is
 * first needed, and kept for as long as that block is in scope. */
#include "isa/state/descriptors.h"
#include "compiler/select/selector.h"

enum { MAX_SCALAR_OFFSET = (1 << 20) - 1 };

const struct descriptor_slot *slot_of(const struct selector *s, const struct ir_inst *descriptor)
{
    return &s->out->abi.descriptors.items[s->descriptor_slots[descriptor->index]];
}

struct mir_operand table_pointer(struct selector *s, const struct mir_operand *user_sgprs)
{
    if (user_sgprs->dwords == 2)
        return *user_sgprs;
    return new_tuple(s->e, MIR_SGPR,
                     (struct mir_operand[]){*user_sgprs, mir_constant(s->out->abi.address_high)},
                     2);
}

struct mir_operand buffer_at(struct selector *s, struct mir_operand pointer, uint32_t bytes)
{
    uint32_t words[BUFFER_DESCRIPTOR_WORDS];
    const struct buffer_descriptor buffer = raw_buffer_descriptor(0, bytes);
    buffer_descriptor_pack(s->e->target, &buffer, words);
    return new_tuple(
        s->e, MIR_SGPR,
        (struct mir_operand[]){pointer, mir_constant(words[2]), mir_constant(words[3])}, 3);
}

void load_scalars(struct selector *s, struct mir_operand result, struct mir_operand base,
                  struct mir_operand address, uint32_t offset)
{
    static const enum gcn_op loads[][2] = {
        {OP_s_load_dword, OP_s_buffer_load_dword},
        {OP_s_load_dwordx2, OP_s_buffer_load_dwordx2},
        {OP_s_load_dwordx4, OP_s_buffer_load_dwordx4},
        {OP_s_load_dwordx8, OP_s_buffer_load_dwordx8},
        {OP_s_load_dwordx16, OP_s_buffer_load_dwordx16},
    };
    struct emitter *e = s->e;
    if (address.kind == MIR_CONSTANT) {
        offset += (uint32_t)address.value;
        address = NO_OPERAND;
    } else {
        address = to_sgpr(e, address);
    }
    if (offset > MAX_SCALAR_OFFSET ||
        (offset && address.kind != MIR_ABSENT && !e->rules->smem_adds_both_offsets)) {
        address = address.kind == MIR_ABSENT
                      ? to_sgpr(e, mir_constant(offset))
                      : salu2(e, OP_s_add_u32, address, mir_constant(offset));
        offset = 0;
    }
    EMIT(e,
         .gcn = {.op = loads[lowest_bit(result.dwords)][base.dwords == BUFFER_DESCRIPTOR_WORDS],
                 .memory.offset = (int32_t)offset},
         .dst = {result}, .src = {[GCN_SRC_RESOURCE] = base, [GCN_SRC_SOFFSET] = address},
         .invariant = true);
}

static struct mir_operand load_descriptor(struct selector *s, const struct ir_inst *descriptor,
                                          struct mir_operand element)
{
    struct emitter *e = s->e;
    const struct descriptor_slot *slot = slot_of(s, descriptor);
    const struct mir_operand words = new_sgpr(
        e, slot->kind == DESCRIPTOR_IMAGE ? IMAGE_DESCRIPTOR_WORDS : BUFFER_DESCRIPTOR_WORDS);
    const struct mir_operand address =
        element.kind == MIR_CONSTANT
            ? mir_constant((uint32_t)element.value * slot->stride)
            : salu2(e, OP_s_mul_i32, to_sgpr(e, element), mir_constant(slot->stride));
    load_scalars(s, words, table_pointer(s, &s->launch.sets[slot->set]), address, slot->offset);
    return words;
}

/* Without NonUniform the first lane speaks for all, as in drivers. */
static bool needs_waterfall(const struct selector *s, const struct ir_inst *descriptor)
{
    return descriptor && (descriptor->flags & IR_NON_UNIFORM) && descriptor->args[0]->divergent &&
           is_vgpr(s->e, arg_of(s, descriptor, 0));
}

static struct mir_operand uniform_descriptor(struct selector *s, const struct ir_inst *descriptor)
{
    struct mir_operand *words = scoped_value(s, descriptor, 0);
    if (words->kind == MIR_ABSENT)
        *words = load_descriptor(s, descriptor, arg_of(s, descriptor, 0));
    return *words;
}

struct bound_descriptors bind_descriptors(struct selector *s, const struct ir_inst *resource,
                                          const struct ir_inst *sampler)
{
    struct bound_descriptors bound = {0};
    const struct ir_inst *const descriptors[] = {resource, sampler};
    struct mir_operand *const places[] = {&bound.resource, &bound.sampler};
    struct mir_operand keys[] = {NO_OPERAND, NO_OPERAND};

    for (uint32_t i = 0; i < 2; i++) {
        if (needs_waterfall(s, descriptors[i]))
            keys[i] = arg_of(s, descriptors[i], 0);
        else if (descriptors[i])
            *places[i] = uniform_descriptor(s, descriptors[i]);
    }
    if (keys[0].kind == MIR_ABSENT && keys[1].kind == MIR_ABSENT)
        return bound;

    const bool share_key = same_operand(keys[0], keys[1]);
    bound.loop = begin_waterfall(s, keys, share_key ? 1 : 2);
    for (uint32_t i = 0; i < 2; i++)
        if (keys[i].kind != MIR_ABSENT)
            *places[i] = load_descriptor(s, descriptors[i], keys[share_key ? 0 : i]);
    return bound;
}

void release_descriptors(struct selector *s, const struct bound_descriptors *bound)
{
    if (bound->loop.head)
        end_waterfall(s, &bound->loop);
}
