/* What a scene may ask of the simulated GPU. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_REQUIREMENTS_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_REQUIREMENTS_H

#include "driver/device/backend.h"

/* Throws unless the GPU has this feature, property or extension. */
void simulator_require(struct device *device, struct diag *diag, const char *name);

#endif
