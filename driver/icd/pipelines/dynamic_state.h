/* The parts of a draw's state that a pipeline can leave to the command buffer. */
#ifndef GCNSIM_DRIVER_ICD_PIPELINES_DYNAMIC_STATE_H
#define GCNSIM_DRIVER_ICD_PIPELINES_DYNAMIC_STATE_H

#include "driver/icd/object.h"
#include "sim/pipeline/state.h"

/* 0 for a state that cannot be dynamic here. */
uint32_t icd_dynamic_state_bits(VkDynamicState state);

/* Copies the parts that the bits name. */
void icd_apply_dynamic_states(struct graphics_state *to, const struct graphics_state *from,
                              uint32_t bits);

struct viewport icd_viewport_of(const VkViewport *viewport);
struct rectangle icd_rectangle_of(const VkRect2D *rectangle);

#endif
