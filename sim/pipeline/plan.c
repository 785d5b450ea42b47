#include "sim/pipeline/plan.h"

#include "sim/pipeline/assembly.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/parameters.h"
#include "sim/pipeline/streamout.h"
#include "sim/pipeline/surface.h"

struct graphics_state default_graphics_state(uint32_t width, uint32_t height)
{
    struct graphics_state state = {
        .raster.viewport = {0, 0, (float)width, (float)height, 0, 1},
        .raster.scissor = {0, 0, width, height},
        .raster.line_width = 1,
        .multisample.sample_mask = UINT32_MAX,
    };
    for (uint32_t target = 0; target < MAX_COLOR_TARGETS; target++)
        state.blend[target].write_mask = 0xf;
    return state;
}

/* NaN gives 0. */
static int32_t pixel_within(double coordinate, uint32_t size)
{
    return coordinate > 0 ? (int32_t)MIN(coordinate, size) : 0;
}

static struct box pixels_within(const struct framebuffer *framebuffer, double x, double y,
                                double width, double height)
{
    return (struct box){pixel_within(MIN(x, x + width), framebuffer->width),
                        pixel_within(MIN(y, y + height), framebuffer->height),
                        pixel_within(ceil(MAX(x, x + width)), framebuffer->width) - 1,
                        pixel_within(ceil(MAX(y, y + height)), framebuffer->height) - 1};
}

struct box pixels_in_view(const struct framebuffer *framebuffer, struct viewport view,
                          struct rectangle scissor)
{
    return box_intersection(
        pixels_within(framebuffer, view.x, view.y, view.width, view.height),
        pixels_within(framebuffer, scissor.x, scissor.y, scissor.width, scissor.height));
}

static bool draws_lines(const struct gpu_draw *draw)
{
    const uint32_t vertices = topology_vertex_count(draw->topology);
    return vertices == 2 || (vertices == 3 && draw->state->raster.polygon_mode == POLYGON_LINE);
}

static struct geometry_plan plan_geometry(const struct gpu_draw *draw)
{
    const struct shader_registers *registers = &draw->vertex.shader->info.registers;
    const struct framebuffer *framebuffer = draw->framebuffer;
    const struct raster_state *raster = &draw->state->raster;
    const struct viewport *view = &raster->viewport;
    struct geometry_plan geometry = {
        .parameters = exported_parameters(registers),
        .clip_distances = register_get(registers, PA_CL_CLIP_DIST_ENA),
        .cull_distances = register_get(registers, PA_CL_CULL_DIST_ENA),
        .scale = {view->width / 2, view->height / 2, view->max_depth - view->min_depth},
        .offset = {view->x + view->width / 2, view->y + view->height / 2, view->min_depth},
        .pixels = pixels_in_view(framebuffer, *view, raster->scissor),
        .biases_depth = raster->depth_bias_constant != 0 || raster->depth_bias_slope != 0,
        .stipples = raster->stipple_factor && draws_lines(draw),
    };
    const uint32_t distances =
        geometry.clip_distances | geometry.cull_distances ? MAX_DISTANCES : 0;
    geometry.vertex_bytes =
        (uint32_t)(sizeof(struct vertex) + (4 * geometry.parameters + distances) * sizeof(float));

    const bool has_layer = register_get(registers, PA_CL_USE_VTX_RENDER_TARGET_INDX);
    const bool has_viewport = register_get(registers, PA_CL_USE_VTX_VIEWPORT_INDX);
    geometry.exports_route = has_layer || has_viewport;
    geometry.is_routed =
        (has_layer && framebuffer->layers > 1) || (has_viewport && draw->viewports);
    geometry.vertex_bytes += geometry.exports_route ? (uint32_t)sizeof(struct route) : 0;

    geometry.clip_planes = (uint32_t)low_bits(CLIP_USER) | geometry.clip_distances << CLIP_USER;
    if (raster->depth_clamp != raster->flips_depth_clip)
        geometry.clip_planes &= ~(1u << CLIP_NEAR | 1u << CLIP_FAR);
    return geometry;
}

#define SIXTEENTHS(x, y) {(x)*16, (y)*16},
/* clang-format off */
const struct sample_offset standard_sample_offsets[2 * MAX_SAMPLES] = {
    [1] = SIXTEENTHS(0, 0)
    [2] = SIXTEENTHS(4, 4) SIXTEENTHS(-4, -4)
    [4] = SIXTEENTHS(-2, -6) SIXTEENTHS(6, -2) SIXTEENTHS(-6, 2) SIXTEENTHS(2, 6)
    [8] = SIXTEENTHS(1, -3) SIXTEENTHS(-1, 3) SIXTEENTHS(5, 1) SIXTEENTHS(-3, -5)
          SIXTEENTHS(-5, 5) SIXTEENTHS(-7, -1) SIXTEENTHS(3, 7) SIXTEENTHS(7, -7)
};
/* clang-format on */

/* A Bresenham line covers whole pixels. */
static const struct sample_offset pixel_centres[MAX_SAMPLES];

static void plan_pixel_shader(struct draw_plan *plan, struct diag *diag)
{
    const struct shader_registers *registers = &plan->draw.fragment.shader->info.registers;
    const struct multisample_state *multisample = &plan->draw.state->multisample;
    struct pixel_plan *pixel = &plan->pixel;
    pixel->shades_per_sample = draw_shades_per_sample(&plan->draw) && pixel->samples > 1;
    FOR_EACH_BIT (input, registers->spi_ps_input_ena & low_bits(PS_INPUT_COUNT))
        pixel->input_vgprs[input] = (uint8_t)ps_input_vgpr(registers->spi_ps_input_addr, input);
    pixel->attributes = plan_attributes(registers, plan->geometry.parameters);

    /* With no format there is no export space, and so no way for the valid mask to travel. */
    const bool has_export_space =
        registers->spi_shader_col_format || registers->spi_shader_z_format;
    pixel->obeys_valid_mask = has_export_space && register_get(registers, DB_KILL_ENABLE);
    pixel->alpha_to_coverage =
        multisample->alpha_to_coverage && !register_get(registers, DB_ALPHA_TO_MASK_DISABLE);
    pixel->counts_before_shader = register_get(registers, DB_DEPTH_BEFORE_SHADER);
    pixel->exports_depth = register_get(registers, DB_Z_EXPORT_ENABLE);
    pixel->exports_stencil = register_get(registers, DB_STENCIL_TEST_VAL_EXPORT_ENABLE);
    pixel->exports_mask = register_get(registers, DB_MASK_EXPORT_ENABLE);

    /* Exports are packed, and CB_SHADER_MASK keeps the holes. */
    uint32_t slot = 0;
    for (uint32_t target = 0; target < MAX_COLOR_TARGETS; target++)
        if (nibble_at(registers->cb_shader_mask, target))
            plan_color(plan, diag, target, slot++);
}

/* Z_ORDER is a preference, which the depth unit overrules where it would change the result. */
static enum depth_order choose_depth_order(const struct draw_plan *plan)
{
    const struct depth_plan *depth = &plan->depth;
    const struct pixel_plan *pixel = &plan->pixel;
    if (!plan->draw.fragment.shader)
        return DEPTH_EARLY;
    const struct shader_registers *registers = &plan->draw.fragment.shader->info.registers;
    if (register_get(registers, DB_DEPTH_BEFORE_SHADER))
        return DEPTH_EARLY;
    if (register_get(registers, DB_Z_ORDER) == Z_ORDER_LATE || pixel->exports_depth ||
        pixel->exports_stencil)
        return DEPTH_LATE;

    const bool kills =
        register_get(registers, DB_KILL_ENABLE) || pixel->exports_mask || pixel->alpha_to_coverage;
    if (!kills || (!depth->writes && !depth->writes_stencil))
        return DEPTH_EARLY;

    /* What fails now fails for good, as long as writes move the stored values only one way. */
    const bool moves_one_way = (depth->compare & COMPARE_NOT_EQUAL) != COMPARE_NOT_EQUAL;
    return moves_one_way && !depth->writes_stencil && !depth->tests_bounds ? DEPTH_REJECT_THEN_LATE
                                                                           : DEPTH_LATE;
}

static void plan_depth_clamp(struct depth_plan *depth, const struct graphics_state *state)
{
    const struct viewport *viewport = &state->raster.viewport;
    float low = -INFINITY, high = INFINITY;
    if (state->raster.depth_clamp) {
        low = MIN(viewport->min_depth, viewport->max_depth);
        high = MAX(viewport->min_depth, viewport->max_depth);
    }
    if (depth->layout.depth_scale > 0 || state->depth.clamp_zero_one) {
        low = CLAMP(low, 0, 1);
        high = CLAMP(high, 0, 1);
    }
    depth->low = low;
    depth->high = high;
}

static float in_stored_units(const struct depth_layout *layout, float depth)
{
    return layout->depth_scale > 0 ? rintf(depth * layout->depth_scale) : depth;
}

static void plan_depth(struct draw_plan *plan, struct diag *diag)
{
    const struct graphics_state *state = plan->draw.state;
    const struct surface *surface = &plan->draw.framebuffer->depth_stencil;
    if (!surface->address)
        return;
    const struct depth_layout layout = depth_layout_of(diag, surface->format);
    const bool tests = state->depth.test && layout.depth_mask;
    struct depth_plan *depth = &plan->depth;
    *depth = (struct depth_plan){
        .view = view_surface(plan->gpu->config.memory, diag, surface,
                             framebuffer_size(plan->draw.framebuffer)),
        .layout = layout,
        .format = surface->format.data,
        .compare = tests ? state->depth.compare : COMPARE_ALWAYS,
        .writes = tests && state->depth.write,
        .tests_bounds = state->depth.bounds_test && layout.depth_mask,
        .tests_stencil = state->stencil.test && layout.has_stencil,
        .min_bound = in_stored_units(&layout, state->depth.min_bound),
        .max_bound = in_stored_units(&layout, state->depth.max_bound),
        .faces = {state->stencil.back, state->stencil.front},
    };
    depth->writes_stencil = depth->tests_stencil && stencil_state_writes(&state->stencil);
    plan_depth_clamp(depth, state);
    if (tests || depth->tests_bounds || depth->tests_stencil)
        depth->order = choose_depth_order(plan);
}

void plan_draw(struct draw_plan *plan, struct gpu *gpu, struct diag *diag,
               const struct gpu_draw *draw)
{
    const struct gpu_shader *vertex = draw->vertex.shader, *fragment = draw->fragment.shader;
    const uint32_t samples = draw->framebuffer->samples;
    check_surface_size(diag, framebuffer_size(draw->framebuffer));
    plan->draw = *draw;
    plan->gpu = gpu;
    plan->serial = ++gpu->draws_planned;
    plan->keeps_order =
        draw->reads_framebuffer || vertex->writes_memory || (fragment && fragment->writes_memory);
    plan->keeps_order |= vertex->uses_attribute_ring && !attribute_ring_serves_all_threads(gpu);
    plan->keeps_order |= draw_streams_out(draw);
    plan->geometry = plan_geometry(draw);
    plan->keeps_order |= plan->geometry.stipples && topology_is_line_strip(draw->topology);
    plan->depth = (struct depth_plan){0};
    memset(&plan->pixel, 0, offsetof(struct pixel_plan, colors));
    plan->pixel.samples = samples;
    plan->pixel.sample_offsets =
        draw->state->raster.line_mode == LINES_BRESENHAM && draws_lines(draw)
            ? pixel_centres
            : &standard_sample_offsets[samples];
    plan->pixel.enabled_samples = bit_field(draw->state->multisample.sample_mask, 0, samples);
    plan->pixel.covers_simply =
        samples == 1 && plan->pixel.enabled_samples && !plan->geometry.stipples;
    if (fragment)
        plan_pixel_shader(plan, diag);
    plan_depth(plan, diag);
}
