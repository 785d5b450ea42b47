/* Runs a capture on a device. These calls throw, with the capture's file and line in the message.
 */
#ifndef GCNSIM_DRIVER_CAPTURE_REPLAY_H
#define GCNSIM_DRIVER_CAPTURE_REPLAY_H

#include "driver/capture/capture.h"
#include "driver/device/device.h"

/* Adds the capture's objects to a device that has none, which compiles its pipelines. */
void replay_load(const struct capture *capture, struct device *device, struct diag *diag);

/* Puts the device back to the start of the frame. `is_fresh` if nothing has run on it yet. */
void replay_rewind(const struct capture *capture, struct device *device, struct diag *diag,
                   bool is_fresh);

/* Runs the commands from number `from` up to, and not including, number `to`. */
void replay(const struct capture *capture, struct device *device, struct diag *diag, uint32_t from,
            uint32_t to, struct observers observers);

#endif
