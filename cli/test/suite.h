/* The parts of `gcnsim test`. Each scene runs in a process of its own, so that nothing it does
 * can end the run, and sends back a JSON object for each target:
 *
 *   scene, target, status, outcome, seconds, changes: [text], notes: [text],
 *   stale: [target], grade, problems: [problem], updates: [problem]
 *
 * A problem has message, pixel, cause, expected, actual, difference, size, commands, grade,
 * largest_error, extent, added and removed. */
#ifndef GCNSIM_CLI_TEST_SUITE_H
#define GCNSIM_CLI_TEST_SUITE_H

#include <jansson.h>
#include <string.h>

#include "gcnsim.h"

enum { MAX_TARGETS = 8 };

struct suite {
    char **scenes; /* sorted */
    size_t scene_count;
    struct gcnsim_options *targets[MAX_TARGETS];
    size_t target_count;
    uint32_t flags;                   /* gcnsim_golden_flag bits */
    const char **ignored, **restored; /* each ends with null */
    const char *output_folder;
    uint32_t jobs, timeout_seconds;
    json_t *orphans; /* the paths of folders of goldens that have no scene */
};

struct shard {
    size_t index, count;
    size_t suite_size; /* the number of scenes in all shards */
};

/* What a report is made of. */
struct review {
    json_t *results, *orphans;
    const char *page_folder; /* where the HTML page will be; null if that is the user's choice */
};

/* find.c: adds a file, or the .amber files under a folder. Prints why if it cannot. */
bool find_scenes(struct suite *suite, const char *path);

/* Sorts, drops repeats, and keeps every `count`th scene from number `index` on, counting from 1.
 * Sets the shard's `suite_size`. */
void keep_shard(struct suite *suite, struct shard *shard);

/* Adds a text to a sorted list, unless it is there already. */
void add_sorted(json_t *list, const char *text);

/* shards.c: a shard forgets its last results before it runs, and saves the new ones after. */
void forget_shard(const char *folder, struct shard shard);
enum gcnsim_status save_shard(const char *folder, struct shard shard, const struct review *review);

/* Adds what the shards saved in these folders to the review's lists, in the order of the scenes.
 * Prints why, unless each shard of one run is there once. */
bool merge_shards(char *const *folders, int folder_count, const struct review *review);

/* grades.c: null for GCNSIM_GOLDEN_UNGRADED. */
const char *grade_name(enum gcnsim_golden_grade grade);

/* Of a result, the grade of its worst problem or update, which is "other" if that has none; null
 * if nothing differs. */
const char *worst_grade(json_t *result);

/* The names that worst_grade() gives, the worst first, and then null. */
extern const char *const grades_by_urgency[];

/* A line such as "by size: 1 large, 20 slight", if several scenes differ and any has a size. */
void print_grades(FILE *file, json_t *results);

/* workers.c: returns the results in the order of the scenes, and announces each in that order. */
json_t *run_suite(const struct suite *suite, void (*announce)(json_t *result));

/* reports.c */
void print_tally(FILE *file, json_t *results);

/* Those of the pixel that was explained, or else of the first; may be null. */
json_t *commands_of(json_t *result);

void write_junit(FILE *file, const struct review *review);
void write_html(FILE *file, const struct review *review);

static inline const char *text_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline bool has_text(json_t *object, const char *key, const char *text)
{
    return text_at(object, key) && strcmp(text_at(object, key), text) == 0;
}

/* The lists of a result that hold problems. */
static const char *const problem_lists[] = {"problems", "updates"};
enum { PROBLEM_LIST_COUNT = sizeof problem_lists / sizeof *problem_lists };

#endif
