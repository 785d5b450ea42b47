/* Vulkan's types, without its prototypes: the loader is opened only when this back end starts. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_VULKAN_H
#define GCNSIM_DRIVER_DEVICE_HOST_VULKAN_H

#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define CREATE_INFO(NAME) .sType = VK_STRUCTURE_TYPE_##NAME##_CREATE_INFO

struct host;

/* Puts a structure, whose sType is set, second in a pNext chain. */
static inline void chain_structure(void *head, void *structure)
{
    const size_t next = offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)structure + next, (char *)head + next, sizeof structure);
    memcpy((char *)head + next, &structure, sizeof structure);
}

#endif
