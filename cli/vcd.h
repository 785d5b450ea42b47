/* Traces as a value change dump (IEEE 1364, with GTKWave's strings). On the cycle engine a unit of
 * time is a cycle of the GPU, and waves that overlap get a scope each. Otherwise it is an
 * instruction, and the waves follow one another in one scope. */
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
