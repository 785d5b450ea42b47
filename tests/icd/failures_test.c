/* What goes wrong reaches the program as an error, and the user as a message. */
#include "tests/support/vulkan.h"

#define INSTANCE_FUNCTION(vulkan, name) \
    ((PFN_##name)vkGetInstanceProcAddr((vulkan)->instance, #name))

static void name_object(const struct vulkan *vulkan, VkObjectType type, void *handle,
                        const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, (uintptr_t)handle, name};
    assert_vk(INSTANCE_FUNCTION(vulkan, vkSetDebugUtilsObjectNameEXT)(vulkan->device, &info));
}

static const VkDebugUtilsLabelEXT *label(struct arena *arena, const char *name)
{
    const VkDebugUtilsLabelEXT made = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    return arena_copy(arena, &made, sizeof made);
}

TEST(a_hang_loses_the_device_and_is_named)
{
    const struct vulkan vulkan = vulkan_open(arena, "--max-instructions 1000");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    VkShaderModule shader = vulkan_shader(&vulkan, arena, VK_SHADER_STAGE_COMPUTE_BIT,
                                          "void main() { while (pushed.x == 0) words[0]++; }");
    VkPipeline pipeline;
    assert_vk(vulkan_compute_pipeline(&vulkan, shader, NULL, &pipeline));
    vkDestroyShaderModule(vulkan.device, shader, NULL);
    name_object(&vulkan, VK_OBJECT_TYPE_PIPELINE, pipeline, "first name");
    name_object(&vulkan, VK_OBJECT_TYPE_PIPELINE, pipeline, "spinner");
    const PFN_vkCmdBeginDebugUtilsLabelEXT begin_label =
        INSTANCE_FUNCTION(&vulkan, vkCmdBeginDebugUtilsLabelEXT);
    INSTANCE_FUNCTION(&vulkan, vkQueueBeginDebugUtilsLabelEXT)(vulkan.queue, label(arena, "frame"));
    begin_label(job.commands, label(arena, "physics"));
    begin_label(job.commands, label(arena, "over"));
    INSTANCE_FUNCTION(&vulkan, vkCmdEndDebugUtilsLabelEXT)(job.commands);
    begin_label(job.commands, label(arena, "cloth"));
    vkCmdPushConstants(job.commands, vulkan.layout, VK_SHADER_STAGE_ALL, 0, 4, &(float){0});
    vkCmdBindPipeline(job.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(job.commands, 1, 1, 1);

    vulkan_start_listening();
    const VkResult result = vulkan_job_run(&job);
    const char *message = vulkan_stop_listening(arena);
    assert_int_equal(result, VK_ERROR_DEVICE_LOST);
    assert_contains(message, "the device is lost");
    assert_contains(message, "1000 instructions");
    assert_contains(message, "label 'frame/physics/cloth', pipeline 'spinner'");
    assert_int_equal(vkGetFenceStatus(vulkan.device, job.fence), VK_ERROR_DEVICE_LOST);
    assert_int_equal(vkQueueSubmit(vulkan.queue, 0, NULL, VK_NULL_HANDLE), VK_ERROR_DEVICE_LOST);
    assert_int_equal(vkDeviceWaitIdle(vulkan.device), VK_ERROR_DEVICE_LOST);

    vkDestroyPipeline(vulkan.device, pipeline, NULL);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

TEST(a_dispatch_with_no_pipeline_loses_the_device)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const struct vulkan_job job = vulkan_job_create(&vulkan);
    vkCmdDispatch(job.commands, 1, 1, 1);
    vulkan_start_listening();
    const VkResult result = vulkan_job_run(&job);
    assert_contains(vulkan_stop_listening(arena), "a dispatch has no compute pipeline bound");
    assert_int_equal(result, VK_ERROR_DEVICE_LOST);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

/* Destroys the shader, and returns the message. */
static const char *refuse_pipeline(const struct vulkan *vulkan, struct arena *arena,
                                   VkShaderModule shader)
{
    VkPipeline pipeline;
    vulkan_start_listening();
    const VkResult result = vulkan_compute_pipeline(vulkan, shader, NULL, &pipeline);
    const char *message = vulkan_stop_listening(arena);
    assert_int_equal(result, VK_ERROR_UNKNOWN);
    assert_null(pipeline);
    vkDestroyShaderModule(vulkan->device, shader, NULL);
    return message;
}

TEST(a_shader_that_cannot_be_compiled_fails_its_pipeline_alone)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const uint32_t cut_short[] = {0x07230203, 0x10000, 0, 9, 0, 3 << 16 | 14, 0};
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           sizeof cut_short, cut_short};
    VkShaderModule shader;
    assert_vk(vkCreateShaderModule(vulkan.device, &info, NULL, &shader));
    name_object(&vulkan, VK_OBJECT_TYPE_SHADER_MODULE, shader, "stump");
    assert_contains(refuse_pipeline(&vulkan, arena, shader),
                    "stump: word 5: the module ends inside this instruction");

    shader = vulkan_shader(&vulkan, arena, VK_SHADER_STAGE_COMPUTE_BIT,
                           "layout(binding = 7) buffer Other { uint other; };\n"
                           "void main() { other = 1; }");
    assert_contains(refuse_pipeline(&vulkan, arena, shader), "BINDING 7");

    const struct vulkan_job job = vulkan_job_create(&vulkan);
    vkCmdFillBuffer(job.commands, job.buffer, 0, VK_WHOLE_SIZE, 5);
    assert_vk(vulkan_job_run(&job));
    assert_int_equal(job.words[VULKAN_PIXELS - 1], 5);
    vulkan_job_destroy(&job);
    vulkan_close(&vulkan);
}

TEST(a_structure_that_is_not_implemented_is_named_once)
{
    const struct vulkan vulkan = vulkan_open(arena, "");
    const VkBufferDeviceAddressCreateInfoEXT address = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_CREATE_INFO_EXT};
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &address, .size = 4,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const char *messages[2];
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        VkBuffer buffer;
        vulkan_start_listening();
        const VkResult result = vkCreateBuffer(vulkan.device, &info, NULL, &buffer);
        messages[i] = vulkan_stop_listening(arena);
        assert_vk(result);
        vkDestroyBuffer(vulkan.device, buffer, NULL);
    }
    assert_contains(messages[0], "VkBufferDeviceAddressCreateInfoEXT is ignored");
    assert_string_equal(messages[1], "");
    vulkan_close(&vulkan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hang_loses_the_device_and_is_named),
        cmocka_unit_test(a_dispatch_with_no_pipeline_loses_the_device),
        cmocka_unit_test(a_shader_that_cannot_be_compiled_fails_its_pipeline_alone),
        cmocka_unit_test(a_structure_that_is_not_implemented_is_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
