/* Findings and exec masks as golden text. Neither holds an address or a line number, so that the
 * goldens outlive changes to the code that do not matter to them. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_NOTES_H
#define GCNSIM_DEBUGGER_GOLDEN_NOTES_H

#include "driver/capture/capture.h"
#include "gcnsim/inspect.h"

/* A line for each finding. */
void write_findings(struct text *text, const struct gcnsim_inspection *inspection);

/* Starts with its text's arena set. */
struct mask_log {
    struct text text;
    uint32_t waves;
    uint64_t unlisted, hash; /* of the masks that would make the text too long */
};

/* A gcnsim_trace_handler for a mask_log: a line for each wave, with each value that EXEC took. */
void log_masks(const struct gcnsim_trace *trace, void *log);

/* Ends the text with a line that changes if any of those does. */
void log_unlisted_masks(struct mask_log *log);

/* Quotes the first line that differs; null if none does. */
const char *first_changed_line(struct arena *arena, const char *expected, const char *actual);

/* The lines of `text` that `other` lacks, or has fewer times; null if there are none. */
const char *lines_missing_from(struct arena *arena, const char *text, const char *other);

#endif
