/* Where texels lie, eight lanes at a time and each in a level of its own. It follows
 * struct image_layout. For *_simd.c files. */
#ifndef GCNSIM_SIM_MEMORY_LEVEL_H
#define GCNSIM_SIM_MEMORY_LEVEL_H

#include "sim/memory/lanes.h"

struct level {
    vec size[3]; /* the third counts every layer of the image, in the view or not */
    vec offset;
};

VEC_INLINE vec side_in_level(uint32_t side, vec number)
{
    return vec_max_u32(vec_shr_each(vec_splat(side), number), vec_splat(1));
}

VEC_INLINE struct level level_of(const struct texture *texture, vec number)
{
    const struct image_descriptor *image = &texture->image;
    vec early = vec_permute(vec_load(texture->level_offsets), number);
    vec late = vec_permute(vec_load(texture->level_offsets + VEC_LANES), number);
    return (struct level){
        .size = {side_in_level(image->width, number), side_in_level(image->height, number),
                 texture->dimensions == 3 ? side_in_level(image->depth, number)
                                          : vec_splat(image->depth)},
        .offset = vec_select(vec_lt_i32(number, vec_splat(VEC_LANES)), early, late),
    };
}

/* `plane` is slice * samples + sample. */
VEC_INLINE vec texel_offset(const struct texture *texture, const struct level *level, vec x, vec y,
                            vec plane)
{
    vec row = vec_add(vec_mul(plane, level->size[1]), y);
    vec texel = vec_add(vec_mul(row, level->size[0]), x);
    return vec_add(level->offset, vec_mul(texel, vec_splat(texture->codec.layout.bytes)));
}

/* Spreads the low three bits to the even positions. */
VEC_INLINE vec spread_bits(vec value)
{
    return vec_or(vec_or(vec_and(value, vec_splat(1)), vec_shl(vec_and(value, vec_splat(2)), 1)),
                  vec_shl(vec_and(value, vec_splat(4)), 2));
}

/* Logs the eight lanes from `first` as the places numbered `slot`, in Z order within 8x8 tiles. */
static inline void log_texels(struct access_log *log, const struct texture *texture,
                              const struct level *level, uint32_t slot, uint32_t first,
                              uint32_t bits, vec x, vec y, vec plane)
{
    for (; log->place_count <= slot; log->place_count++) {
        log->places[log->place_count].lanes = 0;
        log->places[log->place_count].bytes = texture->codec.layout.bytes;
    }
    vec low_bits_of_tile = vec_splat(7);
    vec in_row = vec_or(vec_shl(vec_and_not(x, low_bits_of_tile), 3),
                        vec_or(spread_bits(x), vec_shl(spread_bits(y), 1)));
    vec offset = texel_offset(texture, level, in_row, vec_and_not(y, low_bits_of_tile), plane);
    vec_store(log->places[slot].address + first,
              vec_add(offset, vec_splat((uint32_t)texture->image.address)));
    log->places[slot].lanes |= (uint64_t)bits << first;
    log->channels = texture->codec.layout.channels;
}

#endif
