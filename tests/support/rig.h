/* A GPU whose shaders are C functions, to test the fixed-function units on their own.
 *
 * The vertex shader exports a table. The pixel shader interpolates attribute 0 from the wave's real
 * VGPRs and LDS, lets the test look at each lane and change its outputs, and exports those. */
#ifndef GCNSIM_TESTS_SUPPORT_RIG_H
#define GCNSIM_TESTS_SUPPORT_RIG_H

#include "sim/pipeline/hooks.h"
#include "tests/support/test.h"

struct rig_vertex {
    float position[4];
    float color[4];     /* parameter 0 */
    float distances[4]; /* the second position export: distances, or the point size */
};

struct rig_lane {
    const struct launch *launch;
    const struct wave *wave;
    uint32_t lane, x, y;
    const float (*parameter)[4]; /* P0, P10 and P20 of attribute 0 */

    float color[4], second_color[4], z_export[4];
    bool killed;
};

struct rig {
    struct arena *arena;
    struct gpu_memory memory;
    struct gpu *gpu;
    struct gpu_hooks hooks;

    /* Tests change these before they draw. */
    struct shader_registers vertex_registers, pixel_registers;
    struct framebuffer framebuffer;
    struct graphics_state state;
    struct gpu_draw draw;
    void (*shade)(struct rig_lane *lane, void *context); /* for live lanes; may be null */
    void *context;

    const struct rig_vertex *vertices;
};

struct rig_options {
    uint32_t width, height, samples; /* samples 0 means 1 */
    enum data_format depth;
    const char *target; /* null for gfx900 */
    uint32_t threads;   /* 0 means 1 */
    bool portable;
};

/* Colour target 0 is RGBA of 32-bit floats, all 0. Depth is 1, tested for less, and written. */
struct rig *rig_create(struct arena *arena, struct rig_options options);
void rig_destroy(struct rig *rig);

struct surface rig_surface(struct rig *rig, enum data_format data, enum number_format number);
void *rig_texel(struct rig *rig, const struct surface *surface, uint32_t x, uint32_t y,
                uint32_t sample);
float *rig_color(struct rig *rig, uint32_t x, uint32_t y, uint32_t sample);

void rig_clear_depth_stencil(struct rig *rig, float depth, uint8_t stencil);

/* Makes colour target 0 add up what is drawn. */
void rig_accumulate(struct rig *rig);

/* A white vertex at these screen coordinates. */
struct rig_vertex rig_at(const struct rig *rig, float x, float y, float z);

/* These finish the draw, and throw if it fails. */
void rig_draw(struct rig *rig, enum topology topology, const struct rig_vertex *vertices,
              uint32_t count);
void rig_cover(struct rig *rig, float z, const float color[4]);

/* An input VGPR of the lane. */
uint32_t rig_input(const struct rig_lane *lane, enum ps_input input, uint32_t vgpr);

/* Red of sample 0 as digits, '.' for 0, with a '|' after each row. */
const char *rig_picture(struct rig *rig);

#endif
