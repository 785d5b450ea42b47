/* The filter where nothing stands between decoding and blending, so that one loop does both. There
 * is a loop for each way in which channels fit the host's lanes, and all give the bits of the
 * general filter in filter_simd.c. */
#include "sim/memory/sampler/bytes.h"

/* What the later of two taps weighs, and what the earlier does. */
struct weight {
    vf32 later, earlier;
};

TYPED_INLINE struct weight weight_of(vf32 later)
{
    return (struct weight){later, 1 - later};
}

/* As blend_finite(). If the products are `exact`, it needs less care. */
TYPED_INLINE vf32 blend_taps(bool exact, vf32 a, vf32 b, struct weight weight)
{
    if (exact)
        return multiply_add(a, weight.earlier, b * weight.later);
    return pick_f32((vu32)a == (vu32)b, a, a * weight.earlier + b * weight.later);
}

/* A channel at a time, for any format */

TYPED_INLINE void take_channel(enum channel_decoding decoding, struct channel_codec codec,
                               uint64_t lanes, const union wave_values *dwords,
                               struct outlet outlet)
{
    if (decoding == DECODE_UNSIGNED && !outlet.earlier) {
        const struct divisor divisor = divisor_of(outlet.divisor);
        FOR_EACH_SPANNED (v, lanes)
            set_vector(outlet.values, v,
                       (vu32)quotient((vf32)decode_at(decoding, codec, dwords->each, v), divisor));
        return;
    }
    FOR_EACH_SPANNED (v, lanes)
        let_out(outlet, v, (vf32)decode_at(decoding, codec, dwords->each, v));
}

static __attribute__((noinline)) void take_channels(const struct sampling *sampling,
                                                    const struct pass *pass,
                                                    struct footprint *footprint,
                                                    const struct filtered *filtered)
{
    struct pass point = *pass;
    point.linear = false;
    SIMD_NAME(fetch_taps)(sampling, &point, footprint);
    FOR_EACH_BIT (channel, sampling->channels) {
        const struct channel_codec codec = sampling->texture->codec.channels[channel];
        WITH_DECODING(codec.decoding, take_channel, codec, pass->lanes,
                      footprint->dwords[codec.dword], outlet_of(sampling, filtered, channel))
    }
}

/* A weight has 8 bits, so values of up to 16 blend exactly along a row, and those of up to 8 down
 * the rows too. */
enum exactness { NEVER_EXACT, EXACT_ROWS, ALWAYS_EXACT };

/* The decoded values are too large by `scale`, a power of two, which changes no rounding. Returns
 * whether the results are all finite, and so of use. */
TYPED_INLINE bool blend_vectors(enum channel_decoding decoding, enum exactness exactness,
                                bool has_earlier, struct channel_codec codec, float scale,
                                uint64_t lanes, const union wave_values dwords[TAPS],
                                const struct weight weights[][2], struct outlet outlet)
{
    const bool is_whole = decoding == DECODE_UNSIGNED || decoding == DECODE_SIGNED;
    const bool may_be_special = decoding == DECODE_HALF || decoding == DECODE_DWORD;
    const float inverse_scale = 1 / scale, divisor = outlet.divisor * (has_earlier ? 1 : scale);
    vf32 sum = {0};
    FOR_EACH_SPANNED (v, lanes) {
        vf32 taps[TAPS], rows[2];
        FOR_UNROLLED (tap, TAPS)
            taps[tap] = (vf32)decode_at(decoding, codec, dwords[tap].each, v);
        FOR_UNROLLED (row, 2)
            rows[row] = blend_taps(exactness >= EXACT_ROWS, taps[2 * row], taps[2 * row + 1],
                                   weights[v][0]);
        vf32 value = blend_taps(exactness == ALWAYS_EXACT, rows[0], rows[1], weights[v][1]);
        if (has_earlier) {
            const vf32 earlier = outlet.earlier[v], weight = outlet.weights[v];
            value = blend_finite(earlier, value * inverse_scale, weight);
            value = may_be_special ? pick_f32(weight == 0, earlier, value) : value;
        }
        if (may_be_special)
            sum += value;
        set_vector(outlet.values, v, (vu32)(is_whole ? value / divisor : value));
    }
    return !mask_bits(is_not_finite(sum)); /* as it is if any term is not */
}

TYPED_INLINE bool blend_channel(enum channel_decoding decoding, enum exactness exactness,
                                struct channel_codec codec, float scale, uint64_t lanes,
                                const union wave_values dwords[TAPS],
                                const struct weight weights[][2], struct outlet outlet)
{
    return outlet.earlier ? blend_vectors(decoding, exactness, true, codec, scale, lanes, dwords,
                                          weights, outlet)
                          : blend_vectors(decoding, exactness, false, codec, scale, lanes, dwords,
                                          weights, outlet);
}

/* One step takes an unsigned channel out of its dword: a shift if it is at the top, and else a
 * mask, which leaves it scaled. */
TYPED_INLINE void blend_unsigned(enum exactness exactness, struct channel_codec codec,
                                 uint64_t lanes, const union wave_values dwords[TAPS],
                                 const struct weight weights[][2], struct outlet outlet)
{
    if (codec.shift + codec.width == 32)
        blend_channel(DECODE_UNSIGNED, exactness,
                      (struct channel_codec){.shift = codec.shift, .mask = UINT32_MAX}, 1, lanes,
                      dwords, weights, outlet);
    else
        blend_channel(DECODE_UNSIGNED, exactness,
                      (struct channel_codec){.mask = codec.mask << codec.shift},
                      (float)(1 << codec.shift), lanes, dwords, weights, outlet);
}

TYPED_INLINE bool blend_any_channel(struct channel_codec codec, uint64_t lanes,
                                    const union wave_values dwords[TAPS],
                                    const struct weight weights[][2], struct outlet outlet)
{
#define BLEND(decoding, exactness) \
    blend_channel(decoding, exactness, codec, 1, lanes, dwords, weights, outlet)
    switch (codec.decoding) {
    case DECODE_UNSIGNED:
        if (codec.width <= 8)
            blend_unsigned(ALWAYS_EXACT, codec, lanes, dwords, weights, outlet);
        else if (codec.width <= 16)
            blend_unsigned(EXACT_ROWS, codec, lanes, dwords, weights, outlet);
        else
            blend_unsigned(NEVER_EXACT, codec, lanes, dwords, weights, outlet);
        return true;
    case DECODE_SIGNED: return BLEND(DECODE_SIGNED, EXACT_ROWS);
    case DECODE_SRGB: return BLEND(DECODE_SRGB, NEVER_EXACT);
    case DECODE_HALF: return BLEND(DECODE_HALF, EXACT_ROWS);
    case DECODE_DWORD: return BLEND(DECODE_DWORD, NEVER_EXACT);
    case DECODE_SHARED_EXPONENT: return BLEND(DECODE_SHARED_EXPONENT, EXACT_ROWS);
    default: return false; /* integers are not blended */
    }
#undef BLEND
}

static __attribute__((noinline)) void blend_channels(const struct sampling *sampling,
                                                     const struct pass *pass,
                                                     struct footprint *footprint,
                                                     const struct filtered *filtered)
{
    SIMD_NAME(fetch_taps)(sampling, pass, footprint);
    struct weight weights[HOST_VECTORS][2];
    FOR_EACH_SPANNED (v, pass->lanes)
        FOR_UNROLLED (axis, 2)
            weights[v][axis] = weight_of(fraction_of(footprint->positions[axis].i[v]));
    uint32_t left = 0;
    FOR_EACH_BIT (channel, sampling->channels) {
        const struct channel_codec codec = sampling->texture->codec.channels[channel];
        if (!blend_any_channel(codec, pass->lanes, footprint->dwords[codec.dword],
                               (const struct weight(*)[2])weights,
                               outlet_of(sampling, filtered, channel)))
            left |= 1u << channel;
    }
    if (left)
        SIMD_NAME(filter_channels)(sampling, pass, footprint, left, filtered);
}

/* A texel at a time, for four floats or halves */

/* The four channels of the texels of lane n of each quad. */
TYPED_INLINE vf32 texels_at(bool has_halves, const uint8_t *image, const uint32_t *offsets,
                            uint32_t n)
{
    return has_halves ? gather_half_quads(image, offsets + n)
                      : (vf32)gather_quads(image, offsets + n);
}

/* Returns whether the results are all finite, and so of use. */
TYPED_INLINE bool blend_whole_texels(bool has_halves, const struct sampling *sampling,
                                     uint64_t lanes, const struct footprint *footprint,
                                     const struct filtered *filtered)
{
    const uint8_t *image = sampling->texels;
    const uint32_t channels = sampling->channels;
    const struct earlier_pass *earlier = filtered->earlier;
    vi32 spoiled = {0};
    FOR_EACH_SPANNED (v, lanes) {
        const bool is_scattered = footprint->scattered >> v & 1;
        const uint8_t *right_image = is_scattered ? image : image + (has_halves ? 8 : 16);
        const vu32 right = (vu32)fraction_of(footprint->positions[0].i[v]);
        const vu32 down = (vu32)fraction_of(footprint->positions[1].i[v]);
        const vu32 rights[] = EACH_QUAD_CORNER(right), downs[] = EACH_QUAD_CORNER(down);
        vu32 values[4];
        FOR_UNROLLED (n, 4) {
            vf32 rows[2];
            FOR_UNROLLED (row, 2) {
                const union wave_values *left = &footprint->offsets[2 * row];
                rows[row] = blend_taps(
                    has_halves, texels_at(has_halves, image, left->each + v * HOST_LANES, n),
                    texels_at(has_halves, right_image, left[is_scattered].each + v * HOST_LANES, n),
                    weight_of((vf32)rights[n]));
            }
            values[n] = (vu32)blend_finite(rows[0], rows[1], (vf32)downs[n]);
        }
        /* A sum is not finite if any term is not. */
        spoiled |=
            is_not_finite((vf32)values[0] + (vf32)values[1] + ((vf32)values[2] + (vf32)values[3]));
        transpose_quads(values);
        FOR_UNROLLED (channel, 4) {
            if (!(channels >> channel & 1))
                continue;
            vf32 value = (vf32)values[channel];
            if (earlier) {
                const vf32 first = earlier->channels[channel].f[v], weight = earlier->weights.f[v];
                value = pick_f32(weight == 0, first, blend_finite(first, value, weight));
                spoiled |= is_nan(value);
            }
            set_vector(filtered->channels[channel], v, (vu32)value);
        }
    }
    return !mask_bits(spoiled);
}

static __attribute__((noinline)) void blend_floats(const struct sampling *sampling,
                                                   const struct pass *pass,
                                                   struct footprint *footprint,
                                                   const struct filtered *filtered)
{
    if (!(sampling->texture->block_bytes == 8
              ? blend_whole_texels(true, sampling, pass->lanes, footprint, filtered)
              : blend_whole_texels(false, sampling, pass->lanes, footprint, filtered)))
        blend_channels(sampling, pass, footprint, filtered);
}

/* All channels at once, for 8-bit UNORM */

/* Room for the taps of a wave, as if each right one followed its left one. */
struct joined_taps {
    uint32_t texels[WAVE_LANES * TAPS];
};

/* Copies the texels of the vectors that are scattered, and makes their offsets those of the copy.
 */
static __attribute__((noinline)) void join_taps(const uint8_t *image, struct footprint *footprint,
                                                struct joined_taps *restrict joined)
{
    FOR_EACH_BIT (v, footprint->scattered)
        FOR_UNROLLED (row, 2) {
            const uint32_t first = (2 * v + row) * 2 * HOST_LANES;
            for (uint32_t i = 0; i < 2 * HOST_LANES; i++)
                joined->texels[first + i] = read_bytes(
                    image + footprint->offsets[2 * row + i % 2].each[v * HOST_LANES + i / 2], 4);
            footprint->offsets[2 * row].u[v] = 4 * (first + 2 * lane_numbers());
        }
}

/* With an `image`, whose texels have four bytes, the loop fetches them too. */
TYPED_INLINE void blend_bytes(uint32_t channels, const struct earlier_pass *earlier, uint64_t lanes,
                              const uint8_t *image, const struct joined_taps *joined,
                              const struct footprint *restrict footprint,
                              const struct filtered *filtered)
{
    uint32_t *const to[] = {filtered->channels[0], filtered->channels[1], filtered->channels[2],
                            filtered->channels[3]};
    const struct divisor one = divisor_of(1), full = divisor_of(UINT8_MAX);
    const struct divisor divisor = filtered->is_divided ? full : one;
    const struct divisor scaled = {divisor.value * BYTE_SUM_ONE, divisor.high / BYTE_SUM_ONE,
                                   divisor.low / BYTE_SUM_ONE};
    FOR_EACH_SPANNED (v, lanes) {
        vu32 pairs[2][2];
        FOR_UNROLLED (row, 2) {
            if (joined)
                gather_pairs(footprint->scattered >> v & 1 ? (const uint8_t *)joined : image,
                             footprint->offsets[2 * row].each + v * HOST_LANES, pairs[row]);
            else
                zip_quads(footprint->dwords[0][2 * row].u[v],
                          footprint->dwords[0][2 * row + 1].u[v], &pairs[row][0], &pairs[row][1]);
        }
        vf32 sums[4];
        weigh_bytes(pairs[0], pairs[1], footprint->positions[0].u[v], footprint->positions[1].u[v],
                    sums);
        FOR_UNROLLED (channel, 4) {
            if (!(channels >> channel & 1))
                continue;
            const vf32 value = earlier ? blend_finite(earlier->channels[channel].f[v],
                                                      sums[channel] * (1.0f / BYTE_SUM_ONE),
                                                      earlier->weights.f[v]) /
                                             divisor.value
                                       : quotient(sums[channel], scaled);
            set_vector(to[channel], v, (vu32)value);
        }
    }
}

TYPED_INLINE void blend_unorm8(const struct sampling *sampling, const struct pass *pass,
                               struct footprint *footprint, const struct filtered *filtered)
{
    const uint8_t *image = sampling->texels;
    const struct earlier_pass *earlier = filtered->earlier;
    const uint32_t channels = sampling->channels;
    if (sampling->texture->block_bytes != 4) {
        SIMD_NAME(fetch_taps)(sampling, pass, footprint);
        blend_bytes(channels, earlier, pass->lanes, NULL, NULL, footprint, filtered);
        return;
    }
    struct joined_taps joined;
    if (footprint->scattered)
        join_taps(image, footprint, &joined);
    if (channels == 0xf && earlier)
        blend_bytes(0xf, earlier, pass->lanes, image, &joined, footprint, filtered);
    else if (channels == 0xf)
        blend_bytes(0xf, NULL, pass->lanes, image, &joined, footprint, filtered);
    else if (earlier)
        blend_bytes(channels, earlier, pass->lanes, image, &joined, footprint, filtered);
    else
        blend_bytes(channels, NULL, pass->lanes, image, &joined, footprint, filtered);
}

void SIMD_NAME(filter_directly)(const struct sampling *sampling, const struct pass *pass,
                                struct footprint *footprint, const struct filtered *filtered)
{
    const struct texture *texture = sampling->texture;
    /* A tap without weight could still turn a float's -0 into 0. */
    if (!pass->linear || (footprint->is_on_texels && sampling->is_normalised))
        take_channels(sampling, pass, footprint, filtered);
    else if (texture->codec.is_unorm8)
        blend_unorm8(sampling, pass, footprint, filtered);
    else if (texture->image.format.number == NUMBER_FORMAT_FLOAT &&
             texture->codec.layout.channels == 4)
        blend_floats(sampling, pass, footprint, filtered);
    else
        blend_channels(sampling, pass, footprint, filtered);
}
