/* Each shard saves its results beside its pictures, so that `test --merge` can make one report of
 * them, even after the folders were copied from other machines. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/test/suite.h"

enum { SHARD_FILE_VERSION = 1 };

static void shard_path(char path[PATH_MAX], const char *folder, struct shard shard)
{
    snprintf(path, PATH_MAX, "%s/results-%zu-of-%zu.json", folder, shard.index, shard.count);
}

void forget_shard(const char *folder, struct shard shard)
{
    char path[PATH_MAX];
    shard_path(path, folder, shard);
    unlink(path);
}

enum gcnsim_status save_shard(const char *folder, struct shard shard, const struct review *review)
{
    json_t *root = json_pack("{si sI sI sI so sO sO}", "version", SHARD_FILE_VERSION, "shard",
                             (json_int_t)shard.index, "shards", (json_int_t)shard.count, "scenes",
                             (json_int_t)shard.suite_size, "folder", json_text(folder), "results",
                             review->results, "orphans", review->orphans);
    char path[PATH_MAX], *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    shard_path(path, folder, shard);
    struct gcnsim_error error = {GCNSIM_BAD_INPUT, "out of memory"};
    const bool is_saved = text && gcnsim_make_folder(folder, &error) &&
                          gcnsim_write_file(path, text, strlen(text), &error);
    free(text);
    return is_saved ? GCNSIM_OK : print_error(&error);
}

struct merge {
    const struct review *review;
    json_t *paths; /* of the files read so far, by the shard's number */
    json_int_t shards, scenes;
};

static bool is_text_list(json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_string(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

/* A picture is sought where the results now are, and never outside that folder. */
static bool move_pictures(json_t *problem, const char *old_folder, const char *folder)
{
    static const char *const roles[] = {"expected", "actual", "difference"};
    const size_t length = strlen(old_folder);
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        const char *path = text_at(problem, roles[i]);
        if (!path)
            continue;
        if (strncmp(path, old_folder, length) != 0 || path[length] != '/' ||
            strstr(path + length, "/../"))
            return false;
        char moved[PATH_MAX];
        snprintf(moved, sizeof moved, "%s%s", folder, path + length);
        json_object_set_new(problem, roles[i], json_text(moved));
    }
    return true;
}

/* Returns whether the result has all that the reports rely on. */
static bool adopt_result(json_t *result, const char *old_folder, const char *folder)
{
    const char *text;
    json_int_t status;
    bool good = json_unpack(result, "{ss ss ss sI}", "scene", &text, "target", &text, "outcome",
                            &text, "status", &status) == 0 &&
                status >= GCNSIM_OK && status <= GCNSIM_GPU_FAULT &&
                is_text_list(json_object_get(result, "stale"));
    for (size_t list = 0; list < PROBLEM_LIST_COUNT; list++) {
        json_t *problems = json_object_get(result, problem_lists[list]);
        for (size_t i = 0; good && i < json_array_size(problems); i++)
            good = move_pictures(json_array_get(problems, i), old_folder, folder);
    }
    return good;
}

/* A scene's targets stay in their order. */
static void insert_result(json_t *results, json_t *result)
{
    size_t at = json_array_size(results);
    while (at > 0 &&
           strcmp(text_at(json_array_get(results, at - 1), "scene"), text_at(result, "scene")) > 0)
        at--;
    json_array_insert(results, at, result);
}

static bool claim_shard(struct merge *merge, const char *path, json_int_t shard, json_int_t shards,
                        json_int_t scenes)
{
    char key[24];
    snprintf(key, sizeof key, "%lld", shard);
    if (merge->shards && (shards != merge->shards || scenes != merge->scenes)) {
        print_failure(GCNSIM_BAD_INPUT,
                      "%s is from another run: it has %lld scenes in %lld shards, not %lld in %lld",
                      path, scenes, shards, merge->scenes, merge->shards);
        return false;
    }
    if (text_at(merge->paths, key)) {
        print_failure(GCNSIM_BAD_INPUT, "shard %lld/%lld is given twice: %s and %s", shard, shards,
                      text_at(merge->paths, key), path);
        return false;
    }
    merge->shards = shards;
    merge->scenes = scenes;
    json_object_set_new(merge->paths, key, json_text(path));
    return true;
}

static bool merge_contents(struct merge *merge, json_t *root, const char *folder, const char *path)
{
    json_int_t version, shard, shards, scenes;
    const char *old_folder;
    json_t *results, *orphans;
    bool good = json_unpack(root, "{sI sI sI sI ss so so}", "version", &version, "shard", &shard,
                            "shards", &shards, "scenes", &scenes, "folder", &old_folder, "results",
                            &results, "orphans", &orphans) == 0 &&
                version == SHARD_FILE_VERSION && shard >= 1 && shard <= shards &&
                json_is_array(results) && is_text_list(orphans);
    for (size_t i = 0; good && i < json_array_size(results); i++)
        good = adopt_result(json_array_get(results, i), old_folder, folder);
    if (!good) {
        print_failure(GCNSIM_BAD_INPUT, "%s: it is damaged, or is from another version of gcnsim",
                      path);
        return false;
    }
    for (size_t i = 0; i < json_array_size(results); i++)
        insert_result(merge->review->results, json_array_get(results, i));
    for (size_t i = 0; i < json_array_size(orphans); i++)
        add_sorted(merge->review->orphans, json_string_value(json_array_get(orphans, i)));
    return claim_shard(merge, path, shard, shards, scenes);
}

static bool merge_file(struct merge *merge, const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    json_error_t error;
    json_t *root = json_load_file(path, 0, &error);
    if (!root)
        print_failure(GCNSIM_BAD_INPUT, "%s: cannot read: %s", path, error.text);
    const bool is_merged = root && merge_contents(merge, root, folder, path);
    json_decref(root);
    return is_merged;
}

static int is_shard_file(const struct dirent *entry)
{
    return fnmatch("results-*-of-*.json", entry->d_name, 0) == 0;
}

static bool merge_folder(struct merge *merge, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_shard_file, alphasort);
    if (count < 0)
        print_failure(GCNSIM_BAD_INPUT, "%s: cannot read: %s", folder, strerror(errno));
    if (count == 0)
        print_failure(GCNSIM_BAD_INPUT, "%s holds no results of a run with --shard", folder);
    bool good = count > 0;
    for (int i = 0; i < count; i++) {
        good = good && merge_file(merge, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return good;
}

bool merge_shards(char *const *folders, int folder_count, const struct review *review)
{
    struct merge merge = {review, .paths = json_object()};
    bool good = true;
    for (int i = 0; good && i < folder_count; i++)
        good = merge_folder(&merge, folders[i]);
    for (json_int_t shard = 1; good && shard <= merge.shards; shard++) {
        char key[24];
        snprintf(key, sizeof key, "%lld", shard);
        good = text_at(merge.paths, key);
        if (!good)
            print_failure(GCNSIM_BAD_INPUT, "the results of shard %lld/%lld are missing", shard,
                          merge.shards);
    }
    json_decref(merge.paths);
    return good;
}
