/* Turns clears, copies, blits and resolves into the GPU's, a slice at a time. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_TRANSFERS_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_TRANSFERS_H

#include "driver/device/simulator/simulator.h"

void transfer_clear_attachment(struct simulator *simulator, const struct command *command);
void transfer_clear_image(struct simulator *simulator, const struct command *command);
void transfer_copy_image(struct simulator *simulator, const struct command *command);
void transfer_blit(struct simulator *simulator, const struct command *command);
void transfer_resolve(struct simulator *simulator, const struct command *command);
void transfer_copy_buffer_and_image(struct simulator *simulator, const struct command *command);
void transfer_copy_buffer(struct simulator *simulator, const struct command *command);
void transfer_write_buffer(struct simulator *simulator, const struct command *command);

#endif
