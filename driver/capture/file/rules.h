/* What a record must satisfy before a device may be given it, beyond the range of each field. A
 * capture file is untrusted. Each of these is a schema's `complete`. */
#ifndef GCNSIM_DRIVER_CAPTURE_FILE_RULES_H
#define GCNSIM_DRIVER_CAPTURE_FILE_RULES_H

const char *rules_memory(void *record);
const char *rules_buffer(void *record);
const char *rules_range(void *record);
const char *rules_image(void *record);
const char *rules_view(void *record);
const char *rules_set_layout(void *record);
const char *rules_set(void *record);
const char *rules_targets(void *record);
const char *rules_shader(void *record);
const char *rules_attribute(void *record);
const char *rules_pipeline(void *record);

/* These take a struct command. */
const char *rules_draw(void *record);
const char *rules_dispatch(void *record);
const char *rules_attachment_clear(void *record);
const char *rules_image_clear(void *record);
const char *rules_image_copy(void *record);
const char *rules_blit(void *record);
const char *rules_resolve(void *record);
const char *rules_buffer_image_copy(void *record);
const char *rules_buffer_copy(void *record);
const char *rules_buffer_write(void *record);
const char *rules_query(void *record);
const char *rules_query_copy(void *record);

#endif
