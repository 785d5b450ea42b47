/* Two things that glslang gets wrong about HLSL's inputs and outputs. It leaves a bool one as it
 * is, which Vulkan forbids. And it splits a struct into variables named "input.member.part",
 * dropping a nointerpolation that stood on the whole. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "compiler/source/steps.h"

/* Whether the text declares something of this name as nointerpolation. */
static bool is_declared_flat(const char *text, const char *name, size_t length)
{
    for (const char *at = text; (at = strstr(at, "nointerpolation")); at++) {
        const char *end = at + strcspn(at, ":;,)[");
        while (isspace((unsigned char)end[-1]))
            end--;
        if ((size_t)(end - at) > length && memcmp(end - length, name, length) == 0 &&
            isspace((unsigned char)*(end - length - 1)))
            return true;
    }
    return false;
}

static bool is_inside_flat(const char *text, const char *path)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        if (is_declared_flat(text, path, strcspn(path, ".[")))
            return true;
    return false;
}

static bool is_input_lacking_flat(spirv_words module, uint32_t id)
{
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        if (spirv_opcode(inst) == SpvOpDecorate && inst[1] == id && inst[2] == SpvDecorationFlat)
            return false;
        if (spirv_opcode(inst) == SpvOpVariable && inst[2] == id)
            return inst[3] == SpvStorageClassInput;
    }
    return false;
}

spirv_words hlsl_restore_flat(struct arena *arena, const char *preprocessed, spirv_words module)
{
    spirv_words out = {0};
    spirv_append(arena, &out, module.items, SPIRV_HEADER_WORDS);
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        spirv_append(arena, &out, inst, spirv_length(inst));
        if (spirv_opcode(inst) != SpvOpDecorate || inst[2] != SpvDecorationLocation)
            continue;
        const char *name = spirv_find_name(module, inst[1]);
        if (name && is_inside_flat(preprocessed, name) && is_input_lacking_flat(module, inst[1]))
            SPIRV_WRITE(arena, &out, SpvOpDecorate, inst[1], SpvDecorationFlat);
    }
    return out;
}

/* Whether what follows a type is a name and then a semantic of the user's own. */
static bool declares_varying(const char *at)
{
    at += strspn(at, "1234");
    if (!isspace((unsigned char)*at))
        return false;
    while (isspace((unsigned char)*at) || isalnum((unsigned char)*at) ||
           (*at && strchr("_[]", *at)))
        at++;
    if (*at++ != ':')
        return false;
    at += strspn(at, " \t\n");
    return strncasecmp(at, "SV_", 3) != 0 && strncmp(at, "register", 8) != 0 &&
           strncmp(at, "packoffset", 10) != 0;
}

const char *hlsl_widen_booleans(struct arena *arena, const char *preprocessed)
{
    static const char wider[4] = {'u', 'i', 'n', 't'};
    char *text = NULL;
    for (const char *at = preprocessed; (at = strstr(at, "bool")); at++) {
        bool starts_word = at == preprocessed || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (!starts_word || !declares_varying(at + sizeof wider))
            continue;
        text = text ? text : arena_string(arena, preprocessed);
        memcpy(text + (at - preprocessed), wider, sizeof wider);
    }
    return text;
}
