/* The top level of a script: its statements, and the names that they define. */
#include "driver/amber/amber.h"
#include "driver/amber/reader.h"

static const char *const space_names[NAME_SPACE_COUNT] = {
    [NAMES_OF_SHADERS] = "shader",   [NAMES_OF_BUFFERS] = "buffer",
    [NAMES_OF_SAMPLERS] = "sampler", [NAMES_OF_PIPELINES] = "pipeline",
    [NAMES_OF_STRUCTS] = "STRUCT",   [NAMES_OF_FILES] = "VIRTUAL_FILE",
};

void define_name(struct reader *reader, enum name_space space, const char *name, void *thing)
{
    void **slot = map_slot(&reader->names[space], name, strlen(name));
    if (*slot)
        script_fail(reader->lexer, "there is already a %s named '%s'", space_names[space], name);
    *slot = thing;
}

void *find_name(const struct reader *reader, enum name_space space, const char *name)
{
    return map_find(&reader->names[space], name, strlen(name));
}

void *read_reference(struct reader *reader, enum name_space space)
{
    if (at_line_end(reader->lexer))
        script_fail(reader->lexer, "expected the name of a %s", space_names[space]);
    const char *name = read_name(reader->lexer, "a name");
    void *thing = find_name(reader, space, name);
    if (!thing)
        script_fail(reader->lexer, "no %s named '%s' comes before this line", space_names[space],
                    name);
    return thing;
}

struct named_file {
    struct arena *arena;
    const char *path;
    struct bytes bytes;
};

static void load_file(void *context)
{
    struct named_file *file = context;
    file->bytes = file_read(file->arena, file->path);
}

struct bytes read_named_file(struct reader *reader, const char **path)
{
    const struct lexer *lexer = reader->lexer;
    *path = path_beside(reader->arena, lexer->path, read_name(reader->lexer, "a file name"));
    struct named_file file = {.arena = reader->arena, .path = *path};
    if (!diag_guard(reader->arena->diag, load_file, &file))
        script_fail(lexer, "cannot read the file"); /* puts our line before the recorded cause */
    PUSH(reader->arena, reader->scene->files, *path);
    return file.bytes;
}

static void read_requirement(struct reader *reader)
{
    const char *name = read_name(reader->lexer, "its name");
    PUSH(reader->arena, reader->scene->requirements,
         (struct requirement){name, reader->lexer->line});
}

/* The one setting is a timeout in real time, for which we have the instruction budget. */
static void read_setting(struct reader *reader)
{
    expect_word(reader->lexer, "ENGINE_DATA");
    read_keyed_integer(reader->lexer, "fence_timeout_ms", 0, UINT32_MAX);
}

static void refuse_ray_tracing(struct reader *reader)
{
    script_unsupported(reader->lexer, "ray tracing");
}

static void refuse_vkscript(struct reader *reader)
{
    script_unsupported(reader->lexer, "VkScript; scenes are written in AmberScript");
}

static const struct {
    const char *keywords;
    void (*read)(struct reader *reader);
} statements[] = {
    {"SHADER", read_shader},
    {"VIRTUAL_FILE", read_virtual_file},
    {"STRUCT", read_struct},
    {"BUFFER", read_buffer},
    {"IMAGE", read_image},
    {"SAMPLER", read_sampler},
    {"PIPELINE", read_pipeline},
    {"DERIVE_PIPELINE", read_derived_pipeline},
    {"REPEAT", read_repeat},
    {"DEVICE_FEATURE", read_requirement},
    {"DEVICE_PROPERTY", read_requirement},
    {"DEVICE_EXTENSION INSTANCE_EXTENSION", read_requirement},
    {"SET", read_setting},
    {"GOLDEN", read_golden},
    {"ACCELERATION_STRUCTURE", refuse_ray_tracing},
    {"[require] [test] [vertex [fragment [compute", refuse_vkscript},
};

static void read_statement(struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (accept_word(reader->lexer, statements[i].keywords)) {
            statements[i].read(reader);
            return;
        }
    }
    if (!accept_command(reader))
        fail_expected(reader->lexer, "an AmberScript statement such as SHADER, BUFFER or RUN");
}

struct scene *amber_read(struct arena *arena, const char *path, const char *text)
{
    struct scene *scene = NEW(arena, struct scene);
    scene->path = arena_string(arena, path);
    struct lexer lexer = {.arena = arena, .path = scene->path, .next = text, .line = 1};
    struct reader reader = {.arena = arena, .lexer = &lexer, .scene = scene};
    for (size_t i = 0; i < NAME_SPACE_COUNT; i++)
        reader.names[i].arena = arena;

    if (!skip_blank_lines(&lexer))
        script_fail_at(&lexer, 1, "the scene is empty");
    do {
        read_statement(&reader);
        expect_line_end(&lexer);
    } while (skip_blank_lines(&lexer));
    finish_scene(&reader);
    write_patterns(&reader);
    return scene;
}
