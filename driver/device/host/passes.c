/* A pipeline's render pass and framebuffer. Attachments are always loaded and stored. */
#include "driver/device/host/context.h"

enum { MAX_ATTACHMENTS = 2 * MAX_COLOR_TARGETS + 1 };

struct attachment_list {
    VkAttachmentDescription descriptions[MAX_ATTACHMENTS];
    VkImageView views[MAX_ATTACHMENTS];
    uint32_t count;
};

uint32_t color_target_count(const struct scene_pipeline *pipeline)
{
    uint32_t count = MAX_COLOR_TARGETS;
    while (count > 0 && !pipeline->colors[count - 1].buffer)
        count--;
    return count;
}

static VkAttachmentReference attach(struct vulkan *vk, struct attachment_list *list,
                                    const struct attachment *attachment)
{
    const struct scene_buffer *image = attachment->buffer;
    if (!image)
        return (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = vk->buffers[image->index].image,
        .viewType = image->dimension == IMAGE_1D ? VK_IMAGE_VIEW_TYPE_1D : VK_IMAGE_VIEW_TYPE_2D,
        .format = device_format(&image->type.format),
        .subresourceRange = {aspects_of(&image->type.format), attachment->level, 1,
                             attachment->layer, 1},
    };
    CREATE(vk, ImageView, IMAGE_VIEW, &info, &list->views[list->count]);
    list->descriptions[list->count] = (VkAttachmentDescription){
        .format = info.format,
        .samples = image->layout.samples,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
    return (VkAttachmentReference){list->count++, VK_IMAGE_LAYOUT_GENERAL};
}

void create_render_pass(struct vulkan *vk, const struct scene_pipeline *pipeline)
{
    struct device_pipeline *created = &vk->pipelines[pipeline->index];
    struct attachment_list list = {.count = 0};
    VkAttachmentReference colors[MAX_COLOR_TARGETS], resolves[MAX_COLOR_TARGETS];
    bool has_resolves = false;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        const struct scene_buffer *resolve = pipeline->resolves[i].buffer;
        if (resolve &&
            resolve->type.format.vulkan != pipeline->colors[i].buffer->type.format.vulkan)
            device_lacks(vk, "a way to resolve into '%s', which has another format", resolve->name);
        colors[i] = attach(vk, &list, &pipeline->colors[i]);
        resolves[i] = attach(vk, &list, &pipeline->resolves[i]);
        has_resolves |= resolve != NULL;
    }
    const VkAttachmentReference depth_stencil = attach(vk, &list, &pipeline->depth_stencil);

    const VkRenderPassCreateInfo pass_info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = list.count,
        .pAttachments = list.descriptions,
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = color_target_count(pipeline),
                                              .pColorAttachments = colors,
                                              .pResolveAttachments = has_resolves ? resolves : NULL,
                                              .pDepthStencilAttachment = &depth_stencil},
    };
    CREATE(vk, RenderPass, RENDER_PASS, &pass_info, &created->render_pass);
    const VkFramebufferCreateInfo framebuffer_info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = created->render_pass,
        .attachmentCount = list.count,
        .pAttachments = list.views,
        .width = pipeline->state.framebuffer.width,
        .height = pipeline->state.framebuffer.height,
        .layers = 1,
    };
    CREATE(vk, Framebuffer, FRAMEBUFFER, &framebuffer_info, &created->framebuffer);
}
