/* The back end that hands the device layer's work to the host's Vulkan.
 *
 * Vulkan objects are made when a command first needs them. Commands gather in one command buffer,
 * which is submitted when the list ends, or sooner if the host must read a result. Everything here
 * runs under the lock, and fails by throwing through `diag`. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_HOST_H
#define GCNSIM_DRIVER_DEVICE_HOST_HOST_H

#include "base/bits.h"
#include "driver/device/backend.h"
#include "driver/device/host/cache.h"
#include "driver/device/host/features.h"
#include "driver/device/host/queries.h"
#include "driver/device/host/recording.h"
#include "driver/device/host/sample_shaders.h"

struct host {
    struct device device;
    pthread_mutex_t lock;
    struct diag diag;
    struct arena arena; /* lasts as long as the device */

#define FUNCTION(name) PFN_vk##name name;
#include "driver/device/host/functions.def"
#undef FUNCTION

    VkInstance instance;
    VkPhysicalDevice physical_device;
    struct host_features features;
    const VkPhysicalDeviceLimits *limits;
    uint32_t timestamp_bits;

    VkDevice handle; /* null until the first object is added, so that features can be asked for */
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    struct host_memory *memories; /* a list */
    struct host_cache cache;
    struct recording recording;
    struct host_queries queries;
    struct sample_shaders sample_shaders;
};

/* Opens the loader and chooses a physical device. */
void host_connect(struct host *host);

/* Makes the logical device, unless that has been done. */
void host_open_device(struct host *host);
void host_disconnect(struct host *host);

/* Throws "unsupported: DEVICE lacks ...". */
_Noreturn void host_lacks(struct host *host, const char *format, ...) PRINTF_LIKE(2, 3);

/* For what the simulator gives a meaning to, and Vulkan does not allow. */
_Noreturn void host_forbids(struct host *host, const char *format, ...) PRINTF_LIKE(2, 3);

void host_check(struct host *host, VkResult result, const char *call);

#define CALL(host, name, ...) host_check(host, (host)->name(__VA_ARGS__), "vk" #name)

static inline const char *object_name(const struct object *object)
{
    return object->name ? object->name : "unnamed";
}

#endif
