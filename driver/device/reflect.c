/* One walk over a module notes its definitions, decorations and uses. */
#include "driver/device/reflect.h"

#include <string.h>

#include "base/bits.h"

struct decoration_key {
    uint32_t id, member, decoration;
};

const uint32_t *decoration_of(const struct reflection *reflection, uint32_t id, uint32_t member,
                              SpvDecoration decoration)
{
    const struct decoration_key key = {id, member, decoration};
    const uint32_t *const *operands = map_find(&reflection->decorations, &key, sizeof key);
    return operands ? *operands : NULL;
}

uint32_t decoration_value(const struct reflection *reflection, uint32_t id, uint32_t member,
                          SpvDecoration decoration, uint32_t otherwise)
{
    const uint32_t *operands = decoration_of(reflection, id, member, decoration);
    return operands ? operands[0] : otherwise;
}

uint32_t array_length(const struct reflection *reflection, const uint32_t *array_type)
{
    if (spirv_opcode(array_type) != SpvOpTypeArray)
        return 1;
    const uint32_t *length = reflection->definitions[array_type[3]];
    const uint32_t opcode = spirv_opcode(length);
    return opcode == SpvOpConstant || opcode == SpvOpSpecConstant ? MAX(length[3], 1) : 1;
}

enum scalar_kind scalar_kind_of(const uint32_t *type)
{
    if (spirv_opcode(type) != SpvOpTypeInt)
        return SCALAR_FLOAT;
    return type[3] ? SCALAR_SIGNED : SCALAR_UNSIGNED;
}

static void describe_image(const struct reflection *reflection, struct shader_variable *variable,
                           const uint32_t *image, bool has_sampler)
{
    enum { SAMPLED_TYPE = 2, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED };
    const bool is_storage = image[SAMPLED] == 2;
    variable->sampled = scalar_kind_of(reflection->definitions[image[SAMPLED_TYPE]]);
    variable->dimension = image[DIM] <= SpvDimCube ? image[DIM] : IMAGE_2D;
    variable->is_depth = image[DEPTH] == 1;
    variable->is_arrayed = image[ARRAYED];
    variable->is_multisampled = image[MULTISAMPLED];
    if (image[DIM] == SpvDimBuffer)
        variable->kind = is_storage ? BINDING_STORAGE_TEXEL_BUFFER : BINDING_UNIFORM_TEXEL_BUFFER;
    else if (image[DIM] == SpvDimSubpassData)
        variable->kind = BINDING_INPUT_ATTACHMENT;
    else if (has_sampler)
        variable->kind = BINDING_COMBINED_IMAGE_SAMPLER;
    else
        variable->kind = is_storage ? BINDING_STORAGE_IMAGE : BINDING_SAMPLED_IMAGE;
}

static void describe_resource(const struct reflection *reflection, struct shader_variable *variable)
{
    variable->set =
        decoration_value(reflection, variable->id, NO_MEMBER, SpvDecorationDescriptorSet, 0);
    variable->binding =
        decoration_value(reflection, variable->id, NO_MEMBER, SpvDecorationBinding, 0);
    const uint32_t *type = reflection->definitions[variable->type];
    variable->count = array_length(reflection, type);
    if (spirv_opcode(type) == SpvOpTypeArray || spirv_opcode(type) == SpvOpTypeRuntimeArray) {
        variable->type = type[2];
        type = reflection->definitions[variable->type];
    }
    switch (spirv_opcode(type)) {
    case SpvOpTypeSampler: variable->kind = BINDING_SAMPLER; break;
    case SpvOpTypeImage: describe_image(reflection, variable, type, false); break;
    case SpvOpTypeSampledImage:
        describe_image(reflection, variable, reflection->definitions[type[2]], true);
        break;
    default:
        variable->kind =
            variable->storage == SpvStorageClassStorageBuffer ||
                    decoration_of(reflection, variable->type, NO_MEMBER, SpvDecorationBufferBlock)
                ? BINDING_STORAGE_BUFFER
                : BINDING_UNIFORM_BUFFER;
    }
}

static void note_decoration(struct reflection *reflection, const uint32_t *inst, bool on_member)
{
    const struct decoration_key key = {inst[1], on_member ? inst[2] : NO_MEMBER,
                                       inst[2 + on_member]};
    const uint32_t *operands = inst + 3 + on_member;
    *map_slot(&reflection->decorations, &key, sizeof key) =
        arena_copy(reflection->decorations.arena, &operands, sizeof operands);
}

/* The word that may name a variable; 0 for an instruction that takes none. */
static uint32_t pointer_operand(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpReturnValue: return 1;
    case SpvOpCopyObject:
    case SpvOpPhi:
    case SpvOpPtrAccessChain:
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpArrayLength: return 3;
    case SpvOpSelect:
    case SpvOpFunctionCall: return 4;
    default: return 0;
    }
}

static bool has_more_pointers(uint32_t opcode)
{
    return opcode == SpvOpFunctionCall || opcode == SpvOpSelect || opcode == SpvOpPhi;
}

struct reflection reflect(struct arena *arena, const struct spirv_binary *module)
{
    const uint32_t bound = module->words[SPIRV_BOUND_WORD];
    struct reflection reflection = {
        NEW_ARRAY(arena, const uint32_t *, bound), {.arena = arena}, {0}};
    bool *is_used = NEW_ARRAY(arena, bool, bound);
    FOR_EACH_SPIRV (inst, module->words, module->word_count) {
        const uint32_t opcode = spirv_opcode(inst), first = pointer_operand(opcode);
        reflection.definitions[spirv_result_id(inst)] = inst;
        if (opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate)
            note_decoration(&reflection, inst, opcode == SpvOpMemberDecorate);
        const uint32_t end = has_more_pointers(opcode) ? spirv_length(inst) : first + 1;
        for (uint32_t word = first; first && word < end; word++)
            is_used[inst[word]] = true;
        if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
            is_used[inst[2]] = true;
        if (opcode == SpvOpVariable && inst[3] != SpvStorageClassFunction)
            PUSH(arena, reflection.variables,
                 (struct shader_variable){.id = inst[2],
                                          .storage = inst[3],
                                          .type = reflection.definitions[inst[1]][3]});
    }
    FOR_EACH (variable, reflection.variables) {
        variable->is_used = is_used[variable->id];
        variable->is_resource = variable->storage == SpvStorageClassUniform ||
                                variable->storage == SpvStorageClassUniformConstant ||
                                variable->storage == SpvStorageClassStorageBuffer;
        if (variable->is_resource)
            describe_resource(&reflection, variable);
    }
    return reflection;
}
