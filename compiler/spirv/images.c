/* Image instructions. Every image is fully resident, so a sparse one only adds a status of zero. */
#include "compiler/spirv/math.h"
#include "compiler/spirv/translator.h"

enum form {
    FORM_COMPARE = 1 << 0,
    FORM_PROJECTED = 1 << 1,
    FORM_SPARSE = 1 << 2,
};

static const struct image_rule {
    SpvOp opcode;
    enum ir_op op;
    uint32_t form;
} image_rules[] = {
    {SpvOpImageSampleImplicitLod, IR_SAMPLE, 0},
    {SpvOpImageSampleExplicitLod, IR_SAMPLE_EXPLICIT, 0},
    {SpvOpImageSampleDrefImplicitLod, IR_SAMPLE, FORM_COMPARE},
    {SpvOpImageSampleDrefExplicitLod, IR_SAMPLE_EXPLICIT, FORM_COMPARE},
    {SpvOpImageSampleProjImplicitLod, IR_SAMPLE, FORM_PROJECTED},
    {SpvOpImageSampleProjExplicitLod, IR_SAMPLE_EXPLICIT, FORM_PROJECTED},
    {SpvOpImageSampleProjDrefImplicitLod, IR_SAMPLE, FORM_PROJECTED | FORM_COMPARE},
    {SpvOpImageSampleProjDrefExplicitLod, IR_SAMPLE_EXPLICIT, FORM_PROJECTED | FORM_COMPARE},
    {SpvOpImageGather, IR_GATHER, 0},
    {SpvOpImageDrefGather, IR_GATHER, FORM_COMPARE},
    {SpvOpImageFetch, IR_LOAD_IMAGE, 0},
    {SpvOpImageRead, IR_LOAD_IMAGE, 0},
    {SpvOpImageQueryLod, IR_QUERY_LOD, 0},
    {SpvOpImageSparseSampleImplicitLod, IR_SAMPLE, FORM_SPARSE},
    {SpvOpImageSparseSampleExplicitLod, IR_SAMPLE_EXPLICIT, FORM_SPARSE},
    {SpvOpImageSparseSampleDrefImplicitLod, IR_SAMPLE, FORM_SPARSE | FORM_COMPARE},
    {SpvOpImageSparseSampleDrefExplicitLod, IR_SAMPLE_EXPLICIT, FORM_SPARSE | FORM_COMPARE},
    {SpvOpImageSparseGather, IR_GATHER, FORM_SPARSE},
    {SpvOpImageSparseDrefGather, IR_GATHER, FORM_SPARSE | FORM_COMPARE},
    {SpvOpImageSparseFetch, IR_LOAD_IMAGE, FORM_SPARSE},
    {SpvOpImageSparseRead, IR_LOAD_IMAGE, FORM_SPARSE},
};

/* The words of OpTypeImage. */
enum { IMAGE_SAMPLED_TYPE = 2, IMAGE_DIM, IMAGE_ARRAYED = 5, IMAGE_MULTISAMPLED, IMAGE_SAMPLED };

struct image_access {
    struct ir_inst *args[IR_IMAGE_OPERAND_COUNT];
    const uint32_t *image; /* its type */
    const struct type *texel;
    uint32_t axes;
    uint16_t flags;
    struct ir_inst **gather_offsets; /* four pairs */
};

static struct image_access begin_access(struct translator *t, struct value handle, bool written)
{
    const struct type *image = handle.type->image;
    if (!image || handle.type->kind == TYPE_ARRAY)
        spirv_reject(t, "the operand is not an image");
    struct image_access access = {.image = image->declaration};
    const struct variable *variable;
    access.args[IR_IMAGE_DESCRIPTOR] =
        handle_descriptor(t, handle.parts, false, written, &variable);
    access.texel = type_of(t, access.image[IMAGE_SAMPLED_TYPE]);
    uint32_t dim = access.image[IMAGE_DIM], marks = variable->decorations->marks;
    access.axes = dim == SpvDim1D || dim == SpvDimBuffer ? 1
                  : dim == SpvDim3D || dim == SpvDimCube ? 3
                                                         : 2;
    access.flags = access.texel->is_float ? 0 : IR_INTEGER_TEXELS;
    if (access.image[IMAGE_SAMPLED] == 1)
        access.flags |= IR_READ_ONLY;
    else
        access.flags |= access_flags(marks);
    return access;
}

static struct ir_inst *widened(struct translator *t, struct value value, uint32_t i)
{
    if (i >= value.type->scalar_count)
        spirv_reject(t, "an operand has too few components");
    struct ir_inst *part = value.parts[i];
    return ir_convert(t->b,
                      value.type->is_float ? IR_F2F
                      : part->bits < 32    ? IR_I2I
                                           : IR_U2U,
                      32, part);
}

static void set_operand(struct translator *t, struct image_access *access,
                        enum ir_image_operand first, uint32_t id, uint32_t count)
{
    struct value value = value_of(t, id);
    for (uint32_t i = 0; i < count; i++)
        access->args[first + i] = widened(t, value, i);
}

/* Without a sampler, a cube's face and layer are one coordinate. */
static void set_coordinates(struct translator *t, struct image_access *access, uint32_t id,
                            bool has_layer)
{
    bool joins_layer = access->image[IMAGE_DIM] == SpvDimCube && !access->args[IR_IMAGE_SAMPLER];
    uint32_t layers = has_layer && access->image[IMAGE_ARRAYED] && !joins_layer;
    set_operand(t, access, IR_IMAGE_X, id, access->axes + layers);
    for (uint32_t i = 0; i < 2 && access->image[IMAGE_DIM] == SpvDimSubpassData; i++) {
        struct ir_inst *pixel =
            ir_convert(t->b, IR_F2I, 32, ir_system_value(t->b, IR_SYSTEM_FRAG_COORD, i));
        access->args[IR_IMAGE_X + i] = ir_op2(t->b, IR_IADD, access->args[IR_IMAGE_X + i], pixel);
    }
}

static void project(struct translator *t, struct image_access *access, uint32_t coordinates)
{
    struct ir_inst *scale =
        ir_op1(t->b, IR_FRCP, widened(t, value_of(t, coordinates), access->axes));
    for (uint32_t i = 0; i < access->axes; i++)
        access->args[IR_IMAGE_X + i] = math_multiply(t->b, access->args[IR_IMAGE_X + i], scale);
    if (access->args[IR_IMAGE_COMPARE])
        access->args[IR_IMAGE_COMPARE] = math_multiply(t->b, access->args[IR_IMAGE_COMPARE], scale);
}

static void set_offset(struct translator *t, struct image_access *access, uint32_t id)
{
    struct value offset = value_of(t, id);
    for (uint32_t i = 0; i < access->axes; i++) {
        struct ir_inst *part = widened(t, offset, i), **coordinate = &access->args[IR_IMAGE_X + i];
        if (access->args[IR_IMAGE_SAMPLER])
            access->args[IR_IMAGE_OFFSET + i] = part;
        else
            *coordinate = ir_op2(t->b, IR_IADD, *coordinate, part);
    }
}

/* The optional operands: a mask at `word`, and then those of its bits in order. */
static void read_operands(struct translator *t, struct image_access *access, const uint32_t *inst,
                          uint32_t word)
{
    if (word >= spirv_length(inst))
        return;
    const uint32_t *next = inst + word + 1;
    FOR_EACH_BIT (bit, inst[word]) {
        switch (bit) {
        case SpvImageOperandsBiasShift: set_operand(t, access, IR_IMAGE_BIAS, *next++, 1); break;
        case SpvImageOperandsLodShift: set_operand(t, access, IR_IMAGE_LOD, *next++, 1); break;
        case SpvImageOperandsGradShift:
            set_operand(t, access, IR_IMAGE_DDX, *next++, access->axes);
            set_operand(t, access, IR_IMAGE_DDY, *next++, access->axes);
            break;
        case SpvImageOperandsConstOffsetShift:
        case SpvImageOperandsOffsetShift: set_offset(t, access, *next++); break;
        case SpvImageOperandsConstOffsetsShift:
            access->gather_offsets = parts_of(t, *next++, 8);
            break;
        case SpvImageOperandsSampleShift:
            set_operand(t, access, IR_IMAGE_SAMPLE, *next++, 1);
            break;
        case SpvImageOperandsMinLodShift:
            set_operand(t, access, IR_IMAGE_MIN_LOD, *next++, 1);
            break;
        case SpvImageOperandsMakeTexelAvailableShift:
        case SpvImageOperandsMakeTexelVisibleShift: next++; /* a scope */ /* fall through */
        case SpvImageOperandsNonPrivateTexelShift:
        case SpvImageOperandsVolatileTexelShift:
            access->flags = (access->flags & IR_INTEGER_TEXELS) | IR_COHERENT;
            break;
        case SpvImageOperandsSignExtendShift: /* the format says which */
        case SpvImageOperandsZeroExtendShift:
        case SpvImageOperandsNontemporalShift: break;
        default: spirv_refuse(t, "the image operand 0x%x", 1u << bit);
        }
    }
}

static struct ir_inst *build_access(struct translator *t, struct image_access *access,
                                    enum ir_op op, uint32_t components, uint32_t channel)
{
    return IR_BUILD(t->b, .op = op, .bits = components ? 32 : 0, .components = (uint8_t)components,
                    .flags = access->flags, .index = channel, .args = access->args,
                    .arg_count = IR_IMAGE_OPERAND_COUNT);
}

/* Each offset names the corner of its own footprint, which a gather puts last. */
static struct ir_inst *gather_at(struct translator *t, struct image_access *access, uint32_t which,
                                 uint32_t channel)
{
    for (uint32_t i = 0; i < 2; i++)
        access->args[IR_IMAGE_OFFSET + i] =
            ir_convert(t->b, IR_I2I, 32, access->gather_offsets[2 * which + i]);
    return ir_extract(t->b, build_access(t, access, IR_GATHER, 4, channel), 3);
}

static void read_texel(struct translator *t, const uint32_t *inst, const struct image_rule *rule)
{
    struct value handle = value_of(t, inst[3]);
    struct image_access access = begin_access(t, handle, false);
    if (rule->op != IR_LOAD_IMAGE)
        access.args[IR_IMAGE_SAMPLER] =
            handle_descriptor(t, parts_of(t, inst[3], 4) + HANDLE_SAMPLER, true, false, NULL);
    set_coordinates(t, &access, inst[4], rule->op != IR_QUERY_LOD);
    uint32_t word = 5, channel = 0;
    if (rule->form & FORM_COMPARE)
        set_operand(t, &access, IR_IMAGE_COMPARE, inst[word++], 1);
    else if (rule->op == IR_GATHER)
        channel = constant_of(t, inst[word++]) % 4;
    if (rule->form & FORM_PROJECTED)
        project(t, &access, inst[4]);
    read_operands(t, &access, inst, word);
    if (access.image[IMAGE_DIM] == SpvDimSubpassData)
        access.flags |= IR_INPUT_ATTACHMENT;
    t->has_writable_loads |= !(access.flags & (IR_READ_ONLY | IR_COHERENT));

    struct value result = define_result(t, inst);
    if (rule->form & FORM_SPARSE) {
        *result.parts++ = ir_int(t->b, type_child(result.type, 0)->bits, 0);
        result.type = type_child(result.type, 1);
    }
    uint32_t components = rule->op == IR_QUERY_LOD ? 2 : 4;
    if (result.type->scalar_count > components)
        spirv_reject(t, "the result has too many components");
    struct ir_inst *texel =
        access.gather_offsets ? NULL : build_access(t, &access, rule->op, components, channel);
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *part =
            texel ? ir_extract(t->b, texel, i) : gather_at(t, &access, i, channel);
        result.parts[i] =
            ir_convert(t->b, result.type->is_float ? IR_F2F : IR_U2U, result.type->bits, part);
    }
}

static void write_texel(struct translator *t, const uint32_t *inst)
{
    struct image_access access = begin_access(t, value_of(t, inst[1]), true);
    set_coordinates(t, &access, inst[2], true);
    read_operands(t, &access, inst, 4);
    struct value texel = value_of(t, inst[3]);
    struct ir_inst *parts[4];
    for (uint32_t i = 0; i < 4; i++) {
        bool is_unsigned = !texel.type->is_float && !texel.type->is_signed;
        parts[i] = i >= texel.type->scalar_count ? ir_u32(t->b, 0)
                   : is_unsigned                 ? ir_convert(t->b, IR_U2U, 32, texel.parts[i])
                                                 : widened(t, texel, i);
    }
    access.args[IR_IMAGE_DATA] = ir_vector(t->b, parts, 4);
    access.flags &= IR_INTEGER_TEXELS | IR_COHERENT;
    build_access(t, &access, IR_STORE_IMAGE, 0, 0);
}

void texel_operands(struct translator *t, const uint32_t *texel_pointer, bool written,
                    struct ir_inst *operands[IR_IMAGE_OPERAND_COUNT])
{
    struct pointer pointer = pointer_of(t, texel_pointer[3]);
    if (decorations_of(t, texel_pointer[2])->marks & MARK_NON_UNIFORM)
        pointer.flags |= IR_NON_UNIFORM;
    struct value handle = new_value(t, pointer.type);
    load_value(t, &pointer, handle.parts);
    struct image_access access = begin_access(t, handle, written);
    set_coordinates(t, &access, texel_pointer[4], true);
    if (access.image[IMAGE_MULTISAMPLED])
        set_operand(t, &access, IR_IMAGE_SAMPLE, texel_pointer[5], 1);
    memcpy(operands, access.args, sizeof access.args);
}

static void query(struct translator *t, const uint32_t *inst, enum ir_op op)
{
    struct image_access access = begin_access(t, value_of(t, inst[3]), false);
    if (spirv_length(inst) > 4)
        set_operand(t, &access, IR_IMAGE_LOD, inst[4], 1);
    struct value result = define_result(t, inst);
    access.flags = 0;
    struct ir_inst *answer = build_access(t, &access, op, result.type->scalar_count, 0);
    for (uint32_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = ir_convert(t->b, IR_U2U, result.type->bits, ir_extract(t->b, answer, i));
}

/* OpSampledImage joins an image and a sampler, and OpImage takes the image back out. */
static void regroup_handles(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst);
    for (uint32_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = parts_of(t, inst[3 + i / HANDLE_SAMPLER], 2)[i % HANDLE_SAMPLER];
    if (decorations_of(t, inst[2])->marks & MARK_NON_UNIFORM)
        mark_non_uniform(t, result);
}

bool translate_image(struct translator *t, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpSampledImage:
    case SpvOpImage: regroup_handles(t, inst); return true;
    case SpvOpImageWrite: write_texel(t, inst); return true;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: query(t, inst, IR_IMAGE_SIZE); return true;
    case SpvOpImageQueryLevels: query(t, inst, IR_IMAGE_LEVELS); return true;
    case SpvOpImageQuerySamples: query(t, inst, IR_IMAGE_SAMPLES); return true;
    case SpvOpImageSparseTexelsResident: define_scalar(t, inst, ir_bool(t->b, true)); return true;
    default: break;
    }
    for (size_t i = 0; i < COUNT_OF(image_rules); i++) {
        if (image_rules[i].opcode == spirv_opcode(inst)) {
            read_texel(t, inst, &image_rules[i]);
            return true;
        }
    }
    return false;
}
