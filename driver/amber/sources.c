/* Each shader goes through the front end once, however many pipelines attach it. */
#include "driver/amber/sources.h"

#include <string.h>

#include "base/map.h"

struct preparation {
    struct arena *arena;
    const struct options *options;
    struct map replacements; /* by the shader's name */
    struct map modules;      /* by the shader's name, stage and entry point */
};

static void read_replacement(struct preparation *preparation, const struct scene *scene,
                             const struct named_value *replacement)
{
    struct arena *arena = preparation->arena;
    struct text names = {.arena = arena};
    FOR_EACH (original, scene->shaders) {
        text_printf(&names, " %s", (*original)->name);
        if (strcmp((*original)->name, replacement->name) != 0)
            continue;
        struct scene_shader *shader = arena_copy(arena, *original, sizeof *shader);
        shader->is_gcn = !source_has_shader_extension(replacement->value);
        shader->source = shader->is_gcn ? (struct shader_source){.name = replacement->value}
                                        : source_from_file(arena, replacement->value);
        *map_slot(&preparation->replacements, shader->name, strlen(shader->name)) = shader;
        return;
    }
    diag_throw(arena->diag, STATUS_BAD_INPUT, "%s: there is no shader '%s' to replace; it has:%s",
               scene->path, replacement->name, text_string(&names));
}

static void check_abi_name(struct preparation *preparation, const struct scene *scene,
                           const char *name)
{
    const struct scene_shader *shader = map_find(&preparation->replacements, name, strlen(name));
    FOR_EACH (original, scene->shaders)
        if (!shader && strcmp((*original)->name, name) == 0)
            shader = *original;
    if (!shader || !shader->is_gcn)
        diag_throw(preparation->arena->diag, STATUS_BAD_INPUT,
                   "%s: --abi names '%s', which is not a shader of GCN code", scene->path, name);
}

static struct spirv_binary module_of(struct preparation *preparation,
                                     const struct scene_shader *shader, enum shader_stage stage,
                                     const char *entry_point)
{
    struct arena *arena = preparation->arena;
    const char *key =
        arena_printf(arena, "%s\n%d\n%s", shader->name, stage, entry_point ? entry_point : "");
    const struct spirv_binary *known = map_find(&preparation->modules, key, strlen(key));
    if (known)
        return *known;

    struct shader_source source = shader->source;
    source.stage = stage;
    source.entry_point = entry_point;
    if (!source.target_env)
        source.target_env = preparation->options->spirv_env;
    const struct spirv_binary module = source_to_spirv(arena, &source);
    *map_slot(&preparation->modules, key, strlen(key)) = arena_copy(arena, &module, sizeof module);
    return module;
}

static struct stage_source source_of(struct preparation *preparation,
                                     const struct scene_pipeline *pipeline, enum shader_stage stage,
                                     const struct scene_shader *shader)
{
    const struct scene_stage *attached = &pipeline->stages[stage];
    struct stage_source source = {
        .spirv = module_of(preparation, shader, stage,
                           shader == attached->shader ? attached->entry_point : NULL)};
    FOR_EACH (constant, attached->specialisations)
        PUSH(preparation->arena, source.specialisations, *constant);
    if (stage == STAGE_FRAGMENT && pipeline->state.raster.last_vertex_provokes)
        PUSH(preparation->arena, source.specialisations,
             (struct specialisation){PROVOKING_VERTEX_SPEC_ID, 2});
    return source;
}

struct original {
    struct preparation *preparation;
    const struct scene_pipeline *pipeline;
    enum shader_stage stage;
    struct stage_source *source;
};

static void prepare_original(void *context)
{
    const struct original *original = context;
    *original->source = source_of(original->preparation, original->pipeline, original->stage,
                                  original->pipeline->stages[original->stage].shader);
}

static struct stage_input input_of(struct preparation *preparation,
                                   const struct scene_pipeline *pipeline, enum shader_stage stage)
{
    const struct scene_stage *attached = &pipeline->stages[stage];
    const char *name = attached->shader->name;
    const struct scene_shader *replacement =
        map_find(&preparation->replacements, name, strlen(name));
    struct stage_input input = {.shader = replacement ? replacement : attached->shader};
    struct original original = {preparation, pipeline, stage, &input.replaced};
    if (!input.shader->is_gcn)
        input.source = source_of(preparation, pipeline, stage, input.shader);
    else if (!attached->shader->is_gcn &&
             !diag_guard(preparation->arena->diag, prepare_original, &original))
        diag_clear(preparation->arena->diag);
    return input;
}

const struct pipeline_sources *prepare_sources(struct arena *arena, const struct scene *scene,
                                               const struct options *options)
{
    struct preparation preparation = {arena, options, {.arena = arena}, {.arena = arena}};
    FOR_EACH (replacement, options->replacements)
        read_replacement(&preparation, scene, replacement);

    FOR_EACH (abi, options->abis)
        check_abi_name(&preparation, scene, abi->name);

    struct pipeline_sources *sources =
        NEW_ARRAY(arena, struct pipeline_sources, scene->pipelines.count);
    FOR_EACH (pipeline, scene->pipelines)
        for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++)
            if ((*pipeline)->is_run && (*pipeline)->stages[stage].shader)
                sources[(*pipeline)->index].stages[stage] =
                    input_of(&preparation, *pipeline, stage);
    return sources;
}
