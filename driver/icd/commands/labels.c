#include "driver/icd/commands/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/icd/commands/buffer.h"
#include "driver/icd/queue.h"

void icd_labels_begin(struct icd_labels *labels, const char *name)
{
    if (labels->depth < ICD_LABEL_DEPTH) {
        const size_t length = strlen(labels->path);
        labels->lengths[labels->depth] = (uint16_t)length;
        snprintf(labels->path + length, sizeof labels->path - length, "%s%s", length ? "/" : "",
                 name);
    }
    labels->depth++;
}

void icd_labels_end(struct icd_labels *labels)
{
    if (labels->depth && --labels->depth < ICD_LABEL_DEPTH)
        labels->path[labels->lengths[labels->depth]] = '\0';
}

static const char *name_of(const VkDebugUtilsLabelEXT *label)
{
    return label->pLabelName ? label->pLabelName : "";
}

void icd_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
    struct icd_command_buffer *buffer = icd_command_buffer_of(handle);
    const char *name = icd_keep(buffer, name_of(label), strlen(name_of(label)) + 1);
    icd_record_entry(buffer, (struct icd_entry){ENTRY_BEGIN_LABEL, .text = name});
}

void icd_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    icd_record_entry(icd_command_buffer_of(handle), (struct icd_entry){.kind = ENTRY_END_LABEL});
}

static void begin_queue_label(struct icd_queue *queue, void *name)
{
    icd_labels_begin(&queue->playback.queue_labels, name ? name : "");
    free(name);
}

static void end_queue_label(struct icd_queue *queue, UNUSED void *context)
{
    icd_labels_end(&queue->playback.queue_labels);
}

void icd_QueueBeginDebugUtilsLabelEXT(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    char *name = strdup(name_of(label));
    if (icd_queue_call(icd_queue_of(queue), 0, NULL, begin_queue_label, name) != VK_SUCCESS)
        free(name);
}

void icd_QueueEndDebugUtilsLabelEXT(VkQueue queue)
{
    icd_queue_call(icd_queue_of(queue), 0, NULL, end_queue_label, NULL);
}

/* An inserted label lies between commands, and around none. */
void icd_CmdInsertDebugUtilsLabelEXT(UNUSED VkCommandBuffer handle,
                                     UNUSED const VkDebugUtilsLabelEXT *label)
{
}

void icd_QueueInsertDebugUtilsLabelEXT(UNUSED VkQueue queue,
                                       UNUSED const VkDebugUtilsLabelEXT *label)
{
}
