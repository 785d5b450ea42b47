/* The lexer holds no token: each question looks at the text again, which keeps it simple. */
#include "driver/amber/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/bits.h"

#define BLANKS " \t\f\v"

static _Noreturn void throw_at(const struct lexer *lexer, uint32_t line)
{
    diag_prefix(lexer->arena->diag, "%s:%u: ", lexer->path, line);
    diag_rethrow(lexer->arena->diag);
}

#define RECORD_FAILURE(lexer, status, format)                    \
    va_list arguments;                                           \
    va_start(arguments, format);                                 \
    diag_vfail((lexer)->arena->diag, status, format, arguments); \
    va_end(arguments)

void script_fail(const struct lexer *lexer, const char *format, ...)
{
    RECORD_FAILURE(lexer, STATUS_BAD_INPUT, format);
    throw_at(lexer, lexer->line);
}

void script_fail_at(const struct lexer *lexer, uint32_t line, const char *format, ...)
{
    RECORD_FAILURE(lexer, STATUS_BAD_INPUT, format);
    throw_at(lexer, line);
}

void script_unsupported(const struct lexer *lexer, const char *format, ...)
{
    RECORD_FAILURE(lexer, STATUS_UNSUPPORTED, format);
    diag_prefix(lexer->arena->diag, "unsupported: ");
    throw_at(lexer, lexer->line);
}

/* Text copied from a web page is often indented with these. */
static size_t no_break_space_at(const char *text)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

/* The length of a backslash and the line end that it hides; 0 if there is none here. */
static size_t continuation_at(const char *text)
{
    if (*text != '\\')
        return 0;
    const size_t length = 1 + strspn(text + 1, BLANKS);
    return text[length] == '\n' ? length + 1 : 0;
}

static void skip_blanks(struct lexer *lexer)
{
    for (size_t skipped = 1; skipped; lexer->next += skipped) {
        lexer->next += strspn(lexer->next, BLANKS);
        if (*lexer->next == '#')
            lexer->next += strcspn(lexer->next, "\n");
        skipped = continuation_at(lexer->next);
        lexer->line += skipped != 0;
        skipped += no_break_space_at(lexer->next);
    }
}

/* Moves to the next word of the statement and gives its length, which is 0 if there is none. */
static size_t peek(struct lexer *lexer)
{
    skip_blanks(lexer);
    const char *end = lexer->next;
    while (!strchr(BLANKS "\n#", *end) && !continuation_at(end) && !no_break_space_at(end))
        end++;
    return (size_t)(end - lexer->next);
}

void fail_expected(struct lexer *lexer, const char *wanted)
{
    enum { LONGEST_SHOWN = 60 };
    const size_t length = peek(lexer);
    if (length == 0)
        script_fail(lexer, "expected %s before the end of the line", wanted);
    script_fail(lexer, "expected %s, not '%.*s'", wanted, (int)MIN(length, LONGEST_SHOWN),
                lexer->next);
}

bool at_line_end(struct lexer *lexer)
{
    return peek(lexer) == 0;
}

void expect_line_end(struct lexer *lexer)
{
    if (!at_line_end(lexer))
        fail_expected(lexer, "the end of the line");
}

bool skip_blank_lines(struct lexer *lexer)
{
    for (skip_blanks(lexer); *lexer->next == '\n'; skip_blanks(lexer)) {
        lexer->next++;
        lexer->line++;
    }
    return *lexer->next;
}

bool block_continues(struct lexer *lexer, const char *block, uint32_t line)
{
    if (!skip_blank_lines(lexer))
        script_fail_at(lexer, line, "%s has no END", block);
    return !accept_word(lexer, "END");
}

bool accept_choice(struct lexer *lexer, const char *choices, uint32_t *index)
{
    const size_t length = peek(lexer);
    for (uint32_t i = 0; *choices; i++) {
        const size_t choice_length = strcspn(choices, " ");
        if (choice_length == length && memcmp(choices, lexer->next, length) == 0) {
            lexer->next += length;
            *index = i;
            return true;
        }
        choices += choice_length + (choices[choice_length] == ' ');
    }
    return false;
}

uint32_t read_choice(struct lexer *lexer, const char *choices)
{
    uint32_t index;
    if (!accept_choice(lexer, choices, &index))
        fail_expected(lexer, arena_printf(lexer->arena, "one of: %s", choices));
    return index;
}

bool read_switch(struct lexer *lexer)
{
    return read_choice(lexer, "off on");
}

bool accept_word(struct lexer *lexer, const char *keyword)
{
    uint32_t index;
    return accept_choice(lexer, keyword, &index);
}

void expect_word(struct lexer *lexer, const char *keyword)
{
    if (!accept_word(lexer, keyword))
        fail_expected(lexer, keyword);
}

static const char *read_quoted(struct lexer *lexer)
{
    const char *end = lexer->next + 1;
    for (; *end != '"'; end++) {
        end += *end == '\\';
        if (*end == '\n' || !*end)
            script_fail(lexer, "a quotation mark is not closed");
    }
    char *text = NEW_ARRAY(lexer->arena, char, (size_t)(end - lexer->next)), *out = text;
    for (const char *in = lexer->next + 1; in < end; in++) {
        in += *in == '\\';
        *out++ = *in;
    }
    lexer->next = end + 1;
    return text;
}

const char *read_name(struct lexer *lexer, const char *wanted)
{
    const size_t length = peek(lexer);
    if (length == 0)
        fail_expected(lexer, wanted);
    if (*lexer->next == '"')
        return read_quoted(lexer);
    lexer->next += length;
    return arena_copy(lexer->arena, lexer->next - length, length);
}

/* The length of the number that makes up the next word, but for a percent sign; else 0. */
static size_t scan_literal(struct lexer *lexer, struct literal *value)
{
    size_t length = peek(lexer);
    const char *text = lexer->next;
    length -= length > 1 && text[length - 1] == '%';
    if (length == 0)
        return 0;

    const bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    char *end;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (isdigit((unsigned char)*digits) && end == text + length && errno == 0) {
        *value = (struct literal){true, negative ? 0 - magnitude : magnitude, (double)magnitude};
        value->real = negative && magnitude ? -value->real : value->real;
        return length;
    }
    *value = (struct literal){.real = strtod(text, &end)};
    return end == text + length ? length : 0;
}

bool at_number(struct lexer *lexer)
{
    struct literal value;
    return scan_literal(lexer, &value);
}

struct literal read_literal(struct lexer *lexer, const char *wanted)
{
    struct literal value;
    const size_t length = scan_literal(lexer, &value);
    if (length == 0)
        fail_expected(lexer, wanted);
    lexer->next += length;
    return value;
}

uint32_t read_integer(struct lexer *lexer, const char *wanted, uint32_t low, uint32_t high)
{
    struct literal value;
    const size_t length = scan_literal(lexer, &value);
    if (length == 0 || !value.is_integer || value.real < low || value.real > high)
        fail_expected(lexer, arena_printf(lexer->arena, "%s, a whole number from %u to %u", wanted,
                                          low, high));
    lexer->next += length;
    return (uint32_t)value.bits;
}

float read_float(struct lexer *lexer, const char *wanted)
{
    const float value = (float)read_literal(lexer, wanted).real;
    if (!isfinite(value))
        script_fail(lexer, "%s must be finite", wanted);
    return value;
}

uint32_t read_keyed_integer(struct lexer *lexer, const char *keyword, uint32_t low, uint32_t high)
{
    expect_word(lexer, keyword);
    return read_integer(lexer, keyword, low, high);
}

bool accept_integer(struct lexer *lexer, const char *keyword, uint32_t low, uint32_t high,
                    uint32_t *value)
{
    if (!accept_word(lexer, keyword))
        return false;
    *value = read_integer(lexer, keyword, low, high);
    return true;
}

bool accept_float(struct lexer *lexer, const char *keyword, float *value)
{
    if (!accept_word(lexer, keyword))
        return false;
    *value = read_float(lexer, arena_printf(lexer->arena, "a number for %s", keyword));
    return true;
}

/* Amber ends a block at any "END", even that of "BLEND"; we ask for a word that closes a line. */
static bool closes_block(const char *end)
{
    const char before = end[-1], *after = end + strlen("END");
    after += strspn(after, BLANKS);
    return !isalnum((unsigned char)before) && before != '_' && strchr("\n#", *after);
}

struct bytes read_raw_block(struct lexer *lexer, const char *block)
{
    expect_line_end(lexer);
    const char *end = strstr(lexer->next, "END");
    while (end && !closes_block(end))
        end = strstr(end + 1, "END");
    if (!end)
        script_fail(lexer, "%s has no END", block);

    const char *start = lexer->next + 1;
    for (; lexer->next < end; lexer->next++)
        lexer->line += *lexer->next == '\n';
    lexer->next += strlen("END");
    const size_t size = (size_t)(end - start);
    return (struct bytes){arena_copy(lexer->arena, start, size), size};
}
