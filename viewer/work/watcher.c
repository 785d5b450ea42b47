/* Files are compared by their time, size and identity. */
#include "viewer/work/watcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct stamp {
    int64_t seconds, nanoseconds, size, inode;
};

struct watched_file {
    char *path;
    struct stamp stamp;
};

static struct stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct stamp){0};
    return (struct stamp){status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size,
                          (int64_t)status.st_ino};
}

static bool is_watched(const struct watcher *watcher, const char *path)
{
    for (size_t i = 0; i < watcher->count; i++) {
        if (strcmp(watcher->files[i].path, path) == 0)
            return true;
    }
    return false;
}

static void add_file(struct watcher *watcher, const char *path, struct stamp stamp)
{
    watcher->files = resize_array(watcher->files, watcher->count + 1, sizeof *watcher->files);
    watcher->files[watcher->count++] = (struct watched_file){copy_string(path), stamp};
}

struct watcher watcher_of_scene(const char *path, const struct gcnsim_options *options)
{
    struct watcher watcher = {0};
    char *files = gcnsim_scene_files(path, options, NULL);
    for (const char *file = files; file && *file; file += strlen(file) + 1)
        add_file(&watcher, file, stamp_of(file));
    gcnsim_free(files);
    return watcher;
}

void watcher_merge(struct watcher *watcher, const struct watcher *other)
{
    for (size_t i = 0; i < other->count; i++) {
        if (!is_watched(watcher, other->files[i].path))
            add_file(watcher, other->files[i].path, other->files[i].stamp);
    }
}

bool watcher_poll(struct watcher *watcher)
{
    bool has_changed = false;
    for (size_t i = 0; i < watcher->count; i++) {
        struct watched_file *file = &watcher->files[i];
        const struct stamp stamp = stamp_of(file->path);
        has_changed |= memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
        file->stamp = stamp;
    }
    return has_changed;
}

void watcher_release(struct watcher *watcher)
{
    for (size_t i = 0; i < watcher->count; i++)
        free(watcher->files[i].path);
    free(watcher->files);
}
