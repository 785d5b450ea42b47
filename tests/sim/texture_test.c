/* The texture unit against the formulas of the Vulkan specification, worked in doubles. */
#include <math.h>

#include "base/bits.h"
#include "base/random.h"
#include "sim/memory/block_cache.h"
#include "sim/memory/texture.h"
#include "tests/support/test.h"

#define FORMAT(data, number) ((struct texel_format){DATA_FORMAT_##data, NUMBER_FORMAT_##number})

struct fixture {
    struct gpu_memory memory;
    struct image_descriptor image;
    struct sampler_descriptor sampler;
    uint8_t *texels;
    uint64_t border_table;
    struct texture_request request;
    union {
        float real[WAVE_LANES];
        lane_values bits;
    } inputs[6], results[4];
    struct access_log log;
};

static struct fixture *fixture_of(struct arena *arena, enum image_type type,
                                  struct texel_format format, uint32_t width, uint32_t height,
                                  uint32_t depth, uint32_t levels)
{
    struct fixture *f = NEW(arena, struct fixture);
    f->image = (struct image_descriptor){.type = type,
                                         .format = format,
                                         .swizzle = SWIZZLE_IDENTITY,
                                         .width = width,
                                         .height = height,
                                         .depth = depth,
                                         .samples = type >= IMAGE_TYPE_2D_MSAA ? 4 : 1,
                                         .last_level = levels - 1};
    f->sampler = (struct sampler_descriptor){.mag_filter = TEXEL_FILTER_LINEAR,
                                             .min_filter = TEXEL_FILTER_LINEAR,
                                             .mip_filter = MIP_FILTER_LINEAR,
                                             .max_lod = 15,
                                             .truncates = true};
    struct image_layout layout = image_layout_of(&f->image);
    f->texels = arena_allocate(arena, image_bytes(&layout), 1, 8);
    f->image.address =
        gpu_memory_map(&f->memory, arena->diag, f->texels, image_bytes(&layout)).address;
    f->request.lanes = UINT64_MAX;
    for (uint32_t i = 0; i < 4; i++)
        f->request.results[i] = f->results[i].bits;
    for (uint32_t i = 0; i < 3; i++)
        f->request.coordinates[i] = f->inputs[i].bits;
    return f;
}

static uint8_t *texel_at(const struct fixture *f, uint32_t number, uint32_t x, uint32_t y,
                         uint32_t slice)
{
    struct image_layout layout = image_layout_of(&f->image);
    struct image_level level = image_level_of(&layout, number);
    return f->texels + image_texel_offset(&layout, &level, x, y, slice, 0);
}

static void set_texel(struct fixture *f, uint32_t level, uint32_t x, uint32_t y, uint32_t slice,
                      float value)
{
    memcpy(texel_at(f, level, x, y, slice), &value, sizeof value);
}

static void fill_randomly(struct fixture *f, struct random *random)
{
    struct image_layout layout = image_layout_of(&f->image);
    for (uint64_t i = image_bytes(&layout); i--;)
        f->texels[i] = (uint8_t)random_next(random);
}

/* Runs on both vector paths, with and without a cache of blocks, and with a log, which makes the
 * sampler wrap every tap. */
#define RUN(f, function) run(f, function##_portable, SIMD_SELECT(fastest_simd_path(), function))

static void run(struct fixture *f, texture_function *portable, texture_function *fastest)
{
    struct texture texture;
    texture_prepare(&texture, &f->image, &f->sampler);
    struct memory_port port = {.memory = &f->memory, .border_table = f->border_table};
    lane_values first[4];
    portable(&port, &texture, &f->request);
    memcpy(first, f->results, sizeof first);
    static struct cached_block blocks[CACHED_BLOCKS]; /* still full of other images' */
    port.blocks = blocks;
    for (uint32_t logs = 0; logs < 2; logs++) {
        access_log_clear(&f->log);
        port.log = logs ? &f->log : NULL;
        fastest(&port, &texture, &f->request);
        assert_memory_equal(first, f->results, sizeof first);
    }
    assert_false(port.faulted);
}

static int64_t mirror(int64_t n)
{
    return n >= 0 ? n : -(1 + n);
}

/* -1 for the border. */
static int64_t model_wrap(enum wrap_mode mode, int64_t i, int64_t size)
{
    if (mode == WRAP_REPEAT)
        return (i % size + size) % size;
    if (mode == WRAP_MIRROR)
        return size - 1 - mirror((i % (2 * size) + 2 * size) % (2 * size) - size);
    if (mode == WRAP_BORDER)
        return i < 0 || i >= size ? -1 : i;
    return CLAMP(mode == WRAP_EDGE ? i : mirror(i), 0, size - 1);
}

static double model_level(const struct fixture *f, uint32_t lane, uint32_t number, bool linear,
                          uint32_t channel)
{
    struct image_layout layout = image_layout_of(&f->image);
    struct image_level level = image_level_of(&layout, number);
    const uint32_t sizes[3] = {level.width, level.height, level.depth};
    uint32_t axes = layout.is_volume ? 3 : 2;
    double sum = 0;
    for (uint32_t tap = 0; tap < (linear ? 1u << axes : 1); tap++) {
        double weight = 1;
        int64_t at[3] = {0, 0, CLAMP(lrintf(f->inputs[2].real[lane]), 0, level.depth - 1)};
        for (uint32_t axis = 0; axis < axes; axis++) {
            double u = (double)f->inputs[axis].real[lane] * sizes[axis] - (linear ? 0.5 : 0);
            u += (double)sign_extend(f->inputs[4].bits[lane] >> 8 * axis, 6);
            uint32_t second = tap >> axis & 1;
            weight *= !linear ? 1 : second ? u - floor(u) : 1 - (u - floor(u));
            at[axis] = model_wrap(f->sampler.wrap[axis], (int64_t)floor(u) + second, sizes[axis]);
        }
        uint32_t channels[4] = {0, 0, 0, float_bits(1)};
        if (at[0] >= 0 && at[1] >= 0 && at[2] >= 0)
            texel_unpack(f->image.format,
                         texel_at(f, number, (uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2]),
                         channels);
        sum += weight * float_from_bits(channels[channel]);
    }
    return sum;
}

static double model_sample(const struct fixture *f, uint32_t lane, uint32_t channel)
{
    double lod = f->inputs[3].real[lane], level = CLAMP(lod, 0, f->image.last_level);
    bool linear = (lod > 0 ? f->sampler.min_filter : f->sampler.mag_filter) == TEXEL_FILTER_LINEAR;
    if (f->sampler.mip_filter == MIP_FILTER_POINT)
        level = ceil(level + 0.5) - 1;
    double fraction = level - floor(level);
    return (1 - fraction) * model_level(f, lane, (uint32_t)floor(level), linear, channel) +
           fraction * model_level(f, lane, (uint32_t)ceil(level), linear, channel);
}

/* A multiple of 1/64, so that no weight is lost to the hardware's 8 bits. */
static float random_real(struct random *random, int32_t low, int32_t high)
{
    return (float)low + (float)random_below(random, 64 * (uint32_t)(high - low)) / 64;
}

static struct texel_format random_format(struct random *random)
{
    struct texel_format format;
    do
        format = format_from_unified(gcn_target_of(GCN_GFX10_3), random_below(random, 183));
    while (!format.data);
    return format;
}

/* Fills it with values from -1 to 1. */
static void fill_with_reals(struct fixture *f, struct random *random)
{
    const struct image_layout layout = image_layout_of(&f->image);
    for (uint32_t number = 0; number < layout.levels; number++) {
        const struct image_level level = image_level_of(&layout, number);
        for (uint64_t at = 0; at < level.slice_pitch * level.depth; at += layout.texel_bytes) {
            uint32_t channels[4];
            for (uint32_t i = 0; i < 4; i++)
                channels[i] = float_bits((float)random_below(random, 2001) / 1000 - 1);
            texel_pack(f->image.format, channels, f->texels + level.offset + at);
        }
    }
}

static struct texel_format random_format_of_reals(struct random *random)
{
    for (;;) {
        const struct texel_format format = random_format(random);
        if (!format_is_compressed(format) && !format_is_integer(format) &&
            (format.data < DATA_FORMAT_8_24 || format.data > DATA_FORMAT_X24_8_32))
            return format;
    }
}

TEST(filtering_follows_the_specification)
{
    const enum wrap_mode wraps[] = {WRAP_REPEAT, WRAP_MIRROR, WRAP_EDGE, WRAP_MIRROR_ONCE_EDGE,
                                    WRAP_BORDER};
    struct random random = {1};
    for (uint32_t round = 0; round < 1000; round++) {
        struct fixture *f = fixture_of(arena, round % 3 ? IMAGE_TYPE_2D_ARRAY : IMAGE_TYPE_3D,
                                       random_format_of_reals(&random),
                                       1 + random_below(&random, 16), 1 + random_below(&random, 16),
                                       1 + random_below(&random, 4), 1 + random_below(&random, 4));
        fill_with_reals(f, &random);
        for (uint32_t axis = 0; axis < 3; axis++)
            f->sampler.wrap[axis] = wraps[random_below(&random, COUNT_OF(wraps))];
        f->sampler.border = BORDER_OPAQUE_BLACK;
        f->sampler.mag_filter = random_below(&random, 2);
        f->sampler.min_filter = random_below(&random, 2);
        f->sampler.mip_filter = MIP_FILTER_POINT + random_below(&random, 2);
        f->request.lod = f->inputs[3].bits;
        f->request.offsets = f->inputs[4].bits;
        f->request.lanes = random_next(&random) | (round % 2 ? UINT32_MAX : 0);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            for (uint32_t i = 0; i < 4; i++)
                f->inputs[i].real[lane] = round % 5 == 0 && i < 2
                                              ? (float)(24 + random_below(&random, 16)) / 64
                                              : random_real(&random, i == 3 ? -1 : -2, 3);
            f->inputs[4].bits[lane] = round % 4 ? 0 : (uint32_t)random_next(&random);
        }
        RUN(f, texture_sample);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
            for (uint32_t channel = 0; channel < 4; channel++)
                assert_float_equal(
                    f->results[channel].real[lane],
                    (f->request.lanes >> lane & 1 ? model_sample(f, lane, channel) : 0), 1e-6);
        gpu_memory_release(&f->memory);
    }
}

static void scatter_coordinates(struct fixture *f, struct random *random)
{
    static const float wild[] = {NAN, INFINITY, -1e30f, 1e-42f, 70000, -3e5f};
    const float step = exp2f(random_real(random, -9, 0));
    const bool smooth = random_below(random, 2);
    for (uint32_t i = 0; i < 4; i++) {
        const float start = random_real(random, -1, 2);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
            f->inputs[i].real[lane] =
                start + step * (smooth ? (float)(lane >> i & 1) : random_real(random, 0, 3));
    }
    f->inputs[random_below(random, 4)].real[random_below(random, WAVE_LANES)] =
        wild[random_below(random, COUNT_OF(wild))];
}

static bool one_in(struct random *random, uint32_t count)
{
    return random_below(random, count) == 0;
}

static struct fixture *random_image(struct arena *arena, struct random *random)
{
    const enum image_type type =
        one_in(random, 2) ? IMAGE_TYPE_2D : IMAGE_TYPE_1D + random_below(random, 8);
    uint32_t sides[2];
    for (uint32_t i = 0; i < 2; i++)
        sides[i] = one_in(random, 2) ? 1u << random_below(random, 6) : 1 + random_below(random, 24);
    const bool is_cube = type == IMAGE_TYPE_CUBE;
    const struct texel_format format =
        one_in(random, 4) ? FORMAT(8_8_8_8, UNORM) : random_format(random);
    const uint32_t depth = 1 + random_below(random, is_cube ? 12 : 3);
    struct fixture *f = fixture_of(arena, type, format, sides[0], sides[!is_cube], depth,
                                   1 + random_below(random, 5));
    fill_randomly(f, random);
    f->image.base_level = one_in(random, 3);
    f->image.base_layer = one_in(random, 4);
    f->image.swizzle[1] = one_in(random, 2) ? SWIZZLE_ONE : SWIZZLE_X + random_below(random, 4);
    return f;
}

static void choose_sampler(struct sampler_descriptor *sampler, struct random *random)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        sampler->wrap[axis] = one_in(random, 2) ? WRAP_REPEAT : random_below(random, 8);
    sampler->mag_filter = !one_in(random, 4);
    sampler->min_filter = !one_in(random, 4);
    sampler->mip_filter = random_below(random, 3);
    sampler->reduction = one_in(random, 8) ? random_below(random, 3) : REDUCTION_BLEND;
    sampler->border = random_below(random, BORDER_TABLE);
    sampler->compare = random_below(random, 8);
    sampler->anisotropy_log2 = one_in(random, 6) ? random_below(random, 5) : 0;
    sampler->truncates = one_in(random, 2);
    sampler->unnormalized = one_in(random, 16);
    sampler->no_cube_wrap = one_in(random, 4);
}

/* As when a pass copies an image. The other half of the wave keeps the filter at work. */
static void move_half_to_texel_centres(struct fixture *f, struct random *random)
{
    const uint32_t sides[] = {f->image.width, f->image.height};
    for (uint32_t axis = 0; axis < 2; axis++)
        for (uint32_t lane = 0; lane < WAVE_LANES / 2; lane++)
            f->inputs[axis].real[lane] =
                ((float)random_below(random, MAX(sides[axis] - 1, 1)) + 0.5f) / (float)sides[axis];
}

static void choose_request(struct fixture *f, struct random *random)
{
    struct texture_request *request = &f->request;
    scatter_coordinates(f, random);
    if (one_in(random, 4))
        move_half_to_texel_centres(f, random);
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
        f->inputs[4].bits[lane] = (uint32_t)random_next(random) & 0x212121;
        if (f->image.type == IMAGE_TYPE_CUBE) {
            f->inputs[0].real[lane] += 1;
            f->inputs[1].real[lane] += 1;
            f->inputs[2].real[lane] = (float)random_below(random, 16);
        }
    }
    request->coordinates[2] = f->image.type == IMAGE_TYPE_2D ? NULL : f->inputs[2].bits;
    request->lod_from_quads = !one_in(random, 3);
    request->lod = f->inputs[3].bits;
    request->gradients[0][0] = one_in(random, 4) ? f->inputs[3].bits : NULL;
    request->bias = one_in(random, 4) ? f->inputs[3].bits : NULL;
    request->offsets = one_in(random, 4) ? f->inputs[4].bits : NULL;
    request->reference = one_in(random, 5) ? f->inputs[3].bits : NULL;
    request->gathers = one_in(random, 6);
    request->gathered_component = random_below(random, 4);
    request->lanes = one_in(random, 2) ? UINT64_MAX : random_next(random) << 20;
}

/* What the other lanes need decides which loops the sampler runs, so a lane on its own takes
 * others. */
TEST(no_path_and_no_other_lane_changes_the_bits_of_a_sample)
{
    struct random random = {7};
    for (uint32_t round = 0; round < 4000; round++) {
        struct fixture *f = random_image(arena, &random);
        choose_sampler(&f->sampler, &random);
        choose_request(f, &random);
        RUN(f, texture_sample);
        lane_values together[4];
        memcpy(together, f->results, sizeof together);
        FOR_EACH_BIT (lane, f->request.lanes & random_next(&random) & 0x1008040201004020) {
            f->request.lanes = UINT64_C(1) << lane;
            RUN(f, texture_sample);
            assert_memory_equal(together, f->results, sizeof together);
        }
        RUN(f, texture_query_lod);
        gpu_memory_release(&f->memory);
    }
}

TEST(a_texel_without_weight_has_no_say_and_infinity_survives_the_filter)
{
    struct fixture *f = fixture_of(arena, IMAGE_TYPE_2D, FORMAT(32, FLOAT), 8, 1, 1, 1);
    memcpy(f->texels, (float[]){2, NAN, INFINITY, 1, -0x1p127f, 0x1p127f}, 6 * sizeof(float));
    memcpy(f->inputs[0].real, (float[]){0.5f / 8, 3.0f / 8, 5.0f / 8, 1.0f / 8}, 4 * sizeof(float));
    RUN(f, texture_sample);
    assert_memory_equal(f->results[0].real, ((float[]){2, INFINITY, 0, NAN}), 4 * sizeof(float));
    gpu_memory_release(&f->memory);
}

/* Each level holds its own number. */
static struct fixture *numbered_levels(struct arena *arena, enum image_type type, uint32_t layers)
{
    struct fixture *f = fixture_of(arena, type, FORMAT(32, FLOAT), 16, 16, layers, 5);
    for (uint32_t level = 0; level < 5; level++)
        for (uint32_t side = 16 >> level, i = 0; i < side * side * layers; i++)
            set_texel(f, level, i % side, i / side % side, i / side / side, (float)level);
    f->request.lod_from_quads = true;
    return f;
}

TEST(the_level_comes_from_the_whole_quad)
{
    struct fixture *f = numbered_levels(arena, IMAGE_TYPE_2D, 1);
    f->request.lanes = 0x888;
    f->inputs[0].real[1] = 4.0f / 16;
    f->inputs[0].real[6] = 3.0f / 16;
    f->inputs[1].real[6] = 4.0f / 16;
    f->inputs[0].real[9] = 0.25f / 16;
    RUN(f, texture_sample);
    assert_float_equal(f->results[0].real[3], 2, 0);
    assert_float_equal(f->results[0].real[7], log2(5), 1.0 / 256);
    assert_float_equal(f->results[0].real[11], 0, 0);
    assert_float_equal(f->log.level[3], 2, 0);
    assert_float_equal(f->log.lod[11], -2, 0);
    assert_int_equal(f->log.blends_levels, 0x80);

    f->request.bias = f->inputs[3].bits;
    f->request.min_lod = f->inputs[4].bits;
    f->inputs[3].real[3] = 0.25f;
    f->inputs[4].real[11] = 1.5f;
    f->sampler.lod_bias = 1;
    f->sampler.max_lod = 3.25f;
    RUN(f, texture_sample);
    assert_float_equal(f->results[0].real[3], 3.25, 0);
    assert_float_equal(f->results[0].real[7], 3.25, 0);
    assert_float_equal(f->results[0].real[11], 1.5, 0);
    RUN(f, texture_query_lod);
    assert_float_equal(f->results[0].real[11], 1.5, 0);
    assert_float_equal(f->results[1].real[11], -1, 0);
    gpu_memory_release(&f->memory);
}

TEST(a_view_counts_from_its_first_level)
{
    struct fixture *f = numbered_levels(arena, IMAGE_TYPE_2D, 1);
    f->image.base_level = 1;
    f->request.lod_from_quads = false;
    f->request.gradients[0][0] = f->inputs[3].bits;
    f->inputs[3].real[5] = 4.0f / 8;
    RUN(f, texture_sample);
    assert_float_equal(f->results[0].real[4], 1, 0);
    assert_float_equal(f->results[0].real[5], 3, 0);
    gpu_memory_release(&f->memory);
}

/* Sends the view through the bits of a descriptor. */
static void repack(struct fixture *f, enum gcn_generation generation)
{
    uint32_t words[IMAGE_DESCRIPTOR_WORDS];
    image_descriptor_pack(gcn_target_of(generation), &f->image, words);
    f->image = image_descriptor_unpack(gcn_target_of(generation), words);
}

/* Levels 1 and 2 of four, and layers 2 to 13 of fifteen. A texel holds 100 x level + layer. */
static struct fixture *inner_view(struct arena *arena, enum image_type type,
                                  enum gcn_generation generation)
{
    struct fixture *f = fixture_of(arena, type, FORMAT(32, FLOAT), 8, 8, 15, 4);
    for (uint32_t level = 0; level < 4; level++) {
        for (uint32_t side = 8 >> level, i = 0; i < side * side * 15; i++) {
            const uint32_t layer = i / side / side;
            set_texel(f, level, i % side, i / side % side, layer, (float)(100 * level + layer));
        }
    }
    f->image.base_level = 1;
    f->image.last_level = 2;
    f->image.base_layer = 2;
    f->image.layers = 12;
    repack(f, generation);
    f->request.lod = f->inputs[3].bits;
    return f;
}

TEST(a_view_ends_at_its_last_layer_and_level)
{
    for (enum gcn_generation generation = 0; generation < GCN_GENERATION_COUNT; generation++) {
        struct fixture *f = inner_view(arena, IMAGE_TYPE_2D_ARRAY, generation);
        memcpy(f->inputs[2].real, (float[]){-3, 4, 11, 12}, 4 * sizeof(float));
        memcpy(f->inputs[3].real, (float[]){0, 1, 2, 0}, 4 * sizeof(float));
        RUN(f, texture_sample);
        assert_memory_equal(f->results[0].real, ((float[]){102, 206, 213, 113}), 4 * sizeof(float));

        memcpy(f->inputs[2].bits, (uint32_t[]){0, 11, 12, 0}, 4 * sizeof(uint32_t));
        memcpy(f->inputs[3].bits, (uint32_t[]){0, 1, 0, 2}, 4 * sizeof(uint32_t));
        RUN(f, texture_load);
        assert_memory_equal(f->results[0].real, ((float[]){102, 213, 0, 0}), 4 * sizeof(float));

        struct texture texture;
        uint32_t size[4];
        texture_prepare(&texture, &f->image, NULL);
        texture_size(&texture, 1, size);
        assert_memory_equal(size, ((uint32_t[]){2, 2, 12, 2}), sizeof size);
        gpu_memory_release(&f->memory);
    }
}

TEST(layers_of_an_array_are_viewed_as_cubes_or_as_one_picture)
{
    for (enum gcn_generation generation = 0; generation < GCN_GENERATION_COUNT; generation++) {
        struct fixture *f = inner_view(arena, IMAGE_TYPE_CUBE, generation);
        for (uint32_t lane = 0; lane < 3; lane++) {
            f->inputs[0].real[lane] = f->inputs[1].real[lane] = 1.5f;
            f->inputs[2].real[lane] = (float)(3 + 8 * lane); /* face 3 of each cube */
        }
        RUN(f, texture_sample);
        assert_memory_equal(f->results[0].real, ((float[]){105, 111, 111}), 3 * sizeof(float));

        f->image.type = IMAGE_TYPE_2D;
        f->image.base_layer = 7;
        f->image.layers = 1;
        repack(f, generation);
        f->request.coordinates[2] = NULL;
        f->inputs[3].real[1] = 1;
        RUN(f, texture_sample);
        assert_memory_equal(f->results[0].real, ((float[]){107, 207}), 2 * sizeof(float));
        gpu_memory_release(&f->memory);
    }
}

TEST(stencil_is_read_from_beside_depth)
{
    for (uint32_t round = 0; round < 2 * GCN_GENERATION_COUNT; round++) {
        const bool is_wide = round % 2;
        struct fixture *f =
            fixture_of(arena, IMAGE_TYPE_2D, is_wide ? FORMAT(X24_8_32, UINT) : FORMAT(8_24, UINT),
                       1, 1, 1, 1);
        memcpy(f->texels, (uint32_t[]){is_wide ? 0x3f123456 : 0xc7123456, 0xffffffc7},
               is_wide ? 8 : 4);
        const enum swizzle from_y[] = {SWIZZLE_Y, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE};
        memcpy(f->image.swizzle, from_y, sizeof from_y);
        repack(f, round / 2);
        for (uint32_t loads = 0; loads < 2; loads++) {
            memset(f->results, 0xff, sizeof f->results);
            if (loads)
                RUN(f, texture_load);
            else
                RUN(f, texture_sample);
            for (uint32_t i = 0; i < 4; i++)
                assert_int_equal(f->results[i].bits[0], ((uint32_t[]){0xc7, 0, 0, 1})[i]);
        }
        gpu_memory_release(&f->memory);
    }
}

/* The specification's table of face selection. */
static void aim(struct fixture *f, uint32_t lane, float x, float y, float z)
{
    float major = fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z)));
    uint32_t face = major == fabsf(z) ? 4u + (z < 0) : major == fabsf(y) ? 2u + (y < 0) : x < 0;
    const float s[] = {-z, z, x, x, x, -x}, t[] = {-y, -y, z, -z, -y, -y};
    f->inputs[0].real[lane] = s[face] / major / 2 + 1.5f;
    f->inputs[1].real[lane] = t[face] / major / 2 + 1.5f;
    f->inputs[2].real[lane] = (float)face;
}

TEST(a_cube_is_continuous_across_edges_and_corners)
{
    struct random random = {2};
    struct fixture *f = fixture_of(arena, IMAGE_TYPE_CUBE, FORMAT(8_8_8_8, UNORM), 4, 4, 6, 1);
    fill_randomly(f, &random);
    for (uint32_t round = 0; round < 20; round++) {
        /* Pairs of lanes lie just either side of an edge, the first pair at its end. */
        for (uint32_t lane = 0; lane < WAVE_LANES; lane += 2) {
            uint32_t axis = random_below(&random, 3);
            float v[3];
            for (uint32_t i = 0; i < 3; i++)
                v[i] = i == axis && lane          ? random_real(&random, -1, 1)
                       : random_below(&random, 2) ? 1.0f
                                                  : -1.0f;
            for (uint32_t side = 0; side < 2; side++) {
                v[(axis + 1 + side) % 3] *= 1.00001f + 0.00001f * (float)side;
                aim(f, lane + side, v[0], v[1], v[2]);
            }
        }
        RUN(f, texture_sample);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane += 2) {
            assert_int_not_equal(f->inputs[2].bits[lane], f->inputs[2].bits[lane + 1]);
            assert_float_equal(f->results[1].real[lane], f->results[1].real[lane + 1], 1e-5);
        }
    }
    gpu_memory_release(&f->memory);
}

TEST(a_quad_across_two_faces_keeps_its_level)
{
    struct fixture *f = numbered_levels(arena, IMAGE_TYPE_CUBE, 6);
    for (uint32_t lane = 0; lane < 4; lane++)
        aim(f, lane, lane % 2 ? 1.125f : 0.875f, 0, 1);
    RUN(f, texture_sample);
    assert_float_equal(f->results[0].real[0], 1, 0);
    assert_float_equal(f->results[0].real[1], log2(8 * (1 / 0.875 - 1 / 1.125)), 1.0 / 256);
    gpu_memory_release(&f->memory);
}

TEST(gathers_and_comparisons_see_four_texels)
{
    struct fixture *f = fixture_of(arena, IMAGE_TYPE_2D, FORMAT(32, FLOAT), 2, 2, 1, 1);
    for (uint32_t i = 0; i < 4; i++)
        set_texel(f, 0, i % 2, i / 2, 0, (float)i);
    f->inputs[0].real[0] = 0.5f;
    f->inputs[1].real[0] = 0.375f;
    f->request.gathers = true;
    RUN(f, texture_sample);
    const float counter_clockwise[] = {2, 3, 1, 0};
    for (uint32_t i = 0; i < 4; i++)
        assert_float_equal(f->results[i].real[0], counter_clockwise[i], 0);

    f->request.gathers = false;
    f->request.reference = f->inputs[3].bits;
    f->inputs[3].real[0] = 1;
    const float passing[8] = {0, 0.25f, 0.375f, 0.625f, 0.375f, 0.625f, 0.75f, 1};
    for (f->sampler.compare = 0; f->sampler.compare < 8; f->sampler.compare++) {
        RUN(f, texture_sample);
        assert_float_equal(f->results[0].real[0], passing[f->sampler.compare], 0);
    }
    gpu_memory_release(&f->memory);
}

TEST(loads_and_stores_convert_as_single_texels_do)
{
    struct random random = {3};
    for (uint32_t unified = 1; unified < 150; unified++) {
        struct texel_format format = format_from_unified(gcn_target_of(GCN_GFX10_3), unified);
        if (!format.data)
            continue;
        struct fixture *f = fixture_of(arena, IMAGE_TYPE_2D, format, 8, 8, 1, 1);
        fill_randomly(f, &random);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            f->inputs[0].bits[lane] = lane % 8;
            f->inputs[1].bits[lane] = lane / 8;
        }
        RUN(f, texture_load);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            uint32_t expected[4];
            texel_unpack(format, texel_at(f, 0, lane % 8, lane / 8, 0), expected);
            for (uint32_t i = 0; i < 4; i++) {
                assert_int_equal(f->results[i].bits[lane], expected[i]);
                f->results[i].bits[lane] ^= random_below(&random, 1u << lane / 2);
                f->request.data[i] = f->results[i].bits;
            }
        }
        RUN(f, texture_store);
        for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
            uint32_t stored[4], expected[4];
            for (uint32_t i = 0; i < 4; i++)
                stored[i] = f->results[i].bits[lane];
            texel_pack(format, stored, expected);
            assert_memory_equal(texel_at(f, 0, lane % 8, lane / 8, 0), expected,
                                format_layout_of(format.data)->bytes);
        }
        gpu_memory_release(&f->memory);
    }
}

TEST(texels_outside_the_view_read_as_zero)
{
    struct fixture *f = fixture_of(arena, IMAGE_TYPE_2D_MSAA_ARRAY, FORMAT(32, UINT), 2, 2, 3, 1);
    for (uint32_t i = 0; i < 2 * 2 * 3 * 4; i++)
        memcpy(f->texels + 4 * i, &i, 4);
    f->image.base_layer = 1;
    f->request.sample = f->inputs[3].bits;
    const uint32_t inside[4] = {1, 1, 1, 3};
    for (uint32_t lane = 0; lane < 5; lane++)
        for (uint32_t i = 0; i < 4; i++)
            f->inputs[i].bits[lane] = inside[i] + (i == lane);
    RUN(f, texture_load);
    assert_memory_equal(f->results[0].bits, ((uint32_t[]){0, 0, 0, 0, 47, 16}),
                        6 * sizeof(uint32_t));
    assert_int_equal(f->log.out_of_range, 0xf);
    gpu_memory_release(&f->memory);
}

static struct fixture *decompressed(struct arena *arena, const struct fixture *f)
{
    const struct image_descriptor *image = &f->image;
    struct fixture *plain =
        fixture_of(arena, image->type, block_texel_format(image->format), image->width,
                   image->height, image->depth, image->last_level + 1);
    const struct image_layout layout = image_layout_of(&plain->image);
    for (uint32_t number = 0; number <= image->last_level; number++) {
        const struct image_level level = image_level_of(&layout, number);
        for (uint32_t i = 0; i < level.width * level.height * level.depth; i++) {
            const uint32_t x = i % level.width, y = i / level.width % level.height;
            const uint32_t z = i / level.width / level.height;
            union decoded_block block;
            block_decode(image->format, texel_at(f, number, x, y, z), &block);
            memcpy(texel_at(plain, number, x, y, z),
                   &block.words[(x % 4 + y % 4 * 4) * layout.texel_bytes / 4], layout.texel_bytes);
        }
    }
    return plain;
}

TEST(a_compressed_image_reads_as_its_decoded_texels)
{
    struct random random = {4};
    for (uint32_t round = 0; round < 14 * 6; round++) {
        struct fixture *both[2];
        both[0] = fixture_of(arena, round / 14 % 2 ? IMAGE_TYPE_3D : IMAGE_TYPE_2D_ARRAY,
                             format_from_unified(gcn_target_of(GCN_GFX10_3), 169 + round % 14),
                             1 + random_below(&random, 30), 1 + random_below(&random, 12), 3, 3);
        fill_randomly(both[0], &random);
        both[1] = decompressed(arena, both[0]);
        const bool loads = round / 28 == 2;
        for (uint32_t i = 0; i < 4 * WAVE_LANES; i++)
            both[0]->inputs[i % 4].bits[i / 4] = both[1]->inputs[i % 4].bits[i / 4] =
                loads ? random_below(&random, i % 4 < 2 ? 9 : 3)
                      : float_bits(random_real(&random, -1, 3));
        for (uint32_t i = 0; i < 2; i++) {
            both[i]->request.lod = both[i]->inputs[3].bits;
            both[i]->request.gathers = round / 28 == 1 && round / 14 % 2 == 0;
            if (loads)
                RUN(both[i], texture_load);
            else
                RUN(both[i], texture_sample);
            gpu_memory_release(&both[i]->memory);
        }
        assert_memory_equal(both[0]->results, both[1]->results, sizeof both[0]->results);
    }
}

TEST(a_custom_border_colour_comes_from_the_table)
{
    static float table[3][4] = {[2] = {0.25f, 0.5f, 7, -1}};
    struct fixture *f = fixture_of(arena, IMAGE_TYPE_2D, FORMAT(8_8_8_8, UNORM), 1, 1, 1, 1);
    f->image.swizzle[0] = SWIZZLE_Z; /* BGRA */
    f->image.swizzle[2] = SWIZZLE_X;
    f->image.border_swizzle = border_swizzle_for(f->image.swizzle);
    assert_int_equal(f->image.border_swizzle, 4); /* PAL's TEX_BC_Swizzle_ZYXW */
    f->border_table = gpu_memory_map(&f->memory, arena->diag, table, sizeof table).address;
    f->sampler.wrap[0] = WRAP_BORDER;
    f->sampler.border = BORDER_TABLE;
    f->sampler.border_index = 2;
    uint32_t words[SAMPLER_DESCRIPTOR_WORDS];
    sampler_descriptor_pack(gcn_target_of(GCN_GFX9), &f->sampler, words);
    assert_int_equal(words[3], 0xc0000002);
    f->sampler = sampler_descriptor_unpack(gcn_target_of(GCN_GFX9), words);

    f->inputs[0].real[0] = -1; /* lane 1 lies halfway to a black texel */
    RUN(f, texture_sample);
    for (uint32_t i = 0; i < 4; i++) {
        assert_float_equal(f->results[i].real[0], ((float[]){0.25f, 0.5f, 1, 0})[i], 0);
        assert_float_equal(f->results[i].real[1], f->results[i].real[0] / 2, 0);
    }
    f->image.format.number = NUMBER_FORMAT_UINT;
    memcpy(table[2], (uint32_t[]){1, 2, 3, 4}, sizeof table[2]);
    RUN(f, texture_sample);
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(f->results[i].bits[0], i + 1);
    gpu_memory_release(&f->memory);
}

TEST(anisotropy_takes_a_sharper_level_and_several_samples_along_the_longer_gradient)
{
    struct fixture *f = numbered_levels(arena, IMAGE_TYPE_2D, 1);
    f->sampler.anisotropy_log2 = 2;
    const float gradients[][2] = {{8, 2}, {1, 16}, {4, 4}, {0, 0}}, levels[] = {1, 2, 2, 0};
    for (uint32_t quad = 0; quad < 4; quad++) {
        f->inputs[0].real[4 * quad + 1] = gradients[quad][0] / 16;
        f->inputs[1].real[4 * quad + 2] = gradients[quad][1] / 16;
    }
    for (uint32_t queries = 0; queries < 2; queries++) {
        if (queries)
            RUN(f, texture_query_lod);
        else
            RUN(f, texture_sample);
        for (uint32_t quad = 0; quad < 4; quad++)
            assert_float_equal(f->results[0].real[4 * quad], levels[quad], 0);
    }

    /* Three samples of level 0, at 8.5 and 3/4 of a texel to either side. */
    set_texel(f, 0, 7, 0, 0, 4);
    set_texel(f, 0, 8, 0, 0, 8);
    set_texel(f, 0, 9, 0, 0, 16);
    f->request.lanes = 1;
    memcpy(f->inputs[0].real, (float[]){8.5f / 16, 11.5f / 16, 8.5f / 16}, 3 * sizeof(float));
    memcpy(f->inputs[1].real, (float[]){0.5f / 16, 0.5f / 16, 1.5f / 16}, 3 * sizeof(float));
    RUN(f, texture_sample);
    assert_float_equal(f->results[0].real[0], (5 + 8 + 14) / 3.0, 1e-6);
    assert_int_equal(f->log.further_quads, 2);
    gpu_memory_release(&f->memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filtering_follows_the_specification),
        cmocka_unit_test(no_path_and_no_other_lane_changes_the_bits_of_a_sample),
        cmocka_unit_test(a_texel_without_weight_has_no_say_and_infinity_survives_the_filter),
        cmocka_unit_test(the_level_comes_from_the_whole_quad),
        cmocka_unit_test(a_view_counts_from_its_first_level),
        cmocka_unit_test(a_view_ends_at_its_last_layer_and_level),
        cmocka_unit_test(layers_of_an_array_are_viewed_as_cubes_or_as_one_picture),
        cmocka_unit_test(stencil_is_read_from_beside_depth),
        cmocka_unit_test(a_cube_is_continuous_across_edges_and_corners),
        cmocka_unit_test(a_quad_across_two_faces_keeps_its_level),
        cmocka_unit_test(gathers_and_comparisons_see_four_texels),
        cmocka_unit_test(loads_and_stores_convert_as_single_texels_do),
        cmocka_unit_test(texels_outside_the_view_read_as_zero),
        cmocka_unit_test(a_compressed_image_reads_as_its_decoded_texels),
        cmocka_unit_test(a_custom_border_colour_comes_from_the_table),
        cmocka_unit_test(
            anisotropy_takes_a_sharper_level_and_several_samples_along_the_longer_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
