/* The handlers behind memory_handler(), and what they share. */
#ifndef GCNSIM_SIM_MEMORY_HANDLERS_H
#define GCNSIM_SIM_MEMORY_HANDLERS_H

#include "sim/memory/access.h"
#include "sim/memory/operations.h"

wave_handler scalar_load, scalar_update;
SIMD_DECLARE(wave_handler, untyped_access, );
SIMD_DECLARE(wave_handler, typed_access, );
SIMD_DECLARE(wave_handler, image_access, );
SIMD_DECLARE(wave_handler, sample_image, );

static inline struct memory_port open_port(const struct wave *wave)
{
    return (struct memory_port){.memory = wave->memory,
                                .border_table = wave->border_table,
                                .log = wave->memory_unit->log,
                                .journal = wave->memory_unit->journal,
                                .blocks = wave->memory_unit->blocks};
}

/* Stops the wave if the port met an unmapped address. */
static inline void close_port(struct wave *wave, const struct memory_port *port)
{
    if (port->faulted)
        wave_stop(wave, WAVE_FAULTED, "lane %u accessed address 0x%08x, where nothing is mapped",
                  port->fault_lane, port->fault_address);
}

/* The two halves of an image's descriptor, and a sampler's. */
enum { DESCRIPTOR_PARTS = 3, PART_WORDS = 4, PART_BYTES = 4 * PART_WORDS };

struct descriptor_parts {
    const uint32_t *words[DESCRIPTOR_PARTS];
};

static inline struct descriptor_parts descriptor_parts_of(const struct wave *wave,
                                                          const struct gcn_inst *inst)
{
    static const uint32_t absent[PART_WORDS];
    const uint32_t *image = &wave->state.sgpr[inst->src[GCN_SRC_RESOURCE].index];
    return (struct descriptor_parts){{image, inst->memory.r128 ? absent : image + PART_WORDS,
                                      gcn_op_is(inst->op, GCN_SAMPLE)
                                          ? &wave->state.sgpr[inst->src[GCN_SRC_SAMPLER].index]
                                          : absent}};
}

static inline bool texture_is_of(const struct cached_texture *cached,
                                 const struct gcn_target *target, struct descriptor_parts parts)
{
    typedef uint64_t part __attribute__((vector_size(PART_BYTES), aligned(4), may_alias));
    part differences = {0};
    for (size_t i = 0; i < DESCRIPTOR_PARTS; i++)
        differences |=
            *(const part *)&cached->words[i * PART_WORDS] ^ *(const part *)parts.words[i];
    return cached->target == target && !(differences[0] | differences[1]);
}

/* The instruction's descriptors, decoded. Valid until the next call. */
const struct cached_texture *cached_texture_of(struct wave *wave, const struct gcn_inst *inst);
const struct cached_buffer *buffer_of(const struct wave *wave, const struct gcn_inst *inst);

static inline const struct texture *texture_of(struct wave *wave, const struct gcn_inst *inst)
{
    return &cached_texture_of(wave, inst)->texture;
}

/* The values of an image address, in their order. */
struct image_address {
    uint32_t spatial; /* coordinates that have gradients */
    bool has_layer;   /* or a cube's face */
    bool has_sample;
    bool has_last; /* a level of detail, its lower limit, or a level */
    bool half_gradients;
};

struct image_address image_address_of(const struct gcn_target *target, const struct gcn_inst *inst,
                                      const struct texture *texture);

#endif
