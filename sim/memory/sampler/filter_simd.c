/* The sampler's last stage: from the bits of texels to filtered values. Normalised texels are
 * filtered before they are divided. */
#include "sim/memory/sampler/stages.h"

/* The values of the taps */

TYPED_INLINE void decode_taps(enum channel_decoding decoding, struct channel_codec codec,
                              const struct pass *pass, const union wave_values dwords[TAPS],
                              union wave_values *restrict values)
{
    for (uint32_t tap = 0; tap < taps_of(pass); tap++)
        FOR_EACH_SPANNED (v, pass->lanes)
            values[tap].u[v] = decode_at(decoding, codec, dwords[tap].each, v);
}

/* Passing gives the divisor, which later becomes 1. */
static void compare_depths(const struct sampling *sampling, const struct pass *pass,
                           union wave_values *restrict values)
{
    const struct channel_codec codec = sampling->texture->codec.channels[0];
    const uint32_t relations = sampling->texture->sampler.compare, taps = taps_of(pass);
    /* Only "not equal" and "always" hold for a NaN. */
    const vu32 passing = (vu32)splat_f32(codec.divisor), none = {0};
    const vu32 if_less = relations & 1 ? passing : none, if_equal = relations & 2 ? passing : none,
               if_greater = relations & 4 ? passing : none, if_unordered = if_less & if_greater;
    FOR_EACH_SPANNED (v, pass->lanes) {
        vf32 reference = (vf32)vector_at(sampling->request->reference, v);
        if (codec.number == NUMBER_FORMAT_UNORM)
            reference = clamped_f32(reference, 0, 1);
        for (uint32_t tap = 0; tap < taps; tap++) {
            const vf32 depth = (vf32)divided(values[tap].u[v], codec.divisor);
            values[tap].u[v] = if_unordered ^
                               ((vu32)(reference < depth) & (if_less ^ if_unordered)) ^
                               ((vu32)(reference == depth) & (if_equal ^ if_unordered)) ^
                               ((vu32)(reference > depth) & (if_greater ^ if_unordered));
        }
    }
}

/* The missing texel at the corner of a cube is the mean of the three that meet there. */
static void fill_cube_corners(const struct footprint *footprint, union wave_values values[TAPS])
{
    for (uint32_t tap = 0; tap < TAPS; tap++) {
        const uint64_t lanes = footprint->at_cube_corner[tap];
        if (!lanes)
            continue;
        FOR_EACH_SPANNED (v, lanes) {
            const vf32 sum = values[tap ^ 1].f[v] + values[tap ^ 2].f[v] + values[tap ^ 3].f[v];
            set_lanes(values[tap].each, v, lanes, (vu32)with_one_nan(sum / 3));
        }
    }
}

void SIMD_NAME(read_taps)(const struct sampling *sampling, const struct pass *pass,
                          const struct footprint *footprint, uint32_t channel,
                          union wave_values values[TAPS])
{
    const struct channel_codec codec = sampling->texture->codec.channels[channel];
    WITH_DECODING(codec.decoding, decode_taps, codec, pass, footprint->dwords[codec.dword], values)
    for (uint32_t tap = 0; footprint->has_stand_ins && tap < taps_of(pass); tap++)
        if (footprint->in_border[tap])
            fill_lanes(values[tap].each, footprint->in_border[tap] & pass->lanes,
                       sampling->border[channel]);
    if (channel == 0 && sampling->request->reference)
        compare_depths(sampling, pass, values);
    if (footprint->has_stand_ins && !format_is_integer(sampling->texture->codec.format))
        fill_cube_corners(footprint, values);
}

/* Any filter */

static void filter_channel(const struct sampling *sampling, const struct pass *pass,
                           const struct footprint *footprint, uint32_t channel,
                           struct outlet outlet)
{
    const enum filter_reduction reduction = sampling->texture->sampler.reduction;
    union wave_values taps[TAPS];
    SIMD_NAME(read_taps)(sampling, pass, footprint, channel, taps);
    FOR_EACH_SPANNED (v, pass->lanes) {
        vf32 value = taps[0].f[v];
        if (pass->linear) {
            const vf32 right = fraction_of(footprint->positions[0].i[v]);
            value = reduce(reduction, reduce(reduction, value, taps[1].f[v], right),
                           reduce(reduction, taps[2].f[v], taps[3].f[v], right),
                           fraction_of(footprint->positions[1].i[v]));
        }
        let_out(outlet, v, value);
    }
}

void SIMD_NAME(pass_values_on)(const struct sampling *sampling, uint64_t lanes,
                               const union wave_values values[4], const struct filtered *filtered)
{
    FOR_EACH_BIT (channel, sampling->channels) {
        const struct outlet outlet = outlet_of(sampling, filtered, channel);
        FOR_EACH_SPANNED (v, lanes)
            let_out(outlet, v, values[channel].f[v]);
    }
}

void SIMD_NAME(filter_channels)(const struct sampling *sampling, const struct pass *pass,
                                const struct footprint *footprint, uint32_t channels,
                                const struct filtered *filtered)
{
    FOR_EACH_BIT (channel, channels)
        filter_channel(sampling, pass, footprint, channel, outlet_of(sampling, filtered, channel));
}
