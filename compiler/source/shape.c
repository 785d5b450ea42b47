/* Refuses shaders that are too deep or too large for the libraries that would read them next. */
#include <string.h>

#include "base/bits.h"
#include "base/map.h"
#include "compiler/source/steps.h"
#include "compiler/source/tokens.h"

enum { EXPRESSION_LIMIT = 8192, MEMBER_LIMIT = 1 << 16, INLINED_TOKEN_LIMIT = 1 << 22 };

/* A struct or a function, which weighs as much as all that it names. */
struct definition {
    const char *name;
    bool is_struct;
    uint32_t weight, type_weight; /* the latter is of the member being declared */
};

/* What stands directly in an open bracket. */
struct level {
    uint32_t length; /* of the expression so far, in tokens */
    uint32_t commas, else_ifs;
    bool is_list;
};

struct shape {
    struct arena *arena;
    const struct shader_source *source;
    struct map weights;
    struct definition definition;

    struct level levels[SOURCE_NESTING_LIMIT + 1];
    uint32_t depth, braces, length;
};

static _Noreturn void refuse(struct arena *arena, const struct shader_source *source,
                             const char *before, uint32_t limit, const char *after)
{
    diag_throw(arena->diag, STATUS_UNSUPPORTED, "%s%s: %s %u %s is not supported", source->name,
               source->first_line ? arena_printf(arena, ":%u", source->first_line) : "", before,
               limit, after);
}

/* Whether the commas in this bracket separate arguments or initialisers. Other commas may be
 * operators, each of which makes the tree deeper. */
static bool opens_list(const struct shape *shape, const struct token *token)
{
    static const char *const keywords[] = {"if", "for", "while", "switch", "return", "else", "do"};
    if (token_is(token, "{"))
        return token_is(token - 1, "=") || shape->levels[shape->depth].is_list;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (token_is(token - 1, keywords[i]))
            return false;
    return token_is(token, "(") && (token[-1].kind == TOKEN_WORD || token_is(token - 1, "]"));
}

static void shorten(struct shape *shape, uint32_t length)
{
    shape->length -= shape->levels[shape->depth].length - length;
    shape->levels[shape->depth].length = length;
}

static void follow_brackets(struct shape *shape, const struct token *token)
{
    struct level *level = &shape->levels[shape->depth];
    if (token_is(token, ",")) {
        shorten(shape, level->is_list || !shape->depth ? 0 : level->commas++);
    } else if (token_is(token, ";")) {
        shorten(shape, level->commas = 0);
    } else if (token_is_any(token, ")]}") && shape->depth) {
        shorten(shape, 0);
        level = &shape->levels[--shape->depth];
        if (token_is(token, "}"))
            shorten(shape, level->commas = 0);
    } else if (token_is_any(token, "([{")) {
        if (shape->depth == SOURCE_NESTING_LIMIT)
            refuse(shape->arena, shape->source, "a bracket nested more than", SOURCE_NESTING_LIMIT,
                   "deep");
        level[1] = (struct level){.is_list = opens_list(shape, token)};
        shape->depth++;
    } else if (token_is(token, "if")) {
        level->else_ifs = token_is(token - 1, "else") ? level->else_ifs + 1 : 0;
        if (level->else_ifs > SOURCE_NESTING_LIMIT)
            refuse(shape->arena, shape->source, "control flow nested more than",
                   SOURCE_NESTING_LIMIT, "deep");
    }
    shape->levels[shape->depth].length++;
    if (++shape->length > EXPRESSION_LIMIT)
        refuse(shape->arena, shape->source, "an expression of more than", EXPRESSION_LIMIT,
               "tokens");
}

static void weigh(struct shape *shape, const struct token *token)
{
    struct definition *definition = &shape->definition;
    const uint32_t *known = map_find(&shape->weights, token->text, strlen(token->text));
    if (definition->is_struct) {
        definition->type_weight = MAX(definition->type_weight, known ? *known : 1);
        definition->weight += token_is_any(token, ",;") ? definition->type_weight : 0;
        definition->type_weight *= !token_is(token, ";");
        if (definition->weight > MEMBER_LIMIT)
            refuse(shape->arena, shape->source, "a struct of more than", MEMBER_LIMIT,
                   "members in all");
    } else if (shape->source->language == SOURCE_HLSL) {
        /* For GLSL we do the inlining ourselves, and count as we go. */
        definition->weight += known && token_is(token + 1, "(") ? *known : 1;
        if (definition->weight > INLINED_TOKEN_LIMIT)
            refuse(shape->arena, shape->source, "a function of more than", INLINED_TOKEN_LIMIT,
                   "tokens with its calls inlined");
    }
}

static void follow_definitions(struct shape *shape, const struct token *token)
{
    struct definition *definition = &shape->definition;
    if (shape->braces)
        weigh(shape, token);
    else if (token_is(token - 1, "struct"))
        *definition = (struct definition){.name = token->text, .is_struct = true};
    else if (token_is(token, "(") && !shape->depth)
        *definition = (struct definition){.name = token[-1].text};

    shape->braces += token_is(token, "{");
    if (token_is(token, "}") && shape->braces && !--shape->braces) {
        if (definition->name)
            *map_slot(&shape->weights, definition->name, strlen(definition->name)) =
                arena_copy(shape->arena, &definition->weight, sizeof definition->weight);
        *definition = (struct definition){0};
    }
}

void source_check_shape(struct arena *arena, const struct shader_source *source,
                        const struct token_list *tokens)
{
    struct shape shape = {arena, source, .weights.arena = arena};
    FOR_EACH (token, *tokens) {
        if (token->kind == TOKEN_DIRECTIVE)
            continue;
        follow_definitions(&shape, token);
        follow_brackets(&shape, token);
    }
}

struct type_shape {
    uint32_t depth, members;
    uint64_t elements; /* members, with those of arrays each counted; up to just past the limit */
};

/* The validator also goes through an input or an output element by element. */
static void count_elements(struct arena *arena, const struct shader_source *source,
                           const struct map *constants, const uint32_t *inst,
                           struct type_shape *shape)
{
    const uint32_t opcode = spirv_length(inst) > 3 ? spirv_opcode(inst) : SpvOpNop;
    const uint32_t *length =
        opcode == SpvOpTypeArray ? map_find(constants, inst + 3, sizeof *inst) : NULL;
    shape->elements = MIN(shape->elements * (length ? *length : 1), MEMBER_LIMIT + UINT64_C(1));
    if (opcode == SpvOpTypePointer && shape->elements > MEMBER_LIMIT &&
        (inst[2] == SpvStorageClassInput || inst[2] == SpvStorageClassOutput))
        refuse(arena, source, "an input or output of more than", MEMBER_LIMIT, "elements");
}

/* The validator spells a type out in full, to name it. */
static void check_type(struct arena *arena, const struct shader_source *source, struct map *types,
                       const struct map *constants, const uint32_t *inst)
{
    const uint32_t opcode = spirv_opcode(inst), length = spirv_length(inst);
    const uint32_t first = opcode == SpvOpTypePointer ? 3 : 2;
    const uint32_t end = opcode == SpvOpTypeStruct ? length : MIN(length, first + 1);
    struct type_shape *shape = NEW(arena, struct type_shape);
    for (uint32_t word = first; word < end; word++) {
        const struct type_shape *part = map_find(types, inst + word, sizeof *inst);
        shape->depth = MAX(shape->depth, part ? part->depth + 1 : 1);
        shape->members += part && opcode != SpvOpTypePointer ? part->members : 1;
        shape->elements += part ? part->elements : 1;
        if (shape->members > MEMBER_LIMIT)
            refuse(arena, source, "a struct of more than", MEMBER_LIMIT, "members in all");
    }
    if (shape->depth > SOURCE_NESTING_LIMIT)
        refuse(arena, source, "a type nested more than", SOURCE_NESTING_LIMIT, "deep");
    count_elements(arena, source, constants, inst, shape);
    if (opcode == SpvOpTypePointer)
        shape->elements = 1;
    *map_slot(types, inst + 1, sizeof *inst) = shape;
}

void source_check_nesting(struct arena *arena, const struct shader_source *source,
                          spirv_words module)
{
    struct map types = {.arena = arena}, constants = {.arena = arena},
               merge_blocks = {.arena = arena};
    uint32_t open = 0;
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        switch (spirv_length(inst) < 2 ? SpvOpNop : spirv_opcode(inst)) {
        case SpvOpTypeArray:
        case SpvOpTypeRuntimeArray:
        case SpvOpTypeStruct:
        case SpvOpTypePointer: check_type(arena, source, &types, &constants, inst); break;
        case SpvOpConstant:
        case SpvOpSpecConstant:
            if (spirv_length(inst) > 3)
                *map_slot(&constants, inst + 2, sizeof *inst) = inst + 3;
            break;
        case SpvOpFunction: open = 0; break;
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge:
            *map_slot(&merge_blocks, inst + 1, sizeof *inst) = inst;
            if (++open > SOURCE_NESTING_LIMIT)
                refuse(arena, source, "control flow nested more than", SOURCE_NESTING_LIMIT,
                       "deep");
            break;
        case SpvOpLabel: open -= open && map_find(&merge_blocks, inst + 1, sizeof *inst); break;
        default: break;
        }
    }
}
