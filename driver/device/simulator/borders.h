/* The GPU's table of custom border colours. Samplers of one colour share an entry. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_BORDERS_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_BORDERS_H

#include "driver/device/backend.h"

struct border_table {
    /* Under device.lock. */
    struct gpu_span colors; /* none until a sampler needs it */
    uint32_t users[BORDER_TABLE_COLORS];

    _Atomic uint32_t address; /* of the colours, for the thread that submits */
};

void borders_add_sampler(struct device *device, struct diag *diag, const struct object *object,
                         void **state);
void borders_remove_sampler(struct device *device, void *state);

/* The sampler's state, with its place in the table. */
struct sampler_descriptor borders_describe(const struct device *device,
                                           const struct sampler *sampler);

#endif
