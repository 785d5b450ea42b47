/* Image access without a sampler: loads, stores and atomics at integer coordinates. */
#include "isa/state/blocks.h"
#include "sim/memory/level.h"

/* Lanes whose texel is outside the view get no place. In a compressed image the places are blocks,
 * and `in_block` gets the number of each texel in its own. */
static void locate_texels(struct memory_port *port, const struct texture *texture,
                          const struct texture_request *request, struct places *places,
                          lane_values in_block)
{
    const struct image_descriptor *image = &texture->image;
    vec base_layer = vec_splat(image->base_layer), samples = vec_splat(image->samples);
    places->lanes = 0;
    places->bytes = texture->block_bytes;
    FOR_EACH_VECTOR (first) {
        vec number = load_or_zero(request->lod, first),
            sample = load_or_zero(request->sample, first);
        vec x = load_or_zero(request->coordinates[0], first);
        vec y = load_or_zero(request->coordinates[1], first);
        vec slice = load_or_zero(request->coordinates[2], first);
        struct level level = level_of(texture, vec_add(number, vec_splat(image->base_level)));

        vec outside = vec_lt_u32(vec_splat(image->last_level - image->base_level), number);
        outside =
            vec_or(outside, vec_or(vec_le_u32(level.size[0], x), vec_le_u32(level.size[1], y)));
        vec slices = texture->dimensions == 3 ? level.size[2] : vec_splat(image->layers);
        outside = vec_or(outside, vec_le_u32(slices, slice));
        outside = vec_or(outside, vec_le_u32(samples, sample));
        uint32_t bits =
            texture->bytes ? lanes_from(request->lanes, first) & ~vec_mask_bits(outside) : 0;

        vec plane = vec_add(vec_mul(vec_add(slice, base_layer), samples), sample);
        if (texture->block_shift && in_block)
            vec_store(in_block + first, count_in_blocks(texture, &level, &x, &y));
        vec offset = texel_offset(texture, &level, x, y, plane);
        vec_store(places->address + first, vec_add(offset, vec_splat((uint32_t)image->address)));
        places->lanes |= (uint64_t)bits << first;
        if (port->log)
            log_texels(port->log, texture, &level, 0, first, bits, x, y, plane);
    }
    if (port->log)
        port->log->out_of_range = request->lanes & ~places->lanes;
}

static void give_words(const struct texture_request *request, lane_values words[], uint32_t bytes)
{
    for (uint32_t i = 0; i < 4; i++) {
        if (!request->results[i])
            continue;
        FOR_EACH_VECTOR (first) {
            vec word = 4 * i < bytes ? vec_load(words[i] + first) : vec_zero();
            if (request->packed_signed && bytes && bytes < 4)
                word = vec_sign_extend(word, 8 * bytes);
            store_lanes(request->results[i] + first, lanes_from(request->lanes, first), word);
        }
    }
}

/* From the dwords of each lane's block to those of its texel. */
static void decode_blocks(const struct texture *texture, const struct places *places,
                          const lane_values in_block, lane_values words[4])
{
    struct block_cache cache;
    block_cache_start(&cache, texture->image.format);
    FOR_EACH_BIT (lane, places->lanes) {
        uint32_t block[4];
        for (uint32_t i = 0; i < places->bytes / 4; i++)
            block[i] = words[i][lane];
        const uint32_t *texel =
            block_cache_texel(&cache, places->address[lane], block, in_block[lane]);
        for (uint32_t i = 0; i < cache.texel_words; i++)
            words[i][lane] = texel[i];
    }
}

void SIMD_NAME(texture_load)(struct memory_port *port, const struct texture *texture,
                             const struct texture_request *request)
{
    struct places places;
    _Alignas(32) lane_values words[4], in_block;
    locate_texels(port, texture, request, &places, in_block);
    SIMD_NAME(places_read)(port, &places, words);
    if (request->packed) {
        give_words(request, words, places.bytes);
        return;
    }
    if (texture->block_shift)
        decode_blocks(texture, &places, in_block, words);
    SIMD_NAME(texels_decode)
    (&texture->codec, texture->image.swizzle, words, request->lanes, request->results);
}

void SIMD_NAME(texture_store)(struct memory_port *port, const struct texture *texture,
                              const struct texture_request *request)
{
    static const lane_values zeros;
    struct places places;
    _Alignas(32) lane_values encoded[4];
    const uint32_t *words[4] = {encoded[0], encoded[1], encoded[2], encoded[3]};
    locate_texels(port, texture, request, &places, NULL);
    if (!places.lanes)
        return;
    if (request->packed)
        for (uint32_t i = 0; i < 4; i++)
            words[i] = request->data[i] ? request->data[i] : zeros;
    else
        SIMD_NAME(texels_encode)(&texture->codec, texture->image.swizzle, request->data, encoded);
    SIMD_NAME(places_write)(port, &places, words);
}

void SIMD_NAME(texture_atomic)(struct memory_port *port, const struct texture *texture,
                               const struct texture_request *request,
                               enum atomic_operation operation)
{
    struct places places;
    _Alignas(32) lane_values old[2];
    locate_texels(port, texture, request, &places, NULL);
    if (places.bytes != 4 && places.bytes != 8)
        places.lanes = places.bytes = 0;
    SIMD_NAME(places_update)(port, &places, operation, request->data, old);
    give_words(request, old, places.bytes);
}
