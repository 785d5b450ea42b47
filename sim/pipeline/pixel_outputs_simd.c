/* Retires a pixel wave: finds the samples that its exports leave alive, gives them the late depth
 * test, and sends those that pass to the colour unit. Sets of samples are kept as one mask of lanes
 * for each sample. */
#include "sim/pipeline/color.h"
#include "sim/pipeline/depth.h"
#include "sim/pipeline/exports.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/report.h"

static __attribute__((noinline)) void
apply_sample_mask(const struct launch *launch, const struct wave *wave, uint64_t alive[MAX_SAMPLES])
{
    lane_values masks;
    SIMD_NAME(read_z_export)(launch, wave, Z_SAMPLE_MASK, masks);
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++) {
        uint64_t kept = 0;
        FOR_EACH_HOST_VECTOR (v)
            kept |= lanes_of((vector_at(masks, v) >> sample & 1) == 1, v);
        alive[sample] &= kept;
    }
}

/* Alpha keeps the nearest whole number of samples, from sample 0 up, with no dithering. */
static __attribute__((noinline)) void apply_alpha_to_coverage(const struct launch *launch,
                                                              const struct wave *wave,
                                                              uint64_t alive[MAX_SAMPLES])
{
    const uint32_t samples = launch->plan->pixel.samples;
    struct rgba_lanes color;
    color.components[ALPHA] = color.room[ALPHA];
    const bool in_z_export = SIMD_NAME(read_z_export)(launch, wave, Z_ALPHA, color.room[ALPHA]);
    if (!in_z_export)
        SIMD_NAME(read_color_export)(launch, wave, 0, float_bits(1), &color);
    for (uint32_t sample = 0; sample < samples; sample++) {
        const float enough = ((float)sample + 0.5f) / (float)samples;
        uint64_t kept = ~exported_lanes(wave, in_z_export ? GCN_EXP_MRTZ : GCN_EXP_MRT0);
        FOR_EACH_HOST_VECTOR (v)
            kept |= lanes_of(floats_at(color.components[ALPHA], v) >= enough, v);
        alive[sample] &= kept;
    }
}

TYPED_INLINE void find_survivors(const struct launch *launch, const struct wave *wave,
                                 uint64_t alive[MAX_SAMPLES])
{
    const struct pixel_plan *pixel = &launch->plan->pixel;
    const bool masked = pixel->obeys_valid_mask && wave->exports.has_valid_mask;
    for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
        alive[sample] =
            launch->pixel.alive[sample] & (masked ? wave->exports.valid_lanes : WAVE_ALL_LANES);
    if (pixel->exports_mask)
        apply_sample_mask(launch, wave, alive);
    if (pixel->alpha_to_coverage)
        apply_alpha_to_coverage(launch, wave, alive);
}

/* Takes the samples that fail out of `alive`. */
TYPED_INLINE void write_samples(const struct launch *launch, const struct wave *wave,
                                uint64_t alive[MAX_SAMPLES])
{
    const struct draw_plan *plan = launch->plan;
    for (uint32_t sample = 0; tests_late(&plan->depth) && sample < plan->pixel.samples; sample++)
        if (alive[sample])
            alive[sample] = SIMD_NAME(test_wave_depth)(launch, wave, sample, alive[sample]);
    for (uint32_t i = 0; i < plan->pixel.color_count; i++)
        SIMD_NAME(write_color)(launch, wave, &plan->pixel.colors[i], alive);
}

static uint32_t end_of_separate_quads(const struct pixel_launch *pixel, uint32_t first)
{
    for (uint32_t q = first + 1; q < pixel->quad_count; q++)
        for (uint32_t earlier = first; earlier < q; earlier++)
            if (pixel->columns[q] == pixel->columns[earlier] &&
                pixel->rows[q] == pixel->rows[earlier])
                return q;
    return pixel->quad_count;
}

/* An observer is told what each pixel held before and after, so the quads are written in groups
 * within which no two are at the same place. */
static __attribute__((noinline)) void write_observed_samples(const struct launch *launch,
                                                             const struct wave *wave,
                                                             uint64_t alive[MAX_SAMPLES])
{
    struct wave_report report;
    for (uint32_t q = 0; q < launch->pixel.quad_count;) {
        const uint32_t end = end_of_separate_quads(&launch->pixel, q);
        const uint64_t group = low_bits(4 * end) & ~low_bits(4 * q);
        uint64_t written[MAX_SAMPLES];
        for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
            written[sample] = alive[sample] & group;
        SIMD_NAME(begin_wave_report)(&report, launch, wave, group);
        write_samples(launch, wave, written);
        SIMD_NAME(send_wave_report)(&report, alive, written);
        for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
            alive[sample] &= written[sample] | ~group;
        q = end;
    }
}

TYPED_INLINE void count_passed_samples(const struct launch *launch,
                                       const uint64_t alive[MAX_SAMPLES])
{
    const struct pixel_plan *plan = &launch->plan->pixel;
    const lane_mask *passed = plan->counts_before_shader ? launch->pixel.alive : alive;
    uint32_t count = count_bits(passed[0]);
    for (uint32_t sample = 1; sample < plan->samples; sample++)
        count += count_bits(passed[sample]);
    launch->worker->counters.samples_passed += count;
}

void SIMD_NAME(retire_pixel_wave)(const struct launch *launch, const struct wave *wave)
{
    uint64_t alive[MAX_SAMPLES];
    find_survivors(launch, wave, alive);
    if (is_observed(launch))
        write_observed_samples(launch, wave, alive);
    else
        write_samples(launch, wave, alive);
    count_passed_samples(launch, alive);
}
