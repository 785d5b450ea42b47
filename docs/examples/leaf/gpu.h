/* The set-up that every Vulkan program needs: a device, a window and a swapchain. */
#ifndef LEAF_GPU_H
#define LEAF_GPU_H

#include <stdbool.h>
#include <vulkan/vulkan.h>
#include <xcb/xcb.h>

#define COLOR_FORMAT VK_FORMAT_B8G8R8A8_UNORM

enum { WINDOW_SIZE = 256, MAX_SWAPCHAIN_IMAGES = 8 };

struct gpu {
    xcb_connection_t *connection; /* null when there is no display */
    xcb_window_t window;

    VkInstance instance;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkRenderPass render_pass; /* of one colour attachment, which it leaves ready to present */
};

struct swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    uint32_t image_count;
    struct {
        VkImageView view;
        VkFramebuffer framebuffer;
        VkSemaphore drawn;
    } images[MAX_SWAPCHAIN_IMAGES];
};

/* Ends the program if a call has failed. */
void require(VkResult result, const char *what);

/* Opens a window, or a headless surface when there is no display. */
struct gpu gpu_open(const char *title);
void gpu_close(const struct gpu *gpu);

/* False once the user has closed the window or pressed a key in it. */
bool gpu_window_is_open(const struct gpu *gpu);

/* Debuggers show these names and labels. */
void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name);
void gpu_begin_label(const struct gpu *gpu, VkCommandBuffer commands, const char *name);
void gpu_end_label(const struct gpu *gpu, VkCommandBuffer commands);

/* Each is for one colour attachment, so that all passes and framebuffers are compatible. */
VkRenderPass gpu_create_render_pass(const struct gpu *gpu, VkImageLayout final_layout);
VkImageView gpu_create_view(const struct gpu *gpu, VkImage image);
VkFramebuffer gpu_create_framebuffer(const struct gpu *gpu, VkImageView view, VkExtent2D extent);

/* It has the size that the window has now. */
struct swapchain swapchain_create(const struct gpu *gpu);
void swapchain_destroy(const struct gpu *gpu, const struct swapchain *swapchain);

#endif
