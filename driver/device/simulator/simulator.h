/* The engine that does what a Vulkan driver does, for our simulated GPU. All that it knows of a
 * shader is its struct gcn_shader, so compiled and foreign code are launched alike. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_SIMULATOR_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_SIMULATOR_H

#include "driver/device/engine.h"
#include "sim/cycle/engine.h"

/* One stage of one pipeline. The tag of its gpu_shader points here. */
struct loaded_stage {
    const struct scene_pipeline *pipeline;
    const struct stage_input *input;
    const struct gcn_shader *code;     /* null for an absent stage */
    struct shader_registers registers; /* the code's, once linked */
    const struct gpu_shader *shader;
    uint32_t set_addresses[MAX_DESCRIPTOR_SETS];
};

struct loaded_pipeline {
    struct loaded_stage stages[STAGE_COUNT];
    struct graphics_state state; /* with its surfaces */
    bool reads_linear_copies, reads_framebuffer;
};

struct simulator {
    struct engine engine;
    struct gpu_memory memory;
    struct gpu *gpu;
    struct gpu_hooks hooks;      /* the engine's own, for a tool to put back when it is done */
    struct cycle_engine *clock;  /* null on the fast engine */
    struct reference *reference; /* null unless it interprets SPIR-V */
    uint64_t early_rejects;      /* of this run */

    /* For a tool: called before each draw or dispatch is queued. */
    void (*before_launch)(void *context, const struct scene_command *command);
    void *launch_context;

    struct gpu_span *buffers;          /* by scene_buffer.index */
    struct gpu_span *linear_copies;    /* the same; see refresh_linear_copies() */
    struct loaded_pipeline *pipelines; /* by scene_pipeline.index */
    uint32_t *vertex_tables;           /* an address for each command that draws */

    struct gpu_span table_space;   /* what is left of the current block */
    struct gpu_span scratch_table; /* holds the scratch buffer's descriptor */
    uint32_t scratch_address;
    uint32_t zeros; /* where unbound push constants are read */
};

extern const struct engine_calls simulator_calls;

/* Null for an engine of another kind. */
struct simulator *simulator_of(struct engine *engine);

/* requirements.c: throws, naming the first thing that the scene asks for and we lack. */
void check_requirements(struct diag *diag, const struct scene *scene);

/* compile.c: sets `code` and `registers` of each stage of the pipelines that run. */
void compile_pipelines(struct simulator *simulator);

/* interpret.c: the same for --engine spirv, which also sets `reference` and `hooks`. */
void interpret_pipelines(struct simulator *simulator);

/* link.c: points the fragment shader's attributes at the vertex shader's parameters. */
void link_varyings(struct diag *diag, const struct loaded_stage *vertex,
                   struct loaded_stage *fragment);

/* tables.c: memory, and what the shaders find in it. */
struct gpu_span allocate_block(struct simulator *simulator, uint64_t size);
struct gpu_span allocate_table(struct simulator *simulator, uint32_t size);
void write_descriptor_sets(struct simulator *simulator, struct loaded_stage *stage);

/* Buffer descriptors have no sRGB format, so such a texel buffer is read through a copy in
 * floats. This brings a pipeline's copies up to date; nothing may be queued. */
void refresh_linear_copies(struct simulator *simulator, const struct scene_pipeline *pipeline);

uint32_t write_vertex_table(struct simulator *simulator, const struct scene_command *command);
struct stage_binding bind_stage(const struct simulator *simulator, const struct loaded_stage *stage,
                                const struct scene_command *command);

#endif
