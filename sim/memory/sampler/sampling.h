/* What a request and its descriptors decide before any lane is looked at. An instruction that is
 * executed again with the same descriptors can use it again. */
#ifndef GCNSIM_SIM_MEMORY_SAMPLER_SAMPLING_H
#define GCNSIM_SIM_MEMORY_SAMPLER_SAMPLING_H

#include "sim/memory/texture.h"

/* Levels of detail and positions in a level are fixed-point numbers. */
enum { FRACTION_BITS = 8, FIXED_ONE = 1 << FRACTION_BITS };

/* What the descriptors make of a level of detail. */
struct level_rule {
    int32_t bias, min_lod, max_lod;
    int32_t follows_lod;       /* a mask */
    int32_t base, first, last; /* levels */
    int32_t rounding, kept;    /* to add to a level, and its bits that then count */
    bool starts_at_base;       /* nothing moves a magnified lane up from the view's first level */
};

union wave_values;

struct sampling {
    const struct texture *texture;
    const struct texture_request *request;
    struct access_log *log;
    uint32_t channels; /* a bit for each of X, Y, Z and W that a result needs */
    bool unnormalized, seamless, has_border, has_slices;
    bool needs_detail, is_anisotropic;
    bool tells_lod;         /* someone wants the level of detail for its own sake */
    bool is_linear;         /* where a texture is magnified */
    bool filters_differ;    /* and the other filter where it is not */
    bool is_plain;          /* it has an interior, and nothing but coordinates says where in it */
    bool blends_texels;     /* as they are, with no comparison, minimum or maximum */
    bool is_normalised;     /* its values are never infinite, NaN or -0, nor is its border */
    bool ignores_denormals; /* the results are the same if the host flushes them */
    struct level_rule rule;

    /* By channel: a result that is just that channel. The filter can write those itself. */
    uint32_t *aims[4];
    bool has_other_results;

    struct cached_block *blocks;
    uint32_t block_mask; /* their number less one */

    /* The rest is found each time. */
    const uint8_t *texels;
    uint32_t border[4]; /* X, Y, Z and W, undivided */

    const uint32_t *coordinates[3];  /* never null; a cube's run from 0 to 1 */
    const union wave_values *slices; /* layer plus face, in the whole image; null if all are 0 */
    const union wave_values *faces;  /* null unless it is a cube */
};

/* It keeps the texture, the request, and the port's log and blocks. The request's lanes, and what
 * its arrays hold, may change. */
void sampling_prepare(struct sampling *sampling, const struct memory_port *port,
                      const struct texture *texture, const struct texture_request *request);

/* As texture_sample(). The request has lanes. */
SIMD_DECLARE(void, sampling_run, (struct memory_port * port, struct sampling *sampling));

#endif
