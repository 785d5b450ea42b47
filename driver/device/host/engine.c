/* Records a scene's commands for a Vulkan device. */
#include "driver/device/host/engine.h"

#include "driver/device/host/context.h"

static void start(struct engine *engine)
{
    struct vulkan *vk = (struct vulkan *)engine;
    open_device(vk);
    create_device_buffers(vk);
    create_device_pipelines(vk);
}

static void stop(struct engine *engine)
{
    close_device((struct vulkan *)engine);
}

static bool has_side_effects(const struct scene_pipeline *pipeline)
{
    FOR_EACH (binding, pipeline->bindings)
        if (binding_is_storage(binding->kind))
            return true;
    return false;
}

/* As an application would, keep many draws in one pass when nothing needs a barrier. */
static bool can_share_pass(const struct scene_pipeline *a, const struct scene_pipeline *b)
{
    return memcmp(a->colors, b->colors, sizeof a->colors) == 0 &&
           memcmp(a->resolves, b->resolves, sizeof a->resolves) == 0 &&
           memcmp(&a->depth_stencil, &b->depth_stencil, sizeof a->depth_stencil) == 0 &&
           !has_side_effects(a) && !has_side_effects(b) &&
           (color_target_count(a) > 0 || a->depth_stencil.buffer);
}

static void use_attachment(struct vulkan *vk, const struct attachment *attachment)
{
    if (attachment->buffer)
        use_as_image(vk, attachment->buffer, true);
}

static VkRect2D area_of(const struct scene_pipeline *pipeline)
{
    return (VkRect2D){
        .extent = {pipeline->state.framebuffer.width, pipeline->state.framebuffer.height}};
}

static void enter_pass(struct vulkan *vk, const struct scene_pipeline *pipeline)
{
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        use_attachment(vk, &pipeline->colors[i]);
        use_attachment(vk, &pipeline->resolves[i]);
    }
    use_attachment(vk, &pipeline->depth_stencil);
    if (vk->open_pass && can_share_pass(vk->open_pass, pipeline))
        return;
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = vk->pipelines[pipeline->index].render_pass,
        .framebuffer = vk->pipelines[pipeline->index].framebuffer,
        .renderArea = area_of(pipeline),
    };
    vk->CmdBeginRenderPass(begin_command(vk), &info, VK_SUBPASS_CONTENTS_INLINE);
    vk->open_pass = pipeline;
}

static void clear(struct engine *engine, const struct scene_pipeline *pipeline,
                  const struct clear_values *values)
{
    struct vulkan *vk = (struct vulkan *)engine;
    VkClearAttachment clears[MAX_COLOR_TARGETS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        if (!pipeline->colors[i].buffer)
            continue;
        clears[count] =
            (VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .colorAttachment = i};
        clear_color_bits(values, pipeline->colors[i].buffer,
                         clears[count++].clearValue.color.uint32);
    }
    if (pipeline->depth_stencil.buffer)
        clears[count++] = (VkClearAttachment){
            .aspectMask = aspects_of(&pipeline->depth_stencil.buffer->type.format),
            .clearValue.depthStencil = {values->depth, values->stencil},
        };
    if (count == 0)
        return;
    enter_pass(vk, pipeline);
    vk->CmdClearAttachments(vk->commands, count, clears, 1,
                            &(VkClearRect){area_of(pipeline), 0, 1});
}

static void use_resources(struct vulkan *vk, const struct scene_pipeline *pipeline)
{
    if (pipeline->push_constants)
        use_as_buffer(vk, pipeline->push_constants, false);
    FOR_EACH (binding, pipeline->bindings)
        FOR_EACH (element, binding->elements)
            if (element->buffer)
                (binding_is_image(binding->kind) ? use_as_image : use_as_buffer)(
                    vk, element->buffer, binding_is_storage(binding->kind));
}

static void bind(struct vulkan *vk, const struct scene_pipeline *pipeline,
                 VkPipelineBindPoint point, VkPipeline handle)
{
    const struct device_pipeline *created = &vk->pipelines[pipeline->index];
    vk->CmdBindPipeline(vk->commands, point, handle);
    if (created->set_count)
        vk->CmdBindDescriptorSets(vk->commands, point, created->layout, 0, created->set_count,
                                  created->sets, 0, NULL);
    if (pipeline->push_constants)
        vk->CmdPushConstants(vk->commands, created->layout, VK_SHADER_STAGE_ALL, 0,
                             push_constant_bytes(vk),
                             vk->buffers[pipeline->push_constants->index].bytes);
}

static VkIndexType index_type_of(const struct scene_buffer *indices)
{
    switch (indices->type.fields.items[0].bytes) {
    case 1: return VK_INDEX_TYPE_UINT8_EXT;
    case 2: return VK_INDEX_TYPE_UINT16;
    default: return VK_INDEX_TYPE_UINT32;
    }
}

static void draw(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    (void)number;
    struct vulkan *vk = (struct vulkan *)engine;
    const struct scene_pipeline *pipeline = command->pipeline;
    const struct scene_draw *job = &command->draw;
    VkBuffer buffers[MAX_VERTEX_ATTRIBUTES];
    VkDeviceSize offsets[MAX_VERTEX_ATTRIBUTES];
    for (uint32_t i = 0; i < job->attribute_count; i++) {
        use_as_buffer(vk, job->attributes[i].buffer, false);
        buffers[i] = vk->buffers[job->attributes[i].buffer->index].buffer;
        offsets[i] = job->attributes[i].offset;
    }
    if (job->indexed)
        use_as_buffer(vk, pipeline->indices, false);
    use_resources(vk, pipeline);

    enter_pass(vk, pipeline);
    bind(vk, pipeline, VK_PIPELINE_BIND_POINT_GRAPHICS, *graphics_pipeline_for(vk, command));
    if (job->attribute_count)
        vk->CmdBindVertexBuffers(vk->commands, 0, job->attribute_count, buffers, offsets);
    if (!job->indexed) {
        vk->CmdDraw(vk->commands, job->count, job->instances, job->first_vertex,
                    job->first_instance);
        return;
    }
    vk->CmdBindIndexBuffer(vk->commands, vk->buffers[pipeline->indices->index].buffer, 0,
                           index_type_of(pipeline->indices));
    vk->CmdDrawIndexed(vk->commands, job->count, job->instances, 0, (int32_t)job->first_vertex,
                       job->first_instance);
}

static void dispatch(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    (void)number;
    struct vulkan *vk = (struct vulkan *)engine;
    const struct scene_pipeline *pipeline = command->pipeline;
    use_resources(vk, pipeline);
    begin_command(vk);
    bind(vk, pipeline, VK_PIPELINE_BIND_POINT_COMPUTE, vk->pipelines[pipeline->index].compute);
    vk->CmdDispatch(vk->commands, command->workgroups[0], command->workgroups[1],
                    command->workgroups[2]);
}

static void finish(struct engine *engine, struct gcnsim_statistics *statistics)
{
    (void)statistics;
    submit_and_wait((struct vulkan *)engine);
}

static uint8_t *contents(struct engine *engine, const struct scene_buffer *buffer)
{
    struct vulkan *vk = (struct vulkan *)engine;
    use_as_buffer(vk, buffer, false);
    return vk->buffers[buffer->index].bytes;
}

static void discard(struct engine *engine, const struct scene_buffer *buffer)
{
    ((struct vulkan *)engine)->buffers[buffer->index].buffer_is_stale = false;
}

static void changed(struct engine *engine, const struct scene_buffer *buffer)
{
    upload_buffer((struct vulkan *)engine, buffer);
}

const struct engine_calls vulkan_calls = {
    .size = sizeof(struct vulkan),
    .compiles_lazily = true,
    .start = start,
    .stop = stop,
    .clear = clear,
    .draw = draw,
    .dispatch = dispatch,
    .finish = finish,
    .contents = contents,
    .discard = discard,
    .changed = changed,
};
