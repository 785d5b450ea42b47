/* The edges of a surface, where a quad or a block cannot be taken whole. */
#include "sim/pipeline/texels.h"

#include "sim/pipeline/shape.h"

void SIMD_NAME(copy_square)(struct square_copy *copy, const struct surface_view *view,
                            uint8_t *corner, uint32_t x, uint32_t y, uint32_t side)
{
    copy->corner = corner;
    copy->row_pitch = view->row_pitch;
    copy->copy_pitch = side * view->texel_bytes;
    copy->rows = MIN(side, view->height - y);
    copy->row_bytes = MIN(side, view->width - x) * view->texel_bytes;
    memset(copy->texels, 0, side * copy->copy_pitch);
    for (uint32_t row = 0; row < copy->rows; row++)
        memcpy(copy->texels + row * copy->copy_pitch, copy->corner + row * copy->row_pitch,
               copy->row_bytes);
}

void SIMD_NAME(put_square_back)(const struct square_copy *copy)
{
    for (uint32_t row = 0; row < copy->rows; row++)
        memcpy(copy->corner + row * copy->row_pitch, copy->texels + row * copy->copy_pitch,
               copy->row_bytes);
}

static bool any_overhangs(const struct pixel_launch *pixel, const struct surface_view *view)
{
    bool overhangs = false;
    for (uint32_t q = 0; q < pixel->quad_count; q++)
        overhangs |= x_of_lane(pixel, 4 * q + 3) >= view->width ||
                     y_of_lane(pixel, 4 * q + 3) >= view->height;
    return overhangs;
}

/* If one does, the writer gets a copy of each quad in turn. */
uint64_t SIMD_NAME(walk_overhanging_quads)(const struct pixel_launch *pixel,
                                           const struct surface_view *view,
                                           const struct quad_walk *walk, quad_writer *writer,
                                           const void *job)
{
    static const uint32_t at_origin[WAVE_QUADS];
    if (!any_overhangs(pixel, view))
        return writer(job, walk);
    uint64_t result = 0;
    FOR_EACH_BIT (lane, first_of_each_quad(walk->lanes)) {
        struct square_copy copy;
        SIMD_NAME(copy_square)
        (&copy, view, walk->texels + walk->offsets[lane / 4], x_of_lane(pixel, lane),
         y_of_lane(pixel, lane), 2);
        result |= writer(job, &(struct quad_walk){copy.texels, at_origin, copy.copy_pitch,
                                                  walk->lanes & UINT64_C(0xf) << lane});
        SIMD_NAME(put_square_back)(&copy);
    }
    return result;
}
