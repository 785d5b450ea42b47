/* An ordinary Vulkan program with a bug in its shader, leaf.frag. It knows nothing of gcnsim.
 *
 *     leaf-example [--frames N] [--post-process]
 *
 * It draws 60 frames, or N; with 0, until a key is pressed. With --post-process it draws into an
 * image, which a second pass puts in the window. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "offscreen.h"

/* From `glslangValidator -V -g -x`. With -g the SPIR-V holds the source text and its lines. */
static const uint32_t screen_vert[] = {
#include "screen.vert.inc"
};
static const uint32_t sky_frag[] = {
#include "sky.frag.inc"
};
static const uint32_t leaf_frag[] = {
#include "leaf.frag.inc"
};
static const uint32_t vignette_frag[] = {
#include "vignette.frag.inc"
};

struct scene {
    VkPipelineLayout layout;
    VkPipeline sky, foliage;
    VkPipeline vignette;        /* null without post-processing... */
    struct offscreen offscreen; /* ...and so is all of this */
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence finished;
};

static VkShaderModule create_shader(const struct gpu *gpu, const char *name, const uint32_t *code,
                                    size_t size)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module;
    require(vkCreateShaderModule(gpu->device, &info, NULL, &module), "create a shader module");
    gpu_name(gpu, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)module, name);
    return module;
}

static VkPipeline create_pipeline(const struct gpu *gpu, const char *name, VkPipelineLayout layout,
                                  VkShaderModule vertex, VkShaderModule fragment)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .module = vertex,
         .pName = "main"},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .module = fragment,
         .pName = "main"},
    };
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = 2,
        .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
        .renderPass = gpu->render_pass,
    };
    VkPipeline pipeline;
    require(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
            "create a pipeline");
    gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, name);
    return pipeline;
}

static void create_pipelines(const struct gpu *gpu, struct scene *scene, bool post_processes)
{
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = post_processes ? 1 : 0,
        .pSetLayouts = &scene->offscreen.set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float)},
    };
    require(vkCreatePipelineLayout(gpu->device, &layout, NULL, &scene->layout),
            "create a pipeline layout");
    VkShaderModule screen = create_shader(gpu, "screen", screen_vert, sizeof screen_vert);
    VkShaderModule sky = create_shader(gpu, "sky", sky_frag, sizeof sky_frag);
    VkShaderModule leaf = create_shader(gpu, "leaf", leaf_frag, sizeof leaf_frag);
    scene->sky = create_pipeline(gpu, "background", scene->layout, screen, sky);
    scene->foliage = create_pipeline(gpu, "foliage", scene->layout, screen, leaf);
    if (post_processes) {
        VkShaderModule post = create_shader(gpu, "vignette", vignette_frag, sizeof vignette_frag);
        scene->vignette = create_pipeline(gpu, "post-process", scene->layout, screen, post);
        vkDestroyShaderModule(gpu->device, post, NULL);
    }
    vkDestroyShaderModule(gpu->device, screen, NULL);
    vkDestroyShaderModule(gpu->device, sky, NULL);
    vkDestroyShaderModule(gpu->device, leaf, NULL);
}

static struct scene create_scene(const struct gpu *gpu, bool post_processes)
{
    struct scene scene = {0};
    if (post_processes)
        scene.offscreen = offscreen_create(gpu, "scene");
    create_pipelines(gpu, &scene, post_processes);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->queue_family};
    require(vkCreateCommandPool(gpu->device, &pool, NULL, &scene.pool), "create a command pool");
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = scene.pool,
        .commandBufferCount = 1};
    require(vkAllocateCommandBuffers(gpu->device, &commands, &scene.commands),
            "allocate a command buffer");
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    require(vkCreateSemaphore(gpu->device, &semaphore, NULL, &scene.acquired),
            "create a semaphore");
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    require(vkCreateFence(gpu->device, &fence, NULL, &scene.finished), "create a fence");
    return scene;
}

static void destroy_scene(const struct gpu *gpu, const struct scene *scene)
{
    vkDestroyFence(gpu->device, scene->finished, NULL);
    vkDestroySemaphore(gpu->device, scene->acquired, NULL);
    vkDestroyCommandPool(gpu->device, scene->pool, NULL);
    vkDestroyPipeline(gpu->device, scene->foliage, NULL);
    vkDestroyPipeline(gpu->device, scene->sky, NULL);
    vkDestroyPipelineLayout(gpu->device, scene->layout, NULL);
    if (scene->vignette) {
        vkDestroyPipeline(gpu->device, scene->vignette, NULL);
        offscreen_destroy(gpu, &scene->offscreen);
    }
}

static void draw_layer(const struct gpu *gpu, VkCommandBuffer commands, VkPipeline pipeline,
                       const char *label)
{
    gpu_begin_label(gpu, commands, label);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    gpu_end_label(gpu, commands);
}

static void begin_pass(const struct scene *scene, VkRenderPass render_pass,
                       VkFramebuffer framebuffer, VkExtent2D extent, float angle)
{
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = render_pass,
                                        .framebuffer = framebuffer,
                                        .renderArea.extent = extent};
    const VkViewport viewport = {0, 0, (float)extent.width, (float)extent.height, 0, 1};
    VkCommandBuffer commands = scene->commands;
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &pass.renderArea);
    vkCmdPushConstants(commands, scene->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof angle,
                       &angle);
}

static void record(const struct gpu *gpu, const struct scene *scene, VkFramebuffer framebuffer,
                   VkExtent2D extent, float angle)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const struct offscreen *offscreen = &scene->offscreen;
    VkCommandBuffer commands = scene->commands;
    require(vkResetCommandPool(gpu->device, scene->pool, 0), "reset the command pool");
    require(vkBeginCommandBuffer(commands, &begin), "begin the commands");
    if (scene->vignette)
        begin_pass(scene, offscreen->render_pass, offscreen->framebuffer, offscreen->extent, angle);
    else
        begin_pass(scene, gpu->render_pass, framebuffer, extent, angle);
    draw_layer(gpu, commands, scene->sky, "Sky");
    draw_layer(gpu, commands, scene->foliage, "Plants");
    vkCmdEndRenderPass(commands);
    if (scene->vignette) {
        offscreen_make_readable(offscreen, commands);
        begin_pass(scene, gpu->render_pass, framebuffer, extent, 0);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->layout, 0, 1,
                                &offscreen->set, 0, NULL);
        draw_layer(gpu, commands, scene->vignette, "Vignette");
        vkCmdEndRenderPass(commands);
    }
    require(vkEndCommandBuffer(commands), "end the commands");
}

/* False if the window's size has changed, so that the swapchain must be made again. */
static bool draw_frame(const struct gpu *gpu, const struct scene *scene,
                       const struct swapchain *swapchain, unsigned long frame)
{
    uint32_t index;
    VkResult result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, UINT64_MAX,
                                            scene->acquired, VK_NULL_HANDLE, &index);
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        return false;
    require(result, "acquire an image");

    record(gpu, scene, swapchain->images[index].framebuffer, swapchain->extent,
           0.65f + 0.1f * sinf(0.02f * (float)frame));
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &scene->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &scene->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &swapchain->images[index].drawn,
    };
    require(vkQueueSubmit(gpu->queue, 1, &submit, scene->finished), "submit the commands");
    const VkPresentInfoKHR present = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->images[index].drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &index,
    };
    result = vkQueuePresentKHR(gpu->queue, &present);
    if (result != VK_ERROR_OUT_OF_DATE_KHR)
        require(result, "present");
    require(vkWaitForFences(gpu->device, 1, &scene->finished, VK_TRUE, UINT64_MAX),
            "finish the frame");
    require(vkResetFences(gpu->device, 1, &scene->finished), "reset the fence");
    return result == VK_SUCCESS;
}

int main(int argc, char **argv)
{
    unsigned long frames = 60;
    bool post_processes = false;
    for (int i = 1; i < argc; i++) {
        char *end = NULL;
        if (strcmp(argv[i], "--post-process") == 0) {
            post_processes = true;
            continue;
        }
        if (strcmp(argv[i], "--frames") == 0 && ++i < argc)
            frames = strtoul(argv[i], &end, 10);
        if (!end || end == argv[i] || *end) {
            fputs("usage: leaf-example [--frames N] [--post-process]\n", stderr);
            return 2;
        }
    }

    const struct gpu gpu = gpu_open("leaf-example");
    const struct scene scene = create_scene(&gpu, post_processes);
    struct swapchain swapchain = swapchain_create(&gpu);
    for (unsigned long frame = 0; (!frames || frame < frames) && gpu_window_is_open(&gpu);
         frame++) {
        if (!draw_frame(&gpu, &scene, &swapchain, frame)) {
            swapchain_destroy(&gpu, &swapchain);
            swapchain = swapchain_create(&gpu);
        }
    }
    swapchain_destroy(&gpu, &swapchain);
    destroy_scene(&gpu, &scene);
    gpu_close(&gpu);
    return 0;
}
