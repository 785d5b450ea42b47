/* The source text that a module carries when it was compiled for debugging, in OpSource or in
 * NonSemantic.Shader.DebugInfo.100. Nothing here needs glslang. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "compiler/source/source.h"
#include "compiler/source/words.h"

enum { DEBUG_SOURCE = 35, DEBUG_SOURCE_CONTINUED = 102, MAX_LINES = 1 << 20 };

static const char *string_of(const struct spirv_binary *spirv, uint32_t id)
{
    FOR_EACH_SPIRV (inst, spirv->words, spirv->word_count)
        if (spirv_opcode(inst) == SpvOpString && inst[1] == id)
            return spirv_string(inst, 2);
    return "";
}

/* A part of a file's text. Only its first part names the file. */
struct piece {
    const char *file, *text;
};

static struct piece piece_in(const struct spirv_binary *spirv, const uint32_t *inst,
                             uint32_t debug_set)
{
    const uint32_t opcode = spirv_opcode(inst), length = spirv_length(inst);
    const bool is_debug = opcode == SpvOpExtInst && length > 5 && inst[3] == debug_set;
    if (opcode == SpvOpSource && length > 4)
        return (struct piece){string_of(spirv, inst[3]), spirv_string(inst, 4)};
    if (opcode == SpvOpSourceContinued)
        return (struct piece){NULL, spirv_string(inst, 1)};
    if (is_debug && inst[4] == DEBUG_SOURCE && length > 6)
        return (struct piece){string_of(spirv, inst[5]), string_of(spirv, inst[6])};
    if (is_debug && inst[4] == DEBUG_SOURCE_CONTINUED)
        return (struct piece){NULL, string_of(spirv, inst[5])};
    return (struct piece){0};
}

/* Whether a line is `#line N` or `#line N "file"`; if so, where the next line belongs. */
static bool read_line_directive(const char *line, const char *file, size_t *number,
                                bool *is_in_file)
{
    line += strspn(line, " \t");
    char *end;
    if (strncmp(line, "#line ", 6) != 0)
        return false;
    *number = strtoul(line + 6, &end, 10);
    end += strspn(end, " \t");
    if (*end == '"')
        *is_in_file = strncmp(end + 1, file, strlen(file)) == 0 && end[1 + strlen(file)] == '"';
    return true;
}

/* Puts each line where the #line directives say. glslang opens the text with one of its own. */
static struct text renumber(struct arena *arena, char *text, const char *file)
{
    ARRAY(const char *) lines = {0};
    size_t number = 1;
    bool is_in_file = true;
    for (const char *line; (line = strsep(&text, "\n"));) {
        if (read_line_directive(line, file, &number, &is_in_file))
            continue;
        if (is_in_file && number - 1 < MAX_LINES) {
            while (lines.count < number)
                PUSH(arena, lines, "");
            lines.items[number - 1] = line;
        }
        number++;
    }
    struct text renumbered = {.arena = arena};
    FOR_EACH (line, lines)
        text_printf(&renumbered, "%s\n", *line);
    return renumbered;
}

bool source_take_embedded_text(struct arena *arena, const struct spirv_binary *spirv,
                               struct shader_source *source)
{
    struct text text = {.arena = arena};
    const char *file = spirv->source_name;
    uint32_t debug_set = 0;
    bool is_wanted = false, is_hlsl = false;
    FOR_EACH_SPIRV (inst, spirv->words, spirv->word_count) {
        if (spirv_opcode(inst) == SpvOpExtInstImport &&
            strcmp(spirv_string(inst, 2), "NonSemantic.Shader.DebugInfo.100") == 0)
            debug_set = inst[1];
        is_hlsl |= spirv_opcode(inst) == SpvOpSource && inst[1] == SpvSourceLanguageHLSL;
        const struct piece piece = piece_in(spirv, inst, debug_set);
        if (piece.file) {
            file = file ? file : piece.file;
            is_wanted = !text.length && strcmp(piece.file, file) == 0;
        }
        if (piece.text && is_wanted)
            text_append(&text, piece.text);
    }
    if (!text.length || !file)
        return false;
    text = renumber(arena, text.chars, file);
    source->name = file;
    source->language = is_hlsl ? SOURCE_HLSL : SOURCE_GLSL;
    source->bytes = (struct bytes){(const uint8_t *)text_string(&text), text.length};
    return true;
}
