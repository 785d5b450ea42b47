/* The parts of `gcnsim test`. Each scene runs in a process of its own, so that nothing it does
 * can end the run, and sends back a JSON object for each target:
 *
 *   scene, target, status, outcome, seconds, changes: [text], notes: [text],
 *   problems: [{message, pixel, cause, expected, actual, difference, size, commands}] */
#ifndef GCNSIM_CLI_TEST_SUITE_H
#define GCNSIM_CLI_TEST_SUITE_H

#include <jansson.h>

#include "gcnsim.h"

enum { MAX_TARGETS = 8 };

struct suite {
    char **scenes; /* sorted */
    size_t scene_count;
    struct gcnsim_options *targets[MAX_TARGETS];
    size_t target_count;
    uint32_t flags; /* gcnsim_golden_flag bits */
    const char *output_folder;
    uint32_t jobs, timeout_seconds;
};

/* find.c: adds a file, or the .amber files under a folder. Prints why if it cannot. */
bool find_scenes(struct suite *suite, const char *path);

/* Sorts, drops repeats, and keeps every `count`th scene from number `index` on, counting from 1. */
void keep_shard(struct suite *suite, size_t index, size_t count);

/* workers.c: returns the results in the order of the scenes, and announces each in that order. */
json_t *run_suite(const struct suite *suite, void (*announce)(json_t *result));

/* reports.c */
void print_tally(FILE *file, json_t *results);

/* Those of the pixel that was explained, or else of the first; may be null. */
json_t *commands_of(json_t *result);

void write_junit(FILE *file, json_t *results);
void write_html(FILE *file, json_t *results);

static inline const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

#endif
