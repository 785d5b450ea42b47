/* The stages of the sampler, for *_simd.c files. Each is a loop over a wave, and hands arrays of
 * lanes to the next:
 *
 *   detail_simd.c   layers, gradients, the level of detail, and the choice of levels and filter
 *   locate_simd.c   from coordinates to the addresses of texels, with wrapping
 *   fetch_simd.c    from addresses to the texels' bits, decompressing blocks
 *   filter_simd.c   from bits to values, with borders and depth comparison, and the filter
 *   direct_simd.c   the same in one loop, where no texel is replaced or compared
 *
 * sample_simd.c puts them together. Each stage depends on its own part of the descriptors alone, so
 * every format works with every sampler. They follow the Vulkan specification's image operations.
 *
 * A stage works on whole vectors, so what it gives the lanes that are off must be harmless too. */
#ifndef GCNSIM_SIM_MEMORY_SAMPLER_STAGES_H
#define GCNSIM_SIM_MEMORY_SAMPLER_STAGES_H

#include "sim/memory/channels.h"
#include "sim/memory/sampler/sampling.h"

/* Room for what find_position() points to. */
struct position {
    union wave_values on_face[2], slices, faces;
};

/* For a sampling that has slices: sets those, the faces and the coordinates on them. */
void SIMD_NAME(find_position)(struct sampling *sampling, struct position *room);

struct detail {
    union wave_values lod;   /* fixed-point, with biases and no clamps; only if it is told */
    union wave_values level; /* fixed-point, in the whole image */
    uint64_t linear;         /* the lanes whose filter is */
    bool blends;             /* some lane lies between two levels */
    bool varies;             /* the lanes' sharper levels differ */
};

/* Anisotropic filtering takes the mean of several samples along the longer gradient. */
struct sample_line {
    union wave_values counts, span[3]; /* floats */
};

/* `line` is null unless the filter is anisotropic. It may leave the detail out and return false, if
 * every lane magnifies the view's first level. */
bool SIMD_NAME(find_detail)(const struct sampling *sampling, struct detail *detail,
                            struct sample_line *line);

/* One filter in one level and one slice for each lane. */
struct pass {
    uint64_t lanes; /* never none */
    bool linear;
    uint32_t level;                  /* of every lane, unless there are `levels` */
    const union wave_values *levels; /* whole numbers */
    const union wave_values *slices; /* null if all are 0 */
    uint64_t in_border;              /* the lanes whose slice is */
    uint64_t logged;                 /* the lanes that hardware would read texels for */
    uint32_t first_slot;             /* in the log */
};

/* The two slices of a volume around each lane. */
struct slab {
    union wave_values position; /* its fraction weighs the second */
    union wave_values slices[2];
    uint64_t in_border[2];
};

void SIMD_NAME(locate_slab)(const struct sampling *sampling, const struct pass *pass,
                            struct slab *slab);

/* A linear filter has four taps: upper left, upper right, lower left, lower right. A point has one.
 */
enum { TAPS = 4 };

static inline uint32_t taps_of(const struct pass *pass)
{
    return pass->linear ? TAPS : 1;
}

struct footprint {
    union wave_values positions[2]; /* their fractions weigh the right taps and the lower */

    /* Of bytes from the start of the image. A right tap follows its left one in memory, and has no
     * offset here, unless its vector has a bit in `scattered`. */
    union wave_values offsets[TAPS];
    uint32_t scattered;
    bool is_on_texels;  /* only the first tap has weight; it may be false even so */
    bool has_stand_ins; /* unless it is set, the two arrays of lanes below mean nothing */

    /* Of a compressed image, whose offsets are of blocks; `entries` are those of the cache. */
    union wave_values in_block[TAPS], entries[TAPS];

    uint64_t in_border[TAPS], at_cube_corner[TAPS]; /* the lanes whose tap has no texel */
    union wave_values dwords[MAX_TEXEL_BYTES / 4][TAPS];
};

/* The first fills in all but the dwords, and the second those. */
void SIMD_NAME(locate_taps)(const struct sampling *sampling, const struct pass *pass,
                            struct footprint *footprint);
void SIMD_NAME(fetch_taps)(const struct sampling *sampling, const struct pass *pass,
                           struct footprint *footprint);

/* One channel of each tap as the filter sees it, undivided. */
void SIMD_NAME(read_taps)(const struct sampling *sampling, const struct pass *pass,
                          const struct footprint *footprint, uint32_t channel,
                          union wave_values values[TAPS]);

/* What an earlier pass gave, in the sharper level or in the first slice. */
struct earlier_pass {
    union wave_values channels[4]; /* undivided */
    union wave_values weights;     /* of the later pass */
};

/* Where the filter puts whole vectors of the sampling's channels. */
struct filtered {
    uint32_t *const *channels;
    const struct earlier_pass *earlier; /* to blend them with first, or null */
    bool is_divided;                    /* by the codec's divisors */
};

/* The general filter, for some of the channels of a footprint that has been fetched. */
void SIMD_NAME(filter_channels)(const struct sampling *sampling, const struct pass *pass,
                                const struct footprint *footprint, uint32_t channels,
                                const struct filtered *filtered);

/* Fetches and filters, where the texels are taken or blended as they are. */
void SIMD_NAME(filter_directly)(const struct sampling *sampling, const struct pass *pass,
                                struct footprint *footprint, const struct filtered *filtered);

/* Sends values that have been filtered already the way of the filter's own. */
void SIMD_NAME(pass_values_on)(const struct sampling *sampling, uint64_t lanes,
                               const union wave_values values[4], const struct filtered *filtered);

/* Rounds a float that is already scaled. NaN gives 0. */
TYPED_INLINE vi32 nearest_in_range(vf32 value)
{
    const vi32 size = (vi32)((vu32)value & INT32_MAX);
    const vu32 limited = (vu32)least(size, (vi32)splat_f32(0x1p30f)) | ((vu32)value ^ (vu32)size);
    return nearest((vf32)(limited & ~(vu32)is_nan(value)));
}

TYPED_INLINE vf32 from_fixed(vi32 value)
{
    return to_f32(value) * (1.0f / FIXED_ONE);
}

TYPED_INLINE vf32 fraction_of(vi32 value)
{
    return from_fixed(value & (FIXED_ONE - 1));
}

/* Hosts differ in the NaN that arithmetic gives. */
TYPED_INLINE vf32 with_one_nan(vf32 value)
{
    return pick_f32(is_nan(value), (vf32)splat(0x7fc00000), value);
}

/* Equal values give their own. It is of no use where the result is not finite. */
TYPED_INLINE vf32 blend_finite(vf32 a, vf32 b, vf32 weight)
{
    return pick_f32((vu32)a == (vu32)b, a, a * (1 - weight) + b * weight);
}

/* The same for any values. A texel without weight has no say, whatever it holds. */
TYPED_INLINE vf32 blend(vf32 a, vf32 b, vf32 weight)
{
    const vf32 sum = blend_finite(a, b, weight);
    if (!mask_bits(is_nan(sum)))
        return sum;
    return pick_f32(is_nan(sum) & (weight == 0), a, with_one_nan(sum));
}

TYPED_INLINE vf32 reduce(enum filter_reduction reduction, vf32 a, vf32 b, vf32 weight)
{
    if (reduction == REDUCTION_BLEND)
        return blend(a, b, weight);
    return pick_f32((reduction == REDUCTION_MIN ? a < b : a > b) | (weight == 0), a, b);
}

/* One channel's way out of the filter. */
struct outlet {
    uint32_t *values;
    const vf32 *earlier, *weights; /* null if there is no earlier pass */
    enum filter_reduction reduction;
    bool blends_finite; /* so that no care is needed */
    float divisor;
};

TYPED_INLINE struct outlet outlet_of(const struct sampling *sampling,
                                     const struct filtered *filtered, uint32_t channel)
{
    const struct texture *texture = sampling->texture;
    const struct earlier_pass *earlier = filtered->earlier;
    return (struct outlet){
        .values = filtered->channels[channel],
        .earlier = earlier ? earlier->channels[channel].f : NULL,
        .weights = earlier ? earlier->weights.f : NULL,
        .reduction = texture->sampler.reduction,
        .blends_finite = sampling->is_normalised && texture->sampler.reduction == REDUCTION_BLEND,
        .divisor = filtered->is_divided ? texture->codec.channels[channel].divisor : 1,
    };
}

TYPED_INLINE void let_out(struct outlet outlet, size_t v, vf32 value)
{
    if (outlet.earlier) {
        const vf32 earlier = outlet.earlier[v], weight = outlet.weights[v];
        value = outlet.blends_finite ? blend_finite(earlier, value, weight)
                                     : pick_f32(weight == 0, earlier,
                                                reduce(outlet.reduction, earlier, value, weight));
    }
    set_vector(outlet.values, v, divided((vu32)value, outlet.divisor));
}

#endif
