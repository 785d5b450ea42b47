/* Memory that is released all at once. Allocation gives zeroed memory and never returns null:
 * when the host has none left it throws through the arena's diag. Not thread-safe. */
#ifndef GCNSIM_BASE_ARENA_H
#define GCNSIM_BASE_ARENA_H

#include <stddef.h>

#include "base/diag.h"

/* Starts as (struct arena){.diag = diag}. */
struct arena {
    struct diag *diag;
    struct arena_chunk *chunks, *spare_chunks;
    char *next;
    size_t left;
    size_t reserved;
};

/* `alignment` is a power of two. */
void *arena_allocate(struct arena *arena, size_t count, size_t size, size_t alignment)
    __attribute__((malloc, returns_nonnull));

#define NEW_ARRAY(arena, type, count) \
    ((type *)arena_allocate((arena), (count), sizeof(type), _Alignof(type)))
#define NEW(arena, type) NEW_ARRAY(arena, type, 1)

/* Not zeroed. For a large object of which little will be touched: the other pages cost nothing. */
void *arena_allocate_sparse(struct arena *arena, size_t size, size_t alignment)
    __attribute__((malloc, returns_nonnull));

/* The copy is aligned for any scalar and followed by a zero byte, so it also serves as a string. */
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_string(struct arena *arena, const char *string);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Ends every allocation, but keeps the memory for the next ones, which then find it in the cache.
 */
void arena_rewind(struct arena *arena);

/* Frees everything; the arena can be used again. */
void arena_release(struct arena *arena);

#endif
