/* glslang follows #include for ever, so look first for a circle that no #if could break. */
#include "compiler/source/includes.h"

#include <string.h>
#include <unistd.h>

#include "compiler/source/steps.h"

enum { INCLUDE_DEPTH_LIMIT = 64, INCLUDE_VISIT_LIMIT = 4096 };

const char *included_name(struct arena *arena, const char *line)
{
    static const char directive[] = "include";
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (strncmp(line, directive, sizeof directive - 1) != 0)
        return NULL;
    line += sizeof directive - 1;
    line += strspn(line, " \t");
    if (*line++ != '"')
        return NULL;
    return arena_copy(arena, line, strcspn(line, "\"\n"));
}

static void follow(struct arena *arena, const char *path, const char *text, uint32_t depth,
                   uint32_t *visits)
{
    if (depth > INCLUDE_DEPTH_LIMIT)
        diag_throw(arena->diag, STATUS_BAD_INPUT,
                   "%s: includes are nested more than %u deep; does one include itself?", path,
                   INCLUDE_DEPTH_LIMIT);
    for (const char *line = text; line; line = strchr(line + 1, '\n')) {
        const char *name = *line ? included_name(arena, line + (*line == '\n')) : NULL;
        const char *included = name ? path_beside(arena, path, name) : NULL;
        if (included && access(included, R_OK) == 0 && ++*visits <= INCLUDE_VISIT_LIMIT) {
            const char *contents = (const char *)file_read(arena, included).data;
            if (!strstr(contents, "#if"))
                follow(arena, included, contents, depth + 1, visits);
        }
        if (!*line)
            break;
    }
}

void source_check_includes(struct arena *arena, const char *path, const char *text)
{
    uint32_t visits = 0;
    follow(arena, path, text, 0, &visits);
}
