/* Private to isa/: one shader while it is being assembled. */
#ifndef GCNSIM_ISA_FILES_ASSEMBLY_H
#define GCNSIM_ISA_FILES_ASSEMBLY_H

#include "isa/files/assembler.h"
#include "isa/syntax/syntax.h"

/* The machine words that a disassembler wrote in a comment. */
struct shown_words {
    uint32_t count, words[GCN_MAX_INST_WORDS];
    bool has_address; /* all but RADV put the offset first */
};

struct branch {
    struct word label;
    uint32_t at, line;
    const struct gcn_target *target;
};

/* Starts as (struct assembly){.arena = arena, .labels.arena = arena}. */
struct assembly {
    struct arena *arena;
    ARRAY(uint32_t) words;
    uint32_t code_words, last_start;
    bool ended; /* the last instruction does not fall through */

    struct map labels; /* to their position in words */
    ARRAY(struct branch) branches;
    uint32_t resolved_branches;
    struct text scratch;
};

/* The text decides what is assembled; the shown words add only what the text cannot say. */
void assembly_add_instruction(struct assembly *assembly, const struct inst_parser *parser,
                              struct scanner *scanner, const struct shown_words *shown,
                              uint32_t line);
void assembly_add_words(struct assembly *assembly, const uint32_t *words, uint32_t count,
                        bool as_code);
void assembly_repeat_last(struct assembly *assembly, uint32_t times);

/* Pads with an instruction that has no operands, up to a multiple of `words`. */
void assembly_align(struct assembly *assembly, const struct gcn_target *target, enum gcn_op filler,
                    uint32_t at_least, uint32_t words);

/* False if the label is taken. */
bool assembly_define_label(struct assembly *assembly, struct word label);

/* Patches the branches whose labels are known, and returns the first whose label is not. */
const struct branch *assembly_resolve(struct assembly *assembly);

#endif
