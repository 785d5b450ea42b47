/* A buffer's contents as a golden item, and how the two differ. An image is kept at its first
 * level, with its layers and samples one below another. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_BUFFERS_H
#define GCNSIM_DEBUGGER_GOLDEN_BUFFERS_H

#include "debugger/golden/store.h"
#include "debugger/picture/picture.h"
#include "gcnsim/golden.h"

/* Without its bytes. */
struct golden_item item_of_buffer(struct arena *arena, const struct capture_resource *buffer);

struct bytes encode_buffer(struct arena *arena, const struct capture_resource *buffer,
                           const uint8_t *bytes);

/* Null if the file is damaged. */
const uint8_t *decode_buffer(struct arena *arena, const struct capture_resource *buffer,
                             struct bytes file);

struct comparison {
    const struct capture_resource *buffer;
    const struct golden_rules *rules;
    const uint8_t *expected, *actual; /* `expected` may be null for pictures alone */
};

/* Each sample of each layer of an image's first level is an element. */
uint32_t stored_elements(const struct capture_resource *buffer);
const char *element_unit(const struct capture_resource *buffer);

/* In the units of the tolerances. */
const char *value_text(struct arena *arena, const struct capture_resource *buffer,
                       const uint8_t *bytes, uint32_t index);

bool element_agrees(const struct comparison *comparison, uint32_t index);

/* Sets `first` if there are any. */
uint32_t count_differences(const struct comparison *comparison, uint32_t *first);

/* Has no message if they agree within the rules. */
struct gcnsim_golden_problem compare_buffers(struct arena *arena,
                                             const struct comparison *comparison);

struct raster picture_of(struct arena *arena, const struct capture_resource *image,
                         const uint8_t *bytes);

/* Red where any layer or sample differs, over a faint grey copy of the picture. */
void mark_differences(const struct comparison *comparison, const struct raster *picture);

/* Writes PREFIX-expected.png and the others, and puts their paths into the problem. Throws. */
void leave_pictures(struct arena *arena, const struct comparison *comparison, const char *prefix,
                    struct gcnsim_golden_problem *problem);

#endif
