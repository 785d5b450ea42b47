/* Hints for walks over things that were allocated one after another, such as the instructions of
 * a shader. Once those outgrow the cache, a walk would otherwise wait for memory at each of them.
 * `stride` is the most that one step is expected to move, in bytes. */
#ifndef GCNSIM_BASE_PREFETCH_H
#define GCNSIM_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64, STEPS_PREFETCHED = 16 };

/* Addresses are integers here, because they may lie outside every object. */
/* NOLINTBEGIN(performance-no-int-to-ptr) */
static inline void prefetch_bytes(uintptr_t start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const void *)(start + offset));
}

/* The same for bytes that are about to be written, and that another processor may hold. */
static inline void prefetch_to_write(uintptr_t start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const void *)(start + offset), 1);
}
/* NOLINTEND(performance-no-int-to-ptr) */

static inline void prefetch_after(const void *here, size_t stride)
{
    prefetch_bytes((uintptr_t)here + STEPS_PREFETCHED * stride, stride);
}

static inline void prefetch_before(const void *here, size_t stride)
{
    prefetch_bytes((uintptr_t)here - STEPS_PREFETCHED * stride, stride);
}

#endif
