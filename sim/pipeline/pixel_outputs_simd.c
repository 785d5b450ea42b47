/* Retires a pixel wave: finds the samples that its exports leave alive, gives them the late depth
 * test, and sends those that pass to the colour unit. Sets of samples are kept as one mask of lanes
 * for each sample. */
#include "sim/pipeline/color.h"
#include "sim/pipeline/depth.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/report.h"

/* The sources of a Z export in the 32-bit formats. */
enum z_source { Z_DEPTH, Z_STENCIL, Z_SAMPLE_MASK, Z_ALPHA };

static enum export_format z_format_of(const struct launch *launch)
{
    return nibble_at(launch->shader->info.registers.spi_shader_z_format, 0);
}

/* Null unless both the format and the export have the value. UINT16 carries the stencil in the high
 * half of its first source and the mask in its second, and nothing else. */
static const uint32_t *z_export(const struct launch *launch, const struct wave *wave,
                                enum z_source value)
{
    const enum export_format format = z_format_of(launch);
    if (export_format_is_compressed(format))
        return value == Z_STENCIL || value == Z_SAMPLE_MASK
                   ? exported_source(wave, GCN_EXP_MRTZ, value - Z_STENCIL)
                   : NULL;
    if (!(export_format_channels(format) >> value & 1))
        return NULL;
    const bool is_ar = format == EXPORT_FORMAT_32_AR && value == Z_ALPHA;
    return exported_source(wave, GCN_EXP_MRTZ,
                           is_ar ? launch_rules_of(wave->target)->alpha_source_32_ar : value);
}

static quad_i32 z_export_of_quad(const struct wave *wave, const uint32_t *values, uint32_t q)
{
    const uint32_t sent = bit_field(exported_lanes(wave, GCN_EXP_MRTZ), 4 * q, 4);
    return values ? quad_read(&values[4 * q]) & quad_mask(sent) : quad_splat(0);
}

static quad_f32 exported_depth(const struct launch *launch, const struct wave *wave, uint32_t q)
{
    return (quad_f32)z_export_of_quad(wave, z_export(launch, wave, Z_DEPTH), q);
}

static void apply_sample_mask(const struct launch *launch, const struct wave *wave,
                              uint64_t alive[MAX_SAMPLES])
{
    const uint32_t *masks = z_export(launch, wave, Z_SAMPLE_MASK);
    for (uint32_t q = 0; q < launch->pixel.quad_count; q++) {
        const quad_i32 mask = z_export_of_quad(wave, masks, q);
        for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++)
            alive[sample] &= ~((uint64_t)quad_mask_bits((mask & 1 << sample) == 0) << 4 * q);
    }
}

/* Alpha keeps the nearest whole number of samples, from sample 0 up, with no dithering. */
static void apply_alpha_to_coverage(const struct launch *launch, const struct wave *wave,
                                    uint64_t alive[MAX_SAMPLES])
{
    const uint32_t samples = launch->plan->pixel.samples;
    const uint32_t *in_z_export = z_export(launch, wave, Z_ALPHA);
    const uint64_t sent = exported_lanes(wave, in_z_export ? GCN_EXP_MRTZ : GCN_EXP_MRT0);
    for (uint32_t q = 0; q < launch->pixel.quad_count; q++) {
        quad_i32 color[4];
        if (in_z_export)
            color[3] = quad_read(&in_z_export[4 * q]);
        else
            SIMD_NAME(read_color_export)(launch, wave, 0, float_bits(1), q, color);
        const quad_f32 kept = (quad_f32)color[3] * (float)samples;
        for (uint32_t sample = 0; sample < samples; sample++)
            alive[sample] &=
                ~((uint64_t)quad_mask_bits(~(kept >= (float)sample + 0.5f)) << 4 * q & sent);
    }
}

static void find_survivors(const struct launch *launch, const struct wave *wave,
                           uint64_t alive[MAX_SAMPLES])
{
    const struct pixel_plan *pixel = &launch->plan->pixel;
    const bool masked = pixel->obeys_valid_mask && wave->exports.has_valid_mask;
    for (uint32_t sample = 0; sample < pixel->samples; sample++) {
        uint64_t lanes = pixel->samples == 1 ? launch->exec : 0;
        for (uint32_t q = 0; pixel->samples > 1 && q < launch->pixel.quad_count; q++)
            lanes |= (uint64_t)nibble_at(launch->pixel.quads[q].alive, sample) << 4 * q;
        alive[sample] = masked ? lanes & wave->exports.valid_lanes : lanes;
    }
    if (pixel->exports_mask)
        apply_sample_mask(launch, wave, alive);
    if (pixel->alpha_to_coverage)
        apply_alpha_to_coverage(launch, wave, alive);
}

static bool tests_late(const struct depth_plan *depth)
{
    return depth->order == DEPTH_LATE || depth->order == DEPTH_REJECT_THEN_LATE;
}

static uint32_t test_quad_late(const struct launch *launch, const struct wave *wave, uint32_t q,
                               uint32_t sample, uint32_t pixels)
{
    const struct draw_plan *plan = launch->plan;
    const struct quad *quad = &launch->pixel.quads[q];
    const struct shape *shape = shape_of_quad(launch, quad);
    struct depth_test test = {
        {quad->x, quad->y, sample}, pixels, shape->primitive.front_facing, .writes = true};
    const quad_f32 z = plan->pixel.exports_depth ? exported_depth(launch, wave, q)
                                                 : depth_at(plan, shape, test.site);
    quad_i32 references;
    if (plan->pixel.exports_stencil) {
        const int32_t shift = export_format_is_compressed(z_format_of(launch)) ? 16 : 0;
        references = z_export_of_quad(wave, z_export(launch, wave, Z_STENCIL), q) >> shift;
        test.stencil_references = &references;
    }
    return test_depth_stencil(&plan->depth, &test, z);
}

/* Returns those of the lanes that pass. */
static uint64_t test_late(const struct launch *launch, const struct wave *wave, uint32_t sample,
                          uint64_t lanes)
{
    const struct draw_plan *plan = launch->plan;
    if (plan->depth.is_plain && plan->depth.view.texel_bytes == 4 && !plan->pixel.exports_depth &&
        !launch->pixel.overhangs && !is_observed(launch))
        return SIMD_NAME(test_wave_depth)(launch, sample, lanes);
    uint64_t passed = 0;
    FOR_EACH_BIT (lane, first_of_each_quad(lanes))
        passed |=
            (uint64_t)test_quad_late(launch, wave, lane / 4, sample, bit_field(lanes, lane, 4))
            << lane;
    return passed;
}

/* Takes the samples of the `chosen` lanes that fail out of `alive`. */
static void write_lanes(const struct launch *launch, const struct wave *wave, uint64_t chosen,
                        uint64_t alive[MAX_SAMPLES])
{
    const struct draw_plan *plan = launch->plan;
    for (uint32_t sample = 0; sample < plan->pixel.samples; sample++) {
        uint64_t lanes = alive[sample] & chosen;
        if (lanes && tests_late(&plan->depth))
            lanes = test_late(launch, wave, sample, lanes);
        alive[sample] &= lanes | ~chosen;
        for (uint32_t i = 0; lanes && i < plan->pixel.color_count; i++)
            SIMD_NAME(write_color)(launch, wave, &plan->pixel.colors[i], sample, lanes);
    }
}

static uint32_t samples_of_quad(const struct launch *launch, const uint64_t alive[MAX_SAMPLES],
                                uint32_t q)
{
    uint32_t samples = 0;
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++)
        samples |= bit_field(alive[sample], 4 * q, 4) << 4 * sample;
    return samples;
}

static void note_exports(const struct launch *launch, const struct wave *wave, uint32_t q,
                         struct fragment_report reports[4])
{
    const struct pixel_plan *plan = &launch->plan->pixel;
    for (uint32_t pixel = 0; pixel < 4; pixel++) {
        reports[pixel].launch = launch;
        reports[pixel].wave = wave;
        reports[pixel].lane = 4 * q + pixel;
        if (plan->exports_depth && launch->plan->depth.order != DEPTH_EARLY)
            reports[pixel].depth = exported_depth(launch, wave, q)[pixel];
    }
    for (const struct color_plan *color = plan->colors; color < plan->colors + plan->color_count;
         color++) {
        quad_i32 exported[4];
        SIMD_NAME(read_color_export)
        (launch, wave, color->slot, format_one(color->format), q, exported);
        FOR_EACH_BIT (pixel,
                      bit_field(exported_lanes(wave, GCN_EXP_MRT0 + color->slot), 4 * q, 4)) {
            reports[pixel].color_targets |= 1u << color->target;
            for (uint32_t component = 0; component < 4; component++)
                reports[pixel].colors[color->target].exported[component] =
                    (uint32_t)exported[component][pixel];
        }
    }
}

static void write_observed_quad(const struct launch *launch, const struct wave *wave, uint32_t q,
                                uint64_t alive[MAX_SAMPLES])
{
    const struct draw_plan *plan = launch->plan;
    const struct quad *quad = &launch->pixel.quads[q];
    const uint32_t survived = samples_of_quad(launch, alive, q);
    struct fragment_report reports[4];
    struct depth_stencil_change late[4];
    begin_reports(plan, shape_of_quad(launch, quad), quad, &launch->pixel.early[4 * q], reports);
    note_exports(launch, wave, q, reports);

    note_stored_depth(plan, quad, BEFORE, late);
    note_stored_colors(plan, BEFORE, reports);
    write_lanes(launch, wave, UINT64_C(0xf) << 4 * q, alive);
    note_stored_depth(plan, quad, AFTER, late);
    note_stored_colors(plan, AFTER, reports);

    for (uint32_t pixel = 0; pixel < 4; pixel++)
        if (tests_late(&plan->depth) && reports[pixel].launched)
            reports[pixel].stored = late[pixel];
    send_reports(plan, survived, samples_of_quad(launch, alive, q), reports);
}

static void count_passed_samples(const struct launch *launch, const uint64_t alive[MAX_SAMPLES])
{
    const struct pixel_plan *plan = &launch->plan->pixel;
    uint64_t *passed = &launch->worker->counters.samples_passed;
    if (plan->counts_before_shader)
        for (uint32_t q = 0; q < launch->pixel.quad_count; q++)
            *passed += count_bits(launch->pixel.quads[q].alive);
    else
        for (uint32_t sample = 0; sample < plan->samples; sample++)
            *passed += count_bits(alive[sample]);
}

void SIMD_NAME(retire_pixel_wave)(const struct launch *launch, const struct wave *wave)
{
    uint64_t alive[MAX_SAMPLES] = {0};
    find_survivors(launch, wave, alive);
    if (!is_observed(launch))
        write_lanes(launch, wave, WAVE_ALL_LANES, alive);
    else
        for (uint32_t q = 0; q < launch->pixel.quad_count; q++)
            write_observed_quad(launch, wave, q, alive);
    count_passed_samples(launch, alive);
}
