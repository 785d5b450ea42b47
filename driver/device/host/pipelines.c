#include "driver/device/host/pipelines.h"

#include <stdlib.h>

#include "driver/device/host/descriptor_types.h"
#include "driver/device/host/shaders.h"

static const VkShaderStageFlagBits stage_bits[STAGE_COUNT] = {
    [STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [STAGE_TESS_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [STAGE_TESS_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [STAGE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
};

/* One stage that is being added. */
struct stage_reader {
    struct host *host;
    struct host_pipeline *pipeline;
    enum shader_stage stage;
    const struct pipeline_stage *given;
    struct reflection reflection;
};

/* On the variable, or on every member of its block. */
static bool is_decorated(const struct reflection *reflection,
                         const struct shader_variable *variable, SpvDecoration decoration)
{
    const uint32_t *type = reflection->definitions[variable->type];
    if (decoration_of(reflection, variable->id, NO_MEMBER, decoration))
        return true;
    if (spirv_opcode(type) != SpvOpTypeStruct)
        return false;
    for (uint32_t member = 0; member + 2 < spirv_length(type); member++)
        if (!decoration_of(reflection, variable->type, member, decoration))
            return false;
    return true;
}

static const struct set_binding *binding_for(const struct stage_reader *reader,
                                             const struct shader_variable *variable)
{
    const struct pipeline *description = reader->pipeline->description;
    const struct set_layout *set =
        variable->set < MAX_DESCRIPTOR_SETS ? description->layout.sets[variable->set] : NULL;
    const struct set_binding *binding = set ? set_layout_binding(set, variable->binding) : NULL;
    const bool is_part =
        variable->kind == BINDING_SAMPLER || variable->kind == BINDING_SAMPLED_IMAGE;
    if (binding && binding->count &&
        (binding->kind == variable->kind ||
         (is_part && binding->kind == BINDING_COMBINED_IMAGE_SAMPLER)))
        return binding;
    diag_throw(&reader->host->diag, STATUS_BAD_INPUT,
               "shader '%s' needs a binding AS %s at DESCRIPTOR_SET %u BINDING %u",
               reader->given->shader->name, binding_traits[variable->kind].name, variable->set,
               variable->binding);
}

static struct shader_resource *resource_for(const struct stage_reader *reader,
                                            const struct shader_variable *variable)
{
    struct host_pipeline *pipeline = reader->pipeline;
    const struct set_binding *binding = binding_for(reader, variable);
    FOR_EACH (resource, pipeline->resources)
        if (resource->set == variable->set && resource->binding == binding)
            return resource;
    return PUSH(&pipeline->arena, pipeline->resources,
                (struct shader_resource){
                    .set = variable->set,
                    .binding = binding,
                    .variable = *variable,
                    .layout = {binding->number, descriptor_types[binding->kind], binding->count},
                });
}

static void add_resource(const struct stage_reader *reader, const struct shader_variable *variable)
{
    const struct reflection *reflection = &reader->reflection;
    struct shader_resource *resource = resource_for(reader, variable);
    const bool writes = binding_is_storage(variable->kind) &&
                        !is_decorated(reflection, variable, SpvDecorationNonWritable);
    if (writes && reader->stage != STAGE_COMPUTE)
        host_need(reader->host, reader->stage == STAGE_FRAGMENT ? "fragmentStoresAndAtomics"
                                                                : "vertexPipelineStoresAndAtomics");
    if (variable->kind != BINDING_SAMPLER)
        resource->variable = *variable;
    resource->layout.descriptorCount = MAX(resource->layout.descriptorCount, variable->count);
    resource->layout.stageFlags |= stage_bits[reader->stage];
    resource->is_written |= writes;
    resource->is_read |= !is_decorated(reflection, variable, SpvDecorationNonReadable);
    resource->input_index =
        decoration_value(reflection, variable->id, NO_MEMBER, SpvDecorationInputAttachmentIndex, 0);
    reader->pipeline->has_input_attachments |= variable->kind == BINDING_INPUT_ATTACHMENT;
}

static void add_vertex_input(const struct stage_reader *reader,
                             const struct shader_variable *variable)
{
    const struct reflection *reflection = &reader->reflection;
    const uint32_t location =
        decoration_value(reflection, variable->id, NO_MEMBER, SpvDecorationLocation, UINT32_MAX);
    reader->pipeline->reads_draw_index |=
        decoration_value(reflection, variable->id, NO_MEMBER, SpvDecorationBuiltIn, 0) ==
        SpvBuiltInDrawIndex;
    if (location == UINT32_MAX)
        return;
    uint64_t count = 1;
    const uint32_t *type = reflection->definitions[variable->type];
    for (; spirv_opcode(type) >= SpvOpTypeVector && spirv_opcode(type) <= SpvOpTypeArray;
         type = reflection->definitions[type[2]])
        count *= spirv_opcode(type) == SpvOpTypeMatrix ? type[3] : array_length(reflection, type);
    if (location + count >
        MIN(reader->host->limits->maxVertexInputAttributes, MAX_VERTEX_ATTRIBUTES))
        host_lacks(reader->host, "vertex inputs that reach past location %u", location);
    reader->pipeline->inputs[scalar_kind_of(type)] |= low_bits((uint32_t)count) << location;
}

/* Up to the end of its last member. `matrix_stride` is that of the member which holds the type. */
static uint64_t bytes_of_type(const struct reflection *reflection, uint32_t id,
                              uint32_t matrix_stride, bool is_row_major)
{
    const uint32_t *type = reflection->definitions[id];
    uint64_t end = 0;
    switch (spirv_opcode(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return type[2] / 8;
    case SpvOpTypeVector: return type[3] * bytes_of_type(reflection, type[2], 0, false);
    case SpvOpTypeMatrix:
        return (uint64_t)matrix_stride *
               (is_row_major ? reflection->definitions[type[2]][3] : type[3]);
    case SpvOpTypeArray:
        return (uint64_t)array_length(reflection, type) *
               decoration_value(reflection, id, NO_MEMBER, SpvDecorationArrayStride, 0);
    case SpvOpTypeStruct:
        for (uint32_t member = 0; member + 2 < spirv_length(type); member++) {
            const uint64_t bytes = bytes_of_type(
                reflection, type[2 + member],
                decoration_value(reflection, id, member, SpvDecorationMatrixStride, 0),
                decoration_of(reflection, id, member, SpvDecorationRowMajor));
            const uint32_t offset =
                decoration_value(reflection, id, member, SpvDecorationOffset, 0);
            end = MAX(end, offset + bytes);
        }
        return end;
    default: return sizeof(uint64_t); /* a pointer */
    }
}

static void add_push_constants(const struct stage_reader *reader,
                               const struct shader_variable *variable)
{
    VkPushConstantRange *range = &reader->pipeline->push_constants;
    const uint64_t bytes = bytes_of_type(&reader->reflection, variable->type, 0, false);
    range->size = MIN(reader->host->limits->maxPushConstantsSize, MAX_PUSH_CONSTANT_BYTES);
    range->stageFlags |= stage_bits[reader->stage];
    if (bytes > range->size)
        host_lacks(reader->host, "more than %u bytes of push constants", range->size);
}

/* Vulkan wants each value in the size of its constant, where a Boolean takes a word. */
static const VkSpecializationInfo *specialisation_of(const struct stage_reader *reader)
{
    struct arena *arena = &reader->pipeline->arena;
    const struct stage_source *source = &reader->given->source;
    const uint32_t *const *definitions = reader->reflection.definitions;
    ARRAY(VkSpecializationMapEntry) entries = {0};
    ARRAY(uint64_t) values = {0};
    FOR_EACH_SPIRV (inst, source->spirv.words, source->spirv.word_count) {
        if (spirv_opcode(inst) != SpvOpDecorate || inst[2] != SpvDecorationSpecId)
            continue;
        const struct specialisation *found = NULL;
        FOR_EACH (given, source->specialisations)
            found = given->id == inst[3] ? given : found;
        FOR_EACH (entry, entries)
            found = entry->constantID == inst[3] ? NULL : found;
        if (!found)
            continue;
        const uint32_t *type = definitions[definitions[inst[1]][1]];
        PUSH(arena, entries,
             (VkSpecializationMapEntry){found->id, values.count * (uint32_t)sizeof(uint64_t),
                                        spirv_opcode(type) == SpvOpTypeBool ? sizeof(VkBool32)
                                                                            : type[2] / 8});
        PUSH(arena, values, found->value);
    }
    const VkSpecializationInfo info = {entries.count, entries.items,
                                       values.count * sizeof(uint64_t), values.items};
    return arena_copy(arena, &info, sizeof info);
}

static uint32_t required_size_on(const struct host *host, const struct pipeline_stage *given)
{
    return required_lanes(given, host->features.subgroup_sizes.minSubgroupSize,
                          host->features.subgroup_sizes.maxSubgroupSize);
}

static const void *subgroup_size_of(const struct stage_reader *reader)
{
    const VkPhysicalDeviceSubgroupSizeControlProperties *sizes =
        &reader->host->features.subgroup_sizes;
    const uint32_t size = required_size_on(reader->host, reader->given);
    if (size == 0)
        return NULL;
    if (size < sizes->minSubgroupSize || size > sizes->maxSubgroupSize ||
        !(sizes->requiredSubgroupSizeStages & stage_bits[reader->stage]))
        host_lacks(reader->host, "subgroups of %u", size);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo info = {
        CREATE_INFO(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE), .requiredSubgroupSize = size};
    return arena_copy(&reader->pipeline->arena, &info, sizeof info);
}

/* Subgroups cannot all be full unless they fit a row of the workgroup, and then Vulkan does not
 * allow asking for it. Some scripts do ask, to test the last subgroup. */
static bool asks_for_full_subgroups(const struct host *host, const struct pipeline_stage *given)
{
    const uint32_t *workgroup = declared_workgroup(&given->source.spirv);
    const uint32_t required = required_size_on(host, given);
    const uint32_t size = required ? required : host->features.subgroups.subgroupSize;
    return given->requires_full_subgroups && (!workgroup || workgroup[0] % size == 0);
}

static void add_stage(struct host *host, struct host_pipeline *pipeline, enum shader_stage stage)
{
    const struct pipeline_stage *given = &pipeline->description->stages[stage];
    const struct spirv_binary *spirv = &given->source.spirv;
    if (given->shader->is_gcn)
        host_lacks(host, "a way to run the GCN code of shader '%s'", given->shader->name);
    host_check_module(host, spirv);
    if (given->requires_full_subgroups)
        host_need(host, "computeFullSubgroups");

    const struct stage_reader reader = {host, pipeline, stage, given,
                                        reflect(&pipeline->arena, spirv)};
    FOR_EACH (variable, reader.reflection.variables) {
        if (variable->is_resource && variable->is_used)
            add_resource(&reader, variable);
        else if (variable->storage == SpvStorageClassPushConstant && variable->is_used)
            add_push_constants(&reader, variable);
        else if (variable->storage == SpvStorageClassInput && stage == STAGE_VERTEX)
            add_vertex_input(&reader, variable);
    }

    VkPipelineShaderStageCreateInfo info = {
        CREATE_INFO(PIPELINE_SHADER_STAGE),
        .pNext = subgroup_size_of(&reader),
        .flags = asks_for_full_subgroups(host, given)
                     ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
                     : 0,
        .stage = stage_bits[stage],
        .pName = spirv->entry_point,
        .pSpecializationInfo = specialisation_of(&reader),
    };
    const VkShaderModuleCreateInfo module = {CREATE_INFO(SHADER_MODULE),
                                             .codeSize = spirv->word_count * sizeof(uint32_t),
                                             .pCode = spirv->words};
    CALL(host, CreateShaderModule, host->handle, &module, NULL, &info.module);
    pipeline->stages[pipeline->stage_count++] = info;
}

static void check_descriptor_counts(struct host *host, const struct host_pipeline *pipeline,
                                    VkShaderStageFlags stage)
{
    uint64_t counts[BINDING_KIND_COUNT] = {0};
    FOR_EACH (resource, pipeline->resources)
        if (resource->layout.stageFlags & stage)
            counts[resource->binding->kind] += resource->layout.descriptorCount;
    const VkPhysicalDeviceLimits *limits = host->limits;
    const uint64_t combined = counts[BINDING_COMBINED_IMAGE_SAMPLER];
    const struct {
        const char *name;
        uint64_t count, limit;
    } rows[] = {
        {"samplers", combined + counts[BINDING_SAMPLER], limits->maxPerStageDescriptorSamplers},
        {"sampled images",
         combined + counts[BINDING_SAMPLED_IMAGE] + counts[BINDING_UNIFORM_TEXEL_BUFFER],
         limits->maxPerStageDescriptorSampledImages},
        {"storage images", counts[BINDING_STORAGE_IMAGE] + counts[BINDING_STORAGE_TEXEL_BUFFER],
         limits->maxPerStageDescriptorStorageImages},
        {"uniform buffers", counts[BINDING_UNIFORM_BUFFER],
         limits->maxPerStageDescriptorUniformBuffers},
        {"storage buffers", counts[BINDING_STORAGE_BUFFER],
         limits->maxPerStageDescriptorStorageBuffers},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].count > rows[i].limit)
            host_lacks(host, "more than %u %s in one shader", (uint32_t)rows[i].limit,
                       rows[i].name);
}

static void create_layout(struct host *host, struct host_pipeline *pipeline)
{
    FOR_EACH (resource, pipeline->resources)
        pipeline->used_sets |= 1u << resource->set;
    const uint32_t count = pipeline->used_sets ? highest_bit(pipeline->used_sets) + 1 : 0;
    if (count > host->limits->maxBoundDescriptorSets)
        host_lacks(host, "%u descriptor sets", count);
    for (; pipeline->set_count < count; pipeline->set_count++) {
        ARRAY(VkDescriptorSetLayoutBinding) bindings = {0};
        FOR_EACH (resource, pipeline->resources)
            if (resource->set == pipeline->set_count)
                PUSH(&pipeline->arena, bindings, resource->layout);
        const VkDescriptorSetLayoutCreateInfo info = {CREATE_INFO(DESCRIPTOR_SET_LAYOUT),
                                                      .bindingCount = bindings.count,
                                                      .pBindings = bindings.items};
        CALL(host, CreateDescriptorSetLayout, host->handle, &info, NULL,
             &pipeline->set_layouts[pipeline->set_count]);
    }
    const VkPipelineLayoutCreateInfo info = {
        CREATE_INFO(PIPELINE_LAYOUT),
        .setLayoutCount = count,
        .pSetLayouts = pipeline->set_layouts,
        .pushConstantRangeCount = pipeline->push_constants.size > 0,
        .pPushConstantRanges = &pipeline->push_constants,
    };
    CALL(host, CreatePipelineLayout, host->handle, &info, NULL, &pipeline->layout);
}

void host_pipeline_add(struct host *host, const struct pipeline *description,
                       struct host_pipeline **made)
{
    struct host_pipeline *pipeline = *made = malloc(sizeof *pipeline);
    if (!pipeline)
        diag_throw(&host->diag, STATUS_BAD_INPUT, "out of memory");
    *pipeline = (struct host_pipeline){.arena.diag = &host->diag, .description = description};
    for (uint32_t i = 0; i < STAGE_COUNT; i++) {
        const enum shader_stage stage = stages_in_order[i];
        if (description->stages[stage].shader)
            add_stage(host, pipeline, stage);
        check_descriptor_counts(host, pipeline, stage_bits[stage]);
    }
    create_layout(host, pipeline);
}

void host_pipeline_remove(struct host *host, struct host_pipeline *pipeline)
{
    host->DestroyPipelineLayout(host->handle, pipeline->layout, NULL);
    for (uint32_t i = 0; i < pipeline->set_count; i++)
        host->DestroyDescriptorSetLayout(host->handle, pipeline->set_layouts[i], NULL);
    for (uint32_t i = 0; i < pipeline->stage_count; i++)
        host->DestroyShaderModule(host->handle, pipeline->stages[i].module, NULL);
    arena_release(&pipeline->arena);
    free(pipeline);
}

VkPipeline host_compute_pipeline(struct host *host, const struct host_pipeline *pipeline,
                                 bool has_base)
{
    const uintptr_t key[] = {(uintptr_t)pipeline, has_base};
    VkPipeline *handle = CACHED(host, CACHED_COMPUTE_PIPELINE, key, VkPipeline);
    if (*handle)
        return *handle;
    const VkComputePipelineCreateInfo info = {
        CREATE_INFO(COMPUTE_PIPELINE), .flags = has_base ? VK_PIPELINE_CREATE_DISPATCH_BASE_BIT : 0,
        .stage = pipeline->stages[0], .layout = pipeline->layout};
    CALL(host, CreateComputePipelines, host->handle, VK_NULL_HANDLE, 1, &info, NULL, handle);
    cache_adopt(host, VK_OBJECT_TYPE_PIPELINE, handle);
    host->device.statistics.has_compiled = true;
    return *handle;
}
