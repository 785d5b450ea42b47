/* What a pixel wave is given: vertex order, parameters, barycentrics and the other input VGPRs. */
#include <math.h>

#include "base/text.h"
#include "tests/support/rig.h"

static void enable(struct rig *rig, enum ps_input input)
{
    rig->pixel_registers.spi_ps_input_ena |= 1u << input;
}

static float float_input(const struct rig_lane *lane, enum ps_input input, uint32_t vgpr)
{
    return float_from_bits(rig_input(lane, input, vgpr));
}

static void list_parameter(struct rig_lane *lane, void *text)
{
    text_printf(text, "%g%g%g ", lane->parameter[0][0], lane->parameter[1][0],
                lane->parameter[2][0]);
}

/* Draws primitives that each cover the one pixel, and lists the three slots of their parameter,
 * which is the vertex's number. */
static const char *slots_of(struct rig *rig, enum topology topology, uint32_t count,
                            uint32_t control)
{
    static const float corners[3][2] = {{-1, -1}, {3, -1}, {-1, 3}};
    struct rig_vertex vertices[10];
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++) {
        const float *corner = corners[topology == TOPOLOGY_TRIANGLE_FAN && i ? 1 + i % 2 : i % 3];
        vertices[i] = (struct rig_vertex){{corner[0], corner[1], 0.5f, 1}, .color = {(float)i}};
    }
    vertices[1].position[2] = -0.5f; /* clipping must not disturb the order */
    struct text text = {.arena = rig->arena};
    rig->shade = list_parameter;
    rig->context = &text;
    rig->pixel_registers.spi_ps_input_cntl[0] = control;
    rig_draw(rig, topology, vertices, count);
    return text_string(&text);
}

enum { FLAT = 1 << 10, PASSTHROUGH = FLAT | INPUT_OFFSET_SPECIAL, ROTATED = PASSTHROUGH | 1 << 11 };

static struct rig *one_pixel_rig(struct arena *arena, const char *target)
{
    struct rig *rig = rig_create(arena, (struct rig_options){1, 1, .target = target});
    rig->state.raster.viewport = (struct viewport){0.4f, 0.4f, 8, 8, 0, 1};
    return rig;
}

/* The table in the Vulkan specification's section on barycentric interpolation. */
TEST(rotated_passthrough_is_in_the_apis_order)
{
    struct rig *rig = one_pixel_rig(arena, "gfx1030");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_LIST, 7, ROTATED), "012 345 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP, 5, ROTATED), "012 132 234 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_FAN, 4, ROTATED), "120 230 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY, 8, ROTATED),
                        "024 264 ");
    rig->state.raster.last_vertex_provokes = true;
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP, 5, ROTATED), "012 213 234 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_FAN, 4, ROTATED), "012 023 ");
    rig_destroy(rig);
}

TEST(earlier_targets_give_only_the_hardwares_order)
{
    struct rig *rig = one_pixel_rig(arena, "gfx900");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_LIST, 3, ROTATED), "120 ");
    rig_destroy(rig);
}

TEST(a_flat_input_is_the_provoking_vertexs)
{
    struct rig *rig = one_pixel_rig(arena, "gfx900");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP, 5, FLAT), "000 100 200 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_FAN, 4, FLAT), "100 200 ");
    rig->state.raster.last_vertex_provokes = true;
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP, 5, FLAT), "200 300 400 ");
    assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_FAN, 4, FLAT), "200 300 ");
    assert_string_equal(
        slots_of(rig, TOPOLOGY_TRIANGLE_LIST, 3, INPUT_OFFSET_SPECIAL | DEFAULT_1110 << 8), "100 ");
    rig_destroy(rig);
}

TEST(a_restart_begins_a_new_strip_with_even_parity)
{
    static const uint32_t indices[] = {0, 1, 2, UINT32_MAX, UINT32_MAX, 7, UINT32_MAX, 3, 4, 5, 6};
    for (uint32_t bytes = 1; bytes <= 4; bytes *= 2) {
        struct rig *rig = one_pixel_rig(arena, "gfx1030");
        const struct gpu_span span = gpu_memory_allocate(&rig->memory, arena->diag, sizeof indices);
        for (uint32_t i = 0; i < COUNT_OF(indices); i++)
            memcpy(span.data + i * bytes, &indices[i], bytes);
        rig->draw.index_bytes = bytes;
        rig->draw.index_address = span.address;
        rig->draw.primitive_restart = true;
        rig->draw.first_vertex = 3;
        rig->draw.instances = 2;
        assert_string_equal(slots_of(rig, TOPOLOGY_TRIANGLE_STRIP, COUNT_OF(indices), ROTATED),
                            "345 678 798 345 678 798 ");
        rig_destroy(rig);
    }
}

/* The attribute is the clip position, so it must project to the pixel itself. */
static void check_projection(struct rig_lane *lane, void *count)
{
    const float *position = lane->color;
    assert_float_equal((position[0] / position[3] + 1) * 16, (float)lane->x + 0.5f, 0.01f);
    assert_float_equal((position[1] / position[3] + 1) * 16, (float)lane->y + 0.5f, 0.01f);
    assert_float_equal(float_input(lane, PS_INPUT_POS_Z, 0), position[2] / position[3], 1e-3f);
    assert_float_equal(float_input(lane, PS_INPUT_POS_W, 0), position[3], 1e-3f);
    assert_true(float_input(lane, PS_INPUT_POS_X, 0) == (float)lane->x + 0.5f);
    assert_float_equal(float_input(lane, PS_INPUT_PERSP_PULL_MODEL, 1) /
                           float_input(lane, PS_INPUT_PERSP_PULL_MODEL, 2),
                       float_input(lane, PS_INPUT_PERSP_CENTER, 1), 1e-5f);

    /* So must the vertices' own projections, when they are weighed linearly. */
    const float(*p)[4] = lane->parameter;
    const float i = float_input(lane, PS_INPUT_LINEAR_CENTER, 0);
    const float j = float_input(lane, PS_INPUT_LINEAR_CENTER, 1);
    const float x = (1 - i - j) * p[0][0] / p[0][3] +
                    i * (p[0][0] + p[1][0]) / (p[0][3] + p[1][3]) +
                    j * (p[0][0] + p[2][0]) / (p[0][3] + p[2][3]);
    assert_float_equal((x + 1) * 16, (float)lane->x + 0.5f, 0.02f);
    ++*(uint32_t *)count;
}

TEST(interpolation_is_true_also_with_a_vertex_behind_the_eye)
{
    for (uint32_t clipped = 0; clipped < 2; clipped++) {
        struct rig *rig = rig_create(arena, (struct rig_options){32, 32, .samples = 1});
        struct rig_vertex triangle[] = {
            {.position = {-2, -1.5f, 1, 2}},
            {.position = {3, -2, 3.5f, 4}},
            {.position = {0.2f, 1, clipped ? -2 : 0, clipped ? -1 : 1}}};
        for (uint32_t i = 0; i < 3; i++)
            memcpy(triangle[i].color, triangle[i].position, sizeof triangle[i].color);
        uint32_t count = 0;
        rig->shade = check_projection;
        rig->context = &count;
        rig->pixel_registers.spi_ps_input_ena = 0xfffe;
        rig_draw(rig, TOPOLOGY_TRIANGLE_LIST, triangle, 3);
        assert_true(count > 20);
        rig_destroy(rig);
    }
}

static void list_sample(struct rig_lane *lane, void *text)
{
    text_printf(text, "%u:%x@%g,%g ", rig_input(lane, PS_INPUT_ANCILLARY, 0) >> 8,
                rig_input(lane, PS_INPUT_SAMPLE_COVERAGE, 0),
                16 * float_input(lane, PS_INPUT_POS_X, 0),
                16 * float_input(lane, PS_INPUT_POS_Y, 0));
}

/* Covers the pixel from `left` on. */
static const char *samples_of(struct arena *arena, float left, enum pixel_location location)
{
    struct rig *rig = rig_create(arena, (struct rig_options){1, 1, .samples = 4});
    const struct rig_vertex triangle[] = {rig_at(rig, left, -4, 0), rig_at(rig, left, 4, 0),
                                          rig_at(rig, 8, 0, 0)};
    struct text text = {.arena = arena};
    rig->shade = list_sample;
    rig->context = &text;
    enable(rig, PS_INPUT_ANCILLARY);
    enable(rig, PS_INPUT_SAMPLE_COVERAGE);
    enable(rig, PS_INPUT_POS_X);
    enable(rig, PS_INPUT_POS_Y);
    register_set(&rig->pixel_registers, BARYC_POS_FLOAT_LOCATION, location);
    rig->state.multisample.shades_per_sample = location == PIXEL_SAMPLE;
    rig_draw(rig, TOPOLOGY_TRIANGLE_LIST, triangle, 3);
    rig_destroy(rig);
    return text_string(&text);
}

TEST(samples_lie_at_the_standard_positions)
{
    assert_string_equal(samples_of(arena, -1, PIXEL_SAMPLE),
                        "0:f@6,2 1:f@14,6 2:f@2,10 3:f@10,14 ");
    assert_string_equal(samples_of(arena, 0.6f, PIXEL_SAMPLE), "1:a@14,6 3:a@10,14 ");
}

TEST(the_centroid_stays_inside_the_primitive)
{
    assert_string_equal(samples_of(arena, 0.6f, PIXEL_CENTER), "0:a@8,8 ");
    assert_string_equal(samples_of(arena, 0.6f, PIXEL_CENTROID), "0:a@14,6 ");
    assert_string_equal(samples_of(arena, -1, PIXEL_CENTROID), "0:f@8,8 ");
}

static void note_centroid(struct rig_lane *lane, void *words)
{
    ((uint32_t *)words)[0] = lane->wave->state.sgpr[0] >> 31;
    ((uint32_t *)words)[1] = rig_input(lane, PS_INPUT_PERSP_CENTROID, 0);
}

TEST(bc_optimize_leaves_the_centroid_uncomputed)
{
    struct rig *rig = rig_create(arena, (struct rig_options){2, 2, .samples = 4});
    uint32_t words[2];
    rig->shade = note_centroid;
    rig->context = words;
    enable(rig, PS_INPUT_PERSP_CENTROID);
    rig_cover(rig, 0, (float[4]){0});
    assert_memory_equal(words, ((uint32_t[]){1, WAVE_FRESH_BITS}), sizeof words);
    register_set(&rig->pixel_registers, PS_IN_BC_OPTIMIZE_DISABLE, 1);
    rig_cover(rig, 0, (float[4]){0});
    assert_memory_equal(words, ((uint32_t[]){0, float_bits(0.375f)}), sizeof words);
    rig_destroy(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotated_passthrough_is_in_the_apis_order),
        cmocka_unit_test(earlier_targets_give_only_the_hardwares_order),
        cmocka_unit_test(a_flat_input_is_the_provoking_vertexs),
        cmocka_unit_test(a_restart_begins_a_new_strip_with_even_parity),
        cmocka_unit_test(interpolation_is_true_also_with_a_vertex_behind_the_eye),
        cmocka_unit_test(samples_lie_at_the_standard_positions),
        cmocka_unit_test(the_centroid_stays_inside_the_primitive),
        cmocka_unit_test(bc_optimize_leaves_the_centroid_uncomputed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
