/* Compares the HLSL semantics of a vertex shader's outputs and a fragment shader's inputs. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "compiler/source/steps.h"

/* DXC names a variable after its semantic, and with -fspv-reflect decorates it too. */
static const char *dxc_semantic(const struct spirv_binary *shader, uint32_t variable)
{
    const char *name = NULL;
    FOR_EACH_SPIRV (inst, shader->words, shader->word_count) {
        const char *text = spirv_opcode(inst) == SpvOpName ? spirv_string(inst, 2) : "";
        if (*text && inst[1] == variable &&
            (strncmp(text, "in.var.", 7) == 0 || strncmp(text, "out.var.", 8) == 0))
            name = strrchr(text, '.') + 1;
        if (spirv_opcode(inst) == SpvOpDecorateString && inst[1] == variable &&
            inst[2] == SpvDecorationUserSemantic)
            name = spirv_string(inst, 3);
    }
    return name && *name ? name : NULL;
}

static const char *our_semantic(const struct spirv_binary *shader, uint32_t location,
                                bool is_output)
{
    FOR_EACH (semantic, shader->semantics)
        if (semantic->location == location && semantic->is_output == is_output)
            return semantic->name;
    return NULL;
}

/* The semantics of the variables that are in the module, so not those of unused inputs. */
static struct semantic_list used_semantics(struct arena *arena, const struct spirv_binary *shader,
                                           bool is_output)
{
    const spirv_words module = {(uint32_t *)shader->words, shader->word_count, 0};
    ARRAY(struct semantic) found = {0};
    FOR_EACH_SPIRV (inst, shader->words, shader->word_count) {
        if (spirv_opcode(inst) != SpvOpDecorate || inst[2] != SpvDecorationLocation)
            continue;
        const uint32_t *variable = spirv_find_definition(module, inst[1]);
        if (spirv_opcode(variable) != SpvOpVariable ||
            variable[3] != (is_output ? SpvStorageClassOutput : SpvStorageClassInput))
            continue;
        const char *name = shader->semantics.count ? our_semantic(shader, inst[3], is_output)
                                                   : dxc_semantic(shader, inst[1]);
        if (name && !isdigit((unsigned char)name[strlen(name) - 1]))
            name = arena_printf(arena, "%s0", name);
        if (name)
            PUSH(arena, found, (struct semantic){name, inst[3], is_output});
    }
    return (struct semantic_list){found.items, found.count, false};
}

const char *source_semantic_mismatch(struct arena *arena, const struct spirv_binary *vertex,
                                     const struct spirv_binary *fragment)
{
    if (!vertex->words || !fragment->words)
        return NULL;
    const struct semantic_list outputs = used_semantics(arena, vertex, true);
    const struct semantic_list inputs = used_semantics(arena, fragment, false);

    /* Whoever gives locations may mean to join two names, and a module does not tell us. */
    const bool is_by_order =
        fragment->semantics.count && !fragment->semantics.has_explicit_locations;
    FOR_EACH (input, inputs) {
        const struct semantic *received = NULL, *namesake = NULL;
        FOR_EACH (output, outputs) {
            received = output->location == input->location ? output : received;
            namesake = strcasecmp(output->name, input->name) == 0 ? output : namesake;
        }
        if (received == namesake || (!namesake && !is_by_order))
            continue;
        return arena_printf(arena,
                            "the fragment shader's input %s receives %s%s at location %u, because "
                            "stages are matched "
                            "by order and not by semantic; %s",
                            input->name, received ? "the vertex shader's output " : "nothing",
                            received ? received->name : "", input->location,
                            namesake ? "declare the same members in the same order in both"
                                     : "the vertex shader has no output of that semantic");
    }
    return NULL;
}
