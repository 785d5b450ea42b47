#include "driver/icd/physical/features.h"

#include <stddef.h>

#include "base/array.h"
#include "driver/icd/chain.h"

static const struct feature {
    const char *name;
    VkStructureType structure;
    uint16_t offset;
    bool is_supported;
} features[] = {
#define FEATURE(type, structure, name, is_supported) \
    {#name, type, offsetof(structure, name), is_supported},
#include "generated/vulkan_features.def"
#undef FEATURE
};

/* Where a chain holds the feature; null if it does not. */
static VkBool32 *find_feature(const void *chain, const struct feature *feature)
{
    char *structure = icd_find_structure(chain, feature->structure);
    if (structure && feature->structure == TYPE_OF_VkPhysicalDeviceFeatures2)
        structure += offsetof(VkPhysicalDeviceFeatures2, features);
    return structure ? (VkBool32 *)(structure + feature->offset) : NULL;
}

void icd_GetPhysicalDeviceFeatures2(UNUSED VkPhysicalDevice physical,
                                    VkPhysicalDeviceFeatures2 *out)
{
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        VkBool32 *place = find_feature(out, &features[i]);
        if (place)
            *place = features[i].is_supported;
    }
}

const char *icd_missing_feature(const VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceFeatures2 first = {TYPE_OF_VkPhysicalDeviceFeatures2, (void *)info->pNext, {0}};
    if (info->pEnabledFeatures)
        first.features = *info->pEnabledFeatures;
    const void *chain = info->pEnabledFeatures ? &first : info->pNext;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        const VkBool32 *wanted = find_feature(chain, &features[i]);
        if (wanted && *wanted && !features[i].is_supported)
            return features[i].name;
    }
    return NULL;
}
