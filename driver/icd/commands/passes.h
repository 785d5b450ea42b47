/* A render pass as it is recorded. Each subpass becomes its render targets, a clear of each
 * attachment that it is the first to use, its own commands, and its resolves. */
#ifndef GCNSIM_DRIVER_ICD_COMMANDS_PASSES_H
#define GCNSIM_DRIVER_ICD_COMMANDS_PASSES_H

#include "driver/icd/render_pass.h"

/* All zero outside a render pass. A secondary command buffer knows only the first two. */
struct icd_pass_state {
    const struct icd_render_pass *pass;
    const struct icd_subpass *subpass;

    const struct icd_framebuffer *framebuffer;
    const VkImageView *views;
    const VkClearValue *clear_values;
    uint32_t clear_value_count;
    struct rectangle area;
};

void icd_continue_pass(struct icd_pass_state *state, const VkCommandBufferInheritanceInfo *info);

#endif
