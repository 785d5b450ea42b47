/* What a draw's or a dispatch's shaders read and write. Our sets are read as each command is
 * recorded, and Vulkan's are made to fit the pipeline. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_DESCRIPTORS_H
#define GCNSIM_DRIVER_DEVICE_HOST_DESCRIPTORS_H

#include "driver/device/host/passes.h"
#include "driver/device/host/pipelines.h"

/* All but input attachments, which are uses of the pass. */
void descriptors_list_uses(struct host *host, const struct command *command, struct use_list *uses);
void descriptors_attach_inputs(struct host *host, const struct command *command, struct pass *pass);

/* Binds the sets and pushes the constants, once the uses have been prepared. */
void descriptors_bind(struct host *host, const struct command *command);

/* A set that holds just these, from the cache. */
VkDescriptorSet descriptors_set_of(struct host *host, const struct written_descriptor *descriptors,
                                   uint32_t count);

#endif
