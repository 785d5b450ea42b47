/* The scene that a golden test runs, and what can be learnt from it. Images come from the engine
 * that the user chose. Findings, traces and cycles are facts about machine code, so they come from
 * an engine that runs it, whatever drew the images. These calls throw through the arena's diag. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_SUBJECT_H
#define GCNSIM_DEBUGGER_GOLDEN_SUBJECT_H

#include "debugger/check/inspection.h"
#include "debugger/golden/notes.h"

/* Starts with its arena set and the rest zeroed, and does not move. */
struct golden_subject {
    struct arena *arena;
    struct session session;
    struct session twins[ENGINE_CYCLE + 1]; /* by engine; each is opened when it is needed */
};

void subject_open(struct golden_subject *subject, const char *path, const struct options *options);

/* Also after a failed open. Never throws. */
void subject_close(struct golden_subject *subject);

/* Returns whether the run reached the end. It throws for a hang or a fault unless `may_fault`. */
bool subject_run(struct golden_subject *subject, bool may_fault);

const uint8_t *subject_contents(struct golden_subject *subject,
                                const struct capture_resource *resource);

/* These run the scene again, so the contents must be taken first. */
const char *subject_findings(struct golden_subject *subject);
void subject_trace(struct golden_subject *subject, struct mask_log *log);
uint64_t subject_cycles(struct golden_subject *subject);

/* Null if the pixel cannot be explained. */
const char *subject_cause(struct golden_subject *subject, struct gcnsim_view view, uint32_t x,
                          uint32_t y);

#endif
