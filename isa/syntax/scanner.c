/* Tokens of assembly text. */
#include "isa/syntax/scanner.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

char scan_peek(struct scanner *scanner)
{
    while (isspace((unsigned char)*scanner->at))
        scanner->at++;
    return *scanner->at;
}

struct word scan_peek_word(struct scanner *scanner)
{
    scan_peek(scanner);
    struct word word = {0, scanner->at};
    while (word.length < INT_MAX && is_word_char(word.chars[word.length]))
        word.length++;
    return word;
}

struct word scan_word(struct scanner *scanner)
{
    const struct word word = scan_peek_word(scanner);
    scanner->at += word.length;
    return word;
}

bool scan_char(struct scanner *scanner, char wanted)
{
    if (scan_peek(scanner) != wanted)
        return false;
    scanner->at++;
    return true;
}

bool scan_keyword(struct scanner *scanner, const char *keyword)
{
    return scan_try_name(scanner, &keyword, 1) == 0;
}

bool scan_try_integer(struct scanner *scanner, int64_t *value)
{
    const bool negative = scan_peek(scanner) == '-';
    const char *digits = scanner->at + negative;
    if (!isdigit((unsigned char)*digits))
        return false;
    const bool binary = digits[0] == '0' && digits[1] == 'b';
    char *end;
    errno = 0;
    const uint64_t magnitude = strtoull(digits + (binary ? 2 : 0), &end, binary ? 2 : 0);
    if (errno || is_word_char(*end))
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    scanner->at = end;
    return true;
}

uint32_t scan_try_name(struct scanner *scanner, const char *const *names, size_t count)
{
    const struct word word = scan_peek_word(scanner);
    for (uint32_t i = 0; i < count; i++) {
        if (names[i] && word_is(word, names[i])) {
            scanner->at += word.length;
            return i;
        }
    }
    return NOT_LISTED;
}

void scan_fail(struct scanner *scanner, const char *what)
{
    if (!scan_peek(scanner))
        diag_throw(scanner->diag, STATUS_BAD_INPUT, "expected %s before the end of the line", what);
    diag_throw(scanner->diag, STATUS_BAD_INPUT, "expected %s at '%.40s'", what, scanner->at);
}

void scan_expect(struct scanner *scanner, char wanted)
{
    if (!scan_char(scanner, wanted))
        scan_fail(scanner, (const char[]){'\'', wanted, '\'', 0});
}

void scan_expect_end(struct scanner *scanner)
{
    if (scan_peek(scanner))
        scan_fail(scanner, "the end of the line");
}

int64_t scan_integer(struct scanner *scanner, int64_t lowest, int64_t highest)
{
    int64_t value;
    if (!scan_try_integer(scanner, &value))
        scan_fail(scanner, "a number");
    if (value < lowest || value > highest)
        diag_throw(scanner->diag, STATUS_BAD_INPUT,
                   "%" PRId64 " is not between %" PRId64 " and %" PRId64, value, lowest, highest);
    return value;
}

uint32_t scan_unsigned(struct scanner *scanner, uint32_t highest)
{
    return (uint32_t)scan_integer(scanner, 0, highest);
}

uint32_t scan_name(struct scanner *scanner, const char *const *names, size_t count,
                   const char *what)
{
    const uint32_t index = scan_try_name(scanner, names, count);
    if (index == NOT_LISTED)
        scan_fail(scanner, what);
    return index;
}

struct word word_of(const char *string)
{
    return (struct word){(int)strnlen(string, INT_MAX), string};
}

bool word_is(struct word word, const char *string)
{
    return word_strip_prefix(&word, string) && word.length == 0;
}

bool word_strip_prefix(struct word *word, const char *prefix)
{
    const int length = (int)strlen(prefix);
    if (word->length < length || strncasecmp(word->chars, prefix, (size_t)length) != 0)
        return false;
    *word = (struct word){word->length - length, word->chars + length};
    return true;
}

bool word_strip_suffix(struct word *word, const char *suffix)
{
    const int length = (int)strlen(suffix);
    if (word->length < length ||
        !word_is((struct word){length, word->chars + word->length - length}, suffix))
        return false;
    word->length -= length;
    return true;
}

bool word_is_numbered(struct word word, const char *prefix, uint32_t *number)
{
    if (!word_strip_prefix(&word, prefix) || word.length < 1 || word.length > 9)
        return false;
    *number = 0;
    for (int i = 0; i < word.length; i++) {
        if (!isdigit((unsigned char)word.chars[i]))
            return false;
        *number = *number * 10 + (uint32_t)(word.chars[i] - '0');
    }
    return true;
}
