/* Memory and short strings. */
#ifndef GCNSIM_VIEWER_UTIL_H
#define GCNSIM_VIEWER_UTIL_H

#include <math.h>

#include "gcnsim.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* All three end the program if there is no memory. */
void *allocate_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *resize_array(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *string) __attribute__((returns_nonnull));

/* A line of text as a value, so that label("%u", n).text can be an argument. */
struct label {
    char text[240];
};

struct label label(const char *format, ...) __attribute__((format(printf, 1, 2)));
void label_append(struct label *start, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* "1 pixel", "2 pixels". */
struct label counted(uint64_t count, const char *noun);

/* With as many digits as fit in `width` characters. */
struct label number_label(double value, size_t width);

struct label wave_label(struct gcnsim_wave_name wave);
const char *base_name(const char *path);

static inline float clamp(float value, float low, float high)
{
    return fmaxf(low, fminf(value, high));
}

static inline bool has_lane(uint64_t lanes, uint32_t lane)
{
    return lanes >> lane & 1;
}

/* The next or previous of `count` things in a ring. */
static inline uint32_t next_in_ring(uint32_t index, int direction, uint32_t count)
{
    return (index + (direction > 0 ? 1 : count - 1)) % count;
}

#endif
