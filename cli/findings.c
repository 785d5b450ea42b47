#include "cli/findings.h"

#include <stdio.h>

#include "cli/output.h"

const char *wave_name(struct gcnsim_wave_name wave, char text[WAVE_NAME_SIZE])
{
    if (wave.group)
        snprintf(text, WAVE_NAME_SIZE, "%u.%u", wave.group, wave.number);
    else
        snprintf(text, WAVE_NAME_SIZE, "%u", wave.number);
    return text;
}

void add_included_json(json_t *object, const struct gcnsim_instruction *instruction)
{
    if (instruction->included_file)
        json_object_set_new(object, "included",
                            json_pack("{so sI so}", "file", json_text(instruction->included_file),
                                      "line", (json_int_t)instruction->included_line, "source",
                                      json_text(instruction->included_source)));
}

json_t *instruction_json(const struct gcnsim_instruction *instruction)
{
    if (!instruction)
        return json_null();
    json_t *object =
        json_pack("{sI ss sI so}", "pc", (json_int_t)instruction->pc, "text", instruction->text,
                  "line", (json_int_t)instruction->line, "source", json_text(instruction->source));
    add_included_json(object, instruction);
    return object;
}

void print_findings(const struct gcnsim_inspection *inspection, const char *scene, bool json)
{
    for (uint32_t i = 0; i < inspection->finding_count; i++) {
        struct gcnsim_error error;
        char *text = gcnsim_finding_text(inspection->findings[i], scene, json, &error);
        if (text)
            fputs(text, stdout);
        else
            print_error(&error);
        gcnsim_free(text);
    }
}

void print_finding_counts(FILE *file, const char *name, uint32_t findings, uint32_t notes)
{
    if (findings)
        fprintf(file, "%s: %u finding%s", name, findings, findings == 1 ? "" : "s");
    else
        fprintf(file, "%s: no findings", name);
    if (notes)
        fprintf(file, ", %u note%s", notes, notes == 1 ? "" : "s");
}

enum gcnsim_status inspection_status(const struct gcnsim_inspection *inspection)
{
    if (inspection->gpu_fault)
        return print_failure(GCNSIM_GPU_FAULT, "%s", inspection->gpu_fault);
    /* Notes come last. */
    return inspection->finding_count && !inspection->findings[0]->is_note ? GCNSIM_FAILED
                                                                          : GCNSIM_OK;
}
