/* Statements nest freely, under two rules: a derivative or a quad operation is written only where
 * every quad is whole, and a barrier only where the whole workgroup comes. Every loop counts its
 * trips, so helpers leave it too. */
#include "tests/support/random_shader.h"

#include "base/array.h"
#include "tests/support/random_statement.h"

enum { MAX_FUNCTIONS = 2, MAX_NESTING = 5 };

struct function {
    bool has_derivative, has_kill;
};

struct generator {
    struct writer *writer;
    uint32_t statements_left;
    struct function functions[MAX_FUNCTIONS + 1]; /* the last so far is being written */
    uint32_t function_count;
    uint32_t branch_vectors; /* the pressure that is still to be put in some branch */
    bool is_main, has_returned;
    bool is_torn; /* a kill or a return may have taken a part of a quad for good */
};

enum exit_rule { NO_EXIT, WHOLE_QUADS_EXIT, ANY_LANE_EXITS };

/* Where a statement stands. */
struct place {
    uint32_t nesting;
    bool is_whole;    /* all lanes of a quad come here, or none */
    bool keeps_whole; /* so they must on the next trip of some loop */
    enum exit_rule breaks, continues;
};

static void write_statements(struct generator *g, struct place place, uint32_t count);

static void write_line(struct generator *g, struct place place, enum spread spread,
                       const char *pattern)
{
    text_printf(&g->writer->text, "%*s", (int)(2 * place.nesting + 2), "");
    write_pattern(g->writer, spread, pattern);
    text_append(&g->writer->text, "\n");
}

static void write_simple(struct generator *g, struct place place, enum statement_kind kind)
{
    const struct statement statement = pick_statement(g->writer, kind);
    write_line(g, place, statement.spread, statement.pattern);
    g->functions[g->function_count].has_derivative |= kind == QUAD_STATEMENT;
}

#define FORMAT(g, ...) arena_printf((g)->writer->text.arena, __VA_ARGS__)

static enum spread any_spread(struct generator *g)
{
    return one_in(g->writer, 2) ? VARYING : one_in(g->writer, 2) ? SAME_IN_QUAD : SAME_IN_DRAW;
}

static struct place inside(struct place place, enum spread spread)
{
    place.nesting++;
    place.is_whole &= spread != VARYING;
    return place;
}

static bool may_exit(struct place place, enum exit_rule rule)
{
    return rule == ANY_LANE_EXITS || (rule == WHOLE_QUADS_EXIT && place.is_whole);
}

/* Writes one if the place allows the one that it picks. */
static void write_jump(struct generator *g, struct place place)
{
    const uint32_t kind = pick(g->writer, 8);
    const bool may_leave = place.is_whole || !place.keeps_whole;
    const bool may_kill = g->writer->plan->stage == STAGE_FRAGMENT;
    if (kind < 3 && may_exit(place, place.breaks)) {
        write_line(g, place, VARYING, "break;");
    } else if (kind < 5 && may_exit(place, place.continues)) {
        write_line(g, place, VARYING, "continue;");
    } else if (kind == 5 && may_leave) {
        write_line(g, place, VARYING,
                   g->is_main ? "color = uvec4($U, u0, u1, u2); return;" : "return $U;");
        g->is_torn |= !place.is_whole;
        g->has_returned |= g->is_main;
    } else if (kind == 6 && may_kill && may_leave) {
        write_line(g, place, VARYING, "discard;");
        g->is_torn |= !place.is_whole;
        g->functions[g->function_count].has_kill = true;
    } else if (kind == 7 && may_kill && !place.keeps_whole) {
        write_line(g, place, VARYING, "if ((($U * 40503u) & 0x300u) == 0u) discard;");
        g->is_torn = g->functions[g->function_count].has_kill = true;
    }
}

/* Each comes from the one before, and they are used up from the last, so all are live between. */
static void write_chain(struct text *text, char name, uint32_t first, uint32_t end,
                        const char *start)
{
    for (uint32_t i = first; i < end; i++) {
        if (i > first)
            text_printf(text, "  uvec4 %c%u = 5u * %c%u + %c%u.yzwx;\n", name, i, name, i - 1, name,
                        i - 1);
        else
            text_printf(text, "  uvec4 %c%u = %s;\n", name, i, start);
    }
}

static void write_chain_use(struct text *text, char name, uint32_t first, uint32_t end)
{
    while (end-- > first)
        text_printf(text, "  sum = sum.yzwx ^ (sum + %c%u);\n", name, end);
}

/* What the other lanes hold meanwhile must survive whatever is spilled here. */
static void write_crowded_statements(struct generator *g, struct place place)
{
    struct writer *writer = g->writer;
    const uint32_t first = writer->vectors;
    writer->vectors += g->branch_vectors;
    g->branch_vectors = 0;
    g->statements_left += 3;
    write_chain(&writer->text, 'v', first, writer->vectors, "k[3] * (u3 | 1u) + id");
    write_statements(g, place, 2 + pick(writer, 4));
    write_chain_use(&writer->text, 'v', first, writer->vectors);
    writer->vectors = first;
}

static void write_block(struct generator *g, struct place place)
{
    if (g->branch_vectors && one_in(g->writer, 3))
        write_crowded_statements(g, place);
    else if (g->statements_left)
        write_statements(g, place, pick(g->writer, 4));
    else
        write_simple(g, place, LANE_STATEMENT);
    if (one_in(g->writer, 2))
        write_jump(g, place);
}

static void write_if(struct generator *g, struct place place)
{
    const enum spread spread = any_spread(g);
    /* The first form is sure to go both ways, unless it is uniform. */
    write_line(g, place, spread,
               spread == VARYING && one_in(g->writer, 2)
                   ? "if (((id + $O) * 40503u & 0x700u) > 0x$200u) {"
                   : "if ($B) {");
    write_block(g, inside(place, spread));
    if (one_in(g->writer, 2)) {
        write_line(g, place, spread, "} else {");
        write_block(g, inside(place, spread));
    }
    write_line(g, place, spread, "}");
}

/* The inside of a loop or a switch, which either keeps its quads whole or lets any lane out. */
static struct place inside_construct(struct generator *g, struct place place, enum spread spread)
{
    place = inside(place, spread);
    place.is_whole &= !g->is_torn && one_in(g->writer, 2);
    place.breaks = place.is_whole ? WHOLE_QUADS_EXIT : ANY_LANE_EXITS;
    return place;
}

static void write_switch(struct generator *g, struct place place)
{
    const enum spread spread = any_spread(g);
    const struct place body = inside_construct(g, place, spread);
    const uint32_t cases = 2 + pick(g->writer, 3), default_case = pick(g->writer, cases + 1);
    const uint32_t first = pick(g->writer, 5);
    write_line(g, place, spread, "switch ($U % 5u) {");
    for (uint32_t i = 0; i < cases; i++) {
        write_line(g, place, spread,
                   i == default_case ? "default:" : FORMAT(g, "case %uu:", (first + 2 * i) % 5));
        write_statements(g, body, pick(g->writer, 3));
        if (one_in(g->writer, 4))
            write_jump(g, body);
        if (i + 1 == cases || !one_in(g->writer, 3))
            write_line(g, body, spread, "break;");
    }
    write_line(g, place, spread, "}");
}

static void write_loop(struct generator *g, struct place place)
{
    struct writer *writer = g->writer;
    const enum spread spread = any_spread(g);
    struct place body = inside_construct(g, place, spread);
    body.continues = body.breaks;
    body.keeps_whole |= body.is_whole;

    const uint32_t n = writer->loop_depth, form = pick(writer, 4);
    const char *const openings[] = {
        FORMAT(g, "for (uint i%u = 0u; i%u <= $2u; i%u++) {", n, n, n),
        FORMAT(g, "for (uint i%u = 0u, end = $U & 3u; i%u <= end; i%u++) {", n, n, n),
        FORMAT(g, "for (uint i%u = 0u;; i%u++) { if (i%u > ($U & 3u)) break;", n, n, n),
        FORMAT(g, "{ uint i%u = 0u; do {", n),
    };
    write_line(g, place, spread, openings[form]);
    writer->loop_depth++;
    write_statements(g, body, 1 + pick(writer, 4));
    if (one_in(writer, 8))
        write_jump(g, body);
    writer->loop_depth--;
    write_line(g, place, spread, form == 3 ? FORMAT(g, "} while (++i%u < 3u && $B); }", n) : "}");
}

static bool write_call(struct generator *g, struct place place)
{
    if (!g->function_count)
        return false;
    const uint32_t index = pick(g->writer, g->function_count);
    const struct function callee = g->functions[index];
    if ((callee.has_derivative && (!place.is_whole || g->is_torn)) ||
        (callee.has_kill && place.keeps_whole))
        return false;
    write_line(g, place, VARYING, FORMAT(g, "$u = function%u($U, $u, $F);", index));
    g->is_torn |= callee.has_kill;
    g->functions[g->function_count].has_derivative |= callee.has_derivative;
    g->functions[g->function_count].has_kill |= callee.has_kill;
    return true;
}

static void write_statement(struct generator *g, struct place place)
{
    const uint32_t kind = pick(g->writer, 20);
    const bool may_nest = place.nesting < MAX_NESTING;
    if (kind < 4 && may_nest)
        write_if(g, place);
    else if (kind < 7 && may_nest && g->writer->loop_depth < MAX_LOOP_DEPTH)
        write_loop(g, place);
    else if (kind == 7 && may_nest)
        write_switch(g, place);
    else if (kind < 11 && place.is_whole && !g->is_torn)
        write_simple(g, place, QUAD_STATEMENT);
    else if (kind < 14 && g->is_main && !place.nesting && !g->has_returned)
        write_simple(g, place, WORKGROUP_STATEMENT);
    else if (kind < 18 || !write_call(g, place))
        write_simple(g, place, LANE_STATEMENT);
}

static void write_statements(struct generator *g, struct place place, uint32_t count)
{
    for (; count && g->statements_left; count--) {
        g->statements_left--;
        write_statement(g, place);
    }
}

/* The parameters hide three of the global variables. */
static void write_function(struct generator *g)
{
    const struct place top = {.is_whole = one_in(g->writer, 3)};
    text_printf(&g->writer->text, "uint function%u(uint u0, inout uint u1, float f0) {\n",
                g->function_count);
    g->statements_left = 2 + pick(g->writer, 4);
    write_statements(g, top, g->statements_left);
    write_line(g, top, VARYING, "return u0 + $U;\n}");
    g->function_count++;
    g->is_torn = false;
}

static void write_first_values(struct writer *writer)
{
    struct text *text = &writer->text;
    text_append(text, "  u0 = id; u1 = id * 0x85ebca6bu >> 9; u2 = k[0].x;\n"
                      "  u3 = u1 * k[0].y ^ quad; u4 = id >> 4; u5 = 5u;\n"
                      "  f0 = float(id & 15u); f1 = float(u1 & 7u); f2 = 1.0;\n"
                      "  f3 = (u1 & 24u) == 0u ? special[0] : 2.0;\n"
                      "  b0 = (u1 & 32u) == 0u; b1 = false;\n"
                      "  for (int i = 0; i < a.length(); i++) a[i] = ELEMENT(u1 + uint(i));\n"
                      "  uvec4 sum = uvec4(0);\n");
    if (writer->plan->features & WITH_SIZED_TYPES)
        text_append(text, "  n8 = u8vec2(u3, u2); n16 = u16vec2(u3 >> 8, u1);\n"
                          "  n64 = u64vec2(pack64(uvec2(u1, u3)), table64[0]);\n"
                          "  r16 = float16_t(f1); r64 = double(-f0);\n");
    writer->scalars = writer->plan->pressure.uniform / 4;
    writer->vectors = writer->plan->pressure.varying / 4;
    write_chain(text, 's', 0, writer->scalars, "k[1]");
    write_chain(text, 'v', 0, writer->vectors, "k[2] * u1 + id");
}

static void write_result(struct writer *writer)
{
    struct text *text = &writer->text;
    text_append(text, "  sum += uvec4(u0 + 3u * u1 + 5u * u2, u3 + 3u * u4 + 5u * u5,\n"
                      "      uint(b0) + 2u * uint(b1) + 4u * uint(a[id % uint(a.length())]),\n"
                      "      digest(f0) + 3u * digest(f1) + 5u * digest(f2) + 7u * digest(f3));\n");
    if (writer->plan->features & WITH_SIZED_TYPES)
        text_append(text, "  sum += uvec4(pack32(u8vec4(n8, int(r16), int(r64))), pack32(n16),\n"
                          "      unpack32(n64.x + 3ul * n64.y));\n");
    write_chain_use(text, 'v', 0, writer->vectors);
    write_chain_use(text, 's', 0, writer->scalars);
    text_append(text, "  color = sum;\n");
}

static void write_main(struct generator *g, const char *opening)
{
    const struct place top = {.is_whole = true};
    text_printf(&g->writer->text, "void main() {\n%s", opening);
    write_first_values(g->writer);

    g->is_main = true;
    g->has_returned = g->writer->plan->is_crowded;
    g->branch_vectors = g->writer->plan->pressure.in_branch / 4;
    g->statements_left = 6 + pick(g->writer, 12);
    write_statements(g, top, g->statements_left);
    while (g->branch_vectors)
        write_if(g, top);
    write_result(g->writer);
    text_append(&g->writer->text, "}\n");
}

static void write_variables(struct writer *writer)
{
    /* The compiler keeps a short array in registers, and a long one in scratch memory. */
    static const uint32_t array_lengths[] = {2, 3, 4, 4, 5, 8, 17};
    static const char *const elements[] = {"uint", "uint8_t", "int16_t", "uint64_t"};
    const bool has_sized_types = writer->plan->features & WITH_SIZED_TYPES;
    const char *element = has_sized_types ? ANY_OF(writer, elements) : "uint";
    text_printf(
        &writer->text,
        "#define ELEMENT %s\n"
        "ELEMENT a[%u];\n"
        "uint id, quad, u0, u1, u2, u3, u4, u5;\n"
        "float f0, f1, f2, f3;\n"
        "bool b0, b1;\n"
        "%s"
        "uint digest(float f) {\n"
        "  return isnan(f) ? 77u : f == 0.0 ? 0u : floatBitsToUint(f);\n"
        "}\n",
        element, ANY_OF(writer, array_lengths),
        has_sized_types ? "u8vec2 n8; u16vec2 n16; u64vec2 n64; float16_t r16; double r64;\n" : "");
}

void write_shader_body(struct writer *writer, const char *opening)
{
    struct generator g = {.writer = writer};
    write_variables(writer);
    for (uint32_t count = pick(writer, MAX_FUNCTIONS + 1); count--;)
        write_function(&g);
    write_main(&g, opening);
}
