/* Values as flat lists of scalars: constants, and the instructions that only rearrange them. */
#include "compiler/spirv/translator.h"

struct value new_value(struct translator *t, const struct type *type)
{
    if (type->scalar_count > SCALAR_LIMIT)
        spirv_refuse(t, "a value of more than %u scalars", SCALAR_LIMIT);
    spirv_charge(t, type->scalar_count);
    return (struct value){type, NEW_ARRAY(t->arena, struct ir_inst *, type->scalar_count + 1)};
}

static void fill(struct translator *t, const struct type *type, bool is_null,
                 struct ir_inst **parts)
{
    if (!type->scalar_count)
        return;
    if (!type->element && !type->members)
        *parts = is_null ? ir_int(t->b, type->bits, 0) : ir_undefined(t->shader, type->bits);
    for (uint32_t i = 0; i < type->length; i++) {
        fill(t, type_child(type, i), is_null, parts);
        parts += type_child(type, i)->scalar_count;
    }
}

struct value undefined_value(struct translator *t, const struct type *type)
{
    struct value value = new_value(t, type);
    fill(t, type, false, value.parts);
    return value;
}

struct value value_of(struct translator *t, uint32_t id)
{
    struct id_entry *entry = entry_of(t, id);
    if (entry->parts)
        return (struct value){entry->type, entry->parts};
    if (!entry->pointer && !entry->is_null && !entry->is_undefined)
        spirv_reject(t, "%%%u has no value here", id);
    struct value value = new_value(t, entry->type);
    if (entry->pointer)
        pointer_to_parts(t, entry->pointer, value.parts);
    else
        fill(t, entry->type, entry->is_null, entry->parts = value.parts);
    return value;
}

struct ir_inst **parts_of(struct translator *t, uint32_t id, uint32_t count)
{
    struct value value = value_of(t, id);
    if (value.type->scalar_count < count)
        spirv_reject(t, "%%%u has %u components where %u are needed", id, value.type->scalar_count,
                     count);
    return value.parts;
}

struct ir_inst *scalar_of(struct translator *t, uint32_t id)
{
    return parts_of(t, id, 1)[0];
}

uint32_t constant_of(struct translator *t, uint32_t id)
{
    const struct ir_inst *scalar = scalar_of(t, id);
    if (!ir_is_constant(scalar))
        spirv_reject(t, "%%%u must be a constant", id);
    return (uint32_t)MIN(scalar->value, UINT32_MAX);
}

static void define(struct translator *t, uint32_t id, struct value value)
{
    struct id_entry *entry = entry_of(t, id);
    entry->type = value.type;
    entry->parts = value.parts;
    entry->pointer = NULL;
}

struct value define_result(struct translator *t, const uint32_t *inst)
{
    struct value value = new_value(t, type_of(t, inst[1]));
    define(t, inst[2], value);
    return value;
}

void define_scalar(struct translator *t, const uint32_t *inst, struct ir_inst *scalar)
{
    struct value result = define_result(t, inst);
    if (result.type->scalar_count != 1)
        spirv_reject(t, "the result must be a scalar");
    result.parts[0] = scalar;
}

void define_copy(struct translator *t, uint32_t id, uint32_t original)
{
    const struct id_entry *from = entry_of(t, original);
    const struct pointer *pointer = from->pointer;
    define(t, id, pointer ? (struct value){from->type, NULL} : value_of(t, original));
    entry_of(t, id)->pointer = pointer;
}

static void construct(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst);
    uint32_t count = 0;
    for (uint32_t word = 3; word < spirv_length(inst); word++) {
        struct value part = value_of(t, inst[word]);
        for (uint32_t i = 0; i < part.type->scalar_count; i++, count++)
            if (count < result.type->scalar_count)
                result.parts[count] = part.parts[i];
    }
    if (count != result.type->scalar_count)
        spirv_reject(t, "%u scalars are given for a type that has %u", count,
                     result.type->scalar_count);
}

/* The first scalar of the part that the literal indices from `word` on select. */
static uint32_t locate(struct translator *t, const struct type **type, const uint32_t *inst,
                       uint32_t word)
{
    uint32_t first = 0;
    for (; word < spirv_length(inst); word++) {
        const struct type *whole = *type;
        if (inst[word] >= whole->length)
            spirv_reject(t, "index %u is out of range", inst[word]);
        first += whole->members ? whole->members[inst[word]].first_scalar
                                : inst[word] * whole->element->scalar_count;
        *type = type_child(whole, inst[word]);
    }
    return first;
}

static void extract(struct translator *t, const uint32_t *inst)
{
    struct value part = value_of(t, inst[3]);
    part.parts += locate(t, &part.type, inst, 4);
    define(t, inst[2], part);
}

static void insert(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst);
    const struct type *type = result.type;
    memcpy(result.parts, parts_of(t, inst[4], type->scalar_count),
           type->scalar_count * sizeof *result.parts);
    uint32_t first = locate(t, &type, inst, 5);
    memcpy(result.parts + first, parts_of(t, inst[3], type->scalar_count),
           type->scalar_count * sizeof *result.parts);
}

static void shuffle(struct translator *t, const uint32_t *inst)
{
    struct value x = value_of(t, inst[3]), y = value_of(t, inst[4]);
    struct value result = define_result(t, inst);
    uint32_t x_count = x.type->scalar_count, y_count = y.type->scalar_count;
    if (spirv_length(inst) - 5 != result.type->scalar_count)
        spirv_reject(t, "the result has the wrong number of components");
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        uint32_t from = inst[5 + i];
        result.parts[i] = from < x_count             ? x.parts[from]
                          : from - x_count < y_count ? y.parts[from - x_count]
                                                     : ir_undefined(t->shader, result.type->bits);
    }
}

static void extract_dynamic(struct translator *t, const uint32_t *inst)
{
    struct value vector = value_of(t, inst[3]);
    struct ir_inst *index = scalar_of(t, inst[4]), *chosen = vector.parts[0];
    for (uint32_t i = 1; i < vector.type->length; i++)
        chosen =
            ir_op3(t->b, IR_SELECT, ir_op_int(t->b, IR_IEQ, index, i), vector.parts[i], chosen);
    define_scalar(t, inst, chosen);
}

static void insert_dynamic(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst);
    struct ir_inst **vector = parts_of(t, inst[3], result.type->length);
    struct ir_inst *component = scalar_of(t, inst[4]), *index = scalar_of(t, inst[5]);
    for (uint32_t i = 0; i < result.type->length; i++)
        result.parts[i] =
            ir_op3(t->b, IR_SELECT, ir_op_int(t->b, IR_IEQ, index, i), component, vector[i]);
}

static void select_parts(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst), condition = value_of(t, inst[3]);
    uint32_t count = result.type->scalar_count;
    struct ir_inst **x = parts_of(t, inst[4], count), **y = parts_of(t, inst[5], count);
    for (uint32_t i = 0; i < count; i++) {
        struct ir_inst *chooser = condition.parts[i < condition.type->length ? i : 0];
        result.parts[i] = x[i] == y[i] ? x[i] : ir_op3(t->b, IR_SELECT, chooser, x[i], y[i]);
    }
}

static void copy_object(struct translator *t, const uint32_t *inst)
{
    define_copy(t, inst[2], inst[3]);
    struct id_entry *entry = entry_of(t, inst[2]);
    if (!(decorations_of(t, inst[2])->marks & MARK_NON_UNIFORM))
        return;
    if (entry->pointer) {
        struct pointer *copy = arena_copy(t->arena, entry->pointer, sizeof *copy);
        copy->flags |= IR_NON_UNIFORM;
        entry->pointer = copy;
    } else {
        entry->parts =
            arena_copy(t->arena, entry->parts, entry->type->scalar_count * sizeof *entry->parts);
        mark_non_uniform(t, value_of(t, inst[2]));
    }
}

bool translate_composite(struct translator *t, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpCompositeConstruct: construct(t, inst); return true;
    case SpvOpCompositeExtract: extract(t, inst); return true;
    case SpvOpCompositeInsert: insert(t, inst); return true;
    case SpvOpVectorShuffle: shuffle(t, inst); return true;
    case SpvOpVectorExtractDynamic: extract_dynamic(t, inst); return true;
    case SpvOpVectorInsertDynamic: insert_dynamic(t, inst); return true;
    case SpvOpSelect: select_parts(t, inst); return true;
    case SpvOpCopyObject: copy_object(t, inst); return true;
    case SpvOpCopyLogical: {
        const struct type *type = type_of(t, inst[1]);
        define(t, inst[2], (struct value){type, parts_of(t, inst[3], type->scalar_count)});
        return true;
    }
    default: return false;
    }
}

static void define_constant(struct translator *t, const uint32_t *inst, uint64_t value)
{
    const struct decorations *decorations = decorations_of(t, inst[2]);
    uint32_t bits = type_of(t, inst[1])->bits;
    if (decorations->marks & MARK_SPEC_ID)
        FOR_EACH (given, t->source->specialisations)
            if (given->id == decorations->spec_id)
                value = given->value;
    define_scalar(t, inst, ir_int(t->b, bits, bits == 1 ? value != 0 : value));
}

static void define_composite_constant(struct translator *t, const uint32_t *inst)
{
    construct(t, inst);
    const struct decorations *decorations = decorations_of(t, inst[2]);
    if ((decorations->marks & MARK_BUILT_IN) && decorations->built_in == SpvBuiltInWorkgroupSize &&
        spirv_length(inst) == 6 && t->shader->stage == STAGE_COMPUTE)
        for (uint32_t axis = 0; axis < 3; axis++)
            t->shader->modes.workgroup_size[axis] = constant_of(t, inst[3 + axis]);
}

/* The validator checks little about the operands of these, so check what the builder relies on. */
static void check_constant_operation(struct translator *t, const uint32_t *inst)
{
    uint32_t opcode = spirv_opcode(inst);
    bool is_binary = opcode >= SpvOpIAdd && opcode != SpvOpSelect && spirv_length(inst) == 5;
    bool is_shift = opcode >= SpvOpShiftRightLogical && opcode <= SpvOpShiftLeftLogical;
    bool is_comparison = opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual;
    uint32_t bits = type_of(t, inst[1])->bits;
    if (is_binary && !is_shift && scalar_of(t, inst[3])->bits != scalar_of(t, inst[4])->bits)
        spirv_reject(t, "the operands of an OpSpecConstantOp differ in size");
    if (is_binary && bits != (is_comparison ? 1 : scalar_of(t, inst[3])->bits))
        spirv_reject(t, "the result of an OpSpecConstantOp has the wrong size");
}

/* The operation is an ordinary instruction with one more word, and the builder folds it. */
static void fold_constant_operation(struct translator *t, const uint32_t *inst)
{
    uint32_t length = spirv_length(inst) - 1;
    uint32_t *plain = arena_copy(t->arena, inst + 1, length * sizeof *inst);
    plain[0] = length << SpvWordCountShift | inst[3];
    plain[1] = inst[1];
    plain[2] = inst[2];
    check_constant_operation(t, plain);
    translate_instruction(t, plain);
}

bool translate_constant(struct translator *t, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: define_constant(t, inst, 1); return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: define_constant(t, inst, 0); return true;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        define_constant(t, inst, inst[3] | (spirv_length(inst) > 4 ? (uint64_t)inst[4] << 32 : 0));
        return true;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: define_composite_constant(t, inst); return true;
    case SpvOpSpecConstantOp: fold_constant_operation(t, inst); return true;
    case SpvOpConstantNull:
    case SpvOpUndef:
        define(t, inst[2], (struct value){type_of(t, inst[1]), NULL});
        entry_of(t, inst[2])->is_null = spirv_opcode(inst) == SpvOpConstantNull;
        entry_of(t, inst[2])->is_undefined = spirv_opcode(inst) == SpvOpUndef;
        return true;
    default: return false;
    }
}
