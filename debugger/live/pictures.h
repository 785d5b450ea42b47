/* Saves the frames that --png asks for. */
#ifndef GCNSIM_DEBUGGER_LIVE_PICTURES_H
#define GCNSIM_DEBUGGER_LIVE_PICTURES_H

#include "debugger/live/host.h"

/* Writes the view's first level and layer to each file that is to hold the frame. */
void live_picture_save(struct icd_host *host, struct device *device, uint64_t frame,
                       const struct image_view *view);

#endif
