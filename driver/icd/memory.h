/* Device memory. There is one type, which is device-local, mapped and coherent all at once. */
#ifndef GCNSIM_DRIVER_ICD_MEMORY_H
#define GCNSIM_DRIVER_ICD_MEMORY_H

#include "driver/device/objects.h"
#include "driver/icd/object.h"

enum { ICD_MEMORY_TYPE_BITS = 1 };

struct icd_memory {
    struct icd_object base;
    struct memory memory;
    uint8_t *bytes;
};

ICD_HANDLE(icd_memory, VkDeviceMemory)

#endif
