/* Turns on all that the device has, and holds a scene's requirements against that. */
#include "driver/device/host/context.h"

#define AT(member) offsetof(struct device_features, member)

/* The feature structures that come with an extension. */
static const struct {
    const char *extension;
    VkStructureType type;
    size_t offset;
} extended[] = {
#define ROW(extension, TYPE, member)                                    \
    {                                                                   \
        extension, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, AT(member) \
    }
    ROW("VK_EXT_provoking_vertex", PROVOKING_VERTEX_FEATURES_EXT, provoking),
    ROW("VK_EXT_index_type_uint8", INDEX_TYPE_UINT8_FEATURES_EXT, index_uint8),
    ROW("VK_EXT_primitive_topology_list_restart", PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT,
        list_restart),
    ROW("VK_KHR_fragment_shader_barycentric", FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR,
        barycentric),
    ROW("VK_EXT_depth_clamp_zero_one", DEPTH_CLAMP_ZERO_ONE_FEATURES_EXT, depth_clamp),
    ROW("VK_KHR_workgroup_memory_explicit_layout", WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
        explicit_layout),
    ROW("VK_KHR_shader_subgroup_uniform_control_flow",
        SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR, uniform_flow),
    ROW("VK_AMD_shader_early_and_late_fragment_tests",
        SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD, early_and_late),
#undef ROW
};

/* Each is a bit in a word of struct device_features. */
static const struct feature {
    const char *name; /* without the structure that Amber puts in front */
    size_t offset;
    uint32_t bit;
} features[] = {
#define IN(structure, name)                                                                       \
    {                                                                                             \
#name,                                                                                    \
            AT(structure) + offsetof(__typeof__(((struct device_features *)0)->structure), name), \
            VK_TRUE                                                                               \
    }
#define CORE(name) IN(core.features, name)
#define OPERATION(name, BIT)                                                                 \
    {                                                                                        \
#name, AT(properties11.subgroupSupportedOperations), VK_SUBGROUP_FEATURE_##BIT##_BIT \
    }
#define STAGE(name, BIT)                                                             \
    {                                                                                \
#name, AT(properties11.subgroupSupportedStages), VK_SHADER_STAGE_##BIT##_BIT \
    }
#include "driver/device/host/features.def"
};

/* What a shader needs whether or not its scene says so. A driver may crash without them. */
static const struct {
    SpvCapability capability;
    const char *feature;
} capabilities[] = {
    {SpvCapabilityFloat16, "shaderFloat16"},
    {SpvCapabilityFloat64, "shaderFloat64"},
    {SpvCapabilityInt8, "shaderInt8"},
    {SpvCapabilityInt16, "shaderInt16"},
    {SpvCapabilityInt64, "shaderInt64"},
    {SpvCapabilityMinLod, "shaderResourceMinLod"},
    {SpvCapabilitySparseResidency, "shaderResourceResidency"},
    {SpvCapabilityRuntimeDescriptorArray, "runtimeDescriptorArray"},
    {SpvCapabilityDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"},
    {SpvCapabilityFragmentBarycentricKHR, "fragmentShaderBarycentric"},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing,
     "shaderUniformBufferArrayNonUniformIndexing"},
    {SpvCapabilitySampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing"},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing,
     "shaderStorageBufferArrayNonUniformIndexing"},
    {SpvCapabilityStorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing"},
    {SpvCapabilityInt64Atomics, "shaderBufferInt64Atomics"},
    {SpvCapabilityStorageInputOutput16, "storageInputOutput16"},
    {SpvCapabilityVariablePointers, "variablePointers"},
    {SpvCapabilityGroupNonUniformClustered, "clustered"},
    {SpvCapabilityGroupNonUniformQuad, "quad"},
};

/* Its index, or the count of them all. */
static uint32_t find_extension(const struct vulkan *vk, const char *name)
{
    uint32_t index = 0;
    while (index < vk->extensions.count &&
           strcmp(vk->extensions.items[index].extensionName, name) != 0)
        index++;
    return index;
}

void require_feature(const struct vulkan *vk, const char *name)
{
    const char *dot = strrchr(name, '.');
    for (const struct feature *row = features; row < features + COUNT_OF(features); row++) {
        uint32_t word;
        memcpy(&word, (const char *)&vk->features + row->offset, sizeof word);
        if (strcmp(row->name, dot ? dot + 1 : name) == 0 && (word & row->bit))
            return;
    }
    device_lacks(vk, "%s", name);
}

void require_capabilities(const struct vulkan *vk, const struct spirv_binary *module)
{
    FOR_EACH_SPIRV (inst, module->words, module->word_count) {
        for (size_t i = 0; spirv_opcode(inst) == SpvOpCapability && i < COUNT_OF(capabilities); i++)
            if (inst[1] == capabilities[i].capability)
                require_feature(vk, capabilities[i].feature);
    }
}

static void chain(void *head, void *structure, VkStructureType type)
{
    VkBaseOutStructure *first = head, *added = structure;
    *added = (VkBaseOutStructure){type, first->pNext};
    first->pNext = added;
}

static void query_core(struct vulkan *vk)
{
    struct device_features *all = &vk->features;
    all->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    all->properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    chain(&all->core, &all->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain(&all->core, &all->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    chain(&all->properties, &all->properties11,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain(&all->properties, &all->properties12,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    if (all->properties.properties.apiVersion >= VK_API_VERSION_1_3) {
        chain(&all->core, &all->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
        chain(&all->properties, &all->properties13,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
    }
    vk->GetPhysicalDeviceProperties2(vk->physical_device, &all->properties);
    vk->GetPhysicalDeviceFeatures2(vk->physical_device, &all->core);
}

extension_names choose_features(struct vulkan *vk)
{
    struct arena *arena = vk->engine.arena;
    const struct scene *scene = vk->engine.scene;
    bool *is_enabled = NEW_ARRAY(arena, bool, vk->extensions.count + 1);
    for (size_t i = 0; i < COUNT_OF(extended); i++) {
        const uint32_t index = find_extension(vk, extended[i].extension);
        is_enabled[index] = true;
        if (index < vk->extensions.count)
            chain(&vk->features.core, (char *)&vk->features + extended[i].offset, extended[i].type);
    }
    query_core(vk);

    FOR_EACH (requirement, scene->requirements) {
        const uint32_t index = find_extension(vk, requirement->name);
        is_enabled[index] = true;
        if (requirement->kind != REQUIRE_EXTENSION)
            require_feature(vk, requirement->name);
        else if (index == vk->extensions.count)
            device_lacks(vk, "%s", requirement->name);
    }
    /* These cost time, which would flatter our own engine in a comparison. */
    vk->features.core.features.robustBufferAccess = scene_requires(scene, "robustBufferAccess");
    vk->features.v13.robustImageAccess = VK_FALSE;

    extension_names names = {0};
    for (uint32_t i = 0; i < vk->device_extension_count; i++)
        if (is_enabled[i])
            PUSH(arena, names, vk->extensions.items[i].extensionName);
    return names;
}
