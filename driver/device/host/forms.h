/* Keeps a memory's bytes and the VkImages over them in step. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_FORMS_H
#define GCNSIM_DRIVER_DEVICE_HOST_FORMS_H

#include "driver/device/host/memory.h"

/* Makes everything ready for one command or one pass: brings the forms that it uses up to date,
 * orders it after earlier commands, and notes what it will write. */
void forms_prepare(struct host *host, const struct use *uses, uint32_t count);

/* The current bytes, for the host to read, or to change if the use writes. */
uint8_t *forms_map(struct host *host, struct use use);

/* The host is about to replace all of the memory's bytes. */
void forms_discard(struct host_memory *memory);

/* Loads the images that commands have used before and whose bytes have changed since. */
void forms_preload(struct host *host);

#endif
