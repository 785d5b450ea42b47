/* A draw's state and registers, worked out once into the form that each unit wants. */
#ifndef GCNSIM_SIM_PIPELINE_PLAN_H
#define GCNSIM_SIM_PIPELINE_PLAN_H

#include "sim/memory/codec.h"
#include "sim/pipeline/hooks.h"
#include "sim/pipeline/quad.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,

    /* Primitives are clipped at the sides only beyond these screen coordinates. Even with the
     * widest point added, an edge function then changes by less than 2^30 across a tile. */
    GUARD_BAND_LOW = -4096,
    GUARD_BAND_HIGH = MAX_IMAGE_SIDE + 4096,
    MAX_POINT_SIZE = 8191,

    MAX_DISTANCES = 8,
};

enum clip_plane {
    CLIP_BEHIND_EYE,
    CLIP_NEAR,
    CLIP_FAR,
    CLIP_LEFT,
    CLIP_RIGHT,
    CLIP_TOP,
    CLIP_BOTTOM,
    CLIP_USER,
    CLIP_PLANE_COUNT = CLIP_USER + MAX_DISTANCES,
};

/* The other bits of vertex.outside. */
enum {
    OUTSIDE_A_PLANE = (1 << CLIP_PLANE_COUNT) - 1,
    OUTSIDE_CULL_SHIFT = CLIP_PLANE_COUNT,
    OUTSIDE_NOT_FINITE = 1 << (OUTSIDE_CULL_SHIFT + MAX_DISTANCES),
};

/* Both corners are included. */
struct box {
    int32_t left, top, right, bottom;
};

static inline struct box box_intersection(struct box a, struct box b)
{
    return (struct box){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                        MIN(a.bottom, b.bottom)};
}

static inline struct box box_union(struct box a, struct box b)
{
    return (struct box){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                        MAX(a.bottom, b.bottom)};
}

static inline bool box_is_empty(struct box box)
{
    return box.left > box.right || box.top > box.bottom;
}

#define EMPTY_BOX ((struct box){INT32_MAX, INT32_MAX, -1, -1})

/* Indices between two restarts. */
struct index_run {
    uint32_t first_index, first_primitive;
};

struct assembly_plan {
    const uint8_t *indices;
    uint32_t readable_indices;
    uint32_t primitives;          /* in each instance */
    const struct index_run *runs; /* null without primitive restart */
    uint32_t run_count, restarts;
    const struct generated *generated; /* what the indices refer to; null for a draw's own */
};

struct geometry_plan {
    uint32_t parameters, vertex_bytes;
    uint32_t clip_planes;                    /* a set of enum clip_plane */
    uint32_t clip_distances, cull_distances; /* a bit for each */
    float scale[3], offset[3];               /* from normalised to screen coordinates */
    struct box pixels;                       /* viewport, scissor and framebuffer together */
    bool biases_depth, stipples;
    bool exports_route; /* each vertex has one */
    bool is_routed;     /* there is more than one place for them to name; see routes.c */
};

/* As a vertex has exported them; 0 where it has not. Its provoking vertex decides for a primitive.
 */
struct route {
    uint32_t layer, viewport, unused[2];
};

static inline struct route route_of(const struct geometry_plan *geometry,
                                    const struct primitive *primitive)
{
    const char *end =
        (const char *)primitive->vertices[primitive->provoking] + geometry->vertex_bytes;
    return geometry->exports_route ? ((const struct route *)end)[-1] : (struct route){0};
}

/* In 1/256 pixel from the pixel's centre. */
struct sample_offset {
    int8_t x, y;
};

/* Where a depth surface keeps its two values. */
struct depth_layout {
    uint32_t depth_mask; /* of the first dword; 0 without depth */
    float depth_scale;   /* the stored value of 1.0 if it is UNORM, else 0 */
    bool has_stencil;
    uint32_t stencil_word, stencil_shift;
};

struct depth_plan {
    struct surface_view view;
    struct depth_layout layout;
    enum data_format format;
    enum depth_order order;
    enum compare_op compare;
    bool writes, tests_bounds, tests_stencil, writes_stencil;
    float low, high;              /* the clamp */
    float min_bound, max_bound;   /* in stored units */
    struct stencil_face faces[2]; /* by front_facing */
};

static inline bool tests_early(const struct depth_plan *depth)
{
    return depth->order == DEPTH_EARLY || depth->order == DEPTH_REJECT_THEN_LATE;
}

static inline bool tests_late(const struct depth_plan *depth)
{
    return depth->order == DEPTH_LATE || depth->order == DEPTH_REJECT_THEN_LATE;
}

/* A VkLogicOp is a truth table: its bits are the results for these pairs of bits. */
enum {
    LOGIC_BOTH = 1,
    LOGIC_SOURCE_ONLY = 2,
    LOGIC_DESTINATION_ONLY = 4,
    LOGIC_NEITHER = 8,
    LOGIC_COPY = LOGIC_BOTH | LOGIC_SOURCE_ONLY,
};

enum blend_operand {
    OPERAND_SOURCE,
    OPERAND_DESTINATION,
    OPERAND_CONSTANT,
    OPERAND_SECOND_SOURCE,
    OPERAND_SATURATED, /* has only an alpha */
    BLEND_OPERAND_COUNT,
};

/* Every blend factor is `bias` plus or minus a component of an operand, or nothing of it. */
struct factor_plan {
    float bias;
    uint32_t bits, sign;   /* to AND the component with, and then to XOR it with */
    uint32_t product_bits; /* 0 for the factor zero, otherwise all ones */
    uint8_t operand;
    bool of_alpha;

    /* The same for finite values: 1, -1 or 0 for each of the source and the destination. */
    float per_color[2], per_alpha[2];
};

/* What a blend's factors read. With the first two, it adds. */
enum blend_reach { READS_SOURCE_ALPHA, READS_BOTH_COLORS, READS_ANYTHING };

struct blend_plan {
    struct factor_plan factors[2][2]; /* for colour and alpha, of the source and the destination */
    enum blend_op ops[2];
    float constant[4];
    float scales[4]; /* the reciprocal of each component's divisor */
    float lowest;    /* of a normalised surface's values */
    enum blend_reach reach;
    bool has_second_source;
};

struct color_plan {
    struct surface_view view;
    struct texel_format format;
    uint32_t target, slot;            /* the colour target, and the export that feeds it */
    struct channel_codec channels[4]; /* of R, G, B and A, if they are stored */
    uint8_t build;                    /* of the colour unit's loop; see color_builds.h */
    bool takes_halves;                /* the export's, as they are */
    uint8_t stored_components;        /* bit 0 is red */
    bool blends, alpha_is_one;
    uint8_t logic_op; /* LOGIC_COPY if there is none */
    uint32_t written_bits[MAX_TEXEL_BYTES / 4];
    struct blend_plan blend;
};

/* A bit for each attribute that is simply a parameter of the vertices. */
struct attribute_plan {
    uint32_t count, smooth, flat;
};

struct pixel_plan {
    uint32_t samples;
    const struct sample_offset *sample_offsets;
    uint32_t enabled_samples;  /* a bit for each */
    bool covers_simply;        /* one sample, which is enabled, and no stipple */
    bool counts_before_shader; /* its samples count as passed, whatever it then discards */
    bool shades_per_sample;
    uint8_t input_vgprs[PS_INPUT_COUNT];
    struct attribute_plan attributes;

    bool obeys_valid_mask, alpha_to_coverage;
    bool exports_depth, exports_stencil, exports_mask;
    uint32_t color_count;
    struct color_plan colors[MAX_COLOR_TARGETS];
};

struct draw_plan {
    struct gpu_draw draw;
    struct gpu *gpu;
    uint64_t serial;  /* tells it from other draws, whatever their ids */
    bool keeps_order; /* its waves could see one another, so they run on one thread */

    struct assembly_plan assembly;
    struct geometry_plan geometry;
    struct depth_plan depth;
    struct pixel_plan pixel; /* last, as are its colours */
};

/* Plans are large, and many small draws would spend their time on the colours that they lack. */
static inline size_t plan_bytes(const struct draw_plan *plan)
{
    return offsetof(struct draw_plan, pixel.colors) +
           plan->pixel.color_count * sizeof(struct color_plan);
}

/* Fills in all but the assembly. Throws through `diag` at state that no GPU takes. */
void plan_draw(struct draw_plan *plan, struct gpu *gpu, struct diag *diag,
               const struct gpu_draw *draw);

/* Adds a target to the pixel plan, unless the export in `slot` would change nothing of it. */
void plan_color(struct draw_plan *plan, struct diag *diag, uint32_t target, uint32_t slot);

struct box pixels_in_view(const struct framebuffer *framebuffer, struct viewport view,
                          struct rectangle scissor);

/* Vulkan's patterns. Each starts at the index that is its number of samples. */
extern const struct sample_offset standard_sample_offsets[2 * MAX_SAMPLES];

#endif
