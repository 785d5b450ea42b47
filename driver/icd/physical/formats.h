/* What each format can be used for. */
#ifndef GCNSIM_DRIVER_ICD_PHYSICAL_FORMATS_H
#define GCNSIM_DRIVER_ICD_PHYSICAL_FORMATS_H

#include "driver/icd/device.h"

/* The format of that number if it has the feature. Otherwise it reports that the format is not
 * supported for `use`, and gives all zeros. */
struct pixel_format icd_format_for(struct icd_device *device, VkFormat number,
                                   VkFormatFeatureFlags feature, const char *use);

#endif
