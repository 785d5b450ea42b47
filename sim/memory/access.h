/* The memory instructions: SMEM, MUBUF, MTBUF, FLAT, GLOBAL, SCRATCH and MIMG. */
#ifndef GCNSIM_SIM_MEMORY_ACCESS_H
#define GCNSIM_SIM_MEMORY_ACCESS_H

#include "sim/memory/block_cache.h"
#include "sim/memory/sampler/sampling.h"
#include "sim/wave/wave.h"

enum { CACHED_TEXTURES = 64, CACHED_BUFFERS = 16, CACHED_SAMPLES = 64 };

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

/* What a sample instruction asked for last time. It points into its wave's registers. */
struct cached_sample {
    const struct wave *wave; /* null while unused */
    const struct cached_texture *texture;
    uint64_t textures_prepared; /* by then; its entry has been the same while there are no more */
    struct gcn_inst inst;
    struct sampling sampling;
    struct texture_request request;
};

/* What wave.memory_unit points to. It starts zeroed, needs no release, and serves any number of
 * waves on one thread. */
struct memory_unit {
    struct access_log *log;  /* null unless someone is watching */
    struct journal *journal; /* null unless its waves run out of turn */
    uint64_t textures_prepared;
    struct cached_texture textures[CACHED_TEXTURES];
    struct cached_buffer buffers[CACHED_BUFFERS];
    struct cached_sample samples[CACHED_SAMPLES];
    struct cached_block blocks[CACHED_BLOCKS];
};

/* Whether it samples with its registers as they are, with no step before or after. Its handler
 * sets the host's float mode itself; those of the other vector instructions need the default. */
bool is_bare_sample(const struct gcn_inst *inst);

/* Null for an instruction that we leave out. */
wave_handler *memory_handler(const struct gcn_inst *inst, enum simd_path path);

/* How many address VGPRs this image instruction is about to read. Before GFX10 that depends on
 * the descriptor, and the first of the coordinates is the VGPR numbered `*first_coordinate` among
 * them. `*spatial` coordinates, from that one on, are differenced across a quad. */
uint32_t image_address_count(struct wave *wave, const struct gcn_inst *inst,
                             uint32_t *first_coordinate, uint32_t *spatial);

#endif
