/* Notices when a file has been saved. It polls, which also works for editors that replace the file
 * and for network folders. */
#ifndef GCNSIM_VIEWER_WORK_WATCHER_H
#define GCNSIM_VIEWER_WORK_WATCHER_H

#include "viewer/util.h"

/* Starts zeroed. */
struct watcher {
    struct watched_file *files;
    size_t count;
};

/* Of all that the scene depends on, as it is now. */
struct watcher watcher_of_scene(const char *path, const struct gcnsim_options *options);

/* Adds the files that are new to it, as they were when `other` saw them. */
void watcher_merge(struct watcher *watcher, const struct watcher *other);

/* Whether any has changed since the last call. */
bool watcher_poll(struct watcher *watcher);
void watcher_release(struct watcher *watcher);

#endif
