/* Samplers. */
#ifndef GCNSIM_DRIVER_ICD_SAMPLER_H
#define GCNSIM_DRIVER_ICD_SAMPLER_H

#include "driver/device/objects.h"
#include "driver/icd/object.h"

struct icd_sampler {
    struct icd_object base;
    struct sampler sampler;
};

ICD_HANDLE(icd_sampler, VkSampler)

#endif
