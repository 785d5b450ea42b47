/* Findings as users read them, in the same words for a scene, a bare wave and a running program. */
#ifndef GCNSIM_DEBUGGER_CHECK_WORDING_H
#define GCNSIM_DEBUGGER_CHECK_WORDING_H

#include <jansson.h>

#include "base/text.h"
#include "gcnsim/inspect.h"

/* Where a finding was made. A bare wave has neither a scene nor a frame. */
struct finding_setting {
    const char *scene;

    /* Of a running program. The names are its own, and may be null. */
    uint64_t frame;
    const char *program, *pipeline, *label, *target;
};

/* Both end with a newline, and the text with a blank line too. */
void wording_append_text(struct text *text, const struct gcnsim_finding *finding,
                         const struct finding_setting *setting);
void wording_append_json(struct text *text, const struct gcnsim_finding *finding,
                         const struct finding_setting *setting);

/* A JSON string of any bytes, in which what is not UTF-8 becomes a question mark; null for null. */
json_t *wording_json_string(const char *string);

/* Appends an object as one line, and releases it. */
void wording_append_object(struct text *text, json_t *object);

#endif
