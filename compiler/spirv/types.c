/* Types, each with its place in a flat value, among locals and in memory. */
#include "compiler/spirv/translator.h"

enum { SIZE_CAP = 1 << 30 };

const struct type *type_of(struct translator *t, uint32_t id)
{
    const struct type *type = entry_of(t, id)->type;
    if (!type)
        spirv_reject(t, "%%%u has no type here", id);
    return type;
}

static const struct type *packed(const struct type *type)
{
    return type->packed ? type->packed : type;
}

/* Without that capability, strides and offsets mean nothing in shared memory. */
static bool ignores_layout(const struct translator *t, const struct type *pointer_type)
{
    return pointer_type->declaration[2] == SpvStorageClassWorkgroup && !t->lays_out_shared_memory;
}

const struct type *pointee_of(struct translator *t, const struct type *pointer_type)
{
    if (pointer_type->kind != TYPE_POINTER ||
        spirv_opcode(pointer_type->declaration) != SpvOpTypePointer)
        spirv_reject(t, "an operand is not a pointer");
    const struct type *pointee = type_of(t, pointer_type->declaration[3]);
    return ignores_layout(t, pointer_type) ? packed(pointee) : pointee;
}

uint32_t pointer_stride(struct translator *t, const struct type *pointer_type)
{
    const struct type *pointee = pointee_of(t, pointer_type);
    const uint32_t stride = pointer_type->decorations->array_stride;
    return stride && !ignores_layout(t, pointer_type)
               ? stride
               : round_up(pointee->size, MAX(pointee->alignment, 1));
}

static uint32_t capped(uint64_t value, uint32_t cap)
{
    return (uint32_t)MIN(value, cap);
}

static struct type scalar(enum type_kind kind, uint32_t bits)
{
    uint32_t size = bits == 1 ? 4 : bits / 8;
    return (struct type){
        .kind = kind,
        .bits = bits,
        .is_float = kind == TYPE_FLOAT,
        .scalar_count = 1,
        .leaf_count = 1,
        .size = size,
        .alignment = size,
    };
}

const struct type *scalar_type(struct translator *t, enum type_kind kind, uint32_t bits)
{
    struct type *type = NEW(t->arena, struct type);
    *type = scalar(kind, bits);
    type->decorations = decorations_of(t, 0);
    return type;
}

/* A `stride` of 0 packs the elements. */
static struct type sequence(enum type_kind kind, const struct type *element, uint32_t length,
                            uint32_t stride)
{
    if (!stride)
        stride = round_up(element->size, MAX(element->alignment, 1));
    return (struct type){
        .kind = kind,
        .bits = element->bits,
        .is_float = element->is_float,
        .is_signed = element->is_signed,
        .length = length,
        .element = element,
        .depth = element->depth + 1,
        .scalar_count = capped((uint64_t)element->scalar_count * length, SCALAR_LIMIT + 1),
        .leaf_count = element->leaf_count,
        .size = capped((uint64_t)stride * length, SIZE_CAP),
        .alignment = element->alignment,
        .stride = stride,
        .image = element->image,
    };
}

/* SPIR-V puts a matrix's layout on the member that holds it. We put it in a copy of the type. */
static const struct type *with_matrix_layout(struct translator *t, const struct type *type,
                                             const struct decorations *decorations)
{
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_MATRIX)
        return type;
    struct type *copy = arena_copy(t->arena, type, sizeof *type);
    if (type->kind == TYPE_ARRAY) {
        copy->element = with_matrix_layout(t, type->element, decorations);
    } else if (decorations->marks & MARK_ROW_MAJOR) {
        struct type *column = arena_copy(t->arena, type->element, sizeof *column);
        copy->element = column;
        copy->stride = column->stride;
        column->stride = decorations->matrix_stride;
        copy->size = capped((uint64_t)column->stride * column->length, SIZE_CAP);
    } else {
        copy->stride = decorations->matrix_stride;
        copy->size = capped((uint64_t)copy->stride * copy->length, SIZE_CAP);
    }
    return copy;
}

static struct type structure(struct translator *t, const uint32_t *inst, bool packs)
{
    struct type type = {.kind = TYPE_STRUCT, .length = spirv_length(inst) - 2, .alignment = 1};
    struct member *members = NEW_ARRAY(t->arena, struct member, type.length + 1);
    for (uint32_t i = 0; i < type.length; i++) {
        const struct decorations *decorations = member_decorations(decorations_of(t, inst[1]), i);
        const struct type *part = type_of(t, inst[2 + i]);
        if (packs)
            part = packed(part);
        else if (decorations->matrix_stride)
            part = with_matrix_layout(t, part, decorations);
        uint32_t offset = !packs && decorations->marks & MARK_OFFSET
                              ? decorations->offset
                              : round_up(type.size, MAX(part->alignment, 1));
        members[i] = (struct member){part, decorations, offset, type.scalar_count, type.leaf_count};
        type.scalar_count = MIN(type.scalar_count + part->scalar_count, SCALAR_LIMIT + 1);
        type.leaf_count = MIN(type.leaf_count + part->leaf_count, SCALAR_LIMIT + 1);
        type.size = MAX(type.size, capped((uint64_t)offset + part->size, SIZE_CAP));
        type.alignment = MAX(type.alignment, part->alignment);
        type.depth = MAX(type.depth, part->depth + 1);
    }
    type.members = members;
    return type;
}

static struct type number(struct translator *t, enum type_kind kind, const uint32_t *inst)
{
    uint32_t bits = inst[2];
    if ((bits != 8 || kind == TYPE_FLOAT) && bits != 16 && bits != 32 && bits != 64)
        spirv_refuse(t, "a %u-bit number", bits);
    struct type type = scalar(kind, bits);
    type.is_signed = kind == TYPE_INT && inst[3];
    t->has_64_bit_integers |= kind == TYPE_INT && bits == 64;
    return type;
}

static struct type array(struct translator *t, const uint32_t *inst)
{
    bool is_sized = spirv_opcode(inst) == SpvOpTypeArray;
    uint32_t length = is_sized ? constant_of(t, inst[3]) : 0;
    if (is_sized && (int32_t)length <= 0)
        spirv_reject(t, "an array cannot have %d elements", (int32_t)length);
    return sequence(TYPE_ARRAY, type_of(t, inst[2]), length,
                    decorations_of(t, inst[1])->array_stride);
}

static struct type pointer(struct translator *t, uint32_t storage)
{
    return storage == SpvStorageClassPhysicalStorageBuffer
               ? scalar(TYPE_POINTER, 64)
               : sequence(TYPE_POINTER, t->uint_type, HANDLE_OFFSET + 1, 0);
}

static bool read_type(struct translator *t, const uint32_t *inst, struct type *type)
{
    switch (spirv_opcode(inst)) {
    case SpvOpTypeVoid: *type = (struct type){.kind = TYPE_VOID}; break;
    case SpvOpTypeFunction: *type = (struct type){.kind = TYPE_FUNCTION}; break;
    case SpvOpTypeBool: *type = scalar(TYPE_BOOL, 1); break;
    case SpvOpTypeInt: *type = number(t, TYPE_INT, inst); break;
    case SpvOpTypeFloat: *type = number(t, TYPE_FLOAT, inst); break;
    case SpvOpTypeVector: *type = sequence(TYPE_VECTOR, type_of(t, inst[2]), inst[3], 0); break;
    case SpvOpTypeMatrix: *type = sequence(TYPE_MATRIX, type_of(t, inst[2]), inst[3], 0); break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: *type = array(t, inst); break;
    case SpvOpTypeStruct: *type = structure(t, inst, false); break;
    case SpvOpTypeForwardPointer:
    case SpvOpTypePointer: *type = pointer(t, inst[2]); break;
    case SpvOpTypeImage: *type = sequence(TYPE_IMAGE, t->uint_type, 2, 0); break;
    case SpvOpTypeSampler: *type = sequence(TYPE_SAMPLER, t->uint_type, 2, 0); break;
    case SpvOpTypeSampledImage:
        *type = sequence(TYPE_SAMPLED_IMAGE, t->uint_type, 4, 0);
        type->image = type_of(t, inst[2]);
        break;
    default: return false;
    }
    return true;
}

static const struct type *packed_twin(struct translator *t, const struct type *type)
{
    struct type *twin = NEW(t->arena, struct type);
    *twin = type->kind == TYPE_STRUCT
                ? structure(t, type->declaration, true)
                : sequence(TYPE_ARRAY, packed(type->element), type->length, 0);
    twin->declaration = type->declaration;
    twin->decorations = type->decorations;
    return twin;
}

bool translate_type(struct translator *t, const uint32_t *inst)
{
    struct type read;
    if (!read_type(t, inst, &read))
        return false;
    if (read.depth > NESTING_LIMIT)
        spirv_refuse(t, "a type nested more than %u deep", NESTING_LIMIT);

    /* Structs may already refer to a pointer that was declared forward. */
    struct id_entry *entry = entry_of(t, inst[1]);
    struct type *type = entry->own_type ? entry->own_type : NEW(t->arena, struct type);
    *type = read;
    type->declaration = inst;
    type->decorations = decorations_of(t, inst[1]);
    if (type->kind == TYPE_IMAGE)
        type->image = type;
    if ((type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT) &&
        t->shader->stage == STAGE_COMPUTE)
        type->packed = packed_twin(t, type);
    entry->type = entry->own_type = type;
    return true;
}
