/* Traces as a value change dump (IEEE 1364). One set of signals serves all waves, which follow one
 * another in time: a unit of it is a cycle on the cycle engine, and otherwise an instruction. */
#ifndef GCNSIM_CLI_VCD_H
#define GCNSIM_CLI_VCD_H

#include "gcnsim.h"

struct vcd;

/* Null if out of memory, which vcd_finish() then reports. */
struct vcd *vcd_create(void);
void vcd_add(struct vcd *vcd, const struct gcnsim_trace *trace, bool registers);

/* Writes the file, and releases the dump. */
enum gcnsim_status vcd_finish(struct vcd *vcd, const char *path);

#endif
