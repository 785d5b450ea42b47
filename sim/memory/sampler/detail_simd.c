/* The sampler's first stage: from a request's coordinates to the layer, the levels and the filter
 * that each lane uses. */
#include "sim/memory/sampler/cube.h"
#include "sim/memory/sampler/stages.h"

void SIMD_NAME(find_position)(struct sampling *sampling, struct position *room)
{
    const struct texture_request *request = sampling->request;
    const struct image_descriptor *image = &sampling->texture->image;
    const bool is_cube = image->type == IMAGE_TYPE_CUBE;
    const uint32_t last = image->layers - MIN(image->layers, is_cube ? CUBE_FACES : 1);
    FOR_EACH_SPANNED (v, is_cube ? UINT64_MAX : request->lanes) { /* see find_quad_squares() */
        vi32 layer = nearest_in_range((vf32)vector_at(sampling->coordinates[2], v)), face = {0};
        if (is_cube) {
            for (uint32_t axis = 0; axis < 2; axis++)
                room->on_face[axis].f[v] = (vf32)vector_or_zero(request->coordinates[axis], v) - 1;
            face = room->faces.i[v] = least(layer & 7, (vi32)splat(CUBE_FACES - 1));
            layer = (layer >> 3) * CUBE_FACES;
        }
        room->slices.u[v] =
            (vu32)(clamped(layer, (vi32){0}, (vi32)splat(last)) + face) + image->base_layer;
    }
    sampling->slices = &room->slices;
    if (is_cube) {
        sampling->faces = &room->faces;
        sampling->coordinates[0] = room->on_face[0].each;
        sampling->coordinates[1] = room->on_face[1].each;
    }
}

/* Gradients */

struct gradients {
    vf32 along[2][3]; /* the screen's x and y */
    vf32 squares[2];  /* of their lengths, in texels of the view's first level */
};

/* Where a quad spans faces, each lane measures the quad in the plane of its own face. */
static void mend_cube_gradients(const struct sampling *sampling, size_t v,
                                struct gradients *gradients)
{
    const vu32 faces = sampling->faces->u[v];
    const uint32_t elsewhere = mask_bits(faces != QUAD_CORNER(faces, 0));
    const vf32 s = (vf32)vector_at(sampling->coordinates[0], v);
    const vf32 t = (vf32)vector_at(sampling->coordinates[1], v);
    for (uint32_t lane = 0; elsewhere && lane < HOST_LANES; lane++) {
        const uint32_t first = lane & ~3u;
        if (!bit_field(elsewhere, first, 4))
            continue;
        float corners[3][2];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i][0] = s[first + i];
            corners[i][1] = t[first + i];
            if (faces[first + i] != faces[lane])
                cube_project(faces[first + i], faces[lane], &corners[i][0], &corners[i][1]);
        }
        for (uint32_t i = 0; i < 4; i++)
            gradients->along[i / 2][i % 2][lane] = corners[1 + i / 2][i % 2] - corners[0][i % 2];
    }
}

TYPED_INLINE void add_squares(const struct texture *texture, uint32_t axis,
                              struct gradients *gradients)
{
    const float side = (float)(int32_t)texture->levels[texture->image.base_level].size[axis];
    FOR_UNROLLED (i, 2) {
        const vf32 texels = gradients->along[i][axis] * side;
        gradients->squares[i] += texels * texels;
    }
}

TYPED_INLINE void find_gradients(const struct sampling *sampling, size_t v,
                                 struct gradients *gradients)
{
    const struct texture_request *request = sampling->request;
    for (uint32_t axis = 0; axis < sampling->texture->dimensions; axis++) {
        if (request->lod_from_quads) {
            const vu32 values = vector_at(sampling->coordinates[axis], v);
            const vf32 origin = (vf32)QUAD_CORNER(values, 0);
            gradients->along[0][axis] = (vf32)QUAD_CORNER(values, 1) - origin;
            gradients->along[1][axis] = (vf32)QUAD_CORNER(values, 2) - origin;
        } else {
            gradients->along[0][axis] = (vf32)vector_or_zero(request->gradients[0][axis], v);
            gradients->along[1][axis] = (vf32)vector_or_zero(request->gradients[1][axis], v);
        }
    }
    if (sampling->faces && request->lod_from_quads)
        mend_cube_gradients(sampling, v, gradients);
    gradients->squares[0] = gradients->squares[1] = (vf32){0};
    for (uint32_t axis = 0; axis < sampling->texture->dimensions; axis++)
        add_squares(sampling->texture, axis, gradients);
}

/* The level of detail */

/* Half the logarithm of a value's size, within 10^-5; exact for powers of two. NaN counts as
 * infinity. */
TYPED_INLINE vf32 half_log2(vf32 value)
{
    const vi32 bits = least((vi32)value & INT32_MAX, (vi32)splat(0x7f800000));
    const vf32 mantissa = (vf32)((bits & 0x7fffff) | (vi32)splat_f32(1));
    /* ln m = 2 artanh r, where r = (m - 1) / (m + 1). */
    const vf32 r = (mantissa - 1) / (mantissa + 1), square = r * r;
    const vf32 series = ((square * (1.0f / 7) + 1.0f / 5) * square + 1.0f / 3) * square + 1;
    return to_f32((bits >> 23) - 127) * 0.5f + series * r * 1.44269504f;
}

/* The square of the longer gradient. They are compared as integers, so a NaN is the larger. */
TYPED_INLINE vi32 longer_square(const struct gradients *gradients)
{
    return greatest((vi32)gradients->squares[0] & INT32_MAX,
                    (vi32)gradients->squares[1] & INT32_MAX);
}

/* A quad has one level of detail, so four vectors can share the work, with a quad in each lane. */
enum { QUAD_VECTORS = HOST_VECTORS / 4 };

static bool has_one_lod_a_quad(const struct sampling *sampling)
{
    const struct texture_request *request = sampling->request;
    if (!request->lod_from_quads || request->bias || request->min_lod)
        return false;
    vu32 other_faces = {0};
    if (sampling->faces)
        FOR_EACH_SPANNED (v, request->lanes)
            other_faces |= sampling->faces->u[v] ^ QUAD_CORNER(sampling->faces->u[v], 0);
    return !mask_bits(other_faces != 0);
}

/* A mask of those that have none of the lanes. */
TYPED_INLINE vi32 idle_quads(uint64_t lanes, size_t group)
{
#define OWN_LANES(lane) (0xfu << 4 * QUAD_OF_LANE(lane))
    return (splat((uint32_t)(lanes >> 4 * group * HOST_LANES)) & (vu32){EACH_LANE(OWN_LANES)}) == 0;
#undef OWN_LANES
}

/* Reads the coordinates of all the wave's lanes. */
TYPED_INLINE void find_quad_squares(const struct sampling *sampling, vi32 squares[QUAD_VECTORS])
{
    FOR_UNROLLED (group, QUAD_VECTORS) {
        struct gradients gradients;
        gradients.squares[0] = gradients.squares[1] = (vf32){0};
        FOR_UNROLLED (axis, 3) {
            if (axis >= sampling->texture->dimensions)
                break;
            vu32 corners[4];
            FOR_UNROLLED (i, 4)
                corners[i] = vector_at(sampling->coordinates[axis], 4 * group + i);
            transpose_quads(corners);
            gradients.along[0][axis] = (vf32)corners[1] - (vf32)corners[0];
            gradients.along[1][axis] = (vf32)corners[2] - (vf32)corners[0];
            add_squares(sampling->texture, axis, &gradients);
        }
        squares[group] = longer_square(&gradients) & ~idle_quads(sampling->request->lanes, group);
    }
}

TYPED_INLINE void spread_over_quads(vi32 value, size_t group, union wave_values *values)
{
    const vu32 spread[] = EACH_QUAD_CORNER((vu32)value);
    FOR_UNROLLED (i, 4)
        values->u[4 * group + i] = spread[i];
}

/* As the Vulkan specification suggests, the level follows the shorter gradient. */
static void find_sample_line(const struct sampling *sampling, union wave_values *lod,
                             struct sample_line *line)
{
    const struct texture *texture = sampling->texture;
    const float most = (float)(1u << MIN(texture->sampler.anisotropy_log2, MAX_ANISOTROPY_LOG2));
    FOR_EACH_SPANNED (v, sampling->request->lanes) {
        struct gradients gradients;
        find_gradients(sampling, v, &gradients);
        const vi32 along_x = gradients.squares[1] < gradients.squares[0];
        const vf32 longer = pick_f32(along_x, gradients.squares[0], gradients.squares[1]);
        const vf32 shorter = pick_f32(along_x, gradients.squares[1], gradients.squares[0]);
        for (uint32_t axis = 0; axis < texture->dimensions; axis++)
            line->span[axis].f[v] =
                pick_f32(along_x, gradients.along[0][axis], gradients.along[1][axis]);

        /* The ratio is squared, as the lengths are. That of a point is 1. */
        const vf32 ratio = clamped_f32(longer / shorter, 1, most * most);
        lod->f[v] = half_log2(longer / ratio);

        /* No more samples are taken than there are texels along the line. */
        const vf32 needed = square_root(pick_f32(longer < ratio, longer, ratio));
        line->counts.f[v] =
            to_f32(greatest(truncated(needed + (1 - 1.0f / FIXED_ONE)), (vi32)splat(1)));
    }
}

/* Returns floats, without any bias. They may be in `room`. */
static const uint32_t *find_lods(const struct sampling *sampling, union wave_values *room,
                                 struct sample_line *line)
{
    const struct texture_request *request = sampling->request;
    if (line) {
        find_sample_line(sampling, room, line);
    } else if (request->lod_from_quads || request->gradients[0][0]) {
        FOR_EACH_SPANNED (v, request->lanes) {
            struct gradients gradients;
            find_gradients(sampling, v, &gradients);
            room->f[v] = half_log2((vf32)longer_square(&gradients));
        }
    } else {
        return request->lod;
    }
    return room->each;
}

/* Levels */

TYPED_INLINE vi32 to_fixed(vf32 value)
{
    return nearest_in_range(value * FIXED_ONE);
}

TYPED_INLINE vi32 splat_i32(int32_t value)
{
    return (vi32)splat((uint32_t)value);
}

/* Takes a clamped level of detail. */
TYPED_INLINE vi32 level_for(const struct level_rule *rule, vi32 lod)
{
    const vi32 level = clamped(rule->base + (lod & rule->follows_lod), splat_i32(rule->first),
                               splat_i32(rule->last));
    return (level + rule->rounding) & rule->kept;
}

/* Whether no quad spans a texel. */
TYPED_INLINE bool is_all_magnified(const vi32 squares[QUAD_VECTORS])
{
    vi32 minified = {0};
    FOR_UNROLLED (group, QUAD_VECTORS)
        minified |= squares[group] > (vi32)splat_f32(1);
    return !mask_bits(minified);
}

/* `differences` has the bits in which any lane's level differs from `first`. */
TYPED_INLINE void compare_levels(int32_t first, vi32 differences, struct detail *detail)
{
    detail->varies = mask_bits(differences >= FIXED_ONE);
    detail->blends = first % FIXED_ONE || mask_bits((differences & (FIXED_ONE - 1)) > 0);
}

/* `clamped_lod` gets what chooses between the filters, if they differ. */
TYPED_INLINE void choose_for_quads(const struct sampling *restrict sampling,
                                   const vi32 squares[QUAD_VECTORS], struct detail *restrict detail,
                                   union wave_values *clamped_lod)
{
    const struct level_rule *rule = &sampling->rule;
    const uint64_t lanes = sampling->request->lanes;
    vi32 levels[QUAD_VECTORS], differences = {0};
    FOR_UNROLLED (group, QUAD_VECTORS) {
        const vi32 biased = nearest(half_log2((vf32)squares[group]) * FIXED_ONE) + rule->bias;
        const vi32 lod = clamped(biased, splat_i32(rule->min_lod), splat_i32(rule->max_lod));
        levels[group] = level_for(rule, lod);
        spread_over_quads(levels[group], group, &detail->level);
        if (sampling->filters_differ)
            spread_over_quads(lod, group, clamped_lod);
        if (sampling->tells_lod)
            spread_over_quads(biased, group, &detail->lod);
    }
    const int32_t first = (int32_t)detail->level.each[lowest_bit(lanes)];
    FOR_UNROLLED (group, QUAD_VECTORS)
        differences |= (levels[group] ^ first) & ~idle_quads(lanes, group);
    compare_levels(first, differences, detail);
}

static __attribute__((noinline)) void choose_for_lanes(const struct sampling *sampling,
                                                       struct sample_line *line,
                                                       struct detail *detail,
                                                       union wave_values *clamped_lod)
{
    const struct texture_request *request = sampling->request;
    const uint32_t *lods = find_lods(sampling, &detail->lod, line);
    const struct level_rule rule = sampling->rule;
    FOR_EACH_SPANNED (v, request->lanes) {
        vf32 given = (vf32)vector_or_zero(lods, v);
        vi32 lowest = splat_i32(rule.min_lod);
        if (request->bias)
            given += (vf32)vector_at(request->bias, v);
        if (request->min_lod)
            lowest = greatest(lowest, to_fixed((vf32)vector_at(request->min_lod, v)));
        detail->lod.i[v] = to_fixed(given) + rule.bias;
        clamped_lod->i[v] = clamped(detail->lod.i[v], lowest, splat_i32(rule.max_lod));
        detail->level.i[v] = level_for(&rule, clamped_lod->i[v]);
    }
    const int32_t first = (int32_t)detail->level.each[lowest_bit(request->lanes)];
    vi32 differences = {0};
    FOR_EACH_SPANNED (v, request->lanes)
        differences |= (detail->level.i[v] ^ first) & mask_at(request->lanes, v);
    compare_levels(first, differences, detail);
}

bool SIMD_NAME(find_detail)(const struct sampling *sampling, struct detail *detail,
                            struct sample_line *line)
{
    union wave_values clamped_lod;
    if (!line && has_one_lod_a_quad(sampling)) {
        vi32 squares[QUAD_VECTORS];
        find_quad_squares(sampling, squares);
        if (!sampling->tells_lod && sampling->rule.starts_at_base && is_all_magnified(squares))
            return false;
        choose_for_quads(sampling, squares, detail, &clamped_lod);
    } else {
        choose_for_lanes(sampling, line, detail, &clamped_lod);
    }
    detail->linear = sampling->is_linear ? UINT64_MAX : 0;
    if (sampling->filters_differ)
        FOR_EACH_SPANNED (v, sampling->request->lanes)
            detail->linear ^= lanes_of(clamped_lod.i[v] > 0, v);
    return true;
}
