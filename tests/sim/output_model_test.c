/* The colour, depth and stencil units, blits and resolves, over random formats and states, against
 * a model that takes one sample at a time. The model follows the Vulkan specification, and converts
 * with isa/state/formats.h. */
#include <math.h>

#include "base/half.h"
#include "base/random.h"
#include "tests/support/rig.h"

static float random_fraction(struct random *random)
{
    return (float)random_below(random, 1 << 24) * 0x1p-24f;
}

/* Mostly a little beyond 0 to 1, and now and then anything. */
static float random_value(struct random *random)
{
    static const float notable[] = {0,     -0.0f,    0.5f,     1,         -1,
                                    65520, 0x1p-15f, INFINITY, -INFINITY, NAN};
    switch (random_below(random, 16)) {
    case 0: return notable[random_below(random, COUNT_OF(notable))];
    case 1: return float_from_bits((uint32_t)random_next(random));
    case 2: return float_from_bits(random_below(random, 600) - 300); /* a small integer */
    default: return random_fraction(random) * 1.5f - 0.25f;
    }
}

static size_t surface_bytes(const struct rig *rig, const struct surface *surface)
{
    return rig->framebuffer.samples * surface->sample_pitch;
}

static struct surface noisy_surface(struct rig *rig, struct random *random,
                                    struct texel_format format)
{
    const struct surface surface = rig_surface(rig, format.data, format.number);
    uint8_t *bytes = rig_texel(rig, &surface, 0, 0, 0);
    for (size_t i = 0; i < surface_bytes(rig, &surface); i++)
        bytes[i] = (uint8_t)random_next(random);
    return surface;
}

static struct surface random_color_surface(struct rig *rig, struct random *random)
{
    struct texel_format format;
    do
        format = (struct texel_format){random_below(random, DATA_FORMAT_8_24),
                                       random_below(random, NUMBER_FORMAT_SRGB + 1)};
    while (!format_exists(format));
    struct surface surface = noisy_surface(rig, random, format);
    if (format_layout_of(format.data)->channels >= 3 && random_below(random, 2)) {
        surface.swizzle[0] = SWIZZLE_Z;
        surface.swizzle[2] = SWIZZLE_X;
    }
    return surface;
}

static struct rig *random_rig(struct arena *arena, struct random *random, uint32_t widest)
{
    return rig_create(
        arena, (struct rig_options){1 + random_below(random, widest), 1 + random_below(random, 18),
                                    random_below(random, 3) ? 1 : 2u << random_below(random, 3),
                                    .portable = random_below(random, 2)});
}

/* Gives a surface like this one, with the same contents. */
static struct surface twin_of(struct rig *rig, const struct surface *surface)
{
    struct surface twin = *surface;
    twin.address = rig_surface(rig, surface->format.data, surface->format.number).address;
    memcpy(rig_texel(rig, &twin, 0, 0, 0), rig_texel(rig, surface, 0, 0, 0),
           surface_bytes(rig, surface));
    return twin;
}

static void assert_same(struct rig *rig, const struct surface *a, const struct surface *b)
{
    assert_memory_equal(rig_texel(rig, a, 0, 0, 0), rig_texel(rig, b, 0, 0, 0),
                        surface_bytes(rig, a));
}

static void read_color(const struct surface *surface, const void *texel, float color[4])
{
    uint32_t channels[4];
    texel_unpack(surface->format, texel, channels);
    for (uint32_t i = 0; i < 4; i++)
        color[i] = float_from_bits(channels[surface->swizzle[i] - SWIZZLE_X]);
}

static void pack_color(const struct surface *surface, const float color[4], void *texel)
{
    uint32_t channels[4];
    for (uint32_t i = 0; i < 4; i++)
        channels[surface->swizzle[i] - SWIZZLE_X] = float_bits(color[i]);
    texel_pack(surface->format, channels, texel);
}

static float settled(float value)
{
    return isnan(value) ? NAN : value;
}

/* The colour unit */

struct operands {
    float source[4], second[4], stored[4], constant[4];
};

static float factor_of(const struct operands *of, enum blend_factor factor, uint32_t i)
{
    const float room = 1 - of->stored[3];
    if (factor == BLEND_SRC_ALPHA_SATURATE)
        return i == 3 ? 1 : MIN(of->source[3], room);
    const float plain[] = {0,
                           of->source[i],
                           of->stored[i],
                           of->source[3],
                           of->stored[3],
                           of->constant[i],
                           of->constant[3],
                           of->second[i],
                           of->second[3]};
    const uint32_t number = factor - (factor > BLEND_SRC_ALPHA_SATURATE);
    return number % 2 ? 1 - plain[number / 2] : plain[number / 2];
}

static float blend_one(const struct operands *of, struct blend_equation equation, uint32_t i)
{
    const float source = of->source[i], stored = of->stored[i];
    const float added = equation.source ? source * factor_of(of, equation.source, i) : 0;
    const float kept = equation.destination ? stored * factor_of(of, equation.destination, i) : 0;
    const float results[] = {added + kept, added - kept, kept - added, MIN(source, stored),
                             MAX(source, stored)};
    return settled(results[equation.op]);
}

/* The colour unit scales by this, and by its reciprocal, in floats. It is 0 unless UNORM. */
static float largest_unorm(const struct surface *surface, uint32_t component)
{
    const uint32_t channel = surface->swizzle[component] - SWIZZLE_X;
    return channel_number_format(surface->format, channel) == NUMBER_FORMAT_UNORM
               ? (float)low_bits(format_layout_of(surface->format.data)->width[channel])
               : 0;
}

static void blend_color(const struct graphics_state *state, const struct surface *surface,
                        const void *texel, struct operands *of)
{
    const enum number_format number = surface->format.number;
    memcpy(of->constant, state->blend_constant, sizeof of->constant);
    read_color(surface, texel, of->stored);
    for (uint32_t i = 0; i < 4 && number != NUMBER_FORMAT_FLOAT; i++) {
        const float low = number == NUMBER_FORMAT_SNORM ? -1 : 0;
        of->source[i] = CLAMP(of->source[i], low, 1);
        of->second[i] = CLAMP(of->second[i], low, 1);
        of->constant[i] = CLAMP(of->constant[i], low, 1);
        const float most = largest_unorm(surface, i);
        if (most > 0)
            of->stored[i] = rintf(of->stored[i] * most) * (1 / most);
    }
    float blended[4];
    for (uint32_t i = 0; i < 4; i++)
        blended[i] = blend_one(of, i == 3 ? state->blend[0].alpha : state->blend[0].color, i);
    memcpy(of->source, blended, sizeof blended);
}

static void write_color(const struct graphics_state *state, const struct surface *surface,
                        uint8_t *texel, struct operands operands)
{
    const enum number_format number = surface->format.number;
    const bool has_logic =
        state->logic.enable && number != NUMBER_FORMAT_FLOAT && number != NUMBER_FORMAT_SRGB;
    if (state->blend[0].enable && !state->logic.enable && !format_is_integer(surface->format))
        blend_color(state, surface, texel, &operands);
    for (uint32_t i = 0; i < 4; i++) {
        const float most = largest_unorm(surface, i);
        if (most > 0)
            operands.source[i] = rintf(CLAMP(operands.source[i], 0, 1) * most) / most;
    }
    uint8_t packed[MAX_TEXEL_BYTES];
    pack_color(surface, operands.source, packed);
    const struct format_layout *layout = format_layout_of(surface->format.data);
    FOR_EACH_BIT (i, state->blend[0].write_mask) {
        const uint32_t channel = surface->swizzle[i] - SWIZZLE_X, first = layout->shift[channel];
        for (uint32_t bit = first; bit < first + layout->width[channel]; bit++) {
            const uint32_t old = bit_field(texel[bit / 8], bit % 8, 1);
            uint32_t value = bit_field(packed[bit / 8], bit % 8, 1);
            if (has_logic)
                value = state->logic.op >> (3 - 2 * value - old) & 1;
            texel[bit / 8] ^= (uint8_t)((old ^ value) << bit % 8);
        }
    }
}

/* Depth and stencil */

static bool holds(enum compare_op op, float offered, float stored)
{
    return op & (offered < stored    ? COMPARE_LESS
                 : offered == stored ? COMPARE_EQUAL
                                     : COMPARE_GREATER);
}

static uint8_t stencil_after(enum stencil_op op, int32_t stored, int32_t reference)
{
    const int32_t results[] = {
        stored,  0,          reference, MIN(stored + 1, 255), MAX(stored - 1, 0),
        ~stored, stored + 1, stored - 1};
    return (uint8_t)results[op];
}

static bool test_sample(const struct graphics_state *state, const struct stencil_face *face,
                        enum data_format format, uint8_t *texel, float z)
{
    const struct depth_state *depth = &state->depth;
    const size_t depth_bytes = format == DATA_FORMAT_8 ? 0 : format_layout_of(format)->width[0] / 8;
    const bool is_float = depth_bytes == 4;
    const float scale = (float)low_bits(8 * (uint32_t)depth_bytes);
    uint32_t bits = 0;
    memcpy(&bits, texel, depth_bytes);
    const float stored = is_float ? float_from_bits(bits) : (float)bits;
    const float low = is_float ? depth->min_bound : rintf(depth->min_bound * scale);
    const float high = is_float ? depth->max_bound : rintf(depth->max_bound * scale);
    if (depth_bytes && depth->bounds_test && !(low <= stored && stored <= high))
        return false;

    z = is_float ? MAX(z, -INFINITY) : rintf(CLAMP(z, 0, 1) * scale);
    bool passes = !depth_bytes || !depth->test || holds(depth->compare, z, stored);
    if (state->stencil.test && format != DATA_FORMAT_16 && format != DATA_FORMAT_32) {
        uint8_t *stencil = texel + depth_bytes;
        const bool stencil_passes =
            holds(face->compare, (float)(face->reference & face->compare_mask),
                  (float)(*stencil & face->compare_mask));
        const enum stencil_op op = !stencil_passes ? face->fail
                                   : passes        ? face->pass
                                                   : face->depth_fail;
        *stencil ^= (*stencil ^ stencil_after(op, *stencil, face->reference)) & face->write_mask;
        passes &= stencil_passes;
    }
    bits = is_float ? float_bits(z) : (uint32_t)z;
    if (passes && depth->test && depth->write)
        memcpy(texel, &bits, depth_bytes);
    return passes;
}

/* Draws */

struct model {
    struct rig *rig;
    struct random random;
    struct surface color, depth;
};

/* Fills an export, and gives the colour that it stands for. */
static void export_color(struct model *model, float sources[4], float color[4])
{
    for (uint32_t i = 0; i < 4; i++)
        color[i] = sources[i] = random_value(&model->random);
    if (model->rig->pixel_registers.spi_shader_col_format != 0x11 * EXPORT_FORMAT_FP16_ABGR)
        return;
    uint16_t halves[4];
    for (uint32_t i = 0; i < 4; i++) {
        halves[i] = half_from_double(color[i], ROUND_NEAREST_EVEN);
        color[i] = half_to_float(halves[i]);
    }
    memcpy(sources, halves, sizeof halves);
}

/* Lanes are shaded in the order in which they must reach the surfaces. */
static void shade_and_model(struct rig_lane *lane, void *context)
{
    struct model *model = context;
    struct rig *rig = model->rig;
    const struct pixel_launch *pixel = &lane->launch->pixel;
    struct operands operands = {0};
    export_color(model, lane->color, operands.source);
    export_color(model, lane->second_color, operands.second);
    lane->z_export[0] = random_value(&model->random);
    lane->killed = !random_below(&model->random, 64);
    const struct stencil_state *stencil = &rig->state.stencil;
    const struct stencil_face *face =
        primitive_of_quad(pixel, lane->lane / 4)->front_facing ? &stencil->front : &stencil->back;
    FOR_EACH_BIT (sample, lane->killed ? 0 : samples_of_lane(pixel->alive, lane->lane))
        if (test_sample(&rig->state, face, model->depth.format.data,
                        rig_texel(rig, &model->depth, lane->x, lane->y, sample), lane->z_export[0]))
            write_color(&rig->state, &model->color,
                        rig_texel(rig, &model->color, lane->x, lane->y, sample), operands);
}

static struct blend_equation random_equation(struct random *random)
{
    return (struct blend_equation){random_below(random, BLEND_ONE_MINUS_SRC1_ALPHA + 1),
                                   random_below(random, BLEND_ONE_MINUS_SRC1_ALPHA + 1),
                                   random_below(random, BLEND_MAX + 1)};
}

static struct stencil_face random_face(struct random *random)
{
    const uint64_t bits = random_next(random);
    return (struct stencil_face){bits & 7,
                                 bits >> 3 & 7,
                                 bits >> 6 & 7,
                                 bits >> 9 & 7,
                                 (uint8_t)(bits >> 16),
                                 (uint8_t)(bits >> 24),
                                 (uint8_t)(bits >> 32)};
}

static void choose_state(struct rig *rig, struct random *random)
{
    static const struct texel_format depth_formats[] = {
        {DATA_FORMAT_8, NUMBER_FORMAT_UINT},
        {DATA_FORMAT_16, NUMBER_FORMAT_UNORM},
        {DATA_FORMAT_8_24, NUMBER_FORMAT_UNORM},
        {DATA_FORMAT_32, NUMBER_FORMAT_FLOAT},
        {DATA_FORMAT_X24_8_32, NUMBER_FORMAT_FLOAT}};
    rig->framebuffer.colors[0] = random_color_surface(rig, random);
    rig->framebuffer.depth_stencil =
        noisy_surface(rig, random, depth_formats[random_below(random, COUNT_OF(depth_formats))]);
    struct graphics_state *state = &rig->state;
    const uint64_t flags = random_next(random);
    state->blend[0].enable = flags & 3;
    state->blend[0].color = random_equation(random);
    state->blend[0].alpha = random_equation(random);
    state->blend[0].write_mask = flags & 4 ? 0xf : random_below(random, 16);
    for (uint32_t i = 0; i < 4; i++)
        state->blend_constant[i] = random_value(random);
    state->logic = (struct logic_state){!(flags & 0x38), random_below(random, 16)};
    state->depth = (struct depth_state){
        flags & 0x40, flags & 0x180, random_below(random, 8), !(flags & 0xe00), 0.125f,
        0.875f,       false};
    state->stencil.test = flags & 0x1000;
    state->stencil.front = random_face(random);
    state->stencil.back = random_face(random);
    state->multisample.shades_per_sample = !(flags & 0x6000);
}

/* Large and small triangles of both faces. Many of the small ones overlap within a wave. */
static void draw_triangles(struct rig *rig, struct random random)
{
    struct rig_vertex vertices[36];
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++) {
        const float reach = i < 9 ? 4 : 0.75f;
        vertices[i] = (struct rig_vertex){.position = {[3] = 1}};
        for (uint32_t axis = 0; axis < 2; axis++)
            vertices[i].position[axis] = (random_fraction(&random) - 0.5f) * reach;
        vertices[i].position[2] = (float)random_below(&random, 5) / 4;
    }
    rig_draw(rig, TOPOLOGY_TRIANGLE_LIST, vertices, COUNT_OF(vertices));
}

TEST(late_tests_and_colors_match_the_model)
{
    for (uint32_t seed = 0; seed < 1500; seed++) {
        struct model model = {.random = {seed}};
        struct rig *rig = model.rig = random_rig(arena, &model.random, 20);
        choose_state(rig, &model.random);
        model.color = twin_of(rig, &rig->framebuffer.colors[0]);
        model.depth = twin_of(rig, &rig->framebuffer.depth_stencil);
        struct shader_registers *registers = &rig->pixel_registers;
        registers->spi_shader_col_format =
            0x11 * (seed % 2 ? EXPORT_FORMAT_FP16_ABGR : EXPORT_FORMAT_32_ABGR);
        registers->spi_shader_z_format = EXPORT_FORMAT_32_R;
        register_set(registers, DB_Z_EXPORT_ENABLE, 1);
        register_set(registers, DB_KILL_ENABLE, 1);
        rig->shade = shade_and_model;
        rig->context = &model;
        draw_triangles(rig, model.random);
        assert_same(rig, &rig->framebuffer.depth_stencil, &model.depth);
        assert_same(rig, &rig->framebuffer.colors[0], &model.color);
        rig_destroy(rig);
    }
}

static void ignore_fragment(void *context, const struct fragment_report *fragment)
{
    (void)context;
    (void)fragment;
}

TEST(early_tests_give_what_late_ones_do_with_or_without_an_observer)
{
    for (uint32_t seed = 0; seed < 500; seed++) {
        struct random random = {seed};
        struct rig *rig = random_rig(arena, &random, 30);
        choose_state(rig, &random);
        struct framebuffer *framebuffer = &rig->framebuffer;
        const struct framebuffer early = *framebuffer;
        const struct surface color = twin_of(rig, &early.colors[0]);
        const struct surface depth = twin_of(rig, &early.depth_stencil);
        register_set(&rig->pixel_registers, DB_KILL_ENABLE, seed % 3 == 0);
        draw_triangles(rig, random);

        framebuffer->colors[0] = color;
        framebuffer->depth_stencil = depth;
        register_set(&rig->pixel_registers, DB_Z_ORDER, Z_ORDER_LATE);
        rig->hooks.observers[0].fragment = ignore_fragment;
        rig->hooks.observer_count = seed % 2;
        draw_triangles(rig, random);
        assert_same(rig, &early.depth_stencil, &depth);
        assert_same(rig, &early.colors[0], &color);
        rig_destroy(rig);
    }
}

/* Resolves and blits */

/* A texel that needs no mixing may be copied, so a value may come in any of its encodings. */
static void assert_same_color(const struct surface *surface, const void *texel,
                              const void *expected)
{
    float got[4], wanted[4];
    read_color(surface, texel, got);
    read_color(surface, expected, wanted);
    for (uint32_t i = 0; i < 4; i++)
        if (format_is_integer(surface->format))
            assert_int_equal(float_bits(got[i]), float_bits(wanted[i]));
        else
            assert_true(got[i] == wanted[i] || (isnan(got[i]) && isnan(wanted[i])));
}

TEST(a_resolve_takes_the_mean_of_samples_that_differ)
{
    for (uint32_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        struct rig *rig = random_rig(arena, &random, 150);
        const uint32_t width = rig->framebuffer.width, samples = rig->framebuffer.samples;
        const struct surface source = random_color_surface(rig, &random);
        const struct gpu_resolve resolve = {.source = source,
                                            .destination = twin_of(rig, &source),
                                            .width = width,
                                            .height = 1,
                                            .samples = samples};
        assert_true(gpu_resolve(rig->gpu, arena->diag, &resolve));
        const uint32_t bytes = format_layout_of(source.format.data)->bytes;
        for (uint32_t x = 0; x < width; x++) {
            uint8_t expected[MAX_TEXEL_BYTES];
            float sum[4], color[4];
            bool differ = false;
            memcpy(expected, rig_texel(rig, &source, x, 0, 0), bytes);
            read_color(&source, expected, sum);
            for (uint32_t sample = 1; sample < samples; sample++) {
                differ |= memcmp(expected, rig_texel(rig, &source, x, 0, sample), bytes) != 0;
                read_color(&source, rig_texel(rig, &source, x, 0, sample), color);
                for (uint32_t i = 0; i < 4; i++)
                    sum[i] += color[i];
            }
            for (uint32_t i = 0; i < 4; i++)
                color[i] = settled(sum[i] / (float)samples);
            if (differ && !format_is_integer(source.format))
                pack_color(&source, color, expected);
            assert_same_color(&source, rig_texel(rig, &resolve.destination, x, 0, 0), expected);
        }
        rig_destroy(rig);
    }
}

static void blit_texel(struct rig *rig, const struct gpu_blit *blit, const uint32_t at[2],
                       float color[4])
{
    const bool filters = blit->is_linear && !format_is_integer(blit->source.format);
    double sum[4] = {0};
    for (uint32_t corner = 0; corner < (filters ? 4 : 1); corner++) {
        double weight = 1;
        uint32_t tap[2];
        for (uint32_t axis = 0; axis < 2; axis++) {
            const double place =
                blit->origin[axis] + (at[axis] + 0.5) * blit->step[axis] - 0.5 * blit->is_linear;
            const uint32_t side = corner >> axis & 1;
            weight *= side ? place - floor(place) : 1 - (place - floor(place));
            tap[axis] = (uint32_t)CLAMP(floor(place) + side, 0, blit->source_size[axis] - 1);
        }
        read_color(&blit->source, rig_texel(rig, &blit->source, tap[0], tap[1], 0), color);
        for (uint32_t i = 0; i < 4 && weight != 0; i++)
            sum[i] += weight * (double)color[i];
    }
    for (uint32_t i = 0; i < 4 && filters; i++)
        color[i] = settled((float)sum[i]);
}

TEST(a_blit_scales_and_converts_between_any_two_formats)
{
    static const double steps[] = {2, 2, 1, -1, 0.5, 135.0 / 67};
    for (uint32_t seed = 0; seed < 300; seed++) {
        struct random random = {seed};
        struct rig *rig = random_rig(arena, &random, 200);
        const uint32_t width = rig->framebuffer.width, height = MIN(rig->framebuffer.height, 3);
        const double step = steps[seed / 2 % COUNT_OF(steps)];
        struct gpu_blit blit = {random_color_surface(rig, &random),
                                {width, rig->framebuffer.height, 1},
                                {step < 0 ? width : 0},
                                {step, fabs(step), 1},
                                .width = width,
                                .height = height,
                                .is_linear = seed % 2};
        do
            blit.destination = random_color_surface(rig, &random);
        while (format_is_integer(blit.destination.format) != format_is_integer(blit.source.format));
        assert_true(gpu_blit(rig->gpu, arena->diag, &blit));
        for (uint32_t i = 0; i < width * height; i++) {
            const uint32_t at[] = {i % width, i / width};
            float color[4];
            blit_texel(rig, &blit, at, color);
            uint8_t expected[MAX_TEXEL_BYTES];
            pack_color(&blit.destination, color, expected);
            assert_same_color(&blit.destination, rig_texel(rig, &blit.destination, at[0], at[1], 0),
                              expected);
        }
        rig_destroy(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_tests_and_colors_match_the_model),
        cmocka_unit_test(early_tests_give_what_late_ones_do_with_or_without_an_observer),
        cmocka_unit_test(a_resolve_takes_the_mean_of_samples_that_differ),
        cmocka_unit_test(a_blit_scales_and_converts_between_any_two_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
