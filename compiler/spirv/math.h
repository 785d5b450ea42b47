/* Floating-point functions that the hardware lacks, as sequences within Vulkan's error bounds. */
#ifndef GCNSIM_COMPILER_SPIRV_MATH_H
#define GCNSIM_COMPILER_SPIRV_MATH_H

#include "compiler/ir/builder.h"

typedef struct ir_inst *math_unary(struct ir_builder *b, struct ir_inst *x);
typedef struct ir_inst *math_binary(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y);
typedef struct ir_inst *math_ternary(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                     struct ir_inst *z);

math_binary math_add, math_subtract, math_multiply, math_divide, math_modulo, math_remainder;
math_binary math_copy_sign, math_step, math_pow, math_atan2;
math_unary math_is_nan, math_is_infinite, math_sign, math_radians, math_degrees;
math_unary math_exp, math_log, math_sin, math_cos, math_tan, math_asin, math_acos, math_atan;
math_unary math_sinh, math_cosh, math_tanh, math_asinh, math_acosh, math_atanh;
math_ternary math_clamp, math_mix, math_smooth_step, math_fma;

struct ir_inst *math_dot(struct ir_builder *b, struct ir_inst *const *x, struct ir_inst *const *y,
                         uint32_t count);

#endif
