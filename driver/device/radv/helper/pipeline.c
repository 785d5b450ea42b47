#include "driver/device/radv/helper/pipeline.h"

#include <spirv/unified1/spirv.h>

#include "driver/device/host/descriptor_types.h"

static const VkPipelineCreateFlags with_statistics = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;

static void check(const struct radv_objects *objects, VkResult result, const char *call)
{
    radv_check(objects->arena->diag, result, call);
}

static void create_layout(struct radv_objects *objects, const struct radv_binding *all)
{
    const struct radv_driver *driver = objects->driver;
    for (uint32_t set = 0; set < MAX_DESCRIPTOR_SETS; set++) {
        ARRAY(VkDescriptorSetLayoutBinding) bindings = {0};
        for (uint32_t i = 0; i < objects->request->binding_count; i++)
            if (all[i].set == set)
                PUSH(objects->arena, bindings,
                     (VkDescriptorSetLayoutBinding){all[i].number, descriptor_types[all[i].kind],
                                                    all[i].count, VK_SHADER_STAGE_ALL, NULL});
        const VkDescriptorSetLayoutCreateInfo info = {CREATE_INFO(DESCRIPTOR_SET_LAYOUT),
                                                      .bindingCount = bindings.count,
                                                      .pBindings = bindings.items};
        check(objects,
              driver->CreateDescriptorSetLayout(driver->device, &info, NULL,
                                                &objects->set_layouts[set]),
              "vkCreateDescriptorSetLayout");
    }
    const VkPipelineLayoutCreateInfo info = {
        CREATE_INFO(PIPELINE_LAYOUT), .setLayoutCount = MAX_DESCRIPTOR_SETS,
        .pSetLayouts = objects->set_layouts, .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, MAX_PUSH_CONSTANT_BYTES}};
    check(objects, driver->CreatePipelineLayout(driver->device, &info, NULL, &objects->layout),
          "vkCreatePipelineLayout");
}

/* Stages */

static void create_stage(struct radv_objects *objects, enum shader_stage stage,
                         const uint32_t *words, size_t count, const char *entry_point)
{
    static const VkShaderStageFlagBits bits[] = {[STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
                                                 [STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                 [STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT};
    const struct radv_driver *driver = objects->driver;
    VkPipelineShaderStageCreateInfo *info = &objects->stages[stage];
    *info = (VkPipelineShaderStageCreateInfo){CREATE_INFO(PIPELINE_SHADER_STAGE),
                                              .stage = bits[stage], .pName = entry_point};
    const VkShaderModuleCreateInfo module = {CREATE_INFO(SHADER_MODULE),
                                             .codeSize = count * sizeof *words, .pCode = words};
    check(objects, driver->CreateShaderModule(driver->device, &module, NULL, &info->module),
          "vkCreateShaderModule");
}

/* RADV takes the low bytes of a value that is wider than its constant. */
static const VkSpecializationInfo *
specialisation(struct arena *arena, const struct radv_constant *constants, uint32_t count)
{
    VkSpecializationMapEntry *entries = NEW_ARRAY(arena, VkSpecializationMapEntry, count);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (VkSpecializationMapEntry){
            (uint32_t)constants[i].id,
            (uint32_t)(i * sizeof *constants + offsetof(struct radv_constant, value)),
            sizeof constants->value};
    const VkSpecializationInfo info = {count, entries, count * sizeof *constants, constants};
    return arena_copy(arena, &info, sizeof info);
}

static void take_stage(struct radv_objects *objects, enum shader_stage stage, struct bytes *rest)
{
    const struct radv_stage_request *told = &objects->request->stages[stage];
    struct arena *arena = objects->arena;
    const struct radv_constant *constants =
        radv_take(arena, rest, told->constant_count, sizeof *constants);
    const uint32_t *words = radv_take(arena, rest, told->word_count, sizeof *words);
    create_stage(objects, stage, words, told->word_count,
                 radv_take(arena, rest, told->name_bytes, 1));
    objects->stages[stage].pSpecializationInfo =
        specialisation(arena, constants, told->constant_count);
}

/* A fragment shader gets its registers only in a whole pipeline. */
static void create_empty_vertex_stage(struct radv_objects *objects)
{
    enum { MAIN = 1, VOID, SIGNATURE, LABEL, BOUND };
    /* clang-format off */
    static const uint32_t words[] = {
        SpvMagicNumber, 0x10000, 0, BOUND, 0,
        2 << 16 | SpvOpCapability, SpvCapabilityShader,
        3 << 16 | SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450,
        4 << 16 | SpvOpEntryPoint, SpvExecutionModelVertex, MAIN, 'm',
        2 << 16 | SpvOpTypeVoid, VOID,
        3 << 16 | SpvOpTypeFunction, SIGNATURE, VOID,
        5 << 16 | SpvOpFunction, VOID, MAIN, SpvFunctionControlMaskNone, SIGNATURE,
        2 << 16 | SpvOpLabel, LABEL,
        1 << 16 | SpvOpReturn,
        1 << 16 | SpvOpFunctionEnd,
    };
    /* clang-format on */
    create_stage(objects, STAGE_VERTEX, words, COUNT_OF(words), "m");
}

/* Pipelines */

/* RADV's own times for `count` stages from `first` on. */
struct stopwatch {
    VkPipelineCreationFeedbackCreateInfo info;
    VkPipelineCreationFeedback whole, stages[STAGE_COUNT];
};

static void start_stopwatch(struct stopwatch *watch, void *create_info, uint32_t count)
{
    *watch = (struct stopwatch){.info = {CREATE_INFO(PIPELINE_CREATION_FEEDBACK),
                                         .pPipelineCreationFeedback = &watch->whole,
                                         .pipelineStageCreationFeedbackCount = count,
                                         .pPipelineStageCreationFeedbacks = watch->stages}};
    chain_structure(create_info, &watch->info);
}

static void read_stopwatch(const struct stopwatch *watch, double *milliseconds)
{
    for (uint32_t i = 0; i < watch->info.pipelineStageCreationFeedbackCount; i++)
        milliseconds[i] = (double)watch->stages[i].duration / 1e6;
}

static void create_compute(struct radv_objects *objects)
{
    const struct radv_driver *driver = objects->driver;
    const struct radv_stage_request *told = &objects->request->stages[STAGE_COMPUTE];
    VkComputePipelineCreateInfo info = {CREATE_INFO(COMPUTE_PIPELINE), .flags = with_statistics,
                                        .stage = objects->stages[STAGE_COMPUTE],
                                        .layout = objects->layout};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        CREATE_INFO(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE),
        .requiredSubgroupSize = told->required_subgroup_size};
    if (told->required_subgroup_size)
        chain_structure(&info.stage, &size);
    if (told->requires_full_subgroups)
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    struct stopwatch watch;
    start_stopwatch(&watch, &info, 1);
    check(objects,
          driver->CreateComputePipelines(driver->device, NULL, 1, &info, NULL, &objects->pipeline),
          "vkCreateComputePipelines");
    read_stopwatch(&watch, &objects->milliseconds[STAGE_COMPUTE]);
}

/* `info` has all the state, and this adds `count` stages from `first` on. */
static VkPipeline create_with_stages(struct radv_objects *objects,
                                     VkGraphicsPipelineCreateInfo info, enum shader_stage first,
                                     uint32_t count)
{
    const struct radv_driver *driver = objects->driver;
    info.pStages = &objects->stages[first];
    info.stageCount = count;
    struct stopwatch watch;
    start_stopwatch(&watch, &info, count);
    VkPipeline pipeline;
    check(objects, driver->CreateGraphicsPipelines(driver->device, NULL, 1, &info, NULL, &pipeline),
          "vkCreateGraphicsPipelines");
    read_stopwatch(&watch, &objects->milliseconds[first]);
    return pipeline;
}

/* A stage in a library of its own keeps its varyings in place. With the vertex input or the colour
 * output in the same library, it needs no prologue or epilogue. */
static void create_unlinked(struct radv_objects *objects, const VkGraphicsPipelineCreateInfo *whole)
{
    static const VkGraphicsPipelineLibraryFlagsEXT parts[] = {
        [STAGE_VERTEX] = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                         VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
        [STAGE_FRAGMENT] = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    };
    if (!objects->stages[STAGE_VERTEX].module)
        create_empty_vertex_stage(objects);
    for (enum shader_stage stage = 0; stage < COUNT_OF(parts); stage++) {
        VkGraphicsPipelineLibraryCreateInfoEXT library = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
            .flags = parts[stage]};
        VkGraphicsPipelineCreateInfo info = *whole;
        info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        chain_structure(&info, &library);
        objects->libraries[stage] =
            create_with_stages(objects, info, stage, objects->stages[stage].module ? 1 : 0);
    }
    const VkPipelineLibraryCreateInfoKHR libraries = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = COUNT_OF(objects->libraries),
        .pLibraries = objects->libraries};
    const VkGraphicsPipelineCreateInfo info = {CREATE_INFO(GRAPHICS_PIPELINE), .pNext = &libraries,
                                               .flags = with_statistics, .layout = objects->layout};
    objects->pipeline = create_with_stages(objects, info, STAGE_VERTEX, 0);
}

static VkPipelineVertexInputStateCreateInfo vertex_input(const struct radv_objects *objects)
{
    ARRAY(VkVertexInputAttributeDescription) attributes = {0};
    ARRAY(VkVertexInputBindingDescription) bindings = {0};
    ARRAY(VkVertexInputBindingDivisorDescriptionEXT) divisors = {0};
    uint32_t described = 0;
    for (uint32_t location = 0; location < MAX_VERTEX_ATTRIBUTES; location++) {
        const struct radv_attribute *told = &objects->request->attributes[location];
        if (!told->format)
            continue;
        PUSH(objects->arena, attributes,
             (VkVertexInputAttributeDescription){location, told->binding, (VkFormat)told->format,
                                                 told->offset});
        if (!(described >> told->binding & 1))
            PUSH(objects->arena, bindings,
                 (VkVertexInputBindingDescription){told->binding, told->stride,
                                                   (VkVertexInputRate)told->per_instance});
        if (!(described >> told->binding & 1) && told->divisor)
            PUSH(objects->arena, divisors,
                 (VkVertexInputBindingDivisorDescriptionEXT){told->binding, told->divisor});
        described |= 1u << told->binding;
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT division = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, NULL, divisors.count,
        divisors.items};
    return (VkPipelineVertexInputStateCreateInfo){
        CREATE_INFO(PIPELINE_VERTEX_INPUT_STATE),
        .pNext = divisors.count ? arena_copy(objects->arena, &division, sizeof division) : NULL,
        .vertexBindingDescriptionCount = bindings.count,
        .pVertexBindingDescriptions = bindings.items,
        .vertexAttributeDescriptionCount = attributes.count,
        .pVertexAttributeDescriptions = attributes.items};
}

/* Every channel is exported, since a draw may change the write mask. */
static VkPipelineColorBlendAttachmentState blending(const struct radv_target *target)
{
    return (VkPipelineColorBlendAttachmentState){
        target->blends,
        (VkBlendFactor)target->color.source,
        (VkBlendFactor)target->color.destination,
        (VkBlendOp)target->color.op,
        (VkBlendFactor)target->alpha.source,
        (VkBlendFactor)target->alpha.destination,
        (VkBlendOp)target->alpha.op,
        target->format ? 0xf : 0,
    };
}

static void create_graphics(struct radv_objects *objects)
{
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const struct radv_request *request = objects->request;
    VkFormat formats[MAX_COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        formats[i] = (VkFormat)request->targets[i].format;
        blends[i] = blending(&request->targets[i]);
    }
    const VkPipelineVertexInputStateCreateInfo vertices = vertex_input(objects);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = (VkProvokingVertexModeEXT)request->last_vertex_provokes};
    const VkGraphicsPipelineCreateInfo info = {
        CREATE_INFO(GRAPHICS_PIPELINE),
        .pNext = &(VkPipelineRenderingCreateInfo){CREATE_INFO(PIPELINE_RENDERING),
                                                  .viewMask = request->is_multiview,
                                                  .colorAttachmentCount = MAX_COLOR_TARGETS,
                                                  .pColorAttachmentFormats = formats},
        .flags = with_statistics,
        .pVertexInputState = &vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){CREATE_INFO(PIPELINE_INPUT_ASSEMBLY_STATE),
                                                      .topology =
                                                          (VkPrimitiveTopology)request->topology},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){CREATE_INFO(PIPELINE_VIEWPORT_STATE),
                                                 .viewportCount = 1, .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                CREATE_INFO(PIPELINE_RASTERIZATION_STATE), .pNext = &provoking,
                .polygonMode = (VkPolygonMode)request->polygon_mode, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                CREATE_INFO(PIPELINE_MULTISAMPLE_STATE),
                .rasterizationSamples = (VkSampleCountFlagBits)request->samples,
                .sampleShadingEnable = request->shades_per_sample, .minSampleShading = 1,
                .alphaToCoverageEnable = request->alpha_to_coverage},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){CREATE_INFO(PIPELINE_DEPTH_STENCIL_STATE)},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){CREATE_INFO(PIPELINE_COLOR_BLEND_STATE),
                                                   .attachmentCount = MAX_COLOR_TARGETS,
                                                   .pAttachments = blends},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){CREATE_INFO(PIPELINE_DYNAMIC_STATE),
                                                             .dynamicStateCount = COUNT_OF(dynamic),
                                                             .pDynamicStates = dynamic},
        .layout = objects->layout,
    };
    if (request->is_unlinked)
        create_unlinked(objects, &info);
    else
        objects->pipeline = create_with_stages(objects, info, STAGE_VERTEX,
                                               objects->stages[STAGE_FRAGMENT].module ? 2 : 1);
}

void radv_objects_create(struct radv_objects *objects, struct bytes rest)
{
    const struct radv_request *request = objects->request;
    create_layout(objects, radv_take(objects->arena, &rest, request->binding_count,
                                     sizeof(struct radv_binding)));
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        if (request->stages[stage].word_count)
            take_stage(objects, stage, &rest);
    (request->stages[STAGE_COMPUTE].word_count ? create_compute : create_graphics)(objects);
}

void radv_objects_destroy(const struct radv_objects *objects)
{
    const struct radv_driver *driver = objects->driver;
    driver->DestroyPipeline(driver->device, objects->pipeline, NULL);
    for (size_t i = 0; i < COUNT_OF(objects->libraries); i++)
        driver->DestroyPipeline(driver->device, objects->libraries[i], NULL);
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        driver->DestroyShaderModule(driver->device, objects->stages[stage].module, NULL);
    driver->DestroyPipelineLayout(driver->device, objects->layout, NULL);
    for (uint32_t set = 0; set < MAX_DESCRIPTOR_SETS; set++)
        driver->DestroyDescriptorSetLayout(driver->device, objects->set_layouts[set], NULL);
}
