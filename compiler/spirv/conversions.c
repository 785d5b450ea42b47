/* Conversions between number types, bit casts, and GLSL's packing functions. */
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/math.h"
#include "compiler/spirv/translator.h"

static struct ir_inst *join_bits(struct ir_builder *b, struct ir_inst *const *parts, uint32_t count)
{
    if (count == 1)
        return parts[0];
    struct ir_inst *low = join_bits(b, parts, count / 2);
    return ir_op2(b, IR_PACK, low, join_bits(b, parts + count / 2, count / 2));
}

static void split_bits(struct ir_builder *b, struct ir_inst *whole, struct ir_inst **parts,
                       uint32_t count)
{
    if (count == 1) {
        parts[0] = whole;
        return;
    }
    split_bits(b, ir_convert(b, IR_U2U, whole->bits / 2u, whole), parts, count / 2);
    split_bits(b, ir_op1(b, IR_HIGH_HALF, whole), parts + count / 2, count / 2);
}

/* The same bits as scalars of another size, lowest first. */
static void cast_bits(struct translator *t, const uint32_t *inst, uint32_t operand)
{
    struct value from = value_of(t, operand), to = define_result(t, inst);
    uint32_t from_count = from.type->scalar_count, to_count = to.type->scalar_count;
    if (from.type->bits < 8 || from.type->bits * from_count != to.type->bits * to_count)
        spirv_reject(t, "the operand and the result differ in size");
    if (from_count >= to_count)
        for (uint32_t i = 0, ratio = from_count / to_count; i < to_count; i++)
            to.parts[i] = join_bits(t->b, from.parts + i * ratio, ratio);
    else
        for (uint32_t i = 0, ratio = to_count / from_count; i < from_count; i++)
            split_bits(t->b, from.parts[i], to.parts + i * ratio, ratio);
}

static void convert(struct translator *t, const uint32_t *inst, enum ir_op op)
{
    struct value result = define_result(t, inst);
    struct ir_inst **parts = parts_of(t, inst[3], result.type->scalar_count);
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *part = parts[i];
        bool narrows = op == IR_I2I && result.type->bits < part->bits;
        result.parts[i] = ir_convert(t->b, narrows ? IR_U2U : op, result.type->bits, part);
    }
}

static enum ir_op float_conversion(struct translator *t, const uint32_t *inst)
{
    const struct decorations *decorations = decorations_of(t, inst[2]);
    bool to_half = type_of(t, inst[1])->bits == 16;
    if (!(decorations->marks & MARK_ROUNDING))
        return to_half && (t->shader->modes.round_toward_zero & 16) ? IR_F2F_RTZ : IR_F2F;
    if (decorations->rounding == SpvFPRoundingModeRTE &&
        t->shader->modes.round_toward_zero & type_of(t, inst[1])->bits)
        spirv_refuse(t, "FPRoundingMode RTE in a shader with RoundingModeRTZ");
    if (decorations->rounding == SpvFPRoundingModeRTE)
        return IR_F2F;
    if (decorations->rounding != SpvFPRoundingModeRTZ || !to_half)
        spirv_refuse(t, "this FPRoundingMode");
    return IR_F2F_RTZ;
}

/* What is too small for a normal half becomes zero. */
static void quantize(struct translator *t, const uint32_t *inst)
{
    struct ir_builder *b = t->b;
    struct value result = define_result(t, inst);
    struct ir_inst **parts = parts_of(t, inst[3], result.type->scalar_count);
    b->exact = true;
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *rounded = ir_convert(b, IR_F2F, 32, ir_convert(b, IR_F2F, 16, parts[i]));
        struct ir_inst *is_tiny = ir_op_float(b, IR_FOLT, ir_op1(b, IR_FABS, parts[i]), 0x1p-14);
        struct ir_inst *zero = ir_op_int(b, IR_IAND, parts[i], 0x80000000);
        result.parts[i] = ir_op3(b, IR_SELECT, is_tiny, zero, rounded);
    }
}

bool translate_conversion(struct translator *t, const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpConvertFToU: convert(t, inst, IR_F2U); return true;
    case SpvOpConvertFToS: convert(t, inst, IR_F2I); return true;
    case SpvOpConvertSToF: convert(t, inst, IR_I2F); return true;
    case SpvOpConvertUToF: convert(t, inst, IR_U2F); return true;
    case SpvOpSConvert: convert(t, inst, IR_I2I); return true;
    case SpvOpUConvert:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: convert(t, inst, IR_U2U); return true;
    case SpvOpFConvert: convert(t, inst, float_conversion(t, inst)); return true;
    case SpvOpQuantizeToF16: quantize(t, inst); return true;
    case SpvOpBitcast: cast_bits(t, inst, inst[3]); return true;
    default: return false;
    }
}

static double largest_code(uint32_t width, bool is_signed)
{
    return (double)low_bits(width - is_signed);
}

static void pack_normalised(struct translator *t, const uint32_t *inst, uint32_t count,
                            bool is_signed)
{
    struct ir_builder *b = t->b;
    struct ir_inst **parts = parts_of(t, inst[5], count), *packed = NULL;
    uint32_t width = 32 / count;
    for (uint32_t i = 0; i < count; i++) {
        struct ir_inst *clamped =
            math_clamp(b, parts[i], ir_float(b, 32, is_signed ? -1 : 0), ir_float(b, 32, 1));
        struct ir_inst *scaled = ir_op_float(b, IR_FMUL, clamped, largest_code(width, is_signed));
        struct ir_inst *code =
            ir_convert(b, is_signed ? IR_F2I : IR_F2U, 32, ir_op1(b, IR_FROUND_EVEN, scaled));
        if (is_signed)
            code = ir_op_int(b, IR_IAND, code, low_bits(width));
        packed = i ? ir_op2(b, IR_IOR, packed, ir_op_int(b, IR_ISHL, code, i * width)) : code;
    }
    define_scalar(t, inst, packed);
}

static void unpack_normalised(struct translator *t, const uint32_t *inst, bool is_signed)
{
    struct ir_builder *b = t->b;
    struct value result = define_result(t, inst);
    uint32_t width = 32 / result.type->scalar_count;
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *code = ir_op3(b, is_signed ? IR_IBFE : IR_UBFE, scalar_of(t, inst[5]),
                                      ir_u32(b, i * width), ir_u32(b, width));
        struct ir_inst *value =
            ir_op_float(b, IR_FMUL, ir_convert(b, is_signed ? IR_I2F : IR_U2F, 32, code),
                        1 / largest_code(width, is_signed));
        result.parts[i] = is_signed ? ir_op_float(b, IR_FMAX, value, -1) : value;
    }
}

static void pack_halves(struct translator *t, const uint32_t *inst)
{
    struct ir_inst **parts = parts_of(t, inst[5], 2), *halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = ir_convert(t->b, IR_F2F, 16, parts[i]);
    define_scalar(t, inst, join_bits(t->b, halves, 2));
}

static void unpack_halves(struct translator *t, const uint32_t *inst)
{
    struct value result = define_result(t, inst);
    split_bits(t->b, scalar_of(t, inst[5]), result.parts, 2);
    for (uint32_t i = 0; i < 2; i++)
        result.parts[i] = ir_convert(t->b, IR_F2F, 32, result.parts[i]);
}

bool translate_glsl_packing(struct translator *t, const uint32_t *inst)
{
    switch (inst[4]) {
    case GLSLstd450PackSnorm4x8: pack_normalised(t, inst, 4, true); return true;
    case GLSLstd450PackUnorm4x8: pack_normalised(t, inst, 4, false); return true;
    case GLSLstd450PackSnorm2x16: pack_normalised(t, inst, 2, true); return true;
    case GLSLstd450PackUnorm2x16: pack_normalised(t, inst, 2, false); return true;
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackSnorm2x16: unpack_normalised(t, inst, true); return true;
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackUnorm2x16: unpack_normalised(t, inst, false); return true;
    case GLSLstd450PackHalf2x16: pack_halves(t, inst); return true;
    case GLSLstd450UnpackHalf2x16: unpack_halves(t, inst); return true;
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: cast_bits(t, inst, inst[5]); return true;
    default: return false;
    }
}
