/* An instance, and its one physical device. */
#ifndef GCNSIM_DRIVER_ICD_INSTANCE_H
#define GCNSIM_DRIVER_ICD_INSTANCE_H

#include "driver/icd/host.h"
#include "driver/icd/object.h"

struct icd_physical_device {
    struct icd_object base;
    struct icd_instance *instance;
};

struct icd_instance {
    struct icd_object base;
    struct icd_host *host;
    uint32_t api_version; /* that the program asked for */
    bool extensions[EXTENSION_COUNT];
    struct icd_physical_device physical_device;
};

ICD_HANDLE(icd_instance, VkInstance)
ICD_HANDLE(icd_physical_device, VkPhysicalDevice)

void icd_instance_report(struct icd_instance *instance, enum status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
