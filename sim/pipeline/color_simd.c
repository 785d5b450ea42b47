/* Works on a vector of two quads at a time. Eight-bit channels fed by halves, with no blending or
 * the usual kinds, have a path of their own that gives the same bits. */
#include "sim/pipeline/color.h"

#include "sim/pipeline/pair.h"

enum { ALPHA = 3 };

/* R, G, B and A: integers, or the bits of floats. */
struct rgba {
    vec components[4];
};

struct color_export {
    enum export_format format;
    const uint32_t *sources[4]; /* of each component; null if it is missing */
    uint32_t one;
};

static struct color_export color_export_of(const struct launch *launch, const struct wave *wave,
                                           uint32_t slot, uint32_t one)
{
    const enum export_format format =
        nibble_at(launch->shader->info.registers.spi_shader_col_format, slot);
    struct color_export sent = {format, .one = one};
    FOR_EACH_BIT (component, export_format_channels(format)) {
        uint32_t source = export_format_is_compressed(format) ? component / 2 : component;
        if (format == EXPORT_FORMAT_32_AR && component == ALPHA)
            source = launch_rules_of(wave->target)->alpha_source_32_ar;
        sent.sources[component] = exported_source(wave, GCN_EXP_MRT0 + slot, source);
    }
    return sent;
}

ALWAYS_INLINE vec widen_half(enum export_format format, vec half)
{
    switch (format) {
    case EXPORT_FORMAT_FP16_ABGR: return vec_f32_from_f16(half);
    case EXPORT_FORMAT_UNORM16_ABGR:
        return vec_div_f32(vec_f32_from_i32(vec_bit_field(half, 0, 16)), vec_splat_f32(UINT16_MAX));
    case EXPORT_FORMAT_SNORM16_ABGR:
        return vec_max_f32(
            vec_div_f32(vec_f32_from_i32(vec_sign_extend(half, 16)), vec_splat_f32(INT16_MAX)),
            vec_splat_f32(-1));
    case EXPORT_FORMAT_UINT16_ABGR: return vec_bit_field(half, 0, 16);
    default: return vec_sign_extend(half, 16);
    }
}

static void read_export(const struct color_export *sent, uint32_t first, struct rgba *color)
{
    for (uint32_t component = 0; component < 4; component++) {
        const uint32_t *source = sent->sources[component];
        vec value =
            source ? vec_load(source + first) : vec_splat(component == ALPHA ? sent->one : 0);
        if (source && export_format_is_compressed(sent->format))
            value = widen_half(sent->format, vec_shr(value, component % 2 * 16));
        color->components[component] = value;
    }
}

void SIMD_NAME(read_color_export)(const struct launch *launch, const struct wave *wave,
                                  uint32_t slot, uint32_t one, uint32_t quad, quad_i32 color[4])
{
    const struct color_export sent = color_export_of(launch, wave, slot, one);
    struct rgba both;
    read_export(&sent, quad / 2 * VEC_LANES, &both);
    for (uint32_t component = 0; component < 4; component++)
        color[component] = quad_of(both.components[component], quad % 2);
}

/* Texels */

static vec convert_each(uint32_t (*convert)(enum number_format, uint32_t, uint32_t),
                        enum number_format number, uint32_t width, vec values)
{
    uint32_t lanes[VEC_LANES];
    vec_store(lanes, values);
    for (uint32_t lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = convert(number, width, lanes[lane]);
    return vec_load(lanes);
}

ALWAYS_INLINE vec saturate(vec value)
{
    return vec_clamp_f32(value, vec_zero(), vec_splat_f32(1));
}

/* An estimate that is within half a step leaves two codes, and the table chooses between them. The
 * power 5/12 is a geometric mean of the powers 1/2 and 3/8, which their arithmetic mean is near. */
static vec encode_srgb(vec linear)
{
    const vec half = vec_sqrt_f32(linear), quarter = vec_sqrt_f32(half);
    const vec three_eighths = vec_mul_f32(quarter, vec_sqrt_f32(quarter));
    const vec gap = vec_mul_f32(vec_sub_f32(half, three_eighths), vec_splat_f32(1.0f / 3));
    const vec mean = vec_add_f32(three_eighths, gap);
    const vec power = vec_sub_f32(mean, vec_div_f32(vec_mul_f32(gap, gap), mean));
    const vec curve =
        vec_sub_f32(vec_mul_f32(power, vec_splat_f32(1.055f * 255)), vec_splat_f32(0.055f * 255));
    const vec estimate = vec_select(vec_lt_f32(linear, vec_splat_f32(0.0031308f)),
                                    vec_mul_f32(linear, vec_splat_f32(12.92f * 255)), curve);
    const vec code = vec_min_i32(vec_i32_from_f32(estimate), vec_splat(254));
    const vec halfway = vec_gather(srgb_halfway, vec_shl(code, 2), vec_splat(UINT32_MAX));
    return vec_sub(code, vec_le_f32(halfway, linear));
}

ALWAYS_INLINE vec encode(enum number_format number, uint32_t width, vec value)
{
    if (width == 32)
        return value;
    if (number == NUMBER_FORMAT_UNORM)
        return vec_nearest_i32(vec_mul_f32(saturate(value), vec_splat_f32((float)low_bits(width))));
    if (number == NUMBER_FORMAT_FLOAT && width == 16)
        return vec_f16_from_f32(value);
    if (number == NUMBER_FORMAT_SRGB && width == 8)
        return encode_srgb(saturate(value));
    return convert_each(channel_encode, number, width, value);
}

ALWAYS_INLINE vec decode(enum number_format number, uint32_t width, vec stored)
{
    if (width == 32)
        return stored;
    if (number == NUMBER_FORMAT_UNORM)
        return vec_mul_f32(vec_f32_from_i32(stored), vec_splat_f32(1 / (float)low_bits(width)));
    if (number == NUMBER_FORMAT_FLOAT && width == 16)
        return vec_f32_from_f16(stored);
    if (number == NUMBER_FORMAT_SRGB && width == 8)
        return vec_gather(srgb_to_linear, vec_shl(stored, 2), vec_splat(UINT32_MAX));
    return convert_each(channel_decode, number, width, stored);
}

static struct quad_site site_of(struct quad_pair pair, uint32_t which)
{
    return (struct quad_site){pair.quads[which].x, pair.quads[which].y, pair.sample};
}

static void load_colors(const struct color_plan *color, struct quad_pair pair, struct rgba *colors)
{
    quad_i32 words[MAX_TEXEL_BYTES / 4][2];
    for (uint32_t word = 0; 4 * word < color->view.texel_bytes; word++)
        for (uint32_t which = 0; which < 2; which++)
            words[word][which] = quad_load(&color->view, site_of(pair, which), word);
    *colors = (struct rgba){{vec_zero(), vec_zero(), vec_zero(), vec_splat_f32(1)}};
    for (uint32_t channel = 0; channel < color->layout->channels; channel++) {
        const uint32_t shift = color->layout->shift[channel], width = color->layout->width[channel];
        const vec word = vec_load_quads(&words[shift / 32][0], &words[shift / 32][1]);
        if (color->components[channel] != NO_COMPONENT)
            colors->components[color->components[channel]] =
                decode(color->numbers[channel], width, vec_bit_field(word, shift % 32, width));
    }
}

static quad_i32 apply_logic_op(uint32_t op, quad_i32 source, quad_i32 destination)
{
    const quad_i32 none = {0};
    return (op & LOGIC_BOTH ? source & destination : none) |
           (op & LOGIC_SOURCE_ONLY ? source & ~destination : none) |
           (op & LOGIC_DESTINATION_ONLY ? ~source & destination : none) |
           (op & LOGIC_NEITHER ? ~source & ~destination : none);
}

static void store_colors(const struct color_plan *color, struct quad_pair pair,
                         const struct rgba *colors)
{
    vec words[MAX_TEXEL_BYTES / 4] = {vec_zero(), vec_zero(), vec_zero(), vec_zero()};
    for (uint32_t channel = 0; channel < color->layout->channels; channel++) {
        if (color->components[channel] == NO_COMPONENT)
            continue;
        const uint32_t shift = color->layout->shift[channel];
        const vec bits = encode(color->numbers[channel], color->layout->width[channel],
                                colors->components[color->components[channel]]);
        words[shift / 32] = vec_or(words[shift / 32], vec_shl(bits, shift % 32));
    }
    for (uint32_t word = 0; 4 * word < color->view.texel_bytes; word++)
        for (uint32_t which = 0; which < 2; which++) {
            const struct quad_site site = site_of(pair, which);
            quad_i32 bits = quad_of(words[word], which);
            if (color->logic_op != LOGIC_COPY)
                bits = apply_logic_op(color->logic_op, bits, quad_load(&color->view, site, word));
            quad_store(&color->view, site, word,
                       quad_mask(pair.pixels >> 4 * which) & quad_splat(color->written_bits[word]),
                       bits);
        }
}

/* Blending */

struct blend_inputs {
    struct rgba source, second_source, destination, constant;
};

ALWAYS_INLINE vec one_minus(vec value)
{
    return vec_sub_f32(vec_splat_f32(1), value);
}

ALWAYS_INLINE vec factor_value(const struct blend_inputs *inputs, enum blend_factor factor,
                               uint32_t component)
{
#define AND_INVERSE(name, value)       \
    case BLEND_##name: return (value); \
    case BLEND_ONE_MINUS_##name: return one_minus(value)

    switch (factor) {
    case BLEND_ZERO: return vec_zero();
    case BLEND_ONE:
        break;
        AND_INVERSE(SRC_COLOR, inputs->source.components[component]);
        AND_INVERSE(SRC_ALPHA, inputs->source.components[ALPHA]);
        AND_INVERSE(DST_COLOR, inputs->destination.components[component]);
        AND_INVERSE(DST_ALPHA, inputs->destination.components[ALPHA]);
        AND_INVERSE(CONSTANT_COLOR, inputs->constant.components[component]);
        AND_INVERSE(CONSTANT_ALPHA, inputs->constant.components[ALPHA]);
        AND_INVERSE(SRC1_COLOR, inputs->second_source.components[component]);
        AND_INVERSE(SRC1_ALPHA, inputs->second_source.components[ALPHA]);
    case BLEND_SRC_ALPHA_SATURATE:
        if (component != ALPHA)
            return vec_min_f32(inputs->source.components[ALPHA],
                               one_minus(inputs->destination.components[ALPHA]));
    }
    return vec_splat_f32(1);
}

/* A factor of zero gives zero even for infinity and NaN. */
ALWAYS_INLINE vec weigh(const struct blend_inputs *inputs, enum blend_factor factor,
                        uint32_t component, vec value)
{
    return factor == BLEND_ZERO ? vec_zero()
                                : vec_mul_f32(value, factor_value(inputs, factor, component));
}

static vec blend(const struct blend_inputs *inputs, struct blend_equation equation,
                 uint32_t component)
{
    const vec source = inputs->source.components[component];
    const vec destination = inputs->destination.components[component];
    const vec added = weigh(inputs, equation.source, component, source);
    const vec kept = weigh(inputs, equation.destination, component, destination);
    switch (equation.op) {
    case BLEND_ADD: return vec_add_f32(added, kept);
    case BLEND_SUBTRACT: return vec_sub_f32(added, kept);
    case BLEND_REVERSE_SUBTRACT: return vec_sub_f32(kept, added);
    case BLEND_MIN: return vec_min_f32(source, destination);
    default: return vec_max_f32(source, destination);
    }
}

/* All that is blended into a normalised surface is first clamped to its range. */
static void clamp_to_surface(const struct color_plan *color, struct rgba *colors)
{
    const vec low = vec_splat_f32(color->format.number == NUMBER_FORMAT_SNORM ? -1 : 0);
    for (uint32_t i = 0; i < 4 && color->format.number != NUMBER_FORMAT_FLOAT; i++)
        colors->components[i] = vec_clamp_f32(colors->components[i], low, vec_splat_f32(1));
}

static bool takes_second_source(const struct blend_state *state)
{
    return MAX(MAX(state->color.source, state->color.destination),
               MAX(state->alpha.source, state->alpha.destination)) >= BLEND_SRC1_COLOR;
}

static void write_any_color(const struct launch *launch, const struct wave *wave,
                            const struct color_plan *color, uint32_t sample, uint64_t lanes)
{
    const struct blend_state *state = &launch->draw->state->blend[color->target];
    const bool dual = color->blends && takes_second_source(state);
    const uint32_t one = format_one(color->format);
    struct color_export sent = color_export_of(launch, wave, color->slot, one);
    if (color->alpha_is_one)
        sent.sources[ALPHA] = NULL;
    const struct color_export second =
        dual ? color_export_of(launch, wave, color->slot + 1, one) : sent;
    struct blend_inputs inputs;
    for (uint32_t i = 0; i < 4; i++)
        inputs.constant.components[i] = vec_splat_f32(launch->draw->state->blend_constant[i]);
    clamp_to_surface(color, &inputs.constant);

    for (struct quad_pair pair = {.sample = sample}; lanes;) {
        const uint32_t first = take_pair(launch, color->blends, &lanes, &pair);
        read_export(&sent, first, &inputs.source);
        if (!color->blends) {
            store_colors(color, pair, &inputs.source);
            continue;
        }
        clamp_to_surface(color, &inputs.source);
        if (dual) {
            read_export(&second, first, &inputs.second_source);
            clamp_to_surface(color, &inputs.second_source);
        }
        load_colors(color, pair, &inputs.destination);
        struct rgba blended;
        for (uint32_t i = 0; i < 4; i++)
            blended.components[i] = blend(&inputs, i == ALPHA ? state->alpha : state->color, i);
        store_colors(color, pair, &blended);
    }
}

/* The path for color_plan.is_common */

/* NaN gives INT32_MIN, which packs to 0 as all negative numbers do. */
ALWAYS_INLINE vec to_byte(vec value)
{
    return vec_nearest_i32(
        vec_mul_f32(vec_min_f32(vec_splat_f32(1), value), vec_splat_f32(UINT8_MAX)));
}

ALWAYS_INLINE vec common_factor(const float factor[2], vec alpha)
{
    return vec_add_f32(vec_mul_f32(alpha, vec_splat_f32(factor[1])), vec_splat_f32(factor[0]));
}

/* `channels` are in the order of the texel's bytes. */
ALWAYS_INLINE void blend_common(const struct color_plan *color, vec texels, vec channels[4])
{
    const vec alpha = saturate(channels[ALPHA]);
    for (uint32_t i = 0; i < 4; i++) {
        const float(*factors)[2] = color->factors[i == ALPHA];
        const vec stored = decode(NUMBER_FORMAT_UNORM, 8, vec_bit_field(texels, 8 * i, 8));
        channels[i] =
            vec_add_f32(vec_mul_f32(saturate(channels[i]), common_factor(factors[0], alpha)),
                        vec_mul_f32(stored, common_factor(factors[1], alpha)));
    }
}

ALWAYS_INLINE void write_common_color(const struct launch *launch, const struct wave_export *sent,
                                      const struct color_plan *restrict color, uint32_t sample,
                                      uint64_t lanes, bool blends, bool apart)
{
    uint8_t *const plane = texel_at(&color->view, 0, 0, sample);
    const size_t pitch = color->view.row_pitch;
    const bool blue_first = color->components[0] != 0;
    for (struct quad_pair pair; lanes;) {
        const uint32_t first = take_pair(launch, blends && !apart, &lanes, &pair);
        uint8_t *const a = quad_address(plane, pitch, &pair.quads[0]);
        uint8_t *const b = quad_address(plane, pitch, &pair.quads[1]);
        const struct vec_pair rg = vec_f32_from_f16_pairs(vec_load(sent->values[0] + first));
        const struct vec_pair ba = vec_f32_from_f16_pairs(vec_load(sent->values[1] + first));
        vec channels[] = {blue_first ? ba.first : rg.first, rg.second,
                          blue_first ? rg.first : ba.first, ba.second};
        const vec stored = vec_load_twos(a, a + pitch, b, b + pitch);
        if (blends)
            blend_common(color, stored, channels);
        const vec texels = vec_pack_bytes(to_byte(channels[0]), to_byte(channels[1]),
                                          to_byte(channels[2]), to_byte(channels[3]));
        const vec mask =
            vec_and(vec_mask_from_bits(pair.pixels), vec_splat(color->written_bits[0]));
        if (apart)
            store_pair(a, b, pitch, vec_or(vec_and(texels, mask), vec_and_not(stored, mask)));
        else
            merge_pair(a, b, pitch, mask, texels);
    }
}

void SIMD_NAME(write_color)(const struct launch *launch, const struct wave *wave,
                            const struct color_plan *color, uint32_t sample, uint64_t lanes)
{
    const uint32_t target = GCN_EXP_MRT0 + color->slot;
    const struct wave_export *sent = &wave->exports.targets[target];
    lanes &= exported_lanes(wave, target);
    if (!color->is_common || launch->pixel.overhangs || !exported_source(wave, target, 0) ||
        !exported_source(wave, target, 1))
        write_any_color(launch, wave, color, sample, lanes);
    else if (color->blends && quads_lie_apart(launch))
        write_common_color(launch, sent, color, sample, lanes, true, true);
    else if (color->blends)
        write_common_color(launch, sent, color, sample, lanes, true, false);
    else if (quads_lie_apart(launch))
        write_common_color(launch, sent, color, sample, lanes, false, true);
    else
        write_common_color(launch, sent, color, sample, lanes, false, false);
}
