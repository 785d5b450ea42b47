/* Pipeline caches. They stay empty: the code depends on the user's options, which change from run
 * to run, and a compile is quick. */
#include <string.h>

#include "driver/icd/device.h"

struct icd_pipeline_cache {
    struct icd_object base;
};

ICD_HANDLE(icd_pipeline_cache, VkPipelineCache)

VkResult icd_CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                 UNUSED const VkAllocationCallbacks *allocator,
                                 VkPipelineCache *out)
{
    struct icd_pipeline_cache *cache =
        icd_object_create(icd_device_of(device), sizeof *cache, info->pNext);
    if (!cache)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *out = icd_pipeline_cache_handle(cache);
    return VK_SUCCESS;
}

void icd_DestroyPipelineCache(VkDevice device, VkPipelineCache cache,
                              UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_pipeline_cache_of(cache));
}

VkResult icd_GetPipelineCacheData(VkDevice device, UNUSED VkPipelineCache cache, size_t *size,
                                  void *out)
{
    VkPhysicalDeviceProperties properties;
    icd_GetPhysicalDeviceProperties(
        icd_physical_device_handle(&icd_device_of(device)->instance->physical_device), &properties);
    VkPipelineCacheHeaderVersionOne header = {
        .headerSize = sizeof header,
        .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
        .vendorID = properties.vendorID,
        .deviceID = properties.deviceID,
    };
    memcpy(header.pipelineCacheUUID, properties.pipelineCacheUUID, VK_UUID_SIZE);
    if (out && *size < sizeof header) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = sizeof header;
    if (out)
        memcpy(out, &header, sizeof header);
    return VK_SUCCESS;
}

VkResult icd_MergePipelineCaches(UNUSED VkDevice device, UNUSED VkPipelineCache cache,
                                 UNUSED uint32_t count, UNUSED const VkPipelineCache *sources)
{
    return VK_SUCCESS;
}
