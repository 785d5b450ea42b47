/* The one command buffer, which gathers work until somebody needs a result. */
#include "driver/device/host/context.h"

static void end_pass(struct vulkan *vk)
{
    if (vk->open_pass)
        vk->CmdEndRenderPass(vk->commands);
    vk->open_pass = NULL;
}

VkCommandBuffer begin_command(struct vulkan *vk)
{
    static const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    static const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    if (!vk->is_recording)
        CALL(vk, BeginCommandBuffer, vk->commands, &begin);
    vk->is_recording = true;
    end_pass(vk);
    vk->CmdPipelineBarrier(vk->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                           &barrier, 0, NULL, 0, NULL);
    return vk->commands;
}

void submit_and_wait(struct vulkan *vk)
{
    if (!vk->is_recording)
        return;
    begin_command(vk); /* for its barrier, which shows the results to the host */
    vk->is_recording = false;
    CALL(vk, EndCommandBuffer, vk->commands);
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &vk->commands};
    CALL(vk, QueueSubmit, vk->queue, 1, &info, VK_NULL_HANDLE);
    CALL(vk, QueueWaitIdle, vk->queue);
}
