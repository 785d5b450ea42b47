/* Messages and JSON lines. */
#include "cli/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum gcnsim_status print_failure(enum gcnsim_status status, const char *format, ...)
{
    fflush(stdout); /* keeps the order when both streams go to one log */
    va_list arguments;
    va_start(arguments, format);
    fputs("gcnsim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

enum gcnsim_status print_error(const struct gcnsim_error *error)
{
    return print_failure(error->status, "%s", error->message);
}

void print_progress(void *context, uint64_t cycles, uint64_t wave_instructions)
{
    (void)context;
    fputs("\r\033[K", stderr);
    if (wave_instructions)
        fprintf(stderr, "%llu cycles, %llu million wave instructions...",
                (unsigned long long)cycles, (unsigned long long)wave_instructions / 1000000);
}

struct gcnsim_scene *load_scene(const char *path, const struct gcnsim_options *options,
                                struct gcnsim_error *error)
{
    struct gcnsim_scene *scene = gcnsim_scene_load(path, options, error);
    if (scene)
        fputs(gcnsim_scene_remarks(scene), stderr);
    return scene;
}

void print_json(json_t *object)
{
    /* Nine digits hold any 32-bit float exactly. */
    json_dumpf(object, stdout, JSON_COMPACT | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(object);
}

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (ascii) {
        for (char *byte = ascii; *byte; byte++)
            *byte = *byte & 0x80 ? '?' : *byte;
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

enum gcnsim_status worst_status(enum gcnsim_status a, enum gcnsim_status b)
{
    static const int severity[] = {
        [GCNSIM_OK] = 0,        [GCNSIM_UNSUPPORTED] = 1, [GCNSIM_FAILED] = 2,
        [GCNSIM_BAD_INPUT] = 3, [GCNSIM_GPU_FAULT] = 4,
    };
    return severity[a] >= severity[b] ? a : b;
}

void print_shell_word(FILE *file, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./,=:+-";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, file);
        return;
    }
    fputc('\'', file);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", file) : fputc(*word, file);
    fputc('\'', file);
}

void print_pixel_command(FILE *file, const char *command, const char *scene,
                         const struct gcnsim_options *options, uint32_t x, uint32_t y)
{
    fprintf(file, "gcnsim %s ", command);
    print_shell_word(file, scene);
    fprintf(file, " --pixel %u,%u", x, y);
    const struct gcnsim_option_info *option;
    for (size_t i = 0; (option = gcnsim_option_at(i)); i++) {
        if (strcmp(option->name, "threads") == 0)
            continue;
        const char *value;
        for (size_t j = 0; (value = gcnsim_options_get_at(options, option->name, j)); j++) {
            if (strcmp(option->name, "target") == 0 &&
                gcnsim_options_get_at(options, option->name, j + 1))
                continue;
            fprintf(file, " --%s%s", option->name, option->value ? " " : "");
            if (option->value)
                print_shell_word(file, value);
        }
    }
}
