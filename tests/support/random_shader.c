/* Statements nest freely, under one rule: a derivative is written only where every quad is whole,
 * so that it is defined. Every loop counts its trips, so helpers leave it too. */
#include "tests/support/random_shader.h"

#include "base/array.h"
#include "tests/support/random_expression.h"

enum { MAX_FUNCTIONS = 2, MAX_NESTING = 5, WIDTH = 16, HEIGHT = 8 };

struct function {
    bool has_derivative, has_kill;
};

struct generator {
    struct writer writer;
    uint32_t statements_left;
    struct function functions[MAX_FUNCTIONS + 1]; /* the last so far is being written */
    uint32_t function_count;
    bool is_main;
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
    text_printf(&g->writer.text, "%*s", (int)(2 * place.nesting + 2), "");
    write_pattern(&g->writer, spread, pattern);
    text_append(&g->writer.text, "\n");
}

#define FORMAT(g, ...) arena_printf((g)->writer.text.arena, __VA_ARGS__)

static enum spread any_spread(struct generator *g)
{
    return one_in(&g->writer, 2) ? VARYING : one_in(&g->writer, 2) ? SAME_IN_QUAD : SAME_IN_DRAW;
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
    const uint32_t kind = pick(&g->writer, 8);
    const bool may_leave = place.is_whole || !place.keeps_whole;
    if (kind < 3 && may_exit(place, place.breaks)) {
        write_line(g, place, VARYING, "break;");
    } else if (kind < 5 && may_exit(place, place.continues)) {
        write_line(g, place, VARYING, "continue;");
    } else if (kind == 5 && may_leave) {
        write_line(g, place, VARYING,
                   g->is_main ? "color = uvec4($U, u0, u1, u2); return;" : "return $U;");
        g->is_torn |= !place.is_whole;
    } else if (kind == 6 && may_leave) {
        write_line(g, place, VARYING, "discard;");
        g->is_torn |= !place.is_whole;
        g->functions[g->function_count].has_kill = true;
    } else if (kind == 7 && !place.keeps_whole) {
        write_line(g, place, VARYING, "if ((($U * 40503u) & 0x300u) == 0u) discard;");
        g->is_torn = g->functions[g->function_count].has_kill = true;
    }
}

static void write_block(struct generator *g, struct place place)
{
    write_statements(g, place, pick(&g->writer, 4));
    if (one_in(&g->writer, 2))
        write_jump(g, place);
}

static void write_if(struct generator *g, struct place place)
{
    const enum spread spread = any_spread(g);
    write_line(g, place, spread, "if ($B) {");
    write_block(g, inside(place, spread));
    if (one_in(&g->writer, 2)) {
        write_line(g, place, spread, "} else {");
        write_block(g, inside(place, spread));
    }
    write_line(g, place, spread, "}");
}

/* The inside of a loop or a switch, which either keeps its quads whole or lets any lane out. */
static struct place inside_construct(struct generator *g, struct place place, enum spread spread)
{
    place = inside(place, spread);
    place.is_whole &= !g->is_torn && one_in(&g->writer, 2);
    place.breaks = place.is_whole ? WHOLE_QUADS_EXIT : ANY_LANE_EXITS;
    return place;
}

static void write_switch(struct generator *g, struct place place)
{
    const enum spread spread = any_spread(g);
    const struct place body = inside_construct(g, place, spread);
    const uint32_t cases = 2 + pick(&g->writer, 3), default_case = pick(&g->writer, cases + 1);
    const uint32_t first = pick(&g->writer, 5);
    write_line(g, place, spread, "switch ($U % 5u) {");
    for (uint32_t i = 0; i < cases; i++) {
        write_line(g, place, spread,
                   i == default_case ? "default:" : FORMAT(g, "case %uu:", (first + 2 * i) % 5));
        write_statements(g, body, pick(&g->writer, 3));
        if (one_in(&g->writer, 4))
            write_jump(g, body);
        if (i + 1 == cases || !one_in(&g->writer, 3))
            write_line(g, body, spread, "break;");
    }
    write_line(g, place, spread, "}");
}

static void write_loop(struct generator *g, struct place place)
{
    struct writer *writer = &g->writer;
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

/* Brings a wide float back within 256. */
static void write_float(struct generator *g, struct place place, const char *value)
{
    write_line(g, place, VARYING,
               FORMAT(g, "$x = %s; $x -= 256.0 * floor($x * 0.00390625);", value));
}

static void write_derivative(struct generator *g, struct place place)
{
    static const char *const forms[] = {"dFdxFine($W)", "dFdyFine($W)", "fwidthFine($F)"};
    g->functions[g->function_count].has_derivative = true;
    if (one_in(&g->writer, 3))
        write_line(g, place, VARYING, "$u += texture(levels, vec2($N, $N) * 0.0625).x;");
    else
        write_float(g, place, forms[pick(&g->writer, COUNT_OF(forms))]);
}

static bool write_call(struct generator *g, struct place place)
{
    if (!g->function_count)
        return false;
    const uint32_t index = pick(&g->writer, g->function_count);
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

static void write_assignment(struct generator *g, struct place place)
{
    static const char *const forms[] = {
        "$u = $U;",
        "$u += $U;",
        "$u ^= $U;",
        "{ uint held = u0; u0 = u1; u1 = u2; u2 = held; }",
        "$b = $B;",
        "$b = $b != $B;",
        "$f = $F;",
        "$u += digest($W);",
        "$a = $U;",
        "$a += $U;",
        "slots[pixel] += $U;",
        "atomicAdd(total, $U);",
        "if ((($U * 40503u) & 0x300u) == 0u) demote;",
        "$u += uint(helperInvocationEXT());",
    };
    struct writer *writer = &g->writer;
    const uint32_t kind = pick(writer, COUNT_OF(forms) + 4);
    if (kind < COUNT_OF(forms))
        write_line(g, place, VARYING, forms[kind]);
    else if (kind == COUNT_OF(forms))
        write_line(g, place, SAME_IN_DRAW, "$u = $U;");
    else if (kind == COUNT_OF(forms) + 1 && writer->vectors)
        write_line(g, place, VARYING, FORMAT(g, "v%u.yz += $U;", pick(writer, writer->vectors)));
    else
        write_float(g, place, "$W");
}

static void write_statement(struct generator *g, struct place place)
{
    const uint32_t kind = pick(&g->writer, 20);
    const bool may_nest = place.nesting < MAX_NESTING;
    if (kind < 4 && may_nest)
        write_if(g, place);
    else if (kind < 7 && may_nest && g->writer.loop_depth < MAX_LOOP_DEPTH)
        write_loop(g, place);
    else if (kind == 7 && may_nest)
        write_switch(g, place);
    else if (kind < 12 && place.is_whole && !g->is_torn)
        write_derivative(g, place);
    else if (kind < 18 || !write_call(g, place))
        write_assignment(g, place);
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
    const struct place top = {.is_whole = one_in(&g->writer, 3)};
    text_printf(&g->writer.text, "uint function%u(uint u0, inout uint u1, float f0) {\n",
                g->function_count);
    g->statements_left = 2 + pick(&g->writer, 4);
    write_statements(g, top, g->statements_left);
    write_line(g, top, VARYING, "return u0 + $U;\n}");
    g->function_count++;
    g->is_torn = false;
}

/* Each comes from the one before, and they are used up from the last, so all are live between. */
static void write_chain(struct text *text, char name, uint32_t count, const char *start)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            text_printf(text, "  %c%u = 5u * %c%u + (%c%u.yzwx >> 7);\n", name, i, name, i - 1,
                        name, i - 1);
        else
            text_printf(text, "  %c0 = %s;\n", name, start);
    }
}

static void write_chain_use(struct text *text, char name, uint32_t count)
{
    while (count--)
        text_printf(text, "  color = color.yzwx + (color ^ %c%u);\n", name, count);
}

static void write_main(struct generator *g)
{
    struct writer *writer = &g->writer;
    struct text *text = &writer->text;
    text_append(text, "void main() {\n"
                      "  uvec2 at = uvec2(gl_FragCoord.xy);\n"
                      "  pixel = at.x + 16u * at.y;\n"
                      "  quad = ((at.x >> 1) + 8u * (at.y >> 1)) * 0x9e3779b1u >> 7;\n"
                      "  u0 = pixel; u1 = pixel * 0x85ebca6bu >> 9; u2 = k[0].x;\n"
                      "  u3 = u1 * k[0].y ^ quad; u4 = at.y; u5 = 5u;\n"
                      "  f0 = float(at.x); f1 = float(u1 & 7u); f2 = 1.0;\n"
                      "  f3 = (u1 & 24u) == 0u ? special[0] : 2.0;\n"
                      "  b0 = (u1 & 32u) == 0u; b1 = false;\n"
                      "  for (int i = 0; i < a.length(); i++) a[i] = u1 + uint(i);\n");
    write_chain(text, 's', writer->scalars, "k[1]");
    write_chain(text, 'v', writer->vectors, "k[2] * u1 + pixel");

    g->is_main = true;
    g->statements_left = 6 + pick(writer, 14);
    write_statements(g, (struct place){.is_whole = true}, g->statements_left);
    text_append(text, "  color = uvec4(u0 + 3u * u1 + 5u * u2, u3 + 3u * u4 + 5u * u5,\n"
                      "      uint(b0) + 2u * uint(b1) + 4u * a[pixel % uint(a.length())],\n"
                      "      digest(f0) + 3u * digest(f1) + 5u * digest(f2) + 7u * digest(f3));\n");
    write_chain_use(text, 'v', writer->vectors);
    write_chain_use(text, 's', writer->scalars);
    text_append(text, "}\n");
}

static void write_declarations(struct generator *g)
{
    /* The compiler keeps a short array in registers, and a long one in scratch memory. */
    static const uint32_t array_lengths[] = {2, 3, 4, 4, 5, 8, 17};
    struct text *text = &g->writer.text;
    text_printf(text,
                "#version 450\n"
                "#extension GL_EXT_demote_to_helper_invocation : require\n"
                "layout(location = 0) out uvec4 color;\n"
                "layout(binding = 0) uniform Inputs { uvec4 k[%d]; vec4 special; };\n"
                "layout(binding = 1) buffer Outputs { uint total; uint slots[]; };\n"
                "layout(binding = 2) uniform usampler2D levels;\n"
                "uint pixel, quad, u0, u1, u2, u3, u4, u5, a[%u];\n"
                "float f0, f1, f2, f3;\n"
                "bool b0, b1;\n"
                "uint digest(float f) {\n"
                "  return isnan(f) ? 77u : f == 0.0 ? 0u : floatBitsToUint(f);\n"
                "}\n",
                UNIFORM_VECTORS, array_lengths[pick(&g->writer, COUNT_OF(array_lengths))]);
    for (uint32_t i = 0; i < g->writer.scalars; i++)
        text_printf(text, "uvec4 s%u;\n", i);
    for (uint32_t i = 0; i < g->writer.vectors; i++)
        text_printf(text, "uvec4 v%u;\n", i);
}

/* Two triangles with ragged edges, so that many quads have helpers. */
static void write_commands(struct writer *writer)
{
    struct text *text = &writer->text;
    text_append(text, "BUFFER inputs DATA_TYPE uint32 DATA");
    for (uint32_t i = 0; i < 4 * UNIFORM_VECTORS; i++)
        text_printf(text, " %u", (uint32_t)random_next(&writer->random));
    text_append(text, "\n  0x7fc00000 0x7f800000 0xff800000 0 END # NaN, both infinities and 0\n"
                      "BUFFER corners DATA_TYPE vec2<float> DATA");
    for (uint32_t i = 0; i < 4; i++)
        write_pattern(
            writer, SAME_IN_DRAW,
            (const char *[]){" -0.9$3 -1.0", " 1.0 -0.$3$3", " -0.$3$3 1.0", " 1.$2 1.0"}[i]);
    text_printf(text,
                " END\n"
                "BUFFER outputs DATA_TYPE uint32 SIZE %d FILL 0\n"
                "IMAGE levels FORMAT R32_UINT DIM_2D WIDTH 16 HEIGHT 16 MIP_LEVELS 5 "
                "FILL_LEVELS 11 222 3333 44444 555555 END\n"
                "SAMPLER nearest MAX_LOD 4.0\n"
                "BUFFER image FORMAT R32G32B32A32_UINT\n"
                "PIPELINE graphics pipeline\n"
                "  ATTACH vs\n"
                "  ATTACH fs\n"
                "  VERTEX_DATA corners LOCATION 0\n"
                "  FRAMEBUFFER_SIZE %d %d\n"
                "  BIND BUFFER image AS color LOCATION 0\n"
                "  BIND BUFFER inputs AS uniform DESCRIPTOR_SET 0 BINDING 0\n"
                "  BIND BUFFER outputs AS storage DESCRIPTOR_SET 0 BINDING 1\n"
                "  BIND BUFFER levels AS combined_image_sampler SAMPLER nearest "
                "DESCRIPTOR_SET 0 BINDING 2\n"
                "END\n"
                "RUN pipeline DRAW_ARRAY AS TRIANGLE_STRIP START_IDX 0 COUNT 4\n",
                1 + WIDTH * HEIGHT, WIDTH, HEIGHT);
}

struct pressure random_pressure(uint64_t seed)
{
    struct random random = {~seed};
    const uint32_t kind = random_below(&random, 40);
    return (struct pressure){.uniform = kind < 3 ? 80 + random_below(&random, 60)
                                                 : random_below(&random, 8),
                             .varying = kind == 2 || kind == 3 ? 220 + random_below(&random, 80)
                                                               : random_below(&random, 8)};
}

const char *random_scene(struct arena *arena, uint64_t seed, struct pressure pressure)
{
    struct generator g = {.writer = {.random = {seed},
                                     .text = {.arena = arena},
                                     .scalars = pressure.uniform / 4,
                                     .vectors = pressure.varying / 4}};
    text_append(&g.writer.text, "#!amber\nSHADER vertex vs PASSTHROUGH\nSHADER fragment fs GLSL\n");
    write_declarations(&g);
    for (uint32_t count = pick(&g.writer, MAX_FUNCTIONS + 1); count--;)
        write_function(&g);
    write_main(&g);
    text_append(&g.writer.text, "END\n\n");
    write_commands(&g.writer);
    return text_string(&g.writer.text);
}
