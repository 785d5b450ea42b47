/* The geometry of lines: where each kind lies on the screen, and its stipple. */
#ifndef GCNSIM_SIM_PIPELINE_LINE_H
#define GCNSIM_SIM_PIPELINE_LINE_H

#include "sim/pipeline/block.h"
#include "sim/pipeline/shape.h"

/* Counts the steps of a stipple along a line. Places are in 1/256 pixel. */
struct stipple_ruler {
    struct corner start;
    double per_x, per_y;
    double first; /* the count at `start` */
};

/* Every shape of a stippled line is one of these. */
struct ruled_shape {
    struct shape shape;
    struct stipple_ruler ruler;
};

struct line {
    struct corner corners[4]; /* clockwise; the first side and the third are the long ones */
    double along_x, along_y;  /* from the first end to the second, as interpolation sees it */

    /* A Bresenham line ends at these pixels, and not at its short sides. */
    bool ends_at_pixels;
    struct box pixels;

    struct stipple_ruler ruler;
    double steps; /* of its stipple */
};

/* False for a line that has no length. */
bool line_between(const struct draw_plan *plan, struct corner from, struct corner to,
                  struct line *line);

/* Leaves only the samples that are drawn covered. */
void stipple_blocks(const struct draw_plan *plan, const struct shape *shape,
                    struct block_grid *grid);

#endif
