/* Records what is submitted to a device as a capture file: the commands, the objects that they use,
 * the contents of those when they are first used, and what the program writes to them after that.
 *
 * The device must be coherent. Whoever owns its objects must keep their descriptions, and views, in
 * memory after removing them, because a descriptor may still point there. One thread uses a
 * recorder at a time, and its calls record failures in the diag. */
#ifndef GCNSIM_DRIVER_CAPTURE_RECORDER_H
#define GCNSIM_DRIVER_CAPTURE_RECORDER_H

#include "driver/device/device.h"

struct recorder;

/* Null when out of memory. */
struct recorder *recorder_create(struct device *device);
void recorder_destroy(struct recorder *recorder);

/* Around each device_submit(). After a failure the recorder can only be destroyed. */
bool recorder_before_submit(struct recorder *recorder, struct diag *diag, struct command_list list);
void recorder_after_submit(struct recorder *recorder);

/* Ends the recording. `presented` may be null; if it is, the device's objects may be gone. */
bool recorder_write(struct recorder *recorder, struct diag *diag, const char *path,
                    const struct image *presented);

#endif
