/* Barriers and events. Each command sees the results of those before it, so a barrier is nothing.
 * An event matters only because the host can see it and set it. */
#include "driver/icd/commands/buffer.h"
#include "driver/icd/sync.h"

static void record_event(VkCommandBuffer handle, enum icd_entry_kind kind, VkEvent event)
{
    icd_record_entry(icd_command_buffer_of(handle),
                     (struct icd_entry){kind, .event = icd_event_of(event)});
}

void icd_CmdSetEvent(VkCommandBuffer handle, VkEvent event, UNUSED VkPipelineStageFlags stages)
{
    record_event(handle, ENTRY_SET_EVENT, event);
}

void icd_CmdResetEvent(VkCommandBuffer handle, VkEvent event, UNUSED VkPipelineStageFlags stages)
{
    record_event(handle, ENTRY_RESET_EVENT, event);
}

void icd_CmdWaitEvents(VkCommandBuffer handle, uint32_t count, const VkEvent *events,
                       UNUSED VkPipelineStageFlags before, UNUSED VkPipelineStageFlags after,
                       UNUSED uint32_t memory_count, UNUSED const VkMemoryBarrier *memory,
                       UNUSED uint32_t buffer_count, UNUSED const VkBufferMemoryBarrier *buffers,
                       UNUSED uint32_t image_count, UNUSED const VkImageMemoryBarrier *images)
{
    for (uint32_t i = 0; i < count; i++)
        record_event(handle, ENTRY_WAIT_EVENT, events[i]);
}

void icd_CmdPipelineBarrier(UNUSED VkCommandBuffer handle, UNUSED VkPipelineStageFlags before,
                            UNUSED VkPipelineStageFlags after, UNUSED VkDependencyFlags flags,
                            UNUSED uint32_t memory_count, UNUSED const VkMemoryBarrier *memory,
                            UNUSED uint32_t buffer_count,
                            UNUSED const VkBufferMemoryBarrier *buffers,
                            UNUSED uint32_t image_count, UNUSED const VkImageMemoryBarrier *images)
{
}
