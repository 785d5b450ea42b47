/* Interprets a kernel: each node in turn fills a row of 64 lanes, or only the first 32 if no other
 * is on. */
#include "sim/simd.h"
#include "sim/wave/step.h"
#include "sim/wave/vector/per_lane.h"

enum { HALF_LANES = WAVE_LANES / 2 };

/* Executes the statement with `lane` as the first of each vector. */
#define EACH_VEC(has_both_halves, ...)                                                        \
    do {                                                                                      \
        _Pragma("GCC unroll 8") for (uint32_t lane = 0; lane < WAVE_LANES; lane += VEC_LANES) \
        {                                                                                     \
            if (lane == HALF_LANES && !(has_both_halves))                                     \
                break;                                                                        \
            __VA_ARGS__;                                                                      \
        }                                                                                     \
    } while (0)

/* Without AVX, x86 takes an operand from memory only if it is aligned. */
VEC_INLINE vec load_lanes(const uint32_t *row, uint32_t lane)
{
    return vec_load((const uint32_t *)__builtin_assume_aligned(row, 32) + lane);
}

#define INPUTS_1 load_lanes(a, lane)
#define INPUTS_2 INPUTS_1, load_lanes(b, lane)
#define INPUTS_3 INPUTS_2, load_lanes(c, lane)
#define UNIFORM_INPUTS_1 INPUTS_1
#define UNIFORM_INPUTS_2 INPUTS_1, uniform
#define UNIFORM_INPUTS_3 INPUTS_3

static void load_parameter(struct wave *wave, uint32_t *row, uint32_t position, bool both)
{
    const struct parameter_layout *layout = wave_parameters(wave);
    const uint32_t offset = position / WAVE_PARAMETER_BYTES * layout->attribute_stride +
                            position % WAVE_PARAMETER_BYTES;
    if (layout->attribute_stride == WAVE_PARAMETER_BYTES) {
        const vec value = vec_splat(lds_dword(wave, layout->quad_offsets[0] + offset));
        EACH_VEC(both, vec_store(row + lane, value));
        return;
    }
    for (uint32_t quad = 0; quad < (both ? WAVE_QUADS : WAVE_QUADS / 2); quad++) {
        const uint32_t value = lds_dword(wave, layout->quad_offsets[quad] + offset);
        for (uint32_t lane = 0; lane < 4; lane++)
            row[4 * quad + lane] = value;
    }
}

static void spread_mask(uint32_t *row, uint64_t mask, bool both)
{
    EACH_VEC(both, vec_store(row + lane, vec_mask_from_bits((uint32_t)(mask >> lane))));
}

/* What the nodes of one run of a kernel share. */
struct interpretation {
    struct wave *wave;
    uint64_t exec;
    bool both;                /* halves of the wave */
    bool is_all_on;           /* in the halves that are worked on */
    const uint32_t *exec_row; /* only if not */
};

static void store_row(const struct interpretation *run, uint32_t *to, const uint32_t *from)
{
    if (run->is_all_on) {
        EACH_VEC(run->both, vec_store(to + lane, load_lanes(from, lane)));
        return;
    }
    EACH_VEC(run->both, const vec old = load_lanes(to, lane);
             vec_store(to + lane, vec_xor(old, vec_and(vec_xor(old, load_lanes(from, lane)),
                                                       load_lanes(run->exec_row, lane)))));
}

static void store_mask(const struct interpretation *run, char *to, const uint32_t *from)
{
    uint64_t old, mask = 0;
    memcpy(&old, to, sizeof old);
    EACH_VEC(run->both, mask |= (uint64_t)vec_mask_bits(load_lanes(from, lane)) << lane);
    mask = (old & ~run->wave->all_lanes) | (mask & run->exec);
    memcpy(to, &mask, sizeof mask);
}

#define APPLY(function, ...) EACH_VEC(both, vec_store(row + lane, function(__VA_ARGS__)))

/* Choosing among NaNs takes longer than the arithmetic, so a row is done again only if it has any.
 */
#define APPLY_ROUGHLY(function, ...)                                                            \
    do {                                                                                        \
        vec nans = vec_zero();                                                                  \
        EACH_VEC(both, const vec result = rough_##function(__VA_ARGS__);                        \
                 nans = vec_note_rough_nans(nans, result); vec_store(row + lane, result));      \
        if (__builtin_expect(vec_mask_bits(nans) != 0, false))                                  \
            for (uint32_t lane = 0; lane < (both ? WAVE_LANES : HALF_LANES); lane += VEC_LANES) \
                vec_store(row + lane, function(__VA_ARGS__));                                   \
    } while (0)

#define CASE(apply, name, operands, function)                     \
    case NODE_##name:                                             \
        if ((operands) == 2 && node->plan.has_uniform_second) {   \
            const vec uniform = vec_splat(uniforms[node->in[1]]); \
            apply(function, UNIFORM_INPUTS_##operands);           \
            (void)uniform;                                        \
        } else {                                                  \
            apply(function, INPUTS_##operands);                   \
        }                                                         \
        break;

void SIMD_NAME(interpret_kernel)(struct wave *wave, const struct kernel *kernel,
                                 const struct gcn_inst *inst)
{
    char *const base = (char *)wave;
    _Alignas(64) uint32_t results[KERNEL_ROWS + 1][WAVE_LANES];
    const uint64_t exec = wave_exec(wave);
    const bool both = exec >> HALF_LANES;
    const struct interpretation run = {wave, exec, both, exec == (both ? UINT64_MAX : UINT32_MAX),
                                       results[KERNEL_ROWS]};
    if (!run.is_all_on)
        spread_mask(results[KERNEL_ROWS], exec, both);
    const uint32_t *rows[BLOCK_NODES];
    uint32_t uniforms[BLOCK_NODES];
    rows[0] = results[0];

    const struct node *node = kernel->nodes;
    for (uint32_t i = 0, count = kernel->count; i < count; i++, node++) {
        const uint32_t *a = rows[node->in[0]], *b = rows[node->in[1]], *c = rows[node->in[2]];
        uint32_t *row = node->plan.is_stored_next && run.is_all_on
                            ? (uint32_t *)(base + node[1].value)
                            : results[node->plan.row];
        uint64_t mask;
        rows[i] = row;
        switch (node->kind) {
        case NODE_CONSTANT:
        case NODE_SCALAR:
            memcpy(&uniforms[i],
                   node->kind == NODE_SCALAR ? base + node->value : (const char *)&node->value,
                   sizeof *uniforms);
            if (node->plan.has_row) {
                const vec uniform = vec_splat(uniforms[i]);
                EACH_VEC(both, vec_store(row + lane, uniform));
            }
            break;
        case NODE_ROW:
            if (node->plan.has_row)
                memcpy(row, base + node->value, ROW_BYTES);
            else
                rows[i] = (const uint32_t *)(base + node->value);
            break;
        case NODE_MASK:
            memcpy(&mask, base + node->value, sizeof mask);
            spread_mask(row, mask, both);
            break;
        case NODE_PARAMETER: load_parameter(wave, row, node->value, both); break;
        case NODE_STORE:
            if ((const char *)a != base + node->value)
                store_row(&run, (uint32_t *)(base + node->value), a);
            break;
        case NODE_STORE_MASK: store_mask(&run, base + node->value, a); break;
        case NODE_PER_LANE: evaluate_per_lane(wave, inst); break;
#define PRIMITIVE(...) CASE(APPLY, __VA_ARGS__)
#define NAN_CHOOSING(...) CASE(APPLY_ROUGHLY, __VA_ARGS__)
#include "sim/wave/kernel/primitives.def"
        default: break;
        }
    }
}
