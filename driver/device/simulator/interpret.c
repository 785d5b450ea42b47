/* Puts the reference interpreter into the simulator, and tells it of the writes that it cannot see:
 * clears, resolves and those of the host. */
#include "driver/device/simulator/interpret.h"

#include "driver/device/simulator/simulator.h"

struct reference *reference_of(struct engine *engine)
{
    return engine->calls == &interpreter_calls ? ((struct simulator *)engine)->reference : NULL;
}

static uint64_t address_of(const struct engine *engine, const struct scene_buffer *buffer)
{
    return ((const struct simulator *)engine)->buffers[buffer->index].address;
}

const struct undefined *undefined_in_buffer(struct engine *engine,
                                            const struct scene_buffer *buffer, uint64_t offset,
                                            uint64_t size)
{
    const struct reference *reference = reference_of(engine);
    return reference ? reference_undefined_at(reference, address_of(engine, buffer) + offset, size)
                     : NULL;
}

struct gcnsim_mismatch undefined_warning(struct engine *engine, struct arena *arena,
                                         const struct scene_buffer *buffer)
{
    const struct undefined *cause = undefined_in_buffer(engine, buffer, 0, buffer->size);
    if (!cause || !buffer->name)
        return (struct gcnsim_mismatch){0};
    const uint32_t step = buffer->is_image ? buffer->layout.texel_bytes : sizeof(uint32_t);
    uint32_t count = 0, first = 0;
    for (uint32_t at = 0; at < buffer->size; at += step)
        if (undefined_in_buffer(engine, buffer, at, step) && count++ == 0)
            first = at;

    struct gcnsim_mismatch warning = {
        .line = buffer->line, .is_warning = true, .buffer = buffer->name};
    const char *place = arena_printf(arena, "byte %u", first);
    if (buffer->is_image && first / step / buffer->layout.width < buffer->layout.height) {
        warning.has_pixel = true;
        warning.x = first / step % buffer->layout.width;
        warning.y = first / step / buffer->layout.width;
        place = arena_printf(arena, "pixel %u,%u", warning.x, warning.y);
    }
    warning.message = arena_printf(arena, "%s has %u undefined %s%s, the first at %s: %s",
                                   buffer->name, count, buffer->is_image ? "texel" : "word",
                                   count == 1 ? "" : "s", place, undefined_text(arena, cause));
    return warning;
}

static const struct gcn_shader *load(struct simulator *simulator,
                                     const struct scene_pipeline *pipeline,
                                     const struct stage_input *input)
{
    struct arena *arena = simulator->engine.arena;
    if (input->shader->is_gcn)
        diag_throw(arena->diag, STATUS_UNSUPPORTED,
                   "shader '%s' is machine code, which --engine spirv cannot run",
                   input->shader->name);
    const struct spirv_binary *spirv = &input->source.spirv;
    struct reference_source source = {
        .words = spirv->words,
        .word_count = spirv->word_count,
        .stage = spirv->stage,
        .entry_point = spirv->entry_point,
        .name = input->shader->name,
        .source_name = spirv->source_name,
        .kill_demotes = simulator->engine.options->kill_demotes,
    };
    FOR_EACH (constant, input->source.specialisations)
        PUSH(arena, source.specialisations,
             (struct reference_constant){constant->id, constant->value});
    FOR_EACH (attribute, pipeline->attributes)
        source.instance_rate_inputs |= (uint32_t)attribute->per_instance << attribute->location;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        if (pipeline->colors[i].buffer)
            source.color_formats[i] = pipeline->colors[i].buffer->type.format.texel;
    return reference_load(simulator->reference, &source);
}

void interpret_pipelines(struct simulator *simulator)
{
    const struct engine *engine = &simulator->engine;
    simulator->reference = reference_create(engine->arena, engine->options->target,
                                            &simulator->memory, engine->options->simd_path);
    simulator->hooks = reference_hooks(simulator->reference);
    FOR_EACH (pipeline, engine->scene->pipelines) {
        for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
            const struct stage_input *input = &engine->sources[(*pipeline)->index].stages[stage];
            if (!input->shader)
                continue;
            const struct gcn_shader *code = load(simulator, *pipeline, input);
            simulator->pipelines[(*pipeline)->index].stages[stage] = (struct loaded_stage){
                .pipeline = *pipeline, .input = input, .code = code, .registers = code->registers};
        }
    }
}

static void start(struct engine *engine)
{
    simulator_calls.start(engine);
    struct simulator *simulator = (struct simulator *)engine;
    gpu_set_hooks(simulator->gpu, &simulator->hooks);
}

static void stop(struct engine *engine)
{
    simulator_calls.stop(engine);
}

static void rewind_run(struct engine *engine)
{
    simulator_calls.rewind(engine);
    reference_rewind(reference_of(engine));
}

/* The bytes of one sample of a row of an attachment start here. */
static uint64_t row_address(const struct engine *engine, const struct attachment *attachment,
                            uint32_t y, uint32_t sample)
{
    const struct image_layout *layout = &attachment->buffer->layout;
    const struct image_level level = image_level_of(layout, attachment->level);
    return address_of(engine, attachment->buffer) +
           image_texel_offset(layout, &level, 0, y, attachment->layer, sample);
}

static void make_defined(struct engine *engine, const struct framebuffer *framebuffer,
                         const struct attachment *attachment)
{
    const struct scene_buffer *image = attachment->buffer;
    for (uint32_t sample = 0; image && sample < image->layout.samples; sample++)
        for (uint32_t y = 0; y < framebuffer->height; y++)
            reference_set_undefined(reference_of(engine),
                                    row_address(engine, attachment, y, sample),
                                    (uint64_t)framebuffer->width * image->layout.texel_bytes, NULL);
}

static void resolve_row(struct engine *engine, const struct scene_pipeline *pipeline,
                        uint32_t target, uint32_t y, uint32_t sample)
{
    struct reference *reference = reference_of(engine);
    const struct attachment *from = &pipeline->colors[target], *to = &pipeline->resolves[target];
    const uint64_t source = row_address(engine, from, y, sample);
    const uint64_t destination = row_address(engine, to, y, 0);
    const uint64_t from_bytes = from->buffer->layout.texel_bytes;
    const uint64_t to_bytes = to->buffer->layout.texel_bytes;
    for (uint32_t x = 0; x < pipeline->state.framebuffer.width; x++) {
        const struct undefined *cause =
            reference_undefined_at(reference, source + x * from_bytes, from_bytes);
        if (cause)
            reference_set_undefined(reference, destination + x * to_bytes, to_bytes, cause);
    }
}

static void follow_resolves(struct engine *engine, const struct scene_pipeline *pipeline)
{
    const struct framebuffer *framebuffer = &pipeline->state.framebuffer;
    for (uint32_t target = 0; target < MAX_COLOR_TARGETS; target++) {
        if (!pipeline->resolves[target].buffer)
            continue;
        make_defined(engine, framebuffer, &pipeline->resolves[target]);
        for (uint32_t sample = 0; sample < framebuffer->samples; sample++)
            for (uint32_t y = 0; y < framebuffer->height; y++)
                resolve_row(engine, pipeline, target, y, sample);
    }
}

static void clear(struct engine *engine, const struct scene_pipeline *pipeline,
                  const struct clear_values *values)
{
    simulator_calls.clear(engine, pipeline, values);
    for (uint32_t target = 0; target < MAX_COLOR_TARGETS; target++)
        make_defined(engine, &pipeline->state.framebuffer, &pipeline->colors[target]);
    make_defined(engine, &pipeline->state.framebuffer, &pipeline->depth_stencil);
    follow_resolves(engine, pipeline);
}

/* Under hooks, a draw has run by the time it has been queued. */
static void draw(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    simulator_calls.draw(engine, command, number);
    follow_resolves(engine, command->pipeline);
}

static void dispatch(struct engine *engine, const struct scene_command *command, uint32_t number)
{
    simulator_calls.dispatch(engine, command, number);
}

static void finish(struct engine *engine, struct gcnsim_statistics *statistics)
{
    simulator_calls.finish(engine, statistics);
}

static uint8_t *contents(struct engine *engine, const struct scene_buffer *buffer)
{
    return simulator_calls.contents(engine, buffer);
}

static void discard(struct engine *engine, const struct scene_buffer *buffer)
{
    reference_set_undefined(reference_of(engine), address_of(engine, buffer), buffer->size, NULL);
}

static void derived(struct engine *engine, const struct scene_buffer *from,
                    const struct scene_buffer *to)
{
    struct reference *reference = reference_of(engine);
    const uint64_t start = address_of(engine, to);
    const struct undefined *cause = undefined_in_buffer(engine, from, 0, from->size);
    if (from == to) {
        const uint64_t first_level =
            to->layout.levels > 1 ? image_level_of(&to->layout, 1).offset : to->size;
        reference_set_undefined(reference, start + first_level, to->size - first_level,
                                undefined_in_buffer(engine, from, 0, first_level));
        return;
    }
    discard(engine, to);
    for (uint32_t at = 0; cause && at < to->size; at++)
        reference_set_undefined(reference, start + at, 1, undefined_in_buffer(engine, from, at, 1));
}

const struct engine_calls interpreter_calls = {
    .size = sizeof(struct simulator),
    .start = start,
    .stop = stop,
    .rewind = rewind_run,
    .clear = clear,
    .draw = draw,
    .dispatch = dispatch,
    .finish = finish,
    .contents = contents,
    .discard = discard,
    .derived = derived,
};
