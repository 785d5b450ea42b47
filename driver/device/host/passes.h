/* Render passes and framebuffers, each with one subpass. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_PASSES_H
#define GCNSIM_DRIVER_DEVICE_HOST_PASSES_H

#include "driver/device/host/memory.h"

enum { MAX_PASS_INPUTS = 16, MAX_PASS_ATTACHMENTS = MAX_COLOR_TARGETS + 1 + MAX_PASS_INPUTS };

/* Which attachment has each role; VK_ATTACHMENT_UNUSED for none. */
struct pass_roles {
    uint32_t colors[MAX_COLOR_TARGETS], color_count;
    uint32_t inputs[MAX_PASS_INPUTS], input_count;
    uint32_t depth_stencil;
    uint32_t resolve; /* of a pass with one colour */
    uint32_t view_mask;
    VkBool32 is_read_by_shaders; /* some attachment is, which must happen before it is stored */
};

struct pass_attachment {
    struct image_view view;
    VkImageUsageFlags usage;  /* of the first role that it has */
    bool is_fed_back;         /* it is drawn to, and is an input as well */
    uint32_t cleared_aspects; /* as the pass begins */
    struct clear_value clear;
};

struct pass {
    struct pass_roles roles;
    uint32_t width, height, layers, samples;
    VkRect2D area;
    uint32_t attachment_count;
    struct pass_attachment attachments[MAX_PASS_ATTACHMENTS];
};

void pass_describe(struct pass *pass, const struct render_targets *targets);
void pass_add_input(struct host *host, struct pass *pass, uint32_t index,
                    const struct image_view *view);

/* Whether a command of one could run in the other. */
bool pass_matches(const struct pass *a, const struct pass *b);
bool pass_has_feedback(const struct pass *pass);
VkRect2D pass_clip(const struct pass *pass, const struct rectangle *area);

/* Makes a clear part of beginning the pass, if it covers all of its attachment. */
bool pass_absorb_clear(struct pass *pass, const struct attachment_clear *clear);

/* One for each attachment, in order. */
struct use pass_use(struct host *host, const struct pass *pass, uint32_t attachment);

/* One that pipelines for this pass can be made against. */
VkRenderPass pass_compatible(struct host *host, const struct pass *pass);

/* Its uses must have been prepared. */
void pass_begin(struct host *host, const struct pass *pass);
void pass_record_clear(struct host *host, const struct pass *pass,
                       const struct attachment_clear *clear);
void pass_end(struct host *host, const struct pass *pass);

/* Only a pass can resolve in a format that is not the images' own. */
void pass_resolve(struct host *host, const struct image_transfer *transfer,
                  const struct pixel_format *format);

VkClearValue pass_clear_value(struct host *host, const struct clear_value *value, uint32_t aspects);

#endif
