/* Infers how many user SGPRs the code expects, and what in each. Its use of an SGPR tells a
 * pointer from a value; the order among them is that of RADV and LLPC alike. */
#include "driver/device/foreign/inference.h"

/* PAL's codes for user data that is not the client's. */
enum {
    PAL_GLOBAL_TABLE = 0x10000000,
    PAL_SHADER_TABLE = 0x10000001,
    PAL_BASE_VERTEX = 0x10000003,
    PAL_BASE_INSTANCE = 0x10000004,
    PAL_DRAW_INDEX = 0x10000005,
    PAL_VERTEX_BUFFERS = 0x1000000f,
};

enum { RADV_RESERVED_SGPRS = 2 };

/* What is still to be handed out, in order. */
struct supply {
    uint32_t taken_sets;
    bool has_vertex_buffers;
    struct user_sgpr values[3 + 64 + 3];
    uint32_t value_count, next_value;
};

static uint32_t count_user_sgprs(const struct inference *inference)
{
    const struct gcn_shader *shader = inference->shader;
    const struct code_survey *code = &inference->code;
    if (is_stated(inference, RSRC2_USER_SGPR))
        return user_sgpr_count(shader->target, &shader->registers);
    if (shader->stage == STAGE_FRAGMENT && code->primitive_mask_sgpr != NO_SGPR)
        return code->primitive_mask_sgpr;

    /* Count back from the last SGPR read, over those that the hardware adds. */
    const struct system_sgprs system =
        system_sgprs_of(shader->target, shader->stage, &shader->registers);
    const bool reads_none = shader->stage == STAGE_FRAGMENT && system.scratch_offset == NO_SGPR;
    const uint32_t end = code->read_sgprs ? highest_bit(code->read_sgprs) + 1 : 0;
    const uint32_t count = end - (reads_none ? 0 : MIN(end, system.end));
    return MAX(MAX(count, shader->abi.user_sgpr_count),
               inference->is_radv ? RADV_RESERVED_SGPRS : 0U);
}

static void supply_value(struct supply *supply, enum user_sgpr_kind kind, uint32_t index)
{
    supply->values[supply->value_count++] = (struct user_sgpr){kind, index};
}

static bool reads_instance_rate(const struct inference *inference)
{
    FOR_EACH (attribute, inference->pipeline->attributes)
        if (inference->pipeline->vertex_bindings[attribute->binding].per_instance &&
            (!inference->source || (inference->source->attributes >> attribute->location & 1)))
            return true;
    return false;
}

/* Our vertex index already includes the base that other drivers' code adds to it. */
static const struct user_sgpr base_vertex = {USER_SGPR_CONSTANT, 0};

static void supply_draw_parameters(const struct inference *inference, struct supply *supply)
{
    const uint8_t *used = inference->source ? inference->source->system_values : NULL;
    const uint32_t instance_vgpr = launch_rules_of(inference->shader->target)->instance_vgpr;
    supply_value(supply, base_vertex.kind, base_vertex.index);
    if (used && used[IR_SYSTEM_DRAW_INDEX])
        supply_value(supply, USER_SGPR_DRAW_INDEX, 0);
    if (used ? used[IR_SYSTEM_INSTANCE_INDEX] || used[IR_SYSTEM_BASE_INSTANCE] ||
                   reads_instance_rate(inference)
             : inference->code.read_vgprs >> instance_vgpr & 1)
        supply_value(supply, USER_SGPR_BASE_INSTANCE, 0);
}

static struct supply gather_supply(const struct inference *inference)
{
    struct supply supply = {0};
    const struct shader_abi *abi = &inference->shader->abi;
    uint64_t push_dwords = inference->source && inference->source->push_dwords
                               ? inference->source->push_dwords
                               : UINT64_MAX;
    FOR_EACH_BIT (i, inference->draft->stated_user_sgprs) {
        const struct user_sgpr *stated = &abi->user_sgprs[i];
        supply.has_vertex_buffers |= stated->kind == USER_SGPR_VERTEX_BUFFERS;
        if (stated->kind == USER_SGPR_DESCRIPTOR_SET)
            supply.taken_sets |= 1U << stated->index;
        if (stated->kind == USER_SGPR_PUSH_CONSTANT)
            push_dwords &= ~(UINT64_C(1) << stated->index);
    }
    if (inference->shader->stage == STAGE_VERTEX && inference->is_radv)
        supply_draw_parameters(inference, &supply);

    const bool counts_workgroups =
        inference->source && inference->source->system_values[IR_SYSTEM_WORKGROUP_COUNT];
    FOR_EACH_BIT (dword, counts_workgroups ? inference->source->push_dwords : push_dwords)
        supply_value(&supply, USER_SGPR_PUSH_CONSTANT, dword);
    for (uint32_t axis = 0; counts_workgroups && axis < 3; axis++)
        supply_value(&supply, USER_SGPR_WORKGROUP_COUNT, axis);
    return supply;
}

static bool take_pal_user_data(const struct inference *inference, uint32_t sgpr,
                               struct user_sgpr *result)
{
    if (!(inference->draft->pal_user_data_mask >> sgpr & 1))
        return false;
    switch (inference->draft->pal_user_data[sgpr]) {
    case PAL_GLOBAL_TABLE:
        *result = (struct user_sgpr){.kind = USER_SGPR_SCRATCH_TABLE};
        return true;
    case PAL_SHADER_TABLE: *result = (struct user_sgpr){.kind = USER_SGPR_UNUSED}; return true;
    case PAL_BASE_VERTEX: *result = base_vertex; return true;
    case PAL_BASE_INSTANCE:
        *result = (struct user_sgpr){.kind = USER_SGPR_BASE_INSTANCE};
        return true;
    case PAL_DRAW_INDEX: *result = (struct user_sgpr){.kind = USER_SGPR_DRAW_INDEX}; return true;
    case PAL_VERTEX_BUFFERS:
        *result = (struct user_sgpr){.kind = USER_SGPR_VERTEX_BUFFERS};
        return true;
    default: return false;
    }
}

static struct user_sgpr infer_pointer(struct inference *inference, struct supply *supply,
                                      uint32_t sgpr)
{
    bool leads_to_descriptors = false, all_indexed = true;
    FOR_EACH (use, inference->code.descriptors) {
        leads_to_descriptors |= use->pointer == sgpr;
        all_indexed &= use->pointer != sgpr || use->indexed;
    }
    if (!leads_to_descriptors) {
        if (inference->source && inference->source->system_values[IR_SYSTEM_WORKGROUP_COUNT] &&
            !inference->pipeline->layout.push_constant_bytes)
            give_up(inference, STATUS_UNSUPPORTED,
                    "the code reads the number of workgroups through a pointer in s%u", sgpr);
        return (struct user_sgpr){.kind = USER_SGPR_PUSH_TABLE};
    }
    if (inference->shader->stage == STAGE_VERTEX && all_indexed && !supply->has_vertex_buffers &&
        (!inference->source || inference->source->attributes))
        return (struct user_sgpr){.kind = USER_SGPR_VERTEX_BUFFERS};
    const uint32_t set = infer_set(inference, sgpr, supply->taken_sets);
    supply->taken_sets |= 1U << set;
    return (struct user_sgpr){USER_SGPR_DESCRIPTOR_SET, set};
}

static struct user_sgpr infer_user_sgpr(struct inference *inference, struct supply *supply,
                                        uint32_t sgpr)
{
    const struct code_survey *code = &inference->code;
    const bool has_scratch = register_get(&inference->shader->registers, RSRC2_SCRATCH_EN);
    const bool is_compute = inference->shader->stage == STAGE_COMPUTE;
    struct user_sgpr result;
    if (inference->is_radv && sgpr < RADV_RESERVED_SGPRS) {
        if (is_compute && has_scratch && !(code->pointer_sgprs & 1))
            return (struct user_sgpr){USER_SGPR_SCRATCH_WORD, sgpr};
        return (struct user_sgpr){.kind = sgpr ? USER_SGPR_ADDRESS_HIGH : USER_SGPR_SCRATCH_TABLE};
    }
    if (sgpr == 0 && has_scratch && is_compute && inference->draft->preset == ABI_PAL)
        give_up(inference, STATUS_UNSUPPORTED,
                "PAL's table of scratch descriptors for compute shaders is not supported");
    if (take_pal_user_data(inference, sgpr, &result))
        return result;
    if (code->descriptor_sgprs >> sgpr & 1)
        give_up(inference, STATUS_UNSUPPORTED,
                "the code takes a descriptor straight from user SGPRs, at s%u, and not through a "
                "pointer",
                sgpr);
    if (code->pointer_sgprs >> sgpr & 1)
        return sgpr == 0 && has_scratch ? (struct user_sgpr){.kind = USER_SGPR_SCRATCH_TABLE}
                                        : infer_pointer(inference, supply, sgpr);
    if (code->address_high_sgprs >> sgpr & 1)
        return (struct user_sgpr){.kind = USER_SGPR_ADDRESS_HIGH};

    /* RADV hands out an SGPR even if the compiler then finds no use for it. */
    const bool is_value = inference->is_radv || (code->read_sgprs >> sgpr & 1);
    return is_value && supply->next_value < supply->value_count
               ? supply->values[supply->next_value++]
               : (struct user_sgpr){.kind = USER_SGPR_UNUSED};
}

void infer_user_sgprs(struct inference *inference)
{
    struct gcn_shader *shader = inference->shader;
    const uint32_t count = count_user_sgprs(inference);
    if (count > shader->target->max_user_sgprs)
        give_up(inference, STATUS_BAD_INPUT,
                "the code reads s%u before writing it, and %s has only %u user SGPRs", count - 1,
                shader->target->name, shader->target->max_user_sgprs);
    if (count < shader->abi.user_sgpr_count)
        give_up(inference, STATUS_BAD_INPUT,
                "s%u is described, but the code has only %u user SGPRs",
                shader->abi.user_sgpr_count - 1, count);
    shader->abi.user_sgpr_count = count;
    set_user_sgpr_count(shader->target, &shader->registers, count);

    struct supply supply = gather_supply(inference);
    for (uint32_t i = 0; i < count; i++) {
        struct user_sgpr *sgpr = &shader->abi.user_sgprs[i];
        if (!(inference->draft->stated_user_sgprs >> i & 1))
            *sgpr = infer_user_sgpr(inference, &supply, i);
        if (sgpr->kind == USER_SGPR_DESCRIPTOR_SET)
            infer_set_layout(inference, i, sgpr->index);
        if (sgpr->kind == USER_SGPR_VERTEX_BUFFERS && !shader->abi.vertex_inputs.count)
            infer_vertex_inputs(inference, i);
        supply.has_vertex_buffers |= sgpr->kind == USER_SGPR_VERTEX_BUFFERS;
    }
}
