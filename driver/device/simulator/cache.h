/* Code that pipelines share, found by a key, and freed when the last of them goes. The caller
 * locks. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_CACHE_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_CACHE_H

#include <stdint.h>

#include "base/text.h"

enum { CODE_CACHE_BUCKETS = 4096 };

/* The first member of what is shared, which comes from malloc(). */
struct cache_entry {
    struct arena arena; /* holds the key, and all that the entry points to */
    struct text key;
    uint64_t hash;
    uint32_t users;
    struct cache_entry *next;
};

/* Starts zeroed. */
struct code_cache {
    struct cache_entry *buckets[CODE_CACHE_BUCKETS];
};

/* The entry with the same key as `like`, with one more user; or null. */
struct cache_entry *cache_find(struct code_cache *cache, struct cache_entry *like);

/* For an entry that cache_find() has been asked about. */
void cache_insert(struct code_cache *cache, struct cache_entry *entry);

/* Takes a user away. True if that was the last: the entry has then left the cache, if it was in. */
bool cache_release(struct code_cache *cache, struct cache_entry *entry);

#endif
