#include "driver/device/simulator/cache.h"

#include <string.h>

#include "base/map.h"

struct cache_entry *cache_find(struct code_cache *cache, struct cache_entry *like)
{
    like->hash = hash_bytes(like->key.chars, like->key.length);
    struct cache_entry *entry = cache->buckets[like->hash % CODE_CACHE_BUCKETS];
    while (entry && (entry->hash != like->hash || entry->key.length != like->key.length ||
                     memcmp(entry->key.chars, like->key.chars, like->key.length) != 0))
        entry = entry->next;
    if (entry)
        entry->users++;
    return entry;
}

void cache_insert(struct code_cache *cache, struct cache_entry *entry)
{
    struct cache_entry **bucket = &cache->buckets[entry->hash % CODE_CACHE_BUCKETS];
    entry->next = *bucket;
    *bucket = entry;
}

bool cache_release(struct code_cache *cache, struct cache_entry *entry)
{
    if (--entry->users)
        return false;
    struct cache_entry **link = &cache->buckets[entry->hash % CODE_CACHE_BUCKETS];
    while (*link && *link != entry)
        link = &(*link)->next;
    if (*link)
        *link = entry->next;
    return true;
}
