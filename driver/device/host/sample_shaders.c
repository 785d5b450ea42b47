#include "driver/device/host/sample_shaders.h"

#include "driver/device/host/pipelines.h"

static const char *const scalar_macros[] = {
    [SCALAR_UNSIGNED] = "#define TEXEL uvec4\n#define TEXTURE utexture2DMSArray\n",
    [SCALAR_SIGNED] = "#define TEXEL ivec4\n#define TEXTURE itexture2DMSArray\n",
    [SCALAR_FLOAT] = "#define TEXEL vec4\n#define TEXTURE texture2DMSArray\n",
};

#define PLANE                                                        \
    "layout(binding = 0) ACCESS buffer Plane { TEXEL texels[]; };\n" \
    "layout(push_constant) uniform Place { ivec2 size; int layer, index, bit; };\n"

#define FRAGMENT_START                                                                \
    "#define ACCESS readonly\n" PLANE "layout(location = 0) out TEXEL color;\n"       \
    "void main() {\n"                                                                 \
    "    TEXEL texel = texels[int(gl_FragCoord.y) * size.x + int(gl_FragCoord.x)];\n" \
    "    gl_SampleMask[0] = 1 << index;\n"

static const char fetch_source[] =
    "#define ACCESS writeonly\n" PLANE "layout(local_size_x = SIDE, local_size_y = SIDE) in;\n"
    "layout(binding = 1) uniform TEXTURE image;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
    "    if (all(lessThan(at, size)))\n"
    "        texels[at.y * size.x + at.x] = texelFetch(image, ivec3(at, layer), index);\n"
    "}\n";

static const char *const sources[SAMPLE_SHADER_COUNT] = {
    [FETCH_SAMPLES] = fetch_source,
    [DRAW_COLORS] = FRAGMENT_START "    color = texel;\n}\n",
    [DRAW_DEPTHS] = FRAGMENT_START "    gl_FragDepth = texel.x;\n}\n",
    [DRAW_STENCIL_BIT] = FRAGMENT_START "    if ((texel.x >> bit & 1u) == 0u) discard;\n}\n",
};

static const char vertex_source[] =
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);\n"
    "}\n";

static void add_stage(struct host *host, struct pipeline *pipeline, enum shader_stage stage,
                      enum scalar_kind scalar, const char *body)
{
    struct arena *arena = &host->arena;
    const char *text = arena_printf(arena,
                                    "#version 450\n"
                                    "#extension GL_EXT_samplerless_texture_functions : require\n"
                                    "#define SIDE %d\n%s%s",
                                    FETCH_GROUP_SIDE, scalar_macros[scalar], body);
    struct shader *shader = NEW(arena, struct shader);
    shader->name = "the copier of samples";
    shader->source = (struct shader_source){.name = shader->name,
                                            .bytes = {(const uint8_t *)text, strlen(text)},
                                            .language = SOURCE_GLSL,
                                            .stage = stage,
                                            .target_env = "spv1.0"};
    pipeline->stages[stage] = (struct pipeline_stage){
        .shader = shader, .source.spirv = host->device.options.front_end(arena, &shader->source)};
}

const struct host_pipeline *sample_shader_for(struct host *host, enum sample_shader shader,
                                              enum scalar_kind scalar)
{
    static const struct set_binding bindings[] = {
        {.number = PLANE_BINDING, .kind = BINDING_STORAGE_BUFFER, .count = 1},
        {.number = FETCHED_IMAGE_BINDING, .kind = BINDING_SAMPLED_IMAGE, .count = 1},
    };
    static const struct set_layout layout = {.bindings = bindings,
                                             .binding_count = COUNT_OF(bindings)};
    struct host_pipeline **made = &host->sample_shaders.pipelines[shader][scalar];
    if (*made && (*made)->layout)
        return *made;
    if (*made)
        host_pipeline_remove(host, *made); /* what an earlier failure left */
    *made = NULL;

    struct pipeline *pipeline = NEW(&host->arena, struct pipeline);
    pipeline->layout.sets[0] = &layout;
    add_stage(host, pipeline, shader == FETCH_SAMPLES ? STAGE_COMPUTE : STAGE_FRAGMENT, scalar,
              sources[shader]);
    if (shader != FETCH_SAMPLES)
        add_stage(host, pipeline, STAGE_VERTEX, scalar, vertex_source);
    host_pipeline_add(host, pipeline, made);
    return *made;
}

void sample_shaders_destroy(struct host *host)
{
    for (uint32_t shader = 0; shader < SAMPLE_SHADER_COUNT; shader++)
        for (uint32_t scalar = 0; scalar <= SCALAR_FLOAT; scalar++)
            if (host->sample_shaders.pipelines[shader][scalar])
                host_pipeline_remove(host, host->sample_shaders.pipelines[shader][scalar]);
}
