#include "debugger/reduce/staging.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folder.h"

static _Noreturn void fail_to_write(const struct staging *staging, const char *path)
{
    diag_throw(staging->arena->diag, STATUS_BAD_INPUT, "%s: cannot write: %s", path,
               strerror(errno));
}

static void make_folders(struct staging *staging)
{
    staging->has_made_folder = access(staging->folder, F_OK) != 0;
    if (!*staging->folder)
        diag_throw(staging->arena->diag, STATUS_BAD_INPUT, "the folder's name is empty");
    if (!folder_make(staging->arena->diag, staging->folder))
        diag_rethrow(staging->arena->diag);
    staging->hidden = mkdtemp(arena_printf(staging->arena, "%s/.gcnsim-XXXXXX", staging->folder));
    if (!staging->hidden)
        fail_to_write(staging, staging->folder);
    staging->contents.arena = staging->arena;
}

struct staged_file {
    const char *path;
    struct bytes data; /* which is not written twice, since it is large and does not change */
};

const char *staging_write(struct staging *staging, const struct written_script *script)
{
    if (!staging->hidden)
        make_folders(staging);
    const char *path = NULL;
    FOR_EACH (file, script->files) {
        void **slot = map_slot(&staging->contents, file->name, strlen(file->name));
        struct staged_file *staged = *slot =
            *slot ? *slot : NEW(staging->arena, struct staged_file);
        if (!staged->path)
            staged->path =
                *PUSH(staging->arena, staging->paths,
                      arena_printf(staging->arena, "%s/%s", staging->hidden, file->name));
        path = staged->path;
        if (staged->data.data == file->bytes.data && staged->data.size == file->bytes.size)
            continue;
        if (!file_write(staging->arena->diag, path, file->bytes.data, file->bytes.size))
            diag_rethrow(staging->arena->diag);
        staged->data = file->has_data ? file->bytes : (struct bytes){0};
    }
    return path;
}

void staging_forget_data(struct staging *staging)
{
    staging->contents = (struct map){.arena = staging->arena};
}

void staging_commit(struct staging *staging, const struct written_script *script)
{
    const char *old = arena_printf(staging->arena, "%s/" SCRIPT_FILE_NAME, staging->folder);
    if (unlink(old) != 0 && errno != ENOENT)
        fail_to_write(staging, old);
    FOR_EACH (file, script->files) {
        const char *path = arena_printf(staging->arena, "%s/%s", staging->folder, file->name);
        if (rename(arena_printf(staging->arena, "%s/%s", staging->hidden, file->name), path) != 0)
            fail_to_write(staging, path);
    }
}

void staging_close(struct staging *staging)
{
    FOR_EACH (path, staging->paths)
        unlink(*path);
    if (staging->hidden)
        rmdir(staging->hidden);
    if (staging->has_made_folder)
        rmdir(staging->folder); /* which fails if a scene was put there */
}
