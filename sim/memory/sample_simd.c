/* Sampling: wrapping, fetching and filtering, eight lanes at a time.
 *
 * Weights have 8 bits, and normalised texels are filtered before they are divided, so a bilinear
 * result from 8-bit channels is exact. That lets sample_2d_simd.c use integers for RGBA8, and still
 * give the bits of this general path. */
#include "isa/state/blocks.h"
#include "sim/memory/anisotropic.h"
#include "sim/memory/level.h"
#include "sim/memory/lod.h"

/* What stays the same for a whole request. */
struct sampling {
    const struct texture *texture;
    const struct texture_request *request;
    struct access_log *log;
    const uint8_t *texels;
    uint32_t last_dword; /* the offset of the last four bytes */
    uint32_t channels;   /* a bit for each of X, Y, Z and W that a result needs */
    bool unnormalized, seamless, has_border, needs_lod;
    bool may_filter;            /* integers never are */
    uint32_t border[4];         /* X, Y, Z and W, undivided */
    struct block_cache *blocks; /* null unless the image is compressed */
};

/* Eight lanes of it. */
struct group {
    uint32_t first, bits;
    vec active;
    struct position position;
    vec linear;
    vec level; /* fixed-point */
};

/* `pass` is 1 for the second of two levels. */
VEC_INLINE vec level_number(const struct group *group, uint32_t pass)
{
    return vec_shr(vec_add(group->level, vec_splat(pass * (FIXED_ONE - 1))), FRACTION_BITS);
}

/* The two texels around a coordinate, along one axis. */
struct axis {
    vec texel[2], border[2];
    vec weight; /* of the second; fixed-point */
};

/* The fixed-point position of the first texel, before wrapping. */
VEC_INLINE vec texel_position(const struct sampling *sampling, const struct group *group,
                              uint32_t axis, vec size)
{
    const struct sampler_descriptor *sampler = &sampling->texture->sampler;
    vec whole = vec_shl(size, FRACTION_BITS);
    vec scale = sampling->unnormalized ? vec_splat_f32(FIXED_ONE) : vec_f32_from_i32(whole);
    vec scaled = vec_mul_f32(group->position.coordinates[axis], scale);
    if (sampler->truncates)
        scaled = vec_select(group->linear, scaled, vec_floor_f32(scaled));
    vec fixed = nearest_integer(scaled);
    if (sampling->request->offsets) {
        vec offsets = vec_load(sampling->request->offsets + group->first);
        fixed =
            vec_add(fixed, vec_shl(vec_sign_extend(vec_shr(offsets, 8 * axis), 6), FRACTION_BITS));
    }
    if (sampling->has_border && (sampler->wrap[axis] == WRAP_HALF_BORDER ||
                                 sampler->wrap[axis] == WRAP_MIRROR_ONCE_HALF_BORDER)) {
        vec lowest =
            sampler->wrap[axis] == WRAP_HALF_BORDER ? vec_zero() : vec_sub(vec_zero(), whole);
        fixed =
            vec_clamp_i32(fixed, lowest, vec_sub(whole, vec_and_not(vec_splat(1), group->linear)));
    }
    const uint32_t to_corner = sampling->request->gathers_from_nearest ? 0 : FIXED_ONE / 2;
    return vec_select(group->linear, vec_sub(fixed, vec_splat(to_corner)),
                      vec_and_not(fixed, vec_splat(FIXED_ONE - 1)));
}

VEC_INLINE struct axis axis_of(const struct sampling *sampling, const struct group *group,
                               uint32_t axis, const struct level *level)
{
    const struct texture *texture = sampling->texture;
    const uint32_t sides[3] = {texture->image.width, texture->image.height, texture->image.depth};
    bool power_of_two = (sides[axis] & (sides[axis] - 1)) == 0;
    enum wrap_mode mode = texture->sampler.wrap[axis];
    vec size = level->size[axis], position = texel_position(sampling, group, axis, size);
    vec texel = vec_sar(position, FRACTION_BITS);

    struct axis result = {.weight = vec_bit_field(position, 0, FRACTION_BITS)};
    for (uint32_t i = 0; i < 2; i++) {
        vec unwrapped = vec_add(texel, vec_splat(i));
        if (sampling->seamless) {
            /* A filter may reach one texel over the edge; a point stays on its face. */
            result.texel[i] = vec_clamp_i32(unwrapped, group->linear,
                                            vec_sub(vec_sub(size, vec_splat(1)), group->linear));
            result.border[i] = vec_zero();
        } else {
            result.texel[i] = wrap(mode, unwrapped, size, power_of_two, &result.border[i]);
        }
    }
    return result;
}

/* The general path */

/* Returns the lanes that are beyond two edges, at a corner where no texel lies. */
static vec cross_cube_edges(const struct group *group, vec side, vec *x, vec *y, vec *face)
{
    vec beyond_x = vec_le_u32(side, *x), beyond_y = vec_le_u32(side, *y);
    uint32_t crossing = vec_mask_bits(vec_or(beyond_x, beyond_y)) & group->bits;
    if (crossing) {
        int32_t sides[VEC_LANES], xs[VEC_LANES], ys[VEC_LANES];
        uint32_t faces[VEC_LANES];
        vec_store(sides, side);
        vec_store(xs, *x);
        vec_store(ys, *y);
        vec_store(faces, *face);
        FOR_EACH_BIT (lane, crossing)
            cube_cross_edge(sides[lane], &xs[lane], &ys[lane], &faces[lane]);
        *x = vec_load(xs);
        *y = vec_load(ys);
        *face = vec_load(faces);
    }
    return vec_and(beyond_x, beyond_y);
}

/* A texel of one or two bytes must not be read as a dword that runs past the image. */
VEC_INLINE vec fetch_word(const struct sampling *sampling, vec offsets, vec active, uint32_t word)
{
    if (sampling->texture->codec.layout.bytes >= 4)
        return vec_gather(sampling->texels + 4 * word, offsets, active);
    vec start = vec_min_u32(offsets, vec_splat(sampling->last_dword));
    return vec_shr_each(vec_gather(sampling->texels, start, active),
                        vec_shl(vec_sub(offsets, start), 3));
}

/* The dwords of texels of a compressed image. */
static void fetch_from_blocks(const struct sampling *sampling, uint32_t lanes, vec offsets,
                              vec in_block, vec words[2])
{
    uint32_t each_offset[VEC_LANES], each_number[VEC_LANES], fetched[2][VEC_LANES] = {0};
    vec_store(each_offset, offsets);
    vec_store(each_number, in_block);
    const uint32_t last_word = sampling->blocks->texel_words - 1;
    FOR_EACH_BIT (lane, lanes) {
        const uint32_t *texel =
            block_cache_texel(sampling->blocks, each_offset[lane],
                              sampling->texels + each_offset[lane], each_number[lane]);
        fetched[0][lane] = texel[0];
        fetched[1][lane] = texel[last_word];
    }
    words[0] = vec_load(fetched[0]);
    words[1] = vec_load(fetched[1]);
}

/* Passing gives the divisor, which later becomes 1. */
static vec compare_depth(const struct sampling *sampling, const struct group *group, vec undivided)
{
    const struct texel_codec *codec = &sampling->texture->codec;
    uint32_t relations = sampling->texture->sampler.compare;
    vec depth = channel_divide(codec, 0, undivided);
    vec reference = vec_load(sampling->request->reference + group->first);
    if (codec->number[0] == NUMBER_FORMAT_UNORM)
        reference = vec_clamp_f32(reference, vec_zero(), vec_splat_f32(1));

    const vec holds[3] = {vec_lt_f32(reference, depth), vec_eq_f32(reference, depth),
                          vec_lt_f32(depth, reference)};
    /* Only "not equal" and "always" hold for a NaN. */
    vec passes = (relations & 5) == 5 ? vec_unordered_f32(reference, depth) : vec_zero();
    FOR_EACH_BIT (relation, relations & 7)
        passes = vec_or(passes, holds[relation]);
    return vec_and(passes, vec_splat_f32(codec->divisor[0]));
}

static void read_texel(const struct sampling *sampling, const struct group *group, vec offsets,
                       vec in_block, vec border, vec channels[4])
{
    const struct texel_codec *codec = &sampling->texture->codec;
    uint32_t loaded = UINT32_MAX;
    vec word = vec_zero(), decoded[2];
    if (sampling->blocks)
        fetch_from_blocks(sampling, group->bits, offsets, in_block, decoded);
    FOR_EACH_BIT (channel, sampling->channels) {
        if (loaded != codec->layout.shift[channel] / 32u) {
            loaded = codec->layout.shift[channel] / 32u;
            word = sampling->blocks ? decoded[loaded % 2]
                                    : fetch_word(sampling, offsets, group->active, loaded);
        }
        vec value = channel_undivided(codec, channel, word);
        if (vec_mask_bits(border))
            value = vec_select(border, vec_splat(sampling->border[channel]), value);
        if (channel == 0 && sampling->request->reference)
            value = compare_depth(sampling, group, value);
        channels[channel] = value;
    }
}

/* The texels under the filter: bit n of an index says which of the two along axis n. */
struct footprint {
    uint32_t axes; /* along which there are two */
    vec weights[3];
    vec texels[8][4];
};

/* The missing texel at the corner of a cube is the mean of the three that meet there. */
static void fill_cube_corners(const struct sampling *sampling, struct footprint *footprint,
                              const vec missing[4])
{
    for (uint32_t tap = 0; tap < 4; tap++) {
        if (!vec_mask_bits(missing[tap]))
            continue;
        FOR_EACH_BIT (channel, sampling->channels) {
            vec sum = vec_add_f32(footprint->texels[tap ^ 1][channel],
                                  footprint->texels[tap ^ 2][channel]);
            sum = vec_add_f32(sum, footprint->texels[tap ^ 3][channel]);
            vec *texel = &footprint->texels[tap][channel];
            *texel = vec_select(missing[tap], vec_div_f32(sum, vec_splat_f32(3)), *texel);
        }
    }
}

static void read_footprint(const struct sampling *sampling, const struct group *group,
                           uint32_t pass, struct footprint *footprint)
{
    const struct texture *texture = sampling->texture;
    struct level level = level_of(texture, level_number(group, pass));
    struct axis axes[3] = {0};
    for (uint32_t axis = 0; axis < texture->dimensions; axis++)
        axes[axis] = axis_of(sampling, group, axis, &level);
    for (uint32_t axis = 0; axis < 3; axis++)
        footprint->weights[axis] = axes[axis].weight;
    footprint->axes = vec_mask_bits(group->linear) & group->bits ? texture->dimensions : 0;
    if (sampling->request->gathers)
        footprint->axes = 2;

    vec missing[8];
    for (uint32_t tap = 0; tap < 1u << footprint->axes; tap++) {
        uint32_t i = tap & 1, j = tap >> 1 & 1, k = tap >> 2;
        vec x = axes[0].texel[i], y = axes[1].texel[j], face = group->position.face;
        if (sampling->seamless)
            missing[tap] = cross_cube_edges(group, level.size[0], &x, &y, &face);
        vec slice = vec_add(vec_add(group->position.layer, face), axes[2].texel[k]);
        slice = vec_min_u32(slice, vec_sub(level.size[2], vec_splat(1)));
        vec plane = vec_mul(slice, vec_splat(texture->image.samples));
        vec border = vec_or(vec_or(axes[0].border[i], axes[1].border[j]), axes[2].border[k]);

        struct level stored = level;
        vec in_block = sampling->blocks ? count_in_blocks(texture, &stored, &x, &y) : vec_zero();
        read_texel(sampling, group, texel_offset(texture, &stored, x, y, plane), in_block, border,
                   footprint->texels[tap]);
        if (sampling->log)
            log_texels(sampling->log, texture, &stored, (pass << MAX(texture->dimensions, 2)) + tap,
                       group->first, group->bits & ~vec_mask_bits(border), x, y, plane);
    }
    if (sampling->seamless && footprint->axes && sampling->may_filter)
        fill_cube_corners(sampling, footprint, missing);
}

static void filter_any(const struct sampling *sampling, const struct group *group, uint32_t pass,
                       lane_values channels[4])
{
    struct footprint footprint;
    read_footprint(sampling, group, pass, &footprint);
    FOR_EACH_BIT (channel, sampling->channels) {
        for (uint32_t axis = 0, left = 1u << footprint.axes; left > 1; axis++, left /= 2)
            for (uint32_t pair = 0; pair < left / 2; pair++)
                footprint.texels[pair][channel] =
                    blend(sampling->texture->sampler.reduction, footprint.texels[2 * pair][channel],
                          footprint.texels[2 * pair + 1][channel], footprint.weights[axis]);
        vec_store(channels[channel] + group->first, footprint.texels[0][channel]);
    }
}

/* Requests */

static void log_detail(const struct sampling *sampling, const struct group *group,
                       const struct detail *detail)
{
    struct access_log *log = sampling->log;
    vec base = vec_splat(sampling->texture->image.base_level * FIXED_ONE);
    vec whole = vec_eq(vec_bit_field(detail->level, 0, FRACTION_BITS), vec_zero());
    vec_store(log->lod + group->first, from_fixed(detail->lod));
    vec_store(log->level + group->first, from_fixed(vec_sub(detail->level, base)));
    log->sampled |= (uint64_t)group->bits << group->first;
    log->filtered |= (uint64_t)(group->bits & vec_mask_bits(group->linear)) << group->first;
    log->blends_levels |= (uint64_t)(group->bits & ~vec_mask_bits(whole)) << group->first;
}

VEC_INLINE void start_group(const struct sampling *sampling, uint32_t first, struct group *group)
{
    const struct texture *texture = sampling->texture;
    group->first = first;
    group->bits = lanes_from(sampling->request->lanes, first);
    group->active = vec_mask_from_bits(group->bits);
    group->position = position_of(texture, sampling->request, first);

    struct detail detail = {vec_zero(), vec_splat(texture->image.base_level * FIXED_ONE),
                            filter_mask(texture->sampler.mag_filter)};
    if (sampling->needs_lod)
        detail = detail_of(texture, sampling->request, first, &group->position);
    group->linear = sampling->request->gathers ? vec_splat(UINT32_MAX)
                    : sampling->may_filter     ? detail.linear
                                               : vec_zero();
    if (sampling->log)
        log_detail(sampling, group, &detail);
    group->level = detail.level;
}

/* Divides and swizzles one component of the filtered channels into a result. */
static void give_result(const struct sampling *sampling, const struct group *groups, uint32_t count,
                        uint32_t *result, uint32_t component, lane_values channels[4])
{
    const struct texel_codec codec = sampling->texture->codec;
    enum swizzle selector = sampling->texture->image.swizzle[component];
    uint32_t channel = channel_selected(&codec, selector);
    vec value = vec_splat(constant_selected(&codec, selector));
    for (const struct group *group = groups; result && group < groups + count; group++) {
        if (channel < 4)
            value = channel_divide(&codec, channel, vec_load(channels[channel] + group->first));
        store_lanes(result + group->first, group->bits, value);
    }
}

VEC_INLINE vec level_weight(const struct group *group)
{
    return vec_bit_field(group->level, 0, FRACTION_BITS);
}

static void sample_groups(const struct sampling *sampling, const struct group *groups,
                          uint32_t count)
{
    uint32_t passes = 1;
    for (const struct group *group = groups; sampling->needs_lod && group < groups + count; group++)
        if (vec_mask_bits(vec_gt_i32(level_weight(group), vec_zero())) & group->bits)
            passes = 2;

    _Alignas(32) lane_values channels[2][4];
    for (uint32_t pass = 0; pass < passes; pass++)
        for (uint32_t i = 0; i < count; i++)
            filter_any(sampling, &groups[i], pass, channels[pass]);
    enum filter_reduction reduction = sampling->texture->sampler.reduction;
    FOR_EACH_BIT (channel, passes == 2 ? sampling->channels : 0) {
        for (const struct group *group = groups; group < groups + count; group++) {
            uint32_t *sharper = channels[0][channel] + group->first;
            vec_store(sharper,
                      blend(reduction, vec_load(sharper),
                            vec_load(channels[1][channel] + group->first), level_weight(group)));
        }
    }
    for (uint32_t i = 0; i < 4; i++)
        give_result(sampling, groups, count, sampling->request->results[i], i, channels[0]);
}

static void gather_groups(const struct sampling *sampling, const struct group *groups,
                          uint32_t count)
{
    /* Counter-clockwise from the lower left. */
    static const uint32_t taps[4] = {2, 3, 1, 0};
    _Alignas(32) lane_values channels[4][4];
    for (const struct group *group = groups; group < groups + count; group++) {
        struct footprint footprint;
        read_footprint(sampling, group, 0, &footprint);
        FOR_EACH_BIT (channel, sampling->channels)
            for (uint32_t i = 0; i < 4; i++)
                vec_store(channels[i][channel] + group->first, footprint.texels[taps[i]][channel]);
    }
    for (uint32_t i = 0; i < 4; i++)
        give_result(sampling, groups, count, sampling->request->results[i],
                    sampling->request->gathered_component, channels[i]);
}

static struct sampling sampling_of(const struct memory_port *port, const struct texture *texture,
                                   const struct texture_request *request)
{
    const struct image_descriptor *image = &texture->image;
    const struct sampler_descriptor *sampler = &texture->sampler;
    struct sampling sampling = {
        .texture = texture,
        .request = request,
        .log = port->log,
        .last_dword = MAX(texture->bytes, 4) - 4,
        .unnormalized = request->unnormalized || sampler->unnormalized,
        .seamless = image->type == IMAGE_TYPE_CUBE && image->width == image->height &&
                    !sampler->no_cube_wrap,
        .may_filter = !format_is_integer(image->format),
    };
    for (uint32_t axis = 0; axis < texture->dimensions; axis++)
        sampling.has_border |= sampler->wrap[axis] >= WRAP_HALF_BORDER;
    sampling.needs_lod =
        !sampling.unnormalized && (image->last_level > image->base_level ||
                                   sampler->min_filter != sampler->mag_filter || port->log);
    for (uint32_t i = 0; i < 4; i++) {
        enum swizzle selector = image->swizzle[request->gathers ? request->gathered_component : i];
        if (request->results[i])
            sampling.channels |= 1u << channel_selected(&texture->codec, selector) & 0xf;
    }
    return sampling;
}

static void give_zeros(const struct texture_request *request)
{
    static const lane_values zeros;
    for (uint32_t i = 0; i < 4; i++)
        if (request->results[i])
            copy_lanes(request->results[i], zeros, request->lanes);
}

void SIMD_NAME(texture_sample)(struct memory_port *port, const struct texture *texture,
                               const struct texture_request *request)
{
    if (is_anisotropic(texture, request)) {
        SIMD_NAME(anisotropic_sample)(port, texture, request);
        return;
    }
    struct gpu_span span = gpu_memory_span(port->memory, (uint32_t)texture->image.address);
    if (request->lanes && span.size < texture->bytes) {
        port->faulted = true;
        port->fault_address = (uint32_t)texture->image.address + span.size;
        port->fault_lane = lowest_bit(request->lanes);
    }
    if (port->journal && !port->faulted)
        port->faulted = !journal_note_read(port->journal, span, texture->bytes);
    if (!texture->bytes || span.size < texture->bytes) {
        give_zeros(request);
        return;
    }
    if (!port->log && SIMD_NAME(sample_2d)(texture, request, span.data))
        return;
    struct sampling sampling = sampling_of(port, texture, request);
    if (sampling.has_border && !sampling.seamless)
        texture_border(port, texture, request->lanes, sampling.border);
    struct block_cache blocks;
    if (texture->block_shift)
        block_cache_start(sampling.blocks = &blocks, texture->image.format);
    uint8_t tiny[4] = {0};
    sampling.texels = texture->bytes < 4 ? memcpy(tiny, span.data, texture->bytes) : span.data;

    struct group groups[WAVE_LANES / VEC_LANES];
    uint32_t count = 0;
    FOR_EACH_VECTOR (first)
        if (lanes_from(request->lanes, first))
            start_group(&sampling, first, &groups[count++]);
    if (request->gathers)
        gather_groups(&sampling, groups, count);
    else
        sample_groups(&sampling, groups, count);
}

void SIMD_NAME(texture_query_lod)(struct memory_port *port, const struct texture *texture,
                                  const struct texture_request *request)
{
    if (is_anisotropic(texture, request)) {
        SIMD_NAME(anisotropic_query_lod)(port, texture, request);
        return;
    }
    FOR_EACH_VECTOR (first) {
        struct position position = position_of(texture, request, first);
        struct detail detail = detail_of(texture, request, first, &position);
        vec base = vec_splat(texture->image.base_level * FIXED_ONE);
        const vec answers[4] = {vec_sub(detail.level, base), detail.lod, vec_zero(), vec_zero()};
        for (uint32_t i = 0; i < 4; i++)
            if (request->results[i])
                store_lanes(request->results[i] + first, lanes_from(request->lanes, first),
                            from_fixed(answers[i]));
    }
}
