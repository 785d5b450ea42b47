/* The names that a program gives its objects, which findings and captures then use. */
#include <stdlib.h>
#include <string.h>

#include "driver/icd/device.h"

/* Some of the other handles are the loader's, and not icd_objects. */
static bool keeps_name(VkObjectType type)
{
    switch (type) {
    case VK_OBJECT_TYPE_DEVICE_MEMORY:
    case VK_OBJECT_TYPE_BUFFER:
    case VK_OBJECT_TYPE_IMAGE:
    case VK_OBJECT_TYPE_SAMPLER:
    case VK_OBJECT_TYPE_DESCRIPTOR_SET:
    case VK_OBJECT_TYPE_SHADER_MODULE:
    case VK_OBJECT_TYPE_PIPELINE: return true;
    default: return false;
    }
}

static void free_name(UNUSED struct icd_queue *queue, void *name)
{
    free(name);
}

VkResult icd_SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    if (!keeps_name(info->objectType) || !info->objectHandle)
        return VK_SUCCESS;
    struct icd_object *object;
    memcpy(&object, &info->objectHandle, sizeof object);
    char *const old = object->name;
    const char *const wanted = info->pObjectName ? info->pObjectName : "";
    if (strcmp(old ? old : "", wanted) == 0)
        return VK_SUCCESS;

    char *name = *wanted ? strdup(wanted) : NULL;
    if (*wanted && !name)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    object->name = name;
    if (object->core)
        __atomic_store_n(&object->core->name, name, __ATOMIC_RELEASE);

    /* An observer may be reading the old name on the queue's thread. */
    return old ? icd_queue_call(&icd_device_of(device)->queue, 0, NULL, free_name, old)
               : VK_SUCCESS;
}

/* Tags are for other tools' layers. */
VkResult icd_SetDebugUtilsObjectTagEXT(UNUSED VkDevice device,
                                       UNUSED const VkDebugUtilsObjectTagInfoEXT *info)
{
    return VK_SUCCESS;
}
