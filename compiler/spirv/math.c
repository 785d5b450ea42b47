#include "compiler/spirv/math.h"

#include <math.h>

struct ir_inst *math_add(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return ir_op2(b, IR_FADD, x, y);
}

struct ir_inst *math_subtract(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return ir_op2(b, IR_FADD, x, ir_op1(b, IR_FNEG, y));
}

struct ir_inst *math_multiply(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return ir_op2(b, IR_FMUL, x, y);
}

static struct ir_inst *like(struct ir_builder *b, const struct ir_inst *x, double value)
{
    return ir_float(b, x->bits, value);
}

struct ir_inst *math_is_nan(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op2(b, IR_FUNE, x, x);
}

struct ir_inst *math_is_infinite(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op_float(b, IR_FOEQ, ir_op1(b, IR_FABS, x), INFINITY);
}

struct ir_inst *math_divide(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (x->bits == 16) /* where a reciprocal can overflow though the quotient does not */
        return ir_convert(
            b, IR_F2F, 16,
            math_divide(b, ir_convert(b, IR_F2F, 32, x), ir_convert(b, IR_F2F, 32, y)));
    struct ir_inst *reciprocal = ir_op1(b, IR_FRCP, y), *quotient = math_multiply(b, x, reciprocal);
    if (x->bits == 32)
        return quotient;
    struct ir_inst *residue = ir_op3(b, IR_FFMA, ir_op1(b, IR_FNEG, y), quotient, x);
    struct ir_inst *refined = ir_op3(b, IR_FFMA, residue, reciprocal, quotient);
    return ir_op3(b, IR_SELECT, ir_op_float(b, IR_FONE, refined, 0), refined, quotient);
}

struct ir_inst *math_modulo(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return math_subtract(b, x, math_multiply(b, y, ir_op1(b, IR_FFLOOR, math_divide(b, x, y))));
}

struct ir_inst *math_remainder(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return math_subtract(b, x, math_multiply(b, y, ir_op1(b, IR_FTRUNC, math_divide(b, x, y))));
}

struct ir_inst *math_copy_sign(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    uint64_t sign = UINT64_C(1) << (x->bits - 1);
    if (x->bits == 32)
        return ir_op3(b, IR_BFI, ir_int(b, 32, ~sign), x, y);
    return ir_op2(b, IR_IOR, ir_op_int(b, IR_IAND, x, ~sign), ir_op_int(b, IR_IAND, y, sign));
}

struct ir_inst *math_sign(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *capped = ir_op3(b, IR_SELECT, ir_op_float(b, IR_FOGT, x, 0), like(b, x, 1), x);
    return ir_op3(b, IR_SELECT, ir_op_float(b, IR_FOLT, x, 0), like(b, x, -1), capped);
}

/* `x` is the edge. */
struct ir_inst *math_step(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return ir_op3(b, IR_SELECT, ir_op2(b, IR_FOLT, y, x), like(b, x, 0), like(b, x, 1));
}

struct ir_inst *math_clamp(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                           struct ir_inst *z)
{
    if (y == like(b, x, 0) && z == like(b, x, 1))
        return ir_op1(b, IR_FSAT, x);
    return ir_op2(b, IR_FMIN, ir_op2(b, IR_FMAX, x, y), z);
}

struct ir_inst *math_mix(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                         struct ir_inst *z)
{
    if (!b->exact)
        return math_add(b, math_multiply(b, math_subtract(b, y, x), z), x);
    struct ir_inst *of_x = math_multiply(b, x, math_subtract(b, like(b, x, 1), z));
    return math_add(b, of_x, math_multiply(b, y, z));
}

/* `x` and `y` are the edges. */
struct ir_inst *math_smooth_step(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                 struct ir_inst *z)
{
    struct ir_inst *past = math_subtract(b, z, x);
    struct ir_inst *along = ir_op1(b, IR_FSAT, math_divide(b, past, math_subtract(b, y, x)));
    struct ir_inst *slope = ir_op_float(b, IR_FADD, ir_op_float(b, IR_FMUL, along, -2), 3);
    return math_multiply(b, math_multiply(b, along, along), slope);
}

/* Unless it is precise, it may be two operations, which the back end joins in the cheapest way. */
struct ir_inst *math_fma(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                         struct ir_inst *z)
{
    if (b->exact || x->bits != 32)
        return ir_op3(b, IR_FFMA, x, y, z);
    return math_add(b, math_multiply(b, x, y), z);
}

struct ir_inst *math_dot(struct ir_builder *b, struct ir_inst *const *x, struct ir_inst *const *y,
                         uint32_t count)
{
    struct ir_inst *sum = math_multiply(b, x[0], y[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = math_add(b, math_multiply(b, x[i], y[i]), sum);
    return sum;
}

struct ir_inst *math_radians(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op_float(b, IR_FMUL, x, M_PI / 180);
}

struct ir_inst *math_degrees(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op_float(b, IR_FMUL, x, 180 / M_PI);
}

struct ir_inst *math_exp(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op1(b, IR_FEXP2, ir_op_float(b, IR_FMUL, x, M_LOG2E));
}

struct ir_inst *math_log(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op_float(b, IR_FMUL, ir_op1(b, IR_FLOG2, x), M_LN2);
}

/* Small whole powers are products. That also gives a negative base, for which the result is
 * undefined, the value that drivers give it. */
struct ir_inst *math_pow(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    if (!b->exact && y == like(b, y, 1))
        return x;
    if (!b->exact && (y == like(b, y, 2) || y == like(b, y, 4))) {
        struct ir_inst *square = math_multiply(b, x, x);
        return y == like(b, y, 2) ? square : math_multiply(b, square, square);
    }
    return ir_op1(b, IR_FEXP2, math_multiply(b, ir_op1(b, IR_FLOG2, x), y));
}

struct ir_inst *math_sin(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op1(b, IR_FSIN_TURNS, ir_op_float(b, IR_FMUL, x, 0.5 / M_PI));
}

struct ir_inst *math_cos(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op1(b, IR_FCOS_TURNS, ir_op_float(b, IR_FMUL, x, 0.5 / M_PI));
}

struct ir_inst *math_tan(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *sine = math_sin(b, x);
    return math_divide(b, sine, math_cos(b, x));
}

/* The coefficients start with that of the highest power. */
static struct ir_inst *polynomial(struct ir_builder *b, struct ir_inst *x,
                                  const double *coefficients, size_t count)
{
    struct ir_inst *sum = like(b, x, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = ir_op_float(b, IR_FADD, math_multiply(b, sum, x), coefficients[i]);
    return sum;
}

/* For x from 0 to 1; Abramowitz and Stegun, 4.4.46. */
static struct ir_inst *acos_of_positive(struct ir_builder *b, struct ir_inst *x)
{
    static const double terms[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                   -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};
    struct ir_inst *root = ir_op1(b, IR_FSQRT, math_subtract(b, like(b, x, 1), x));
    return math_multiply(b, root, polynomial(b, x, terms, COUNT_OF(terms)));
}

/* `condition` ? `whole` - `angle` : `angle` */
static struct ir_inst *reflect_angle(struct ir_builder *b, struct ir_inst *condition, double whole,
                                     struct ir_inst *angle)
{
    return ir_op3(b, IR_SELECT, condition, math_subtract(b, like(b, angle, whole), angle), angle);
}

/* An odd function from its `magnitude`. Near zero, where the formulas cancel to nothing, each of
 * ours is x to within 2^-12 of its value. */
static struct ir_inst *odd_function(struct ir_builder *b, struct ir_inst *x,
                                    struct ir_inst *magnitude)
{
    struct ir_inst *is_tiny = ir_op_float(b, IR_FOLT, ir_op1(b, IR_FABS, x), 1.0 / 256);
    return ir_op3(b, IR_SELECT, is_tiny, x, math_copy_sign(b, magnitude, x));
}

struct ir_inst *math_acos(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *angle = acos_of_positive(b, ir_op1(b, IR_FABS, x));
    return reflect_angle(b, ir_op_float(b, IR_FOLT, x, 0), M_PI, angle);
}

struct ir_inst *math_asin(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *angle = acos_of_positive(b, ir_op1(b, IR_FABS, x));
    return odd_function(b, x, math_subtract(b, like(b, x, M_PI_2), angle));
}

/* For two magnitudes. Hastings's polynomial covers the first octant, to within 2e-6. */
static struct ir_inst *first_quadrant_angle(struct ir_builder *b, struct ir_inst *rise,
                                            struct ir_inst *run)
{
    static const double terms[] = {-0.01172120, 0.05265332,  -0.11643287,
                                   0.19354346,  -0.33262347, 0.99997726};
    struct ir_inst *smaller = ir_op2(b, IR_FMIN, rise, run);
    struct ir_inst *slope = math_divide(b, smaller, ir_op2(b, IR_FMAX, rise, run));
    struct ir_inst *angle = math_multiply(
        b, slope, polynomial(b, math_multiply(b, slope, slope), terms, COUNT_OF(terms)));
    return reflect_angle(b, ir_op2(b, IR_FOGT, rise, run), M_PI_2, angle);
}

struct ir_inst *math_atan(struct ir_builder *b, struct ir_inst *x)
{
    return math_copy_sign(b, first_quadrant_angle(b, ir_op1(b, IR_FABS, x), like(b, x, 1)), x);
}

/* The angle of the point (y, x): GLSL names the rise first. */
struct ir_inst *math_atan2(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *rise = ir_op1(b, IR_FABS, x);
    struct ir_inst *angle = first_quadrant_angle(b, rise, ir_op1(b, IR_FABS, y));
    return math_copy_sign(b, reflect_angle(b, ir_op_float(b, IR_FOLT, y, 0), M_PI, angle), x);
}

struct ir_inst *math_sinh(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *up = math_exp(b, x), *down = math_exp(b, ir_op1(b, IR_FNEG, x));
    return odd_function(b, x, ir_op_float(b, IR_FMUL, math_subtract(b, up, down), 0.5));
}

struct ir_inst *math_cosh(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *up = math_exp(b, x), *down = math_exp(b, ir_op1(b, IR_FNEG, x));
    return ir_op_float(b, IR_FMUL, math_add(b, up, down), 0.5);
}

/* 1 - 2 / (e^2x + 1), which stays right when the power overflows. */
struct ir_inst *math_tanh(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *power =
        ir_op1(b, IR_FEXP2, ir_op_float(b, IR_FMUL, ir_op1(b, IR_FABS, x), 2 * M_LOG2E));
    struct ir_inst *reciprocal = ir_op1(b, IR_FRCP, ir_op_float(b, IR_FADD, power, 1));
    return odd_function(b, x, ir_op_float(b, IR_FADD, ir_op_float(b, IR_FMUL, reciprocal, -2), 1));
}

/* log(x + sqrt(x * x + addend)) */
static struct ir_inst *hyperbolic_angle(struct ir_builder *b, struct ir_inst *x, double addend)
{
    struct ir_inst *square = ir_op_float(b, IR_FADD, math_multiply(b, x, x), addend);
    return math_log(b, math_add(b, x, ir_op1(b, IR_FSQRT, square)));
}

struct ir_inst *math_asinh(struct ir_builder *b, struct ir_inst *x)
{
    return odd_function(b, x, hyperbolic_angle(b, ir_op1(b, IR_FABS, x), 1));
}

struct ir_inst *math_acosh(struct ir_builder *b, struct ir_inst *x)
{
    return hyperbolic_angle(b, x, -1);
}

struct ir_inst *math_atanh(struct ir_builder *b, struct ir_inst *x)
{
    struct ir_inst *above = ir_op_float(b, IR_FADD, x, 1);
    struct ir_inst *ratio = math_divide(b, above, math_subtract(b, like(b, x, 1), x));
    return odd_function(b, x, ir_op_float(b, IR_FMUL, ir_op1(b, IR_FLOG2, ratio), M_LN2 / 2));
}
