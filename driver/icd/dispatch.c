/* What the loader sees: three exported functions, through which it finds all the others. */
#define VK_USE_PLATFORM_XCB_KHR
#define VK_USE_PLATFORM_XLIB_KHR

#include <string.h>

#include "base/bits.h"
#include "driver/icd/device.h"

#pragma GCC visibility push(default)
VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);
PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name);
#pragma GCC visibility pop

/* From this version on, the loader leaves it to the driver to accept any apiVersion. */
enum { LOADER_INTERFACE_VERSION = 5 };

enum level { LEVEL_GLOBAL, LEVEL_INSTANCE, LEVEL_PHYSICAL_DEVICE, LEVEL_DEVICE };

/* A name has a row for each version or extension that brings it. */
static const struct entry_point {
    const char *name;
    PFN_vkVoidFunction function;
    enum level level;
    uint32_t version;             /* 0 if it comes from an extension */
    enum icd_extension extension; /* EXTENSION_COUNT if it comes from a version */
} entry_points[] = {
#define ENTRY_POINT(name, function, level, version, extension) \
    {name, (PFN_vkVoidFunction)(function), level, version, extension},
#include "generated/vulkan_entry_points.def"
#undef ENTRY_POINT
};

static const struct entry_point *const entry_points_end = entry_points + COUNT_OF(entry_points);

static bool device_has(const struct icd_device *device, const struct entry_point *row)
{
    if (row->level != LEVEL_DEVICE)
        return false;
    if (row->version)
        return row->version <= device->instance->api_version;
    return device->extensions[row->extension] || device->instance->extensions[row->extension];
}

PFN_vkVoidFunction icd_GetDeviceProcAddr(VkDevice device, const char *name)
{
    for (const struct entry_point *row = entry_points; name && row < entry_points_end; row++)
        if (strcmp(row->name, name) == 0 && device_has(icd_device_of(device), row))
            return row->function;
    return NULL;
}

/* The loader hides from the program what its instance has not enabled. */
PFN_vkVoidFunction icd_GetInstanceProcAddr(VkInstance instance, const char *name)
{
    for (const struct entry_point *row = entry_points; name && row < entry_points_end; row++)
        if (strcmp(row->name, name) == 0 && (instance || row->level == LEVEL_GLOBAL))
            return row->function;
    return NULL;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return icd_GetInstanceProcAddr(instance, name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    *version = MIN(*version, LOADER_INTERFACE_VERSION);
    return VK_SUCCESS;
}

/* For functions of physical devices that the loader is too old to know. */
PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(UNUSED VkInstance instance, const char *name)
{
    for (const struct entry_point *row = entry_points; row < entry_points_end; row++)
        if (strcmp(row->name, name) == 0 && row->level == LEVEL_PHYSICAL_DEVICE)
            return row->function;
    return NULL;
}
