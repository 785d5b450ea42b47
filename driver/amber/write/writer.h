/* What the parts of the AmberScript writer share. */
#ifndef GCNSIM_DRIVER_AMBER_WRITE_WRITER_H
#define GCNSIM_DRIVER_AMBER_WRITE_WRITER_H

#include "base/bits.h"
#include "base/map.h"
#include "driver/amber/write/script.h"
#include "driver/capture/choices.h"
#include "driver/device/reflect.h"

struct writer {
    struct arena *arena;
    const struct excerpt *excerpt;
    struct written_script result;
    struct text declarations, pipeline; /* the second is the body of the PIPELINE block */
    struct map names, file_names, samplers;
    ARRAY(struct shader_variable) variables; /* that the shaders use */
    bool has_machine_code;                   /* which may use any others */
};

/* words.c */
_Noreturn void writer_refuse(const struct writer *writer, const char *what);

/* The word at that place in a list of choices.h. */
const char *writer_choice(const struct writer *writer, const char *choices, uint32_t index);

/* The shortest text that reads back as the same number, which must be finite. */
const char *writer_float(const struct writer *writer, float value);

/* On one line, and in quotation marks unless it is a plain word. */
const char *writer_word(const struct writer *writer, const char *text);

/* Like `wanted`, and new among the names of that kind of thing. */
const char *writer_new_name(struct writer *writer, const char *kind, const char *wanted);

/* Names the file after `stem`, and returns the name. */
const char *writer_add_file(struct writer *writer, const char *stem, const char *extension,
                            struct bytes bytes);

/* resources.c: each is declared at its first use. They return its name as a word. */
const char *writer_use_image(struct writer *writer, const struct image_view *view, bool writes);
const char *writer_use_range(struct writer *writer, struct buffer_range range,
                             struct data_type type, bool writes);
const char *writer_use_bytes(struct writer *writer, const char *name, struct bytes bytes);

/* As the command finds it, and cut to the end of its buffer. */
struct bytes range_contents(struct arena *arena, struct device *device, struct buffer_range range);

/* Each of the rest adds its part of the pipeline. */
void write_shaders(struct writer *writer);
void write_bindings(struct writer *writer);
void write_graphics_state(struct writer *writer);

#endif
