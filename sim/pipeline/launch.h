/* A wave that the pipeline has produced, and the steps that take it through the GPU:
 *
 *     launch_start(launch, wave, ...);    loads its registers and LDS, as the hardware does
 *     ...                                 something executes it to its end
 *     launch_retire(launch, wave);        hands its exports to the fixed-function units
 *
 * The fast engine takes these steps itself, one wave at a time. hooks.h lets others take part. */
#ifndef GCNSIM_SIM_PIPELINE_LAUNCH_H
#define GCNSIM_SIM_PIPELINE_LAUNCH_H

#include "isa/state/streamout.h"
#include "sim/gpu.h"
#include "sim/wave/wave.h"

enum {
    TILE_SIZE = 64, /* pixels a side; tiles are numbered row by row */
    MAX_WORKGROUP_SIZE = 1024,
    MAX_WORKGROUP_WAVES = MAX_WORKGROUP_SIZE / WAVE32_LANES,
    MAX_LDS_BYTES = 64 << 10,
};

struct gpu_shader {
    struct gpu_shader_info info;
    const struct gcn_target *target; /* the GPU's, in this shader's wave size */
    struct wave_program *program;
    struct system_sgprs sgprs;
    uint32_t user_sgpr_count, input_vgprs;
    uint32_t scratch_bytes; /* per wave */
    uint32_t lds_bytes;     /* of a workgroup of a stage before the rasteriser */
    bool writes_memory;
    bool
        must_export; /* its waves fault if they end without a done export, or what stands for one */
    bool is_ngg, uses_attribute_ring;
    struct ngg_limits ngg_limits;

    struct arena arena; /* holds the program */
    struct gpu_shader *previous, *next;
};

/* Takes a draw that has a fragment shader. */
static inline bool draw_shades_per_sample(const struct gpu_draw *draw)
{
    return draw->state->multisample.shades_per_sample ||
           draw->fragment.shader->info.shades_per_sample;
}

/* What a vertex shader was given, and what it exported. */
struct vertex {
    uint32_t index, instance;
    union {
        uint32_t primitive; /* before it is shaded, under VGT_PRIMITIVEID_EN */
        uint32_t outside;   /* a set of enum clip_plane, and of cull distances */
    };
    float point_size;
    float position[4];
    int32_t x, y; /* on the screen, in 1/256 pixel; these four hold only if nothing is outside */
    float z, inverse_w;
    uint32_t slots[][4]; /* the parameters, any clip and cull distances, and any struct route */
};

struct primitive {
    const struct vertex *vertices[3]; /* in the API's order; lines and points repeat their last */
    uint32_t number;                  /* within its instance */
    uint8_t vertex_count;
    uint8_t provoking; /* indexes `vertices` */
    uint8_t rotation;  /* vertices[n] is hardware vertex (n + rotation) % 3 */
    bool front_facing;
};

static inline const struct vertex *hardware_vertex(const struct primitive *primitive, uint32_t slot)
{
    static const uint8_t wrapped[] = {1, 2, 0, 1, 2};
    return primitive->vertices[wrapped[slot + 2 - primitive->rotation]];
}

struct depth_stencil_value {
    float depth;
    uint8_t stencil;
};

struct depth_stencil_change {
    struct depth_stencil_value before, after;
};

/* Quad q fills lanes 4 q to 4 q + 3: pixels (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1). */
struct pixel_launch {
    uint32_t left, top; /* of its tile */
    uint32_t max_quads; /* that fill a wave */
    bool overhangs;     /* a quad may reach beyond the framebuffer */

    uint32_t quad_count, primitive_count;
    uint32_t primitive_starts; /* a bit for the first quad of each */

    /* By sample: the lanes where it is inside the primitive, and those where it has also passed the
     * early test and is theirs to shade. */
    lane_mask covered[MAX_SAMPLES], alive[MAX_SAMPLES];

    /* By quad: its place in the tile, and its index in `primitives`. The last is repeated to fill a
     * wave, and the rasteriser writes a whole block beyond it. */
    uint8_t columns[2 * WAVE_QUADS], rows[2 * WAVE_QUADS], primitive_numbers[2 * WAVE_QUADS];
    uint8_t own_samples[WAVE_QUADS]; /* sample shading gives each sample a quad of its own */

    const struct primitive *primitives[WAVE_QUADS];
    struct depth_stencil_change early[WAVE_LANES]; /* kept only for a fragment observer */
};

static inline uint32_t x_of_lane(const struct pixel_launch *pixel, uint32_t lane)
{
    return pixel->left + pixel->columns[lane / 4] + lane % 2;
}

static inline uint32_t y_of_lane(const struct pixel_launch *pixel, uint32_t lane)
{
    return pixel->top + pixel->rows[lane / 4] + lane / 2 % 2;
}

static inline const struct primitive *primitive_of_quad(const struct pixel_launch *pixel,
                                                        uint32_t q)
{
    return pixel->primitives[pixel->primitive_numbers[q]];
}

/* From a mask of lanes for each sample, to one in which bit s is sample s. */
static inline uint32_t samples_of_lane(const lane_mask masks[MAX_SAMPLES], uint32_t lane)
{
    uint32_t set = 0;
    for (uint32_t sample = 0; sample < MAX_SAMPLES; sample++)
        set |= bit_field(masks[sample], lane, 1) << sample;
    return set;
}

/* A vertex that the tessellator or a geometry shader has made. */
struct vertex_source {
    uint32_t instance;
    uint32_t inputs[VERTEX_VGPRS]; /* of the shader that takes it */

    /* Where it was emitted. It is its thread's `number`th; under NGG, its workgroup's. */
    uint16_t thread, number;
    const struct stage_group *emitter; /* null for the tessellator */
};

/* Primitives whose vertices may share a wave. */
struct generated_run {
    uint32_t primitives;
    const struct stage_group *patches; /* that were tessellated for them, or null */
};

/* Some of the primitives that a draw generates. They and their vertices are numbered through the
 * whole draw, and a vertex's number is its index. */
struct generated {
    uint32_t corners, stream; /* only the first stream is rasterised */
    uint32_t first_vertex, first_primitive;
    ARRAY(struct vertex_source) vertices;
    ARRAY(uint32_t) indices; /* a list, counting from first_vertex */
    ARRAY(struct generated_run) runs;
};

static inline const struct vertex_source *generated_source(const struct generated *generated,
                                                           const struct vertex *vertex)
{
    return &generated->vertices.items[vertex->index - generated->first_vertex];
}

/* For every stage before the rasteriser. */
struct vertex_launch {
    struct vertex *first; /* lane n's lies n * stride bytes on */
    uint32_t stride;
    uint32_t vertices, primitives; /* the first so many lanes have one; primitives only under NGG */

    struct ngg_group *group; /* private to the pipeline; null unless it is NGG */
    uint32_t wave_in_group, group_waves;

    struct stage_group *stage_group;   /* null unless it is an LS, HS, ES or GS */
    const struct generated *generated; /* null if its vertices are the draw's own */
    const struct stage_group *patches; /* null without tessellation */

    uint32_t streamout[STREAMOUT_INPUTS]; /* unless it is NGG */
};

struct compute_launch {
    uint32_t workgroup[3];
    uint32_t waves;      /* in the workgroup */
    uint32_t first_wave; /* to be launched: 0, or the last */
};

/* A plain value: a copy serves as well. What it points to lasts until it has retired. */
struct launch {
    struct wave_id id;
    lane_mask exec;
    const struct gpu_shader *shader;
    const struct stage_binding *binding;
    const struct gpu_draw *draw;         /* null for a dispatch */
    const struct gpu_dispatch *dispatch; /* null for a draw */

    struct worker *worker; /* private to the pipeline, as is the plan */
    const struct draw_plan *plan;

    union { /* by id.stage */
        struct vertex_launch vertex;
        struct pixel_launch pixel;
        struct compute_launch compute;
    };
};

static inline struct vertex *launch_vertex(const struct launch *launch, uint32_t lane)
{
    return (struct vertex *)((char *)launch->vertex.first + lane * launch->vertex.stride);
}

/* Of a wave before the rasteriser. */
static inline uint32_t launch_stream(const struct launch *launch)
{
    return launch->vertex.generated ? launch->vertex.generated->stream : 0;
}

/* The waves of a workgroup are launched one after another, and share LDS. */
static inline uint32_t launch_workgroup_waves(const struct launch *launch)
{
    return launch->id.stage == STAGE_COMPUTE    ? launch->compute.waves
           : launch->id.stage != STAGE_FRAGMENT ? launch->vertex.group_waves
                                                : 1;
}

static inline uint32_t launch_wave_in_workgroup(const struct launch *launch)
{
    return launch->id.stage == STAGE_COMPUTE    ? launch->id.number
           : launch->id.stage != STAGE_FRAGMENT ? launch->vertex.wave_in_group
                                                : 0;
}

/* The LDS of the wave, or of its workgroup; at most MAX_LDS_BYTES. */
uint32_t launch_lds_bytes(const struct launch *launch);

/* `wave` has been through wave_init() and has its memory_unit. `lds` is aligned to 16 bytes; the
 * first wave of a workgroup makes it fresh. No two waves in flight on one thread have the same
 * `slot`, which picks their scratch memory. */
void launch_start(const struct launch *launch, struct wave *wave, uint8_t *lds, uint32_t slot);

/* Takes a wave that has stopped. One that did not end properly fails its command: the call then
 * throws, past the caller and back into the GPU. */
void launch_retire(const struct launch *launch, struct wave *wave);

/* The threads in a workgroup of a compute shader. */
uint64_t shader_workgroup_size(const struct gpu_shader *shader);
uint32_t shader_workgroup_waves(const struct gpu_shader *shader);

static inline uint32_t shader_wave_size(const struct gpu_shader *shader)
{
    return shader->target->wave_size;
}

/* The entry of the shader's line table for an instruction, or null. */
const struct line_entry *shader_line_at(const struct gpu_shader *shader, uint32_t pc);

#endif
