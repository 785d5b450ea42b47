#include "compiler/source/includes.h"

#include "compiler/source/tokens.h"

const char *included_name(struct arena *arena, const char *line)
{
    const size_t length = strcspn(line, "\n");
    if (!memchr(line, '#', length))
        return NULL;
    const struct token *first = tokens_scan(arena, "", arena_copy(arena, line, length)).items;
    return tokens_match(first, "# include") && first[2].kind == TOKEN_STRING ? first[2].text : NULL;
}

const char *include_beside(struct arena *arena, const char *file, const char *name)
{
    char *path = arena_string(arena, name);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path_beside(arena, file, path);
}
