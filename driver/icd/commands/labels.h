/* Debug labels. One may begin in one command buffer and end in another, so they are nested as the
 * queue plays them, not as they are recorded. */
#ifndef GCNSIM_DRIVER_ICD_COMMANDS_LABELS_H
#define GCNSIM_DRIVER_ICD_COMMANDS_LABELS_H

#include <stdint.h>

enum { ICD_LABEL_DEPTH = 32, ICD_LABEL_BYTES = 1024 };

/* Starts zeroed. What passes either limit is left out of the path. */
struct icd_labels {
    char path[ICD_LABEL_BYTES];        /* "outer/inner" */
    uint16_t lengths[ICD_LABEL_DEPTH]; /* of the path before each label began */
    uint64_t depth;
};

void icd_labels_begin(struct icd_labels *labels, const char *name);
void icd_labels_end(struct icd_labels *labels);

#endif
