/* The sampler's fast path: two dimensions, texels of whole dwords, one kind of filter and no
 * border. It gives the bits of the general path in sample_simd.c. RGBA8 is filtered in integers.
 *
 * Each step is a loop of its own over the wave, which keeps the host's units full. Wrapping keeps
 * every texel inside the image, also for the lanes that are off. */
#include "sim/memory/bilinear.h"
#include "sim/memory/level.h"

/* Declares `first`, the first lane of each vector from the first to the last that has any of the
 * lanes. */
#define FOR_EACH_ACTIVE_VECTOR(first, lanes)                         \
    for (uint32_t first = lowest_bit(lanes) / VEC_LANES * VEC_LANES, \
                  first##_last = highest_bit(lanes);                 \
         (first) <= first##_last; (first) += VEC_LANES)

/* Where each lane's 2x2 texels lie in one level, counted in texels from the start of the image. */
struct taps {
    _Alignas(32) lane_values left[2]; /* in the upper row and the lower */
    lane_values to_right;             /* 1, unless the row ends there */
    lane_values positions[2]; /* fixed-point; the fractions weigh the right texel and the lower */
};

static bool suits(const struct texture *texture, const struct texture_request *request)
{
    const struct image_descriptor *image = &texture->image;
    const struct sampler_descriptor *sampler = &texture->sampler;
    return texture->codec.layout.bytes >= 4 && count_bits(texture->codec.layout.bytes) == 1 &&
           !format_is_integer(image->format) && !texture->block_shift &&
           (image->type == IMAGE_TYPE_2D || image->type == IMAGE_TYPE_2D_ARRAY) &&
           image->samples == 1 && MAX(sampler->wrap[0], sampler->wrap[1]) < WRAP_HALF_BORDER &&
           sampler->min_filter == sampler->mag_filter && sampler->reduction == REDUCTION_BLEND &&
           !sampler->unnormalized && !request->unnormalized && !request->reference &&
           !request->offsets && !request->gathers && request->coordinates[0] &&
           request->coordinates[1];
}

/* The square of the longer gradient, as in lod_from_gradients(), in every lane of its quad. */
VEC_INLINE vec squared_gradient(const struct texture_request *request, const vec sides[2],
                                uint32_t first)
{
    vec squares[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const vec values = vec_load(request->coordinates[axis] + first);
        const vec gradients =
            vec_mul_f32(vec_sub_f32(values, vec_quad_corner(values, 0)), sides[axis]);
        squares[axis] = vec_mul_f32(gradients, gradients);
    }
    const vec sums = vec_abs_f32(vec_add_f32(squares[0], squares[1]));
    return vec_max_u32(vec_quad_corner(sums, 1), vec_quad_corner(sums, 2));
}

/* A quad has one level, so four vectors share the work: each takes one corner of every quad. */
static void find_quad_levels(const struct texture *texture, const struct texture_request *request,
                             lane_values levels)
{
    const struct image_descriptor *image = &texture->image;
    const vec sides[] = {vec_splat_f32((float)MAX(image->width >> image->base_level, 1)),
                         vec_splat_f32((float)MAX(image->height >> image->base_level, 1))};
    for (uint32_t first = 0; first < WAVE_LANES; first += 4 * VEC_LANES) {
        vec squares = vec_zero();
        for (uint32_t corner = 0; corner < 4; corner++)
            squares =
                vec_select(vec_mask_from_bits(0x11u << corner),
                           squared_gradient(request, sides, first + corner * VEC_LANES), squares);
        const vec found = detail_from_lod(texture, request, half_log2(squares), NULL).level;
        for (uint32_t corner = 0; corner < 4; corner++)
            vec_store(levels + first + corner * VEC_LANES, vec_quad_corner(found, corner));
    }
}

/* Fixed-point. Returns the lanes that lie between two levels. */
static uint64_t find_levels(const struct texture *texture, const struct texture_request *request,
                            lane_values levels)
{
    const bool by_quads = request->lod_from_quads && !request->bias && !request->min_lod;
    if (by_quads)
        find_quad_levels(texture, request, levels);
    uint64_t between = 0;
    FOR_EACH_VECTOR (first) {
        if (!by_quads) {
            const struct position position = position_of(texture, request, first);
            vec_store(levels + first, detail_of(texture, request, first, &position).level);
        }
        const vec fraction = vec_bit_field(vec_load(levels + first), 0, FRACTION_BITS);
        between |= (uint64_t)vec_mask_bits(vec_gt_i32(fraction, vec_zero())) << first;
    }
    return between & request->lanes;
}

struct axis_rule {
    enum wrap_mode wrap;
    bool power_of_two, linear, truncates;
};

static struct axis_rule rule_of(const struct texture *texture, uint32_t axis)
{
    const struct sampler_descriptor *sampler = &texture->sampler;
    const uint32_t side = axis ? texture->image.height : texture->image.width;
    const bool linear = sampler->mag_filter == TEXEL_FILTER_LINEAR;
    return (struct axis_rule){sampler->wrap[axis], (side & (side - 1)) == 0, linear,
                              sampler->truncates && !linear};
}

/* One of the two levels that a wave samples. */
struct pass {
    const struct texture *texture;
    const struct texture_request *request;
    uint64_t lanes;
    uint32_t channels;      /* a bit for each of X, Y, Z and W that a result needs */
    uint32_t level;         /* of every lane, unless there are `levels` */
    const uint32_t *levels; /* whole numbers */
};

/* The fixed-point position of the first of two texels, before wrapping. */
VEC_INLINE vec position_along(struct axis_rule rule, const uint32_t *coordinates, vec size)
{
    vec scaled = vec_mul_f32(vec_load(coordinates), vec_f32_from_i32(vec_shl(size, FRACTION_BITS)));
    if (rule.truncates)
        scaled = vec_floor_f32(scaled);
    /* Clamping turns NaN into -2^30, which a repeating power of two cannot tell from 0. */
    const vec fixed = rule.wrap == WRAP_REPEAT && rule.power_of_two
                          ? vec_nearest_i32(vec_clamp_f32(scaled, vec_splat_f32(-0x1p30f),
                                                          vec_splat_f32(0x1p30f)))
                          : nearest_integer(scaled);
    return rule.linear ? vec_sub(fixed, vec_splat(FIXED_ONE / 2))
                       : vec_and_not(fixed, vec_splat(FIXED_ONE - 1));
}

VEC_INLINE struct vec_pair texels_along(struct axis_rule rule, const uint32_t *positions, vec size)
{
    const vec texel = vec_sar(vec_load(positions), FRACTION_BITS),
              next = vec_add(texel, vec_splat(1));
    vec border;
    return (struct vec_pair){wrap(rule.wrap, texel, size, rule.power_of_two, &border),
                             wrap(rule.wrap, next, size, rule.power_of_two, &border)};
}

VEC_INLINE void find_taps_by(const struct pass *pass, struct axis_rule x_rule,
                             struct axis_rule y_rule, bool one_level, struct taps *restrict taps)
{
    const struct texture *texture = pass->texture;
    const struct texture_request *request = pass->request;
    const uint64_t lanes = pass->lanes;
    struct level level = {{vec_splat(MAX(texture->image.width >> pass->level, 1)),
                           vec_splat(MAX(texture->image.height >> pass->level, 1))},
                          vec_splat(texture->level_offsets[pass->level])};
    FOR_EACH_ACTIVE_VECTOR (first, lanes) {
        if (!one_level)
            level = level_of(texture, vec_load(pass->levels + first));
        vec_store(taps->positions[0] + first,
                  position_along(x_rule, request->coordinates[0] + first, level.size[0]));
        vec_store(taps->positions[1] + first,
                  position_along(y_rule, request->coordinates[1] + first, level.size[1]));
    }
    FOR_EACH_ACTIVE_VECTOR (first, lanes) {
        if (!one_level)
            level = level_of(texture, vec_load(pass->levels + first));
        const struct vec_pair x = texels_along(x_rule, taps->positions[0] + first, level.size[0]);
        const struct vec_pair y = texels_along(y_rule, taps->positions[1] + first, level.size[1]);
        const vec start =
            vec_add(vec_shr(level.offset, lowest_bit(texture->codec.layout.bytes)), x.first);
        vec_store(taps->left[0] + first, vec_add(start, vec_mul(y.first, level.size[0])));
        vec_store(taps->left[1] + first, vec_add(start, vec_mul(y.second, level.size[0])));
        vec_store(taps->to_right + first, vec_sub(x.second, x.first));
    }
}

static void move_taps_to_layers(const struct pass *pass, struct taps *taps)
{
    FOR_EACH_ACTIVE_VECTOR (first, pass->lanes) {
        const struct level level = level_of(
            pass->texture, pass->levels ? vec_load(pass->levels + first) : vec_splat(pass->level));
        const vec layer = position_of(pass->texture, pass->request, first).layer;
        const vec skipped = vec_mul(layer, vec_mul(level.size[0], level.size[1]));
        for (uint32_t row = 0; row < 2; row++)
            vec_store(taps->left[row] + first, vec_add(vec_load(taps->left[row] + first), skipped));
    }
}

static void find_taps(const struct pass *pass, struct taps *taps)
{
    static const struct axis_rule repeating = {WRAP_REPEAT, true, true, false};
    static const struct axis_rule clamping = {WRAP_EDGE, false, true, false};
    const struct axis_rule x = rule_of(pass->texture, 0), y = rule_of(pass->texture, 1);
    const bool simple = !pass->levels && x.linear && x.wrap == y.wrap;
    if (simple && x.wrap == WRAP_REPEAT && x.power_of_two && y.power_of_two)
        find_taps_by(pass, repeating, repeating, true, taps);
    else if (simple && x.wrap == WRAP_EDGE)
        find_taps_by(pass, clamping, clamping, true, taps);
    else
        find_taps_by(pass, x, y, !pass->levels, taps);
    if (pass->request->coordinates[2] || pass->texture->image.base_layer)
        move_taps_to_layers(pass, taps);
}

static __attribute__((noinline)) void fetch_apart(const uint8_t *texels, const struct taps *taps,
                                                  uint32_t first, lane_values fetched[2][2])
{
    for (uint32_t lane = first; lane < first + VEC_LANES; lane++)
        for (uint32_t row = 0; row < 2; row++) {
            const uint32_t left = taps->left[row][lane], right = left + taps->to_right[lane];
            memcpy(&fetched[row][0][lane], texels + 4 * (size_t)left, 4);
            memcpy(&fetched[row][1][lane], texels + 4 * (size_t)right, 4);
        }
}

/* By row, then left and right. */
static void fetch(const uint8_t *texels, const struct taps *taps, uint64_t lanes,
                  lane_values fetched[2][2])
{
    FOR_EACH_ACTIVE_VECTOR (first, lanes) {
        if (vec_mask_bits(vec_eq(vec_load(taps->to_right + first), vec_splat(1))) != VEC_ALL_BITS) {
            fetch_apart(texels, taps, first, fetched);
            continue;
        }
        for (uint32_t row = 0; row < 2; row++) {
            const struct vec_pair pair = vec_gather_neighbours(texels, taps->left[row] + first);
            vec_store(fetched[row][0] + first, pair.first);
            vec_store(fetched[row][1] + first, pair.second);
        }
    }
}

static bool is_rgba8(const struct texture *texture)
{
    return texture->image.format.data == DATA_FORMAT_8_8_8_8 &&
           texture->image.format.number == NUMBER_FORMAT_UNORM;
}

static bool is_plainly_bilinear(const struct pass *pass)
{
    const struct texture *texture = pass->texture;
    return texture->sampler.mag_filter == TEXEL_FILTER_LINEAR && !pass->levels &&
           !pass->request->coordinates[2] && !texture->image.base_layer;
}

static void filter_rgba8(const struct pass *pass, const uint8_t *texels, lane_values channels[4])
{
    if (is_plainly_bilinear(pass)) {
        const struct bilinear_request request = {
            pass->texture,         texels,
            pass->level,           pass->request->coordinates,
            pass->lanes,           {channels[0], channels[1], channels[2], channels[3]},
            .gives_results = false};
        SIMD_NAME(filter_rgba8_level)(&request);
        return;
    }
    struct taps taps;
    _Alignas(32) lane_values fetched[2][2];
    find_taps(pass, &taps);
    fetch(texels, &taps, pass->lanes, fetched);
    FOR_EACH_ACTIVE_VECTOR (first, pass->lanes) {
        struct vec_pair rows[2];
        for (uint32_t row = 0; row < 2; row++)
            rows[row] = (struct vec_pair){vec_load(fetched[row][0] + first),
                                          vec_load(fetched[row][1] + first)};
        vec filtered[4];
        filter_rgba8_texels(rows[0], rows[1], vec_load(taps.positions[0] + first),
                            vec_load(taps.positions[1] + first), filtered);
        for (uint32_t channel = 0; channel < 4; channel++)
            vec_store(channels[channel] + first, filtered[channel]);
    }
}

/* The dwords of one corner's texels of 8 or 16 bytes. */
VEC_INLINE void fetch_wide(const uint8_t *texels, uint32_t dwords, vec indices, vec words[4])
{
    uint32_t starts[VEC_LANES];
    vec_store(starts, vec_shl(indices, lowest_bit(dwords)));
    for (uint32_t word = 0; word < dwords; word += 2) {
        const struct vec_pair pair = vec_gather_neighbours(texels + 4 * word, starts);
        words[word] = pair.first;
        words[word + 1] = pair.second;
    }
}

static void filter_floats(const struct pass *pass, const uint8_t *texels, lane_values channels[4])
{
    const struct texel_codec codec = pass->texture->codec;
    const uint32_t dwords = codec.layout.bytes / 4;
    struct taps taps;
    _Alignas(32) lane_values fetched[2][2];
    find_taps(pass, &taps);
    if (dwords == 1)
        fetch(texels, &taps, pass->lanes, fetched);
    FOR_EACH_ACTIVE_VECTOR (first, pass->lanes) {
        vec words[4][4];
        for (uint32_t corner = 0; corner < 4; corner++) {
            const vec step = corner % 2 ? vec_load(taps.to_right + first) : vec_zero();
            if (dwords == 1)
                words[corner][0] = vec_load(fetched[corner / 2][corner % 2] + first);
            else
                fetch_wide(texels, dwords, vec_add(vec_load(taps.left[corner / 2] + first), step),
                           words[corner]);
        }
        const vec right = vec_bit_field(vec_load(taps.positions[0] + first), 0, FRACTION_BITS);
        const vec down = vec_bit_field(vec_load(taps.positions[1] + first), 0, FRACTION_BITS);
        FOR_EACH_BIT (channel, pass->channels) {
            vec values[4];
            for (uint32_t corner = 0; corner < 4; corner++)
                values[corner] = channel_undivided(&codec, channel,
                                                   words[corner][codec.layout.shift[channel] / 32]);
            vec_store(channels[channel] + first,
                      blend(REDUCTION_BLEND, blend(REDUCTION_BLEND, values[0], values[1], right),
                            blend(REDUCTION_BLEND, values[2], values[3], right), down));
        }
    }
}

static void filter(const struct pass *pass, const uint8_t *texels, lane_values channels[4])
{
    if (is_rgba8(pass->texture))
        filter_rgba8(pass, texels, channels);
    else
        filter_floats(pass, texels, channels);
}

static void blend_levels(const struct pass *pass, const lane_values levels, lane_values sharper[4],
                         lane_values coarser[4])
{
    const uint64_t lanes = pass->lanes;
    const uint32_t wanted = pass->channels;
    FOR_EACH_ACTIVE_VECTOR (first, lanes) {
        const vec weight = vec_bit_field(vec_load(levels + first), 0, FRACTION_BITS);
        for (uint32_t channel = 0; channel < 4; channel++)
            if (wanted >> channel & 1)
                vec_store(sharper[channel] + first,
                          blend(REDUCTION_BLEND, vec_load(sharper[channel] + first),
                                vec_load(coarser[channel] + first), weight));
    }
}

static void give_results(const struct texture *texture, const struct texture_request *request,
                         lane_values channels[4])
{
    const struct texel_codec codec = texture->codec;
    const bool in_integers = is_rgba8(texture);
    const uint64_t lanes = request->lanes;
    for (uint32_t component = 0; component < 4; component++) {
        const enum swizzle selector = texture->image.swizzle[component];
        const uint32_t channel = channel_selected(&texture->codec, selector);
        uint32_t *result = request->results[component];
        if (!result)
            continue;
        if (channel == 4) {
            FOR_EACH_VECTOR (first)
                store_lanes(result + first, lanes_from(lanes, first),
                            vec_splat(constant_selected(&texture->codec, selector)));
            continue;
        }
        FOR_EACH_ACTIVE_VECTOR (first, lanes) {
            vec value = vec_load(channels[channel] + first);
            value = in_integers ? from_filtered(value) : channel_divide(&codec, channel, value);
            if (lanes != UINT64_MAX)
                value = vec_select(vec_mask_from_bits(lanes_from(lanes, first)), value,
                                   vec_load(result + first));
            vec_store(result + first, value);
        }
    }
}

/* Takes the whole part of fixed-point levels, after adding `rounding`. */
static void choose_levels(struct pass *pass, const lane_values levels, uint32_t rounding,
                          lane_values numbers)
{
    const uint64_t lanes = pass->lanes;
    pass->level = (levels[lowest_bit(lanes)] + rounding) >> FRACTION_BITS;
    uint64_t same = 0;
    FOR_EACH_VECTOR (first) {
        const vec number =
            vec_shr(vec_add(vec_load(levels + first), vec_splat(rounding)), FRACTION_BITS);
        vec_store(numbers + first, number);
        same |= (uint64_t)vec_mask_bits(vec_eq(number, vec_splat(pass->level))) << first;
    }
    pass->levels = lanes & ~same ? numbers : NULL;
}

bool SIMD_NAME(sample_2d)(const struct texture *texture, const struct texture_request *request,
                          const uint8_t *texels)
{
    if (!request->lanes || !suits(texture, request))
        return false;
    _Alignas(32) lane_values levels, numbers, channels[2][4];
    struct pass pass = {texture, request, request->lanes, .level = texture->image.base_level};
    uint64_t between = 0;
    if (texture->image.last_level > texture->image.base_level) {
        between = find_levels(texture, request, levels);
        choose_levels(&pass, levels, 0, numbers);
    }
    for (uint32_t i = 0; i < 4; i++)
        if (request->results[i])
            pass.channels |=
                1u << channel_selected(&texture->codec, texture->image.swizzle[i]) & 0xf;
    filter(&pass, texels, channels[0]);
    if (between) {
        pass.lanes = between;
        choose_levels(&pass, levels, FIXED_ONE - 1, numbers);
        filter(&pass, texels, channels[1]);
        blend_levels(&pass, levels, channels[0], channels[1]);
    }
    give_results(texture, request, channels[0]);
    return true;
}
