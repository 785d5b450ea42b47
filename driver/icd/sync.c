#include "driver/icd/sync.h"

#include "driver/icd/chain.h"
#include "driver/icd/device.h"

/* Fences */

VkResult icd_CreateFence(VkDevice device, const VkFenceCreateInfo *info,
                         UNUSED const VkAllocationCallbacks *allocator, VkFence *out)
{
    struct icd_fence *fence = icd_object_create(icd_device_of(device), sizeof *fence, info->pNext);
    if (!fence)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    fence->is_signalled = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    *out = icd_fence_handle(fence);
    return VK_SUCCESS;
}

void icd_DestroyFence(VkDevice device, VkFence fence, UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_fence_of(fence));
}

void icd_fence_signal(struct icd_device *device, struct icd_fence *fence)
{
    icd_device_lock(device);
    if (fence)
        fence->is_signalled = true;
    icd_device_unlock_and_wake(device);
}

VkResult icd_ResetFences(VkDevice device, uint32_t count, const VkFence *fences)
{
    icd_device_lock(icd_device_of(device));
    for (uint32_t i = 0; i < count; i++)
        icd_fence_of(fences[i])->is_signalled = false;
    icd_device_unlock_and_wake(icd_device_of(device));
    return VK_SUCCESS;
}

struct fence_wait {
    const VkFence *fences;
    uint32_t count, needed;
};

static bool fences_are_signalled(void *context)
{
    const struct fence_wait *wait = context;
    uint32_t signalled = 0;
    for (uint32_t i = 0; i < wait->count; i++)
        signalled += icd_fence_of(wait->fences[i])->is_signalled;
    return signalled >= wait->needed;
}

VkResult icd_WaitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                           VkBool32 wait_for_all, uint64_t timeout)
{
    struct fence_wait wait = {fences, count, wait_for_all ? count : 1};
    return icd_device_wait(icd_device_of(device), fences_are_signalled, &wait, timeout);
}

VkResult icd_GetFenceStatus(VkDevice device, VkFence fence)
{
    const VkResult result = icd_WaitForFences(device, 1, &fence, true, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

/* Semaphores */

VkResult icd_CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                             UNUSED const VkAllocationCallbacks *allocator, VkSemaphore *out)
{
    struct icd_semaphore *semaphore =
        icd_object_create(icd_device_of(device), sizeof *semaphore, info->pNext);
    if (!semaphore)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkSemaphoreTypeCreateInfo *type = ICD_FIND(info->pNext, VkSemaphoreTypeCreateInfo);
    if (type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE) {
        semaphore->is_timeline = true;
        semaphore->value = type->initialValue;
    }
    *out = icd_semaphore_handle(semaphore);
    return VK_SUCCESS;
}

void icd_DestroySemaphore(VkDevice device, VkSemaphore semaphore,
                          UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_semaphore_of(semaphore));
}

void icd_semaphore_signal(struct icd_device *device, struct icd_semaphore *semaphore,
                          uint64_t value)
{
    icd_device_lock(device);
    if (semaphore)
        icd_semaphore_raise(semaphore, value);
    icd_device_unlock_and_wake(device);
}

VkResult icd_SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    icd_semaphore_signal(icd_device_of(device), icd_semaphore_of(info->semaphore), info->value);
    return VK_SUCCESS;
}

struct semaphore_value {
    struct icd_semaphore *semaphore;
    uint64_t value;
};

static bool read_semaphore(void *context)
{
    struct semaphore_value *read = context;
    read->value = read->semaphore->value;
    return true;
}

VkResult icd_GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    struct semaphore_value read = {.semaphore = icd_semaphore_of(semaphore)};
    const VkResult result =
        icd_device_wait(icd_device_of(device), read_semaphore, &read, UINT64_MAX);
    *value = read.value;
    return result;
}

/* A wait on a binary semaphore takes its signal away. */
static bool take_semaphore(void *context)
{
    const struct semaphore_value *wait = context;
    struct icd_semaphore *semaphore = wait->semaphore;
    if (semaphore->is_timeline)
        return semaphore->value >= wait->value;
    if (!semaphore->value)
        return false;
    semaphore->value--;
    return true;
}

void icd_semaphore_wait(struct icd_device *device, struct icd_semaphore *semaphore, uint64_t value)
{
    icd_device_wait(device, take_semaphore, &(struct semaphore_value){semaphore, value},
                    UINT64_MAX);
}

static bool semaphores_have_arrived(void *context)
{
    const VkSemaphoreWaitInfo *info = context;
    uint32_t arrived = 0;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        arrived += icd_semaphore_of(info->pSemaphores[i])->value >= info->pValues[i];
    return arrived >= (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? 1 : info->semaphoreCount);
}

VkResult icd_WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    return icd_device_wait(icd_device_of(device), semaphores_have_arrived, (void *)info, timeout);
}

/* Events */

VkResult icd_CreateEvent(VkDevice device, const VkEventCreateInfo *info,
                         UNUSED const VkAllocationCallbacks *allocator, VkEvent *out)
{
    struct icd_event *event = icd_object_create(icd_device_of(device), sizeof *event, info->pNext);
    if (!event)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *out = icd_event_handle(event);
    return VK_SUCCESS;
}

void icd_DestroyEvent(VkDevice device, VkEvent event, UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_event_of(event));
}

void icd_event_change(struct icd_device *device, struct icd_event *event, bool is_set)
{
    icd_device_lock(device);
    if (event)
        event->is_set = is_set;
    icd_device_unlock_and_wake(device);
}

VkResult icd_SetEvent(VkDevice device, VkEvent event)
{
    icd_event_change(icd_device_of(device), icd_event_of(event), true);
    return VK_SUCCESS;
}

VkResult icd_ResetEvent(VkDevice device, VkEvent event)
{
    icd_event_change(icd_device_of(device), icd_event_of(event), false);
    return VK_SUCCESS;
}

static bool event_is_set(void *event)
{
    return ((struct icd_event *)event)->is_set;
}

void icd_event_wait(struct icd_device *device, struct icd_event *event)
{
    icd_device_wait(device, event_is_set, event, UINT64_MAX);
}

VkResult icd_GetEventStatus(VkDevice device, VkEvent event)
{
    const VkResult result =
        icd_device_wait(icd_device_of(device), event_is_set, icd_event_of(event), 0);
    return result == VK_SUCCESS ? VK_EVENT_SET : result == VK_TIMEOUT ? VK_EVENT_RESET : result;
}
