/* What the Vulkan driver takes from the library that it is linked into. The driver knows no
 * analysis and no option by name; debugger/live/ supplies both. */
#ifndef GCNSIM_DRIVER_ICD_HOST_H
#define GCNSIM_DRIVER_ICD_HOST_H

#include "driver/device/device.h"

/* One for each VkInstance. Its calls may come from any thread. */
struct icd_host;

/* Null, having said why, if the options are wrong. */
struct icd_host *icd_host_open(void);
void icd_host_close(struct icd_host *host);

const struct device_options *icd_host_options(const struct icd_host *host);

/* Tells the user why a pipeline failed, or why the device was lost. */
void icd_host_report(struct icd_host *host, const struct diag *failure);

/* May put the user's replacement in a stage that is about to be compiled. Throws through the
 * arena, which is the pipeline's. */
void icd_host_replace_shader(struct icd_host *host, struct arena *arena,
                             struct pipeline_stage *stage);

/* What follows one VkDevice. Its calls come from the queue's thread alone. */
struct icd_watcher;

/* Null when out of memory. */
struct icd_watcher *icd_watcher_open(struct icd_host *host, struct device *device);
void icd_watcher_close(struct icd_watcher *watcher);

/* Calls device_submit() with the user's observers, and numbers the draws within their frame. */
bool icd_watcher_submit(struct icd_watcher *watcher, struct diag *diag,
                        const struct command *const *commands, uint32_t count);

/* Ends a frame. The image is about to be shown. */
void icd_watcher_present(struct icd_watcher *watcher, const struct image *image);

#endif
