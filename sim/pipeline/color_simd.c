/* One loop serves every format and state: it reads the export, loads and decodes the texels,
 * blends, encodes, applies the logic operation and the write mask, and stores, a vector at a time.
 * The compiler builds it once for each row of color_builds.h, with some of the format as constants,
 * and once with none. */
#include "sim/pipeline/color.h"

#include "sim/memory/encode.h"
#include "sim/pipeline/blend.h"
#include "sim/pipeline/color_builds.h"
#include "sim/pipeline/texels.h"

struct color_job {
    const struct color_plan *color;
    const uint32_t *halves[2]; /* two components each; null if they are in `source` instead */
    uint32_t samples;          /* from the walk's on, that get the same texels; 1 if it blends */
    struct rgba_lanes source, second_source;
};

ALWAYS_INLINE uint32_t texel_bytes_of(struct color_build known, const struct color_plan *color)
{
    return known.bytes ? known.bytes : color->view.texel_bytes;
}

/* The channel that holds a component, in a build that knows its widths. */
ALWAYS_INLINE uint32_t number_of(struct color_build known, uint32_t i)
{
    return known.blue_first && i != ALPHA ? 2 - i : i;
}

ALWAYS_INLINE struct channel_codec channel_of(struct color_build known,
                                              const struct color_plan *color, uint32_t i)
{
    struct channel_codec channel = color->channels[i];
    if (!known.bytes)
        return channel;
    channel.decoding =
        known.decoding == DECODE_SRGB && i == ALPHA ? DECODE_UNSIGNED : known.decoding;
    channel.dword = 0;
    channel.high = 1;
    if (!known.widths[0])
        return channel;
    uint32_t place = 0;
    FOR_UNROLLED (before, 3)
        place += before < number_of(known, i) ? known.widths[before] : 0;
    channel.width = known.widths[number_of(known, i)];
    channel.dword = place / 32;
    channel.shift = place % 32;
    channel.mask = (uint32_t)low_bits(channel.width);
    channel.divisor = (float)(channel.mask >> (known.decoding == DECODE_SIGNED));
    channel.lowest = -(int32_t)(channel.mask >> 1);
    channel.low = known.decoding == DECODE_SIGNED ? -1 : 0;
    return channel;
}

ALWAYS_INLINE bool is_stored(struct color_build known, const struct color_plan *color, uint32_t i)
{
    return known.widths[0] ? known.widths[number_of(known, i)] != 0
                           : color->stored_components >> i & 1;
}

ALWAYS_INLINE void read_source(const struct color_job *job, size_t v, vf32 colors[4])
{
    if (job->halves[0]) {
        from_halves(vector_at(job->halves[0], v), &colors[0]);
        from_halves(vector_at(job->halves[1], v), &colors[2]);
    } else {
        FOR_UNROLLED (i, 4)
            colors[i] = floats_at(job->source.components[i], v);
    }
}

/* For UNORM, the blender multiplies by the reciprocal where the texture unit divides. */
ALWAYS_INLINE vf32 stored_value(struct color_build known, const struct color_plan *color,
                                uint32_t i, const vu32 *words)
{
    if (!is_stored(known, color, i))
        return splat_f32(i == ALPHA);
    const struct channel_codec channel = channel_of(known, color, i);
    if (channel.decoding == DECODE_UNSIGNED && known.widths[0] &&
        channel.shift + channel.width < 32)
        return to_f32((vi32)(words[channel.dword] & channel.mask << channel.shift)) *
               (1 / channel.divisor / (float)(1u << channel.shift));
    uint32_t dwords[HOST_LANES];
    set_vector(dwords, 0, words[channel.dword]);
    const vf32 value = (vf32)decode_at(channel.decoding, channel, dwords, 0);
    if (channel.decoding == DECODE_UNSIGNED)
        return value * (known.widths[0] ? 1 / channel.divisor : color->blend.scales[i]);
    return channel.decoding == DECODE_SIGNED ? value / channel.divisor : value;
}

/* All that is blended into a normalised surface is first clamped to its range. */
ALWAYS_INLINE vf32 within_range(float lowest, bool floats, vf32 value)
{
    return floats ? value : clamped_f32(value, lowest, 1);
}

ALWAYS_INLINE bool has_floats(struct color_build known, const struct color_plan *color)
{
    return known.bytes ? known.decoding == DECODE_HALF || known.decoding == DECODE_DWORD
                       : color->format.number == NUMBER_FORMAT_FLOAT;
}

ALWAYS_INLINE void blend_colors(struct color_build known, enum blend_reach reach,
                                const struct color_job *job, const struct color_plan *color,
                                size_t v, const vu32 *words, vf32 colors[4])
{
    const struct blend_plan *blend = &color->blend;
    const bool floats = has_floats(known, color);
    const float lowest = known.bytes && known.decoding != DECODE_SIGNED ? 0 : blend->lowest;
    vf32 stored[4];
    FOR_UNROLLED (i, 4) {
        stored[i] = stored_value(known, color, i, words);
        colors[i] = within_range(lowest, floats, colors[i]);
    }
    if (floats && reach == READS_SOURCE_ALPHA) {
        blend_floats(blend, stored, colors);
    } else if (!floats && reach != READS_ANYTHING) {
        blend_normalised(reach, blend, stored, colors);
    } else {
        struct blend_operands operands;
        FOR_UNROLLED (i, 4) {
            operands.values[OPERAND_SOURCE][i] = colors[i];
            operands.values[OPERAND_DESTINATION][i] = stored[i];
            operands.values[OPERAND_CONSTANT][i] = splat_f32(blend->constant[i]);
        }
        for (uint32_t i = 0; blend->has_second_source && i < 4; i++)
            operands.values[OPERAND_SECOND_SOURCE][i] =
                within_range(lowest, floats, floats_at(job->second_source.components[i], v));
        blend_by_anything(blend, &operands);
        FOR_UNROLLED (i, 4)
            colors[i] = operands.values[OPERAND_SOURCE][i];
    }
    /* Hosts differ in the NaN that arithmetic gives. A sum is one if any of its terms is. */
    if (floats &&
        __builtin_expect(mask_bits(is_nan(colors[0] + colors[1] + (colors[2] + colors[3]))), 0))
        FOR_UNROLLED (i, 4)
            colors[i] = pick_f32(is_nan(colors[i]), splat_f32(NAN), colors[i]);
}

/* It scales UNORM in floats too, where an image store takes the exact product. Adding 2^23 leaves
 * the nearest integer below the top byte. */
ALWAYS_INLINE vu32 encode_color(struct channel_codec channel, vf32 value)
{
    if (channel.decoding != DECODE_UNSIGNED)
        return encode(channel.decoding, channel, (vu32)value);
    const vu32 bits = (vu32)(clamped_f32(value, 0, channel.high) * channel.divisor + 0x1p23f);
    const bool loses_top_byte = __builtin_constant_p(channel.shift) && channel.shift >= 8;
    return (loses_top_byte ? bits : bits & channel.mask) << channel.shift;
}

/* Blending leaves no normalised value far from its range. */
ALWAYS_INLINE void encode_colors(struct color_build known, bool was_blended,
                                 const struct color_plan *color, const vf32 colors[4],
                                 vu32 *encoded)
{
    vf32 bytes[4] = {0};
    const bool has_bytes = known.decoding == DECODE_UNSIGNED && known.widths[ALPHA] == 8;
    FOR_UNROLLED (i, 4) {
        const struct channel_codec channel = channel_of(known, color, i);
        if (has_bytes)
            bytes[channel.shift / 8] =
                was_blended ? colors[i] : lesser_f32(splat_f32(1), colors[i]);
        else if (is_stored(known, color, i))
            encoded[channel.dword] |= encode_color(channel, colors[i]);
    }
    if (has_bytes)
        encoded[0] = encode_bytes(bytes);
}

ALWAYS_INLINE vu32 apply_logic_op(uint32_t op, vu32 source, vu32 stored)
{
#define RESULT(pair) splat(op &(pair) ? UINT32_MAX : 0)
    return merge_bits(stored,
                      merge_bits(source, RESULT(LOGIC_BOTH), RESULT(LOGIC_DESTINATION_ONLY)),
                      merge_bits(source, RESULT(LOGIC_SOURCE_ONLY), RESULT(LOGIC_NEITHER)));
#undef RESULT
}

/* `words` are the stored texels. */
ALWAYS_INLINE void merge_and_store(struct color_build known, const struct color_plan *color,
                                   const struct quad_step *step, const vu32 *encoded, vu32 *words)
{
    const uint32_t bytes = texel_bytes_of(known, color);
    const bool has_logic_op = !known.bytes && color->logic_op != LOGIC_COPY;
    const vu32 pixels = (vu32)mask_at(step->pixels, 0);
    FOR_UNROLLED (i, MAX_TEXEL_WORDS) {
        if (4 * i >= bytes)
            break;
        const vu32 value =
            has_logic_op ? apply_logic_op(color->logic_op, encoded[i], words[i]) : encoded[i];
        words[i] = merge_bits(pixels & color->written_bits[i], value, words[i]);
    }
    put_quads_back(step, bytes, words);
}

ALWAYS_INLINE void write_quads(struct color_build known, bool blends, enum blend_reach reach,
                               const struct color_job *restrict job,
                               const struct color_plan *restrict color, struct quad_walk walk)
{
    const uint32_t bytes = texel_bytes_of(known, color);
    while (walk.lanes) {
        struct quad_step step = take_quads(&walk, false);
        vu32 words[MAX_TEXEL_WORDS] = {0}, encoded[MAX_TEXEL_WORDS] = {0};
        vf32 colors[4];
        read_source(job, step.v, colors);
        load_texels(bytes, step.places, words);
        if (blends)
            blend_colors(known, reach, job, color, step.v, words, colors);
        encode_colors(known, blends, color, colors, encoded);
        merge_and_store(known, color, &step, encoded, words);
        for (uint32_t sample = 1; !blends && sample < job->samples; sample++) {
            FOR_UNROLLED (i, HOST_QUADS)
                step.places.at[i] += color->view.sample_pitch;
            load_texels(bytes, step.places, words);
            merge_and_store(known, color, &step, encoded, words);
        }
    }
}

ALWAYS_INLINE void write_with_build(struct color_build known, const struct color_job *job,
                                    const struct quad_walk *walk)
{
    const struct color_plan *color = job->color;
    if (!color->blends)
        write_quads(known, false, READS_ANYTHING, job, color, *walk);
    else if (known.bytes && color->blend.reach == READS_SOURCE_ALPHA)
        write_quads(known, true, READS_SOURCE_ALPHA, job, color, *walk);
    else if (known.bytes && color->blend.reach == READS_BOTH_COLORS && !has_floats(known, color))
        write_quads(known, true, READS_BOTH_COLORS, job, color, *walk);
    else
        write_quads(known, true, known.bytes ? READS_ANYTHING : color->blend.reach, job, color,
                    *walk);
}

#define DEFINE_WRITER(name, ...)                                                \
    static uint64_t write_##name(const void *job, const struct quad_walk *walk) \
    {                                                                           \
        write_with_build((struct color_build){__VA_ARGS__}, job, walk);         \
        return 0;                                                               \
    }
EACH_COLOR_BUILD(DEFINE_WRITER)

#define NAME_WRITER(name, ...) write_##name,
static quad_writer *const writers[] = {EACH_COLOR_BUILD(NAME_WRITER)};

static __attribute__((noinline)) void read_sources(const struct launch *launch,
                                                   const struct wave *wave, struct color_job *job)
{
    const struct color_plan *color = job->color;
    const uint32_t one = format_one(color->format);
    job->halves[0] = NULL;
    SIMD_NAME(read_color_export)(launch, wave, color->slot, one, &job->source);
    if (color->alpha_is_one)
        job->source.components[ALPHA] = fill_wave(job->source.room[ALPHA], one);
    if (color->blends && color->blend.has_second_source)
        SIMD_NAME(read_color_export)(launch, wave, color->slot + 1, one, &job->second_source);
}

void SIMD_NAME(write_color)(const struct launch *launch, const struct wave *wave,
                            const struct color_plan *color, const uint64_t lanes[MAX_SAMPLES])
{
    const uint32_t target = GCN_EXP_MRT0 + color->slot, samples = launch->plan->pixel.samples;
    const uint64_t exported = exported_lanes(wave, target);
    if (!exported)
        return;
    struct color_job job;
    job.color = color;
    job.halves[0] = exported_source(wave, target, 0);
    job.halves[1] = exported_source(wave, target, 1);
    if (!color->takes_halves || !job.halves[0] || !job.halves[1])
        read_sources(launch, wave, &job);

    bool samples_agree = !color->blends && !launch->pixel.overhangs;
    for (uint32_t sample = 1; sample < samples; sample++)
        samples_agree &= lanes[sample] == lanes[0];
    job.samples = samples_agree ? samples : 1;
    for (uint32_t sample = 0; sample < samples; sample += job.samples)
        if (lanes[sample] & exported)
            walk_quads(&launch->pixel, &color->view, sample, lanes[sample] & exported,
                       writers[color->build], &job);
}
