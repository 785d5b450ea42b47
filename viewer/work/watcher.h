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

/* Adds those of a list from gcnsim_scene_files() that are new to it. */
void watcher_add(struct watcher *watcher, const char *paths);

/* Whether any has changed since the last call. */
bool watcher_poll(struct watcher *watcher);
void watcher_release(struct watcher *watcher);

#endif
