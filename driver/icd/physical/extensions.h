/* The extensions that advertised.txt lists. */
#ifndef GCNSIM_DRIVER_ICD_PHYSICAL_EXTENSIONS_H
#define GCNSIM_DRIVER_ICD_PHYSICAL_EXTENSIONS_H

#include "driver/icd/object.h"

/* Marks the named extensions of a device, or of an instance. Returns the first name that we lack,
 * or null. */
const char *icd_enable_extensions(bool enabled[EXTENSION_COUNT], bool of_device, uint32_t count,
                                  const char *const *names);

#endif
