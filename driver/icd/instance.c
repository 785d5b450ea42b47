#include "driver/icd/instance.h"

#include <stdlib.h>

#include "base/bits.h"
#include "driver/icd/enumerate.h"
#include "driver/icd/physical/extensions.h"

void icd_instance_report(struct icd_instance *instance, enum status status, const char *format, ...)
{
    struct diag diag = {0};
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(&diag, status, format, arguments);
    va_end(arguments);
    icd_host_report(instance->host, &diag);
}

VkResult icd_EnumerateInstanceVersion(uint32_t *version)
{
    *version = ICD_API_VERSION | VK_HEADER_VERSION;
    return VK_SUCCESS;
}

VkResult icd_CreateInstance(const VkInstanceCreateInfo *info,
                            UNUSED const VkAllocationCallbacks *allocator, VkInstance *out)
{
    struct icd_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    icd_object_init(&instance->base);
    icd_object_init(&instance->physical_device.base);
    instance->physical_device.instance = instance;
    instance->api_version =
        MAX(info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0, VK_API_VERSION_1_0);

    VkResult result = VK_SUCCESS;
    if (icd_enable_extensions(instance->extensions, false, info->enabledExtensionCount,
                              info->ppEnabledExtensionNames))
        result = VK_ERROR_EXTENSION_NOT_PRESENT;
    else if (instance->host = icd_host_open(), !instance->host)
        result = VK_ERROR_INITIALIZATION_FAILED;

    if (result == VK_SUCCESS)
        *out = icd_instance_handle(instance);
    else
        free(instance);
    return result;
}

void icd_DestroyInstance(VkInstance handle, UNUSED const VkAllocationCallbacks *allocator)
{
    struct icd_instance *instance = icd_instance_of(handle);
    if (instance)
        icd_host_close(instance->host);
    free(instance);
}

VkResult icd_EnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out)
{
    VkPhysicalDevice only = icd_physical_device_handle(&icd_instance_of(instance)->physical_device);
    return icd_enumerate(&only, 1, sizeof only, count, out);
}

VkResult icd_EnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                           VkPhysicalDeviceGroupProperties *groups)
{
    if (groups && *count) {
        groups->physicalDeviceCount = 1;
        groups->subsetAllocation = false;
    }
    return icd_EnumeratePhysicalDevices(instance, count, groups ? groups->physicalDevices : NULL);
}
