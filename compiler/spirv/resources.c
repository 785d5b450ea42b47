/* From a variable and an element to a descriptor. An image or sampler value is those two numbers,
 * the first of which must be known while translating. */
#include "compiler/spirv/translator.h"

enum { ROOT_NON_UNIFORM = 1 << 30 };

void handle_to_parts(struct translator *t, const struct pointer *pointer, struct ir_inst **parts)
{
    uint32_t root = pointer->variable->number;
    parts[HANDLE_ROOT] =
        ir_u32(t->b, pointer->flags & IR_NON_UNIFORM ? root | ROOT_NON_UNIFORM : root);
    parts[HANDLE_ELEMENT] = position_value(t, pointer->element);
    if (pointer->type->kind == TYPE_SAMPLED_IMAGE)
        memcpy(parts + HANDLE_SAMPLER, parts, HANDLE_SAMPLER * sizeof *parts);
}

void mark_non_uniform(struct translator *t, struct value handle)
{
    enum type_kind kind = handle.type->kind;
    if (kind != TYPE_IMAGE && kind != TYPE_SAMPLER && kind != TYPE_SAMPLED_IMAGE)
        return;
    for (uint32_t i = HANDLE_ROOT; i < handle.type->length; i += HANDLE_SAMPLER)
        if (ir_is_constant(handle.parts[i]))
            handle.parts[i] = ir_int(t->b, 32, handle.parts[i]->value | ROOT_NON_UNIFORM);
}

static struct descriptor_slot slot_of(struct translator *t, const struct variable *variable,
                                      enum descriptor_kind kind, bool written)
{
    uint64_t count = 1;
    for (const struct type *type = variable->type; type->kind == TYPE_ARRAY; type = type->element)
        count = MIN(count * type->length, UINT32_MAX);
    t->writes_memory |= written;
    return (struct descriptor_slot){
        .kind = kind,
        .set = variable->decorations->set,
        .binding = variable->decorations->binding,
        .count = (uint32_t)count,
        .written = written,
    };
}

static void describe_image(struct translator *t, const struct type *image,
                           struct descriptor_slot *slot)
{
    slot->arrayed = image->declaration[5] != 0;
    switch (image->declaration[3]) {
    case SpvDimBuffer: slot->kind = DESCRIPTOR_TEXEL_BUFFER; break;
    case SpvDim1D: slot->dimension = IMAGE_1D; break;
    case SpvDimSubpassData:
    case SpvDim2D: slot->dimension = IMAGE_2D; break;
    case SpvDim3D: slot->dimension = IMAGE_3D; break;
    case SpvDimCube: slot->dimension = IMAGE_CUBE; break;
    default:
        spirv_refuse(t, "the image dimension %s",
                     spirv_operand_name(t->arena, image->declaration, 3));
    }
}

struct ir_inst *handle_descriptor(struct translator *t, struct ir_inst *const *handle,
                                  bool wants_sampler, bool written,
                                  const struct variable **variable)
{
    const struct ir_inst *root = handle[HANDLE_ROOT];
    uint64_t number = ir_is_constant(root) ? root->value & ~(uint64_t)ROOT_NON_UNIFORM : 0;
    if (!number || number > t->resources.count)
        spirv_refuse(t, "choosing between images or samplers other than by an array index");
    const struct variable *resource = t->resources.items[number - 1];
    if (variable)
        *variable = resource;
    struct descriptor_slot slot =
        slot_of(t, resource, wants_sampler ? DESCRIPTOR_SAMPLER : DESCRIPTOR_IMAGE, written);
    if (!wants_sampler && !resource->type->image)
        spirv_reject(t, "%s is not an image", spirv_name_of(t, resource->id));
    if (!wants_sampler)
        describe_image(t, resource->type->image, &slot);
    return ir_descriptor(t->b, &slot, handle[HANDLE_ELEMENT], root->value & ROOT_NON_UNIFORM);
}

struct ir_inst *buffer_descriptor(struct translator *t, const struct pointer *pointer, bool written)
{
    struct descriptor_slot slot = slot_of(t, pointer->variable, DESCRIPTOR_BUFFER, written);
    struct position element = slot.count == 1 ? (struct position){0} : pointer->element;
    return ir_descriptor(t->b, &slot, position_value(t, element),
                         element.dynamic && (pointer->flags & IR_NON_UNIFORM));
}
