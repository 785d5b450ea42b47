/* Fences, semaphores and events. The device's lock guards their state. */
#ifndef GCNSIM_DRIVER_ICD_SYNC_H
#define GCNSIM_DRIVER_ICD_SYNC_H

#include "driver/icd/object.h"

struct icd_fence {
    struct icd_object base;
    bool is_signalled;
};

struct icd_semaphore {
    struct icd_object base;
    bool is_timeline;
    uint64_t value; /* of a binary semaphore, the signals that no wait has taken yet */
};

struct icd_event {
    struct icd_object base;
    bool is_set;
};

ICD_HANDLE(icd_fence, VkFence)
ICD_HANDLE(icd_semaphore, VkSemaphore)
ICD_HANDLE(icd_event, VkEvent)

/* These take the lock, and accept null. A binary semaphore ignores the value. */
void icd_fence_signal(struct icd_device *device, struct icd_fence *fence);
void icd_semaphore_signal(struct icd_device *device, struct icd_semaphore *semaphore,
                          uint64_t value);
void icd_event_change(struct icd_device *device, struct icd_event *event, bool is_set);

/* For the queue's thread. They return when the wait is over, or the device is lost. */
void icd_semaphore_wait(struct icd_device *device, struct icd_semaphore *semaphore, uint64_t value);
void icd_event_wait(struct icd_device *device, struct icd_event *event);

/* The caller holds the lock. */
static inline void icd_semaphore_raise(struct icd_semaphore *semaphore, uint64_t value)
{
    semaphore->value = semaphore->is_timeline ? value : semaphore->value + 1;
}

#endif
