/* What a pixel wave starts with: its input VGPRs, the parameters in LDS, and the SGPRs that say
 * which quad belongs to which primitive. Helper lanes get their inputs like any other. */
#include "sim/pipeline/machine.h"
#include "sim/pipeline/parameters.h"
#include "sim/pipeline/planes.h"

#define BC_OPTIMIZE (UINT32_C(1) << 31)

static bool is_enabled(const struct launch *launch, enum ps_input input)
{
    return launch->shader->info.registers.spi_ps_input_ena >> input & 1;
}

/* The lanes of an input's first VGPR, which its others follow. Null unless it is enabled. */
static lane_values *vgprs_of(const struct launch *launch, struct wave *wave, enum ps_input input)
{
    return is_enabled(launch, input) ? &wave->state.vgpr[launch->plan->pixel.input_vgprs[input]]
                                     : NULL;
}

/* From the centre of each lane's pixel to a point in it, as floats. */
struct lane_offsets {
    _Alignas(32) lane_values x, y;
};

static void offset_lane(struct lane_offsets *offsets, uint32_t lane, struct sample_offset sample)
{
    offsets->x[lane] = float_bits((float)sample.x / SUBPIXELS);
    offsets->y[lane] = float_bits((float)sample.y / SUBPIXELS);
}

/* Gives `room`, or null if the location is every pixel's centre. The centroid of a partly covered
 * pixel is its first covered sample. */
static const struct lane_offsets *
offsets_to(const struct launch *launch, enum pixel_location location, struct lane_offsets *room)
{
    const struct pixel_plan *plan = &launch->plan->pixel;
    const struct pixel_launch *pixel = &launch->pixel;
    lane_mask any = 0, all = WAVE_ALL_LANES;
    for (uint32_t sample = 0; location == PIXEL_CENTROID && sample < plan->samples; sample++) {
        any |= pixel->covered[sample];
        all &= pixel->covered[sample];
    }
    const lane_mask moved = location == PIXEL_SAMPLE && plan->shades_per_sample
                                ? low_bits(4 * pixel->quad_count)
                                : any & ~all;
    if (!moved)
        return NULL;
    *room = (struct lane_offsets){0};
    FOR_EACH_BIT (lane, moved)
        offset_lane(room, lane,
                    plan->sample_offsets[location == PIXEL_SAMPLE
                                             ? pixel->own_samples[lane / 4]
                                             : lowest_bit(samples_of_lane(pixel->covered, lane))]);
    return room;
}

TYPED_INLINE void move_points(const struct lane_offsets *offsets, size_t group,
                              struct group_points *points)
{
    if (!offsets)
        return;
    vu32 x[4], y[4];
    load_group(offsets->x, group, x);
    load_group(offsets->y, group, y);
    FOR_UNROLLED (i, 4) {
        points->x[i] += (vf32)x[i];
        points->y[i] += (vf32)y[i];
    }
}

static void interpolate(const struct launch *launch, enum pixel_location location, enum plane first,
                        uint32_t count, lane_values *values)
{
    struct lane_offsets room;
    const struct lane_offsets *offsets = offsets_to(launch, location, &room);
    FOR_EACH_QUAD_GROUP (group, &launch->pixel) {
        struct group_planes planes = launch->pixel.primitive_count == 1
                                         ? planes_of_group(&launch->pixel, group, true)
                                         : planes_of_group(&launch->pixel, group, false);
        move_points(offsets, group, &planes.centres);
        for (uint32_t i = 0; i < count; i++) {
            vf32 pixels[4];
            plane_at(&planes, first + i, &planes.centres, pixels);
            store_group(values[i], group, pixels);
        }
    }
}

/* 1/W, I/W and J/W. */
static void interpolate_weights(const struct launch *launch, enum pixel_location location,
                                lane_values weights[3])
{
    interpolate(launch, location, PLANE_INVERSE_W, 3, weights);
}

/* Declares `v`, the number of each vector that has any of the wave's quads. */
#define FOR_EACH_VECTOR_OF_QUADS(v, launch) \
    FOR_EACH_SPANNED (v, low_bits(4 * (launch)->pixel.quad_count))

TYPED_INLINE void set_floats(uint32_t *lanes, size_t v, vf32 value)
{
    set_vector(lanes, v, (vu32)with_default_nan(value));
}

TYPED_INLINE void load_centered_groups(const struct pixel_launch *pixel, bool has_one_shape,
                                       lane_values *restrict vgprs)
{
    FOR_EACH_QUAD_GROUP (group, pixel) {
        const struct group_planes planes = planes_of_group(pixel, group, has_one_shape);
        vf32 w[4];
        plane_at(&planes, PLANE_INVERSE_W, &planes.centres, w);
        FOR_UNROLLED (i, 4)
            w[i] = 1 / w[i];
        FOR_UNROLLED (vgpr, 2) {
            vf32 weights[4];
            plane_at(&planes, PLANE_I_OVER_W + vgpr, &planes.centres, weights);
            FOR_UNROLLED (i, 4)
                weights[i] *= w[i];
            store_group(vgprs[vgpr], group, weights);
        }
    }
}

/* What nearly every shader asks for, in one loop: the perspective pair at the centre. */
static void load_centered_barycentrics(const struct launch *launch, lane_values *vgprs)
{
    if (launch->pixel.primitive_count == 1)
        load_centered_groups(&launch->pixel, true, vgprs);
    else
        load_centered_groups(&launch->pixel, false, vgprs);
}

/* A vertex's weight on the screen is its w times its weight over W. */
static void load_linear_weight(const struct launch *launch, uint32_t slot, const lane_values weight,
                               lane_values vgpr)
{
    _Alignas(32) lane_values w;
    for (uint32_t q = 0; q < WAVE_QUADS; q++) {
        const struct vertex *vertex = hardware_vertex(primitive_of_quad(&launch->pixel, q), slot);
        quad_write(&w[4 * q], quad_splat(float_bits(vertex->position[3])));
    }
    FOR_EACH_VECTOR_OF_QUADS (v, launch)
        set_floats(vgpr, v, floats_at(weight, v) * floats_at(w, v));
}

/* Either pair of VGPRs may be null. */
static void load_barycentrics(const struct launch *launch, enum pixel_location location,
                              lane_values *perspective, lane_values *linear)
{
    if (!linear && (location == PIXEL_CENTER || launch->plan->pixel.samples == 1)) {
        load_centered_barycentrics(launch, perspective);
        return;
    }
    _Alignas(32) lane_values weights[3];
    interpolate_weights(launch, location, weights);
    if (perspective)
        FOR_EACH_VECTOR_OF_QUADS (v, launch) {
            const vf32 w = 1 / floats_at(weights[0], v);
            FOR_UNROLLED (i, 2)
                set_floats(perspective[i], v, floats_at(weights[i + 1], v) * w);
        }
    for (uint32_t i = 0; linear && i < 2; i++)
        load_linear_weight(launch, i + 1, weights[i + 1], linear[i]);
}

static void load_pull_model(const struct launch *launch, lane_values *vgprs)
{
    interpolate(launch, PIXEL_CENTER, PLANE_I_OVER_W, 2, vgprs);
    interpolate(launch, PIXEL_CENTER, PLANE_INVERSE_W, 1, vgprs + 2);
}

static void load_position(const struct launch *launch, struct wave *wave)
{
    const enum pixel_location location =
        register_get(&launch->shader->info.registers, BARYC_POS_FLOAT_LOCATION);
    lane_values *x = vgprs_of(launch, wave, PS_INPUT_POS_X),
                *y = vgprs_of(launch, wave, PS_INPUT_POS_Y);
    lane_values *z = vgprs_of(launch, wave, PS_INPUT_POS_Z),
                *w = vgprs_of(launch, wave, PS_INPUT_POS_W);
    if (x || y) {
        struct lane_offsets room;
        const struct lane_offsets *offsets = offsets_to(launch, location, &room);
        FOR_EACH_QUAD_GROUP (group, &launch->pixel) {
            struct group_points points =
                points_of_group(&launch->pixel, group, (vi32){0}, (vi32){0});
            FOR_UNROLLED (i, 4) {
                points.x[i] += 0.5f;
                points.y[i] += 0.5f;
            }
            move_points(offsets, group, &points);
            if (x)
                store_group(*x, group, points.x);
            if (y)
                store_group(*y, group, points.y);
        }
    }
    if (z)
        interpolate(launch, location, PLANE_Z, 1, z);
    if (w) {
        interpolate(launch, location, PLANE_INVERSE_W, 1, w);
        FOR_EACH_VECTOR_OF_QUADS (v, launch)
            set_floats(*w, v, 1 / floats_at(*w, v));
    }
}

static quad_i32 sample_coverage(const struct launch *launch, uint32_t q)
{
    const lane_mask *masks =
        register_get(&launch->shader->info.registers, DB_PRE_SHADER_DEPTH_COVERAGE_ENABLE)
            ? launch->pixel.alive
            : launch->pixel.covered;
    quad_i32 coverage = {0};
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++)
        coverage |= quad_mask(bit_field(masks[sample], 4 * q, 4)) & 1 << sample;
    return coverage;
}

static quad_i32 integer_input(const struct launch *launch, enum ps_input input, uint32_t q)
{
    const struct pixel_launch *pixel = &launch->pixel;
    const bool front = primitive_of_quad(pixel, q)->front_facing;
    switch (input) {
    case PS_INPUT_FRONT_FACE:
        return quad_splat(register_get(&launch->shader->info.registers, BARYC_FRONT_FACE_ALL_BITS)
                              ? front
                              : float_bits(front ? 1 : -1));
    case PS_INPUT_ANCILLARY: return quad_splat((uint32_t)pixel->own_samples[q] << 8);
    case PS_INPUT_SAMPLE_COVERAGE: return sample_coverage(launch, q);
    case PS_INPUT_POS_FIXED_PT:
        return quad_splat(x_of_lane(pixel, 4 * q) | y_of_lane(pixel, 4 * q) << 16) +
               (quad_i32){0, 1, 1 << 16, 1 << 16 | 1};
    default: return quad_splat(0); /* lines are not stippled */
    }
}

static void load_integer_inputs(const struct launch *launch, struct wave *wave)
{
    const uint32_t inputs = 1 << PS_INPUT_LINE_STIPPLE | 1 << PS_INPUT_FRONT_FACE |
                            1 << PS_INPUT_ANCILLARY | 1 << PS_INPUT_SAMPLE_COVERAGE |
                            1 << PS_INPUT_POS_FIXED_PT;
    FOR_EACH_BIT (input, launch->shader->info.registers.spi_ps_input_ena & inputs) {
        uint32_t *lanes = wave->state.vgpr[launch->plan->pixel.input_vgprs[input]];
        for (uint32_t q = 0; q < launch->pixel.quad_count; q++)
            quad_write(&lanes[4 * q], integer_input(launch, input, q));
    }
}

/* Inputs are worked out for whole groups, but a lane without a quad is given none. */
static void refresh_idle_lanes(const struct launch *launch, struct wave *wave)
{
    for (uint32_t vgpr = 0; vgpr < launch->shader->input_vgprs; vgpr++)
        for (uint32_t q = launch->pixel.quad_count; q % HOST_LANES; q++)
            quad_write(&wave->state.vgpr[vgpr][4 * q], quad_splat(WAVE_FRESH_BITS));
}

static uint32_t rotations(const struct pixel_launch *pixel)
{
    uint32_t bits = 0;
    for (uint32_t q = 0; q < pixel->quad_count; q++)
        bits |= (uint32_t)primitive_of_quad(pixel, q)->rotation << 2 * q;
    return bits;
}

/* When all is covered the hardware can skip the centroids, and leave the shader to use the centres.
 * It needs a centre pair to stand in for them. */
static bool skips_centroids(const struct launch *launch)
{
    const bool has_both = (is_enabled(launch, PS_INPUT_PERSP_CENTROID) &&
                           is_enabled(launch, PS_INPUT_PERSP_CENTER)) ||
                          (is_enabled(launch, PS_INPUT_LINEAR_CENTROID) &&
                           is_enabled(launch, PS_INPUT_LINEAR_CENTER));
    if (!has_both || register_get(&launch->shader->info.registers, PS_IN_BC_OPTIMIZE_DISABLE))
        return false;
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++)
        if (launch->pixel.covered[sample] != low_bits(4 * launch->pixel.quad_count))
            return false;
    return true;
}

static void load_vgprs(const struct launch *launch, struct wave *wave, bool skips)
{
    static const enum ps_input pairs[][2] = {
        [PIXEL_CENTER] = {PS_INPUT_PERSP_CENTER, PS_INPUT_LINEAR_CENTER},
        [PIXEL_CENTROID] = {PS_INPUT_PERSP_CENTROID, PS_INPUT_LINEAR_CENTROID},
        [PIXEL_SAMPLE] = {PS_INPUT_PERSP_SAMPLE, PS_INPUT_LINEAR_SAMPLE},
    };
#pragma GCC unroll 3
    for (uint32_t location = 0; location < COUNT_OF(pairs); location++) {
        lane_values *vgprs[2];
        for (uint32_t kind = 0; kind < 2; kind++)
            vgprs[kind] =
                location == PIXEL_CENTROID && skips && is_enabled(launch, pairs[PIXEL_CENTER][kind])
                    ? NULL
                    : vgprs_of(launch, wave, pairs[location][kind]);
        if (vgprs[0] || vgprs[1])
            load_barycentrics(launch, location, vgprs[0], vgprs[1]);
    }
    if (is_enabled(launch, PS_INPUT_PERSP_PULL_MODEL))
        load_pull_model(launch, vgprs_of(launch, wave, PS_INPUT_PERSP_PULL_MODEL));
    if (launch->shader->info.registers.spi_ps_input_ena >> PS_INPUT_POS_X & 0xf)
        load_position(launch, wave);
    load_integer_inputs(launch, wave);
}

void SIMD_NAME(start_pixel_wave)(const struct launch *launch, struct wave *wave)
{
    const struct system_sgprs *sgprs = &launch->shader->sgprs;
    const uint32_t lds_offset = extra_lds_bytes(&launch->shader->info.registers);
    const bool skips = skips_centroids(launch);
    wave->state.sgpr[sgprs->primitive_mask] =
        (skips ? BC_OPTIMIZE : 0) | (launch->pixel.primitive_starts & ~1u) << 15 | lds_offset;
    if (sgprs->wave_id != NO_SGPR)
        wave->state.sgpr[sgprs->wave_id] = launch->id.number;
    if (sgprs->provoking_vertex != NO_SGPR)
        wave->state.sgpr[sgprs->provoking_vertex] = rotations(&launch->pixel);
    if (lds_offset)
        fill_fresh(wave->lds, lds_offset);
    load_parameters(launch, wave->lds + lds_offset);

    if (launch->shader->info.registers.spi_ps_input_ena == 1 << PS_INPUT_PERSP_CENTER)
        load_centered_barycentrics(launch, vgprs_of(launch, wave, PS_INPUT_PERSP_CENTER));
    else
        load_vgprs(launch, wave, skips);
    if (launch->pixel.quad_count % HOST_LANES)
        refresh_idle_lanes(launch, wave);
}
