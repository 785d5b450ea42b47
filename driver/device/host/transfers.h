/* Clears of images, copies, blits, resolves and writes to buffers. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_TRANSFERS_H
#define GCNSIM_DRIVER_DEVICE_HOST_TRANSFERS_H

#include "driver/device/host/memory.h"

void transfers_clear_image(struct host *host, const struct command *command);
void transfers_copy_image(struct host *host, const struct command *command);
void transfers_blit(struct host *host, const struct command *command);
void transfers_resolve(struct host *host, const struct command *command);
void transfers_copy_texels(struct host *host, const struct command *command);
void transfers_copy_buffer(struct host *host, const struct command *command);
void transfers_write_buffer(struct host *host, const struct command *command);

/* Records a clear of an image that is ready for it. */
void transfers_record_clear(struct host *host, const struct host_image *image,
                            const VkImageSubresourceRange *range, const struct clear_value *value);

#endif
