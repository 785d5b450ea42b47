#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "base/text.h"

enum { SMALLEST_CHUNK = 16 << 10, LARGEST_SHARED_CHUNK = 4 * HUGE_PAGE };

/* AddressSanitizer sees an overrun only at the end of a malloc block. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
static const bool share_chunks = false;
#else
static const bool share_chunks = true;
#endif

struct arena_chunk {
    struct arena_chunk *previous;
    max_align_t data[];
};

static size_t padding_before(const char *address, size_t alignment)
{
    return -(uintptr_t)address & (alignment - 1);
}

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "out of memory: cannot get %zu more bytes", size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += size;
    return (char *)chunk->data;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size, size_t alignment)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "out of memory: %zu items of %zu bytes", count,
                   size);

    if (!arena->next || padding_before(arena->next, alignment) + bytes > arena->left) {
        const size_t needed = bytes + (alignment > _Alignof(max_align_t) ? alignment : 0);
        size_t shared = arena->reserved + SMALLEST_CHUNK;
        if (shared > LARGEST_SHARED_CHUNK)
            shared = LARGEST_SHARED_CHUNK;
        if (!share_chunks || needed > shared / 2) {
            char *own = add_chunk(arena, needed);
            return own + padding_before(own, alignment);
        }
        arena->next = add_chunk(arena, shared);
        arena->left = shared;
        prefer_huge_pages(arena->next, shared);
    }
    const size_t padding = padding_before(arena->next, alignment);
    char *memory = arena->next + padding;
    arena->next = memory + bytes;
    arena->left -= padding + bytes;
    return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_allocate(arena, 1, size + 1, _Alignof(max_align_t));
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    *arena = (struct arena){.diag = arena->diag};
}
