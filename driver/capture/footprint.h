/* Which draws matter beyond the pixel that they draw. */
#ifndef GCNSIM_DRIVER_CAPTURE_FOOTPRINT_H
#define GCNSIM_DRIVER_CAPTURE_FOOTPRINT_H

#include "driver/device/simulator/simulator.h"

/* For each pipeline: whether its fragment shader writes memory, or something in the scene reads
 * one of its attachments other than as an attachment. */
const bool *find_read_back(struct arena *arena, const struct simulator *simulator);

#endif
