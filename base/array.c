#include "base/array.h"

#include <string.h>

void *array_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t wanted,
                 size_t size, size_t alignment)
{
    if (wanted > UINT32_MAX / 2)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "out of memory: a list of %zu items", wanted);
    uint32_t larger = *capacity ? *capacity * 2 : 4;
    if (larger < wanted)
        larger = (uint32_t)wanted;
    void *moved = arena_allocate(arena, larger, size, alignment);
    if (*capacity)
        memcpy(moved, items, *capacity * size);
    *capacity = larger;
    return moved;
}
