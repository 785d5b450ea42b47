#include "sim/pipeline/report.h"

#include "sim/pipeline/surface.h"

static bool is_on_screen(const struct draw_plan *plan, uint32_t x, uint32_t y)
{
    return x < plan->draw.framebuffer->width && y < plan->draw.framebuffer->height;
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

void note_stored_depth(const struct draw_plan *plan, const struct quad *quad, enum moment moment,
                       struct depth_stencil_change changes[4])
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

void note_stored_colors(const struct draw_plan *plan, enum moment moment,
                        struct fragment_report reports[4])
{
    for (struct fragment_report *report = reports; report < reports + 4; report++)
        for (uint32_t i = 0; i < plan->pixel.color_count; i++) {
            const struct color_plan *color = &plan->pixel.colors[i];
            struct color_report *values = &report->colors[color->target];
            if (is_on_screen(plan, report->x, report->y))
                color_from_texel(&plan->draw.framebuffer->colors[color->target],
                                 texel_at(&color->view, report->x, report->y, report->sample),
                                 moment == BEFORE ? values->before : values->after);
        }
}

void begin_reports(const struct draw_plan *plan, const struct shape *shape, const struct quad *quad,
                   const struct depth_stencil_change early[4], struct fragment_report reports[4])
{
    for (uint32_t pixel = 0; pixel < 4; pixel++) {
        const uint32_t sample = shown_sample(plan, quad, pixel);
        reports[pixel] = (struct fragment_report){
            .draw = &plan->draw,
            .primitive = &shape->primitive,
            .x = quad->x + pixel % 2,
            .y = quad->y + pixel / 2,
            .sample = sample,
            .covered = (uint8_t)covered_samples(plan, quad, pixel),
            .launched = (uint8_t)samples_of_pixel(quad->alive, pixel),
            .depth_order = plan->depth.order,
            .depth = depth_at(plan, shape, (struct quad_site){quad->x, quad->y, sample})[pixel],
            .stored = early[pixel],
        };
    }
}

void send_reports(const struct draw_plan *plan, uint32_t survived, uint32_t written,
                  struct fragment_report reports[4])
{
    const struct gpu_hooks *hooks = &plan->gpu->hooks;
    for (uint32_t pixel = 0; pixel < 4; pixel++) {
        struct fragment_report *report = &reports[pixel];
        report->survived = (uint8_t)samples_of_pixel(survived, pixel);
        report->written = (uint8_t)samples_of_pixel(written, pixel);
        report->fate = !report->covered    ? FRAGMENT_UNCOVERED
                       : !report->launched ? FRAGMENT_FAILED_EARLY
                       : !report->survived ? FRAGMENT_KILLED
                       : !report->written  ? FRAGMENT_FAILED_LATE
                                           : FRAGMENT_WRITTEN;
        if (!(report->covered || report->launch) || !is_on_screen(plan, report->x, report->y))
            continue;
        FOR_EACH_BIT (i, plan->gpu->fragment_observers)
            hooks->observers[i].fragment(hooks->observers[i].context, report);
    }
}
