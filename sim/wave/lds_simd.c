/* The LDS read that shaders do most of. */
#include "sim/simd.h"
#include "sim/wave/lds.h"

void SIMD_NAME(read_lds_dwords)(const uint8_t *lds, uint32_t size, const uint32_t *addresses,
                                uint64_t lanes, uint32_t *result)
{
    const vec bound = vec_splat(size < 4 ? 0 : size - 3);
    const vec steps = vec_shl(vec_lane_numbers(), 2);
    for (uint32_t first = 0; first < WAVE_LANES; first += VEC_LANES) {
        const vec is_on = vec_mask_from_bits((uint32_t)(lanes >> first));
        const vec address = vec_load(addresses + first);
        const vec reads = vec_and(is_on, vec_lt_u32(address, bound));
        const vec follows_on = vec_eq(address, vec_add(vec_splat(addresses[first]), steps));
        const vec value =
            vec_mask_bits(vec_and(reads, follows_on)) == VEC_ALL_BITS
                ? vec_load(lds + addresses[first])
                : vec_select(is_on, vec_gather(lds, address, reads), vec_load(result + first));
        vec_store(result + first, value);
    }
}
