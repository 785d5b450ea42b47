/* Clears of images, and of the attachments of the current subpass. */
#ifndef GCNSIM_DRIVER_ICD_COMMANDS_CLEARS_H
#define GCNSIM_DRIVER_ICD_COMMANDS_CLEARS_H

#include "driver/device/commands.h"
#include "driver/icd/object.h"

/* Reads only the members of the union that the aspects give a meaning. */
struct clear_value icd_clear_value_of(const VkClearValue *value, uint32_t aspects);

#endif
