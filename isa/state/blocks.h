/* The compressed formats BC1 to BC7, which hold 4x4 texels in each block. */
#ifndef GCNSIM_ISA_STATE_BLOCKS_H
#define GCNSIM_ISA_STATE_BLOCKS_H

#include "isa/state/formats.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

/* Texels row by row, in block_texel_format(). */
union decoded_block {
    uint8_t rgba8[BLOCK_TEXELS][4];
    uint16_t rg16[BLOCK_TEXELS][2];
    uint16_t rgba16[BLOCK_TEXELS][4];
    uint32_t words[2 * BLOCK_TEXELS];
};

/* What the texels of a compressed format become: four or eight bytes each. */
struct texel_format block_texel_format(struct texel_format format);

void block_decode(struct texel_format format, const void *block, union decoded_block *decoded);

/* Keeps the blocks that were last decoded. Its image must not change while it is in use. */
struct block_cache {
    struct texel_format format;
    uint32_t texel_words;
    uint32_t filled; /* a bit for each entry */
    uint32_t keys[32];
    union decoded_block blocks[32];
};

void block_cache_start(struct block_cache *cache, struct texel_format format);

/* The dwords of texel x + 4 y of a block. `key` tells the block from others, as its offset does. */
static inline const uint32_t *block_cache_texel(struct block_cache *cache, uint32_t key,
                                                const void *block, uint32_t texel)
{
    const uint32_t entry = key * 0x9e3779b1 >> 27;
    if (!(cache->filled >> entry & 1) || cache->keys[entry] != key) {
        cache->filled |= 1u << entry;
        cache->keys[entry] = key;
        block_decode(cache->format, block, &cache->blocks[entry]);
    }
    return &cache->blocks[entry].words[texel * cache->texel_words];
}

#endif
