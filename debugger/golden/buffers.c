/* Every encoding here is lossless; tolerances apply only when comparing. */
#include "debugger/golden/buffers.h"

#include <math.h>

#include "base/bits.h"
#include "debugger/picture/picture.h"

uint32_t stored_elements(const struct capture_resource *buffer)
{
    return buffer->elements * buffer->layout.samples;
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
    return (struct golden_item){
        kind_of(buffer), arena_string(arena, buffer->name), text_string(&shape), {0}};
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

/* In the units of the tolerances: colours count to 255, unless they are integers already. */
static uint32_t pixel_values(const struct pixel_format *format, const uint8_t *pixel,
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
    const double rounding = 1e-4; /* of n / 255 as a float, times 255 */
    double tolerances[4] = {format->has_depth ? comparison->rules->depth_tolerance : 0};
    for (uint32_t i = 0;
         i < 4 && !pixel_is_depth_stencil(format) && comparison->rules->color_tolerance > 0; i++)
        tolerances[i] = comparison->rules->color_tolerance + rounding;
    double expected[4], actual[4];
    pixel_values(format, a, expected);
    for (uint32_t i = pixel_values(format, b, actual); i-- > 0;)
        if (!is_close(expected[i], actual[i], tolerances[i]))
            return false;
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
    FOR_EACH (field, type->fields)
        if (memcmp(a + field->offset, b + field->offset, field->bytes) != 0 &&
            (tolerance <= 0 ||
             !is_close(literal_load(field, a).real, literal_load(field, b).real, tolerance)))
            return false;
    return true;
}

const char *value_text(struct arena *arena, const struct capture_resource *buffer,
                       const uint8_t *bytes, uint32_t index)
{
    const uint8_t *element = bytes + (size_t)index * buffer->type.size;
    if (!buffer->is_image)
        return element_text(arena, &buffer->type, element);
    struct text text = {.arena = arena};
    double values[4];
    const uint32_t count = pixel_values(&buffer->type.format, element, values);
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

struct gcnsim_golden_problem compare_buffers(struct arena *arena,
                                             const struct comparison *comparison)
{
    const struct capture_resource *buffer = comparison->buffer;
    uint32_t first = 0;
    const uint32_t wrong = count_differences(comparison, &first);
    if (wrong <= comparison->rules->stray_pixels)
        return (struct gcnsim_golden_problem){0};

    struct gcnsim_golden_problem problem = {.has_pixel = buffer->is_image};
    const char *place = arena_printf(arena, "element %u", first);
    if (buffer->is_image) {
        problem.x = first % buffer->layout.width;
        problem.y = first / buffer->layout.width % buffer->layout.height;
        place = arena_printf(arena, "(%u,%u)", problem.x, problem.y);
    }
    problem.message =
        arena_printf(arena, "%s: %u of %u %s differ; %s is %s, and was %s", buffer->name, wrong,
                     stored_elements(buffer), element_unit(buffer), place,
                     value_text(arena, buffer, comparison->actual, first),
                     value_text(arena, buffer, comparison->expected, first));
    return problem;
}

struct raster picture_of(struct arena *arena, const struct capture_resource *image,
                         const uint8_t *bytes)
{
    const struct raster picture = {
        image->layout.width, image->layout.height, 4,
        NEW_ARRAY(arena, uint8_t, (size_t)4 * image->layout.width * image->layout.height)};
    const struct plane plane = plane_of(arena->diag, image, bytes, &(struct gcnsim_view){0});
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
    const struct raster actual = picture_of(arena, comparison->buffer, comparison->actual);
    problem->width = actual.width;
    problem->height = actual.height;
    problem->actual = leave(arena, prefix, "actual", &actual);
    if (!comparison->expected)
        return;
    const struct raster expected = picture_of(arena, comparison->buffer, comparison->expected);
    problem->expected = leave(arena, prefix, "expected", &expected);
    mark_differences(comparison, &expected);
    problem->difference = leave(arena, prefix, "difference", &expected);
}
