/* Estimates how large a shader grows when its includes and macros are expanded, without expanding
 * them. Conditions are not evaluated: every branch counts, a macro's last definition holds, and a
 * file that has a condition is taken to guard against being included twice. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/map.h"
#include "compiler/source/includes.h"
#include "compiler/source/steps.h"

enum {
    TOKEN_LIMIT = 1 << 22,
    INCLUDE_LIMIT = 4096,
    INCLUDE_DEPTH_LIMIT = 64,
    MAX_PARAMETERS_FOLLOWED = 16
};

struct macro {
    const char *body;
    bool takes_arguments, is_expanding;
    struct source_token parameters[MAX_PARAMETERS_FOLLOWED];
    uint32_t parameter_count;
};

/* A macro in use, with the sizes of its arguments. */
struct call {
    const struct macro *macro;
    uint32_t sizes[MAX_PARAMETERS_FOLLOWED];
};

struct estimator {
    struct arena *arena;
    const char *path; /* of the shader */
    struct map macros, guarded_files;
    uint32_t tokens_read, includes, depth;
};

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r");
        if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r')) {
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        } else if (at[0] == '/' && at[1] == '*') {
            for (at += 2; *at && (at[0] != '*' || at[1] != '/');)
                at++;
            at += *at ? 2 : 0;
        } else {
            return at[0] == '/' && at[1] == '/' ? at + strcspn(at, "\n") : at;
        }
    }
}

struct source_token source_token_at(const char *at)
{
    at = skip_blanks(at);
    size_t length = *at != '\0';
    while (is_word_char(*at) && is_word_char(at[length]))
        length++;
    return (struct source_token){at, length};
}

bool source_token_is(struct source_token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.chars, word, token.length) == 0;
}

static uint32_t within_limit(const struct estimator *estimator, uint32_t tokens)
{
    if (tokens > TOKEN_LIMIT)
        diag_throw(estimator->arena->diag, STATUS_BAD_INPUT,
                   "%s: with its macros and includes it is longer than the limit of %u tokens",
                   estimator->path, TOKEN_LIMIT);
    return tokens;
}

static void check_depth(const struct estimator *estimator, size_t depth)
{
    if (depth > SOURCE_NESTING_LIMIT)
        diag_throw(estimator->arena->diag, STATUS_BAD_INPUT,
                   "%s: macros or a directive's operators are nested more than %u deep",
                   estimator->path, SOURCE_NESTING_LIMIT);
}

static struct source_token take(struct estimator *estimator, const char **at)
{
    const struct source_token token = source_token_at(*at);
    *at = token.chars + token.length;
    within_limit(estimator, ++estimator->tokens_read);
    return token;
}

static char peek(const char *at)
{
    return *skip_blanks(at);
}

static uint32_t take_item(struct estimator *estimator, const char **at, const struct call *outer);

/* In a macro's body, which is where `outer` is set, they end with the line at the latest. */
static void take_arguments(struct estimator *estimator, const char **at, const struct call *outer,
                           struct call *call)
{
    take(estimator, at);
    for (uint32_t open = 1, index = 0; open && peek(*at) && !(outer && peek(*at) == '\n');) {
        const char next = peek(*at);
        open += (uint32_t)((next == '(') - (next == ')'));
        uint32_t *size = &call->sizes[MIN(index, MAX_PARAMETERS_FOLLOWED - 1U)];
        *size = within_limit(estimator, *size + take_item(estimator, at, outer));
        index += open == 1 && next == ',';
    }
}

/* Takes a token, or a macro with its arguments, and returns how many tokens that becomes. */
static uint32_t take_item(struct estimator *estimator, const char **at, const struct call *outer)
{
    const struct source_token token = take(estimator, at);
    for (uint32_t i = 0; outer && i < outer->macro->parameter_count; i++) {
        const struct source_token name = outer->macro->parameters[i];
        if (name.length == token.length && memcmp(name.chars, token.chars, name.length) == 0)
            return outer->sizes[i];
    }
    struct macro *macro = map_find(&estimator->macros, token.chars, token.length);
    if (!macro || macro->is_expanding || (macro->takes_arguments && peek(*at) != '('))
        return 1;

    check_depth(estimator, ++estimator->depth);
    struct call call = {.macro = macro};
    if (macro->takes_arguments)
        take_arguments(estimator, at, outer, &call);
    uint32_t size = 0;
    macro->is_expanding = true;
    for (const char *body = macro->body; peek(body) && peek(body) != '\n';)
        size = within_limit(estimator, size + take_item(estimator, &body, &call));
    macro->is_expanding = false;
    estimator->depth--;
    return size;
}

static void define(struct estimator *estimator, const char **at)
{
    const struct source_token name = take(estimator, at);
    struct macro *macro = NEW(estimator->arena, struct macro);
    macro->takes_arguments = **at == '(';
    for (bool open = macro->takes_arguments; open && peek(*at) && peek(*at) != '\n';) {
        const struct source_token token = take(estimator, at);
        open = *token.chars != ')';
        if (is_word_char(*token.chars) && macro->parameter_count < MAX_PARAMETERS_FOLLOWED)
            macro->parameters[macro->parameter_count++] = token;
    }
    macro->body = *at;
    *map_slot(&estimator->macros, name.chars, name.length) = macro;
}

static uint32_t measure(struct estimator *estimator, const char *path, const char *text,
                        uint32_t depth);

static uint32_t measure_include(struct estimator *estimator, const char *path, const char *line,
                                uint32_t depth)
{
    struct arena *arena = estimator->arena;
    const char *name = included_name(arena, line);
    if (!name)
        return 0;
    char *included = arena_string(arena, path_beside(arena, path, name));
    if (access(included, R_OK) != 0 ||
        map_find(&estimator->guarded_files, included, strlen(included)))
        return 0;
    const char *text = (const char *)file_read(arena, included).data;
    if (strstr(text, "#if")) {
        /* A guarded file that is reached by ever longer paths is left to glslang. */
        if (depth == INCLUDE_DEPTH_LIMIT || estimator->includes == INCLUDE_LIMIT)
            return 0;
        *map_slot(&estimator->guarded_files, included, strlen(included)) = included;
    }
    if (depth == INCLUDE_DEPTH_LIMIT)
        diag_throw(arena->diag, STATUS_BAD_INPUT,
                   "%s: includes are nested more than %u deep; does one include itself?", included,
                   INCLUDE_DEPTH_LIMIT);
    if (++estimator->includes > INCLUDE_LIMIT)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "%s: more than the limit of %u includes",
                   estimator->path, INCLUDE_LIMIT);
    return measure(estimator, included, text, depth + 1);
}

static uint32_t take_directive(struct estimator *estimator, const char *path, const char **at,
                               uint32_t depth)
{
    const char *line = take(estimator, at).chars;
    const struct source_token directive = take(estimator, at);
    const bool is_condition =
        source_token_is(directive, "if") || source_token_is(directive, "elif");
    uint32_t size = 0;
    if (source_token_is(directive, "define"))
        define(estimator, at);
    else if (source_token_is(directive, "include"))
        size = measure_include(estimator, path, line, depth);

    /* glslang evaluates a condition by recursion, at worst a level for each token. */
    for (uint32_t terms = 0; *directive.chars != '\n' && peek(*at) && peek(*at) != '\n';) {
        if (is_condition)
            check_depth(estimator, (terms += take_item(estimator, at, NULL)) / 8);
        else
            take(estimator, at);
    }
    return size;
}

static uint32_t measure(struct estimator *estimator, const char *path, const char *text,
                        uint32_t depth)
{
    uint32_t size = 0;
    while (peek(text))
        size = within_limit(estimator, size + (peek(text) == '#'
                                                   ? take_directive(estimator, path, &text, depth)
                                                   : take_item(estimator, &text, NULL)));
    return size;
}

void source_check_expansion(struct arena *arena, const char *path, const char *text)
{
    struct estimator estimator = {arena, path, .macros.arena = arena, .guarded_files.arena = arena};
    measure(&estimator, path, text, 0);
}
