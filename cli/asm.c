/* gcnsim asm: a listing to a code object or raw code. */
#include <string.h>

#include "cli/command.h"
#include "cli/output.h"

static enum gcnsim_status run(const struct invocation *invocation)
{
    const char *output = flag_value(invocation, "output");
    if (!output)
        return print_failure(GCNSIM_BAD_INPUT, "asm needs a file to write: add -o FILE");
    const char *extension = strrchr(output, '.');
    const bool raw = extension && strcmp(extension, ".bin") == 0;

    struct gcnsim_error error;
    size_t size;
    void *code = gcnsim_convert_code(invocation->operands[0], invocation->options,
                                     raw ? GCNSIM_CODE_RAW : GCNSIM_CODE_OBJECT, &size, &error);
    const bool written = code && gcnsim_write_file(output, code, size, &error);
    gcnsim_free(code);
    return written ? GCNSIM_OK : print_error(&error);
}

const struct command asm_command = {
    .name = "asm",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Assemble a listing",
    .description =
        "Assembles LLVM's syntax to an AMDGPU code object. The listing may be pasted as it comes "
        "from llvm-objdump, llc, LLPC or RADV, headers and all. FILE:LINE picks one shader of "
        "several.",
    .flags =
        (const struct flag[]){
            {"output", "FILE", "where to write; a name ending in .bin gets raw code", 'o'}, {0}},
    .option_groups = GCNSIM_OPTIONS_TARGET,
    .examples = (const struct example[]){{"asm shader.lst -o shader.elf", "Make a code object."},
                                         {"asm dump.txt:120 --target gfx1030 -o shader.bin",
                                          "The words of the shader at line 120."},
                                         {0}},
    .run = run,
};
