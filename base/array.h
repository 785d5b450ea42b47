/* Growable arrays in an arena. A zeroed one is empty. Growing moves the items, and the macros
 * evaluate the array more than once. */
#ifndef GCNSIM_BASE_ARRAY_H
#define GCNSIM_BASE_ARRAY_H

#include <stdint.h>

#include "base/arena.h"

#define ARRAY(type)               \
    struct {                      \
        __typeof__(type) *items;  \
        uint32_t count, capacity; \
    }

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* Makes room for `wanted` items in all. */
#define ARRAY_RESERVE(arena, array, wanted)                                                    \
    ((wanted) > (array).capacity                                                               \
         ? (void)((array).items =                                                              \
                      array_grow((arena), (array).items, &(array).capacity, (wanted),          \
                                 sizeof *(array).items, _Alignof(__typeof__(*(array).items)))) \
         : (void)0)

/* Appends an item, and gives its address. The item must not itself append to the array. */
#define PUSH(arena, array, ...)                                              \
    (ARRAY_RESERVE(arena, array, (size_t)(array).count + 1),                 \
     (array).items[(array).count] = (__VA_ARGS__), (array).count++,          \
     (__typeof__((array).items))array_item((array).items, (array).count - 1, \
                                           sizeof *(array).items))

#define LAST(array) ((array).items[(array).count - 1])

/* Declares `item`, a pointer to each item in turn. The array must not grow meanwhile. */
#define FOR_EACH(item, array)                                \
    for (__typeof__(*(array).items) *(item) = (array).items; \
         (array).count && (item) < (array).items + (array).count; (item)++)

void *array_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t wanted,
                 size_t size, size_t alignment) __attribute__((returns_nonnull));

/* A call, so that PUSH can stand as a statement without an unused-value warning. */
static inline void *array_item(void *items, uint32_t index, size_t size)
{
    return (char *)items + index * size;
}

#endif
