/* Descriptor sets: one for each number up to the highest that the pipeline binds. */
#include "driver/device/host/context.h"

static const VkDescriptorType descriptor_types[] = {
    [BINDING_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [BINDING_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [BINDING_UNIFORM_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [BINDING_STORAGE_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [BINDING_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [BINDING_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [BINDING_COMBINED_IMAGE_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [BINDING_INPUT_ATTACHMENT] = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    [BINDING_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
};

/* One of Vulkan's bindings, which may join an image and a sampler that the scene bound apart. */
struct joined_binding {
    const struct scene_binding *resources, *samplers; /* either may be null */
    const struct shader_variable *variable;           /* null if no shader uses the resources */
    uint32_t set;
    VkDescriptorSetLayoutBinding layout;
};

typedef ARRAY(struct joined_binding) joined_bindings;

static joined_bindings join_bindings(struct arena *arena, const struct scene_pipeline *pipeline)
{
    joined_bindings all = {0};
    FOR_EACH (binding, pipeline->bindings) {
        struct joined_binding joined = {
            .resources = binding_at(pipeline, binding->set, binding->binding, false),
            .samplers = binding_at(pipeline, binding->set, binding->binding, true),
            .set = binding->set,
            .layout = {binding->binding, descriptor_types[binding->kind], binding->elements.count,
                       VK_SHADER_STAGE_ALL, NULL},
        };
        if (joined.resources && joined.samplers)
            joined.layout.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        if (!joined.resources || joined.resources == binding)
            PUSH(arena, all, joined);
    }
    return all;
}

/* A driver need not survive a shader that uses what is not there, so that is caught here. */
static void match_variable(const struct vulkan *vk, const struct scene_pipeline *pipeline,
                           joined_bindings *bindings, const struct shader_variable *variable)
{
    if (variable->kind == BINDING_INPUT_ATTACHMENT)
        diag_throw(vk->engine.arena->diag, STATUS_UNSUPPORTED,
                   "%s: unsupported: input attachments on --engine vulkan", vk->engine.scene->path);
    const bool is_part =
        variable->kind == BINDING_SAMPLER || variable->kind == BINDING_SAMPLED_IMAGE;
    FOR_EACH (joined, *bindings) {
        const VkDescriptorType type = joined->layout.descriptorType;
        if (joined->set != variable->set || joined->layout.binding != variable->binding ||
            (type != descriptor_types[variable->kind] &&
             !(is_part && type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)))
            continue;
        if (variable->kind != BINDING_SAMPLER)
            joined->variable = variable;
        return;
    }
    diag_throw(
        vk->engine.arena->diag, STATUS_BAD_INPUT,
        "%s:%u: a shader of pipeline '%s' needs a binding AS %s at DESCRIPTOR_SET %u BINDING %u",
        vk->engine.scene->path, pipeline->line, pipeline->name, binding_kind_name(variable->kind),
        variable->set, variable->binding);
}

static VkSampler create_sampler(struct vulkan *vk, const struct scene_sampler *sampler)
{
    static const VkSamplerAddressMode modes[] = {
        [WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [WRAP_EDGE] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [WRAP_BORDER] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
        [WRAP_MIRROR_ONCE_EDGE] = VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
    };
    const struct sampler_descriptor *state = &sampler->state;
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = (VkFilter)state->mag_filter,
        .minFilter = (VkFilter)state->min_filter,
        .mipmapMode = state->mip_filter == MIP_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                             : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = modes[state->wrap[0]],
        .addressModeV = modes[state->wrap[1]],
        .addressModeW = modes[state->wrap[2]],
        .mipLodBias = state->lod_bias,
        .compareEnable = sampler->compares,
        .compareOp = state->compare,
        .minLod = state->min_lod,
        .maxLod = state->max_lod,
        .borderColor = 2 * state->border + sampler->has_integer_border,
        .unnormalizedCoordinates = state->unnormalized,
    };
    VkSampler handle;
    CREATE(vk, Sampler, SAMPLER, &info, &handle);
    return handle;
}

static VkImageViewType view_type_of(const struct scene_buffer *image,
                                    const struct shader_variable *variable)
{
    static const VkImageViewType arrays[] = {
        [IMAGE_1D] = VK_IMAGE_VIEW_TYPE_1D_ARRAY,
        [IMAGE_2D] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [IMAGE_3D] = VK_IMAGE_VIEW_TYPE_3D,
        [IMAGE_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
    };
    const enum image_dimension dimension =
        variable && image->dimension == IMAGE_CUBE ? variable->dimension : image->dimension;
    return variable && variable->is_arrayed ? arrays[dimension] : (VkImageViewType)dimension;
}

static VkImageView create_image_view(struct vulkan *vk, const struct joined_binding *joined,
                                     const struct bound_resource *resource)
{
    const struct pixel_format *format = &resource->buffer->type.format;
    const VkImageViewType type = view_type_of(resource->buffer, joined->variable);
    const bool is_storage = binding_is_storage(joined->resources->kind);
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = vk->buffers[resource->buffer->index].image,
        .viewType = type,
        .format = device_format(format),
        .components.a = format->channels == 3 && !is_storage ? VK_COMPONENT_SWIZZLE_ONE
                                                             : VK_COMPONENT_SWIZZLE_IDENTITY,
        .subresourceRange =
            {
                .aspectMask = format->has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : aspects_of(format),
                .baseMipLevel = resource->base_level,
                .levelCount = is_storage ? 1 : VK_REMAINING_MIP_LEVELS,
                .layerCount = type > VK_IMAGE_VIEW_TYPE_CUBE    ? VK_REMAINING_ARRAY_LAYERS
                              : type == VK_IMAGE_VIEW_TYPE_CUBE ? 6
                                                                : 1,
            },
    };
    VkImageView view;
    CREATE(vk, ImageView, IMAGE_VIEW, &info, &view);
    return view;
}

static VkDescriptorBufferInfo describe_range(const struct vulkan *vk, enum binding_kind kind,
                                             const struct bound_resource *resource)
{
    const VkPhysicalDeviceLimits *limits = &vk->features.properties.properties.limits;
    const bool is_uniform = kind == BINDING_UNIFORM_BUFFER;
    const VkDeviceSize alignment = is_uniform ? limits->minUniformBufferOffsetAlignment
                                   : kind == BINDING_STORAGE_BUFFER
                                       ? limits->minStorageBufferOffsetAlignment
                                       : limits->minTexelBufferOffsetAlignment;
    if (resource->offset % alignment)
        device_lacks(vk, "buffer offsets such as %u: they must be multiples of %u",
                     resource->offset, (uint32_t)alignment);
    if (binding_is_texel_buffer(kind))
        return texel_range(vk, resource);
    const uint32_t bytes = bound_bytes(resource);
    return (VkDescriptorBufferInfo){vk->buffers[resource->buffer->index].buffer, resource->offset,
                                    is_uniform ? MIN(bytes, limits->maxUniformBufferRange) : bytes};
}

static VkBufferView create_buffer_view(struct vulkan *vk, enum binding_kind kind,
                                       const struct pixel_format *format,
                                       const VkDescriptorBufferInfo *range)
{
    const VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = range->buffer,
        .format = device_format(format),
        .offset = range->offset,
        .range = range->range,
    };
    require_format(vk, info.format, format->name,
                   binding_is_storage(kind) ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                            : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT);
    VkBufferView view;
    CREATE(vk, BufferView, BUFFER_VIEW, &info, &view);
    return view;
}

static void write_descriptor(struct vulkan *vk, VkDescriptorSet set,
                             const struct joined_binding *joined, uint32_t index)
{
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo range = {0};
    VkBufferView texels = VK_NULL_HANDLE;
    if (joined->samplers)
        image.sampler = create_sampler(
            vk, joined->samplers->elements.items[index % joined->samplers->elements.count].sampler);
    if (joined->resources) {
        const enum binding_kind kind = joined->resources->kind;
        const struct bound_resource *resource = &joined->resources->elements.items[index];
        if (binding_is_image(kind))
            image.imageView = create_image_view(vk, joined, resource);
        else
            range = describe_range(vk, kind, resource);
        if (binding_is_texel_buffer(kind))
            texels = create_buffer_view(vk, kind, &resource->buffer->type.format, &range);
    }
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = joined->layout.binding,
        .dstArrayElement = index,
        .descriptorCount = 1,
        .descriptorType = joined->layout.descriptorType,
        .pImageInfo = &image,
        .pBufferInfo = &range,
        .pTexelBufferView = &texels,
    };
    vk->UpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
}

static VkDescriptorSetLayout create_set_layout(struct vulkan *vk, const joined_bindings *bindings,
                                               uint32_t set)
{
    ARRAY(VkDescriptorSetLayoutBinding) members = {0};
    FOR_EACH (joined, *bindings)
        if (joined->set == set)
            PUSH(vk->engine.arena, members, joined->layout);
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = members.count,
        .pBindings = members.items,
    };
    VkDescriptorSetLayout layout;
    CREATE(vk, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT, &info, &layout);
    return layout;
}

static void allocate_sets(struct vulkan *vk, struct device_pipeline *pipeline,
                          const joined_bindings *bindings, const VkDescriptorSetLayout *layouts)
{
    ARRAY(VkDescriptorPoolSize) sizes = {0};
    FOR_EACH (joined, *bindings)
        PUSH(vk->engine.arena, sizes,
             (VkDescriptorPoolSize){joined->layout.descriptorType, joined->layout.descriptorCount});
    const VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = pipeline->set_count,
        .poolSizeCount = sizes.count,
        .pPoolSizes = sizes.items,
    };
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = pipeline->set_count,
        .pSetLayouts = layouts,
    };
    CREATE(vk, DescriptorPool, DESCRIPTOR_POOL, &pool_info, &info.descriptorPool);
    CALL(vk, AllocateDescriptorSets, vk->device, &info, pipeline->sets);
    FOR_EACH (joined, *bindings)
        for (uint32_t i = 0; i < joined->layout.descriptorCount; i++)
            write_descriptor(vk, pipeline->sets[joined->set], joined, i);
}

uint32_t push_constant_bytes(const struct vulkan *vk)
{
    return MIN(vk->features.properties.properties.limits.maxPushConstantsSize,
               MAX_PUSH_CONSTANT_BYTES);
}

void create_descriptor_sets(struct vulkan *vk, const struct scene_pipeline *pipeline)
{
    struct device_pipeline *created = &vk->pipelines[pipeline->index];
    joined_bindings bindings = join_bindings(vk->engine.arena, pipeline);
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        FOR_EACH (variable, created->reflections[stage].variables)
            if (variable->is_resource && variable->is_used)
                match_variable(vk, pipeline, &bindings, variable);
    FOR_EACH (joined, bindings)
        created->set_count = MAX(created->set_count, joined->set + 1);
    if (created->set_count > vk->features.properties.properties.limits.maxBoundDescriptorSets)
        device_lacks(vk, "%u descriptor sets", created->set_count);
    if (pipeline->push_constants && pipeline->push_constants->size > push_constant_bytes(vk))
        device_lacks(vk, "%u bytes of push constants", pipeline->push_constants->size);

    VkDescriptorSetLayout layouts[MAX_DESCRIPTOR_SETS];
    for (uint32_t set = 0; set < created->set_count; set++)
        layouts[set] = create_set_layout(vk, &bindings, set);
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = created->set_count,
        .pSetLayouts = layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, push_constant_bytes(vk)},
    };
    CREATE(vk, PipelineLayout, PIPELINE_LAYOUT, &info, &created->layout);
    if (created->set_count)
        allocate_sets(vk, created, &bindings, layouts);
}
