/* GLSL and HLSL to SPIR-V, through glslang's C interface. GLSL is left unoptimised; HLSL needs
 * glslang's legalising passes to be valid for Vulkan. */
#include <ctype.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "compiler/source/steps.h"

enum { ERRORS_SHOWN = 5 };

static const glslang_stage_t glslang_stages[STAGE_COUNT] = {
    [STAGE_VERTEX] = GLSLANG_STAGE_VERTEX,
    [STAGE_FRAGMENT] = GLSLANG_STAGE_FRAGMENT,
    [STAGE_COMPUTE] = GLSLANG_STAGE_COMPUTE,
};

/* The first Vulkan that takes each version of SPIR-V. */
static const glslang_target_client_version_t vulkan_versions[] = {
    GLSLANG_TARGET_VULKAN_1_0, GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_VULKAN_1_1,
    GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_VULKAN_1_2,
    GLSLANG_TARGET_VULKAN_1_3,
};

/* The C interface cannot name the file, beside which includes are looked for, nor (in Debian's
 * version) the entry point, for which HLSL has no default. So we call the C++ class itself, a
 * pointer to which is the first member of a glslang_shader_t. */
extern void set_named_strings(
    void *shader, const char *const *strings, const int *lengths, const char *const *names,
    int count) __asm__("_ZN7glslang7TShader29setStringsWithLengthsAndNamesEPKPKcPKiS4_i");
extern void set_entry_point(void *shader,
                            const char *name) __asm__("_ZN7glslang7TShader13setEntryPointEPKc");
extern void
set_source_entry_point(void *shader,
                       const char *name) __asm__("_ZN7glslang7TShader19setSourceEntryPointEPKc");

struct job {
    struct arena *arena;
    const struct shader_source *source;
    glslang_input_t input;
    const char *entry_point;
    glslang_shader_t *shader;
    glslang_program_t *program;
    bool has_barycentrics;
    spirv_words module;
};

/* Never finalised: glslang takes far longer to build its tables of built-ins than to compile a
 * shader, and finalising would throw them away. */
static void start_glslang(void)
{
    glslang_initialize_process();
}

/* glslang says "FILE:LINE: why", or just why. The line must count in the user's file. */
static void append_error(struct text *text, const struct shader_source *source, const char *error)
{
    if (text->length)
        text_append(text, "\n");
    const char *why = strstr(error, ": '"), *number = why;
    while (why && number > error && isdigit((unsigned char)number[-1]))
        number--;
    if (number != why && number > error && number[-1] == ':') {
        const char *file = arena_printf(text->arena, "%.*s", (int)(number - 1 - error), error);
        uint32_t offset = strcmp(file, source->name) == 0 ? source_line_offset(source) : 0;
        text_printf(text, "%s:%lu", file, strtoul(number, NULL, 10) + offset);
        error = why + 2;
    } else {
        text_printf(text, source->first_line ? "%s:%u" : "%s", source->name, source->first_line);
    }
    if (strncmp(error, "'' : ", 5) == 0)
        error += 5 + strspn(error + 5, " ");
    size_t length = strlen(error);
    while (length && isspace((unsigned char)error[length - 1]))
        length--;
    text_printf(text, ": %.*s", (int)length, error);
}

static _Noreturn void reject(const struct job *job, const char *log)
{
    static const char mark[] = "ERROR: ";
    if (job->has_barycentrics && strstr(log, "'WaveReadLaneAt' : no matching"))
        diag_throw(job->arena->diag, STATUS_UNSUPPORTED,
                   "%s: GetAttributeAtVertex takes a scalar or a vector of numbers; read a matrix "
                   "or a struct part by part",
                   job->source->name);
    struct text text = {.arena = job->arena};
    uint32_t shown = 0;
    for (const char *at = log; shown < ERRORS_SHOWN && (at = strstr(at, mark));) {
        at += sizeof mark - 1;
        size_t length = strcspn(at, "\n");
        if (memmem(at, length, "compilation ", 12))
            continue; /* "compilation terminated", and the count of errors */
        append_error(&text, job->source, arena_printf(job->arena, "%.*s", (int)length, at));
        shown++;
    }
    if (!shown)
        append_error(&text, job->source, log);
    bool lacks_extension = strstr(text.chars, "extension not supported") != NULL;
    diag_throw(job->arena->diag, lacks_extension ? STATUS_UNSUPPORTED : STATUS_BAD_INPUT, "%s",
               text.chars);
}

static void preprocess(struct job *job)
{
    job->shader = glslang_shader_create(&job->input);
    set_named_strings(*(void **)job->shader, &job->input.code, NULL, &job->source->name, 1);
    if (job->source->language == SOURCE_HLSL) {
        set_entry_point(*(void **)job->shader, "main");
        set_source_entry_point(*(void **)job->shader, job->entry_point);
        glslang_shader_set_options(job->shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                                    GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
    }
    if (!glslang_shader_preprocess(job->shader, &job->input))
        reject(job, glslang_shader_get_info_log(job->shader));
}

/* Starts again from an amended text, if the shader needs one. */
static void amend_hlsl(struct job *job)
{
    const char *text = glslang_shader_get_preprocessed_code(job->shader);
    const char *amended = hlsl_widen_booleans(job->arena, text);
    job->has_barycentrics = hlsl_uses_barycentrics(text);
    if (job->has_barycentrics) {
        amended = hlsl_mark_barycentrics(job->arena, amended ? amended : text);
        if (job->input.target_language_version < GLSLANG_TARGET_SPV_1_3) { /* for the marks */
            job->input.target_language_version = GLSLANG_TARGET_SPV_1_3;
            job->input.client_version = GLSLANG_TARGET_VULKAN_1_1;
        }
    }
    if (amended) {
        job->input.code = amended;
        glslang_shader_delete(job->shader);
        preprocess(job);
    }
}

static void run_glslang(void *context)
{
    struct job *job = context;
    bool is_hlsl = job->source->language == SOURCE_HLSL;
    preprocess(job);
    source_check_shape(job->arena, job->source, glslang_shader_get_preprocessed_code(job->shader));
    if (is_hlsl)
        amend_hlsl(job);
    if (!glslang_shader_parse(job->shader, &job->input))
        reject(job, glslang_shader_get_info_log(job->shader));

    job->program = glslang_program_create();
    glslang_program_add_shader(job->program, job->shader);
    bool linked = glslang_program_link(job->program, (int)job->input.messages) &&
                  (!is_hlsl || glslang_program_map_io(job->program));
    const char *log = glslang_program_get_info_log(job->program);
    if (strstr(log, "Entry point not found") || strstr(log, "Missing entry point"))
        reject(job, arena_printf(job->arena, "there is no function '%s'",
                                 is_hlsl ? job->entry_point : "main"));
    if (!linked)
        reject(job, log);

    glslang_spv_options_t options = {.generate_debug_info = true, .disable_optimizer = !is_hlsl};
    glslang_program_set_source_file(job->program, job->input.stage, job->source->name);
    glslang_program_SPIRV_generate_with_options(job->program, job->input.stage, &options);
    spirv_append(job->arena, &job->module, glslang_program_SPIRV_get_ptr(job->program),
                 glslang_program_SPIRV_get_size(job->program));
    if (is_hlsl && job->source->stage == STAGE_FRAGMENT)
        job->module = hlsl_restore_flat(
            job->arena, glslang_shader_get_preprocessed_code(job->shader), job->module);
}

/* Blanks each `what`, and with `whole_line` the rest of its line, keeping all else in place. */
static void blank_out(char *text, const char *what, bool whole_line)
{
    for (char *at = text; (at = strstr(at, what));) {
        char *start = at, *end = at + (whole_line ? strcspn(at, "\n") : strlen(what));
        while (whole_line && start > text && start[-1] != '\n')
            start--;
        if (!whole_line || start[strspn(start, " \t")] == '#')
            memset(start, ' ', (size_t)(end - start));
        at = end;
    }
}

/* Debian's glslang predates this extension. It asks for what GCN code does anyway. */
static const char *without_maximal_reconvergence(struct arena *arena, const char *text)
{
    char *copy = arena_string(arena, text);
    blank_out(copy, "GL_EXT_maximal_reconvergence", true);
    blank_out(copy, "[[maximally_reconverges]]", false);
    return copy;
}

static void shift_lines(spirv_words module, const struct shader_source *source)
{
    uint32_t file = 0;
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        if (spirv_opcode(inst) == SpvOpString && strcmp(spirv_string(inst, 2), source->name) == 0)
            file = inst[1];
        if (spirv_opcode(inst) == SpvOpLine && inst[1] == file && inst[2])
            inst[2] += source_line_offset(source);
    }
}

spirv_words source_compile(struct arena *arena, const struct shader_source *source,
                           const char *text, uint32_t minor)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_glslang);
    source_check_expansion(arena, source->name, text);

    bool is_hlsl = source->language == SOURCE_HLSL;
    int messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT;
    if (is_hlsl)
        messages |= GLSLANG_MSG_READ_HLSL_BIT | GLSLANG_MSG_HLSL_OFFSETS_BIT |
                    GLSLANG_MSG_HLSL_LEGALIZATION_BIT;
    struct job job = {.arena = arena, .source = source};
    job.entry_point = source->entry_point ? source->entry_point : "main";
    job.input = (glslang_input_t){
        .language = is_hlsl ? GLSLANG_SOURCE_HLSL : GLSLANG_SOURCE_GLSL,
        .stage = glslang_stages[source->stage],
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = vulkan_versions[minor],
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = (glslang_target_language_version_t)spirv_version(minor),
        .code = is_hlsl ? text : without_maximal_reconvergence(arena, text),
        .default_version = is_hlsl ? 100 : 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = (glslang_messages_t)messages,
        .resource = glslang_default_resource(),
    };

    bool compiled = diag_guard(arena->diag, run_glslang, &job);
    if (job.program)
        glslang_program_delete(job.program);
    if (job.shader)
        glslang_shader_delete(job.shader);
    if (!compiled)
        diag_rethrow(arena->diag);

    shift_lines(job.module, source);
    return job.has_barycentrics ? hlsl_supply_barycentrics(arena, source, job.module) : job.module;
}
