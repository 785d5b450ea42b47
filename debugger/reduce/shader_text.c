#include "debugger/reduce/shader_text.h"

#include <string.h>

#include "base/text.h"
#include "compiler/source/spirv_tools.h"
#include "compiler/source/words.h"

/* Empty if the source has no such line. */
static const char *source_line(struct arena *arena, const struct shader_source *source,
                               uint32_t number)
{
    const uint32_t first = source->first_line ? source->first_line : 1;
    if (source->language > SOURCE_HLSL || number < first)
        return "";
    const char *at = text_from_bytes(arena, source->name, source->bytes);
    for (uint32_t line = first; *at && line < number; at++)
        line += *at == '\n';
    at += strspn(at, " \t");
    return arena_copy(arena, at, strcspn(at, "\n"));
}

static bool is_source_record(uint32_t opcode)
{
    return opcode == SpvOpString || opcode == SpvOpSource || opcode == SpvOpSourceContinued ||
           opcode == SpvOpSourceExtension || opcode == SpvOpModuleProcessed ||
           opcode == SpvOpLine || opcode == SpvOpNoLine;
}

static char *disassemble(struct arena *arena, spirv_words module)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spvBinaryToText(context, module.items, module.count,
                    SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                    &text, NULL);
    spvContextDestroy(context);
    char *copy = text ? arena_copy(arena, text->str, text->length) : arena_string(arena, "");
    spvTextDestroy(text);
    return copy;
}

struct shader_source reduced_shader_text(struct arena *arena, const struct spirv_binary *spirv,
                                         const struct shader_source *original)
{
    spirv_words kept = {0}, lines = {0}; /* of each instruction; 0 if unknown */
    spirv_append(arena, &kept, spirv->words, SPIRV_HEADER_WORDS);
    uint32_t file = 0, line = 0;
    bool is_in_code = false;
    FOR_EACH_SPIRV (inst, spirv->words, spirv->word_count) {
        const uint32_t opcode = spirv_opcode(inst);
        is_in_code |= opcode == SpvOpLabel;
        if (opcode == SpvOpString && spirv->source_name &&
            strcmp(spirv_string(inst, 2), spirv->source_name) == 0)
            file = inst[1];
        if (opcode == SpvOpLine)
            line = is_in_code && inst[1] == file ? inst[2] : 0;
        if (is_source_record(opcode))
            continue;
        spirv_append(arena, &kept, inst, spirv_length(inst));
        PUSH(arena, lines, line);
    }

    struct text text = {.arena = arena};
    char *rest = disassemble(arena, kept);
    for (uint32_t i = 0; rest && *rest; i++) {
        if (i && i < lines.count && lines.items[i] && lines.items[i] != lines.items[i - 1])
            text_printf(&text, "; line %u: %s\n", lines.items[i],
                        source_line(arena, original, lines.items[i]));
        text_printf(&text, "%s\n", strsep(&rest, "\n"));
    }
    return (struct shader_source){
        .name = spirv->name,
        .bytes = {(const uint8_t *)text_string(&text), text.length},
        .language = SOURCE_SPIRV_TEXT,
        .target_env = arena_printf(arena, "spv1.%u", spirv->words[SPIRV_VERSION_WORD] >> 8 & 0xff),
    };
}
