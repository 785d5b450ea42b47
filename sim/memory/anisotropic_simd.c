/* Anisotropic filtering, in the way that the Vulkan specification suggests: the level follows the
 * shorter gradient, and the result is the mean of several samples along the longer one. */
#include "sim/memory/anisotropic.h"
#include "sim/memory/lod.h"
#include "sim/wave/wave.h"

struct sample_line {
    _Alignas(32) lane_values lod, counts; /* floats */
    lane_values span[3];                  /* the longer gradient */
};

static void find_sample_line(const struct texture *texture, const struct texture_request *request,
                             struct sample_line *line)
{
    const vec one = vec_splat_f32(1);
    const uint32_t most_log2 = MIN(texture->sampler.anisotropy_log2, MAX_ANISOTROPY_LOG2);
    FOR_EACH_VECTOR (first) {
        const struct position position = position_of(texture, request, first);
        vec gradients[2][3], squares[2];
        find_gradients(texture, request, first, &position, gradients, squares);
        const vec along_x = vec_lt_f32(squares[1], squares[0]);
        const vec longer = vec_select(along_x, squares[0], squares[1]);
        const vec shorter = vec_select(along_x, squares[1], squares[0]);
        for (uint32_t axis = 0; axis < texture->dimensions; axis++)
            vec_store(line->span[axis] + first,
                      vec_select(along_x, gradients[0][axis], gradients[1][axis]));

        /* The ratio is squared, as the lengths are. A footprint that is a point has a ratio of 1.
         */
        vec ratio = vec_div_f32(longer, shorter);
        ratio = vec_select(vec_lt_f32(one, ratio), ratio, one);
        ratio = vec_min_f32(ratio, vec_splat_f32((float)(1u << 2 * most_log2)));
        vec_store(line->lod + first, half_log2(vec_abs_f32(vec_div_f32(longer, ratio))));

        /* No more samples are taken than there are texels along the line. */
        const vec needed = vec_sqrt_f32(vec_select(vec_lt_f32(longer, ratio), longer, ratio));
        const vec slack = vec_splat_f32(1 - 1.0f / FIXED_ONE);
        vec_store(line->counts + first,
                  vec_max_f32(vec_floor_f32(vec_add_f32(needed, slack)), one));
    }
}

static struct texture_request at_explicit_lod(const struct texture_request *request,
                                              const struct sample_line *line)
{
    struct texture_request explicit = *request;
    explicit.lod_from_quads = false;
    memset(explicit.gradients, 0, sizeof explicit.gradients);
    explicit.lod = line->lod;
    return explicit;
}

/* Returns the lanes that have a sample with this number. */
static uint64_t place_sample(const struct texture *texture, const struct texture_request *request,
                             const struct sample_line *line, uint32_t number,
                             lane_values coordinates[3])
{
    const vec one = vec_splat_f32(1), ordinal = vec_splat_f32((float)number + 1);
    uint64_t lanes = 0;
    FOR_EACH_VECTOR (first) {
        const vec count = vec_load(line->counts + first);
        const vec place =
            vec_sub_f32(vec_div_f32(ordinal, vec_add_f32(count, one)), vec_splat_f32(0.5f));
        for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
            const vec step = vec_mul_f32(place, vec_load(line->span[axis] + first));
            vec_store(coordinates[axis] + first,
                      vec_add_f32(load_or_zero(request->coordinates[axis], first),
                                  vec_and_not(step, vec_eq(count, one))));
        }
        lanes |= (uint64_t)vec_mask_bits(vec_le_f32(ordinal, count)) << first;
    }
    return lanes & request->lanes;
}

/* A running mean, so that equal samples give their own value. */
static void add_to_mean(uint32_t *mean, const uint32_t *values, uint32_t number, uint64_t lanes)
{
    FOR_EACH_VECTOR (first) {
        const vec old = vec_load(mean + first), value = vec_load(values + first);
        const vec change = vec_div_f32(vec_sub_f32(value, old), vec_splat_f32((float)number + 1));
        store_lanes(mean + first, lanes_from(lanes, first),
                    vec_select(vec_eq(old, value), old, vec_add_f32(old, change)));
    }
}

void SIMD_NAME(anisotropic_sample)(struct memory_port *port, const struct texture *texture,
                                   const struct texture_request *request)
{
    struct sample_line line;
    _Alignas(32) lane_values coordinates[3], means[4] = {0}, values[4] = {0};
    find_sample_line(texture, request, &line);
    struct texture_request each = at_explicit_lod(request, &line);
    for (uint32_t axis = 0; axis < texture->dimensions; axis++)
        each.coordinates[axis] = coordinates[axis];

    struct access_log *log = port->log;
    for (uint32_t number = 0;
         (each.lanes = place_sample(texture, request, &line, number, coordinates)); number++) {
        for (uint32_t i = 0; i < 4; i++)
            each.results[i] = !request->results[i] ? NULL : number ? values[i] : means[i];
        SIMD_NAME(texture_sample)(port, texture, &each);
        port->log = NULL; /* it has room for one sample */
        if (log && number)
            log->further_quads += count_bits(whole_quads(each.lanes)) / 4;
        for (uint32_t i = 0; number && i < 4; i++)
            add_to_mean(means[i], values[i], number, each.lanes);
    }
    port->log = log;
    for (uint32_t i = 0; i < 4; i++)
        if (request->results[i])
            copy_lanes(request->results[i], means[i], request->lanes);
}

void SIMD_NAME(anisotropic_query_lod)(struct memory_port *port, const struct texture *texture,
                                      const struct texture_request *request)
{
    struct sample_line line;
    find_sample_line(texture, request, &line);
    const struct texture_request explicit = at_explicit_lod(request, &line);
    SIMD_NAME(texture_query_lod)(port, texture, &explicit);
}
