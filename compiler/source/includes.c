#include "compiler/source/includes.h"

#include <string.h>

#include "compiler/source/steps.h"

const char *included_name(struct arena *arena, const char *line)
{
    const struct source_token mark = source_token_at(line);
    if (*mark.chars != '#')
        return NULL;
    const struct source_token directive = source_token_at(mark.chars + 1);
    const char *name = source_token_at(directive.chars + directive.length).chars;
    if (!source_token_is(directive, "include") || *name++ != '"')
        return NULL;
    return arena_copy(arena, name, strcspn(name, "\"\n"));
}
