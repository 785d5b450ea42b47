/* The features that advertised.txt lists. */
#ifndef GCNSIM_DRIVER_ICD_PHYSICAL_FEATURES_H
#define GCNSIM_DRIVER_ICD_PHYSICAL_FEATURES_H

#include "driver/icd/object.h"

/* The name of the first feature that is asked for and that we lack, or null. */
const char *icd_missing_feature(const VkDeviceCreateInfo *info);

#endif
