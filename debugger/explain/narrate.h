/* Puts a pixel's history into words. */
#ifndef GCNSIM_DEBUGGER_EXPLAIN_NARRATE_H
#define GCNSIM_DEBUGGER_EXPLAIN_NARRATE_H

#include "debugger/explain/history.h"

typedef ARRAY(const char *) sentence_list;

/* These set a fragment's events, and a change's text. */
void narrate_fragment(struct arena *arena, struct fragment_record *record);
void narrate_change(struct arena *arena, const struct capture *capture,
                    const struct pixel_place *place, struct pixel_change *change);

/* Adds what last wrote the pixel, and why later fragments did not. */
void narrate_outcome(struct arena *arena, sentence_list *sentences, const struct history *history);

/* Adds a sentence for each finding. */
void narrate_findings(struct arena *arena, sentence_list *sentences,
                      const struct gcnsim_inspection *inspection);

#endif
