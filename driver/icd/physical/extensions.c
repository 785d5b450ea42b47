#include "driver/icd/physical/extensions.h"

#include "driver/icd/enumerate.h"

static const struct {
    VkExtensionProperties properties;
    bool is_of_device;
} extensions[EXTENSION_COUNT] = {
#define EXTENSION(index, name, version, is_of_device) [index] = {{name, version}, is_of_device},
#include "generated/vulkan_extensions.def"
#undef EXTENSION
};

const char *icd_enable_extensions(bool enabled[EXTENSION_COUNT], bool of_device, uint32_t count,
                                  const char *const *names)
{
    for (uint32_t i = 0; i < count; i++) {
        enum icd_extension row = 0;
        while (row < EXTENSION_COUNT &&
               strcmp(extensions[row].properties.extensionName, names[i]) != 0)
            row++;
        if (row == EXTENSION_COUNT || extensions[row].is_of_device != of_device)
            return names[i];
        enabled[row] = true;
    }
    return NULL;
}

static VkResult list_extensions(bool of_device, const char *layer, uint32_t *count,
                                VkExtensionProperties *out)
{
    if (layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    VkExtensionProperties listed[EXTENSION_COUNT];
    size_t listed_count = 0;
    for (enum icd_extension row = 0; row < EXTENSION_COUNT; row++)
        if (extensions[row].is_of_device == of_device)
            listed[listed_count++] = extensions[row].properties;
    return icd_enumerate(listed, listed_count, sizeof *listed, count, out);
}

VkResult icd_EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                  VkExtensionProperties *out)
{
    return list_extensions(false, layer, count, out);
}

VkResult icd_EnumerateDeviceExtensionProperties(UNUSED VkPhysicalDevice physical, const char *layer,
                                                uint32_t *count, VkExtensionProperties *out)
{
    return list_extensions(true, layer, count, out);
}
