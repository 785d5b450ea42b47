/* A hash table in an arena, from byte strings to pointers. */
#ifndef GCNSIM_BASE_MAP_H
#define GCNSIM_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

/* Starts as (struct map){.arena = arena}. */
struct map {
    struct arena *arena;
    struct map_entry *entries;
    size_t count, capacity;
};

/* The value stored under a key, or null. */
void *map_find(const struct map *map, const void *key, size_t key_size);

/* Where a key's value lives, until the next insertion. A new key is copied, with a null value. */
void **map_slot(struct map *map, const void *key, size_t key_size);

uint64_t hash_bytes(const void *bytes, size_t size);

#endif
