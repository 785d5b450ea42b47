/* Render passes, secondary command buffers and queries, through the loader. */
#include "tests/support/vulkan.h"

/* R8G8B8A8, as little-endian words. */
#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u

static const char red_text[] = "layout(location = 0) out vec4 color;\n"
                               "void main() { color = vec4(1, 0, 0, 1); }";

static void assert_rows(const uint32_t *pixels, const uint32_t row[VULKAN_SIDE])
{
    for (uint32_t i = 0; i < VULKAN_PIXELS; i++)
        assert_int_equal(pixels[i], row[i % VULKAN_SIDE]);
}

/* The first subpass draws to attachment 0 and resolves it to 1, which the second reads to draw 2.
 */
static VkRenderPass resolving_pass(const struct vulkan *vulkan)
{
    VkAttachmentDescription attachments[3];
    VkAttachmentReference references[3];
    for (uint32_t i = 0; i < 3; i++) {
        attachments[i] = (VkAttachmentDescription){.format = VK_FORMAT_R8G8B8A8_UNORM,
                                                   .samples = i == 0 ? VK_SAMPLE_COUNT_4_BIT
                                                                     : VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        references[i] = (VkAttachmentReference){i, VK_IMAGE_LAYOUT_GENERAL};
    }
    const VkSubpassDescription subpasses[] = {
        {.colorAttachmentCount = 1,
         .pColorAttachments = &references[0],
         .pResolveAttachments = &references[1]},
        {.inputAttachmentCount = 1,
         .pInputAttachments = &references[1],
         .colorAttachmentCount = 1,
         .pColorAttachments = &references[2]},
    };
    const VkSubpassDependency dependency = {0,
                                            1,
                                            VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                            VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                            VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                            VK_ACCESS_INPUT_ATTACHMENT_READ_BIT,
                                            0};
    const VkRenderPassCreateInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         NULL,
                                         0,
                                         3,
                                         attachments,
                                         2,
                                         subpasses,
                                         1,
                                         &dependency};
    VkRenderPass pass;
    assert_vk(vkCreateRenderPass(vulkan->device, &info, NULL, &pass));
    return pass;
}

TEST(a_subpass_reads_what_the_one_before_resolved)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    const struct vulkan_image images[] = {vulkan_image_create(&vulkan, VK_SAMPLE_COUNT_4_BIT),
                                          vulkan_image_create(&vulkan, VK_SAMPLE_COUNT_1_BIT),
                                          vulkan_image_create(&vulkan, VK_SAMPLE_COUNT_1_BIT)};
    VkRenderPass pass = resolving_pass(&vulkan);
    VkFramebuffer framebuffer = vulkan_framebuffer(
        &vulkan, pass, 3, (VkImageView[]){images[0].view, images[1].view, images[2].view});
    VkPipeline one_red_sample =
        vulkan_graphics_pipeline(&vulkan, arena, pass, 0, VK_SAMPLE_COUNT_4_BIT,
                                 "layout(location = 0) out vec4 color;\n"
                                 "void main() { color = vec4(1, 0, 0, 1); gl_SampleMask[0] = 1; }");
    VkPipeline swap_channels = vulkan_graphics_pipeline(
        &vulkan, arena, pass, 1, VK_SAMPLE_COUNT_1_BIT,
        "layout(binding = 1, input_attachment_index = 0) uniform subpassInput before;\n"
        "layout(location = 0) out vec4 color;\n"
        "void main() { color = subpassLoad(before).rbga; }");
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = job.set,
        .dstBinding = 1,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
        .pImageInfo = &(VkDescriptorImageInfo){NULL, images[1].view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(vulkan.device, 1, &write, 0, NULL);

    vkCmdBindDescriptorSets(job.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, vulkan.layout, 0, 1,
                            &job.set, 0, NULL);
    vulkan_begin_pass(job.commands, pass, framebuffer, VK_SUBPASS_CONTENTS_INLINE);
    vulkan_draw_columns(job.commands, one_red_sample, 2);
    vkCmdNextSubpass(job.commands, VK_SUBPASS_CONTENTS_INLINE);
    vulkan_draw_columns(job.commands, swap_channels, 5);
    vkCmdEndRenderPass(job.commands);
    vulkan_job_read(&job, &images[2], 0);
    assert_vk(vulkan_job_run(&job));

    /* A quarter of 255 rounds to 0x40, and three quarters to 0xbf. */
    const uint32_t mixed = 0xff00bf40;
    assert_rows(job.words, (uint32_t[]){mixed, mixed, GREEN, GREEN, GREEN, BLUE, BLUE, BLUE});

    vkDestroyPipeline(vulkan.device, one_red_sample, NULL);
    vkDestroyPipeline(vulkan.device, swap_channels, NULL);
    vkDestroyFramebuffer(vulkan.device, framebuffer, NULL);
    vkDestroyRenderPass(vulkan.device, pass, NULL);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        vulkan_image_destroy(&vulkan, &images[i]);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

/* It is not told its framebuffer. It draws three columns, and clears the first of them to green. */
static VkCommandBuffer record_secondary(const struct vulkan_job *job, VkRenderPass pass,
                                        VkPipeline red)
{
    VkCommandBuffer secondary;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              job->command_pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                              1};
    assert_vk(vkAllocateCommandBuffers(job->vulkan->device, &info, &secondary));
    const VkCommandBufferInheritanceInfo inherited = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = pass,
        .occlusionQueryEnable = true, .queryFlags = VK_QUERY_CONTROL_PRECISE_BIT};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
                                                VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                            &inherited};
    assert_vk(vkBeginCommandBuffer(secondary, &begin));
    vulkan_draw_columns(secondary, red, 3);
    const VkClearAttachment green = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color.float32 = {0, 1, 0, 1}}};
    vkCmdClearAttachments(secondary, 1, &green, 1,
                          &(VkClearRect){{.extent = {1, VULKAN_SIDE}}, 0, 1});
    assert_vk(vkEndCommandBuffer(secondary));
    return secondary;
}

static VkQueryPool two_occlusion_queries(const struct vulkan_job *job)
{
    VkQueryPool queries;
    const VkQueryPoolCreateInfo pool = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 2};
    assert_vk(vkCreateQueryPool(job->vulkan->device, &pool, NULL, &queries));
    vkCmdResetQueryPool(job->commands, queries, 0, 2);
    return queries;
}

TEST(a_secondary_buffer_draws_into_its_callers_pass_and_query)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    const struct vulkan_image image = vulkan_image_create(&vulkan, VK_SAMPLE_COUNT_1_BIT);
    VkRenderPass pass = vulkan_simple_pass(&vulkan, 0);
    VkFramebuffer framebuffer = vulkan_framebuffer(&vulkan, pass, 1, &image.view);
    VkPipeline red =
        vulkan_graphics_pipeline(&vulkan, arena, pass, 0, VK_SAMPLE_COUNT_1_BIT, red_text);
    VkCommandBuffer secondary = record_secondary(&job, pass, red);
    VkQueryPool queries = two_occlusion_queries(&job);

    vkCmdBeginQuery(job.commands, queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vulkan_begin_pass(job.commands, pass, framebuffer,
                      VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(job.commands, 2, (VkCommandBuffer[]){secondary, secondary});
    vkCmdEndRenderPass(job.commands);
    vkCmdEndQuery(job.commands, queries, 0);
    vulkan_job_read(&job, &image, 0);
    assert_vk(vulkan_job_run(&job));
    assert_rows(job.words, (uint32_t[]){GREEN, RED, RED, BLUE, BLUE, BLUE, BLUE, BLUE});

    /* Clears do not count. The second query never ran, so only its availability is written. */
    uint32_t results[4] = {7, 7, 7, 7};
    assert_int_equal(vkGetQueryPoolResults(vulkan.device, queries, 0, 2, sizeof results, results,
                                           2 * sizeof *results,
                                           VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
                     VK_NOT_READY);
    assert_memory_equal(results, ((uint32_t[]){2 * 3 * VULKAN_SIDE, 1, 7, 0}), sizeof results);

    vkDestroyQueryPool(vulkan.device, queries, NULL);
    vkDestroyPipeline(vulkan.device, red, NULL);
    vkDestroyFramebuffer(vulkan.device, framebuffer, NULL);
    vkDestroyRenderPass(vulkan.device, pass, NULL);
    vulkan_image_destroy(&vulkan, &image);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

TEST(multiview_clears_draws_and_counts_each_view)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job first = vulkan_job_create(&vulkan), second = vulkan_job_create(&vulkan);
    const struct vulkan_image image = vulkan_image_create(&vulkan, VK_SAMPLE_COUNT_1_BIT);
    VkRenderPass pass = vulkan_simple_pass(&vulkan, 0x3);
    VkFramebuffer framebuffer = vulkan_framebuffer(&vulkan, pass, 1, &image.view);
    VkPipeline by_view = vulkan_graphics_pipeline(
        &vulkan, arena, pass, 0, VK_SAMPLE_COUNT_1_BIT,
        "layout(location = 0) out vec4 color;\n"
        "void main() { color = vec4(gl_ViewIndex == 0, gl_ViewIndex == 1, 0, 1); }");
    VkQueryPool queries = two_occlusion_queries(&first);

    vulkan_begin_pass(first.commands, pass, framebuffer, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBeginQuery(first.commands, queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vulkan_draw_columns(first.commands, by_view, 1);
    vkCmdEndQuery(first.commands, queries, 0);
    vkCmdEndRenderPass(first.commands);
    vulkan_job_read(&first, &image, 0);
    vulkan_job_read(&second, &image, 1);
    assert_vk(vulkan_job_run(&first));
    assert_vk(vulkan_job_run(&second));
    assert_rows(first.words, (uint32_t[]){RED, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE});
    assert_rows(second.words, (uint32_t[]){GREEN, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE});

    /* A query takes a slot for each view, and only their sum is defined. */
    uint32_t samples[2];
    assert_vk(vkGetQueryPoolResults(vulkan.device, queries, 0, 2, sizeof samples, samples,
                                    sizeof *samples, 0));
    assert_int_equal(samples[0] + samples[1], 2 * VULKAN_SIDE);

    vkDestroyQueryPool(vulkan.device, queries, NULL);
    vkDestroyPipeline(vulkan.device, by_view, NULL);
    vkDestroyFramebuffer(vulkan.device, framebuffer, NULL);
    vkDestroyRenderPass(vulkan.device, pass, NULL);
    vulkan_image_destroy(&vulkan, &image);
    vulkan_job_destroy(&first);
    vulkan_job_destroy(&second);
    vulkan_close(&vulkan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subpass_reads_what_the_one_before_resolved),
        cmocka_unit_test(a_secondary_buffer_draws_into_its_callers_pass_and_query),
        cmocka_unit_test(multiview_clears_draws_and_counts_each_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
