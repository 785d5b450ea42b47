/* --engine spirv: the simulator, with the reference interpreter in place of compiled code. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_INTERPRET_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_INTERPRET_H

#include "driver/device/engine.h"
#include "sim/reference/reference.h"

extern const struct engine_calls interpreter_calls;

/* Null for an engine of another kind. */
struct reference *reference_of(struct engine *engine);

/* After a run: why any of these bytes of a buffer is undefined. Null if none is, and for an engine
 * of another kind. Asking about a whole buffer that is defined costs next to nothing. */
const struct undefined *undefined_in_buffer(struct engine *engine,
                                            const struct scene_buffer *buffer, uint64_t offset,
                                            uint64_t size);

/* Counts a buffer's undefined pixels or words, and explains the first. It has no message if there
 * are none. */
struct gcnsim_mismatch undefined_warning(struct engine *engine, struct arena *arena,
                                         const struct scene_buffer *buffer);

#endif
