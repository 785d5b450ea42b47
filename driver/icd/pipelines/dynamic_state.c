#include "driver/icd/pipelines/dynamic_state.h"

#include <stddef.h>

#include "base/bits.h"

#define PART(state, member)                                                \
    {                                                                      \
        VK_DYNAMIC_STATE_##state, offsetof(struct graphics_state, member), \
            sizeof(((struct graphics_state *)0)->member)                   \
    }

/* A state's bits are the numbers of its rows. */
static const struct {
    VkDynamicState state;
    uint16_t offset, size;
} parts[] = {
    PART(VIEWPORT, raster.viewport),
    PART(SCISSOR, raster.scissor),
    PART(LINE_WIDTH, raster.line_width),
    PART(LINE_STIPPLE_EXT, raster.stipple_factor),
    PART(LINE_STIPPLE_EXT, raster.stipple_pattern),
    PART(DEPTH_BIAS, raster.depth_bias_constant),
    PART(DEPTH_BIAS, raster.depth_bias_slope),
    PART(DEPTH_BIAS, raster.depth_bias_clamp),
    PART(BLEND_CONSTANTS, blend_constant),
    PART(DEPTH_BOUNDS, depth.min_bound),
    PART(DEPTH_BOUNDS, depth.max_bound),
    PART(STENCIL_COMPARE_MASK, stencil.front.compare_mask),
    PART(STENCIL_COMPARE_MASK, stencil.back.compare_mask),
    PART(STENCIL_WRITE_MASK, stencil.front.write_mask),
    PART(STENCIL_WRITE_MASK, stencil.back.write_mask),
    PART(STENCIL_REFERENCE, stencil.front.reference),
    PART(STENCIL_REFERENCE, stencil.back.reference),
};

_Static_assert(COUNT_OF(parts) <= 32, "each row needs a bit");

uint32_t icd_dynamic_state_bits(VkDynamicState state)
{
    uint32_t bits = 0;
    for (uint32_t row = 0; row < COUNT_OF(parts); row++)
        bits |= (uint32_t)(parts[row].state == state) << row;
    return bits;
}

void icd_apply_dynamic_states(struct graphics_state *to, const struct graphics_state *from,
                              uint32_t bits)
{
    FOR_EACH_BIT (row, bits)
        memcpy((char *)to + parts[row].offset, (const char *)from + parts[row].offset,
               parts[row].size);
}

struct viewport icd_viewport_of(const VkViewport *viewport)
{
    return (struct viewport){viewport->x,      viewport->y,        viewport->width,
                             viewport->height, viewport->minDepth, viewport->maxDepth};
}

/* Vulkan forbids a negative offset. What lies left of or above the framebuffer is cut off. */
struct rectangle icd_rectangle_of(const VkRect2D *rectangle)
{
    const int64_t left = MAX(rectangle->offset.x, 0), top = MAX(rectangle->offset.y, 0);
    const int64_t right = (int64_t)rectangle->offset.x + rectangle->extent.width;
    const int64_t bottom = (int64_t)rectangle->offset.y + rectangle->extent.height;
    return (struct rectangle){(uint32_t)left, (uint32_t)top,
                              (uint32_t)(CLAMP(right, left, INT32_MAX) - left),
                              (uint32_t)(CLAMP(bottom, top, INT32_MAX) - top)};
}
