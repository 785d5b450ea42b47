/* Builds the fragment observer's reports. */
#ifndef GCNSIM_SIM_PIPELINE_REPORT_H
#define GCNSIM_SIM_PIPELINE_REPORT_H

#include "sim/pipeline/machine.h"

static inline bool is_observed(const struct launch *launch)
{
    const struct gpu *gpu = launch->plan->gpu;
    const struct gpu_hooks *hooks = &gpu->hooks;
    return gpu->fragment_observers &&
           (!hooks->reports_one_tile ||
            launch->id.group == hooks->y / TILE_SIZE * gpu->tiling.columns + hooks->x / TILE_SIZE);
}

enum moment { BEFORE, AFTER };

/* Notes what the depth surface holds under the pixels of a quad. */
void note_stored_depth(const struct draw_plan *plan, const struct quad *quad, enum moment moment,
                       struct depth_stencil_change changes[4]);

/* The same for the colour targets in each report. */
void note_stored_colors(const struct draw_plan *plan, enum moment moment,
                        struct fragment_report reports[4]);

/* Fills in all that the rasteriser knows of a quad. */
void begin_reports(const struct draw_plan *plan, const struct shape *shape, const struct quad *quad,
                   const struct depth_stencil_change early[4], struct fragment_report reports[4]);

/* `survived` and `written` are sets of the quad's samples. */
void send_reports(const struct draw_plan *plan, uint32_t survived, uint32_t written,
                  struct fragment_report reports[4]);

#endif
