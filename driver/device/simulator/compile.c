/* Machine code for each pipeline: our compiler's, or the code that the user supplied. Pipelines
 * that differ only in state the compiler is not told of share one compile. */
#include <string.h>

#include "base/map.h"
#include "compiler/compiler.h"
#include "compiler/select/epilogue.h"
#include "compiler/source/words.h"
#include "driver/device/foreign/foreign.h"
#include "driver/device/simulator/simulator.h"

static bool reads_source_alpha(enum blend_factor factor)
{
    return factor == BLEND_SRC_ALPHA || factor == BLEND_ONE_MINUS_SRC_ALPHA ||
           factor == BLEND_SRC_ALPHA_SATURATE || factor >= BLEND_SRC1_ALPHA;
}

/* Padding is zeroed too, for the sake of the cache's key. */
static void describe_state(const struct scene_pipeline *pipeline, struct pipeline_state *state)
{
    memset(state, 0, sizeof *state);
    if (pipeline->is_compute)
        return;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++) {
        const struct blend_state *blend = &pipeline->state.blend[i];
        if (!pipeline->colors[i].buffer)
            continue;
        state->color_targets[i].format = pipeline->colors[i].buffer->type.format.texel;
        const enum blend_factor factors[] = {blend->color.source, blend->color.destination,
                                             blend->alpha.source, blend->alpha.destination};
        for (size_t j = 0; blend->enable && j < COUNT_OF(factors); j++) {
            state->color_targets[i].blend_reads_alpha |= reads_source_alpha(factors[j]);
            state->dual_source_blend |= factors[j] >= BLEND_SRC1_COLOR;
        }
    }
    state->alpha_to_coverage = pipeline->state.multisample.alpha_to_coverage;
    state->samples = pipeline->state.framebuffer.samples;
    state->sample_shading = pipeline->state.multisample.shades_per_sample;
    state->last_vertex_provokes = pipeline->state.raster.last_vertex_provokes;
    state->draws_points = pipeline->draws_points;
    state->draws_lines = pipeline->draws_lines;
    FOR_EACH (attribute, pipeline->attributes)
        state->instance_rate_inputs |= (uint32_t)attribute->per_instance << attribute->location;
}

/* The code for barycentrics and per-vertex inputs depends on which vertex provokes, and the last
 * one is another for each kind of primitive. */
static void require_one_provoking_vertex(const struct engine *engine,
                                         const struct scene_pipeline *pipeline)
{
    const struct spirv_binary *module =
        &engine->sources[pipeline->index].stages[STAGE_FRAGMENT].source.spirv;
    const uint32_t kinds =
        (uint32_t)pipeline->draws_points + pipeline->draws_lines + pipeline->draws_triangles;
    if (!module->words || kinds < 2 || !pipeline->state.raster.last_vertex_provokes)
        return;
    FOR_EACH_SPIRV (inst, module->words, module->word_count) {
        if (spirv_opcode(inst) == SpvOpCapability && inst[1] == SpvCapabilityFragmentBarycentricKHR)
            diag_throw(engine->arena->diag, STATUS_UNSUPPORTED,
                       "%s:%u: barycentrics with PROVOKING_VERTEX last are not supported in a "
                       "pipeline that draws more than one of points, lines and triangles; derive a "
                       "pipeline for each",
                       engine->scene->path, pipeline->line);
    }
}

static const struct compiled_pipeline *
compile_once(struct engine *engine, struct map *cache, const struct scene_pipeline *pipeline,
             const struct gcn_shader *const foreign[STAGE_COUNT])
{
    struct arena *arena = engine->arena;
    struct pipeline_state state;
    describe_state(pipeline, &state);
    if (engine->options->uses_epilogues) {
        state.color_targets_unknown = true;
        state.alpha_to_coverage = false;
        memset(state.color_targets, 0, sizeof state.color_targets);
    }
    if (foreign[STAGE_VERTEX] || foreign[STAGE_FRAGMENT])
        foreign_place_varyings(foreign[foreign[STAGE_VERTEX] ? STAGE_VERTEX : STAGE_FRAGMENT],
                               &state);
    struct text key = {.arena = arena};
    text_append_bytes(&key, &state, sizeof state);

    struct stage_source sources[STAGE_COUNT];
    uint32_t count = 0;
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct stage_source *source = &engine->sources[pipeline->index].stages[stage].source;
        if (!source->spirv.words)
            continue;
        sources[count++] = *source;
        text_printf(&key, "%p", (const void *)source->spirv.words);
        FOR_EACH (constant, source->specialisations)
            text_printf(&key, " %u=%llx;", constant->id, (unsigned long long)constant->value);
    }

    struct compiled_pipeline *compiled = map_find(cache, key.chars, key.length);
    if (compiled)
        return compiled;
    compiled = NEW(arena, struct compiled_pipeline);
    const struct compile_options options = compile_options_of(engine->options);
    if (count)
        *compiled = compile_pipeline(arena, sources, count, &state, &options);
    return *map_slot(cache, key.chars, key.length) = compiled;
}

static const struct gcn_shader *with_epilogue(struct engine *engine, struct epilogue_cache *cache,
                                              const struct scene_pipeline *pipeline,
                                              const struct gcn_shader *body)
{
    struct pipeline_state state;
    describe_state(pipeline, &state);
    const struct compile_options options = compile_options_of(engine->options);
    return link_epilogue(engine->arena, cache, body, &state, &options);
}

void compile_pipelines(struct simulator *simulator)
{
    struct engine *engine = &simulator->engine;
    struct map cache = {.arena = engine->arena};
    struct epilogue_cache epilogues = {.epilogues.arena = engine->arena};
    FOR_EACH (each, engine->scene->pipelines) {
        const struct scene_pipeline *pipeline = *each;
        const struct gcn_shader *foreign[STAGE_COUNT] = {0};
        for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
            const struct scene_shader *shader =
                engine->sources[pipeline->index].stages[stage].shader;
            if (shader && shader->is_gcn)
                foreign[stage] = foreign_load(engine, pipeline, stage);
        }
        require_one_provoking_vertex(engine, pipeline);
        const struct compiled_pipeline *compiled = compile_once(engine, &cache, pipeline, foreign);
        struct loaded_stage *stages = simulator->pipelines[pipeline->index].stages;
        for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
            const struct stage_input *input = &engine->sources[pipeline->index].stages[stage];
            if (!input->shader)
                continue;
            const struct gcn_shader *code =
                foreign[stage] ? foreign[stage] : compiled->stages[stage].shader;
            if (stage == STAGE_FRAGMENT && engine->options->uses_epilogues &&
                !input->shader->is_gcn)
                code = with_epilogue(engine, &epilogues, pipeline, code);
            stages[stage] = (struct loaded_stage){
                .pipeline = pipeline, .input = input, .code = code, .registers = code->registers};
        }
        if (stages[STAGE_FRAGMENT].code)
            link_varyings(engine->arena->diag, &stages[STAGE_VERTEX], &stages[STAGE_FRAGMENT]);
    }
}
