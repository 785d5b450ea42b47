/* Infers the layout of the tables that user SGPRs point to: descriptor sets and vertex buffers. */
#include "driver/device/foreign/inference.h"

typedef ARRAY(struct descriptor_slot) slot_list;

static const struct descriptor_slot *declared(const struct inference *inference,
                                              const struct descriptor_slot *slot)
{
    for (uint32_t i = 0; inference->source && i < inference->source->descriptors.count; i++) {
        const struct descriptor_slot *other = &inference->source->descriptors.items[i];
        if (other->set == slot->set && other->binding == slot->binding && other->kind == slot->kind)
            return other;
    }
    return NULL;
}

/* Without the source, the image's kind stays open, and the view that is bound decides. */
static void add_slot(const struct inference *inference, slot_list *slots, uint32_t set,
                     const struct set_binding *binding, enum descriptor_kind kind, uint32_t offset)
{
    struct descriptor_slot slot = {
        .kind = kind,
        .set = set,
        .binding = binding->number,
        .count = binding->count,
        .offset = offset,
        .stride = binding->count > 1 ? binding_traits[binding->kind].stride : 0,
        .written = binding_is_storage(binding->kind) && inference->code.writes_memory,
    };
    if (kind == DESCRIPTOR_IMAGE) {
        const struct descriptor_slot *source = declared(inference, &slot);
        slot.dimension = source ? source->dimension : IMAGE_AS_BOUND;
        slot.arrayed = source && source->arrayed;
    }
    PUSH(inference->arena, *slots, slot);
}

static bool source_uses(const struct inference *inference, uint32_t set, uint32_t binding)
{
    if (!inference->source)
        return true;
    FOR_EACH (slot, inference->source->descriptors)
        if (slot->set == set && slot->binding == binding)
            return true;
    return false;
}

/* The pipeline's bindings in a set, laid out as if there were no others. */
static slot_list bound_slots(const struct inference *inference, uint32_t set, bool only_used)
{
    const struct set_layout *whole = inference->pipeline->layout.sets[set];
    ARRAY(struct set_binding) bindings = {0};
    for (uint32_t i = 0; whole && i < whole->binding_count; i++)
        if (whole->bindings[i].count &&
            (!only_used || source_uses(inference, set, whole->bindings[i].number)))
            PUSH(inference->arena, bindings, whole->bindings[i]);
    set_layout_of(&(struct set_layout){0}, bindings.items, bindings.count);

    slot_list slots = {0};
    FOR_EACH (binding, bindings) {
        const struct binding_traits *traits = &binding_traits[binding->kind];
        if (binding->kind != BINDING_SAMPLER)
            add_slot(inference, &slots, set, binding, traits->main, binding->offset);
        if (traits->has_sampler)
            add_slot(inference, &slots, set, binding, DESCRIPTOR_SAMPLER,
                     binding->offset + traits->sampler_offset);
    }
    return slots;
}

static bool serves(const struct descriptor_slot *slot, const struct descriptor_use *use)
{
    if (slot->kind != use->kind)
        return false;
    if (use->offset_varies)
        return true;
    const uint32_t distance = use->offset - slot->offset;
    return distance == 0 ||
           (slot->stride && distance % slot->stride == 0 && distance / slot->stride < slot->count);
}

static bool layout_fits(const struct inference *inference, uint32_t pointer, slot_list slots)
{
    FOR_EACH (use, inference->code.descriptors) {
        bool served = use->pointer != pointer;
        FOR_EACH (slot, slots)
            served |= serves(slot, use);
        if (!served)
            return false;
    }
    return true;
}

/* For any other layout: the nth descriptor of a kind that the code loads is the nth one bound,
 * counting only those that the source uses. Empty if there are too few. */
static slot_list match_in_order(const struct inference *inference, uint32_t pointer,
                                slot_list bound)
{
    slot_list slots = {0};
    uint32_t next[DESCRIPTOR_SAMPLER + 1] = {0};
    FOR_EACH (use, inference->code.descriptors) {
        if (use->pointer != pointer)
            continue;
        uint32_t *i = &next[use->kind];
        while (*i < bound.count && (bound.items[*i].kind != use->kind ||
                                    (inference->source && !declared(inference, &bound.items[*i]))))
            ++*i;
        if (*i == bound.count || use->offset_varies || use->offset % 4 || bound.items[*i].count > 1)
            return (slot_list){0};
        PUSH(inference->arena, slots, bound.items[(*i)++])->offset = use->offset;
    }
    return slots;
}

/* How many of the code's loads start just where a descriptor that the source uses does. */
static uint32_t count_agreements(const struct inference *inference, uint32_t pointer,
                                 slot_list slots)
{
    uint32_t count = 0;
    FOR_EACH (use, inference->code.descriptors)
        FOR_EACH (slot, slots)
            count += use->pointer == pointer && use->kind == slot->kind &&
                     use->offset == slot->offset &&
                     source_uses(inference, slot->set, slot->binding);
    return count;
}

/* The code may have been compiled for a layout of just the bindings that it uses. */
static slot_list layout_for(const struct inference *inference, uint32_t pointer, uint32_t set)
{
    const slot_list bound = bound_slots(inference, set, false);
    const slot_list used = bound_slots(inference, set, true);
    const slot_list likelier =
        count_agreements(inference, pointer, used) > count_agreements(inference, pointer, bound)
            ? used
            : bound;
    return inference->is_radv && layout_fits(inference, pointer, likelier)
               ? likelier
               : match_in_order(inference, pointer, bound);
}

static _Noreturn void refuse_table(const struct inference *inference, uint32_t pointer)
{
    static const char *const names[] = {"a buffer", "a texel buffer", "an image", "a sampler"};
    struct text list = {.arena = inference->arena};
    FOR_EACH (use, inference->code.descriptors)
        if (use->pointer == pointer && list.length < 200)
            text_printf(&list, "%s%s at %s0x%x", list.length ? ", " : "", names[use->kind],
                        use->offset_varies ? "an index from " : "", use->offset);
    give_up(inference, STATUS_BAD_INPUT,
            "through s%u the code loads %s, which fits no descriptor set of pipeline '%s'", pointer,
            text_string(&list),
            inference->pipeline->object.name ? inference->pipeline->object.name : "");
}

static bool is_described(const struct inference *inference, uint32_t set)
{
    FOR_EACH (slot, inference->shader->abi.descriptors)
        if (slot->set == set)
            return true;
    return false;
}

uint32_t infer_set(struct inference *inference, uint32_t pointer, uint32_t taken)
{
    uint32_t used = inference->source ? 0 : UINT32_MAX;
    for (uint32_t i = 0; inference->source && i < inference->source->descriptors.count; i++)
        used |= 1U << inference->source->descriptors.items[i].set % MAX_DESCRIPTOR_SETS;
    FOR_EACH_BIT (set, used & ~taken)
        if (is_described(inference, set) || layout_for(inference, pointer, set).count)
            return set;
    if (!inference->source)
        refuse_table(inference, pointer);

    /* The code is not a translation of that source after all. */
    inference->source = NULL;
    return infer_set(inference, pointer, taken);
}

void infer_set_layout(struct inference *inference, uint32_t pointer, uint32_t set)
{
    if (is_described(inference, set))
        return;
    const slot_list slots = layout_for(inference, pointer, set);
    if (!layout_fits(inference, pointer, slots))
        refuse_table(inference, pointer);
    FOR_EACH (slot, slots)
        PUSH(inference->arena, inference->shader->abi.descriptors, *slot);
}

/* Vertex buffers */

static bool starts_its_buffer(const struct pipeline *pipeline,
                              const struct vertex_attribute *attribute)
{
    FOR_EACH (other, pipeline->attributes)
        if (other->binding == attribute->binding && other->offset < attribute->offset)
            return false;
    return true;
}

/* The table has a descriptor for each attribute, or else one for each buffer, from which the code
 * takes the attributes at their offsets. */
void infer_vertex_inputs(struct inference *inference, uint32_t pointer)
{
    enum { DESCRIPTOR_BYTES = 16 };
    uint32_t entries = 0, all = 0, firsts = 0;
    FOR_EACH (use, inference->code.descriptors)
        if (use->pointer == pointer)
            entries = MAX(entries,
                          MIN(use->offset / DESCRIPTOR_BYTES + 1, (uint32_t)MAX_VERTEX_ATTRIBUTES));
    FOR_EACH (attribute, inference->pipeline->attributes) {
        all |= 1U << attribute->location;
        firsts |= (uint32_t)starts_its_buffer(inference->pipeline, attribute)
                  << attribute->location;
    }
    const uint32_t used = inference->source ? inference->source->attributes : all;
    const uint32_t locations = count_bits(used) == entries     ? used
                               : count_bits(firsts) == entries ? firsts
                                                               : (uint32_t)low_bits(entries);
    FOR_EACH_BIT (location, locations)
        PUSH(inference->arena, inference->shader->abi.vertex_inputs,
             (struct vertex_input){location});
}
