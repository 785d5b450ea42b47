/* The sampler's second stage: from coordinates to the addresses of texels.
 *
 * Away from the edges of a level, wrapping makes no difference and a lane's four texels are two
 * pairs of neighbours, a row apart. Only the vectors that touch an edge have each tap wrapped. */
#include "sim/memory/level.h"
#include "sim/memory/sampler/cube.h"
#include "sim/memory/sampler/stages.h"

/* What a pass does along one axis. */
struct axis {
    const uint32_t *coordinates, *offsets;
    uint32_t number;
    enum wrap_mode wrap;
    bool linear, unnormalized, truncates;
    bool repeats_by_masking; /* as every level's side is a power of two */
    uint32_t to_first_texel; /* fixed-point */
};

TYPED_INLINE struct axis axis_of(const struct sampling *sampling, const struct pass *pass,
                                 uint32_t number, bool plain)
{
    const struct texture *texture = sampling->texture;
    const enum wrap_mode wrap = sampling->seamless ? WRAP_EDGE : texture->sampler.wrap[number];
    const uint32_t side = texture->levels[0].size[number];
    return (struct axis){
        .coordinates = sampling->coordinates[number],
        .offsets = plain ? NULL : sampling->request->offsets,
        .number = number,
        .wrap = wrap,
        .linear = pass->linear,
        .unnormalized = !plain && sampling->unnormalized,
        .truncates = texture->sampler.truncates && !pass->linear,
        .repeats_by_masking = wrap == WRAP_REPEAT && (side & (side - 1)) == 0,
        .to_first_texel =
            pass->linear && !sampling->request->gathers_from_nearest ? FIXED_ONE / 2 : 0,
    };
}

/* Fixed-point, before wrapping. Unless it `saturates`, NaN and huge coordinates give any position
 * outside the level, which is 0 once it is masked. */
TYPED_INLINE vu32 position_along(const struct axis *axis, size_t v, vu32 size, bool saturates)
{
    const vf32 scale =
        axis->unnormalized ? splat_f32(FIXED_ONE) : to_f32((vi32)(size << FRACTION_BITS));
    const vf32 scaled = (vf32)vector_at(axis->coordinates, v) * scale;
    vu32 position = (vu32)(saturates ? nearest_in_range(scaled) : nearest(scaled));
    if (axis->truncates) /* a denormal counts as zero, in any mode of the host */
        position += (vu32)(to_f32((vi32)position) > scaled + 0x1p-100f);
    if (axis->offsets) {
        const vi32 texels = (vi32)(vector_at(axis->offsets, v) << (26 - 8 * axis->number)) >> 26;
        position += (vu32)texels << FRACTION_BITS;
    }
    return position;
}

/* The interior */

/* The position of the first texel. */
TYPED_INLINE vu32 position_inside(const struct axis *axis, size_t v, vu32 size)
{
    const vu32 kept = ((size << FRACTION_BITS) - 1) | (axis->repeats_by_masking ? 0 : UINT32_MAX);
    return (position_along(axis, v, size, false) - axis->to_first_texel) & kept;
}

/* The sign is set in the lanes that touch an edge. */
TYPED_INLINE vi32 beyond_interior(const struct axis *axis, vu32 position, vu32 size)
{
    const vu32 last = (size << FRACTION_BITS) - (axis->linear ? FIXED_ONE + 1 : 1);
    return (vi32)(position | (last - position));
}

TYPED_INLINE bool touches_edge(const struct axis axes[2], const struct level *level, vu32 x, vu32 y)
{
    return mask_bits((beyond_interior(&axes[0], x, level->size[0]) |
                      beyond_interior(&axes[1], y, level->size[1])) >>
                     31);
}

/* Leaves a bit in `scattered` for each vector that touches an edge. */
TYPED_INLINE void locate_interior(const struct sampling *sampling, const struct pass *pass,
                                  bool plain, bool has_levels, struct footprint *restrict footprint)
{
    const struct axis axes[] = {axis_of(sampling, pass, 0, plain),
                                axis_of(sampling, pass, 1, plain)};
    const struct texture *texture = sampling->texture;
    const uint32_t bytes_log2 = lowest_bit(texture->block_bytes);
    struct level level = one_level(texture, pass->level);
    vu32 rightmost = {0}, lowest = {0}, fractions = {0};
    uint32_t touching = 0;
    FOR_EACH_SPANNED (v, pass->lanes) {
        if (has_levels)
            level = each_level(texture, pass->levels->u[v]);
        const vu32 x = position_inside(&axes[0], v, level.size[0]);
        const vu32 y = position_inside(&axes[1], v, level.size[1]);
        vu32 row = y >> FRACTION_BITS;
        if (!plain && pass->slices)
            row += pass->slices->u[v] * level.size[1];
        const vu32 pitch = level.size[0] << bytes_log2;
        const vu32 offset = level.offset + row * pitch + (x >> FRACTION_BITS << bytes_log2);
        footprint->positions[0].u[v] = x;
        footprint->positions[1].u[v] = y;
        footprint->offsets[0].u[v] = offset;
        footprint->offsets[2].u[v] = offset + pitch;
        fractions |= x | y;
        rightmost = greatest_unsigned(rightmost, x);
        lowest = greatest_unsigned(lowest, y);
        if (has_levels)
            touching |= (uint32_t)touches_edge(axes, &level, x, y) << v;
    }
    if (!has_levels && touches_edge(axes, &level, rightmost, lowest))
        FOR_EACH_SPANNED (v, pass->lanes)
            touching |= (uint32_t)touches_edge(axes, &level, footprint->positions[0].u[v],
                                               footprint->positions[1].u[v])
                        << v;
    footprint->scattered = touching;
    footprint->is_on_texels = !touching && !mask_bits((vi32)(fractions & (FIXED_ONE - 1)) > 0);
}

/* Edges */

/* The two texels around a coordinate. They lie inside the level, even where the border takes their
 * place. */
struct neighbours {
    vi32 position;
    vi32 texels[2], in_border[2];
};

/* Floats hold these numbers exactly. */
TYPED_INLINE vi32 modulo(vi32 value, vi32 divisor)
{
    const vf32 dividend = to_f32(value), step = to_f32(divisor);
    const vi32 rest = truncated(dividend - to_f32(truncated(dividend / step)) * step);
    return rest + (divisor & (rest < 0));
}

TYPED_INLINE void wrap(const struct axis *axis, vi32 size, struct neighbours *both)
{
    const enum wrap_mode mode = axis->wrap;
    const vi32 last = size - 1;
    if (mode == WRAP_REPEAT || mode == WRAP_MIRROR) {
        const vi32 period = mode == WRAP_MIRROR ? size + size : size;
        const vi32 first =
            axis->repeats_by_masking ? both->texels[0] & last : modulo(both->texels[0], period);
        both->texels[0] = first;
        both->texels[1] = (first + 1) & (first + 1 != period);
        FOR_UNROLLED (i, 2)
            if (mode == WRAP_MIRROR)
                both->texels[i] = least(both->texels[i], size + last - both->texels[i]);
        return;
    }
    FOR_UNROLLED (i, 2) {
        vi32 texel = both->texels[i];
        if (mode == WRAP_MIRROR_ONCE_EDGE || mode == WRAP_MIRROR_ONCE_HALF_BORDER ||
            mode == WRAP_MIRROR_ONCE_BORDER)
            texel ^= texel >> 31;
        both->texels[i] = clamped(texel, (vi32){0}, last);
        if (mode >= WRAP_HALF_BORDER)
            both->in_border[i] = both->texels[i] != texel;
    }
}

/* On a `seamless` cube, a filter may reach one texel over the edge. */
TYPED_INLINE struct neighbours neighbours_along(const struct axis *axis, size_t v, vu32 size,
                                                bool seamless)
{
    vu32 position = position_along(axis, v, size, !axis->repeats_by_masking);
    if (axis->wrap == WRAP_HALF_BORDER || axis->wrap == WRAP_MIRROR_ONCE_HALF_BORDER) {
        const vi32 whole = (vi32)(size << FRACTION_BITS);
        position =
            (vu32)clamped((vi32)position, axis->wrap == WRAP_HALF_BORDER ? (vi32){0} : -whole,
                          axis->linear ? whole : whole - 1);
    }
    struct neighbours both = {.position = (vi32)(position - axis->to_first_texel)};
    both.texels[0] = both.position >> FRACTION_BITS;
    both.texels[1] = both.texels[0] + 1;
    if (!seamless || !axis->linear)
        wrap(axis, (vi32)size, &both);
    else
        FOR_UNROLLED (i, 2)
            both.texels[i] = clamped(both.texels[i], (vi32)splat(UINT32_MAX), (vi32)size);
    return both;
}

/* Returns the lanes that are beyond two edges, at a corner where no texel lies. */
static uint64_t cross_cube_edges(const struct sampling *sampling, size_t v, vu32 side,
                                 struct texel *texel)
{
    const uint32_t beyond_x = mask_bits(texel->x >= side), beyond_y = mask_bits(texel->y >= side);
    FOR_EACH_BIT (lane, beyond_x | beyond_y) {
        int32_t x = (int32_t)texel->x[lane], y = (int32_t)texel->y[lane];
        const uint32_t from = sampling->faces->u[v][lane];
        uint32_t face = from;
        cube_cross_edge((int32_t)side[lane], &x, &y, &face);
        texel->x[lane] = (uint32_t)x;
        texel->y[lane] = (uint32_t)y;
        texel->plane[lane] += face - from;
    }
    return (uint64_t)(beyond_x & beyond_y) << v * HOST_LANES;
}

/* The view of a cube may have fewer than six layers. */
TYPED_INLINE vu32 plane_of(const struct texture *texture, const struct level *level, vu32 slice)
{
    return (vu32)least((vi32)slice, (vi32)level->size[2] - 1) * texture->image.samples;
}

/* For cubes, blocks and the log, which treat each tap as a texel of its own. */
TYPED_INLINE void locate_each_tap(const struct sampling *sampling, const struct pass *pass,
                                  size_t v, const struct level *level,
                                  const struct neighbours around[2],
                                  struct footprint *restrict footprint)
{
    const struct texture *texture = sampling->texture;
    const uint32_t logged_taps = texture->dimensions == 1 && !sampling->request->gathers ? 2 : TAPS;
    FOR_UNROLLED (tap, TAPS) {
        if (tap >= taps_of(pass))
            break;
        struct level stored = *level;
        struct texel texel = {
            (vu32)around[0].texels[tap % 2], (vu32)around[1].texels[tap / 2], {0}};
        if (pass->slices) {
            texel.plane = pass->slices->u[v];
            if (sampling->seamless)
                footprint->at_cube_corner[tap] |=
                    cross_cube_edges(sampling, v, level->size[0], &texel);
            texel.plane = plane_of(texture, level, texel.plane);
        }
        if (texture->block_shift) {
            footprint->in_block[tap].u[v] = count_in_blocks(texture, &stored, &texel);
            footprint->entries[tap].u[v] = cache_entry_of(texture, &stored, texel);
        }
        footprint->offsets[tap].u[v] = texel_offset(texture, &stored, texel);
        if (sampling->log && tap < logged_taps)
            log_texels(sampling->log, texture, &stored, pass->first_slot + tap, v,
                       pass->logged & ~footprint->in_border[tap], texel);
    }
}

TYPED_INLINE void locate_at_edges(const struct sampling *sampling, const struct pass *pass,
                                  bool plain, struct footprint *restrict footprint)
{
    const struct texture *texture = sampling->texture;
    const struct axis across = axis_of(sampling, pass, 0, plain),
                      down = axis_of(sampling, pass, 1, plain);
    const bool seamless = !plain && sampling->seamless,
               is_line = !plain && texture->dimensions == 1;
    const bool has_border = MAX(across.wrap, down.wrap) >= WRAP_HALF_BORDER;
    struct level level = one_level(texture, pass->level);
    FOR_EACH_BIT (v, footprint->scattered) {
        if (!plain && pass->levels)
            level = each_level(texture, pass->levels->u[v]);
        const struct neighbours x = neighbours_along(&across, v, level.size[0], seamless);
        const struct neighbours y =
            is_line ? (struct neighbours){0} : neighbours_along(&down, v, level.size[1], seamless);
        footprint->positions[0].i[v] = x.position;
        footprint->positions[1].i[v] = y.position;
        FOR_UNROLLED (tap, TAPS)
            if (has_border)
                footprint->in_border[tap] |=
                    lanes_of(x.in_border[tap % 2] | y.in_border[tap / 2], v);
        if (!plain && (seamless || texture->block_shift || sampling->log)) {
            const struct level own = level;
            locate_each_tap(sampling, pass, v, &own, (struct neighbours[]){x, y}, footprint);
            if (!seamless && !texture->block_shift &&
                mask_bits(x.texels[1] == x.texels[0] + 1) == ALL_HOST_LANES)
                footprint->scattered ^= 1u << v;
            continue;
        }
        const vu32 plane =
            !plain && pass->slices ? plane_of(texture, &level, pass->slices->u[v]) : splat(0);
        const vu32 to_right = (vu32)(x.texels[1] - x.texels[0]) * texture->block_bytes;
        FOR_UNROLLED (row, 2) {
            const struct texel left = {(vu32)x.texels[0], (vu32)y.texels[row], plane};
            footprint->offsets[2 * row].u[v] = texel_offset(texture, &level, left);
            footprint->offsets[2 * row + 1].u[v] = footprint->offsets[2 * row].u[v] + to_right;
        }
        if (mask_bits(to_right == texture->block_bytes) == ALL_HOST_LANES)
            footprint->scattered ^= 1u << v;
    }
}

/* Out of line, so that the loops of the interior keep their constants in registers. */
static __attribute__((noinline)) void
wrap_taps(const struct sampling *sampling, const struct pass *pass, struct footprint *footprint)
{
    FOR_UNROLLED (tap, TAPS) {
        footprint->in_border[tap] = pass->in_border;
        footprint->at_cube_corner[tap] = 0;
    }
    if (sampling->is_plain && !pass->levels)
        locate_at_edges(sampling, pass, true, footprint);
    else
        locate_at_edges(sampling, pass, false, footprint);
    uint64_t replaced = 0;
    FOR_UNROLLED (tap, TAPS)
        replaced |= footprint->in_border[tap] | footprint->at_cube_corner[tap];
    footprint->has_stand_ins = replaced & pass->lanes;
}

static __attribute__((noinline)) void locate_anywhere(const struct sampling *sampling,
                                                      const struct pass *pass,
                                                      struct footprint *footprint)
{
    if (sampling->texture->has_interior && !sampling->log) {
        locate_interior(sampling, pass, false, pass->levels, footprint);
        return;
    }
    footprint->is_on_texels = false;
    footprint->scattered = (uint32_t)(low_bits(highest_bit(pass->lanes) / HOST_LANES + 1) &
                                      ~low_bits(lowest_bit(pass->lanes) / HOST_LANES));
}

void SIMD_NAME(locate_taps)(const struct sampling *sampling, const struct pass *pass,
                            struct footprint *footprint)
{
    /* A plain pass needs none of the options, so the compiler leaves them out of its loops. */
    if (sampling->is_plain && !pass->levels)
        locate_interior(sampling, pass, true, false, footprint);
    else
        locate_anywhere(sampling, pass, footprint);
    footprint->has_stand_ins = false;
    if (footprint->scattered || pass->in_border)
        wrap_taps(sampling, pass, footprint);
}

void SIMD_NAME(locate_slab)(const struct sampling *sampling, const struct pass *pass,
                            struct slab *slab)
{
    const struct axis axis = axis_of(sampling, pass, 2, false);
    slab->in_border[0] = slab->in_border[1] = 0;
    FOR_EACH_SPANNED (v, pass->lanes) {
        const struct level level = pass->levels ? each_level(sampling->texture, pass->levels->u[v])
                                                : one_level(sampling->texture, pass->level);
        const struct neighbours z = neighbours_along(&axis, v, level.size[2], false);
        slab->position.i[v] = z.position;
        FOR_UNROLLED (i, 2) {
            slab->slices[i].i[v] = z.texels[i];
            slab->in_border[i] |= lanes_of(z.in_border[i], v);
        }
    }
}
