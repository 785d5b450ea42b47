/* Turns draws and dispatches into the GPU's. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_DRAWS_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_DRAWS_H

#include "driver/device/simulator/pipelines.h"

void launch_draw(struct simulator *simulator, const struct command *command, uint32_t number);
void launch_dispatch(struct simulator *simulator, const struct command *command, uint32_t number);

#endif
