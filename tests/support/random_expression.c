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

static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!="};

static const uint32_t edge_constants[] = {0,      1,          2,          64,         65,
                                          0xffff, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff};

#define ANY_OF(writer, list) (list)[pick(writer, COUNT_OF(list))]

static void expand(struct writer *writer, enum spread spread, uint32_t depth, const char *pattern);

static void write_constant(struct writer *writer)
{
    const uint32_t bits = (uint32_t)random_next(&writer->random);
    text_printf(&writer->text, "%uu",
                one_in(writer, 3) ? ANY_OF(writer, edge_constants) : bits >> pick(writer, 32));
}

static void write_uint_leaf(struct writer *writer, enum spread spread)
{
    const uint32_t kind = pick(writer, 12), loop = pick(writer, MAX_LOOP_DEPTH);
    const char component = "xyzw"[pick(writer, 4)];
    if (kind < 3 && loop < writer->loop_depth) /* lanes on one trip have counted alike */
        text_printf(&writer->text, "i%u", loop);
    else if (kind == 3)
        write_constant(writer);
    else if (kind == 4 && writer->scalars)
        text_printf(&writer->text, "s%u.%c", pick(writer, writer->scalars), component);
    else if (spread == SAME_IN_DRAW || kind == 5)
        text_printf(&writer->text, "k[%u].%c", pick(writer, UNIFORM_VECTORS), component);
    else if (spread == SAME_IN_QUAD)
        text_append(&writer->text, "quad");
    else if (kind == 6 && writer->vectors)
        text_printf(&writer->text, "v%u.%c", pick(writer, writer->vectors), component);
    else
        expand(writer, spread, 1, kind == 7 ? "$a" : "$u");
}

static void write_leaf(struct writer *writer, enum spread spread, char type)
{
    const bool has_variable = spread == VARYING && !one_in(writer, 4);
    if (type == 'U')
        write_uint_leaf(writer, spread);
    else if (type == 'B')
        expand(writer, spread, 0, has_variable && one_in(writer, 2) ? "$b" : "(($U & 7u) < $3u)");
    else if (type == 'N')
        expand(writer, spread, 0, one_in(writer, 2) ? "$2.0" : "float($U & 7u)");
    else
        expand(writer, spread, 0, has_variable ? "$f" : one_in(writer, 3) ? "special[$2]" : "$N");
}

static const char *pattern_for(struct writer *writer, enum spread spread, char type)
{
    switch (type) {
    case 'U': return ANY_OF(writer, uint_patterns);
    case 'B': return ANY_OF(writer, bool_patterns);
    case 'N': return ANY_OF(writer, number_patterns);
    case 'W': return ANY_OF(writer, wide_patterns);
    default:
        return float_patterns[pick(writer, COUNT_OF(float_patterns) - (spread == VARYING ? 0 : 4))];
    }
}

static void write_expression(struct writer *writer, enum spread spread, uint32_t depth, char type)
{
    if (one_in(writer, 10))
        spread = SAME_IN_DRAW;
    if (pick(writer, EXPRESSION_DEPTH + 1) >= depth + (depth == EXPRESSION_DEPTH))
        write_leaf(writer, spread, type);
    else
        expand(writer, spread, depth - 1, pattern_for(writer, spread, type));
}

static void expand(struct writer *writer, enum spread spread, uint32_t depth, const char *pattern)
{
    struct text *text = &writer->text;
    const uint32_t x = pick(writer, FLOATS), y = pick(writer, FLOATS);
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            text_append_bytes(text, pattern, 1);
            continue;
        }
        switch (*++pattern) {
        case 'U':
        case 'B':
        case 'N':
        case 'F':
        case 'W': write_expression(writer, spread, depth, *pattern); break;
        case 'K': write_constant(writer); break;
        case 'C': text_append(text, ANY_OF(writer, comparisons)); break;
        case 'u': text_printf(text, "u%u", pick(writer, UINTS)); break;
        case 'f': text_printf(text, "f%u", pick(writer, FLOATS)); break;
        case 'b': text_printf(text, "b%u", pick(writer, BOOLS)); break;
        case 'x': text_printf(text, "f%u", x); break;
        case 'y': text_printf(text, "f%u", y); break;
        case 'a': expand(writer, spread, depth > 1, "a[$U % uint(a.length())]"); break;
        default: text_printf(text, "%u", pick(writer, 1u << (*pattern - '0')));
        }
    }
}

void write_pattern(struct writer *writer, enum spread spread, const char *pattern)
{
    expand(writer, spread, EXPRESSION_DEPTH, pattern);
}
