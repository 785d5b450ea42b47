/* What the host's device has, and which of that is turned on. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_FEATURES_H
#define GCNSIM_DRIVER_DEVICE_HOST_FEATURES_H

#include "base/array.h"
#include "driver/device/host/vulkan.h"

struct host_extension {
    const char *name;
    bool is_of_device, is_enabled;
};

/* A structure that the device does not know stays all zeros. */
struct host_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceSubgroupProperties subgroups;
#define EXTENSION(name, version)
#define FEATURES(name, version, member, Type, TYPE) VkPhysicalDevice##Type member;
#define PROPERTIES FEATURES
#include "driver/device/host/extensions.def"

    uint32_t minor_version; /* of Vulkan, as far as we know it */
    ARRAY(struct host_extension) extensions;

    /* These change results, so they are on only by request. */
    bool is_robust, clamps_depth, has_any_depths;
};

void host_query_features(struct host *host, PFN_vkGetInstanceProcAddr find);

/* Fills in the features and the extensions to make the device with. */
void host_choose_features(struct host *host, VkDeviceCreateInfo *info);

/* Whether a feature, a property or an extension can be used. */
bool host_has(const struct host *host, const char *name);

/* Throws if it cannot. */
void host_need(struct host *host, const char *name);

/* The same, but first turns on what is off unless it is asked for. */
void host_request(struct host *host, const char *name);

#endif
