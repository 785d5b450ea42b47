/* Constant folding in the width of each type. glslang's own folder computes every float as a
 * double, and takes many integers for 32-bit ones. Where a language leaves the result undefined,
 * as for a division by zero, this gives what glslang's does. */
#include "compiler/source/glslang/fold.h"

#include <math.h>

#include "base/bits.h"
#include "base/half.h"
#include "compiler/source/tokens.h"

static const struct {
    uint32_t width;
    bool is_signed;
} integers[] = {
    [TREE_BOOL] = {1, false}, [TREE_I8] = {8, true},    [TREE_U8] = {8, false},
    [TREE_I16] = {16, true},  [TREE_U16] = {16, false}, [TREE_I32] = {32, true},
    [TREE_U32] = {32, false}, [TREE_I64] = {64, true},  [TREE_U64] = {64, false},
};

static double (*const real_functions[])(double) = {
    [TREE_SIN] = sin,   [TREE_COS] = cos,        [TREE_TAN] = tan,         [TREE_ASIN] = asin,
    [TREE_ACOS] = acos, [TREE_EXP] = exp,        [TREE_LOG] = log,         [TREE_EXP2] = exp2,
    [TREE_LOG2] = log2, [TREE_SQRT] = sqrt,      [TREE_ABS] = fabs,        [TREE_FLOOR] = floor,
    [TREE_CEIL] = ceil, [TREE_TRUNCATE] = trunc, [TREE_ROUND] = roundeven,
};

struct folding {
    enum tree_op op;
    bool is_hlsl;
    uint32_t count;
    struct fold_value operands[FOLD_MAX_OPERANDS];
};

static bool is_real(enum tree_scalar scalar)
{
    return scalar >= TREE_F16;
}

static uint32_t part_count(struct tree_type type)
{
    return type.size * MAX(type.vectors, 1U);
}

static bool is_comparison(enum tree_op op)
{
    return op >= TREE_EQUAL && op <= TREE_GREATER_EQUAL;
}

double fold_round(enum tree_scalar scalar, double value)
{
    return scalar == TREE_F16   ? half_to_float(half_from_double(value, ROUND_NEAREST_EVEN))
           : scalar == TREE_F32 ? (float)value
                                : value;
}

struct tree_type fold_binary_type(enum tree_op op, struct tree_type left, struct tree_type right)
{
    if (op == TREE_ALL_EQUAL || op == TREE_ANY_UNEQUAL)
        return (struct tree_type){.scalar = TREE_BOOL, .size = 1};
    if (op == TREE_PRODUCT)
        return (struct tree_type){.scalar = left.scalar,
                                  .size = left.vectors ? left.size : right.vectors,
                                  .vectors = left.vectors ? right.vectors : 0};
    struct tree_type type = part_count(left) > 1 ? left : right;
    type.scalar = is_comparison(op) ? TREE_BOOL : left.scalar;
    return type;
}

/* A scalar serves for every part. */
static union fold_part part_of(const struct fold_value *value, uint32_t index)
{
    return value->parts[part_count(value->type) > 1 ? index : 0];
}

static bool is_true(enum tree_scalar scalar, union fold_part part)
{
    return is_real(scalar) ? part.real != 0 : part.integer != 0;
}

static union fold_part convert(enum tree_scalar from, enum tree_scalar to, union fold_part part)
{
    if (to == TREE_BOOL)
        return (union fold_part){is_true(from, part)};
    if (is_real(from) == is_real(to))
        return part;
    if (is_real(to))
        return (union fold_part){.real = integers[from].is_signed ? (double)(int64_t)part.integer
                                                                  : (double)part.integer};
    if (!(part.real > -0x1p63 && part.real < 0x1p64))
        return (union fold_part){UINT64_C(1) << 63};
    return (union fold_part){part.real < 0 ? (uint64_t)(int64_t)part.real : (uint64_t)part.real};
}

static bool is_less(enum tree_scalar scalar, union fold_part a, union fold_part b)
{
    return is_real(scalar)              ? a.real < b.real
           : integers[scalar].is_signed ? (int64_t)a.integer < (int64_t)b.integer
                                        : a.integer < b.integer;
}

static bool compare(const struct folding *folding, enum tree_op op, union fold_part a,
                    union fold_part b)
{
    const enum tree_scalar scalar = folding->operands[0].type.scalar;
    const bool less = is_less(scalar, a, b), greater = is_less(scalar, b, a);
    const bool equal = is_real(scalar) ? a.real == b.real : a.integer == b.integer;
    switch (op) {
    case TREE_LESS: return less;
    case TREE_GREATER: return greater;
    case TREE_LESS_EQUAL: return less || equal;
    case TREE_GREATER_EQUAL: return greater || equal;
    case TREE_EQUAL: return equal;
    default: return folding->is_hlsl ? less || greater : !equal; /* DXC's != is ordered */
    }
}

static uint64_t divide(enum tree_scalar scalar, uint64_t a, uint64_t b)
{
    const bool is_signed = integers[scalar].is_signed;
    if (!b)
        return low_bits(integers[scalar].width - is_signed);
    return !is_signed ? a / b : b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static bool fold_integers(enum tree_op op, enum tree_scalar scalar, const union fold_part *parts,
                          uint64_t *result)
{
    const uint64_t a = parts[0].integer, b = parts[1].integer;
    const uint64_t shift = b & (integers[scalar].width - 1);
    const bool is_negative = integers[scalar].is_signed && (int64_t)a < 0;
    const uint64_t larger = is_less(scalar, parts[0], parts[1]) ? b : a;
    switch (op) {
    case TREE_NEGATE: *result = -a; break;
    case TREE_COMPLEMENT: *result = ~a; break;
    case TREE_NOT: *result = !a; break;
    case TREE_ABS: *result = is_negative ? -a : a; break;
    case TREE_SIGN: *result = is_negative ? UINT64_MAX : a != 0; break;
    case TREE_ADD: *result = a + b; break;
    case TREE_SUBTRACT: *result = a - b; break;
    case TREE_MULTIPLY: *result = a * b; break;
    case TREE_DIVIDE: *result = divide(scalar, a, b); break;
    case TREE_REMAINDER: *result = a - b * divide(scalar, a, b); break;
    case TREE_AND:
    case TREE_LOGICAL_AND: *result = a & b; break;
    case TREE_OR:
    case TREE_LOGICAL_OR: *result = a | b; break;
    case TREE_XOR:
    case TREE_LOGICAL_XOR: *result = a ^ b; break;
    case TREE_SHIFT_LEFT: *result = a << shift; break;
    case TREE_SHIFT_RIGHT: *result = is_negative ? ~(~a >> shift) : a >> shift; break;
    case TREE_MIN: *result = larger == a ? b : a; break;
    case TREE_MAX: *result = larger; break;
    case TREE_CLAMP:
        *result = is_less(scalar, parts[2], (union fold_part){larger}) ? parts[2].integer : larger;
        break;
    default: return false;
    }
    return true;
}

static bool fold_reals(const struct folding *folding, const union fold_part *parts, double *result)
{
    const double a = parts[0].real, b = parts[1].real, c = parts[2].real;
    const double ramp = folding->op == TREE_SMOOTH_STEP ? fmin(fmax((c - a) / (b - a), 0), 1) : 0;
    switch (folding->op) {
    case TREE_NEGATE: *result = -a; break;
    case TREE_ADD: *result = a + b; break;
    case TREE_SUBTRACT: *result = a - b; break;
    case TREE_MULTIPLY: *result = a * b; break;
    case TREE_DIVIDE: *result = a / b; break;
    case TREE_REMAINDER: *result = folding->is_hlsl ? fmod(a, b) : a - b * floor(a / b); break;
    case TREE_RADIANS: *result = a * M_PI / 180; break;
    case TREE_DEGREES: *result = a * 180 / M_PI; break;
    case TREE_ATAN: *result = folding->count == 2 ? atan2(a, b) : atan(a); break;
    case TREE_POW: *result = pow(a, b); break;
    case TREE_INVERSE_SQRT: *result = 1 / sqrt(a); break;
    case TREE_SIGN: *result = (a > 0) - (a < 0); break;
    case TREE_FRACT: *result = a - floor(a); break;
    case TREE_MIN: *result = fmin(a, b); break;
    case TREE_MAX: *result = fmax(a, b); break;
    case TREE_CLAMP: *result = fmin(fmax(a, b), c); break;
    case TREE_MIX: *result = a * (1 - c) + b * c; break;
    case TREE_STEP: *result = !(b < a); break;
    case TREE_SMOOTH_STEP: *result = ramp * ramp * (3 - 2 * ramp); break;
    case TREE_DERIVATIVE: *result = 0; break;
    default:
        if (folding->op >= COUNT_OF(real_functions) || !real_functions[folding->op])
            return false;
        *result = real_functions[folding->op](a);
    }
    return true;
}

static bool fold_each_part(const struct folding *folding, struct fold_value *result)
{
    const enum tree_op op = folding->op;
    const enum tree_scalar scalar = folding->operands[0].type.scalar;
    for (uint32_t i = 0; i < part_count(result->type); i++) {
        union fold_part parts[FOLD_MAX_OPERANDS], *part = &result->parts[i];
        for (uint32_t operand = 0; operand < FOLD_MAX_OPERANDS; operand++)
            parts[operand] = part_of(&folding->operands[operand], i);
        if (op == TREE_CONVERT)
            *part = convert(scalar, result->type.scalar, parts[0]);
        else if (is_comparison(op))
            part->integer = compare(folding, op, parts[0], parts[1]);
        else if (op == TREE_IS_NAN)
            part->integer = (bool)isnan(parts[0].real);
        else if (op == TREE_IS_INF)
            part->integer = fabs(parts[0].real) == INFINITY;
        else if (op == TREE_MIX && folding->operands[2].type.scalar == TREE_BOOL)
            *part = parts[parts[2].integer];
        else if (is_real(scalar) ? !fold_reals(folding, parts, &part->real)
                                 : !fold_integers(op, scalar, parts, &part->integer))
            return false;
    }
    return true;
}

static bool fold_to_bool(const struct folding *folding)
{
    const struct fold_value *a = &folding->operands[0], *b = &folding->operands[1];
    const bool wants_all = folding->op == TREE_ALL || folding->op == TREE_ALL_EQUAL;
    for (uint32_t i = 0; i < part_count(a->type); i++) {
        const bool holds = folding->count == 1
                               ? is_true(a->type.scalar, a->parts[i])
                               : compare(folding, wants_all ? TREE_EQUAL : TREE_UNEQUAL,
                                         a->parts[i], part_of(b, i));
        if (holds != wants_all)
            return holds;
    }
    return wants_all;
}

static double dot(const struct fold_value *a, const struct fold_value *b)
{
    double sum = 0;
    for (uint32_t i = 0; i < a->type.size; i++)
        sum += a->parts[i].real * b->parts[i].real;
    return sum;
}

/* A vector on the left is a matrix of one row. */
static double product_part(const struct fold_value *a, const struct fold_value *b, uint32_t index)
{
    const uint32_t rows = a->type.vectors ? a->type.size : 1;
    double sum = 0;
    for (uint32_t i = 0; i < b->type.size; i++)
        sum +=
            a->parts[i * rows + index % rows].real * b->parts[index / rows * b->type.size + i].real;
    return sum;
}

static double refracted_part(const struct fold_value *operands, uint32_t index)
{
    const double cosine = dot(&operands[0], &operands[1]), eta = operands[2].parts[0].real;
    const double k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? 0
                 : eta * operands[0].parts[index].real -
                       (eta * cosine + sqrt(k)) * operands[1].parts[index].real;
}

static double geometric_part(enum tree_op op, const struct fold_value *operands, uint32_t i)
{
    const struct fold_value *a = &operands[0], *b = &operands[1];
    const uint32_t size = MAX(a->type.size, 1U);
    struct fold_value difference = *a;
    switch (op) {
    case TREE_DOT: return dot(a, b);
    case TREE_LENGTH: return sqrt(dot(a, a));
    case TREE_DISTANCE:
        for (uint32_t part = 0; part < size; part++)
            difference.parts[part].real -= b->parts[part].real;
        return sqrt(dot(&difference, &difference));
    case TREE_NORMALIZE: return a->parts[i].real / sqrt(dot(a, a));
    case TREE_CROSS:
        return a->parts[(i + 1) % 3].real * b->parts[(i + 2) % 3].real -
               a->parts[(i + 2) % 3].real * b->parts[(i + 1) % 3].real;
    case TREE_FACE_FORWARD: return dot(b, &operands[2]) < 0 ? a->parts[i].real : -a->parts[i].real;
    case TREE_REFLECT: return a->parts[i].real - 2 * dot(a, b) * b->parts[i].real;
    case TREE_REFRACT: return refracted_part(operands, i);
    case TREE_OUTER_PRODUCT: return a->parts[i % size].real * b->parts[i / size].real;
    default: return product_part(a, b, i);
    }
}

static bool fold_parts(const struct folding *folding, struct fold_value *result)
{
    const enum tree_op op = folding->op;
    if (op == TREE_ANY || op == TREE_ALL || op == TREE_ALL_EQUAL || op == TREE_ANY_UNEQUAL) {
        result->parts[0].integer = fold_to_bool(folding);
        return true;
    }
    if (op != TREE_PRODUCT && (op < TREE_DOT || op > TREE_OUTER_PRODUCT))
        return fold_each_part(folding, result);
    for (uint32_t i = 0; i < part_count(result->type); i++)
        result->parts[i].real = geometric_part(op, folding->operands, i);
    return is_real(result->type.scalar);
}

/* What these mean in HLSL depends on their token, so hlsl_mend_operations() must see them. */
static bool awaits_mending(enum tree_op op, const struct fold_value *operands, uint32_t count)
{
    const bool has_matrices = count == 2 && operands[0].type.vectors && operands[1].type.vectors;
    return op == TREE_PRODUCT || (has_matrices && op != TREE_ADD && op != TREE_SUBTRACT);
}

/* To DXC a number with no suffix is a double, until it meets something that has a type. */
static bool is_untyped(const struct token_list *tokens, uint32_t line)
{
    const struct token *token = token_at_line(tokens, line);
    return tokens->is_hlsl && (token->kind == TOKEN_INTEGER ||
                               (token->kind == TOKEN_FLOAT && !strpbrk(token->text, "fF")));
}

static void round_parts(struct fold_value *value)
{
    for (uint32_t i = 0; is_real(value->type.scalar) && i < part_count(value->type); i++)
        value->parts[i].real = fold_round(value->type.scalar, value->parts[i].real);
}

bool fold_operation(const struct token_list *tokens, enum tree_op op,
                    const struct fold_value *operands, uint32_t count, struct fold_value *result)
{
    struct folding folding = {.op = op, .is_hlsl = tokens->is_hlsl, .count = count};
    bool has_type = false;
    for (uint32_t i = 0; i < count; i++) {
        folding.operands[i] = operands[i];
        if (operands[i].type.scalar == TREE_NO_SCALAR || operands[i].type.is_array)
            return false;
        if (!has_type)
            result->line = operands[i].line;
        has_type |= !is_untyped(tokens, operands[i].line);
    }
    for (uint32_t i = 0; has_type && i < count; i++)
        round_parts(&folding.operands[i]);
    if (result->type.scalar == TREE_NO_SCALAR ||
        (tokens->is_hlsl && awaits_mending(op, operands, count)) || !fold_parts(&folding, result))
        return false;
    if (has_type)
        round_parts(result);
    return true;
}
