/* One scene's goldens on disk: a folder of files, and golden.json, which says which file holds
 * what for each target. Targets that agree share a file. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_STORE_H
#define GCNSIM_DEBUGGER_GOLDEN_STORE_H

#include "base/array.h"
#include "base/file.h"
#include "isa/target.h"

enum item_kind {
    ITEM_IMAGE,     /* a PNG that looks like the image */
    ITEM_RAW_IMAGE, /* a PNG that only carries the bytes of another format */
    ITEM_DATA,
    ITEM_FINDINGS,
    ITEM_TRACE,
    ITEM_KIND_COUNT,
};

struct golden_item {
    enum item_kind kind;
    const char *name;
    const char *shape;  /* such as "D32_SFLOAT 32x32"; empty for text */
    struct bytes bytes; /* of its file; null if that is missing */
    uint32_t level;     /* each mip level of an image is an item */
};

struct golden_record {
    bool exists;
    bool is_abridged; /* stored in version 1, without later mip levels or the end of a long trace */
    ARRAY(struct golden_item) items;
    uint64_t cycle_budget; /* 0 for none */
};

struct golden_store {
    const char *folder;
    struct golden_record records[GCN_GENERATION_COUNT];
    ARRAY(const char *) ignored; /* the images and buffers that no target compares */
    ARRAY(const char *) files;   /* that golden.json named when it was read */
};

/* With no records. */
struct golden_store golden_store_of(struct arena *arena, const char *scene_path);

/* A folder that does not exist has no records. Both throw. */
void golden_store_read(struct arena *arena, struct golden_store *store);

/* All files are written under other names first, so a failure leaves the old goldens whole. */
void golden_store_write(struct arena *arena, const struct golden_store *store);

/* The one that stands for the same buffer and level, or the same text; null if there is none. */
const struct golden_item *golden_item_like(const struct golden_record *record,
                                           const struct golden_item *like);

bool golden_store_ignores(const struct golden_store *store, const char *buffer);

/* Ignoring a buffer drops its items from every target. Returns whether anything changed. */
bool golden_store_set_ignored(struct arena *arena, struct golden_store *store, const char *buffer,
                              bool is_ignored);

/* For messages, as "tex, level 2"; and for the names of files, as "tex.level2". */
const char *golden_item_title(struct arena *arena, const struct golden_item *item);
const char *golden_item_stem(struct arena *arena, const struct golden_item *item);

#endif
