/* Each feature is reached through the structure of the extension that brought it. Later versions of
 * Vulkan keep those structures, so one table serves every device. */
#include "driver/device/host/features.h"

#include "driver/device/host/host.h"

#define AT(member) offsetof(struct host_features, member)

enum { NEVER = INT32_MAX, NEWEST_MINOR_VERSION = 3 };

static const struct known_extension {
    const char *name;
    uint32_t minor_version;
    VkStructureType type;
    size_t head, structure; /* both 0 if it has no structure */
} known_extensions[] = {
#define EXTENSION(text, version) {.name = (text), .minor_version = (version)},
#define FEATURES(name, version, member, Type, TYPE) \
    {name, version, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, AT(core), AT(member)},
#define PROPERTIES(name, version, member, Type, TYPE) \
    {name, version, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, AT(properties), AT(member)},
#include "driver/device/host/extensions.def"
};

/* Each is a bit in a word of struct host_features. */
static const struct feature {
    const char *name; /* without the structure that Amber puts in front */
    size_t offset;
    uint32_t bit;
} features[] = {
#define ROW(text, member, mask)                             \
    {                                                       \
        .name = (text), .offset = AT(member), .bit = (mask) \
    }
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments name members */
#define IN(structure, name) ROW(#name, structure.name, VK_TRUE)
#define CORE(name) IN(core.features, name)
#define OPERATION(name, BIT) \
    ROW(#name, subgroups.supportedOperations, VK_SUBGROUP_FEATURE_##BIT##_BIT)
#define STAGE(name, BIT) ROW(#name, subgroups.supportedStages, VK_SHADER_STAGE_##BIT##_BIT)
#include "driver/device/host/features.def"
};

static struct host_extension *listed_extension(const struct host *host, const char *name)
{
    FOR_EACH (extension, host->features.extensions)
        if (strcmp(extension->name, name) == 0)
            return extension;
    return NULL;
}

static void list_extensions(struct host *host, PFN_vkGetInstanceProcAddr find)
{
    const PFN_vkEnumerateInstanceExtensionProperties list_for_instance =
        (PFN_vkEnumerateInstanceExtensionProperties)find(NULL,
                                                         "vkEnumerateInstanceExtensionProperties");
    uint32_t of_device = 0, of_instance = 0;
    CALL(host, EnumerateDeviceExtensionProperties, host->physical_device, NULL, &of_device, NULL);
    list_for_instance(NULL, &of_instance, NULL);
    VkExtensionProperties *all =
        NEW_ARRAY(&host->arena, VkExtensionProperties, of_device + of_instance);
    CALL(host, EnumerateDeviceExtensionProperties, host->physical_device, NULL, &of_device, all);
    list_for_instance(NULL, &of_instance, all + of_device);
    for (uint32_t i = 0; i < of_device + of_instance; i++)
        PUSH(&host->arena, host->features.extensions,
             (struct host_extension){.name = all[i].extensionName, .is_of_device = i < of_device});
}

static void add_structure(struct host_features *all, size_t head, size_t structure,
                          VkStructureType type)
{
    memcpy((char *)all + structure, &type, sizeof type);
    chain_structure((char *)all + head, (char *)all + structure);
}

void host_query_features(struct host *host, PFN_vkGetInstanceProcAddr find)
{
    struct host_features *all = &host->features;
    list_extensions(host, find);
    all->minor_version =
        MIN(VK_API_VERSION_MINOR(all->properties.properties.apiVersion), NEWEST_MINOR_VERSION);
    all->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    all->properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    add_structure(all, AT(properties), AT(subgroups),
                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++) {
        const struct known_extension *known = &known_extensions[i];
        struct host_extension *listed = listed_extension(host, known->name);
        const bool is_promoted = all->minor_version >= known->minor_version;
        if (listed)
            listed->is_enabled = true;
        else if (is_promoted)
            PUSH(&host->arena, all->extensions,
                 (struct host_extension){.name = known->name, .is_enabled = true});
        if (known->structure && (listed || is_promoted))
            add_structure(all, known->head, known->structure, known->type);
    }
    host->GetPhysicalDeviceProperties2(host->physical_device, &all->properties);
    host->GetPhysicalDeviceFeatures2(host->physical_device, &all->core);
}

void host_choose_features(struct host *host, VkDeviceCreateInfo *info)
{
    struct host_features *all = &host->features;
    all->core.features.robustBufferAccess &= all->is_robust;
    all->depth_clamp.depthClampZeroOne &= all->clamps_depth;
    all->has_any_depths = host_has(host, VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    ARRAY(const char *) names = {0};
    FOR_EACH (extension, all->extensions)
        if (extension->is_of_device && extension->is_enabled)
            PUSH(&host->arena, names, extension->name);
    info->pNext = &all->core;
    info->enabledExtensionCount = names.count;
    info->ppEnabledExtensionNames = names.items;
}

static const char *member_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

bool host_has(const struct host *host, const char *name)
{
    const struct host_extension *extension = listed_extension(host, name);
    if (extension)
        return extension->is_enabled;
    for (const struct feature *row = features; row < features + COUNT_OF(features); row++) {
        if (strcmp(row->name, member_name(name)) != 0)
            continue;
        uint32_t word;
        memcpy(&word, (const char *)&host->features + row->offset, sizeof word);
        return word & row->bit;
    }
    return false;
}

void host_need(struct host *host, const char *name)
{
    if (!host_has(host, name))
        host_lacks(host, "%s", name);
}

void host_request(struct host *host, const char *name)
{
    struct host_features *all = &host->features;
    struct host_extension *extension = listed_extension(host, name);
    if (extension && !host->handle)
        extension->is_enabled = true;
    all->is_robust |= strcmp(name, "robustBufferAccess") == 0;
    all->clamps_depth |= strcmp(member_name(name), "depthClampZeroOne") == 0 ||
                         strcmp(name, VK_EXT_DEPTH_CLAMP_ZERO_ONE_EXTENSION_NAME) == 0;
    host_need(host, name);
}
