/* Draws, clears of attachments, and dispatches. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_DRAWS_H
#define GCNSIM_DRIVER_DEVICE_HOST_DRAWS_H

#include "driver/device/host/host.h"

/* Records one render pass with as many commands from the start of the list as can share it, and
 * returns how many. On failure, statistics.failed_draw names the draw, if one is to blame. */
uint32_t draws_record_pass(struct host *host, struct command_list list);

void draws_dispatch(struct host *host, const struct command *command);

#endif
