#include "cli/findings.h"

#include <inttypes.h>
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

json_t *instruction_json(const struct gcnsim_instruction *instruction)
{
    if (!instruction)
        return json_null();
    return json_pack("{sI ss sI so}", "pc", (json_int_t)instruction->pc, "text", instruction->text,
                     "line", (json_int_t)instruction->line, "source",
                     json_text(instruction->source));
}

static void print_finding_json(const struct gcnsim_finding *finding, const char *scene)
{
    char wave[WAVE_NAME_SIZE];
    json_t *object = json_pack(
        "{ss ss ss ss so so ss so so so sI}", finding->is_note ? "note" : "finding", finding->name,
        "message", finding->message, "fault", finding->fault, "fix", finding->fix, "file",
        json_text(finding->listing->file), "shader", json_text(finding->listing->shader), "stage",
        finding->listing->stage, "instruction", instruction_json(finding->instruction), "cause",
        instruction_json(finding->cause), "reaches", instruction_json(finding->sink), "lane",
        (json_int_t)finding->lane);
    const bool has_pixel = finding->x != GCNSIM_NONE;
    json_object_set_new(object, has_pixel ? "pixels" : "lanes",
                        json_integer((json_int_t)finding->count));
    if (has_pixel)
        json_object_set_new(object, "pixel",
                            json_pack("[II]", (json_int_t)finding->x, (json_int_t)finding->y));
    if (scene)
        json_object_update_new(object, json_pack("{so sI ss}", "scene", json_text(scene), "draw",
                                                 (json_int_t)finding->wave.draw, "wave",
                                                 wave_name(finding->wave, wave)));
    print_json(object);
}

static void print_site(const struct gcnsim_listing *listing, const char *role,
                       const struct gcnsim_instruction *instruction)
{
    if (!instruction)
        return;
    printf("  %s:\n", role);
    if (listing->is_compiled && instruction->line)
        printf("    %s:%u%s%s\n", listing->file, instruction->line,
               *instruction->source ? ": " : "", instruction->source);
    printf("    0x%02x  %s\n", instruction->pc, instruction->text);
}

static void print_finding(const struct gcnsim_finding *finding, bool in_scene)
{
    const struct gcnsim_listing *listing = finding->listing;
    const bool has_pixel = finding->x != GCNSIM_NONE;
    printf("%s", listing->file);
    if (finding->instruction && finding->instruction->line)
        printf(":%u", finding->instruction->line);
    printf(": %s: %s, %" PRIu64 " %s%s", finding->is_note ? "note" : "finding", finding->name,
           finding->count, has_pixel ? "pixel" : "lane", finding->count == 1 ? "" : "s");
    char wave[WAVE_NAME_SIZE];
    if (in_scene)
        printf(" (%s shader %s; first in draw %u, wave %s)", listing->stage, listing->shader,
               finding->wave.draw, wave_name(finding->wave, wave));
    /* Left in one line, so that it can be searched for. */
    printf("\n  %s\n", finding->message);
    print_site(listing, "instruction", finding->instruction);
    print_site(listing, finding->cause_role, finding->cause);
    print_site(listing, "reaches", finding->sink);
    printf("  %s: %s\n  fix: %s\n", finding->is_note ? "comes from" : "fault", finding->fault,
           finding->fix);
}

void print_findings(const struct gcnsim_inspection *inspection, const char *scene, bool json)
{
    for (uint32_t i = 0; i < inspection->finding_count; i++) {
        if (json) {
            print_finding_json(inspection->findings[i], scene);
        } else {
            print_finding(inspection->findings[i], scene != NULL);
            putchar('\n');
        }
    }
}

enum gcnsim_status inspection_status(const struct gcnsim_inspection *inspection)
{
    if (inspection->gpu_fault)
        return print_failure(GCNSIM_GPU_FAULT, "%s", inspection->gpu_fault);
    /* Notes come last. */
    return inspection->finding_count && !inspection->findings[0]->is_note ? GCNSIM_FAILED
                                                                          : GCNSIM_OK;
}
