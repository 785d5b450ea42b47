/* A scene: shaders, buffers, pipelines and a list of commands. It is plain data in an arena that
 * no run changes, and it knows no engine. */
#ifndef GCNSIM_DRIVER_AMBER_SCENE_H
#define GCNSIM_DRIVER_AMBER_SCENE_H

#include "compiler/options.h"
#include "driver/amber/data_type.h"
#include "sim/pipeline/state.h"

enum {
    MAX_DESCRIPTOR_SETS = 32,
    MAX_VERTEX_ATTRIBUTES = 32,
    MAX_PUSH_CONSTANT_BYTES = 256,
};

struct scene_shader {
    const char *name;
    uint32_t line;
    bool is_gcn; /* machine code, as a listing or a binary; its source.language means nothing */
    struct shader_source source; /* STAGE_COUNT for a module with several stages */
};

/* Buffers and images are alike: any buffer can be bound as either, if it has the shape for it. */
struct scene_buffer {
    const char *name; /* null for one that the reader made up */
    uint32_t index;   /* in scene.buffers */
    uint32_t line;
    struct data_type type;
    uint32_t elements; /* of an image: those of level 0, for one sample */

    bool is_image;
    enum image_dimension dimension;
    struct image_layout layout;
    bool is_attachment;
    bool is_written; /* a command may change it */

    uint32_t size;          /* bytes, with every level and sample */
    const uint8_t *initial; /* the first `initial_size` bytes; the rest start as zeros */
    uint32_t initial_size;
};

struct scene_sampler {
    const char *name;
    struct sampler_descriptor state;
    bool compares;
    bool has_integer_border;
};

enum binding_kind {
    BINDING_UNIFORM_BUFFER,
    BINDING_STORAGE_BUFFER,
    BINDING_UNIFORM_TEXEL_BUFFER,
    BINDING_STORAGE_TEXEL_BUFFER,
    BINDING_SAMPLED_IMAGE,
    BINDING_STORAGE_IMAGE,
    BINDING_COMBINED_IMAGE_SAMPLER,
    BINDING_INPUT_ATTACHMENT,
    BINDING_SAMPLER,
};

enum { WHOLE_BUFFER = INT32_MAX };

struct bound_resource {
    const struct scene_buffer *buffer; /* null for a sampler alone */
    const struct scene_sampler *sampler;
    uint32_t offset; /* bytes, any dynamic offset included */
    uint32_t range;  /* bytes, or WHOLE_BUFFER; see bound_bytes() */
    uint32_t base_level;
};

/* A sampler may share its numbers with an image, as HLSL has it. */
struct scene_binding {
    enum binding_kind kind;
    uint32_t set, binding;
    uint32_t line;
    ARRAY(struct bound_resource) elements;
};

struct attachment {
    struct scene_buffer *buffer; /* null for none */
    uint32_t level, layer;
};

struct vertex_attribute {
    const struct scene_buffer *buffer;
    uint32_t location;
    struct pixel_format format;
    uint32_t offset, stride;
    bool per_instance;
};

struct scene_stage {
    const struct scene_shader *shader; /* null for none */
    const char *entry_point;           /* may be null */
    ARRAY(struct specialisation) specialisations;
    uint32_t required_subgroup_size; /* 0 for any */
    bool requires_full_subgroups;
};

struct scene_pipeline {
    const char *name;
    uint32_t index; /* in scene.pipelines */
    uint32_t line;
    bool is_compute;
    struct scene_stage stages[STAGE_COUNT];
    ARRAY(struct scene_binding) bindings;
    const struct scene_buffer *push_constants; /* read when a command runs; may be null */

    struct attachment colors[MAX_COLOR_TARGETS];
    struct attachment resolves[MAX_COLOR_TARGETS]; /* of the colour target with the same index */
    struct attachment depth_stencil;
    struct graphics_state state; /* its framebuffer has a size and samples, but no surfaces */

    ARRAY(struct vertex_attribute) attributes;
    const struct scene_buffer *indices;
    bool primitive_restart;
    bool is_run;                                     /* by some command */
    bool draws_points, draws_lines, draws_triangles; /* in some command */
};

struct scene_draw {
    enum topology topology;
    bool indexed;
    uint32_t first_vertex; /* added to each index of an indexed draw */
    uint32_t count;
    uint32_t first_instance, instances;
    const struct vertex_attribute *attributes; /* the pipeline's, or a rectangle's corners */
    uint32_t attribute_count;
};

struct clear_values {
    float color[4]; /* 0 to 255 */
    float depth;
    uint8_t stencil;
};

enum expectation_kind {
    EXPECT_VALUES,
    EXPECT_COLOR,
    EXPECT_DEPTH,
    EXPECT_STENCIL,
    EXPECT_SAME_BUFFER,
    EXPECT_RMSE,
    EXPECT_HISTOGRAM,
};

struct tolerance {
    double amount;
    bool is_percent;
};

struct expectation {
    enum expectation_kind kind;
    const struct scene_buffer *buffer, *other;
    uint32_t offset;         /* of values, in bytes */
    enum compare_op compare; /* of values: the actual one against the expected one */
    struct rectangle region; /* of pixels */
    ARRAY(struct literal) values;
    ARRAY(struct tolerance) tolerances;
};

enum command_kind {
    COMMAND_CLEAR_COLOR, /* these three set what later clears of the pipeline write */
    COMMAND_CLEAR_DEPTH,
    COMMAND_CLEAR_STENCIL,
    COMMAND_CLEAR,
    COMMAND_DRAW,
    COMMAND_DISPATCH,
    COMMAND_COPY,
    COMMAND_GENERATE_MIPMAPS,
    COMMAND_EXPECT,
    COMMAND_REPEAT,
};

struct scene_command {
    enum command_kind kind;
    uint32_t line;
    const struct scene_pipeline *pipeline; /* null for the last four kinds */
    union {
        struct clear_values clear;
        struct scene_draw draw;
        uint32_t workgroups[3];
        struct {
            struct scene_buffer *from, *to; /* mipmaps have only `to` */
        } copy;
        struct expectation expectation;
        struct {
            uint32_t times;
            uint32_t length; /* the commands after this one that are repeated; none is a repeat */
        } repeat;
    };
};

enum requirement_kind { REQUIRE_FEATURE, REQUIRE_PROPERTY, REQUIRE_EXTENSION };

struct requirement {
    enum requirement_kind kind;
    const char *name; /* as Amber spells it: "Float16Int8Features.shaderInt8" */
    uint32_t line;
};

struct golden_option {
    const char *name, *value; /* null for a switch */
};

/* What the scene's GOLDEN statements say; only `gcnsim test` looks at it. */
struct golden_rules {
    float color_tolerance; /* in steps of 1/255 */
    float depth_tolerance, data_tolerance;
    uint32_t stray_pixels; /* of each buffer, that may pass the tolerance */
    float cycle_slack;     /* per cent */
    enum status status;    /* that the scene is known to end with */
    uint32_t targets;      /* a bit for each generation; 0 for all */
    bool has_findings, has_trace;
    uint32_t trace_x, trace_y;
    ARRAY(struct golden_option) options;
};

struct scene {
    const char *path;
    ARRAY(const char *) files; /* that it names */
    struct golden_rules golden;
    ARRAY(struct requirement) requirements;
    ARRAY(struct scene_shader *) shaders;
    ARRAY(struct scene_buffer *) buffers;
    ARRAY(struct scene_pipeline *) pipelines;
    ARRAY(struct scene_command) commands;
};

/* Reads AmberScript, or makes a scene around a bare fragment shader. Throws. */
struct scene *scene_read(struct arena *arena, const char *path);

/* Null if there is none. */
const struct scene_buffer *scene_buffer_named(const struct scene *scene, const char *name);

/* What the last draw renders to: its first colour target, resolved, or else its depth. May be null.
 */
const struct scene_buffer *scene_main_image(const struct scene *scene);

bool scene_requires(const struct scene *scene, const char *name);

/* What the pipeline has at these numbers: its sampler, or else its buffer or image. May be null. */
const struct scene_binding *binding_at(const struct scene_pipeline *pipeline, uint32_t set,
                                       uint32_t binding, bool wants_sampler);

const char *binding_kind_name(enum binding_kind kind);

static inline bool binding_is_image(enum binding_kind kind)
{
    return kind >= BINDING_SAMPLED_IMAGE && kind <= BINDING_INPUT_ATTACHMENT;
}

static inline bool binding_is_storage(enum binding_kind kind)
{
    return kind == BINDING_STORAGE_BUFFER || kind == BINDING_STORAGE_TEXEL_BUFFER ||
           kind == BINDING_STORAGE_IMAGE;
}

static inline bool binding_is_texel_buffer(enum binding_kind kind)
{
    return kind == BINDING_UNIFORM_TEXEL_BUFFER || kind == BINDING_STORAGE_TEXEL_BUFFER;
}

/* The colour as a shader would write it: integers for an integer format, else floats. */
void clear_color_bits(const struct clear_values *values, const struct scene_buffer *image,
                      uint32_t bits[4]);

/* How much of its buffer a resource shows. */
uint32_t bound_bytes(const struct bound_resource *resource);

/* How many whole values of an attribute its buffer holds. */
uint32_t attribute_count(const struct vertex_attribute *attribute);

#endif
