/* SPIR-V text to words, through SPIRV-Tools. A scan of our own finds the line on which each
 * instruction starts, and spells as numbers the words that the assembler is too old to know. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "compiler/source/spirv_tools.h"
#include "compiler/source/steps.h"

struct scan {
    struct text text; /* for the assembler */
    spirv_words lines;
    uint32_t line;
    uint32_t opcode; /* of the instruction being scanned, if it may have recent words */
    bool has_op_line;
};

static bool token_is(const char *token, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(token, word, length) == 0;
}

/* The length of the comment, string, word or single blank at `at`. */
static size_t token_length(const char *at)
{
    if (*at == ';')
        return strcspn(at, "\n");
    if (isspace((unsigned char)*at))
        return 1;
    if (*at != '"')
        return strcspn(at, " \t\r\n\v\f;");
    size_t length = 1;
    while (at[length] && at[length] != '"')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == '"');
}

static void start_instruction(struct scan *scan, const char *token, size_t length)
{
    PUSH(scan->text.arena, scan->lines, scan->line);
    scan->has_op_line |= token_is(token, length, "OpLine");
    scan->opcode = token_is(token, length, "OpSource")          ? SpvOpSource
                   : token_is(token, length, "OpCapability")    ? SpvOpCapability
                   : token_is(token, length, "OpExecutionMode") ? SpvOpExecutionMode
                                                                : SpvOpNop;
}

/* Whether the name ends in a vendor's tag, as those of extensions do and most slips do not. */
static bool has_vendor_tag(const char *token, size_t length)
{
    return length > 2 && isupper((unsigned char)token[length - 1]) &&
           isupper((unsigned char)token[length - 2]);
}

static void scan_text(struct scan *scan, const char *text)
{
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        if (length > 2 && text[0] == 'O' && text[1] == 'p' && isupper((unsigned char)text[2]))
            start_instruction(scan, text, length);
        const struct recent_word *recent =
            scan->opcode == SpvOpNop ? NULL : recent_word_named(scan->opcode, text, length);
        if (recent)
            text_printf(&scan->text, "!%u", recent->value);
        else
            text_append_bytes(&scan->text, text, length);
        for (size_t i = 0; i < length; i++)
            scan->line += text[i] == '\n';
    }
}

static _Noreturn void reject(struct arena *arena, const struct shader_source *source,
                             const char *text, uint32_t line, const char *message)
{
    static const char unknown[] = "Invalid capability '";
    if (strncmp(message, unknown, sizeof unknown - 1) == 0) {
        const char *name = message + sizeof unknown - 1;
        size_t length = strcspn(name, "'");
        if (has_vendor_tag(name, length))
            diag_throw(arena->diag, STATUS_UNSUPPORTED,
                       "%s:%u: the capability %.*s is not supported", source->name, line,
                       (int)length, name);
    }
    /* What follows a capability that we refuse may well be unknown to the assembler too. */
    for (const char *at = text; (at = strstr(at, "OpCapability !")); at++) {
        const uint32_t inst[] = {2 << SpvWordCountShift | SpvOpCapability,
                                 (uint32_t)strtoul(strchr(at, '!') + 1, NULL, 10)};
        source_check_capability(arena, source, inst);
    }
    diag_throw(arena->diag, STATUS_BAD_INPUT, "%s:%u: %s", source->name, line, message);
}

static spirv_words run_assembler(struct arena *arena, const struct shader_source *source,
                                 const struct text *text)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    spirv_words module = {0};
    char message[DIAG_MESSAGE_SIZE] = "this is not SPIR-V text";
    uint32_t line = source_line_offset(source) + 1;
    if (spvTextToBinaryWithOptions(context, text_string(text), text->length,
                                   SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary,
                                   &diagnostic) == SPV_SUCCESS) {
        spirv_append(arena, &module, binary->code, binary->wordCount);
    } else if (diagnostic) {
        snprintf(message, sizeof message, "%s", diagnostic->error);
        line += (uint32_t)diagnostic->position.line;
    }
    spvBinaryDestroy(binary);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    if (!module.count)
        reject(arena, source, text_string(text), line, message);
    return module;
}

/* Whether the instruction belongs before the debug section, where OpString goes. */
static bool precedes_strings(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return true;
    default: return false;
    }
}

static spirv_words add_op_lines(struct arena *arena, const char *name, spirv_words module,
                                spirv_words *lines)
{
    spirv_words out = {0}, out_lines = {0};
    spirv_append(arena, &out, module.items, SPIRV_HEADER_WORDS);
    uint32_t file = 0, index = 0, previous = SpvOpNop;
    bool in_body = false;
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        uint32_t opcode = spirv_opcode(inst), line = lines->items[index++];
        if (!file && !precedes_strings(opcode)) {
            file = out.items[SPIRV_BOUND_WORD]++;
            spirv_write(arena, &out, SpvOpString, &file, 1, name);
            PUSH(arena, out_lines, line);
        }
        in_body &= opcode != SpvOpFunctionEnd;
        bool follows_merge = previous == SpvOpSelectionMerge || previous == SpvOpLoopMerge;
        if (in_body && opcode != SpvOpLabel && opcode != SpvOpVariable && !follows_merge) {
            SPIRV_WRITE(arena, &out, SpvOpLine, file, line, 0);
            PUSH(arena, out_lines, line);
        }
        spirv_append(arena, &out, inst, spirv_length(inst));
        PUSH(arena, out_lines, line);
        in_body |= opcode == SpvOpLabel;
        previous = opcode;
    }
    *lines = out_lines;
    return out;
}

spirv_words source_assemble(struct arena *arena, const struct shader_source *source,
                            const char *text, spirv_words *lines)
{
    struct scan scan = {.text = {.arena = arena}, .line = source_line_offset(source) + 1};
    scan_text(&scan, text);
    spirv_words module = run_assembler(arena, source, &scan.text);

    /* Raw words ("!0x...") can make instructions that the scan did not see. */
    if (source_count_instructions(arena, source, module) != scan.lines.count)
        return module;
    *lines = scan.lines;
    return scan.has_op_line ? module : add_op_lines(arena, source->name, module, lines);
}
