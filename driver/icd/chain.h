/* The pNext chains of Vulkan's structures. */
#ifndef GCNSIM_DRIVER_ICD_CHAIN_H
#define GCNSIM_DRIVER_ICD_CHAIN_H

#include "driver/icd/object.h"

/* The first structure of that type; null if there is none. */
void *icd_find_structure(const void *chain, VkStructureType type);

/* ICD_FIND(info->pNext, VkSemaphoreTypeCreateInfo) */
#define ICD_FIND(chain, type) ((type *)icd_find_structure(chain, TYPE_OF_##type))

/* Tells the user, once for each type, of structures that belong to nothing that we advertise. */
void icd_check_chain(struct icd_device *device, const void *chain);

#endif
