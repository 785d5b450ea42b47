/* The three kinds of line of the Vulkan specification.
 *
 * A line passes through a pixel's diamond exactly where it crosses the diagonal that lies along its
 * minor axis. So a Bresenham line has the long sides of a parallelogram, on which the top-left rule
 * breaks ties as the specification's perturbation does. Only its ends need the diamonds. */
#include "sim/pipeline/line.h"

/* Along the major axis, the first pixel whose diamond the line has yet to leave at this point. The
 * point lies a hair to the left of its coordinates, and a far finer hair above them. */
static int32_t next_to_leave(struct corner point, bool x_major, bool forwards)
{
    const int32_t column = (point.x - 1) >> SUBPIXEL_BITS, row = (point.y - 1) >> SUBPIXEL_BITS;
    const int32_t x = point.x - column * SUBPIXELS - SUBPIXELS / 2;
    const int32_t y = point.y - row * SUBPIXELS - SUBPIXELS / 2;
    const bool is_inside = MAX(x, -x) + MAX(y, -y) - (x > 0) < SUBPIXELS / 2;
    const bool is_past_centre = ((x_major ? x : y) > 0) == forwards;
    const int32_t pixel = x_major ? column : row;
    return is_inside || !is_past_centre ? pixel : pixel + (forwards ? 1 : -1);
}

/* A wide line is the thin one along its top or left side, repeated across the minor axis. */
static void apply_diamond_exit(struct corner from, struct corner to, int32_t width,
                               struct line *line)
{
    const bool x_major = line->along_x != 0, forwards = line->along_x + line->along_y > 0;
    const int32_t shift = (width - 1) * SUBPIXELS / 2;
    const int32_t x = x_major ? 0 : shift, y = x_major ? shift : 0;
    const int32_t first = next_to_leave((struct corner){from.x - x, from.y - y}, x_major, forwards);
    const int32_t end = next_to_leave((struct corner){to.x - x, to.y - y}, x_major, forwards);
    const int32_t low = forwards ? first : end + 1, high = forwards ? end - 1 : first;
    const int32_t margin = width / 2 + 1;
    line->ends_at_pixels = true;
    line->pixels = x_major ? (struct box){low, (MIN(from.y, to.y) >> SUBPIXEL_BITS) - margin, high,
                                          (MAX(from.y, to.y) >> SUBPIXEL_BITS) + margin}
                           : (struct box){(MIN(from.x, to.x) >> SUBPIXEL_BITS) - margin, low,
                                          (MAX(from.x, to.x) >> SUBPIXEL_BITS) + margin, high};
    *(x_major ? &line->ruler.start.x : &line->ruler.start.y) = (first + !forwards) * SUBPIXELS;
    line->steps = high - low + 1;
}

bool line_between(const struct draw_plan *plan, struct corner from, struct corner to,
                  struct line *line)
{
    const struct raster_state *raster = &plan->draw.state->raster;
    const bool is_rectangle = raster->line_mode == LINES_RECTANGULAR ||
                              (raster->line_mode == LINES_DEFAULT && plan->pixel.samples > 1);
    double along_x = to.x - from.x, along_y = to.y - from.y;
    if (!is_rectangle) /* it then has as many pixels in each column, or in each row */
        *(fabs(along_x) >= fabs(along_y) ? &along_y : &along_x) = 0;
    const double length = sqrt(along_x * along_x + along_y * along_y);
    if (length == 0)
        return false;

    double half_width = half_of_size(raster->line_width);
    const int32_t whole_width = MAX((int32_t)lround(2 * half_width / SUBPIXELS), 1);
    if (raster->line_mode == LINES_BRESENHAM)
        half_width = whole_width * SUBPIXELS / 2.0;
    const double reach = half_width / length;
    const int32_t x = (int32_t)lrint(along_y * reach), y = (int32_t)lrint(-along_x * reach);
    *line = (struct line){
        .corners = {{from.x + x, from.y + y},
                    {to.x + x, to.y + y},
                    {to.x - x, to.y - y},
                    {from.x - x, from.y - y}},
        .along_x = along_x,
        .along_y = along_y,
        .ruler = {from, along_x / length / SUBPIXELS, along_y / length / SUBPIXELS},
        .steps = length / SUBPIXELS,
    };
    if (raster->line_mode == LINES_BRESENHAM)
        apply_diamond_exit(from, to, whole_width, line);
    return true;
}

static uint64_t stipple_block(const struct draw_plan *plan, const struct shape *shape, int32_t x,
                              int32_t y, uint32_t sample, uint64_t covered)
{
    const struct raster_state *raster = &plan->draw.state->raster;
    const struct stipple_ruler *ruler = &((const struct ruled_shape *)shape)->ruler;
    const struct sample_offset offset = plan->pixel.sample_offsets[sample];
    const int32_t left = x * SUBPIXELS + SUBPIXELS / 2 + offset.x - ruler->start.x;
    const int32_t top = y * SUBPIXELS + SUBPIXELS / 2 + offset.y - ruler->start.y;
    uint64_t drawn = 0;
    FOR_EACH_BIT (pixel, covered) {
        const int32_t column = (int32_t)COLUMN_IN_BLOCK(pixel), row = (int32_t)ROW_IN_BLOCK(pixel);
        const double steps =
            ruler->per_x * (left + column * SUBPIXELS) + ruler->per_y * (top + row * SUBPIXELS);
        const uint64_t count = (uint64_t)(ruler->first + MAX(steps, 0));
        drawn |= (uint64_t)(raster->stipple_pattern >> count / raster->stipple_factor % 16 & 1)
                 << pixel;
    }
    return drawn;
}

void stipple_blocks(const struct draw_plan *plan, const struct shape *shape,
                    struct block_grid *grid)
{
    for (uint32_t sample = 0; sample < plan->pixel.samples; sample++)
        FOR_EACH_BIT (block, grid->blocks)
            grid->covered[sample][block] =
                stipple_block(plan, shape, block_left(grid, block), block_top(grid, block), sample,
                              grid->covered[sample][block]);
}
