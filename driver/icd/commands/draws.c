/* Draws and dispatches. A draw gets its render targets when it is played, since a secondary command
 * buffer need not know them. */
#include "driver/icd/buffer.h"
#include "driver/icd/commands/buffer.h"

/* Completes a draw of which only the counts are set. */
static void record_draw(VkCommandBuffer handle, bool is_indexed, struct draw draw)
{
    struct icd_command_buffer *buffer = icd_command_buffer_of(handle);
    struct icd_bound_state *bound = &buffer->bound;
    const struct icd_pipeline *pipeline = bound->graphics.pipeline;
    if (!pipeline || pipeline_is_compute(&pipeline->pipeline)) {
        icd_record_mistake(buffer, "a draw has no graphics pipeline bound");
        return;
    }
    if (is_indexed && !bound->indices.buffer) {
        icd_record_mistake(buffer, "an indexed draw has no index buffer bound");
        return;
    }
    draw.pipeline = &pipeline->pipeline;
    draw.bindings = icd_current_bindings(buffer, &bound->graphics);
    draw.state = icd_current_state(buffer);
    draw.vertex_buffers = icd_current_vertex_buffers(buffer);
    draw.topology = pipeline->pipeline.topology;
    if (is_indexed) {
        draw.primitive_restart = pipeline->primitive_restart;
        draw.index_bytes = bound->index_bytes;
        draw.indices = bound->indices;
    }
    icd_record(buffer, &(struct command){COMMAND_DRAW, .draw = draw});
}

void icd_CmdDraw(VkCommandBuffer handle, uint32_t count, uint32_t instances, uint32_t first_vertex,
                 uint32_t first_instance)
{
    record_draw(handle, false,
                (struct draw){.count = count,
                              .instances = instances,
                              .first_vertex = first_vertex,
                              .first_instance = first_instance});
}

void icd_CmdDrawIndexed(VkCommandBuffer handle, uint32_t count, uint32_t instances,
                        uint32_t first_index, int32_t vertex_offset, uint32_t first_instance)
{
    record_draw(handle, true,
                (struct draw){.count = count,
                              .instances = instances,
                              .first_index = first_index,
                              .first_vertex = (uint32_t)vertex_offset,
                              .first_instance = first_instance});
}

static void record_indirect_draws(VkCommandBuffer handle, bool is_indexed, VkBuffer arguments,
                                  uint64_t offset, uint32_t count, uint64_t stride)
{
    const uint64_t size =
        is_indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    for (uint32_t i = 0; i < count; i++) {
        const struct buffer_range range = icd_buffer_range(arguments, offset + i * stride, size);
        if (range.size < size) {
            icd_record_mistake(icd_command_buffer_of(handle),
                               "the arguments of an indirect draw lie outside their buffer");
            return;
        }
        record_draw(handle, is_indexed, (struct draw){.indirect = range, .draw_index = i});
    }
}

void icd_CmdDrawIndirect(VkCommandBuffer handle, VkBuffer arguments, VkDeviceSize offset,
                         uint32_t count, uint32_t stride)
{
    record_indirect_draws(handle, false, arguments, offset, count, stride);
}

void icd_CmdDrawIndexedIndirect(VkCommandBuffer handle, VkBuffer arguments, VkDeviceSize offset,
                                uint32_t count, uint32_t stride)
{
    record_indirect_draws(handle, true, arguments, offset, count, stride);
}

static void record_dispatch(VkCommandBuffer handle, struct dispatch dispatch)
{
    struct icd_command_buffer *buffer = icd_command_buffer_of(handle);
    struct icd_bind_point *point = &buffer->bound.compute;
    if (!point->pipeline || !pipeline_is_compute(&point->pipeline->pipeline)) {
        icd_record_mistake(buffer, "a dispatch has no compute pipeline bound");
        return;
    }
    dispatch.pipeline = &point->pipeline->pipeline;
    dispatch.bindings = icd_current_bindings(buffer, point);
    icd_record(buffer, &(struct command){COMMAND_DISPATCH, .dispatch = dispatch});
}

void icd_CmdDispatchBase(VkCommandBuffer handle, uint32_t first_x, uint32_t first_y,
                         uint32_t first_z, uint32_t x, uint32_t y, uint32_t z)
{
    record_dispatch(handle, (struct dispatch){.first_workgroup = {first_x, first_y, first_z},
                                              .workgroups = {x, y, z}});
}

void icd_CmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    icd_CmdDispatchBase(handle, 0, 0, 0, x, y, z);
}

void icd_CmdDispatchIndirect(VkCommandBuffer handle, VkBuffer arguments, VkDeviceSize offset)
{
    const uint64_t size = sizeof(VkDispatchIndirectCommand);
    const struct buffer_range range = icd_buffer_range(arguments, offset, size);
    if (range.size < size)
        icd_record_mistake(icd_command_buffer_of(handle),
                           "the arguments of an indirect dispatch lie outside their buffer");
    else
        record_dispatch(handle, (struct dispatch){.indirect = range});
}
