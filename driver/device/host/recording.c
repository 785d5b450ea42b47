/* A barrier orders everything before it against everything after it, so only the uses since the
 * last one need to be remembered. */
#include "driver/device/host/recording.h"

#include "driver/device/host/memory.h"

/* Past this many, a barrier costs less than searching them. */
enum { MAX_UNORDERED_WRITES = 1024 };

enum { ANY_ACCESS = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT };

void use_list_add(struct host *host, struct use_list *list, struct use use)
{
    PUSH(&host->arena, list->all, use);
    if (use.writes)
        PUSH(&host->arena, list->writes, use);
}

bool use_list_conflicts(const struct use_list *list, const struct use *use)
{
    const struct use *others = use->writes ? list->all.items : list->writes.items;
    const uint32_t count = use->writes ? list->all.count : list->writes.count;
    for (uint32_t i = 0; i < count; i++)
        if (uses_overlap(use, &others[i]))
            return true;
    return false;
}

static void record_barrier(struct host *host, bool includes_host)
{
    struct recording *recording = &host->recording;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            ANY_ACCESS | (includes_host ? VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT : 0u),
    };
    host->CmdPipelineBarrier(
        host->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | (includes_host ? VK_PIPELINE_STAGE_HOST_BIT : 0u), 0,
        1, &barrier, 0, NULL, recording->transitions.count, recording->transitions.items);
    recording->transitions.count = 0;
    use_list_clear(&recording->unordered);
}

static void want_layout(const struct use *use)
{
    struct host_image *image = use->image;
    for (uint32_t level = use->base_level; level < use->base_level + use->levels; level++) {
        image->wants_general |= image->wanted[level] && image->wanted[level] != use->layout;
        image->wanted[level] = use->layout;
    }
}

static void change_layouts(struct host *host, struct host_image *image)
{
    for (uint32_t level = 0; level < image->description->layout.levels; level++) {
        const VkImageLayout layout =
            image->wants_general ? VK_IMAGE_LAYOUT_GENERAL : image->wanted[level];
        if (image->wanted[level] && layout != image->layouts[level]) {
            PUSH(&host->arena, host->recording.transitions,
                 (VkImageMemoryBarrier){
                     .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                     .dstAccessMask = ANY_ACCESS,
                     .oldLayout = image->layouts[level],
                     .newLayout = layout,
                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                     .image = image->handle,
                     .subresourceRange = {aspects_of(&image->description->format), level, 1, 0,
                                          VK_REMAINING_ARRAY_LAYERS},
                 });
            image->layouts[level] = layout;
        }
        image->wanted[level] = VK_IMAGE_LAYOUT_UNDEFINED;
    }
    image->wants_general = false;
}

void recording_order(struct host *host, const struct use *uses, uint32_t count)
{
    static const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    struct recording *recording = &host->recording;
    if (!recording->is_open)
        CALL(host, BeginCommandBuffer, host->commands, &begin);
    recording->is_open = true;

    bool has_hazard = recording->unordered.writes.count > MAX_UNORDERED_WRITES;
    for (uint32_t i = 0; i < count; i++) {
        has_hazard = has_hazard || use_list_conflicts(&recording->unordered, &uses[i]);
        if (uses[i].image)
            want_layout(&uses[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        if (uses[i].image && uses[i].image->wanted[uses[i].base_level])
            change_layouts(host, uses[i].image);
    if (has_hazard || recording->transitions.count)
        record_barrier(host, false);

    for (uint32_t i = 0; i < count; i++) {
        use_list_add(host, &recording->unordered, uses[i]);
        if (uses[i].writes && !uses[i].image)
            uses[i].memory->busy_until = recording->submissions + 1;
    }
}

void recording_finish(struct host *host)
{
    struct recording *recording = &host->recording;
    if (recording->is_open) {
        /* A failure may have left these open. */
        if (recording->is_in_pass)
            host->CmdEndRenderPass(host->commands);
        queries_end_pass(host);
        recording->is_open = recording->is_in_pass = false;
        recording->submissions++;

        record_barrier(host, true);
        CALL(host, EndCommandBuffer, host->commands);
        const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .commandBufferCount = 1,
                                   .pCommandBuffers = &host->commands};
        CALL(host, QueueSubmit, host->queue, 1, &info, VK_NULL_HANDLE);
        CALL(host, QueueWaitIdle, host->queue);
    }
    cache_rewind_scratch(host);
    queries_deliver(host);
}
