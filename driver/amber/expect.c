/* Each check reports its first mismatch in the script's own units, and how many there are. */
#include "driver/amber/expect.h"

#include <inttypes.h>
#include <math.h>

#include "base/bits.h"

static bool is_within(double actual, double expected, struct tolerance tolerance)
{
    if (isnan(actual) || isnan(expected))
        return isnan(actual) && isnan(expected);
    const double allowed =
        tolerance.is_percent ? tolerance.amount / 100 * fabs(expected) : tolerance.amount;
    return actual == expected || (isfinite(expected) && fabs(actual - expected) <= allowed);
}

/* Amber reads a depth and stencil image back as all its depths, then all its stencil values. */
static struct value_place depth_stencil_place(const struct expectation *expectation, uint32_t index)
{
    const struct data_type *type = &expectation->buffer->type;
    const bool is_float = type->format.texel.number == NUMBER_FORMAT_FLOAT;
    const uint32_t depth_bytes = is_float ? 4 : 3;
    const uint64_t stencil_start = (uint64_t)expectation->buffer->elements * 4;
    if (expectation->offset < stencil_start)
        return (struct value_place){((uint64_t)expectation->offset / 4 + index) * type->size,
                                    {is_float ? SCALAR_FLOAT : SCALAR_UNSIGNED, depth_bytes, 0}};
    return (struct value_place){(expectation->offset - stencil_start + index) * type->size,
                                {SCALAR_UNSIGNED, 1, depth_bytes}};
}

struct value_place expected_value_place(const struct expectation *expectation, uint32_t index)
{
    const struct data_type *type = &expectation->buffer->type;
    if (type->format.has_depth && type->format.has_stencil)
        return depth_stencil_place(expectation, index);
    return (struct value_place){expectation->offset +
                                    (uint64_t)(index / type->fields.count) * type->size,
                                type->fields.items[index % type->fields.count]};
}

/* The number as the buffer would hold it. */
static struct literal as_stored(struct scalar_field field, struct literal value)
{
    uint8_t bytes[sizeof(uint64_t)];
    field.offset = 0;
    literal_store(&field, bytes, value);
    return literal_load(&field, bytes);
}

static bool value_passes(const struct expectation *expectation, const struct scalar_field *field,
                         struct literal actual, struct literal written)
{
    static const struct tolerance exact = {1e-6, true};
    const struct literal expected = as_stored(*field, written);
    if (expectation->tolerances.count) {
        const bool is_half = field->kind == SCALAR_FLOAT && field->bytes == 2;
        return is_within(actual.real, is_half ? written.real : expected.real,
                         expectation->tolerances.items[0]);
    }
    const uint64_t sign = field->kind == SCALAR_SIGNED ? UINT64_C(1) << 63 : 0;
    const bool equal = actual.is_integer ? actual.bits == expected.bits
                                         : is_within(actual.real, expected.real, exact);
    const bool less = actual.is_integer ? (actual.bits ^ sign) < (expected.bits ^ sign)
                                        : actual.real < expected.real;
    if (!equal && isunordered(actual.real, expected.real))
        return expectation->compare == COMPARE_NOT_EQUAL;
    return expectation->compare & (equal ? COMPARE_EQUAL : less ? COMPARE_LESS : COMPARE_GREATER);
}

static struct verdict check_values(struct arena *arena, const struct expectation *expectation,
                                   const uint8_t *bytes)
{
    static const char *const relations[] = {
        [COMPARE_LESS] = "less than ",         [COMPARE_EQUAL] = "",
        [COMPARE_LESS_OR_EQUAL] = "at most ",  [COMPARE_GREATER] = "more than ",
        [COMPARE_NOT_EQUAL] = "anything but ", [COMPARE_GREATER_OR_EQUAL] = "at least ",
    };
    struct verdict verdict = {0};
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < expectation->values.count; i++) {
        const struct value_place place = expected_value_place(expectation, i);
        const struct literal actual = literal_load(&place.field, bytes + place.element);
        const struct literal expected = expectation->values.items[i];
        if (value_passes(expectation, &place.field, actual, expected) || wrong++)
            continue;
        verdict.failed = true;
        verdict.message = arena_printf(
            arena, "%s at byte %" PRIu64 " is %s, expected %s%s", expectation->buffer->name,
            place.element + place.field.offset, literal_text(arena, &place.field, actual),
            relations[expectation->compare], literal_text(arena, &place.field, expected));
    }
    if (wrong > 1)
        verdict.message = arena_printf(arena, "%s; %u of %u values are wrong", verdict.message,
                                       wrong, expectation->values.count);
    return verdict;
}

/* One expectation on pixels, brought to the units in which they are read. */
struct pixel_test {
    const struct expectation *expectation;
    double scale; /* from those units to the script's */
    double expected[4];
    struct tolerance tolerances[4];
};

static struct pixel_test pixel_test_of(const struct expectation *expectation)
{
    const struct pixel_format *format = &expectation->buffer->type.format;
    struct pixel_test test = {expectation, .scale = expectation->kind == EXPECT_COLOR ? 255 : 1};
    struct tolerance usual = {.amount = 0.002}; /* about half a step of eight bits */
    if (expectation->kind == EXPECT_DEPTH)
        usual.amount = format->texel.data == DATA_FORMAT_16 ? 1.0 / UINT16_MAX : 1e-6;
    for (uint32_t i = 0; i < expectation->values.count; i++) {
        const uint32_t given = expectation->tolerances.count;
        test.expected[i] = (float)(expectation->values.items[i].real / test.scale);
        test.tolerances[i] =
            given ? expectation->tolerances.items[given < expectation->values.count ? 0 : i]
                  : usual;
    }
    return test;
}

static bool pixel_passes(const struct pixel_test *test, const uint8_t *pixel, double actual[4])
{
    const struct expectation *expectation = test->expectation;
    const struct pixel_format *format = &expectation->buffer->type.format;
    if (expectation->kind == EXPECT_STENCIL) {
        pixel_channels(format, pixel, actual);
        actual[0] = actual[stencil_channel(format)];
    } else {
        pixel_color(format, pixel, actual);
    }
    for (uint32_t i = 0; i < expectation->values.count; i++)
        if (format->swizzle[i] >= SWIZZLE_X &&
            !is_within(actual[i], test->expected[i], test->tolerances[i]))
            return false;
    return true;
}

static const char *channels_text(struct arena *arena, const struct pixel_test *test,
                                 const double channels[4])
{
    struct text text = {.arena = arena};
    for (uint32_t i = 0; i < test->expectation->values.count; i++)
        text_printf(&text, "%s%.*g", i ? " " : "", test->scale == 1 ? 9 : 5,
                    channels[i] * test->scale);
    return text_string(&text);
}

static struct verdict run_pixel_test(struct arena *arena, const struct pixel_test *test,
                                     const uint8_t *bytes)
{
    const struct capture_resource *image = test->expectation->buffer;
    const struct rectangle region = test->expectation->region;
    const struct image_level level = image_level_of(&image->layout, 0);
    struct verdict verdict = {0};
    const uint8_t *known_good = NULL;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < region.width * region.height; i++) {
        const uint32_t x = region.x + i % region.width, y = region.y + i / region.width;
        for (uint32_t sample = 0; sample < image->layout.samples; sample++) {
            const uint8_t *pixel =
                bytes + image_texel_offset(&image->layout, &level, x, y, 0, sample);
            double actual[4];
            if ((known_good && memcmp(pixel, known_good, image->type.size) == 0) ||
                pixel_passes(test, pixel, actual)) {
                known_good = pixel;
                continue;
            }
            if (wrong++ == 0)
                verdict = (struct verdict){true, channels_text(arena, test, actual), true, x, y};
            break;
        }
    }
    if (wrong)
        verdict.message = arena_printf(
            arena, "%s at (%u,%u) is %s, expected %s; %u of %u pixels are wrong", image->name,
            verdict.x, verdict.y, verdict.message, channels_text(arena, test, test->expected),
            wrong, region.width * region.height);
    return verdict;
}

static struct verdict check_pixels(struct arena *arena, const struct expectation *expectation,
                                   const uint8_t *bytes)
{
    struct pixel_test test = pixel_test_of(expectation);
    struct verdict verdict = run_pixel_test(arena, &test, bytes);
    if (verdict.failed || expectation->kind != EXPECT_COLOR)
        return verdict;

    /* Amber's tolerances count from 0 to 1 although its colours count to 255, so the common
     * "TOLERANCE 1" accepts anything. We keep its verdict, but say when that made the difference.
     */
    bool is_vacuous = false;
    for (uint32_t i = 0; i < expectation->values.count; i++) {
        if (!test.tolerances[i].is_percent && test.tolerances[i].amount >= 1) {
            test.tolerances[i].amount = (test.tolerances[i].amount + 0.5) / test.scale;
            is_vacuous = true;
        }
    }
    if (is_vacuous)
        verdict = run_pixel_test(arena, &test, bytes);
    if (verdict.failed)
        verdict.message = arena_printf(
            arena, "passes only because TOLERANCE 1 is the whole range (a step is 0.004): %s",
            verdict.message);
    verdict.failed = false;
    return verdict;
}

static bool elements_equal(const struct data_type *type, const uint8_t *a, const uint8_t *b)
{
    FOR_EACH (field, type->fields)
        if (memcmp(a + field->offset, b + field->offset, field->bytes) != 0)
            return false;
    return true;
}

static struct verdict check_same(struct arena *arena, const struct expectation *expectation,
                                 const uint8_t *bytes, const uint8_t *other)
{
    const struct capture_resource *buffer = expectation->buffer;
    const struct data_type *type = &buffer->type;
    const uint32_t count =
        buffer->elements * MIN(buffer->layout.samples, expectation->other->layout.samples);
    uint32_t wrong = 0, first = 0;
    for (uint32_t i = 0, at = 0; i < count; i++, at += type->size)
        if (!elements_equal(type, bytes + at, other + at) && wrong++ == 0)
            first = i;
    if (wrong == 0)
        return (struct verdict){0};

    struct verdict verdict = {.failed = true, .has_pixel = buffer->is_image};
    const char *place = arena_printf(arena, "element %u", first);
    if (buffer->is_image) {
        verdict.x = first % buffer->layout.width;
        verdict.y = first / buffer->layout.width % buffer->layout.height;
        place = arena_printf(arena, "(%u,%u)", verdict.x, verdict.y);
    }
    const size_t at = (size_t)first * type->size;
    verdict.message =
        arena_printf(arena, "%s at %s holds %s, but %s holds %s; %u of %u differ", buffer->name,
                     place, element_text(arena, type, bytes + at), expectation->other->name,
                     element_text(arena, type, other + at), wrong, count);
    return verdict;
}

static double root_mean_square_error(const struct capture_resource *buffer, const uint8_t *a,
                                     const uint8_t *b)
{
    double sum = 0;
    for (uint32_t i = 0, at = 0; i < buffer->elements; i++, at += buffer->type.size) {
        FOR_EACH (field, buffer->type.fields) {
            const double error =
                literal_load(field, a + at).real - literal_load(field, b + at).real;
            sum += error * error;
        }
    }
    return sqrt(sum / MAX((double)buffer->elements * buffer->type.fields.count, 1));
}

/* The earth mover's distance between the histograms of the channel that differs most, 0 to 1. */
static double histogram_distance(const struct capture_resource *buffer, const uint8_t *a,
                                 const uint8_t *b)
{
    enum { BINS = 256 };
    double worst = 0;
    FOR_EACH (field, buffer->type.fields) {
        int64_t surplus[BINS] = {0}, carried = 0;
        for (uint32_t i = 0, at = field->offset; i < buffer->elements;
             i++, at += buffer->type.size) {
            surplus[a[at]]++;
            surplus[b[at]]--;
        }
        double moved = 0;
        for (uint32_t bin = 0; bin < BINS; bin++) {
            carried += surplus[bin];
            moved += fabs((double)carried);
        }
        worst = fmax(worst, moved / MAX(buffer->elements, 1) / BINS);
    }
    return worst;
}

static struct verdict check_distance(struct arena *arena, const struct expectation *expectation,
                                     const char *measure, double distance)
{
    const double allowed = expectation->tolerances.items[0].amount;
    if (distance <= allowed)
        return (struct verdict){0};
    return (struct verdict){
        .failed = true,
        .message =
            arena_printf(arena, "the %s between %s and %s is %g, expected at most %g", measure,
                         expectation->buffer->name, expectation->other->name, distance, allowed)};
}

struct verdict check_expectation(struct arena *arena, const struct expectation *expectation,
                                 const uint8_t *bytes, const uint8_t *other)
{
    switch (expectation->kind) {
    case EXPECT_VALUES: return check_values(arena, expectation, bytes);
    case EXPECT_SAME_BUFFER: return check_same(arena, expectation, bytes, other);
    case EXPECT_RMSE:
        return check_distance(arena, expectation, "root mean square error",
                              root_mean_square_error(expectation->buffer, bytes, other));
    case EXPECT_HISTOGRAM:
        return check_distance(arena, expectation, "histogram distance",
                              histogram_distance(expectation->buffer, bytes, other));
    default: return check_pixels(arena, expectation, bytes);
    }
}
