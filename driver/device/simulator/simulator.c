/* Sets the GPU up for a scene, and turns the scene's commands into the GPU's. */
#include "driver/device/simulator/simulator.h"

#include "base/bits.h"

/* A merged scalar load may run this far past the last push constant that a shader uses. */
enum { PUSH_TABLE_BYTES = MAX_PUSH_CONSTANT_BYTES + 64 };

struct simulator *simulator_of(struct engine *engine)
{
    return engine->calls->draw == simulator_calls.draw ? (struct simulator *)engine : NULL;
}

static void require(struct simulator *simulator, bool succeeded)
{
    if (succeeded)
        return;
    const struct wave_id *wave = simulator->gpu ? gpu_fault_of(simulator->gpu) : NULL;
    if (wave)
        simulator->engine.failed_draw = wave->command;
    diag_rethrow(simulator->engine.arena->diag);
}

static struct surface surface_of(const struct simulator *simulator,
                                 const struct attachment *attachment)
{
    const struct scene_buffer *image = attachment->buffer;
    if (!image)
        return (struct surface){0};
    const struct image_level level = image_level_of(&image->layout, attachment->level);
    struct surface surface = {
        .address = simulator->buffers[image->index].address +
                   image_texel_offset(&image->layout, &level, 0, 0, attachment->layer, 0),
        .row_pitch = level.row_pitch,
        .sample_pitch = level.sample_pitch,
        .format = image->type.format.texel,
    };
    memcpy(surface.swizzle, image->type.format.swizzle, sizeof surface.swizzle);
    return surface;
}

static void load_stage(struct simulator *simulator, struct loaded_stage *stage)
{
    const struct gcn_shader *code = stage->code;
    const struct gpu_span block = gpu_memory_add_code(
        &simulator->memory, simulator->engine.arena->diag, code->words, code->word_count);
    require(simulator, block.data);
    const struct gpu_shader_info info = {
        .stage = code->stage,
        .address = (uint64_t)code->abi.address_high << 32 | block.address,
        .code_bytes = code->code_words * (uint32_t)sizeof(uint32_t),
        .registers = stage->registers,
        .name = stage->input->shader->name,
        .source_name = code->source_name,
        .lines = code->lines.items,
        .line_count = code->lines.count,
        .tag = stage,
    };
    stage->shader = gpu_load_shader(simulator->gpu, simulator->engine.arena->diag, &info);
    if (!stage->shader)
        diag_prefix(simulator->engine.arena->diag, "%s:%u: ", simulator->engine.scene->path,
                    stage->input->shader->line);
    require(simulator, stage->shader);
    write_descriptor_sets(simulator, stage);
}

static bool is_attached(const struct scene_pipeline *pipeline, const struct scene_buffer *buffer)
{
    bool attached = buffer == pipeline->depth_stencil.buffer;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        attached |= buffer == pipeline->colors[i].buffer;
    return buffer && attached;
}

/* An input attachment does not count, since it gives a shader its own pixel alone. */
static bool reads_framebuffer(const struct scene_pipeline *pipeline)
{
    FOR_EACH (binding, pipeline->bindings)
        FOR_EACH (element, binding->elements)
            if (binding->kind != BINDING_INPUT_ATTACHMENT && is_attached(pipeline, element->buffer))
                return true;
    return false;
}

/* Returns how much scratch memory it needs. */
static uint64_t load_pipeline(struct simulator *simulator, const struct scene_pipeline *pipeline)
{
    struct loaded_pipeline *loaded = &simulator->pipelines[pipeline->index];
    loaded->state = pipeline->state;
    loaded->reads_framebuffer = reads_framebuffer(pipeline);
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        loaded->state.framebuffer.colors[i] = surface_of(simulator, &pipeline->colors[i]);
    loaded->state.framebuffer.depth_stencil = surface_of(simulator, &pipeline->depth_stencil);

    uint64_t scratch_bytes = 0;
    for (struct loaded_stage *stage = loaded->stages; stage < loaded->stages + STAGE_COUNT;
         stage++) {
        if (!stage->code)
            continue;
        load_stage(simulator, stage);
        loaded->state.multisample.shades_per_sample |= stage->code->abi.shades_per_sample;
        scratch_bytes = MAX(scratch_bytes, gpu_scratch_bytes(simulator->gpu, &stage->registers));
    }
    return scratch_bytes;
}

static void make_scratch(struct simulator *simulator, uint64_t bytes)
{
    uint32_t words[BUFFER_DESCRIPTOR_WORDS] = {0};
    if (bytes) {
        simulator->scratch_address = allocate_block(simulator, bytes).address;
        const struct buffer_descriptor scratch =
            scratch_buffer_descriptor(simulator->scratch_address);
        buffer_descriptor_pack(simulator->engine.options->target, &scratch, words);
    }
    /* PAL's table has the graphics descriptor first, then the compute one. */
    simulator->scratch_table = allocate_table(simulator, 2 * sizeof words);
    memcpy(simulator->scratch_table.data, words, sizeof words);
    memcpy(simulator->scratch_table.data + sizeof words, words, sizeof words);
}

static void start_clock(struct simulator *simulator)
{
    const struct options *options = simulator->engine.options;
    struct diag *diag = simulator->engine.arena->diag;
    const struct timing_model model = timing_model_for(diag, options);
    simulator->clock = cycle_engine_create(&model, diag);
    require(simulator, simulator->clock);
    cycle_engine_report_progress(simulator->clock, options->progress, options->progress_context);
    simulator->hooks.scheduler = cycle_engine_scheduler(simulator->clock);
    gpu_set_hooks(simulator->gpu, &simulator->hooks);
}

static void start(struct engine *engine)
{
    struct simulator *simulator = (struct simulator *)engine;
    const struct scene *scene = engine->scene;
    const struct options *options = engine->options;
    struct arena *arena = engine->arena;
    check_requirements(arena->diag, scene);
    simulator->pipelines = NEW_ARRAY(arena, struct loaded_pipeline, scene->pipelines.count);
    const bool interprets = options->engine == ENGINE_SPIRV;
    (interprets ? interpret_pipelines : compile_pipelines)(simulator);

    const struct gpu_config config = {
        .target = options->target,
        .memory = &simulator->memory,
        .threads = interprets ? 1 : options->threads,
        .simd_path = options->simd_path,
        .max_instructions = options->instruction_budget,
    };
    simulator->gpu = gpu_create(&config, arena->diag);
    require(simulator, simulator->gpu);
    if (options->engine == ENGINE_CYCLE)
        start_clock(simulator);

    /* Any buffer can be push constants, or end in three channels that are fetched as four. */
    simulator->buffers = NEW_ARRAY(arena, struct gpu_span, scene->buffers.count);
    FOR_EACH (buffer, scene->buffers)
        simulator->buffers[(*buffer)->index] =
            allocate_block(simulator, MAX((*buffer)->size + MAX_TEXEL_BYTES, PUSH_TABLE_BYTES));
    simulator->linear_copies = NEW_ARRAY(arena, struct gpu_span, scene->buffers.count);
    simulator->zeros = allocate_table(simulator, PUSH_TABLE_BYTES).address;

    uint64_t scratch_bytes = 0;
    FOR_EACH (pipeline, scene->pipelines) {
        const uint64_t needed = load_pipeline(simulator, *pipeline);
        scratch_bytes = MAX(scratch_bytes, needed);
    }
    simulator->vertex_tables = NEW_ARRAY(arena, uint32_t, scene->commands.count);
    for (uint32_t i = 0; i < scene->commands.count; i++)
        if (scene->commands.items[i].kind == COMMAND_DRAW)
            simulator->vertex_tables[i] = write_vertex_table(simulator, &scene->commands.items[i]);
    make_scratch(simulator, scratch_bytes);
}

static void stop(struct engine *engine)
{
    struct simulator *simulator = (struct simulator *)engine;
    if (simulator->gpu)
        gpu_destroy(simulator->gpu);
    cycle_engine_destroy(simulator->clock);
    gpu_memory_release(&simulator->memory);
}

static void rewind_run(struct engine *engine)
{
    struct simulator *simulator = (struct simulator *)engine;
    simulator->early_rejects = 0;
    if (simulator->clock)
        cycle_engine_restart(simulator->clock, engine->arena->diag);
}

/* Each of Amber's clears and draws is a render pass, which ends by resolving. */
static void resolve(struct simulator *simulator, const struct scene_pipeline *pipeline)
{
    const struct framebuffer *framebuffer =
        &simulator->pipelines[pipeline->index].state.framebuffer;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        if (!pipeline->resolves[i].buffer)
            continue;
        const struct gpu_resolve job = {
            framebuffer->colors[i], surface_of(simulator, &pipeline->resolves[i]),
            framebuffer->width, framebuffer->height, framebuffer->samples};
        require(simulator, gpu_resolve(simulator->gpu, simulator->engine.arena->diag, &job));
    }
}

static void clear(struct engine *engine, const struct scene_pipeline *pipeline,
                  const struct clear_values *values)
{
    struct simulator *simulator = (struct simulator *)engine;
    const struct scene_buffer *depth_stencil = pipeline->depth_stencil.buffer;
    struct gpu_clear job = {
        .framebuffer = simulator->pipelines[pipeline->index].state.framebuffer,
        .clears_depth = depth_stencil && depth_stencil->type.format.has_depth,
        .clears_stencil = depth_stencil && depth_stencil->type.format.has_stencil,
        .depth = values->depth,
        .stencil = values->stencil,
    };
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        if (pipeline->colors[i].buffer) {
            job.color_targets |= 1u << i;
            clear_color_bits(values, pipeline->colors[i].buffer, job.colors[i]);
        }
    }
    require(simulator, gpu_clear(simulator->gpu, engine->arena->diag, &job));
    resolve(simulator, pipeline);
}

static void announce(const struct simulator *simulator, const struct scene_command *command)
{
    if (simulator->before_launch)
        simulator->before_launch(simulator->launch_context, command);
}

static const struct loaded_pipeline *ready_pipeline(struct simulator *simulator,
                                                    const struct scene_pipeline *pipeline)
{
    const struct loaded_pipeline *loaded = &simulator->pipelines[pipeline->index];
    if (loaded->reads_linear_copies) {
        require(simulator, gpu_finish(simulator->gpu, simulator->engine.arena->diag));
        refresh_linear_copies(simulator, pipeline);
    }
    return loaded;
}

static void draw(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    struct simulator *simulator = (struct simulator *)engine;
    const struct scene_pipeline *pipeline = command->pipeline;
    const struct loaded_pipeline *loaded = ready_pipeline(simulator, pipeline);
    struct gpu_draw job = {
        .id = number,
        .vertex = bind_stage(simulator, &loaded->stages[STAGE_VERTEX], command),
        .fragment = bind_stage(simulator, &loaded->stages[STAGE_FRAGMENT], command),
        .state = &loaded->state,
        .reads_framebuffer = loaded->reads_framebuffer,
        .topology = command->draw.topology,
        .count = command->draw.count,
        .instances = command->draw.instances,
        .first_vertex = command->draw.first_vertex,
    };
    if (command->draw.indexed) {
        job.index_bytes = pipeline->indices->type.fields.items[0].bytes;
        job.index_address = simulator->buffers[pipeline->indices->index].address;
        job.primitive_restart = pipeline->primitive_restart;
    }
    announce(simulator, command);
    require(simulator, gpu_draw(simulator->gpu, engine->arena->diag, &job));
    resolve(simulator, pipeline);
}

static void dispatch(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    struct simulator *simulator = (struct simulator *)engine;
    const struct loaded_pipeline *loaded = ready_pipeline(simulator, command->pipeline);
    struct gpu_dispatch job = {
        .id = number, .compute = bind_stage(simulator, &loaded->stages[STAGE_COMPUTE], command)};
    memcpy(job.workgroups, command->workgroups, sizeof job.workgroups);
    announce(simulator, command);
    require(simulator, gpu_dispatch(simulator->gpu, engine->arena->diag, &job));
}

static void finish(struct engine *engine, struct gcnsim_statistics *statistics)
{
    struct simulator *simulator = (struct simulator *)engine;
    const bool finished = gpu_finish(simulator->gpu, engine->arena->diag);
    statistics->wave_instructions += gpu_counters_of(simulator->gpu).wave_instructions;
    simulator->early_rejects += gpu_counters_of(simulator->gpu).early_rejects;
    if (simulator->clock)
        statistics->cycles = cycle_engine_totals(simulator->clock).cycles;
    gpu_reset_counters(simulator->gpu);
    require(simulator, finished);
}

static uint8_t *contents(struct engine *engine, const struct scene_buffer *buffer)
{
    return ((struct simulator *)engine)->buffers[buffer->index].data;
}

const struct engine_calls simulator_calls = {
    .size = sizeof(struct simulator),
    .start = start,
    .stop = stop,
    .rewind = rewind_run,
    .clear = clear,
    .draw = draw,
    .dispatch = dispatch,
    .finish = finish,
    .contents = contents,
};
