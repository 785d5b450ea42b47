/* Colours are converted for a whole wave at a time, and one report is filled in again for each
 * fragment. */
#include "sim/pipeline/report.h"

#include "sim/memory/lanes.h"
#include "sim/pipeline/shape.h"
#include "sim/pipeline/surface.h"

static bool is_on_screen(const struct draw_plan *plan, uint32_t x, uint32_t y)
{
    return x < plan->draw.framebuffer->width && y < plan->draw.framebuffer->height;
}

static struct quad quad_of(const struct launch *launch, uint32_t q)
{
    const struct pixel_launch *pixel = &launch->pixel;
    const uint32_t samples = launch->plan->pixel.samples;
    return (struct quad){x_of_lane(pixel, 4 * q), y_of_lane(pixel, 4 * q), pixel->own_samples[q],
                         samples_of_quad(pixel->covered, samples, q),
                         samples_of_quad(pixel->alive, samples, q)};
}

static uint32_t covered_samples(const struct draw_plan *plan, const struct quad *quad,
                                uint32_t pixel)
{
    const uint32_t covered = samples_of_pixel(quad->covered, pixel);
    return plan->pixel.shades_per_sample ? covered & 1u << quad->sample : covered;
}

static uint32_t shown_sample(const struct draw_plan *plan, const struct quad *quad, uint32_t pixel)
{
    const uint32_t covered = covered_samples(plan, quad, pixel);
    return covered ? lowest_bit(covered) : quad->sample;
}

void SIMD_NAME(note_stored_depth)(const struct draw_plan *plan, const struct quad *quad,
                                  enum moment moment, struct depth_stencil_change changes[4])
{
    for (uint32_t pixel = 0; pixel < 4; pixel++) {
        const uint32_t x = quad->x + pixel % 2, y = quad->y + pixel / 2;
        struct depth_stencil_value value = {0};
        if (plan->depth.view.data && is_on_screen(plan, x, y))
            value = depth_stencil_from_texel(
                &plan->depth, texel_at(&plan->depth.view, x, y, shown_sample(plan, quad, pixel)));
        *(moment == BEFORE ? &changes[pixel].before : &changes[pixel].after) = value;
    }
}

/* Fills in all that the rasteriser knows of a pixel. */
static void describe_pixel(const struct draw_plan *plan, const struct shape *shape,
                           const struct quad *quad, uint32_t pixel, struct fragment_report *report)
{
    report->primitive = &shape->primitive;
    report->x = quad->x + pixel % 2;
    report->y = quad->y + pixel / 2;
    report->sample = shown_sample(plan, quad, pixel);
    report->covered = (uint8_t)covered_samples(plan, quad, pixel);
    report->launched = (uint8_t)samples_of_pixel(quad->alive, pixel);
    report->depth =
        depth_at(plan, shape, (struct quad_site){quad->x, quad->y, report->sample})[pixel];
}

static void send(const struct draw_plan *plan, struct fragment_report *report)
{
    const struct gpu_hooks *hooks = &plan->gpu->hooks;
    report->fate = !report->covered    ? FRAGMENT_UNCOVERED
                   : !report->launched ? FRAGMENT_FAILED_EARLY
                   : !report->survived ? FRAGMENT_KILLED
                   : !report->written  ? FRAGMENT_FAILED_LATE
                                       : FRAGMENT_WRITTEN;
    if (is_on_screen(plan, report->x, report->y))
        FOR_EACH_BIT (i, plan->gpu->fragment_observers)
            hooks->observers[i].fragment(hooks->observers[i].context, report);
}

void SIMD_NAME(report_unshaded_quad)(const struct draw_plan *plan, const struct shape *shape,
                                     const struct quad *quad,
                                     const struct depth_stencil_change early[4])
{
    struct fragment_report report = {.draw = &plan->draw, .depth_order = plan->depth.order};
    for (uint32_t pixel = 0; pixel < 4; pixel++) {
        describe_pixel(plan, shape, quad, pixel, &report);
        report.survived = report.written = report.launched;
        report.stored = early[pixel];
        if (report.covered)
            send(plan, &report);
    }
}

static void note_stored_colors(const struct wave_report *report, const struct color_plan *color,
                               lane_values colors[4])
{
    const struct launch *launch = report->launch;
    const uint32_t bytes = color->view.texel_bytes;
    lane_values words[4];
    memset(words, 0, divide_up(bytes, 4) * sizeof *words);
    FOR_EACH_BIT (lane, report->lanes) {
        const struct quad quad = quad_of(launch, lane / 4);
        const uint32_t x = quad.x + lane % 2, y = quad.y + lane / 2 % 2;
        if (!is_on_screen(launch->plan, x, y))
            continue;
        const uint8_t *texel =
            texel_at(&color->view, x, y, shown_sample(launch->plan, &quad, lane % 4));
        for (uint32_t word = 0; 4 * word < bytes; word++)
            words[word][lane] = read_bytes(texel + 4 * word, bytes);
    }
    const struct texel_codec codec = texel_codec_of(color->format);
    uint32_t *const components[] = {colors[0], colors[1], colors[2], colors[3]};
    const enum swizzle *swizzle = launch->draw->framebuffer->colors[color->target].swizzle;
    SIMD_NAME(texels_decode)(&codec, swizzle, words, report->lanes, components);
}

static void note_late_depth(struct wave_report *report, enum moment moment)
{
    const struct launch *launch = report->launch;
    FOR_EACH_BIT (lane, tests_late(&launch->plan->depth) ? first_of_each_quad(report->lanes) : 0) {
        const struct quad quad = quad_of(launch, lane / 4);
        SIMD_NAME(note_stored_depth)(launch->plan, &quad, moment, &report->late[lane]);
    }
}

void SIMD_NAME(begin_wave_report)(struct wave_report *report, const struct launch *launch,
                                  const struct wave *wave, uint64_t lanes)
{
    report->launch = launch;
    report->wave = wave;
    report->lanes = lanes;
    note_late_depth(report, BEFORE);
    for (uint32_t i = 0; i < launch->plan->pixel.color_count; i++)
        note_stored_colors(report, &launch->plan->pixel.colors[i], report->before[i]);
}

/* The rest of a color_report, for each lane. */
struct color_lanes {
    struct rgba_lanes exported;
    lane_values after[4];
};

static void describe_colors(const struct wave_report *of_wave, const struct color_lanes *colors,
                            struct fragment_report *report)
{
    const struct pixel_plan *plan = &report->launch->plan->pixel;
    const uint32_t lane = report->lane;
    report->color_targets = 0;
    for (uint32_t i = 0; i < plan->color_count; i++) {
        const struct color_plan *color = &plan->colors[i];
        const bool was_sent = exported_lanes(report->wave, GCN_EXP_MRT0 + color->slot) >> lane & 1;
        struct color_report *values = &report->colors[color->target];
        report->color_targets |= (uint32_t)was_sent << color->target;
        for (uint32_t component = 0; component < 4; component++) {
            values->exported[component] =
                was_sent ? colors[i].exported.components[component][lane] : 0;
            values->before[component] = of_wave->before[i][component][lane];
            values->after[component] = colors[i].after[component][lane];
        }
    }
}

void SIMD_NAME(send_wave_report)(struct wave_report *report, const uint64_t survived[MAX_SAMPLES],
                                 const uint64_t written[MAX_SAMPLES])
{
    const struct launch *launch = report->launch;
    const struct draw_plan *plan = launch->plan;
    struct color_lanes colors[MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < plan->pixel.color_count; i++) {
        const struct color_plan *color = &plan->pixel.colors[i];
        const uint32_t one = format_one(color->format);
        SIMD_NAME(read_color_export)(launch, report->wave, color->slot, one, &colors[i].exported);
        note_stored_colors(report, color, colors[i].after);
    }
    note_late_depth(report, AFTER);
    const bool uses_exported_depth = plan->pixel.exports_depth && plan->depth.order != DEPTH_EARLY;
    lane_values exported_depths;
    if (uses_exported_depth)
        SIMD_NAME(read_z_export)(launch, report->wave, Z_DEPTH, exported_depths);

    struct fragment_report fragment = {.draw = &plan->draw,
                                       .launch = launch,
                                       .wave = report->wave,
                                       .depth_order = plan->depth.order};
    FOR_EACH_BIT (lane, report->lanes) {
        const struct quad quad = quad_of(launch, lane / 4);
        describe_pixel(plan, shape_of_quad(&launch->pixel, lane / 4), &quad, lane % 4, &fragment);
        fragment.lane = lane;
        fragment.survived = (uint8_t)samples_of_lane(survived, lane);
        fragment.written = (uint8_t)samples_of_lane(written, lane);
        fragment.stored = tests_late(&plan->depth) && fragment.launched ? report->late[lane]
                                                                        : launch->pixel.early[lane];
        if (uses_exported_depth)
            fragment.depth = float_from_bits(exported_depths[lane]);
        describe_colors(report, colors, &fragment);
        send(plan, &fragment);
    }
}
