#include "tests/support/rig.h"

#include <math.h>

#include "base/text.h"

#define S_ENDPGM UINT32_C(0xbf810000)

static void export_lane(struct wave *wave, uint32_t target, uint32_t lane, const float values[4])
{
    struct wave_export *export = &wave->exports.targets[target];
    if (!(wave->exports.written >> target & 1))
        export->lanes = 0;
    wave->exports.written |= UINT64_C(1) << target;
    export->lanes |= UINT64_C(1) << lane;
    export->enable = 0xf;
    export->compressed = false;
    for (uint32_t channel = 0; channel < 4; channel++)
        export->values[channel][lane] = float_bits(values[channel]);
}

static void shade_vertex(const struct rig *rig, struct wave *wave, uint32_t lane)
{
    const struct rig_vertex *vertex = &rig->vertices[wave->state.vgpr[0][lane]];
    export_lane(wave, GCN_EXP_POS0, lane, vertex->position);
    export_lane(wave, GCN_EXP_POS0 + 1, lane, vertex->distances);
    export_lane(wave, GCN_EXP_PARAM0, lane, vertex->color);
}

uint32_t rig_input(const struct rig_lane *lane, enum ps_input input, uint32_t vgpr)
{
    const uint32_t first =
        ps_input_vgpr(lane->launch->shader->info.registers.spi_ps_input_addr, input);
    return lane->wave->state.vgpr[first + vgpr][lane->lane];
}

static void shade_pixel(const struct rig *rig, const struct launch *launch, struct wave *wave,
                        uint32_t index)
{
    const uint32_t starts =
        bit_field(wave->state.sgpr[launch->shader->sgprs.primitive_mask], 16, 15);
    const uint32_t primitive = count_bits(starts & low_bits(index / 4));
    struct rig_lane lane = {launch, wave, index, .killed = false};
    lane.parameter = (const float(*)[4])(wave->lds + primitive * WAVE_PARAMETER_BYTES);
    lane.x = rig_input(&lane, PS_INPUT_POS_FIXED_PT, 0) & 0xffff;
    lane.y = rig_input(&lane, PS_INPUT_POS_FIXED_PT, 0) >> 16;

    /* The first pair that is enabled. */
    const enum ps_input pair = lowest_bit(launch->shader->info.registers.spi_ps_input_ena);
    const float i = float_from_bits(rig_input(&lane, pair, 0));
    const float j = float_from_bits(rig_input(&lane, pair, 1));
    for (uint32_t channel = 0; channel < 4; channel++)
        lane.color[channel] = lane.parameter[0][channel] + lane.parameter[1][channel] * i +
                              lane.parameter[2][channel] * j;
    if (rig->shade)
        rig->shade(&lane, rig->context);
    if (lane.killed)
        return;
    wave->exports.valid_lanes |= UINT64_C(1) << index;
    export_lane(wave, GCN_EXP_MRT0, index, lane.color);
    export_lane(wave, GCN_EXP_MRT0 + 1, index, lane.second_color);
    export_lane(wave, GCN_EXP_MRTZ, index, lane.z_export);
}

static void run_wave(void *context, const struct launch *launch, struct wave *wave, uint64_t limit)
{
    (void)limit;
    wave->exports.valid_lanes = 0;
    FOR_EACH_BIT (lane, wave_exec(wave)) {
        if (launch->id.stage == STAGE_VERTEX)
            shade_vertex(context, wave, lane);
        else
            shade_pixel(context, launch, wave, lane);
    }
    wave->exports.done = wave->exports.has_valid_mask = true;
    wave->state.status = WAVE_ENDED;
}

static void require(struct rig *rig, bool succeeded)
{
    if (!succeeded)
        diag_rethrow(rig->arena->diag);
}

struct surface rig_surface(struct rig *rig, enum data_format data, enum number_format number)
{
    const struct framebuffer *framebuffer = &rig->framebuffer;
    const uint64_t row = (uint64_t)framebuffer->width * format_layout_of(data)->bytes;
    const uint64_t plane = row * framebuffer->height;
    const struct gpu_span span =
        gpu_memory_allocate(&rig->memory, rig->arena->diag, plane * framebuffer->samples);
    return (struct surface){span.address, row, plane, {data, number}, SWIZZLE_IDENTITY};
}

static void add_depth(struct rig *rig, enum data_format format)
{
    const bool is_float = format == DATA_FORMAT_32 || format == DATA_FORMAT_X24_8_32;
    rig->framebuffer.depth_stencil =
        rig_surface(rig, format, is_float ? NUMBER_FORMAT_FLOAT : NUMBER_FORMAT_UNORM);
    rig->state.depth = (struct depth_state){true, true, .compare = COMPARE_LESS};
    rig_clear_depth_stencil(rig, 1, 0);
}

struct rig *rig_create(struct arena *arena, struct rig_options options)
{
    struct rig *rig = NEW(arena, struct rig);
    rig->arena = arena;
    const struct gpu_config config = {gcn_target_named(options.target ? options.target : "gfx900"),
                                      &rig->memory, MAX(options.threads, 1),
                                      .simd_path = options.portable ? SIMD_PATH_PORTABLE
                                                                    : fastest_simd_path()};
    rig->gpu = gpu_create(&config, arena->diag);
    require(rig, rig->gpu);
    rig->hooks = (struct gpu_hooks){.runner = {run_wave, rig, .is_thread_safe = true}};

    rig->framebuffer =
        (struct framebuffer){options.width, options.height, .samples = MAX(options.samples, 1)};
    rig->state = default_graphics_state(options.width, options.height);
    rig->draw =
        (struct gpu_draw){.framebuffer = &rig->framebuffer, .state = &rig->state, .instances = 1};
    rig->framebuffer.colors[0] = rig_surface(rig, DATA_FORMAT_32_32_32_32, NUMBER_FORMAT_FLOAT);
    if (options.depth)
        add_depth(rig, options.depth);

    struct shader_registers *pixel = &rig->pixel_registers;
    pixel->spi_ps_input_addr = 0xffff;
    pixel->spi_ps_input_ena = 1 << PS_INPUT_PERSP_CENTER | 1 << PS_INPUT_POS_FIXED_PT;
    pixel->spi_shader_col_format = EXPORT_FORMAT_32_ABGR;
    pixel->cb_shader_mask = 0xf;
    register_set(pixel, PS_IN_NUM_INTERP, 1);
    register_set(pixel, DB_Z_ORDER, Z_ORDER_EARLY_THEN_LATE);
    return rig;
}

void rig_destroy(struct rig *rig)
{
    gpu_destroy(rig->gpu);
    gpu_memory_release(&rig->memory);
}

void *rig_texel(struct rig *rig, const struct surface *surface, uint32_t x, uint32_t y,
                uint32_t sample)
{
    const uint64_t bytes = format_layout_of(surface->format.data)->bytes;
    return gpu_memory_translate(&rig->memory,
                                surface->address + sample * surface->sample_pitch +
                                    y * surface->row_pitch + x * bytes,
                                bytes);
}

float *rig_color(struct rig *rig, uint32_t x, uint32_t y, uint32_t sample)
{
    return rig_texel(rig, &rig->framebuffer.colors[0], x, y, sample);
}

void rig_clear_depth_stencil(struct rig *rig, float depth, uint8_t stencil)
{
    const struct gpu_clear clear = {rig->framebuffer, .clears_depth = true, .clears_stencil = true,
                                    .depth = depth, .stencil = stencil};
    require(rig, gpu_clear(rig->gpu, rig->arena->diag, &clear));
}

void rig_accumulate(struct rig *rig)
{
    const struct blend_equation add = {BLEND_ONE, BLEND_ONE, BLEND_ADD};
    rig->state.blend[0] = (struct blend_state){true, add, add, 0xf};
}

struct rig_vertex rig_at(const struct rig *rig, float x, float y, float z)
{
    const struct framebuffer *framebuffer = &rig->framebuffer;
    return (struct rig_vertex){
        {2 * x / (float)framebuffer->width - 1, 2 * y / (float)framebuffer->height - 1, z, 1},
        .color = {1, 1, 1, 1}};
}

static const struct gpu_shader *load(struct rig *rig, enum shader_stage stage,
                                     const struct shader_registers *registers)
{
    const uint32_t code = S_ENDPGM;
    const struct gpu_span span = gpu_memory_allocate(&rig->memory, rig->arena->diag, sizeof code);
    memcpy(span.data, &code, sizeof code);
    const struct gpu_shader_info info = {stage, span.address, sizeof code, .registers = *registers};
    const struct gpu_shader *shader = gpu_load_shader(rig->gpu, rig->arena->diag, &info);
    require(rig, shader);
    return shader;
}

void rig_draw(struct rig *rig, enum topology topology, const struct rig_vertex *vertices,
              uint32_t count)
{
    rig->vertices = vertices;
    rig->draw.vertex.shader = load(rig, STAGE_VERTEX, &rig->vertex_registers);
    rig->draw.fragment.shader = load(rig, STAGE_FRAGMENT, &rig->pixel_registers);
    rig->draw.topology = topology;
    rig->draw.count = count;
    gpu_set_hooks(rig->gpu, &rig->hooks);
    require(rig, gpu_draw(rig->gpu, rig->arena->diag, &rig->draw) &&
                     gpu_finish(rig->gpu, rig->arena->diag));
    rig->draw.id++;
}

void rig_cover(struct rig *rig, float z, const float color[4])
{
    struct rig_vertex vertices[] = {
        {.position = {-1, -1, z, 1}}, {.position = {-1, 3, z, 1}}, {.position = {3, -1, z, 1}}};
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++)
        memcpy(vertices[i].color, color, sizeof vertices[i].color);
    rig_draw(rig, TOPOLOGY_TRIANGLE_LIST, vertices, COUNT_OF(vertices));
}

const char *rig_picture(struct rig *rig)
{
    struct text text = {.arena = rig->arena};
    for (uint32_t y = 0; y < rig->framebuffer.height; y++) {
        for (uint32_t x = 0; x < rig->framebuffer.width; x++) {
            const long red = lrintf(rig_color(rig, x, y, 0)[0]);
            text_printf(&text, red ? "%ld" : ".", red);
        }
        text_append(&text, "|");
    }
    return text_string(&text);
}
