/* A shader file's language and stage, from the parts of its name and from its contents. */
#include <string.h>
#include <strings.h>

#include "compiler/source/steps.h"

static const struct {
    const char *part;
    enum shader_stage stage;
} stage_parts[] = {
    {"vert", STAGE_VERTEX}, {"vs", STAGE_VERTEX},   {"frag", STAGE_FRAGMENT},
    {"fs", STAGE_FRAGMENT}, {"ps", STAGE_FRAGMENT}, {"comp", STAGE_COMPUTE},
    {"cs", STAGE_COMPUTE},
};

static const struct {
    const char *part;
    const char *stage;
} unsupported_parts[] = {
    {"geom", "geometry"},     {"tesc", "tessellation"}, {"tese", "tessellation"},
    {"mesh", "mesh"},         {"task", "task"},         {"rgen", "ray tracing"},
    {"rchit", "ray tracing"}, {"rahit", "ray tracing"}, {"rmiss", "ray tracing"},
    {"rint", "ray tracing"},  {"rcall", "ray tracing"},
};

static const struct {
    const char *part;
    enum source_language language;
} language_parts[] = {
    {"glsl", SOURCE_GLSL},
    {"hlsl", SOURCE_HLSL},
    {"spvasm", SOURCE_SPIRV_TEXT},
    {"spv", SOURCE_SPIRV_BINARY},
};

struct name_facts {
    uint32_t known_parts;
    enum source_language language;
    enum shader_stage stage;
    const char *unsupported_stage;
};

static bool part_is(const char *part, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(part, word, length) == 0 && (!part[length] || part[length] == '.');
}

/* Takes in every part from `dot` on; later parts overrule earlier ones. */
static struct name_facts read_name(const char *dot)
{
    struct name_facts facts = {.language = SOURCE_GLSL, .stage = STAGE_COUNT};
    for (; dot; dot = strchr(dot + 1, '.')) {
        for (size_t i = 0; i < COUNT_OF(stage_parts); i++)
            if (part_is(dot + 1, stage_parts[i].part)) {
                facts.stage = stage_parts[i].stage;
                facts.unsupported_stage = NULL;
                facts.known_parts++;
            }
        for (size_t i = 0; i < COUNT_OF(unsupported_parts); i++)
            if (part_is(dot + 1, unsupported_parts[i].part)) {
                facts.unsupported_stage = unsupported_parts[i].stage;
                facts.known_parts++;
            }
        for (size_t i = 0; i < COUNT_OF(language_parts); i++)
            if (part_is(dot + 1, language_parts[i].part)) {
                facts.language = language_parts[i].language;
                facts.known_parts++;
            }
    }
    return facts;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool source_has_shader_extension(const char *path)
{
    return read_name(strrchr(base_name(path), '.')).known_parts > 0;
}

static bool starts_as_binary(struct bytes bytes)
{
    uint32_t magic = 0;
    if (bytes.size >= sizeof magic)
        memcpy(&magic, bytes.data, sizeof magic);
    return magic == SpvMagicNumber || __builtin_bswap32(magic) == SpvMagicNumber;
}

static bool reads_as_spirv_text(const char *text)
{
    return strstr(text, "OpMemoryModel") && strstr(text, "OpCapability") && !strstr(text, "\n}");
}

/* GLSL may say "#pragma shader_stage(fragment)", as for glslc. Otherwise it is known by what only
 * one stage has, and a vertex shader that sets no position is rare. */
static enum shader_stage stage_from_glsl(const char *text)
{
    static const struct {
        const char *sign;
        enum shader_stage stage;
    } signs[] = {
        {"shader_stage(vertex)", STAGE_VERTEX},
        {"shader_stage(fragment)", STAGE_FRAGMENT},
        {"shader_stage(compute)", STAGE_COMPUTE},
        {"local_size_", STAGE_COMPUTE},
        {"gl_Position", STAGE_VERTEX},
        {"gl_GlobalInvocationID", STAGE_COMPUTE},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i].sign))
            return signs[i].stage;
    return STAGE_FRAGMENT;
}

/* HLSL is often kept in .vert and .frag files. GLSL for Vulkan always states its version. */
static bool reads_as_hlsl(const char *text)
{
    return !strstr(text, "#version") &&
           (strcasestr(text, ": SV_") || strcasestr(text, ":SV_") || strstr(text, "numthreads"));
}

/* HLSL's system values give its stage away. */
static enum shader_stage stage_from_semantics(const char *text)
{
    return strstr(text, "numthreads")                                      ? STAGE_COMPUTE
           : strcasestr(text, "SV_Target") || strcasestr(text, "SV_Depth") ? STAGE_FRAGMENT
           : strcasestr(text, "SV_Position")                               ? STAGE_VERTEX
                                                                           : STAGE_COUNT;
}

struct shader_source source_from_file(struct arena *arena, const char *path)
{
    struct name_facts facts = read_name(strchr(base_name(path), '.'));
    struct shader_source source = {
        .name = path,
        .bytes = file_read(arena, path),
        .language = facts.language,
        .stage = facts.stage,
    };
    const char *text = (const char *)source.bytes.data;
    if (source.language == SOURCE_GLSL && reads_as_hlsl(text))
        source.language = SOURCE_HLSL;
    if (starts_as_binary(source.bytes))
        source.language = SOURCE_SPIRV_BINARY;
    else if (reads_as_spirv_text(text))
        source.language = SOURCE_SPIRV_TEXT;
    else if (facts.unsupported_stage)
        diag_throw(arena->diag, STATUS_UNSUPPORTED,
                   "%s: %s shaders are not supported, only vertex, fragment and compute ones", path,
                   facts.unsupported_stage);
    else if (source.stage == STAGE_COUNT && source.language != SOURCE_SPIRV_BINARY &&
             source.language != SOURCE_SPIRV_TEXT)
        source.stage =
            source.language == SOURCE_HLSL ? stage_from_semantics(text) : stage_from_glsl(text);
    return source;
}
