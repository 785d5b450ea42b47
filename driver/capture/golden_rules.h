/* What a golden test of a frame allows and keeps. A script sets it with GOLDEN statements. */
#ifndef GCNSIM_DRIVER_CAPTURE_GOLDEN_RULES_H
#define GCNSIM_DRIVER_CAPTURE_GOLDEN_RULES_H

#include "base/array.h"

struct golden_option {
    const char *name, *value; /* null for a switch */
    uint32_t line;
};

struct golden_rules {
    float color_tolerance; /* in steps of 1/255 */
    float depth_tolerance, data_tolerance;
    uint32_t stray_pixels; /* of each buffer, that may pass the tolerance */
    float cycle_slack;     /* per cent */
    enum status status;    /* that the scene is known to end with */
    uint32_t targets;      /* a bit for each generation; 0 for all */
    bool has_findings, has_trace;
    uint32_t trace_x, trace_y;
    ARRAY(struct golden_option) options;
};

#endif
