/* Scalars in and out of a buffer's bytes, which are little-endian like the host's. */
#include "driver/capture/data_type.h"

#include <inttypes.h>
#include <math.h>

#include "base/bits.h"
#include "base/half.h"
#include "base/text.h"

static uint64_t stored_bits(const struct scalar_field *field, struct literal value)
{
    if (field->kind != SCALAR_FLOAT && value.is_integer)
        return value.bits;
    if (field->kind != SCALAR_FLOAT)
        return fabs(value.real) < 0x1p63 ? (uint64_t)(int64_t)value.real : 0;
    switch (field->bytes) {
    case 2: return half_from_double((float)value.real, ROUND_TOWARD_ZERO); /* as Amber rounds */
    case 4: return float_bits((float)value.real);
    default: return double_bits(value.real);
    }
}

void literal_store(const struct scalar_field *field, uint8_t *element, struct literal value)
{
    const uint64_t bits = stored_bits(field, value);
    memcpy(element + field->offset, &bits, field->bytes);
}

struct literal literal_load(const struct scalar_field *field, const uint8_t *element)
{
    uint64_t bits = 0;
    memcpy(&bits, element + field->offset, field->bytes);
    if (field->kind == SCALAR_UNSIGNED)
        return (struct literal){true, bits, (double)bits};
    if (field->kind == SCALAR_SIGNED) {
        const int64_t value = sign_extend(bits, 8 * field->bytes);
        return (struct literal){true, (uint64_t)value, (double)value};
    }
    switch (field->bytes) {
    case 2: return (struct literal){.real = half_to_float((uint16_t)bits)};
    case 4: return (struct literal){.real = float_from_bits((uint32_t)bits)};
    default: return (struct literal){.real = double_from_bits(bits)};
    }
}

bool data_types_match(const struct data_type *a, const struct data_type *b)
{
    return a->size == b->size && a->format.vulkan == b->format.vulkan &&
           a->fields.count == b->fields.count &&
           memcmp(a->fields.items, b->fields.items, a->fields.count * sizeof *a->fields.items) == 0;
}

const char *literal_text(struct arena *arena, const struct scalar_field *field,
                         struct literal value)
{
    if (!value.is_integer || field->kind == SCALAR_FLOAT)
        return arena_printf(arena, "%.*g", field->bytes == 8 ? 17 : 9, value.real);
    if (value.real < 0)
        return arena_printf(arena, "%" PRId64, (int64_t)value.bits);
    if (value.bits <= UINT16_MAX)
        return arena_printf(arena, "%" PRIu64, value.bits);
    return arena_printf(arena, "%" PRIu64 " (0x%" PRIx64 ")", value.bits, value.bits);
}

const char *element_text(struct arena *arena, const struct data_type *type, const uint8_t *element)
{
    enum { MOST_SHOWN = 16 };
    struct text text = {.arena = arena};
    for (uint32_t i = 0; i < MIN(type->fields.count, MOST_SHOWN); i++) {
        const struct scalar_field *field = &type->fields.items[i];
        text_printf(&text, "%s%s", i ? " " : "",
                    literal_text(arena, field, literal_load(field, element)));
    }
    return text_string(&text);
}

struct data_type type_of_vector(struct arena *arena, struct scalar_field scalar, uint32_t count)
{
    struct data_type vector = {.size = count * scalar.bytes};
    for (uint32_t i = 0; i < count; i++)
        PUSH(arena, vector.fields,
             (struct scalar_field){scalar.kind, scalar.bytes, i * scalar.bytes});
    return vector;
}

struct data_type type_of_format(struct arena *arena, struct pixel_format format)
{
    const enum number_format number = format.texel.number;
    const bool is_signed = number == NUMBER_FORMAT_SNORM || number == NUMBER_FORMAT_SSCALED ||
                           number == NUMBER_FORMAT_SINT;
    struct scalar_field scalar = {.kind = SCALAR_UNSIGNED, .bytes = pixel_bytes(&format)};
    const bool is_one_word = format.is_packed || format.texel.data == DATA_FORMAT_8_24;
    if (!is_one_word) {
        scalar.bytes = format_layout_of(format.texel.data)->width[0] / 8;
        scalar.kind = number == NUMBER_FORMAT_FLOAT ? SCALAR_FLOAT
                      : is_signed                   ? SCALAR_SIGNED
                                                    : SCALAR_UNSIGNED;
    }
    struct data_type type = type_of_vector(arena, scalar, is_one_word ? 1 : format.channels);
    if (format.texel.data == DATA_FORMAT_X24_8_32)
        PUSH(arena, type.fields, (struct scalar_field){SCALAR_UNSIGNED, 1, sizeof(float)});
    type.size = pixel_bytes(&format);
    type.format = format;
    return type;
}

struct data_type type_of_words(struct arena *arena, uint64_t size)
{
    return type_of_vector(arena, (struct scalar_field){SCALAR_UNSIGNED, size % 4 ? 1 : 4, 0}, 1);
}
