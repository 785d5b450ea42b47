/* GLSL.std.450, but for its geometric and packing functions. */
#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/componentwise.h"

static struct ir_inst *signed_clamp(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                    struct ir_inst *z)
{
    return ir_op2(b, IR_IMIN, ir_op2(b, IR_IMAX, x, y), z);
}

static struct ir_inst *unsigned_clamp(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                      struct ir_inst *z)
{
    return ir_op2(b, IR_UMIN, ir_op2(b, IR_UMAX, x, y), z);
}

static struct ir_inst *signed_sign(struct ir_builder *b, struct ir_inst *x)
{
    return signed_clamp(b, x, ir_int(b, x->bits, UINT64_MAX), ir_int(b, x->bits, 1));
}

static struct ir_inst *scale_by_power(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (y->bits == 64) {
        y = signed_clamp(b, y, ir_int(b, 64, (uint64_t)INT32_MIN), ir_int(b, 64, INT32_MAX));
        y = ir_convert(b, IR_U2U, 32, y);
    }
    return ir_op2(b, IR_FLDEXP, x, ir_convert(b, IR_I2I, 32, y));
}

static const struct componentwise rows[GLSLstd450Count] = {
    [GLSLstd450Round] = {.op = IR_FROUND_EVEN},
    [GLSLstd450RoundEven] = {.op = IR_FROUND_EVEN},
    [GLSLstd450Trunc] = {.op = IR_FTRUNC},
    [GLSLstd450Floor] = {.op = IR_FFLOOR},
    [GLSLstd450Ceil] = {.op = IR_FCEIL},
    [GLSLstd450Fract] = {.op = IR_FFRACT},
    [GLSLstd450FAbs] = {.op = IR_FABS},
    [GLSLstd450SAbs] = {.op = IR_IABS},
    [GLSLstd450FSign] = {.unary = math_sign},
    [GLSLstd450SSign] = {.unary = signed_sign},

    [GLSLstd450Radians] = {.unary = math_radians},
    [GLSLstd450Degrees] = {.unary = math_degrees},
    [GLSLstd450Sin] = {.unary = math_sin, .in_32_bits = true},
    [GLSLstd450Cos] = {.unary = math_cos, .in_32_bits = true},
    [GLSLstd450Tan] = {.unary = math_tan, .in_32_bits = true},
    [GLSLstd450Asin] = {.unary = math_asin, .in_32_bits = true},
    [GLSLstd450Acos] = {.unary = math_acos, .in_32_bits = true},
    [GLSLstd450Atan] = {.unary = math_atan, .in_32_bits = true},
    [GLSLstd450Atan2] = {.binary = math_atan2, .in_32_bits = true},
    [GLSLstd450Sinh] = {.unary = math_sinh, .in_32_bits = true},
    [GLSLstd450Cosh] = {.unary = math_cosh, .in_32_bits = true},
    [GLSLstd450Tanh] = {.unary = math_tanh, .in_32_bits = true},
    [GLSLstd450Asinh] = {.unary = math_asinh, .in_32_bits = true},
    [GLSLstd450Acosh] = {.unary = math_acosh, .in_32_bits = true},
    [GLSLstd450Atanh] = {.unary = math_atanh, .in_32_bits = true},
    [GLSLstd450Pow] = {.binary = math_pow, .in_32_bits = true},
    [GLSLstd450Exp] = {.unary = math_exp, .in_32_bits = true},
    [GLSLstd450Log] = {.unary = math_log, .in_32_bits = true},
    [GLSLstd450Exp2] = {.op = IR_FEXP2},
    [GLSLstd450Log2] = {.op = IR_FLOG2},
    [GLSLstd450Sqrt] = {.op = IR_FSQRT},
    [GLSLstd450InverseSqrt] = {.op = IR_FRSQ},
    [GLSLstd450Ldexp] = {.binary = scale_by_power},

    [GLSLstd450FMin] = {.op = IR_FMIN},
    [GLSLstd450NMin] = {.op = IR_FMIN},
    [GLSLstd450UMin] = {.op = IR_UMIN},
    [GLSLstd450SMin] = {.op = IR_IMIN},
    [GLSLstd450FMax] = {.op = IR_FMAX},
    [GLSLstd450NMax] = {.op = IR_FMAX},
    [GLSLstd450UMax] = {.op = IR_UMAX},
    [GLSLstd450SMax] = {.op = IR_IMAX},
    [GLSLstd450FClamp] = {.ternary = math_clamp},
    [GLSLstd450NClamp] = {.ternary = math_clamp},
    [GLSLstd450UClamp] = {.ternary = unsigned_clamp},
    [GLSLstd450SClamp] = {.ternary = signed_clamp},
    [GLSLstd450FMix] = {.ternary = math_mix},
    [GLSLstd450Step] = {.binary = math_step},
    [GLSLstd450SmoothStep] = {.ternary = math_smooth_step},
    [GLSLstd450Fma] = {.ternary = math_fma},

    [GLSLstd450FindILsb] = {.op = IR_FIND_LSB},
    [GLSLstd450FindSMsb] = {.op = IR_IFIND_MSB},
    [GLSLstd450FindUMsb] = {.op = IR_UFIND_MSB},
};

/* The fraction has the sign of x, also when it is zero. */
static void split_whole(struct ir_builder *b, struct ir_inst *x, struct ir_inst **fraction,
                        struct ir_inst **whole)
{
    *whole = ir_op1(b, IR_FTRUNC, x);
    struct ir_inst *is_infinite = math_is_infinite(b, x);
    *fraction = math_copy_sign(
        b, ir_op3(b, IR_SELECT, is_infinite, ir_int(b, x->bits, 0), math_subtract(b, x, *whole)),
        x);
}

/* Modf and Frexp. The second result follows the first in a struct, or goes through a pointer. */
static void split(struct translator *t, const uint32_t *inst, bool at_point, bool to_pointer)
{
    struct value x = value_of(t, inst[5]), result = define_result(t, inst), second;
    uint32_t count = x.type->scalar_count;
    struct pointer pointer = to_pointer ? pointer_of(t, inst[6]) : (struct pointer){0};
    if (to_pointer)
        second = new_value(t, pointer.type);
    else
        second = (struct value){type_child(result.type, 1), result.parts + count};
    for (uint32_t i = 0; i < count; i++) {
        if (at_point) {
            split_whole(t->b, x.parts[i], &result.parts[i], &second.parts[i]);
            continue;
        }
        result.parts[i] = ir_op1(t->b, IR_FREXP_MANTISSA, x.parts[i]);
        second.parts[i] =
            ir_convert(t->b, second.type->bits < 32 ? IR_U2U : IR_I2I, second.type->bits,
                       ir_op1(t->b, IR_FREXP_EXPONENT, x.parts[i]));
    }
    if (to_pointer)
        store_value(t, &pointer, second.parts);
}

static void interpolate(struct translator *t, const uint32_t *inst, enum ir_op op)
{
    struct ir_inst *barycentrics[2] = {0};
    struct input_reading reading = {.op = op, .barycentrics = barycentrics};
    if (op == IR_BARYCENTRIC_AT_SAMPLE)
        reading.args[0] = ir_convert(t->b, IR_U2U, 32, scalar_of(t, inst[6]));
    for (uint32_t i = 0; op == IR_BARYCENTRIC_AT_OFFSET && i < 2; i++)
        reading.args[i] = ir_convert(t->b, IR_F2F, 32, parts_of(t, inst[6], 2)[i]);
    read_input(t, inst, &reading);
}

bool translate_glsl(struct translator *t, const uint32_t *inst)
{
    if (inst[4] < COUNT_OF(rows) && apply_componentwise(t, inst, 5, &rows[inst[4]]))
        return true;
    switch (inst[4]) {
    case GLSLstd450Modf: split(t, inst, true, true); return true;
    case GLSLstd450ModfStruct: split(t, inst, true, false); return true;
    case GLSLstd450Frexp: split(t, inst, false, true); return true;
    case GLSLstd450FrexpStruct: split(t, inst, false, false); return true;
    case GLSLstd450InterpolateAtCentroid: interpolate(t, inst, IR_BARYCENTRIC); return true;
    case GLSLstd450InterpolateAtSample: interpolate(t, inst, IR_BARYCENTRIC_AT_SAMPLE); return true;
    case GLSLstd450InterpolateAtOffset: interpolate(t, inst, IR_BARYCENTRIC_AT_OFFSET); return true;
    default: return translate_glsl_geometry(t, inst) || translate_glsl_packing(t, inst);
    }
}
