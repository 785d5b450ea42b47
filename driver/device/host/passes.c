/* Attachments are loaded or cleared, and always stored. A pass leaves their layouts alone, so the
 * barriers around it are all the synchronisation that it needs. */
#include "driver/device/host/passes.h"

#include "driver/device/host/formats.h"
#include "driver/device/host/forms.h"
#include "driver/device/host/views.h"

static bool is_same_place(const struct image_view *a, const struct image_view *b)
{
    return a->image == b->image && a->format.vulkan == b->format.vulkan &&
           a->base_level == b->base_level && a->base_layer == b->base_layer &&
           a->layers == b->layers;
}

static uint32_t attach(struct pass *pass, const struct image_view *view, VkImageUsageFlags usage)
{
    if (!view)
        return VK_ATTACHMENT_UNUSED;
    struct pass_attachment *attachment = &pass->attachments[pass->attachment_count];
    *attachment = (struct pass_attachment){.view = *view, .usage = usage};
    attachment->view.dimension = view->image->dimension == IMAGE_1D ? IMAGE_1D : IMAGE_2D;
    attachment->view.is_arrayed = view->layers > 1;
    attachment->view.aspects = aspects_of(&view->format);
    attachment->view.levels = 1;
    if (!pass->roles.view_mask)
        pass->layers = pass->attachment_count ? MIN(pass->layers, view->layers) : view->layers;
    return pass->attachment_count++;
}

void pass_describe(struct pass *pass, const struct render_targets *targets)
{
    struct pass_roles *roles = &pass->roles;
    *roles = (struct pass_roles){.resolve = VK_ATTACHMENT_UNUSED, .view_mask = targets->view_mask};
    pass->width = targets->width;
    pass->height = targets->height;
    pass->layers = 1;
    pass->samples = targets->samples;
    pass->area = (VkRect2D){.extent = {targets->width, targets->height}};
    pass->attachment_count = 0;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        roles->colors[i] = attach(pass, targets->colors[i], VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        roles->color_count = targets->colors[i] ? i + 1 : roles->color_count;
    }
    roles->depth_stencil =
        attach(pass, targets->depth_stencil, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

void pass_add_input(struct host *host, struct pass *pass, uint32_t index,
                    const struct image_view *view)
{
    struct pass_roles *roles = &pass->roles;
    if (index >= MIN(MAX_PASS_INPUTS, host->limits->maxPerStageDescriptorInputAttachments))
        host_lacks(host, "input attachments with the index %u", index);
    while (roles->input_count <= index)
        roles->inputs[roles->input_count++] = VK_ATTACHMENT_UNUSED;
    uint32_t found = 0;
    while (found < pass->attachment_count && !is_same_place(&pass->attachments[found].view, view))
        found++;
    if (roles->inputs[index] != VK_ATTACHMENT_UNUSED && roles->inputs[index] != found)
        host_forbids(host, "two images as the input attachment with the index %u", index);
    if (found == pass->attachment_count)
        attach(pass, view, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    struct pass_attachment *attachment = &pass->attachments[found];
    attachment->is_fed_back = attachment->usage != VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    roles->inputs[index] = found;
}

bool pass_matches(const struct pass *a, const struct pass *b)
{
    if (memcmp(&a->roles, &b->roles, sizeof a->roles) != 0 || a->width != b->width ||
        a->height != b->height || a->samples != b->samples)
        return false;
    for (uint32_t i = 0; i < a->attachment_count; i++)
        if (!is_same_place(&a->attachments[i].view, &b->attachments[i].view))
            return false;
    return true;
}

bool pass_has_feedback(const struct pass *pass)
{
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        if (pass->attachments[i].is_fed_back)
            return true;
    return false;
}

static uint32_t cleared_attachment(const struct pass *pass, const struct attachment_clear *clear)
{
    return clear->aspects == ASPECT_COLOR ? pass->roles.colors[clear->color_target]
                                          : pass->roles.depth_stencil;
}

VkRect2D pass_clip(const struct pass *pass, const struct rectangle *area)
{
    const uint32_t x = MIN(area->x, pass->width), y = MIN(area->y, pass->height);
    return (VkRect2D){{(int32_t)x, (int32_t)y},
                      {MIN(area->width, pass->width - x), MIN(area->height, pass->height - y)}};
}

static VkClearRect cleared_part(const struct pass *pass, const struct attachment_clear *clear)
{
    if (pass->roles.view_mask)
        return (VkClearRect){pass_clip(pass, &clear->area), 0, 1};
    const uint32_t base_layer = MIN(clear->base_layer, pass->layers);
    return (VkClearRect){pass_clip(pass, &clear->area), base_layer,
                         MIN(clear->layers, pass->layers - base_layer)};
}

bool pass_absorb_clear(struct pass *pass, const struct attachment_clear *clear)
{
    const uint32_t index = cleared_attachment(pass, clear);
    const VkClearRect part = cleared_part(pass, clear);
    if (index == VK_ATTACHMENT_UNUSED || part.rect.extent.width < pass->width ||
        part.rect.extent.height < pass->height || part.layerCount < pass->layers)
        return false;
    struct pass_attachment *attachment = &pass->attachments[index];
    attachment->cleared_aspects |= clear->aspects & attachment->view.aspects;
    memcpy(attachment->clear.color, clear->value.color, sizeof clear->value.color);
    if (clear->aspects & ASPECT_DEPTH)
        attachment->clear.depth = clear->value.depth;
    if (clear->aspects & ASPECT_STENCIL)
        attachment->clear.stencil = clear->value.stencil;
    return true;
}

static VkImageLayout layout_for(const struct pass_attachment *attachment)
{
    if (attachment->is_fed_back)
        return VK_IMAGE_LAYOUT_GENERAL;
    switch (attachment->usage) {
    case VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT: return VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    case VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT: return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    default: return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    }
}

/* Storing counts as a write, even of an input. */
struct use pass_use(struct host *host, const struct pass *pass, uint32_t attachment)
{
    const struct pass_attachment *attached = &pass->attachments[attachment];
    const struct image_view *view = &attached->view;
    const struct image_layout *layout = &view->image->layout;
    const uint32_t layers =
        pass->roles.view_mask ? count_bits(pass->roles.view_mask) : pass->layers;
    struct use use = use_of_levels(host_image_of(host, view->image), view->base_level, 1,
                                   layout_for(attached), true);
    use.replaces = attached->cleared_aspects == view->aspects && layout->levels == 1 &&
                   layout->width == pass->width && layout->height == pass->height &&
                   layout->depth == layers;
    return use;
}

struct render_pass_key {
    struct pass_roles roles;
    uint32_t count;
    VkAttachmentDescription attachments[MAX_PASS_ATTACHMENTS];
};

static VkAttachmentReference reference_to(const struct render_pass_key *key, uint32_t index)
{
    return (VkAttachmentReference){index, index == VK_ATTACHMENT_UNUSED
                                              ? VK_IMAGE_LAYOUT_GENERAL
                                              : key->attachments[index].initialLayout};
}

/* From shaders' reads to the stores that end a pass. */
static VkSubpassDependency dependency_of(const struct pass_roles *roles)
{
    return (VkSubpassDependency){
        .srcStageMask = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dependencyFlags =
            VK_DEPENDENCY_BY_REGION_BIT | (roles->view_mask ? VK_DEPENDENCY_VIEW_LOCAL_BIT : 0u),
    };
}

static void create_render_pass(struct host *host, const struct render_pass_key *key,
                               VkRenderPass *handle)
{
    const struct pass_roles *roles = &key->roles;
    if (roles->color_count > host->limits->maxColorAttachments)
        host_lacks(host, "%u colour attachments", roles->color_count);
    VkAttachmentReference colors[MAX_COLOR_TARGETS], inputs[MAX_PASS_INPUTS];
    for (uint32_t i = 0; i < roles->color_count; i++)
        colors[i] = reference_to(key, roles->colors[i]);
    for (uint32_t i = 0; i < roles->input_count; i++)
        inputs[i] = reference_to(key, roles->inputs[i]);
    const VkAttachmentReference depth_stencil = reference_to(key, roles->depth_stencil);
    const VkAttachmentReference resolve = reference_to(key, roles->resolve);
    const VkSubpassDescription subpass = {
        .inputAttachmentCount = roles->input_count,
        .pInputAttachments = inputs,
        .colorAttachmentCount = roles->color_count,
        .pColorAttachments = colors,
        .pResolveAttachments = roles->resolve == VK_ATTACHMENT_UNUSED ? NULL : &resolve,
        .pDepthStencilAttachment = &depth_stencil,
    };
    const VkRenderPassMultiviewCreateInfo multiview = {
        CREATE_INFO(RENDER_PASS_MULTIVIEW), .subpassCount = 1, .pViewMasks = &roles->view_mask};
    const VkSubpassDependency dependency = dependency_of(roles);
    const VkRenderPassCreateInfo info = {
        CREATE_INFO(RENDER_PASS),
        .pNext = roles->view_mask ? &multiview : NULL,
        .attachmentCount = key->count,
        .pAttachments = key->attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = roles->is_read_by_shaders,
        .pDependencies = &dependency,
    };
    CREATE_CACHED(host, RenderPass, RENDER_PASS, &info, handle);
}

/* Neither layouts nor clears matter to a pipeline, so it takes one without them. */
static VkRenderPass render_pass_of(struct host *host, const struct pass *pass, bool is_for_pipeline)
{
    struct render_pass_key key = {.roles = pass->roles, .count = pass->attachment_count};
    for (uint32_t i = 0; i < key.count; i++) {
        const struct image_view *view = &pass->attachments[i].view;
        const uint32_t cleared = is_for_pipeline ? 0 : pass->attachments[i].cleared_aspects;
        const VkImageLayout layout =
            is_for_pipeline ? VK_IMAGE_LAYOUT_GENERAL
                            : host_image_of(host, view->image)->layouts[view->base_level];
        key.attachments[i] = (VkAttachmentDescription){
            .format = host_format(host, &view->format),
            .samples = view->image->layout.samples,
            .loadOp = cleared & (ASPECT_COLOR | ASPECT_DEPTH) ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                              : VK_ATTACHMENT_LOAD_OP_LOAD,
            .stencilLoadOp =
                cleared & ASPECT_STENCIL ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .initialLayout = layout,
            .finalLayout = layout,
        };
    }
    const size_t size =
        offsetof(struct render_pass_key, attachments) + key.count * sizeof *key.attachments;
    VkRenderPass *handle = cache_entry(host, CACHED_RENDER_PASS, &key, size, sizeof *handle);
    if (!*handle)
        create_render_pass(host, &key, handle);
    return *handle;
}

VkRenderPass pass_compatible(struct host *host, const struct pass *pass)
{
    return render_pass_of(host, pass, true);
}

static void check_sizes(struct host *host, const struct pass *pass)
{
    const VkPhysicalDeviceLimits *limits = host->limits;
    if (pass->width > limits->maxFramebufferWidth || pass->height > limits->maxFramebufferHeight ||
        pass->layers > limits->maxFramebufferLayers ||
        (!pass->attachment_count &&
         !(limits->framebufferNoAttachmentsSampleCounts & pass->samples)))
        host_lacks(host, "framebuffers of %u by %u with %u samples", pass->width, pass->height,
                   pass->samples);
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const struct image_view *view = &pass->attachments[i].view;
        const VkExtent3D extent = level_extent(&view->image->layout, view->base_level);
        if (extent.width < pass->width || extent.height < pass->height)
            host_forbids(host, "an attachment that is smaller than its framebuffer, as '%s' is",
                         object_name(&view->image->object));
    }
}

static VkFramebuffer framebuffer_of(struct host *host, const struct pass *pass)
{
    struct framebuffer_key {
        VkRenderPass render_pass;
        uint32_t width, height, layers, count;
        VkImageView views[MAX_PASS_ATTACHMENTS];
    } key = {.width = pass->width,
             .height = pass->height,
             .layers = pass->layers,
             .count = pass->attachment_count};
    check_sizes(host, pass);
    for (uint32_t i = 0; i < key.count; i++) {
        const struct pass_attachment *attachment = &pass->attachments[i];
        key.views[i] = host_image_view(
            host, &attachment->view,
            attachment->usage |
                (attachment->is_fed_back ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT : 0));
    }
    key.render_pass = pass_compatible(host, pass);
    VkFramebuffer *handle = CACHED(host, CACHED_FRAMEBUFFER, key, VkFramebuffer);
    const VkFramebufferCreateInfo info = {
        CREATE_INFO(FRAMEBUFFER),     .renderPass = key.render_pass,
        .attachmentCount = key.count, .pAttachments = key.views,
        .width = key.width,           .height = key.height,
        .layers = key.layers,
    };
    if (!*handle)
        CREATE_CACHED(host, Framebuffer, FRAMEBUFFER, &info, handle);
    return *handle;
}

VkClearValue pass_clear_value(struct host *host, const struct clear_value *value, uint32_t aspects)
{
    VkClearValue clear = {0};
    if (aspects == ASPECT_COLOR) {
        memcpy(&clear.color, value->color, sizeof value->color);
        return clear;
    }
    clear.depthStencil.depth = aspects & ASPECT_DEPTH ? value->depth : 0;
    clear.depthStencil.stencil = value->stencil;
    if (!(clear.depthStencil.depth >= 0 && clear.depthStencil.depth <= 1) &&
        !host->features.has_any_depths)
        host_forbids(host, "clearing to a depth outside 0 to 1 without %s",
                     VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    return clear;
}

void pass_begin(struct host *host, const struct pass *pass)
{
    VkClearValue clears[MAX_PASS_ATTACHMENTS];
    uint32_t clear_count = 0;
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const struct pass_attachment *attachment = &pass->attachments[i];
        clears[i] = pass_clear_value(host, &attachment->clear, attachment->cleared_aspects);
        clear_count = attachment->cleared_aspects ? i + 1 : clear_count;
    }
    VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .framebuffer = framebuffer_of(host, pass),
        .renderArea = pass->area,
        .clearValueCount = clear_count,
        .pClearValues = clears,
    };
    info.renderPass = render_pass_of(host, pass, false);
    host->CmdBeginRenderPass(host->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    host->recording.is_in_pass = true;
}

void pass_record_clear(struct host *host, const struct pass *pass,
                       const struct attachment_clear *clear)
{
    const uint32_t index = cleared_attachment(pass, clear);
    const VkClearRect part = cleared_part(pass, clear);
    const uint32_t aspects =
        index == VK_ATTACHMENT_UNUSED ? 0 : clear->aspects & pass->attachments[index].view.aspects;
    if (!aspects || !part.rect.extent.width || !part.rect.extent.height || !part.layerCount)
        return;
    const VkClearAttachment attachment = {aspects, clear->color_target,
                                          pass_clear_value(host, &clear->value, aspects)};
    host->CmdClearAttachments(host->commands, 1, &attachment, 1, &part);
}

void pass_end(struct host *host, const struct pass *pass)
{
    const VkSubpassDependency dependency = dependency_of(&pass->roles);
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER};
    if (pass->roles.is_read_by_shaders)
        host->CmdPipelineBarrier(host->commands, dependency.srcStageMask, dependency.dstStageMask,
                                 dependency.dependencyFlags, 1, &barrier, 0, NULL, 0, NULL);
    host->CmdEndRenderPass(host->commands);
    host->recording.is_in_pass = false;
}

static struct image_view view_of_box(const struct image_box *box, const struct pixel_format *format)
{
    return (struct image_view){.image = box->image,
                               .format = *format,
                               .base_level = box->level,
                               .base_layer = (uint32_t)box->z,
                               .layers = (uint32_t)box->depth};
}

void pass_resolve(struct host *host, const struct image_transfer *transfer,
                  const struct pixel_format *format)
{
    const struct image_box *box = &transfer->from;
    if (box->x != transfer->to.x || box->y != transfer->to.y ||
        !(box->image->usage & transfer->to.image->usage & IMAGE_USAGE_COLOR_ATTACHMENT))
        host_forbids(host, "resolving as %s other than between attachments", format->name);
    const struct image_view from = view_of_box(box, format);
    const struct image_view to = view_of_box(&transfer->to, format);
    struct pass pass;
    pass_describe(&pass, &(struct render_targets){.colors = {&from},
                                                  .width = (uint32_t)(box->x + box->width),
                                                  .height = (uint32_t)(box->y + box->height),
                                                  .samples = box->image->layout.samples});
    pass.roles.resolve = attach(&pass, &to, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    pass.area = (VkRect2D){{box->x, box->y}, {(uint32_t)box->width, (uint32_t)box->height}};
    forms_prepare(host, (const struct use[]){pass_use(host, &pass, 0), pass_use(host, &pass, 1)},
                  2);
    pass_begin(host, &pass);
    pass_end(host, &pass);
}
