/* Small scenes for bug reports, made from large ones. Each call writes FOLDER/scene.amber and the
 * files that it names, whole or not at all, and makes the folder if it is missing. It runs parts of
 * the scene, so run the scene anew before you read its buffers. */
#ifndef GCNSIM_REDUCE_H
#define GCNSIM_REDUCE_H

#include "gcnsim/diff.h"
#include "gcnsim/scene.h"

/* One draw or dispatch, with what it uses as it was just before. The new scene is run, and is kept
 * only if it writes the same bytes. */
GCNSIM_API bool gcnsim_extract(struct gcnsim_scene *scene, uint32_t draw, const char *folder,
                               struct gcnsim_error *error);

#endif
