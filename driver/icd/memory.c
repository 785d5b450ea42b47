#include "driver/icd/memory.h"

#include <inttypes.h>

#include "driver/icd/chain.h"
#include "driver/icd/device.h"
#include "driver/icd/physical/limits.h"

VkResult icd_memory_allocate(struct icd_device *device, struct icd_memory *memory, uint64_t size)
{
    if (size > ICD_MAX_ALLOCATION_BYTES)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    memory->memory = (struct memory){.object.kind = OBJECT_MEMORY, .size = size};
    memory->base.core = &memory->memory.object;
    if (!icd_device_add(device, &memory->base))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    struct diag diag = {0};
    memory->bytes = device_map(device->core, &diag, &memory->memory, MAP_TO_REPLACE);
    if (!memory->bytes)
        icd_host_report(device->instance->host, &diag);
    return memory->bytes ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult icd_AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo *info,
                            UNUSED const VkAllocationCallbacks *allocator, VkDeviceMemory *out)
{
    struct icd_device *device = icd_device_of(handle);
    struct icd_memory *memory = icd_object_create(device, sizeof *memory, info->pNext);
    if (!memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkResult result = icd_memory_allocate(device, memory, info->allocationSize);
    if (result == VK_SUCCESS)
        *out = icd_memory_handle(memory);
    else
        icd_object_destroy(device, memory);
    return result;
}

void icd_FreeMemory(VkDevice device, VkDeviceMemory memory,
                    UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_memory_of(memory));
}

VkResult icd_MapMemory(UNUSED VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                       UNUSED VkDeviceSize size, UNUSED VkMemoryMapFlags flags, void **out)
{
    *out = icd_memory_of(memory)->bytes + offset;
    return VK_SUCCESS;
}

void icd_UnmapMemory(UNUSED VkDevice device, UNUSED VkDeviceMemory memory)
{
}

VkResult icd_FlushMappedMemoryRanges(UNUSED VkDevice device, UNUSED uint32_t count,
                                     UNUSED const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

VkResult icd_InvalidateMappedMemoryRanges(UNUSED VkDevice device, UNUSED uint32_t count,
                                          UNUSED const VkMappedMemoryRange *ranges)
{
    return VK_SUCCESS;
}

void icd_GetDeviceMemoryCommitment(UNUSED VkDevice device, VkDeviceMemory memory, VkDeviceSize *out)
{
    *out = icd_memory_of(memory)->memory.size;
}

void icd_memory_require(VkMemoryRequirements2 *out, uint64_t size, uint64_t alignment)
{
    const uint64_t rounded = (size + alignment - 1) / alignment * alignment;
    out->memoryRequirements =
        (VkMemoryRequirements){rounded < size ? size : rounded, alignment, ICD_MEMORY_TYPE_BITS};
    VkMemoryDedicatedRequirements *dedicated = ICD_FIND(out->pNext, VkMemoryDedicatedRequirements);
    if (dedicated)
        dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = false;
}

bool icd_memory_holds(struct icd_device *device, const struct icd_memory *memory, uint64_t offset,
                      uint64_t size, uint64_t alignment)
{
    const uint64_t room = memory ? memory->memory.size : 0;
    if (offset % alignment == 0 && offset <= room && size <= room - offset)
        return true;
    icd_device_report(device, STATUS_BAD_INPUT,
                      "%" PRIu64 " bytes with an alignment of %" PRIu64
                      " cannot be bound at offset %" PRIu64 " of a memory of %" PRIu64 " bytes",
                      size, alignment, offset, room);
    return false;
}
