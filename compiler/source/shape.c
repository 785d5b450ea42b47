/* Refuses shaders that are too deep or too large for the libraries that would read them next. */
#include <string.h>

#include "base/bits.h"
#include "base/map.h"
#include "compiler/source/steps.h"

enum { EXPRESSION_LIMIT = 8192, MEMBER_LIMIT = 1 << 16, INLINED_TOKEN_LIMIT = 1 << 22 };

/* A struct or a function, which weighs as much as all that it names. */
struct definition {
    struct source_token name;
    bool is_struct;
    uint32_t weight, type_weight; /* the latter is of the member being declared */
};

struct shape {
    struct arena *arena;
    const struct shader_source *source;
    struct map weights;
    struct definition definition;

    /* For each open bracket, the tokens since the last comma or statement. */
    uint32_t lengths[SOURCE_NESTING_LIMIT + 1];
    uint32_t depth, braces, length;
};

static _Noreturn void refuse(struct arena *arena, const struct shader_source *source,
                             const char *before, uint32_t limit, const char *after)
{
    diag_throw(arena->diag, STATUS_UNSUPPORTED, "%s%s: %s %u %s is not supported", source->name,
               source->first_line ? arena_printf(arena, ":%u", source->first_line) : "", before,
               limit, after);
}

static void follow_brackets(struct shape *shape, char c)
{
    const bool closes = strchr(")]}", c) && shape->depth;
    if (closes || c == ',' || c == ';') {
        shape->length -= shape->lengths[shape->depth];
        shape->lengths[shape->depth] = 0;
        shape->depth -= closes;
    } else if (strchr("([{", c) && ++shape->depth > SOURCE_NESTING_LIMIT) {
        refuse(shape->arena, shape->source, "a bracket nested more than", SOURCE_NESTING_LIMIT,
               "deep");
    }
    if (c == '}') {
        shape->length -= shape->lengths[shape->depth];
        shape->lengths[shape->depth] = 0;
    }
    shape->lengths[shape->depth]++;
    if (++shape->length > EXPRESSION_LIMIT)
        refuse(shape->arena, shape->source, "an expression of more than", EXPRESSION_LIMIT,
               "tokens");
}

static void weigh(struct shape *shape, struct source_token token)
{
    struct definition *definition = &shape->definition;
    const uint32_t *known = map_find(&shape->weights, token.chars, token.length);
    if (definition->is_struct) {
        definition->type_weight = MAX(definition->type_weight, known ? *known : 1);
        definition->weight += strchr(",;", *token.chars) ? definition->type_weight : 0;
        definition->type_weight *= *token.chars != ';';
        if (definition->weight > MEMBER_LIMIT)
            refuse(shape->arena, shape->source, "a struct of more than", MEMBER_LIMIT,
                   "members in all");
    } else if (shape->source->language == SOURCE_HLSL) {
        /* For GLSL we do the inlining ourselves, and count as we go. */
        definition->weight +=
            known && *source_token_at(token.chars + token.length).chars == '(' ? *known : 1;
        if (definition->weight > INLINED_TOKEN_LIMIT)
            refuse(shape->arena, shape->source, "a function of more than", INLINED_TOKEN_LIMIT,
                   "tokens with its calls inlined");
    }
}

static void follow_definitions(struct shape *shape, struct source_token token,
                               struct source_token previous)
{
    struct definition *definition = &shape->definition;
    const char c = *token.chars;
    if (shape->braces)
        weigh(shape, token);
    else if (source_token_is(previous, "struct"))
        *definition = (struct definition){.name = token, .is_struct = true};
    else if (c == '(' && !shape->depth)
        *definition = (struct definition){.name = previous};

    shape->braces += c == '{';
    if (c == '}' && shape->braces && !--shape->braces) {
        if (definition->name.length)
            *map_slot(&shape->weights, definition->name.chars, definition->name.length) =
                arena_copy(shape->arena, &definition->weight, sizeof definition->weight);
        *definition = (struct definition){0};
    }
}

void source_check_shape(struct arena *arena, const struct shader_source *source, const char *text)
{
    struct shape shape = {arena, source, .weights.arena = arena};
    struct source_token previous = {text, 0};
    for (struct source_token token = source_token_at(text); token.length;
         token = source_token_at(token.chars + token.length)) {
        if (*token.chars == '#')
            token.length = strcspn(token.chars, "\n");
        if (*token.chars == '#' || *token.chars == '\n')
            continue;
        follow_definitions(&shape, token, previous);
        follow_brackets(&shape, *token.chars);
        previous = token;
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
