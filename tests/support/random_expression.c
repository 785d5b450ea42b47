#include "tests/support/random_expression.h"

#include "base/array.h"

enum { EXPRESSION_DEPTH = 3 };

static const char *const uint_patterns[] = {
    "($U + $U)",
    "($U - $U)",
    "($U * $U)",
    "($U * $K + $U)",
    "(($U & 0xffffu) * ($U >> 12))",
    "($U & $U)",
    "($U | $U)",
    "($U ^ $U)",
    "(~$U)",
    "($U << ($U & 31u))",
    "($U >> ($U & 31u))",
    "(($U << $5) + $U)",
    "(($U >> $5) & 255u)",
    "uint(int($U) >> $5)",
    "($U / ($U | 1u))",
    "($U % ($K | 1u))",
    "uint(int($U) / (1 + $5))",
    "uint(int($U) / int(($U >> 20) + 1u))",
    "min($U, $U)",
    "uint(max(int($U), int($U)))",
    "uint(clamp(int($U), -$5, $5))",
    "uint(abs(int($U) >> 1))",
    "uint(bitCount($U))",
    "uint(findLSB($U))",
    "uint(findMSB(int($U)))",
    "bitfieldReverse($U)",
    "uint(bitfieldExtract(int($U), $4, $4))",
    "bitfieldInsert($U, $U, $4, $4)",
    "k[$U & 3u].y",
    "k[$2][$U & 3u]",
    "bitfieldExtract($U, int($U & 15u), int($U % 17u))",
    "bitfieldInsert($U, $U, int($U & 15u), int($U % 17u))",
    "uint(findMSB($U))",
    "floatBitsToUint(float($U))",
    "packHalf2x16(abs(vec2($N, $U >> 12)))",
    "packSnorm4x8(vec4(sign($N), $B, -1, $N))",
    "uint($B)",
    "($B ? $U : $U)",
    "uint(int($N))",
};

static const char *const bool_patterns[] = {
    "($U $C $U)",
    "(int($U) $C int($U))",
    "(($U & 3u) $C $2u)",
    "(($U & 1u) == 0u)",
    "($W $C $F)",
    "($F $C $N)",
    "!($F $C $F)",
    "isnan($W)",
    "isinf($W)",
    "!$B",
    "($B && $B)",
    "($B || $B)",
    "($B != $B)",
    "($B ? $B : $B)",
    "any(lessThan(vec2($F, $F), vec2($N)))",
};

static const char *const number_patterns[] = {
    "float($U & 15u)",
    "float(int($U) >> 27)",
    "float($U >> 24)",
    "float($B)",
    "min($N, $N)",
    "max($N, $N)",
    "clamp($N, 0.0, 1.0)",
    "(-$N)",
    "floor($N * 0.5)",
    "trunc($N * 0.25)",
    "sign($N)",
    "step($N, $N)",
    "vec4($N, $N, 3, $N)[$U & 3u]",
    "(mat2(sign($N), 0, 0, $B) * vec2($N, $N))[$U & 1u]",
};

/* The last four need variables. */
static const char *const float_patterns[] = {
    "$N",
    "(-$F)",
    "abs($F)",
    "($B ? $F : $F)",
    "special[$U & 3u]",
    "($x $C $y ? $x : $y)",
    "($x $C 1.0 ? 1.0 : $x)",
    "(!($x $C $y) ? $x : $y)",
    "($x $C $x ? $y : $N)",
};

static const char *const wide_patterns[] = {
    "$F",         "($F + $F)",      "($F - $F)",       "($F * $F)",
    "($F * 2.0)", "($F * $F + $F)", "fma($F, $N, $F)", "dot(vec3($F, $N, $F), vec3($N, $F, $N))",
};

/* Patterns for programs with sized types. */

static const char *const integer_patterns[] = {
    "($I + $I)",
    "($I - $I)",
    "($I * $I)",
    "($I * $k + $I)",
    "($I & $I)",
    "($I | $I)",
    "($I ^ $I)",
    "(~$I)",
    "$t(-$s($I))",
    "($I << ($U & $mu))",
    "($I >> ($I & $t($m)))",
    "($I << ($K & $mu))",
    "($I >> ($K & $mu))",
    "$t($s($I) >> ($U & $mu))",
    "$t($s($I) >> ($K & $mu))",
    "($I / ($I | $t(1)))",
    "($I % ($I | $t(1)))",
    "($I / $t(1 + $5))",
    "($I % ($k | $t(1)))",
    "$t($s($I) / $s(1 + $5))",
    "$t($s($I) / $s(-2 - $5))",
    "$t($s($I) / $s(($I >> 1) | $t(1)))",
    "min($I, $I)",
    "max($I, $I)",
    "$t(min($s($I), $s($I)))",
    "$t(max($s($I), $s($I)))",
    "$t(clamp($s($I), $s(-$5), $s($5)))",
    "$t(abs($s($I) >> 1))",
    "$t(sign($s($I & table$w[$3])))",
    "($B ? $I : $I)",
    "$t($B)",
    "$t($U)",
    "$t(int($U))",
    "$t($J)",
    "$t($J)",
    "$t(pack64(uvec2($U, $U)))",
    "$t(abs($R) * $r(0.25))",
    "$t($s($R * $r(0.25)))",
    "$t(int64_t(double(int64_t($J) >> 12)))",
    "$t(uint64_t(double($U) * double($U & 0xfffffu)))",
    "table$w[$U & 7u]",
};

static const char *const real_patterns[] = {
    "$r($N)",
    "$r($Q)",
    "$r($I & $t(127))",
    "$r($s($I) >> ($w - 6))",
    "$r($B)",
    "min($R, $R)",
    "max($R, $R)",
    "clamp($R, $r(0), $r(1))",
    "(-$R)",
    "abs($R)",
    "sign($R)",
    "floor($R * $r(0.5))",
    "ceil($R * $r(0.25))",
    "trunc($R * $r(0.25))",
    "roundEven($R * $r(0.5))",
    "(fract($R * $r(0.25)) * $r(4))",
    "($B ? $R : $R)",
};

static const char *const wide_real_patterns[] = {
    "$r($F)",
    "($r($F) + $R)",
    "($R - $r($F))",
    "($R * $r($U & 7u))",
    "($r($F) * $r($3) + $R)",
    "fma($R, $r($U & 3u), -$R)",
    "ldexp($R, int($U & 3u))",
};

static const char *const sized_uint_patterns[] = {
    "uint($J)",
    "uint($J)",
    "uint(uint64_t($J) >> 32)",
    "uint(unpack8($U)[$2])",
    "uint(unpack16(int($U))[$1])",
    "pack32(u8vec4($J, $J, $U, $K))",
    "pack32(u16vec2($J, $J) * u16vec2($U, $K))",
    "digest(float($V))",
    "uint(int($Q))",
    /* These round, but once. */
    "floatBitsToUint(float($J))",
    "uint(float16BitsToUint16(float16_t($J)))",
    "unpackDouble2x32(double($J))[$1]",
    "floatBitsToUint(float(double($U) + 0.25))",
    "uint(float16BitsToUint16(float16_t(double(($U & 4095u) + 1u) + ldexp(1.0lf, -$5))))",
};

static const char *const sized_bool_patterns[] = {
    "($I $C $I)", "($s($I) $C $s($I))", "(($I & $t(3)) $C $t($2))",
    "bool($J)",   "($V $C $V)",         "!($V $C $R)",
    "isnan($V)",  "isinf($V)",
};

static const char *const sized_number_patterns[] = {"float($Q)", "float($s($I) >> ($w - 8))"};

static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!="};

static const uint32_t edge_constants[] = {0,      1,          2,          64,         65,
                                          0xffff, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff};

/* What an expression inherits from the pattern that it stands in. */
struct setting {
    enum spread spread;
    uint32_t depth;
    uint32_t integer_bits;
    bool is_double;
};

static void expand(struct writer *writer, struct setting setting, const char *pattern);

static struct setting with_new_types(struct writer *writer, struct setting setting)
{
    static const uint32_t widths[] = {8, 16, 64};
    setting.integer_bits = ANY_OF(writer, widths);
    setting.is_double = one_in(writer, 2);
    return setting;
}

static uint32_t any_constant(struct writer *writer)
{
    const uint32_t bits = (uint32_t)random_next(&writer->random);
    return one_in(writer, 3) ? ANY_OF(writer, edge_constants) : bits >> pick(writer, 32);
}

static void write_sized_constant(struct writer *writer, uint32_t bits)
{
    const uint32_t high = one_in(writer, 2) ? any_constant(writer) : 0;
    const uint32_t low = any_constant(writer);
    text_printf(&writer->text, "uint%u_t(0x%x%08xul)", bits, high, low);
}

static void write_variable(struct writer *writer)
{
    if (writer->vectors && !one_in(writer, 3)) {
        const uint32_t index = pick(writer, writer->vectors);
        text_printf(&writer->text, "v%u.%c", index, "xyzw"[pick(writer, 4)]);
    } else {
        text_printf(&writer->text, "u%u", pick(writer, UINTS));
    }
}

static void write_uint_leaf(struct writer *writer, struct setting setting)
{
    const uint32_t kind = pick(writer, 12), loop = pick(writer, MAX_LOOP_DEPTH);
    const char component = "xyzw"[pick(writer, 4)];
    if (kind < 3 && loop < writer->loop_depth) /* lanes on one trip have counted alike */
        text_printf(&writer->text, "i%u", loop);
    else if (kind == 3)
        text_printf(&writer->text, "%uu", any_constant(writer));
    else if (kind == 4 && writer->scalars)
        text_printf(&writer->text, "s%u.%c", pick(writer, writer->scalars), component);
    else if (setting.spread == SAME_IN_DRAW || kind == 5)
        text_printf(&writer->text, "k[%u].%c", pick(writer, UNIFORM_VECTORS), component);
    else if (setting.spread == SAME_IN_QUAD)
        text_append(&writer->text, "quad");
    else if (kind == 6)
        write_variable(writer);
    else
        expand(writer, setting, kind == 7 ? "uint($a)" : "$u");
}

static void write_leaf(struct writer *writer, struct setting setting, char type)
{
    const bool has_variable = setting.spread == VARYING && !one_in(writer, 4);
    const bool heads = one_in(writer, 2);
    const char *pattern;
    setting.depth = 0;
    switch (type) {
    case 'U': write_uint_leaf(writer, setting); return;
    case 'B': pattern = has_variable && heads ? "$b" : "(($U & 7u) < $3u)"; break;
    case 'N': pattern = heads ? "$2.0" : "float($U & 7u)"; break;
    case 'I': pattern = has_variable ? "$i" : heads ? "$k" : "($t($U) * table$w[$3])"; break;
    case 'R':
    case 'V': pattern = has_variable ? "$q" : "$r($N)"; break;
    default: pattern = has_variable ? "$f" : one_in(writer, 3) ? "special[$2]" : "$N";
    }
    expand(writer, setting, pattern);
}

static const char *pattern_for(struct writer *writer, enum spread spread, char type)
{
    const bool sized = (writer->plan->features & WITH_SIZED_TYPES) && one_in(writer, 3);
    switch (type) {
    case 'U': return sized ? ANY_OF(writer, sized_uint_patterns) : ANY_OF(writer, uint_patterns);
    case 'B': return sized ? ANY_OF(writer, sized_bool_patterns) : ANY_OF(writer, bool_patterns);
    case 'N':
        return sized ? ANY_OF(writer, sized_number_patterns) : ANY_OF(writer, number_patterns);
    case 'W': return ANY_OF(writer, wide_patterns);
    case 'I': return ANY_OF(writer, integer_patterns);
    case 'R': return ANY_OF(writer, real_patterns);
    case 'V': return ANY_OF(writer, wide_real_patterns);
    default:
        return float_patterns[pick(writer, COUNT_OF(float_patterns) - (spread == VARYING ? 0 : 4))];
    }
}

static void write_expression(struct writer *writer, struct setting setting, char type)
{
    if (one_in(writer, 10))
        setting.spread = SAME_IN_DRAW;
    if (pick(writer, EXPRESSION_DEPTH + 1) >= setting.depth + (setting.depth == EXPRESSION_DEPTH)) {
        write_leaf(writer, setting, type);
        return;
    }
    setting.depth--;
    expand(writer, setting, pattern_for(writer, setting.spread, type));
}

static void write_placeholder(struct writer *writer, struct setting setting, char letter)
{
    struct text *text = &writer->text;
    switch (letter) {
    case 'U':
    case 'B':
    case 'N':
    case 'F':
    case 'W': write_expression(writer, with_new_types(writer, setting), letter); break;
    case 'I':
    case 'R':
    case 'V': write_expression(writer, setting, letter); break;
    case 'Q': write_expression(writer, with_new_types(writer, setting), 'R'); break;
    case 'J':
        setting = with_new_types(writer, setting);
        expand(writer, setting, one_in(writer, 2) ? "$I" : "$s($I)");
        break;
    case 'O':
        if (one_in(writer, 3))
            expand(writer, setting, "$U");
        else
            write_variable(writer);
        break;
    case 'K': text_printf(text, "%uu", any_constant(writer)); break;
    case 'X': text_printf(text, "%u", (uint32_t)random_next(&writer->random)); break;
    case 'k': write_sized_constant(writer, setting.integer_bits); break;
    case 'C': text_append(text, ANY_OF(writer, comparisons)); break;
    case 'u': text_printf(text, "u%u", pick(writer, UINTS)); break;
    case 'f': text_printf(text, "f%u", pick(writer, FLOATS)); break;
    case 'b': text_printf(text, "b%u", pick(writer, BOOLS)); break;
    case 'i': text_printf(text, "n%u.%c", setting.integer_bits, "xy"[pick(writer, 2)]); break;
    case 'q': text_append(text, setting.is_double ? "r64" : "r16"); break;
    case 't': text_printf(text, "uint%u_t", setting.integer_bits); break;
    case 's': text_printf(text, "int%u_t", setting.integer_bits); break;
    case 'w': text_printf(text, "%u", setting.integer_bits); break;
    case 'm': text_printf(text, "%u", setting.integer_bits - 1); break;
    case 'r': text_append(text, setting.is_double ? "double" : "float16_t"); break;
    case 'a':
        setting.depth = setting.depth > 1;
        expand(writer, setting, "a[$U % uint(a.length())]");
        break;
    default: text_printf(text, "%u", pick(writer, 1u << (letter - '0')));
    }
}

static void expand(struct writer *writer, struct setting setting, const char *pattern)
{
    const uint32_t x = pick(writer, FLOATS), y = pick(writer, FLOATS);
    for (; *pattern; pattern++) {
        if (*pattern != '$')
            text_append_bytes(&writer->text, pattern, 1);
        else if (*++pattern == 'x' || *pattern == 'y')
            text_printf(&writer->text, "f%u", *pattern == 'x' ? x : y);
        else
            write_placeholder(writer, setting, *pattern);
    }
}

void write_pattern(struct writer *writer, enum spread spread, const char *pattern)
{
    const struct setting setting = {.spread = spread, .depth = EXPRESSION_DEPTH};
    expand(writer, with_new_types(writer, setting), pattern);
}
