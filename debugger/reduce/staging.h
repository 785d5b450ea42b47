/* A hidden folder inside the user's, in which a scene is written and tried before it is put in
 * place. So the user's folder never holds a scene.amber with part of its files. */
#ifndef GCNSIM_DEBUGGER_REDUCE_STAGING_H
#define GCNSIM_DEBUGGER_REDUCE_STAGING_H

#include "base/map.h"
#include "driver/amber/write/script.h"

/* Starts with only the first two set. */
struct staging {
    struct arena *arena;
    const char *folder;
    const char *hidden; /* null until the first write */
    bool has_made_folder;
    ARRAY(const char *) paths; /* of all that was written there */
    struct map contents;       /* by a file's name */
};

/* Returns the path of the script. This and staging_commit() throw. */
const char *staging_write(struct staging *staging, const struct written_script *script);

/* To be called when the device has run since the last write. */
void staging_forget_data(struct staging *staging);

/* Moves the files of the script that was written last into the user's folder. */
void staging_commit(struct staging *staging, const struct written_script *script);

/* Removes what is left. Never throws. */
void staging_close(struct staging *staging);

#endif
