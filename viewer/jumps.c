/* A jump changes the image, the draw and the pixel at once. */
#include "viewer/jumps.h"

#include <string.h>

#include "viewer/viewer.h"

static void go_to_place(struct viewer *viewer, struct place place)
{
    viewer->plane = place.plane;
    viewer->last_draw = place.last_draw;
    select_pixel(viewer, place.x, place.y);
}

/* A run can stop only after a draw. So it stops before the read, unless a clear or a copy that
 * follows the previous draw may have written the texel. */
static uint32_t last_draw_for(const struct viewer *viewer, const struct gcnsim_source *source)
{
    const struct gcnsim_inspection *history = source->history;
    const bool was_drawn = history && source->draw &&
                           (!history->change_count ||
                            history->changes[history->change_count - 1]->draw < source->draw);
    if (was_drawn)
        return source->draw - 1;
    return source->draw < viewer->draw_count ? source->draw : GCNSIM_NONE;
}

void jump_to_source(struct viewer *viewer, uint32_t entry)
{
    const struct trail *trail = pixel_trail(viewer);
    const struct gcnsim_source *source = entry < trail->count ? trail->entries[entry].source : NULL;
    const uint32_t plane =
        source ? plane_of_view(viewer->results[JOB_FRAME], &source->view) : GCNSIM_NONE;
    if (plane == GCNSIM_NONE)
        return;
    struct jumps *jumps = &viewer->jumps;
    if (jumps->count == MAX_JUMPS)
        memmove(jumps->origins, jumps->origins + 1, --jumps->count * sizeof *jumps->origins);
    const struct order *order = &viewer->results[JOB_PIXEL]->order;
    jumps->origins[jumps->count++] =
        (struct place){order->plane, order->last_draw, order->x, order->y};
    go_to_place(viewer, (struct place){plane, last_draw_for(viewer, source), source->x, source->y});
}

void jump_to_first_source(struct viewer *viewer)
{
    const struct trail *trail = pixel_trail(viewer);
    uint32_t entry = 0;
    while (entry < trail->count && !trail->entries[entry].source)
        entry++;
    jump_to_source(viewer, entry);
}

void jump_back(struct viewer *viewer)
{
    if (viewer->jumps.count)
        go_to_place(viewer, viewer->jumps.origins[--viewer->jumps.count]);
}
