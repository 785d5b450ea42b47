/* A blit that the device cannot do, such as a linear one of depths. A script's mipmaps may need it.
 */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_BLIT_ON_HOST_H
#define GCNSIM_DRIVER_DEVICE_HOST_BLIT_ON_HOST_H

#include "driver/device/host/host.h"

/* Neither format may hold integers or compressed blocks, and no stencil is moved. */
void blit_on_host(struct host *host, const struct image_transfer *transfer);

#endif
