/* Swapchains. Their images are ordinary ones, and presenting copies one to the window.
 *
 * vkQueuePresentKHR waits for the frame and does the copy itself. So only the program's own threads
 * use its X connection, which it may close at any other time, and an image is free as soon as it
 * has been presented. */
#ifndef GCNSIM_DRIVER_ICD_PRESENT_SWAPCHAIN_H
#define GCNSIM_DRIVER_ICD_PRESENT_SWAPCHAIN_H

#include "driver/icd/object.h"

/* For VkBindImageMemorySwapchainInfoKHR. The image starts at the memory's first byte. */
VkDeviceMemory icd_swapchain_memory(VkSwapchainKHR handle, uint32_t index);

#endif
