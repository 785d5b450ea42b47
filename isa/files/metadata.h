/* PAL's metadata as a tree, from each of the forms in which it comes: the MessagePack of a code
 * object, the YAML that LLVM's tools print, and the braces of LLPC's dumps. All of these throw. */
#ifndef GCNSIM_ISA_FILES_METADATA_H
#define GCNSIM_ISA_FILES_METADATA_H

#include "base/array.h"
#include "base/file.h"

enum metadata_kind { METADATA_NUMBER, METADATA_TEXT, METADATA_LIST, METADATA_MAP };

struct metadata {
    enum metadata_kind kind;
    const char *key;  /* in a map; a register's number is written out */
    uint64_t number;  /* false and true are 0 and 1 */
    const char *text; /* or null */
    ARRAY(struct metadata) items;
};

const struct metadata *metadata_from_msgpack(struct arena *arena, struct bytes bytes);
const struct metadata *metadata_from_yaml(struct arena *arena, const char *text, size_t length);

/* Reads from the opening brace at *text to its partner, and leaves *text after that. */
const struct metadata *metadata_from_dump(struct arena *arena, const char **text);

/* Null if there is none, or if `map` is null. */
const struct metadata *metadata_member(const struct metadata *map, const char *key);

#endif
