/* Words and lines of a script. A statement ends with its line unless a backslash continues it;
 * '#' starts a comment. Every function that reads throws on anything unexpected. */
#ifndef GCNSIM_DRIVER_AMBER_LEXER_H
#define GCNSIM_DRIVER_AMBER_LEXER_H

#include "base/file.h"
#include "driver/capture/data_type.h"

struct lexer {
    struct arena *arena;
    const char *path;
    const char *next;
    uint32_t line;
};

/* All three throw, with the file and a line in front of the message. */
_Noreturn void script_fail(const struct lexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void script_fail_at(const struct lexer *lexer, uint32_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void script_unsupported(const struct lexer *lexer, const char *format, ...)
    PRINTF_LIKE(2, 3);

/* Says what was wanted, and what stands there instead. */
_Noreturn void fail_expected(struct lexer *lexer, const char *wanted);

bool at_line_end(struct lexer *lexer);
void expect_line_end(struct lexer *lexer);

/* Moves on to the next word, on whatever line. False at the end of the text. */
bool skip_blank_lines(struct lexer *lexer);

/* For a block opened at `line`: moves to its next word, or past its END and returns false. */
bool block_continues(struct lexer *lexer, const char *block, uint32_t line);

bool accept_word(struct lexer *lexer, const char *keyword);
void expect_word(struct lexer *lexer, const char *keyword);

/* Any word, or text in double quotes. */
const char *read_name(struct lexer *lexer, const char *wanted);

/* The next word's place in a list such as "off on". */
bool accept_choice(struct lexer *lexer, const char *choices, uint32_t *index);
uint32_t read_choice(struct lexer *lexer, const char *choices);
bool read_switch(struct lexer *lexer);

bool at_number(struct lexer *lexer);
struct literal read_literal(struct lexer *lexer, const char *wanted);
uint32_t read_integer(struct lexer *lexer, const char *wanted, uint32_t low, uint32_t high);
float read_float(struct lexer *lexer, const char *wanted); /* finite */

/* The keyword, then its value. */
uint32_t read_keyed_integer(struct lexer *lexer, const char *keyword, uint32_t low, uint32_t high);

/* If the keyword comes next, reads the value after it. */
bool accept_integer(struct lexer *lexer, const char *keyword, uint32_t low, uint32_t high,
                    uint32_t *value);
bool accept_float(struct lexer *lexer, const char *keyword, float *value);

/* The lines after this one, as they are, up to an END that closes a line. */
struct bytes read_raw_block(struct lexer *lexer, const char *block);

#endif
