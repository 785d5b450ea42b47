/* Moves texels between a surface and vectors, one vector for each dword of the texel. A smaller
 * texel lies in the low bits. For *_simd.c files, whose loops may give `bytes` as a constant. */
#ifndef GCNSIM_SIM_PIPELINE_TEXELS_H
#define GCNSIM_SIM_PIPELINE_TEXELS_H

#include "sim/pipeline/plan.h"
#include "sim/simd_quads.h"

enum { MAX_TEXEL_WORDS = MAX_TEXEL_BYTES / 4 };

/* Where texels 2 n and 2 n + 1 of a vector are. */
ALWAYS_INLINE uint8_t *two_texels(struct quad_places places, uint32_t n)
{
    return places.at[n / 2] + n % 2 * places.step;
}

/* Texels of one or two bytes are first joined in a register. */
ALWAYS_INLINE vu32 load_small_texels(uint32_t bytes, struct quad_places places)
{
    typedef uint16_t pairs_of_bytes __attribute__((vector_size(HOST_LANES)));
    typedef uint32_t pairs_of_halves __attribute__((vector_size(2 * HOST_LANES)));
    pairs_of_bytes small = {0};
    pairs_of_halves large = {0};
    FOR_UNROLLED (n, HOST_LANES / 2) {
        large[n] = read_bytes(two_texels(places, n), 2 * bytes);
        small[n] = (uint16_t)large[n];
    }
    return bytes == 1 ? load_narrow(&small, 1) : load_narrow(&large, 2);
}

ALWAYS_INLINE void store_small_texels(uint32_t bytes, struct quad_places places, vu32 texels)
{
    uint8_t in_row[2 * HOST_LANES];
    store_narrow(in_row, bytes, texels);
    FOR_UNROLLED (n, HOST_LANES / 2)
        memcpy(two_texels(places, n), &in_row[2 * bytes * n], 2 * bytes);
}

ALWAYS_INLINE void load_texels(uint32_t bytes, struct quad_places places, vu32 *words)
{
    if (bytes == 4) {
        words[0] = load_split_quads(places);
    } else if (bytes < 4) {
        words[0] = bytes == 1 ? load_small_texels(1, places) : load_small_texels(2, places);
    } else if (bytes == 8) {
        unzip_quads(load_whole_quads(places, 0), load_whole_quads(places, places.step), &words[0],
                    &words[1]);
    } else { /* the odd texels are read up to their end, so that none is read past it */
        FOR_UNROLLED (i, 4) {
            const vu32 texel =
                load_whole_quads(places, i / 2 * places.step + i % 2 * (2 * bytes - 16));
            words[i] = bytes == 12 && i % 2 ? IN_EACH_QUAD(texel, texel, 1, 2, 3, 0) : texel;
        }
        transpose_quads(words);
    }
}

/* If two quads are at one place, the later one wins. */
ALWAYS_INLINE void store_texels(uint32_t bytes, struct quad_places places, vu32 *words)
{
    if (bytes == 4) {
        store_split_quads(places, words[0]);
    } else if (bytes == 1) {
        store_small_texels(1, places, words[0]);
    } else if (bytes == 2) {
        store_small_texels(2, places, words[0]);
    } else if (bytes == 8) {
        zip_quads(words[0], words[1], &words[0], &words[1]);
        store_whole_quads(places, 0, words[0]);
        store_whole_quads(places, places.step, words[1]);
    } else {
        if (bytes == 12) /* the fourth lane of an odd texel then carries the end of the even one */
            words[3] = IN_EACH_QUAD(words[2], words[2], 0, 0, 2, 2);
        transpose_quads(words);
        FOR_UNROLLED (i, 4)
            store_whole_quads(places, i / 2 * places.step + i % 2 * (2 * bytes - 16),
                              bytes == 12 && i % 2 ? IN_EACH_QUAD(words[i], words[i], 3, 0, 1, 2)
                                                   : words[i]);
    }
}

/* Texels that lie side by side */

ALWAYS_INLINE struct quad_places places_in_row(uint32_t bytes, uint8_t *first)
{
    struct quad_places places = {.step = 2 * bytes};
    FOR_UNROLLED (i, HOST_QUADS)
        places.at[i] = first + 4 * bytes * i;
    return places;
}

ALWAYS_INLINE void load_row(uint32_t bytes, uint8_t *first, vu32 *words)
{
    if (bytes == 4)
        words[0] = *(const unaligned_vu32 *)first;
    else if (bytes < 4)
        words[0] = load_narrow(first, bytes);
    else
        load_texels(bytes, places_in_row(bytes, first), words);
}

ALWAYS_INLINE void store_row(uint32_t bytes, uint8_t *first, vu32 *words)
{
    if (bytes == 4)
        *(unaligned_vu32 *)first = words[0];
    else if (bytes < 4)
        store_narrow(first, bytes, words[0]);
    else
        store_texels(bytes, places_in_row(bytes, first), words);
}

/* The quads of a wave */

/* Goes through the `lanes` of a wave in order, over one sample of a surface. */
struct quad_walk {
    uint8_t *texels;
    const uint32_t *offsets; /* from there to each quad */
    size_t row_pitch;
    uint64_t lanes;
};

struct quad_step {
    size_t v;
    uint32_t pixels; /* a bit for each lane of the vector */
    struct quad_places places;
    bool hides_first; /* the second quad, which must wait, lies on the first */
};

/* Takes the next vector out of the walk. Its quads come one at a time if they must, or if they are
 * at the same place. */
ALWAYS_INLINE struct quad_step take_quads(struct quad_walk *walk, bool one_at_a_time)
{
    struct quad_step step = {lowest_bit(walk->lanes) / HOST_LANES, .places.step = walk->row_pitch};
    step.pixels = bits_at(walk->lanes, step.v);
    FOR_UNROLLED (i, HOST_QUADS)
        step.places.at[i] = walk->texels + walk->offsets[step.v * HOST_QUADS + i];
    const bool coincide = HOST_QUADS > 1 && step.places.at[0] == step.places.at[HOST_QUADS - 1];
    if (__builtin_expect(coincide || one_at_a_time, false) && step.pixels & 0xf) {
        step.pixels &= 0xf;
        step.hides_first = coincide;
    }
    walk->lanes ^= (uint64_t)step.pixels << step.v * HOST_LANES;
    return step;
}

/* `words` are what load_texels() gave, with changes in the step's pixels alone. */
ALWAYS_INLINE void put_quads_back(const struct quad_step *step, uint32_t bytes, vu32 *words)
{
    if (__builtin_expect(step->hides_first, false))
        FOR_UNROLLED (i, MAX_TEXEL_WORDS)
            words[i] = repeat_first_quad(words[i]);
    store_texels(bytes, step->places, words);
}

/* Reads and writes whole quads, and returns some of the walk's lanes. */
typedef uint64_t quad_writer(const void *job, const struct quad_walk *walk);

/* For a wave in which a quad may reach beyond the surface. */
uint64_t SIMD_NAME(walk_overhanging_quads)(const struct pixel_launch *pixel,
                                           const struct surface_view *view,
                                           const struct quad_walk *walk, quad_writer *writer,
                                           const void *job);

/* Runs a writer over one sample of a wave's pixels. */
ALWAYS_INLINE uint64_t walk_quads(const struct pixel_launch *pixel, const struct surface_view *view,
                                  uint32_t sample, uint64_t lanes, quad_writer *writer,
                                  const void *job)
{
    _Alignas(32) uint32_t offsets[WAVE_QUADS];
    FOR_UNROLLED (v, WAVE_QUADS / HOST_LANES)
        set_vector(offsets, v,
                   load_narrow(&pixel->rows[v * HOST_LANES], 1) * (uint32_t)view->row_pitch +
                       load_narrow(&pixel->columns[v * HOST_LANES], 1) * view->texel_bytes);
    const struct quad_walk walk = {texel_at(view, pixel->left, pixel->top, sample), offsets,
                                   view->row_pitch, lanes};
    return pixel->overhangs ? SIMD_NAME(walk_overhanging_quads)(pixel, view, &walk, writer, job)
                            : writer(job, &walk);
}

/* A square of texels that may reach beyond its surface, copied to where it can be taken whole. */
struct square_copy {
    uint8_t *corner; /* in the surface */
    size_t row_pitch, copy_pitch;
    uint32_t rows, row_bytes;  /* that are in the surface */
    uint8_t texels[8 * 8 * 8]; /* a block of depth and stencil, or a quad of anything */
};

/* `corner` is the texel at (x, y), in any sample. */
void SIMD_NAME(copy_square)(struct square_copy *copy, const struct surface_view *view,
                            uint8_t *corner, uint32_t x, uint32_t y, uint32_t side);
void SIMD_NAME(put_square_back)(const struct square_copy *copy);

#endif
