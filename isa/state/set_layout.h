/* Where descriptors lie in a set's table. The driver writes tables this way, and the compiler and
 * the reference interpreter are given the layout and read them this way. The sizes and offsets are
 * RADV's, so that ACO's code finds its descriptors in the same places. */
#ifndef GCNSIM_ISA_STATE_SET_LAYOUT_H
#define GCNSIM_ISA_STATE_SET_LAYOUT_H

#include "isa/shader.h"

enum { MAX_DESCRIPTOR_SETS = 32, MAX_SET_BYTES = 1 << 24, MAX_PUSH_CONSTANT_BYTES = 256 };

enum binding_kind {
    BINDING_UNIFORM_BUFFER,
    BINDING_STORAGE_BUFFER,
    BINDING_UNIFORM_TEXEL_BUFFER,
    BINDING_STORAGE_TEXEL_BUFFER,
    BINDING_SAMPLED_IMAGE,
    BINDING_STORAGE_IMAGE,
    BINDING_COMBINED_IMAGE_SAMPLER,
    BINDING_INPUT_ATTACHMENT,
    BINDING_SAMPLER,
    BINDING_KIND_COUNT,
};

/* What one array element of a binding holds. */
struct binding_traits {
    const char *name;          /* as in "combined_image_sampler" */
    enum descriptor_kind main; /* the descriptor at its start */
    uint32_t stride, alignment;
    bool has_sampler;
    uint32_t sampler_offset;
    bool is_storage;
};

extern const struct binding_traits binding_traits[BINDING_KIND_COUNT];

static inline bool binding_is_image(enum binding_kind kind)
{
    return binding_traits[kind].main == DESCRIPTOR_IMAGE;
}

static inline bool binding_is_texel_buffer(enum binding_kind kind)
{
    return binding_traits[kind].main == DESCRIPTOR_TEXEL_BUFFER;
}

static inline bool binding_is_storage(enum binding_kind kind)
{
    return binding_traits[kind].is_storage;
}

static inline uint32_t descriptor_bytes(enum descriptor_kind kind)
{
    return kind == DESCRIPTOR_IMAGE ? 32 : 16;
}

struct set_binding {
    uint32_t number;
    enum binding_kind kind;
    uint32_t count;
    bool is_dynamic; /* a buffer that takes a further offset when its set is bound */

    /* set_layout_of() fills these in. */
    uint32_t offset;           /* bytes into the table */
    uint32_t first_descriptor; /* counts the elements of the bindings before it */
};

struct set_layout {
    const struct set_binding *bindings; /* in order of number */
    uint32_t binding_count;
    uint32_t descriptor_count, dynamic_count; /* of array elements */
    uint32_t bytes;
};

/* Sorts the bindings and gives them their places. False if the table would pass MAX_SET_BYTES. */
bool set_layout_of(struct set_layout *layout, struct set_binding *bindings, uint32_t count);

/* Null if there is none. */
const struct set_binding *set_layout_binding(const struct set_layout *layout, uint32_t number);

struct pipeline_layout {
    const struct set_layout *sets[MAX_DESCRIPTOR_SETS]; /* null for a set that it lacks */
    uint32_t push_constant_bytes;
};

/* Sets a slot's offset and stride from its set, binding and kind, and returns its binding. Throws,
 * naming the stage, if the layout has no such descriptor. */
const struct set_binding *pipeline_layout_place(const struct pipeline_layout *layout,
                                                struct diag *diag, enum shader_stage stage,
                                                struct descriptor_slot *slot);

#endif
