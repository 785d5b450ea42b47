/* Register values as users write them: "v2=1.0,-1.0", "s[4:5]=0xff00", "v0=lane". */
#ifndef GCNSIM_DEBUGGER_TRACE_SETTINGS_H
#define GCNSIM_DEBUGGER_TRACE_SETTINGS_H

#include "sim/wave/wave.h"

/* A VGPR's values repeat across its lanes. A range of SGPRs takes a value for each, and a pair
 * also one 64-bit value. Throws, quoting the setting. */
void apply_setting(struct diag *diag, struct wave *wave, const char *setting);

#endif
