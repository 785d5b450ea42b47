/* The engine that runs a scene on a real Vulkan device. Its loader is opened when it starts, so
 * the program needs Vulkan for nothing else. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_ENGINE_H
#define GCNSIM_DRIVER_DEVICE_HOST_ENGINE_H

#include "driver/device/engine.h"

extern const struct engine_calls vulkan_calls;

#endif
