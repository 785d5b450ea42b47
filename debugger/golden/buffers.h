/* A buffer's contents as a golden item, and how the two differ. Each mip level of an image is an
 * item, with its layers and samples one below another. */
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

static inline uint32_t level_count(const struct capture_resource *buffer)
{
    return buffer->is_image ? buffer->layout.levels : 1;
}

/* One level of an image, as if it were an image of its own. */
const struct capture_resource *
resource_at_level(struct arena *arena, const struct capture_resource *image, uint32_t number);
struct comparison comparison_at_level(struct arena *arena, const struct comparison *whole,
                                      uint32_t number);

/* Each sample of each layer of an image's first level is an element. */
uint32_t stored_elements(const struct capture_resource *buffer);
const char *element_unit(const struct capture_resource *buffer);

/* As "(3,4) in layer 1", or "element 7". */
const char *element_place(struct arena *arena, const struct capture_resource *buffer,
                          uint32_t index);

/* In the units of the tolerances: colours count to 255, unless they are integers already. Returns
 * how many there are. */
uint32_t pixel_in_tolerance_units(const struct pixel_format *format, const uint8_t *pixel,
                                  double values[4]);

/* A shader may see a buffer as another type than the script does, and write between its fields. */
bool element_padding_agrees(const struct data_type *type, const uint8_t *a, const uint8_t *b);

/* In the units of the tolerances. */
const char *value_text(struct arena *arena, const struct capture_resource *buffer,
                       const uint8_t *bytes, uint32_t index);

/* Of the expected element and the actual one, with a byte that differs if they would read alike. */
void value_texts(struct arena *arena, const struct comparison *comparison, uint32_t index,
                 const char *texts[2]);

bool element_agrees(const struct comparison *comparison, uint32_t index);

/* Sets `first` if there are any. */
uint32_t count_differences(const struct comparison *comparison, uint32_t *first);

/* Takes what count_differences() gave. */
struct gcnsim_golden_problem describe_difference(struct arena *arena,
                                                 const struct comparison *comparison,
                                                 const char *title, uint32_t count, uint32_t first);

/* The layer of an image that holds the first difference, or 0. */
uint32_t layer_to_show(const struct comparison *comparison);

struct raster picture_of(struct arena *arena, const struct capture_resource *image,
                         const uint8_t *bytes, uint32_t layer);

/* Red where any layer or sample differs, over a faint grey copy of the picture. */
void mark_differences(const struct comparison *comparison, const struct raster *picture);

/* Writes PREFIX-expected.png and the others, and puts their paths into the problem. Throws. */
void leave_pictures(struct arena *arena, const struct comparison *comparison, const char *prefix,
                    struct gcnsim_golden_problem *problem);

#endif
