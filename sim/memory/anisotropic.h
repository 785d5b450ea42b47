/* The part of texture_sample() and texture_query_lod() that is anisotropic. For *_simd.c files. */
#ifndef GCNSIM_SIM_MEMORY_ANISOTROPIC_H
#define GCNSIM_SIM_MEMORY_ANISOTROPIC_H

#include "sim/memory/lanes.h"

static inline bool is_anisotropic(const struct texture *texture,
                                  const struct texture_request *request)
{
    return texture->sampler.anisotropy_log2 && !request->gathers && !request->unnormalized &&
           (request->lod_from_quads || request->gradients[0][0]);
}

texture_function SIMD_NAME(anisotropic_sample), SIMD_NAME(anisotropic_query_lod);

#endif
