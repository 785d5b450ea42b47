/* Which scenes a run takes. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/output.h"
#include "cli/test/suite.h"

static bool cannot_read(const char *path)
{
    print_failure(GCNSIM_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    return false;
}

static bool add_scene(struct suite *suite, const char *path)
{
    char **scenes = reallocarray(suite->scenes, suite->scene_count + 1, sizeof *scenes);
    if (scenes)
        suite->scenes = scenes;
    if (!scenes || !(scenes[suite->scene_count] = strdup(path)))
        return cannot_read(path);
    suite->scene_count++;
    return true;
}

/* Links to folders are not followed, so there can be no cycle. */
static bool search_folder(struct suite *suite, const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return cannot_read(folder);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool good = true;
    for (const struct dirent *entry; good && (entry = readdir(listing));) {
        const char *dot = strrchr(entry->d_name, '.');
        char *path;
        struct stat status;
        if (entry->d_name[0] == '.' ||
            asprintf(&path, "%s%s%s", folder, separator, entry->d_name) < 0)
            continue;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            good = search_folder(suite, path);
        else if (dot && (strcasecmp(dot, ".amber") == 0 || strcasecmp(dot, ".gcap") == 0))
            good = add_scene(suite, path);
        free(path);
    }
    closedir(listing);
    return good;
}

bool find_scenes(struct suite *suite, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return cannot_read(path);
    return S_ISDIR(status.st_mode) ? search_folder(suite, path) : add_scene(suite, path);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void keep_shard(struct suite *suite, size_t index, size_t count)
{
    qsort(suite->scenes, suite->scene_count, sizeof *suite->scenes, compare_paths);
    size_t kept = 0, distinct = 0;
    for (size_t i = 0; i < suite->scene_count; i++) {
        char *path = suite->scenes[i];
        const bool repeats = i + 1 < suite->scene_count && strcmp(path, suite->scenes[i + 1]) == 0;
        if (!repeats && distinct++ % count == index - 1)
            suite->scenes[kept++] = path;
        else
            free(path);
    }
    suite->scene_count = kept;
}
