/* Vulkan pipelines. A scene's enumerations are numbered as Vulkan's, so most state is a cast. */
#include "driver/device/host/context.h"

#define INFO(NAME) .sType = VK_STRUCTURE_TYPE_PIPELINE_##NAME##_CREATE_INFO

static const VkSpecializationInfo *specialisation_of(struct arena *arena,
                                                     const struct stage_source *source)
{
    const uint32_t count = source->specialisations.count;
    VkSpecializationMapEntry *entries = NEW_ARRAY(arena, VkSpecializationMapEntry, count);
    uint32_t *values = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (VkSpecializationMapEntry){source->specialisations.items[i].id,
                                                i * (uint32_t)sizeof *values, sizeof *values};
        values[i] = (uint32_t)source->specialisations.items[i].value;
    }
    const VkSpecializationInfo info = {count, entries, count * sizeof *values, values};
    return arena_copy(arena, &info, sizeof info);
}

static const void *subgroup_size_of(const struct vulkan *vk, uint32_t size)
{
    const VkPhysicalDeviceVulkan13Properties *properties = &vk->features.properties13;
    if (size == 0)
        return NULL;
    if (size < properties->minSubgroupSize || size > properties->maxSubgroupSize)
        device_lacks(vk, "subgroups of %u", size);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo info = {
        INFO(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE), .requiredSubgroupSize = size};
    return arena_copy(vk->engine.arena, &info, sizeof info);
}

static void add_stage(struct vulkan *vk, const struct scene_pipeline *pipeline,
                      enum shader_stage stage)
{
    static const VkShaderStageFlagBits bits[] = {[STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
                                                 [STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                 [STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT};
    struct arena *arena = vk->engine.arena;
    struct device_pipeline *created = &vk->pipelines[pipeline->index];
    const struct stage_input *input = &vk->engine.sources[pipeline->index].stages[stage];
    const struct spirv_binary *spirv = &input->source.spirv;
    if (!input->shader)
        return;
    if (input->shader->is_gcn)
        device_lacks(vk, "a way to run the GCN code of shader '%s'", input->shader->name);
    require_capabilities(vk, spirv);
    created->reflections[stage] = reflect(arena, spirv);

    VkPipelineShaderStageCreateInfo *info = &created->stages[created->stage_count++];
    *info = (VkPipelineShaderStageCreateInfo){
        INFO(SHADER_STAGE),
        .pNext = subgroup_size_of(vk, pipeline->stages[stage].required_subgroup_size),
        .flags = pipeline->stages[stage].requires_full_subgroups
                     ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
                     : 0,
        .stage = bits[stage],
        .pName = spirv->entry_point,
        .pSpecializationInfo = specialisation_of(arena, &input->source),
    };
    const VkShaderModuleCreateInfo module_info = {.sType =
                                                      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                  .codeSize = spirv->word_count * sizeof(uint32_t),
                                                  .pCode = spirv->words};
    CREATE(vk, ShaderModule, SHADER_MODULE, &module_info, &info->module);
}

/* Each attribute has a binding of its own, whose offset is given with the buffer. */
static VkPipelineVertexInputStateCreateInfo vertex_input_of(const struct vulkan *vk,
                                                            const struct scene_draw *draw)
{
    const uint32_t count = draw->attribute_count;
    VkVertexInputBindingDescription *bindings =
        NEW_ARRAY(vk->engine.arena, VkVertexInputBindingDescription, count);
    VkVertexInputAttributeDescription *attributes =
        NEW_ARRAY(vk->engine.arena, VkVertexInputAttributeDescription, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct vertex_attribute *attribute = &draw->attributes[i];
        require_format(vk, attribute->format.vulkan, attribute->format.name,
                       VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
        bindings[i] =
            (VkVertexInputBindingDescription){i, attribute->stride, attribute->per_instance};
        attributes[i] = (VkVertexInputAttributeDescription){attribute->location, i,
                                                            attribute->format.vulkan, 0};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        INFO(VERTEX_INPUT_STATE), .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = bindings, .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes};
}

static VkPipelineRasterizationStateCreateInfo rasterisation_of(const struct raster_state *raster)
{
    static const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last_provokes = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT,
    };
    return (VkPipelineRasterizationStateCreateInfo){
        INFO(RASTERIZATION_STATE),
        .pNext = raster->last_vertex_provokes ? &last_provokes : NULL,
        .depthClampEnable = raster->depth_clamp,
        .polygonMode = (VkPolygonMode)raster->polygon_mode,
        .cullMode = raster->cull_mode,
        .frontFace = raster->front_is_clockwise,
        .depthBiasEnable = raster->depth_bias_constant != 0 || raster->depth_bias_slope != 0,
        .depthBiasConstantFactor = raster->depth_bias_constant,
        .depthBiasClamp = raster->depth_bias_clamp,
        .depthBiasSlopeFactor = raster->depth_bias_slope,
        .lineWidth = raster->line_width,
    };
}

static VkStencilOpState stencil_of(const struct stencil_face *face)
{
    return (VkStencilOpState){(VkStencilOp)face->fail,
                              (VkStencilOp)face->pass,
                              (VkStencilOp)face->depth_fail,
                              (VkCompareOp)face->compare,
                              face->compare_mask,
                              face->write_mask,
                              face->reference};
}

static VkPipelineDepthStencilStateCreateInfo depth_stencil_of(const struct graphics_state *state)
{
    return (VkPipelineDepthStencilStateCreateInfo){
        INFO(DEPTH_STENCIL_STATE),
        .depthTestEnable = state->depth.test,
        .depthWriteEnable = state->depth.write,
        .depthCompareOp = (VkCompareOp)state->depth.compare,
        .depthBoundsTestEnable = state->depth.bounds_test,
        .stencilTestEnable = state->stencil.test,
        .front = stencil_of(&state->stencil.front),
        .back = stencil_of(&state->stencil.back),
        .minDepthBounds = state->depth.min_bound,
        .maxDepthBounds = state->depth.max_bound,
    };
}

static VkPipelineColorBlendStateCreateInfo blending_of(struct arena *arena,
                                                       const struct scene_pipeline *pipeline)
{
    const uint32_t count = color_target_count(pipeline);
    VkPipelineColorBlendAttachmentState *targets =
        NEW_ARRAY(arena, VkPipelineColorBlendAttachmentState, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct blend_state *blend = &pipeline->state.blend[i];
        const struct scene_buffer *image = pipeline->colors[i].buffer;
        targets[i] = (VkPipelineColorBlendAttachmentState){
            .blendEnable = blend->enable && image && !format_is_integer(image->type.format.texel),
            .srcColorBlendFactor = (VkBlendFactor)blend->color.source,
            .dstColorBlendFactor = (VkBlendFactor)blend->color.destination,
            .colorBlendOp = (VkBlendOp)blend->color.op,
            .srcAlphaBlendFactor = (VkBlendFactor)blend->alpha.source,
            .dstAlphaBlendFactor = (VkBlendFactor)blend->alpha.destination,
            .alphaBlendOp = (VkBlendOp)blend->alpha.op,
            .colorWriteMask = blend->write_mask,
        };
    }
    VkPipelineColorBlendStateCreateInfo info = {INFO(COLOR_BLEND_STATE), .attachmentCount = count,
                                                .pAttachments = targets};
    memcpy(info.blendConstants, pipeline->state.blend_constant, sizeof info.blendConstants);
    return info;
}

static void require_state(const struct vulkan *vk, const struct scene_command *command)
{
    const struct scene_pipeline *pipeline = command->pipeline;
    const struct graphics_state *state = &pipeline->state;
    const struct {
        bool is_needed;
        const char *feature;
    } needs[] = {
        {state->raster.last_vertex_provokes, "provokingVertexLast"},
        {state->raster.depth_clamp, "depthClamp"},
        {state->raster.polygon_mode != POLYGON_FILL, "fillModeNonSolid"},
        {state->raster.line_width != 1, "wideLines"},
        {state->depth.bounds_test, "depthBounds"},
        {state->multisample.shades_per_sample, "sampleRateShading"},
        {command->draw.indexed && pipeline->indices->type.fields.items[0].bytes == 1,
         "indexTypeUint8"},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].is_needed)
            require_feature(vk, needs[i].feature);
}

static void create_graphics_pipeline(struct vulkan *vk, const struct scene_command *command,
                                     VkPipeline *handle)
{
    const struct scene_pipeline *pipeline = command->pipeline;
    const struct device_pipeline *created = &vk->pipelines[pipeline->index];
    const struct graphics_state *state = &pipeline->state;
    const struct viewport *viewport = &state->raster.viewport;
    const struct rectangle *scissor = &state->raster.scissor;
    const VkPipelineVertexInputStateCreateInfo vertex_input = vertex_input_of(vk, &command->draw);
    const VkPipelineRasterizationStateCreateInfo rasterisation = rasterisation_of(&state->raster);
    const VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_of(state);
    const VkPipelineColorBlendStateCreateInfo blending = blending_of(vk->engine.arena, pipeline);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        INFO(INPUT_ASSEMBLY_STATE), .topology = (VkPrimitiveTopology)command->draw.topology,
        .primitiveRestartEnable = pipeline->primitive_restart};
    const VkPipelineViewportStateCreateInfo viewports = {
        INFO(VIEWPORT_STATE),
        .viewportCount = 1,
        .pViewports = &(VkViewport){viewport->x, viewport->y, viewport->width, viewport->height,
                                    viewport->min_depth, viewport->max_depth},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){{(int32_t)scissor->x, (int32_t)scissor->y},
                                 {scissor->width, scissor->height}},
    };
    const VkPipelineMultisampleStateCreateInfo multisampling = {
        INFO(MULTISAMPLE_STATE),
        .rasterizationSamples = state->framebuffer.samples,
        .sampleShadingEnable = state->multisample.shades_per_sample,
        .minSampleShading = 1,
        .pSampleMask = &state->multisample.sample_mask,
        .alphaToCoverageEnable = state->multisample.alpha_to_coverage,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = created->stage_count,
        .pStages = created->stages,
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterisation,
        .pMultisampleState = &multisampling,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &blending,
        .layout = created->layout,
        .renderPass = created->render_pass,
    };
    CALL(vk, CreateGraphicsPipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, handle);
    keep_object(vk, VK_OBJECT_TYPE_PIPELINE, handle);
}

static void create_compute_pipeline(struct vulkan *vk, struct device_pipeline *created)
{
    const VkComputePipelineCreateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = created->stages[0],
                                              .layout = created->layout};
    CALL(vk, CreateComputePipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, &created->compute);
    keep_object(vk, VK_OBJECT_TYPE_PIPELINE, &created->compute);
}

VkPipeline *graphics_pipeline_for(const struct vulkan *vk, const struct scene_command *command)
{
    const bool is_rectangle = command->draw.attributes != command->pipeline->attributes.items;
    return &vk->pipelines[command->pipeline->index].graphics[command->draw.topology][is_rectangle];
}

void create_device_pipelines(struct vulkan *vk)
{
    const struct scene *scene = vk->engine.scene;
    vk->pipelines = NEW_ARRAY(vk->engine.arena, struct device_pipeline, scene->pipelines.count);
    FOR_EACH (each, scene->pipelines) {
        const struct scene_pipeline *pipeline = *each;
        if (!pipeline->is_compute)
            create_render_pass(vk, pipeline);
        if (!pipeline->is_run)
            continue;
        for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
            add_stage(vk, pipeline, stage);
        create_descriptor_sets(vk, pipeline);
        if (pipeline->is_compute)
            create_compute_pipeline(vk, &vk->pipelines[pipeline->index]);
    }
    FOR_EACH (command, scene->commands) {
        if (command->kind != COMMAND_DRAW)
            continue;
        require_state(vk, command);
        if (!*graphics_pipeline_for(vk, command))
            create_graphics_pipeline(vk, command, graphics_pipeline_for(vk, command));
    }
}
