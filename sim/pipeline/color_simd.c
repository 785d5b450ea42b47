/* Every step works on whole vectors of lanes, and leaves its result in an array for the next. */
#include "sim/pipeline/color.h"

#include "sim/pipeline/batch.h"
#include "sim/simd.h"

enum { ALPHA = 3 };

/* Declares `lane`, the first of each vector that holds a quad of the range. */
#define FOR_EACH_VECTOR_IN(lane, range)                                           \
    for (uint32_t lane = (range).first / 2 * VEC_LANES; (lane) < 4 * (range).end; \
         (lane) += VEC_LANES)

/* The dwords of every lane's texel. */
struct texels {
    _Alignas(32) uint32_t words[MAX_TEXEL_BYTES / 4][WAVE_LANES];
};

static void fill_lanes(uint32_t *lanes, struct quad_range range, uint32_t bits)
{
    FOR_EACH_VECTOR_IN (lane, range)
        vec_store(&lanes[lane], vec_splat(bits));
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

static uint32_t source_of_component(const struct wave *wave, enum export_format format,
                                    uint32_t component)
{
    if (export_format_is_compressed(format))
        return component / 2;
    if (format == EXPORT_FORMAT_32_AR && component == ALPHA)
        return launch_rules_of(wave->target)->alpha_source_32_ar;
    return component;
}

void SIMD_NAME(read_color_export)(const struct launch *launch, const struct wave *wave,
                                  uint32_t slot, uint32_t one, struct quad_range range,
                                  struct colors *colors)
{
    const enum export_format format =
        nibble_at(launch->shader->info.registers.spi_shader_col_format, slot);
    const uint32_t carried = export_format_channels(format);
    for (uint32_t component = 0; component < 4; component++) {
        const uint32_t *from = exported_source(wave, GCN_EXP_MRT0 + slot,
                                               source_of_component(wave, format, component));
        uint32_t *to = colors->components[component];
        if (!from || !(carried >> component & 1))
            fill_lanes(to, range, component == ALPHA ? one : 0);
        else if (!export_format_is_compressed(format))
            FOR_EACH_VECTOR_IN (lane, range)
                vec_store(&to[lane], vec_load(&from[lane]));
        else
            FOR_EACH_VECTOR_IN (lane, range)
                vec_store(&to[lane],
                          widen_half(format, vec_shr(vec_load(&from[lane]), component % 2 * 16)));
    }
}

/* One channel of a surface's texels. */
struct channel {
    enum number_format number;
    uint32_t width, word, shift;
};

static struct channel channel_of(const struct color_plan *color, uint32_t index)
{
    const uint32_t shift = color->layout->shift[index];
    return (struct channel){channel_number_format(color->format, index),
                            color->layout->width[index], shift / 32, shift % 32};
}

/* Adding 2^23 rounds to the nearest integer, and leaves it in the low bits. */
ALWAYS_INLINE vec encode_unorm(vec value, uint32_t width)
{
    const vec clamped = vec_clamp_f32(value, vec_zero(), vec_splat_f32(1));
    const vec scaled = vec_mul_f32(clamped, vec_splat_f32((float)low_bits(width)));
    return vec_bit_field(vec_add_f32(scaled, vec_splat_f32(0x1p23f)), 0, width);
}

static vec convert_each(uint32_t (*convert)(enum number_format, uint32_t, uint32_t),
                        struct channel channel, vec values)
{
    uint32_t lanes[VEC_LANES];
    vec_store(lanes, values);
    for (uint32_t lane = 0; lane < VEC_LANES; lane++)
        lanes[lane] = convert(channel.number, channel.width, lanes[lane]);
    return vec_load(lanes);
}

ALWAYS_INLINE vec encode(struct channel channel, vec value)
{
    if (channel.width == 32)
        return value;
    if (channel.number == NUMBER_FORMAT_UNORM)
        return encode_unorm(value, channel.width);
    if (channel.number == NUMBER_FORMAT_FLOAT && channel.width == 16)
        return vec_f16_from_f32(value);
    return convert_each(channel_encode, channel, value);
}

ALWAYS_INLINE vec decode(struct channel channel, vec stored)
{
    if (channel.width == 32)
        return stored;
    if (channel.number == NUMBER_FORMAT_UNORM)
        return vec_mul_f32(vec_f32_from_i32(stored),
                           vec_splat_f32(1 / (float)low_bits(channel.width)));
    if (channel.number == NUMBER_FORMAT_FLOAT && channel.width == 16)
        return vec_f32_from_f16(stored);
    return convert_each(channel_decode, channel, stored);
}

static uint32_t word_count(const struct color_plan *color)
{
    return divide_up(color->view.texel_bytes, 4);
}

static void pack_texels(const struct color_plan *color, struct quad_range range,
                        const struct colors *colors, struct texels *texels)
{
    for (uint32_t word = 0; word < word_count(color); word++)
        fill_lanes(texels->words[word], range, 0);
    for (uint32_t index = 0; index < color->layout->channels; index++) {
        if (color->components[index] == NO_COMPONENT)
            continue;
        const struct channel channel = channel_of(color, index);
        const uint32_t *from = colors->components[color->components[index]];
        uint32_t *to = texels->words[channel.word];
        FOR_EACH_VECTOR_IN (lane, range) {
            const vec bits = vec_shl(encode(channel, vec_load(&from[lane])), channel.shift);
            vec_store(&to[lane], vec_or(vec_load(&to[lane]), bits));
        }
    }
}

static void unpack_texels(const struct color_plan *color, struct quad_range range,
                          const struct texels *texels, struct colors *colors)
{
    uint32_t missing = 0xf;
    for (uint32_t index = 0; index < color->layout->channels; index++) {
        if (color->components[index] == NO_COMPONENT)
            continue;
        const struct channel channel = channel_of(color, index);
        const uint32_t *from = texels->words[channel.word];
        uint32_t *to = colors->components[color->components[index]];
        FOR_EACH_VECTOR_IN (lane, range)
            vec_store(&to[lane], decode(channel, vec_bit_field(vec_load(&from[lane]), channel.shift,
                                                               channel.width)));
        missing &= ~(1u << color->components[index]);
    }
    FOR_EACH_BIT (component, missing)
        fill_lanes(colors->components[component], range, component == ALPHA ? float_bits(1) : 0);
}

static struct quad_site site_of(const struct launch *launch, uint32_t q, uint32_t sample)
{
    return (struct quad_site){launch->pixel.quads[q].x, launch->pixel.quads[q].y, sample};
}

static void load_texels(const struct launch *launch, const struct color_plan *color,
                        struct quad_range range, uint32_t sample, struct texels *texels)
{
    const struct surface_view view = color->view;
    for (uint32_t word = 0; word < word_count(color); word++) {
        fill_lanes(texels->words[word], range, 0);
        for (uint32_t q = range.first; q < range.end; q++)
            quad_write(&texels->words[word][4 * q],
                       quad_load(&view, site_of(launch, q, sample), word));
    }
}

static void store_texels(const struct launch *launch, const struct color_plan *color,
                         struct quad_range range, uint32_t sample, uint64_t lanes,
                         const struct texels *texels)
{
    const struct surface_view view = color->view;
    for (uint32_t word = 0; word < word_count(color); word++) {
        const quad_i32 bits = quad_splat(color->written_bits[word]);
        for (uint32_t q = range.first; q < range.end; q++)
            quad_store(&view, site_of(launch, q, sample), word,
                       quad_mask(bit_field(lanes, 4 * q, 4)) & bits,
                       quad_read(&texels->words[word][4 * q]));
    }
}

struct blend_inputs {
    struct colors source, second_source, destination;
    float constant[4];
    float low, high; /* all that goes into a normalised surface is first clamped */
};

static bool takes_second_source(const struct blend_state *state)
{
    return MAX(MAX(state->color.source, state->color.destination),
               MAX(state->alpha.source, state->alpha.destination)) >= BLEND_SRC1_COLOR;
}

static void clamp_colors(const struct blend_inputs *inputs, struct quad_range range,
                         struct colors *colors)
{
    const vec low = vec_splat_f32(inputs->low), high = vec_splat_f32(inputs->high);
    for (uint32_t component = 0; component < 4; component++)
        FOR_EACH_VECTOR_IN (lane, range) {
            uint32_t *lanes = &colors->components[component][lane];
            vec_store(lanes, vec_clamp_f32(vec_load(lanes), low, high));
        }
}

static void read_blend_sources(const struct launch *launch, const struct wave *wave,
                               const struct color_plan *color, struct quad_range range,
                               struct blend_inputs *inputs)
{
    const struct graphics_state *state = &launch->draw->state;
    const bool clamps = color->format.number != NUMBER_FORMAT_FLOAT;
    inputs->high = clamps ? 1 : INFINITY;
    inputs->low = color->format.number == NUMBER_FORMAT_SNORM ? -1 : clamps ? 0 : -INFINITY;
    for (uint32_t component = 0; component < 4; component++)
        inputs->constant[component] =
            CLAMP(state->blend_constant[component], inputs->low, inputs->high);
    for (uint32_t i = 0; i <= takes_second_source(&state->blend[color->target]); i++) {
        struct colors *colors = i ? &inputs->second_source : &inputs->source;
        SIMD_NAME(read_color_export)(launch, wave, color->slot + i, float_bits(1), range, colors);
        if (clamps)
            clamp_colors(inputs, range, colors);
    }
}

/* Writes `values` times a factor. A factor of zero gives zero even for infinity and NaN. */
static void weigh(const struct blend_inputs *inputs, enum blend_factor factor, uint32_t component,
                  struct quad_range range, const uint32_t *values, uint32_t *weighed)
{
    static const struct {
        enum { NOTHING, SOURCE, DESTINATION, SECOND_SOURCE, CONSTANT, SATURATED } operand;
        bool alpha, inverted;
    } rules[] = {
        [BLEND_ZERO] = {NOTHING, false, false},
        [BLEND_ONE] = {NOTHING, false, true},
#define AND_INVERSE(name, operand, alpha) \
    [BLEND_##name] = {operand, alpha, false}, [BLEND_ONE_MINUS_##name] = {operand, alpha, true}
        AND_INVERSE(SRC_COLOR, SOURCE, false),
        AND_INVERSE(SRC_ALPHA, SOURCE, true),
        AND_INVERSE(DST_COLOR, DESTINATION, false),
        AND_INVERSE(DST_ALPHA, DESTINATION, true),
        AND_INVERSE(CONSTANT_COLOR, CONSTANT, false),
        AND_INVERSE(CONSTANT_ALPHA, CONSTANT, true),
        AND_INVERSE(SRC1_COLOR, SECOND_SOURCE, false),
        AND_INVERSE(SRC1_ALPHA, SECOND_SOURCE, true),
        [BLEND_SRC_ALPHA_SATURATE] = {SATURATED, true, false},
    };
    if (factor == BLEND_SRC_ALPHA_SATURATE && component == ALPHA)
        factor = BLEND_ONE;
    if (factor == BLEND_ZERO) {
        fill_lanes(weighed, range, 0);
        return;
    }
    const uint32_t operand = rules[factor].operand, taken = rules[factor].alpha ? ALPHA : component;
    const struct colors *colors = operand == DESTINATION     ? &inputs->destination
                                  : operand == SECOND_SOURCE ? &inputs->second_source
                                                             : &inputs->source;
    const vec one = vec_splat_f32(1);
    const vec fixed = vec_splat_f32(operand == CONSTANT ? inputs->constant[taken] : 0);
    const bool inverted = rules[factor].inverted;
    FOR_EACH_VECTOR_IN (lane, range) {
        vec weight = operand == NOTHING || operand == CONSTANT
                         ? fixed
                         : vec_load(&colors->components[taken][lane]);
        if (operand == SATURATED)
            weight = vec_min_f32(
                weight, vec_sub_f32(one, vec_load(&inputs->destination.components[ALPHA][lane])));
        if (inverted)
            weight = vec_sub_f32(one, weight);
        vec_store(&weighed[lane], vec_mul_f32(vec_load(&values[lane]), weight));
    }
}

ALWAYS_INLINE vec combine(enum blend_op op, vec source, vec destination)
{
    switch (op) {
    case BLEND_ADD: return vec_add_f32(source, destination);
    case BLEND_SUBTRACT: return vec_sub_f32(source, destination);
    case BLEND_REVERSE_SUBTRACT: return vec_sub_f32(destination, source);
    case BLEND_MIN: return vec_min_f32(source, destination);
    default: return vec_max_f32(source, destination);
    }
}

static void blend(const struct blend_state *state, const struct blend_inputs *inputs,
                  struct quad_range range, struct colors *result)
{
    for (uint32_t component = 0; component < 4; component++) {
        const struct blend_equation equation = component == ALPHA ? state->alpha : state->color;
        const uint32_t *source = inputs->source.components[component];
        const uint32_t *destination = inputs->destination.components[component];
        _Alignas(32) uint32_t terms[2][WAVE_LANES];
        if (equation.op != BLEND_MIN && equation.op != BLEND_MAX) {
            weigh(inputs, equation.source, component, range, source, terms[0]);
            weigh(inputs, equation.destination, component, range, destination, terms[1]);
            source = terms[0];
            destination = terms[1];
        }
        FOR_EACH_VECTOR_IN (lane, range)
            vec_store(&result->components[component][lane],
                      combine(equation.op, vec_load(&source[lane]), vec_load(&destination[lane])));
    }
}

/* The longest range from `first` in which no two lanes write one pixel. */
static struct quad_range range_without_overlap(const struct launch *launch, uint64_t lanes,
                                               struct quad_range range)
{
    const struct quad *quads = launch->pixel.quads;
    if (launch->pixel.primitive_count == 1)
        return range;
    for (uint32_t q = range.first + 1; q < range.end; q++) {
        uint64_t below = 0;
        for (uint32_t earlier = range.first; earlier < q; earlier++)
            below |= quads[earlier].x == quads[q].x && quads[earlier].y == quads[q].y
                         ? lanes >> 4 * earlier
                         : 0;
        if (below & lanes >> 4 * q & 0xf)
            return (struct quad_range){range.first, q};
    }
    return range;
}

static void blend_sample(const struct launch *launch, const struct color_plan *color,
                         struct blend_inputs *inputs, struct quad_range rest, uint32_t sample,
                         uint64_t lanes)
{
    while (rest.first < rest.end) {
        const struct quad_range range = range_without_overlap(launch, lanes, rest);
        struct texels texels;
        struct colors blended;
        load_texels(launch, color, range, sample, &texels);
        unpack_texels(color, range, &texels, &inputs->destination);
        blend(&launch->draw->state.blend[color->target], inputs, range, &blended);
        pack_texels(color, range, &blended, &texels);
        store_texels(launch, color, range, sample, lanes, &texels);
        rest.first = range.end;
    }
}

void SIMD_NAME(write_color)(const struct launch *launch, const struct wave *wave,
                            const struct color_plan *color, struct quad_range range,
                            const uint64_t written[MAX_SAMPLES])
{
    const uint64_t exported = exported_lanes(wave, GCN_EXP_MRT0 + color->slot);
    struct blend_inputs inputs;
    struct texels texels;
    if (color->blends) {
        read_blend_sources(launch, wave, color, range, &inputs);
    } else {
        SIMD_NAME(read_color_export)
        (launch, wave, color->slot, format_one(color->format), range, &inputs.source);
        pack_texels(color, range, &inputs.source, &texels);
    }
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++) {
        const uint64_t lanes = written[sample] & exported;
        if (lanes && color->blends)
            blend_sample(launch, color, &inputs, range, sample, lanes);
        else if (lanes)
            store_texels(launch, color, range, sample, lanes, &texels);
    }
}
