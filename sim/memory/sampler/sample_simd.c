/* Samples and gathers, put together from the stages of sim/memory/sampler/stages.h. */
#include "sim/memory/block_cache.h"
#include "sim/memory/sampler/stages.h"
#include "sim/wave/wave.h"

/* Passes */

/* A place for four channels, and the pointers that a struct filtered wants. */
struct channel_list {
    uint32_t *each[4];
};

TYPED_INLINE struct channel_list list_of(union wave_values channels[4])
{
    return (struct channel_list){
        {channels[0].each, channels[1].each, channels[2].each, channels[3].each}};
}

TYPED_INLINE void weigh_later_pass(uint64_t lanes, const union wave_values *positions,
                                   struct earlier_pass *restrict earlier)
{
    FOR_EACH_SPANNED (v, lanes)
        earlier->weights.f[v] = fraction_of(positions->i[v]);
}

TYPED_INLINE void sample_slice(const struct sampling *sampling, const struct pass *pass,
                               const struct filtered *filtered)
{
    struct footprint footprint;
    SIMD_NAME(locate_taps)(sampling, pass, &footprint);
    if (sampling->blends_texels && !footprint.has_stand_ins) {
        SIMD_NAME(filter_directly)(sampling, pass, &footprint, filtered);
        return;
    }
    SIMD_NAME(fetch_taps)(sampling, pass, &footprint);
    SIMD_NAME(filter_channels)(sampling, pass, &footprint, sampling->channels, filtered);
}

static struct pass in_slab(struct pass pass, const struct slab *slab, uint32_t side)
{
    pass.slices = &slab->slices[side];
    pass.in_border = slab->in_border[side];
    pass.first_slot += side * TAPS;
    return pass;
}

static __attribute__((noinline)) void sample_volume(const struct sampling *sampling,
                                                    const struct pass *pass,
                                                    const struct filtered *filtered)
{
    struct slab slab;
    SIMD_NAME(locate_slab)(sampling, pass, &slab);
    const struct pass sides[] = {in_slab(*pass, &slab, 0), in_slab(*pass, &slab, 1)};
    if (!pass->linear) {
        sample_slice(sampling, &sides[0], filtered);
        return;
    }
    struct earlier_pass first;
    union wave_values both[4];
    weigh_later_pass(pass->lanes, &slab.position, &first);
    sample_slice(sampling, &sides[0],
                 &(struct filtered){list_of(first.channels).each, NULL, false});
    sample_slice(sampling, &sides[1], &(struct filtered){list_of(both).each, &first, false});
    SIMD_NAME(pass_values_on)(sampling, pass->lanes, both, filtered);
}

TYPED_INLINE void sample_level(const struct sampling *sampling, const struct pass *pass,
                               const struct filtered *filtered)
{
    if (sampling->texture->dimensions == 3)
        sample_volume(sampling, pass, filtered);
    else
        sample_slice(sampling, pass, filtered);
}

/* The pass in each lane's sharper level, or the `coarser` one after it. Without `detail` there is
 * only the view's first. */
TYPED_INLINE struct pass pass_of(const struct sampling *sampling, const struct detail *detail,
                                 uint64_t lanes, bool linear, bool coarser, union wave_values *room)
{
    const struct texture *texture = sampling->texture;
    struct pass pass = {.lanes = lanes,
                        .linear = linear,
                        .level = texture->image.base_level,
                        .slices = sampling->slices,
                        .logged = lanes,
                        .first_slot = coarser ? 1u << MAX(texture->dimensions, 2) : 0};
    if (!detail)
        return pass;
    pass.level = (detail->level.each[lowest_bit(lanes)] >> FRACTION_BITS) + coarser;
    if (coarser && sampling->log)
        pass.logged &= sampling->log->blends_levels;
    if (detail->varies) {
        pass.level = texture->image.base_level;
        const vi32 last = (vi32)splat(texture->image.last_level);
        FOR_EACH_SPANNED (v, lanes)
            room->i[v] = least((detail->level.i[v] >> FRACTION_BITS) + (int32_t)coarser, last);
        pass.levels = room;
    }
    return pass;
}

/* Results */

static void give_component(const struct sampling *sampling, uint64_t lanes, enum swizzle selector,
                           const uint32_t *undivided, uint32_t *result)
{
    const struct texel_codec *codec = &sampling->texture->codec;
    const uint32_t channel = channel_selected(codec, selector);
    if (channel == NO_CHANNEL) {
        fill_lanes(result, lanes, constant_selected(codec, selector));
        return;
    }
    const float divisor = codec->channels[channel].divisor;
    FOR_EACH_SPANNED (v, lanes)
        set_lanes(result, v, lanes, divided(vector_at(undivided, v), divisor));
}

static void give_results(const struct sampling *sampling, uint64_t lanes,
                         const union wave_values channels[4], uint32_t *const results[4])
{
    const enum swizzle *swizzle = sampling->texture->image.swizzle;
    for (uint32_t i = 0; i < 4; i++)
        if (results[i])
            give_component(sampling, lanes, swizzle[i], channels[swizzle[i] % 4].each, results[i]);
}

static __attribute__((noinline)) void give_other_results(const struct sampling *sampling,
                                                         uint64_t lanes)
{
    const struct texture *texture = sampling->texture;
    uint32_t *const *results = sampling->request->results;
    for (uint32_t i = 0; i < 4; i++) {
        const enum swizzle selector = texture->image.swizzle[i];
        if (results[i] && !texture->channel_bits[i])
            fill_lanes(results[i], lanes, constant_selected(&texture->codec, selector));
        else if (results[i] && results[i] != sampling->aims[selector - SWIZZLE_X])
            FOR_EACH_SPANNED (v, lanes)
                set_vector(results[i], v, vector_at(sampling->aims[selector - SWIZZLE_X], v));
    }
}

/* Samples */

TYPED_INLINE void sample_levels(const struct sampling *sampling, const struct detail *detail,
                                uint64_t lanes, bool linear, struct filtered filtered)
{
    union wave_values levels;
    struct earlier_pass sharper;
    const bool blends = detail && detail->blends;
    if (blends) {
        const struct pass pass = pass_of(sampling, detail, lanes, linear, false, &levels);
        sample_level(sampling, &pass,
                     &(struct filtered){list_of(sharper.channels).each, NULL, false});
        weigh_later_pass(lanes, &detail->level, &sharper);
        filtered.earlier = &sharper;
    }
    const struct pass pass = pass_of(sampling, detail, lanes, linear, blends, &levels);
    sample_level(sampling, &pass, &filtered);
}

static void sample_with_filter(const struct sampling *sampling, const struct detail *detail,
                               uint64_t lanes, bool linear, uint32_t *const results[4])
{
    union wave_values channels[4];
    sample_levels(sampling, detail, lanes, linear,
                  (struct filtered){list_of(channels).each, NULL, false});
    give_results(sampling, lanes, channels, results);
}

TYPED_INLINE uint64_t linear_lanes(const struct sampling *sampling, const struct detail *detail)
{
    return detail ? detail->linear : sampling->is_linear ? UINT64_MAX : 0;
}

static __attribute__((noinline)) void sample(const struct sampling *sampling,
                                             const struct detail *detail, uint64_t lanes,
                                             uint32_t *const results[4])
{
    const uint64_t linear = linear_lanes(sampling, detail);
    if (lanes & linear)
        sample_with_filter(sampling, detail, lanes & linear, true, results);
    if (lanes & ~linear)
        sample_with_filter(sampling, detail, lanes & ~linear, false, results);
}

/* Returns the lanes that have a sample with this number, from 1. */
static uint64_t place_on_line(const struct sampling *sampling, const struct sample_line *line,
                              float number, union wave_values *restrict coordinates)
{
    uint64_t lanes = 0;
    FOR_EACH_SPANNED (v, sampling->request->lanes) {
        const vf32 count = line->counts.f[v], place = number / (count + 1) - 0.5f;
        for (uint32_t axis = 0; axis < sampling->texture->dimensions; axis++)
            coordinates[axis].f[v] = (vf32)vector_at(sampling->coordinates[axis], v) +
                                     (vf32)((vi32)(place * line->span[axis].f[v]) & (count > 1));
        lanes |= lanes_of(number <= count, v);
    }
    return lanes & sampling->request->lanes;
}

/* The mean is a running one, so that equal samples give their own value. */
static __attribute__((noinline)) void sample_along_line(const struct sampling *sampling,
                                                        const struct detail *detail,
                                                        const struct sample_line *line)
{
    const struct texture_request *request = sampling->request;
    union wave_values coordinates[3], means[4] = {0}, values[4] = {0};
    struct sampling each = *sampling;
    for (uint32_t axis = 0; axis < sampling->texture->dimensions; axis++)
        each.coordinates[axis] = coordinates[axis].each;

    uint64_t lanes;
    for (uint32_t number = 1; (lanes = place_on_line(sampling, line, (float)number, coordinates));
         number++) {
        uint32_t *results[4];
        for (uint32_t i = 0; i < 4; i++)
            results[i] = !request->results[i] ? NULL : number == 1 ? means[i].each : values[i].each;
        sample(&each, detail, lanes, results);
        each.log = NULL; /* it has room for one sample */
        if (number == 1)
            continue;
        if (sampling->log)
            sampling->log->further_quads += count_bits(whole_quads(lanes)) / 4;
        const vf32 weight = splat_f32(1 / (float)number);
        for (uint32_t i = 0; i < 4; i++)
            if (results[i])
                FOR_EACH_SPANNED (v, lanes)
                    set_lanes(means[i].each, v, lanes,
                              (vu32)blend(means[i].f[v], values[i].f[v], weight));
    }
    for (uint32_t i = 0; i < 4; i++)
        if (request->results[i])
            FOR_EACH_SPANNED (v, request->lanes)
                set_lanes(request->results[i], v, request->lanes, means[i].u[v]);
}

static __attribute__((noinline)) void gather_component(const struct sampling *sampling,
                                                       const struct detail *detail)
{
    static const uint32_t order[TAPS] = {2, 3, 1, 0}; /* counter-clockwise from the lower left */
    const struct texture_request *request = sampling->request;
    union wave_values levels, taps[TAPS];
    struct pass pass = pass_of(sampling, detail, request->lanes, true, false, &levels);
    struct slab slab;
    if (sampling->texture->dimensions == 3) {
        SIMD_NAME(locate_slab)(sampling, &pass, &slab);
        pass = in_slab(pass, &slab, 0);
    }
    struct footprint footprint;
    SIMD_NAME(locate_taps)(sampling, &pass, &footprint);
    SIMD_NAME(fetch_taps)(sampling, &pass, &footprint);
    FOR_EACH_BIT (channel, sampling->channels)
        SIMD_NAME(read_taps)(sampling, &pass, &footprint, channel, taps);
    for (uint32_t i = 0; i < TAPS; i++)
        if (request->results[i])
            give_component(sampling, request->lanes,
                           sampling->texture->image.swizzle[request->gathered_component],
                           taps[order[i]].each, request->results[i]);
}

/* Requests */

/* Counts from the view's first level. */
TYPED_INLINE vf32 level_in_view(const struct sampling *sampling, const struct detail *detail,
                                size_t v)
{
    return from_fixed((vi32)(detail->level.u[v] - sampling->texture->image.base_level * FIXED_ONE));
}

static __attribute__((noinline)) void log_detail(const struct sampling *sampling,
                                                 const struct detail *detail)
{
    struct access_log *log = sampling->log;
    const uint64_t lanes = sampling->request->lanes;
    FOR_EACH_SPANNED (v, lanes) {
        const vf32 lod = detail ? from_fixed(detail->lod.i[v]) : (vf32){0};
        const vf32 level = detail ? level_in_view(sampling, detail, v) : (vf32){0};
        memcpy(log->lod + v * HOST_LANES, &lod, sizeof lod);
        memcpy(log->level + v * HOST_LANES, &level, sizeof level);
        if (detail)
            log->blends_levels |= lanes_of((detail->level.i[v] & (FIXED_ONE - 1)) > 0, v) & lanes;
    }
    log->sampled |= lanes;
    log->filtered |= lanes & linear_lanes(sampling, detail);
}

/* Null if there is no image, or if it is not all in memory, which is a fault. */
TYPED_INLINE const uint8_t *open_image(struct memory_port *port, const struct texture *texture,
                                       uint64_t lanes)
{
    const struct gpu_span span = gpu_memory_span(port->memory, (uint32_t)texture->image.address);
    if (span.size < texture->bytes) {
        port->faulted = true;
        port->fault_address = (uint32_t)texture->image.address + span.size;
        port->fault_lane = lowest_bit(lanes);
        return NULL;
    }
    if (port->journal && !port->faulted)
        port->faulted = !journal_note_read(port->journal, span, texture->bytes);
    return texture->bytes ? span.data : NULL;
}

void SIMD_NAME(sampling_run)(struct memory_port *port, struct sampling *sampling)
{
    const struct texture_request *request = sampling->request;
    const uint64_t lanes = request->lanes;
    sampling->texels = open_image(port, sampling->texture, lanes);
    if (!sampling->texels) {
        for (uint32_t i = 0; i < 4; i++)
            if (request->results[i])
                fill_lanes(request->results[i], lanes, 0);
        return;
    }
    if (sampling->has_border)
        texture_border(port, sampling->texture, lanes, sampling->border);
    struct position position;
    if (sampling->has_slices)
        SIMD_NAME(find_position)(sampling, &position);

    struct detail found;
    struct sample_line line;
    const bool takes_line = sampling->needs_detail && sampling->is_anisotropic;
    const bool has_detail = sampling->needs_detail &&
                            SIMD_NAME(find_detail)(sampling, &found, takes_line ? &line : NULL);
    const struct detail *detail = has_detail ? &found : NULL;
    const uint64_t linear = linear_lanes(sampling, detail) & lanes;
    if (sampling->log)
        log_detail(sampling, detail);
    if (request->gathers) {
        gather_component(sampling, detail);
    } else if (takes_line) {
        sample_along_line(sampling, detail, &line);
    } else if (lanes != spanned_lanes(lanes) || (linear && linear != lanes)) {
        sample(sampling, detail, lanes, request->results);
    } else { /* whole vectors can go straight to the results */
        sample_levels(sampling, detail, lanes, linear,
                      (struct filtered){sampling->aims, NULL, true});
        if (sampling->has_other_results)
            give_other_results(sampling, lanes);
    }
}

void SIMD_NAME(texture_sample)(struct memory_port *port, const struct texture *texture,
                               const struct texture_request *request)
{
    if (!request->lanes)
        return;
    struct sampling sampling;
    struct cached_block few_blocks[FEW_BLOCKS];
    sampling_prepare(&sampling, port, texture, request);
    if (texture->block_shift && !port->blocks) {
        sampling.blocks = memset(few_blocks, 0, sizeof few_blocks);
        sampling.block_mask = FEW_BLOCKS - 1;
    }
    SIMD_NAME(sampling_run)(port, &sampling);
}

void SIMD_NAME(texture_query_lod)(struct memory_port *port, const struct texture *texture,
                                  const struct texture_request *request)
{
    if (!request->lanes)
        return;
    struct sampling sampling;
    struct position position;
    struct detail detail;
    struct sample_line line;
    sampling_prepare(&sampling, port, texture, request);
    sampling.tells_lod = true;
    if (sampling.has_slices)
        SIMD_NAME(find_position)(&sampling, &position);
    SIMD_NAME(find_detail)(&sampling, &detail, sampling.is_anisotropic ? &line : NULL);
    FOR_EACH_SPANNED (v, request->lanes) {
        const vf32 answers[4] = {level_in_view(&sampling, &detail, v), from_fixed(detail.lod.i[v])};
        for (uint32_t i = 0; i < 4; i++)
            if (request->results[i])
                set_lanes(request->results[i], v, request->lanes, (vu32)answers[i]);
    }
}
