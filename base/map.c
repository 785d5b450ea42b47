#include "base/map.h"

#include <string.h>

struct map_entry {
    const void *key; /* null in a free entry */
    size_t key_size;
    uint64_t hash;
    void *value;
};

/* FNV-1a, with the high half folded down because tables index by the low bits. */
uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash ^ (hash >> 32);
}

/* The entry that holds the key, or the free one where it belongs. */
static struct map_entry *probe(const struct map *map, const void *key, size_t key_size,
                               uint64_t hash)
{
    for (size_t i = hash;; i++) {
        struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->key_size == key_size &&
                            memcmp(entry->key, key, key_size) == 0))
            return entry;
    }
}

static void grow(struct map *map)
{
    struct map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : 16;
    larger.entries = NEW_ARRAY(map->arena, struct map_entry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        const struct map_entry *entry = &map->entries[i];
        if (entry->key)
            *probe(&larger, entry->key, entry->key_size, entry->hash) = *entry;
    }
    *map = larger;
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
    return map->count ? probe(map, key, key_size, hash_bytes(key, key_size))->value : NULL;
}

void **map_slot(struct map *map, const void *key, size_t key_size)
{
    if (map->count >= map->capacity / 2)
        grow(map);
    const uint64_t hash = hash_bytes(key, key_size);
    struct map_entry *entry = probe(map, key, key_size, hash);
    if (!entry->key) {
        *entry = (struct map_entry){arena_copy(map->arena, key, key_size), key_size, hash, NULL};
        map->count++;
    }
    return &entry->value;
}
