/* Findings as the commands print them. */
#ifndef GCNSIM_CLI_FINDINGS_H
#define GCNSIM_CLI_FINDINGS_H

#include <jansson.h>

#include "gcnsim.h"

enum { WAVE_NAME_SIZE = 24 };

/* "3", or "17.3" outside the first group. */
const char *wave_name(struct gcnsim_wave_name wave, char text[WAVE_NAME_SIZE]);

json_t *instruction_json(const struct gcnsim_instruction *instruction);

/* Adds the key "included", if the instruction comes from an included file. */
void add_included_json(json_t *object, const struct gcnsim_instruction *instruction);

/* `scene` is null for a bare wave. */
void print_findings(const struct gcnsim_inspection *inspection, const char *scene, bool json);

/* "NAME: 2 findings, 1 note", with no line end. */
void print_finding_counts(FILE *file, const char *name, uint32_t findings, uint32_t notes);

/* Prints any GPU fault, and returns the status that the inspection calls for. */
enum gcnsim_status inspection_status(const struct gcnsim_inspection *inspection);

#endif
