/* Reads the tokens of one line of assembly. Every function first skips blanks. Errors are thrown
 * without a position, which the owner of the line adds. */
#ifndef GCNSIM_ISA_SYNTAX_SCANNER_H
#define GCNSIM_ISA_SYNTAX_SCANNER_H

#include <stddef.h>
#include <stdint.h>

#include "base/diag.h"

struct scanner {
    const char *at;
    struct diag *diag;
};

/* Letters, digits and any of "_.$". Print one with "%.*s". */
struct word {
    int length;
    const char *chars;
};

/* Not a name in a list. */
enum { NOT_LISTED = UINT16_MAX };

/* The next character, left unread; zero at the end. */
char scan_peek(struct scanner *scanner);
struct word scan_peek_word(struct scanner *scanner);
struct word scan_word(struct scanner *scanner);

/* These consume what they name if it comes next, and say whether it did. */
bool scan_char(struct scanner *scanner, char wanted);
bool scan_keyword(struct scanner *scanner, const char *keyword);
bool scan_try_integer(struct scanner *scanner, int64_t *value);
uint32_t scan_try_name(struct scanner *scanner, const char *const *names, size_t count);

/* These throw if something else comes. `what` is the missing thing, for the message. */
void scan_expect(struct scanner *scanner, char wanted);
void scan_expect_end(struct scanner *scanner);
int64_t scan_integer(struct scanner *scanner, int64_t lowest, int64_t highest);
uint32_t scan_unsigned(struct scanner *scanner, uint32_t highest);
uint32_t scan_name(struct scanner *scanner, const char *const *names, size_t count,
                   const char *what);
_Noreturn void scan_fail(struct scanner *scanner, const char *what);

struct word word_of(const char *string);

/* Case does not matter. */
bool word_is(struct word word, const char *string);

/* Both take the text off the word if it is there. */
bool word_strip_prefix(struct word *word, const char *prefix);
bool word_strip_suffix(struct word *word, const char *suffix);

/* Whether the word is the prefix and then a decimal number, such as "v12". */
bool word_is_numbered(struct word word, const char *prefix, uint32_t *number);

#endif
