/* Every encoding here is lossless; tolerances apply only when comparing. */
#include "debugger/golden/buffers.h"

#include <math.h>

#include "base/bits.h"
#include "debugger/picture/picture.h"

uint32_t stored_elements(const struct capture_resource *buffer)
{
    return buffer->elements * buffer->layout.samples;
}

const struct capture_resource *
resource_at_level(struct arena *arena, const struct capture_resource *image, uint32_t number)
{
    if (number == 0)
        return image;
    const struct image_level level = image_level_of(&image->layout, number);
    struct capture_resource *part = arena_copy(arena, image, sizeof *image);
    part->layout.width = level.width;
    part->layout.height = level.height;
    part->layout.depth = level.depth;
    part->layout.levels = 1;
    part->elements = level.width * level.height * level.depth;
    return part;
}

struct comparison comparison_at_level(struct arena *arena, const struct comparison *whole,
                                      uint32_t number)
{
    const uint64_t offset = number ? image_level_of(&whole->buffer->layout, number).offset : 0;
    return (struct comparison){resource_at_level(arena, whole->buffer, number), whole->rules,
                               whole->expected ? whole->expected + offset : NULL,
                               whole->actual + offset};
}

static size_t stored_bytes(const struct capture_resource *buffer)
{
    return (size_t)stored_elements(buffer) * buffer->type.size;
}

static enum item_kind kind_of(const struct capture_resource *buffer)
{
    const struct pixel_format *format = &buffer->type.format;
    if (!buffer->is_image)
        return ITEM_DATA;
    return format->texel.data == DATA_FORMAT_8_8_8_8 && format->channels == 4 ? ITEM_IMAGE
                                                                              : ITEM_RAW_IMAGE;
}

struct golden_item item_of_buffer(struct arena *arena, const struct capture_resource *buffer)
{
    const struct image_layout *layout = &buffer->layout;
    struct text shape = {.arena = arena};
    if (buffer->is_image)
        text_printf(&shape, "%s %ux%u", buffer->type.format.name, layout->width, layout->height);
    else
        text_printf(&shape, "%u bytes", buffer->size);
    if (buffer->is_image && layout->depth > 1)
        text_printf(&shape, ", %u layers", layout->depth);
    if (layout->samples > 1)
        text_printf(&shape, ", %u samples", layout->samples);
    return (struct golden_item){kind_of(buffer), arena_string(arena, buffer->name),
                                text_string(&shape), .level = 0};
}

static struct raster raster_for(struct arena *arena, const struct capture_resource *image)
{
    const uint32_t channels = MIN(image->type.size, 4), width = image->layout.width;
    return (struct raster){width * image->type.size / channels, stored_elements(image) / width,
                           channels,
                           arena_allocate(arena, 1, stored_bytes(image), MAX_TEXEL_BYTES)};
}

struct bytes encode_buffer(struct arena *arena, const struct capture_resource *buffer,
                           const uint8_t *bytes)
{
    const size_t size = stored_bytes(buffer);
    if (kind_of(buffer) == ITEM_DATA)
        return (struct bytes){arena_copy(arena, bytes, size), size};
    const struct raster raster = raster_for(arena, buffer);
    memcpy(raster.bytes, bytes, size);
    if (kind_of(buffer) == ITEM_IMAGE)
        swap_to_rgba(&buffer->type.format, raster.bytes, size);
    return png_encode(arena, &raster);
}

const uint8_t *decode_buffer(struct arena *arena, const struct capture_resource *buffer,
                             struct bytes file)
{
    if (kind_of(buffer) == ITEM_DATA)
        return file.size == stored_bytes(buffer) ? file.data : NULL;
    const struct raster raster = raster_for(arena, buffer);
    if (!png_decode(file, &raster))
        return NULL;
    if (kind_of(buffer) == ITEM_IMAGE)
        swap_to_rgba(&buffer->type.format, raster.bytes, stored_bytes(buffer));
    return raster.bytes;
}

/* With no tolerance even the sign of a zero counts. */
static bool is_close(double a, double b, double tolerance)
{
    return tolerance > 0 ? a == b || fabs(a - b) <= tolerance || (isnan(a) && isnan(b))
                         : double_bits(a) == double_bits(b);
}

uint32_t pixel_in_tolerance_units(const struct pixel_format *format, const uint8_t *pixel,
                                  double values[4])
{
    if (pixel_is_depth_stencil(format)) {
        pixel_channels(format, pixel, values);
        return (uint32_t)format->has_depth + format->has_stencil;
    }
    struct pixel_format encoded = *format;
    if (format->texel.number == NUMBER_FORMAT_SRGB)
        encoded.texel.number = NUMBER_FORMAT_UNORM;
    pixel_color(&encoded, pixel, values);
    for (uint32_t i = 0; i < 4 && !format_is_integer(format->texel); i++)
        values[i] *= 255;
    return format->channels;
}

static bool pixels_agree(const struct comparison *comparison, const uint8_t *a, const uint8_t *b)
{
    const struct pixel_format *format = &comparison->buffer->type.format;
    /* Two patterns of bits can stand for one colour, as -128 and -127 do in SNORM. */
    if (!pixel_is_depth_stencil(format) && comparison->rules->color_tolerance <= 0) {
        const uint32_t bytes = pixel_bytes(format);
        return memcmp(a, b, format->channels == 3 && !format->is_packed ? bytes / 4 * 3 : bytes) ==
               0;
    }
    const double rounding = 1e-4; /* of n / 255 as a float, times 255 */
    double tolerances[4] = {format->has_depth ? comparison->rules->depth_tolerance : 0};
    for (uint32_t i = 0;
         i < 4 && !pixel_is_depth_stencil(format) && comparison->rules->color_tolerance > 0; i++)
        tolerances[i] = comparison->rules->color_tolerance + rounding;
    double expected[4], actual[4];
    pixel_in_tolerance_units(format, a, expected);
    for (uint32_t i = pixel_in_tolerance_units(format, b, actual); i-- > 0;)
        if (!is_close(expected[i], actual[i], tolerances[i]))
            return false;
    return true;
}

bool element_padding_agrees(const struct data_type *type, const uint8_t *a, const uint8_t *b)
{
    for (uint32_t at = 0; at < type->size; at++) {
        bool agrees = a[at] == b[at];
        for (uint32_t i = 0; !agrees && i < type->fields.count; i++)
            agrees = at - type->fields.items[i].offset < type->fields.items[i].bytes;
        if (!agrees)
            return false;
    }
    return true;
}

bool element_agrees(const struct comparison *comparison, uint32_t index)
{
    const struct data_type *type = &comparison->buffer->type;
    const uint8_t *a = comparison->expected + (size_t)index * type->size;
    const uint8_t *b = comparison->actual + (size_t)index * type->size;
    if (memcmp(a, b, type->size) == 0)
        return true;
    if (comparison->buffer->is_image)
        return pixels_agree(comparison, a, b);
    const double tolerance = comparison->rules->data_tolerance;
    if (tolerance <= 0)
        return false;
    FOR_EACH (field, type->fields)
        if (!is_close(literal_load(field, a).real, literal_load(field, b).real, tolerance))
            return false;
    return element_padding_agrees(type, a, b);
}

const char *value_text(struct arena *arena, const struct capture_resource *buffer,
                       const uint8_t *bytes, uint32_t index)
{
    const uint8_t *element = bytes + (size_t)index * buffer->type.size;
    if (!buffer->is_image)
        return element_text(arena, &buffer->type, element);
    struct text text = {.arena = arena};
    double values[4];
    const uint32_t count = pixel_in_tolerance_units(&buffer->type.format, element, values);
    const int digits = format_is_integer(buffer->type.format.texel) ? 10
                       : kind_of(buffer) == ITEM_IMAGE              ? 5
                                                                    : 9;
    for (uint32_t i = 0; i < count; i++)
        text_printf(&text, "%s%.*g", i ? " " : "", digits, values[i]);
    return text_string(&text);
}

uint32_t count_differences(const struct comparison *comparison, uint32_t *first)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < stored_elements(comparison->buffer); i++)
        if (!element_agrees(comparison, i) && count++ == 0)
            *first = i;
    return count;
}

const char *element_unit(const struct capture_resource *buffer)
{
    return !buffer->is_image ? "elements" : buffer->layout.samples > 1 ? "samples" : "pixels";
}

void value_texts(struct arena *arena, const struct comparison *comparison, uint32_t index,
                 const char *texts[2])
{
    const uint8_t *const sides[] = {comparison->expected, comparison->actual};
    const size_t size = comparison->buffer->type.size;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        texts[i] = value_text(arena, comparison->buffer, sides[i], index);
    if (strcmp(texts[0], texts[1]) != 0)
        return;
    size_t at = 0;
    while (at + 1 < size && sides[0][index * size + at] == sides[1][index * size + at])
        at++;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        texts[i] = arena_printf(arena, "%s with 0x%02x in byte %zu", texts[i],
                                sides[i][index * size + at], at);
}

const char *element_place(struct arena *arena, const struct capture_resource *buffer,
                          uint32_t index)
{
    if (!buffer->is_image)
        return arena_printf(arena, "element %u", index);
    const struct image_layout *layout = &buffer->layout;
    const uint32_t plane = index / layout->width / layout->height;
    struct text place = {.arena = arena};
    if (layout->samples > 1)
        text_printf(&place, "sample %u of ", plane % layout->samples);
    text_printf(&place, "(%u,%u)", index % layout->width, index / layout->width % layout->height);
    if (layout->depth > 1)
        text_printf(&place, " in layer %u", plane / layout->samples);
    return text_string(&place);
}

struct gcnsim_golden_problem describe_difference(struct arena *arena,
                                                 const struct comparison *comparison,
                                                 const char *title, uint32_t count, uint32_t first)
{
    const struct capture_resource *buffer = comparison->buffer;
    const struct image_layout *layout = &buffer->layout;
    struct gcnsim_golden_problem problem = {.has_pixel = buffer->is_image};
    if (buffer->is_image) {
        const uint32_t plane = first / layout->width / layout->height;
        problem.view = (struct gcnsim_view){arena_string(arena, buffer->name),
                                            .layer = plane / layout->samples};
        problem.x = first % layout->width;
        problem.y = first / layout->width % layout->height;
    }
    const char *values[2];
    value_texts(arena, comparison, first, values);
    problem.message = arena_printf(arena, "%s: %u of %u %s differ; %s is %s, and was %s", title,
                                   count, stored_elements(buffer), element_unit(buffer),
                                   element_place(arena, buffer, first), values[1], values[0]);
    return problem;
}

uint32_t layer_to_show(const struct comparison *comparison)
{
    const struct image_layout *layout = &comparison->buffer->layout;
    uint32_t first = 0;
    if (comparison->expected && layout->depth > 1)
        count_differences(comparison, &first);
    return first / layout->width / layout->height / layout->samples;
}

struct raster picture_of(struct arena *arena, const struct capture_resource *image,
                         const uint8_t *bytes, uint32_t layer)
{
    const struct raster picture = {
        image->layout.width, image->layout.height, 4,
        NEW_ARRAY(arena, uint8_t, (size_t)4 * image->layout.width * image->layout.height)};
    const struct plane plane =
        plane_of(arena->diag, image, bytes, &(struct gcnsim_view){.layer = layer});
    plane_to_rgba(&plane, GCNSIM_ASPECT_DEFAULT, picture.bytes);
    return picture;
}

void mark_differences(const struct comparison *comparison, const struct raster *picture)
{
    const uint32_t pixels = picture->width * picture->height;
    for (size_t i = 0; i < pixels; i++) {
        uint8_t *pixel = picture->bytes + 4 * i;
        const uint8_t grey = (uint8_t)(32 + (pixel[0] + pixel[1] + pixel[2]) / 12);
        memcpy(pixel, (uint8_t[]){grey, grey, grey, 255}, 4);
        for (uint32_t at = (uint32_t)i; at < stored_elements(comparison->buffer); at += pixels)
            if (!element_agrees(comparison, at))
                memcpy(pixel, (uint8_t[]){255, 48, 48, 255}, 4);
    }
}

static const char *leave(struct arena *arena, const char *prefix, const char *role,
                         const struct raster *picture)
{
    const char *path = arena_printf(arena, "%s-%s.png", prefix, role);
    const struct bytes png = png_encode(arena, picture);
    if (!file_write(arena->diag, path, png.data, png.size))
        diag_rethrow(arena->diag);
    return path;
}

void leave_pictures(struct arena *arena, const struct comparison *comparison, const char *prefix,
                    struct gcnsim_golden_problem *problem)
{
    const uint32_t layer = layer_to_show(comparison);
    const struct raster actual = picture_of(arena, comparison->buffer, comparison->actual, layer);
    problem->width = actual.width;
    problem->height = actual.height;
    problem->actual = leave(arena, prefix, "actual", &actual);
    if (!comparison->expected)
        return;
    const struct raster expected =
        picture_of(arena, comparison->buffer, comparison->expected, layer);
    problem->expected = leave(arena, prefix, "expected", &expected);
    mark_differences(comparison, &expected);
    problem->difference = leave(arena, prefix, "difference", &expected);
}
