/* The memory instructions: SMEM, MUBUF, MTBUF, FLAT, GLOBAL, SCRATCH and MIMG. */
#ifndef GCNSIM_SIM_MEMORY_ACCESS_H
#define GCNSIM_SIM_MEMORY_ACCESS_H

#include "sim/memory/texture.h"
#include "sim/wave/wave.h"

enum { CACHED_TEXTURES = 16, CACHED_BUFFERS = 16 };

struct cached_texture {
    const struct gcn_target *target; /* null while unused */
    uint32_t words[IMAGE_DESCRIPTOR_WORDS + SAMPLER_DESCRIPTOR_WORDS];
    struct texture texture;
};

struct cached_buffer {
    const struct gcn_target *target; /* null while unused */
    uint32_t words[BUFFER_DESCRIPTOR_WORDS];
    struct buffer_descriptor buffer;
    struct texel_codec codec;
};

/* What wave.memory_unit points to. It starts zeroed, needs no release, and serves any number of
 * waves on one thread. */
struct memory_unit {
    struct access_log *log;  /* null unless someone is watching */
    struct journal *journal; /* null unless its waves run out of turn */
    struct cached_texture textures[CACHED_TEXTURES];
    struct cached_buffer buffers[CACHED_BUFFERS];
};

/* Null for an instruction that we leave out. */
wave_handler *memory_handler(const struct gcn_target *target, const struct gcn_inst *inst,
                             enum simd_path path);

/* How many address VGPRs this image instruction is about to read. Before GFX10 that depends on
 * the descriptor, and the first of the coordinates is the VGPR numbered `*first_coordinate` among
 * them. `*spatial` coordinates, from that one on, are differenced across a quad. */
uint32_t image_address_count(struct wave *wave, const struct gcn_inst *inst,
                             uint32_t *first_coordinate, uint32_t *spatial);

#endif
