/* The steps of source_to_spirv(). All throw through the arena's diag. */
#ifndef GCNSIM_COMPILER_SOURCE_STEPS_H
#define GCNSIM_COMPILER_SOURCE_STEPS_H

#include "compiler/source/source.h"
#include "compiler/source/words.h"

/* `minor` is the SPIR-V version's. */
spirv_words source_compile(struct arena *arena, const struct shader_source *source,
                           const char *text, uint32_t minor);

/* Unless the text has OpLines, it gets one for each instruction in a function. `lines` receives
 * the line of each instruction of the result. */
spirv_words source_assemble(struct arena *arena, const struct shader_source *source,
                            const char *text, spirv_words *lines);

/* With `may_raise_version`, the module ends up with the first version under which it is valid. */
void source_validate(struct arena *arena, const struct shader_source *source, spirv_words module,
                     spirv_words lines, bool may_raise_version);

/* The last step, on a validated module. */
struct spirv_binary source_select_entry_point(struct arena *arena,
                                              const struct shader_source *source,
                                              spirv_words module, const char *name);

/* Also refuses a module whose lengths do not add up. */
uint32_t source_count_instructions(struct arena *arena, const struct shader_source *source,
                                   spirv_words module);

/* Refuses an OpCapability that neither the validator nor we know. */
void source_check_capability(struct arena *arena, const struct shader_source *source,
                             const uint32_t *inst);

/* What a module knows about its ids, for messages. */
const uint32_t *spirv_find_definition(spirv_words module, uint32_t id);
const char *spirv_find_name(spirv_words module, uint32_t id);

/* glslang and the validator have no limits of their own, and take hours or overflow the stack on
 * some small inputs. These refuse such a shader first: as it is written, once it is preprocessed,
 * and as a module. */
void source_check_expansion(struct arena *arena, const char *path, const char *text);
void source_check_shape(struct arena *arena, const struct shader_source *source, const char *text);
void source_check_nesting(struct arena *arena, const struct shader_source *source,
                          spirv_words module);

enum { SOURCE_NESTING_LIMIT = 500 };

/* A word, a number or one other character. `length` is 0 at the end of the text. */
struct source_token {
    const char *chars;
    size_t length;
};

/* The first token from `at` on, past blanks, comments and continued lines. Line ends are tokens. */
struct source_token source_token_at(const char *at);
bool source_token_is(struct source_token token, const char *word);

/* Null if no input or output is a bool. */
const char *hlsl_widen_booleans(struct arena *arena, const char *preprocessed);
spirv_words hlsl_restore_flat(struct arena *arena, const char *preprocessed, spirv_words module);

/* SV_Barycentrics and GetAttributeAtVertex, which glslang lacks: the text gets marks that
 * survive compilation, and the module has them replaced. */
bool hlsl_uses_barycentrics(const char *text);
const char *hlsl_mark_barycentrics(struct arena *arena, const char *preprocessed);
spirv_words hlsl_supply_barycentrics(struct arena *arena, const struct shader_source *source,
                                     spirv_words module);

/* Words of SPIR-V that are younger than Debian's SPIRV-Tools. */
struct recent_word {
    uint32_t opcode; /* of which it is an operand */
    uint32_t value;
    const char *name;
};

/* Both give null for a word that is not listed. */
const struct recent_word *recent_word_named(uint32_t opcode, const char *name, size_t length);
const char *recent_word_name(uint32_t opcode, uint32_t value);

static inline uint32_t source_line_offset(const struct shader_source *source)
{
    return source->first_line ? source->first_line - 1 : 0;
}

#endif
