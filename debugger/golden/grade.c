/* A grade only orders a report: it never decides whether a test passes. */
#include "debugger/golden/grade.h"

#include <math.h>

/* What rounding may do to a kind of value, and how an error in it is written. */
struct scale {
    double rounding; /* for values up to `one`; it grows in step with greater ones */
    double one;
    const char *unit;
};

static const struct scale color_scale = {2.001, 255, "/255"}; /* two steps, as floats hold them */
static const struct scale depth_scale = {2e-5, 1, ""};        /* a step of D16 */
static const struct scale float_scale = {1e-5, 1, ""};
static const struct scale integer_scale = {0, 1, ""};

struct element_error {
    double size; /* of the value that is furthest off */
    const char *unit;
    bool is_beyond_rounding;
};

static void measure_value(struct element_error *error, double expected, double actual,
                          const struct scale *scale)
{
    if (expected == actual || (isnan(expected) && isnan(actual)))
        return;
    const double size = isfinite(expected) && isfinite(actual) ? fabs(expected - actual) : INFINITY;
    error->is_beyond_rounding |=
        isinf(size) || size > scale->rounding * fmax(1, fabs(expected) / scale->one);
    if (size > error->size) {
        error->size = size;
        error->unit = scale->unit;
    }
}

static const struct scale *channel_scale(const struct pixel_format *format, uint32_t channel)
{
    if (pixel_is_depth_stencil(format))
        return format->has_depth && channel == 0 ? &depth_scale : &integer_scale;
    return format_is_integer(format->texel) ? &integer_scale : &color_scale;
}

static struct element_error measure_element(const struct comparison *comparison, uint32_t index)
{
    const struct data_type *type = &comparison->buffer->type;
    const uint8_t *a = comparison->expected + (size_t)index * type->size;
    const uint8_t *b = comparison->actual + (size_t)index * type->size;
    struct element_error error = {.unit = ""};
    if (comparison->buffer->is_image) {
        double expected[4], actual[4];
        pixel_in_tolerance_units(&type->format, a, expected);
        for (uint32_t i = pixel_in_tolerance_units(&type->format, b, actual); i-- > 0;)
            measure_value(&error, expected[i], actual[i], channel_scale(&type->format, i));
        return error;
    }
    if (!element_padding_agrees(type, a, b))
        return (struct element_error){INFINITY, "", true};
    FOR_EACH (field, type->fields) {
        const struct literal expected = literal_load(field, a), actual = literal_load(field, b);
        measure_value(&error, expected.real, actual.real,
                      expected.is_integer ? &integer_scale : &float_scale);
        /* A double does not tell all 64-bit integers apart. */
        error.is_beyond_rounding |= expected.is_integer && expected.bits != actual.bits;
    }
    return error;
}

void grade_difference(struct arena *arena, const struct comparison *comparison,
                      struct gcnsim_golden_problem *problem)
{
    const uint32_t total = stored_elements(comparison->buffer);
    struct element_error largest = {-1, "", false};
    uint32_t largest_at = 0, beyond_rounding = 0;
    for (uint32_t i = 0; i < total; i++) {
        if (element_agrees(comparison, i))
            continue;
        const struct element_error error = measure_element(comparison, i);
        beyond_rounding += error.is_beyond_rounding;
        if (error.size > largest.size) {
            largest = error;
            largest_at = i;
        }
    }
    problem->grade = beyond_rounding == 0             ? GCNSIM_GOLDEN_SLIGHT
                     : beyond_rounding <= total / 100 ? GCNSIM_GOLDEN_LOCAL
                                                      : GCNSIM_GOLDEN_LARGE;
    problem->largest_error = largest.size;
    const char *place = element_place(arena, comparison->buffer, largest_at);
    problem->extent =
        isinf(largest.size)
            ? arena_printf(arena, "a NaN, an infinity or padding differs at %s", place)
            : arena_printf(arena, "the largest error is %.4g%s, at %s", largest.size, largest.unit,
                           place);
}
