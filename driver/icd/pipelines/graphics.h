/* Gathers the description of a graphics pipeline, with its pNext chains, into plain state. */
#ifndef GCNSIM_DRIVER_ICD_PIPELINES_GRAPHICS_H
#define GCNSIM_DRIVER_ICD_PIPELINES_GRAPHICS_H

#include "driver/icd/pipelines/pipeline.h"

/* Throws through the owner's arena. */
void icd_read_graphics_pipeline(struct icd_device *device, struct icd_pipeline *owner,
                                const VkGraphicsPipelineCreateInfo *info);

#endif
