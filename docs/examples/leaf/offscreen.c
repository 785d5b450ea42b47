/* The image, and the descriptor through which a shader reads it. */
#include "offscreen.h"

static void create_image(const struct gpu *gpu, struct offscreen *offscreen)
{
    const VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = COLOR_FORMAT,
        .extent = {offscreen->extent.width, offscreen->extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    require(vkCreateImage(gpu->device, &image, NULL, &offscreen->image), "create an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, offscreen->image, &needs);
    const VkMemoryAllocateInfo memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = (uint32_t)__builtin_ctz(needs.memoryTypeBits),
    };
    require(vkAllocateMemory(gpu->device, &memory, NULL, &offscreen->memory), "allocate memory");
    require(vkBindImageMemory(gpu->device, offscreen->image, offscreen->memory, 0), "bind memory");
}

static void create_descriptor(const struct gpu *gpu, struct offscreen *offscreen)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    require(vkCreateSampler(gpu->device, &sampler, NULL, &offscreen->sampler), "create a sampler");
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
    };
    require(vkCreateDescriptorSetLayout(gpu->device, &layout, NULL, &offscreen->set_layout),
            "create a descriptor set layout");
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    require(vkCreateDescriptorPool(gpu->device, &pool, NULL, &offscreen->pool),
            "create a descriptor pool");
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = offscreen->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &offscreen->set_layout,
    };
    require(vkAllocateDescriptorSets(gpu->device, &set, &offscreen->set),
            "allocate a descriptor set");
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = offscreen->set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pImageInfo = &(VkDescriptorImageInfo){offscreen->sampler, offscreen->view,
                                               VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

struct offscreen offscreen_create(const struct gpu *gpu, const char *name)
{
    struct offscreen offscreen = {.extent = {WINDOW_SIZE, WINDOW_SIZE}};
    create_image(gpu, &offscreen);
    gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)offscreen.image, name);
    offscreen.view = gpu_create_view(gpu, offscreen.image);
    offscreen.render_pass = gpu_create_render_pass(gpu, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    offscreen.framebuffer = gpu_create_framebuffer(gpu, offscreen.view, offscreen.extent);
    create_descriptor(gpu, &offscreen);
    return offscreen;
}

void offscreen_destroy(const struct gpu *gpu, const struct offscreen *offscreen)
{
    vkDestroyDescriptorPool(gpu->device, offscreen->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, offscreen->set_layout, NULL);
    vkDestroySampler(gpu->device, offscreen->sampler, NULL);
    vkDestroyFramebuffer(gpu->device, offscreen->framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, offscreen->render_pass, NULL);
    vkDestroyImageView(gpu->device, offscreen->view, NULL);
    vkDestroyImage(gpu->device, offscreen->image, NULL);
    vkFreeMemory(gpu->device, offscreen->memory, NULL);
}

void offscreen_make_readable(const struct offscreen *offscreen, VkCommandBuffer commands)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .newLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = offscreen->image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                         VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}
