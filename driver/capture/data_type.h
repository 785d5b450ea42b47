/* What a buffer's elements are made of: a flat list of scalars, each at its offset. */
#ifndef GCNSIM_DRIVER_CAPTURE_DATA_TYPE_H
#define GCNSIM_DRIVER_CAPTURE_DATA_TYPE_H

#include "base/array.h"
#include "driver/device/pixel_format.h"

/* A normalised channel counts as an integer, and a packed pixel as a single one. */
struct scalar_field {
    enum scalar_kind kind;
    uint32_t bytes, offset;
};

struct data_type {
    ARRAY(struct scalar_field) fields;
    uint32_t size;              /* of an element, with its padding */
    struct pixel_format format; /* none for matrices, structures and 64-bit types */
};

struct data_type type_of_vector(struct arena *arena, struct scalar_field scalar, uint32_t count);
struct data_type type_of_format(struct arena *arena, struct pixel_format format);

/* For bytes of unknown meaning: words, if the size allows. */
struct data_type type_of_words(struct arena *arena, uint64_t size);

/* A number as a script writes it. An integer also has its value in `real`. */
struct literal {
    bool is_integer;
    uint64_t bits; /* of an integer, in two's complement */
    double real;
};

/* An integer field takes an integer's low bits, and the whole part of any other number. */
void literal_store(const struct scalar_field *field, uint8_t *element, struct literal value);
struct literal literal_load(const struct scalar_field *field, const uint8_t *element);

/* For messages. A long element is cut short. */
const char *literal_text(struct arena *arena, const struct scalar_field *field,
                         struct literal value);
const char *element_text(struct arena *arena, const struct data_type *type, const uint8_t *element);

bool data_types_match(const struct data_type *a, const struct data_type *b);

#endif
