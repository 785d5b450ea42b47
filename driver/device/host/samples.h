/* Multisampled images, which Vulkan cannot copy to or from a buffer. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_SAMPLES_H
#define GCNSIM_DRIVER_DEVICE_HOST_SAMPLES_H

#include "driver/device/host/memory.h"

/* From the memory's bytes, which no recorded command may be writing. */
void samples_load(struct host *host, struct host_image *image);

/* To the memory's bytes, which hold the samples when this returns. */
void samples_store(struct host *host, struct host_image *image);

#endif
