#define VK_USE_PLATFORM_XCB_KHR
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUEUE_FAMILIES = 16 };

#define EXTENSION_CALL(gpu, name) ((PFN_##name)vkGetInstanceProcAddr((gpu)->instance, #name))

void require(VkResult result, const char *what)
{
    if (result >= VK_SUCCESS)
        return;
    fprintf(stderr, "leaf-example: cannot %s (VkResult %d)\n", what, result);
    exit(EXIT_FAILURE);
}

static void open_window(struct gpu *gpu, const char *title)
{
    int screen_number;
    xcb_connection_t *connection = xcb_connect(NULL, &screen_number);
    if (xcb_connection_has_error(connection)) {
        xcb_disconnect(connection);
        return;
    }
    xcb_screen_iterator_t screen = xcb_setup_roots_iterator(xcb_get_setup(connection));
    while (screen_number-- > 0)
        xcb_screen_next(&screen);

    gpu->connection = connection;
    gpu->window = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, gpu->window, screen.data->root, 0, 0,
                      WINDOW_SIZE, WINDOW_SIZE, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                      screen.data->root_visual, XCB_CW_EVENT_MASK,
                      (uint32_t[]){XCB_EVENT_MASK_KEY_PRESS});
    xcb_change_property(connection, XCB_PROP_MODE_REPLACE, gpu->window, XCB_ATOM_WM_NAME,
                        XCB_ATOM_STRING, 8, (uint32_t)strlen(title), title);
    xcb_map_window(connection, gpu->window);
    xcb_flush(connection);
}

bool gpu_window_is_open(const struct gpu *gpu)
{
    if (!gpu->connection)
        return true;
    xcb_generic_event_t *event = xcb_poll_for_event(gpu->connection);
    const bool is_key = event && event->response_type == XCB_KEY_PRESS;
    free(event);
    return !is_key && !xcb_connection_has_error(gpu->connection);
}

static void create_instance_and_surface(struct gpu *gpu)
{
    const char *const extensions[] = {
        VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
        VK_KHR_SURFACE_EXTENSION_NAME,
        gpu->connection ? VK_KHR_XCB_SURFACE_EXTENSION_NAME
                        : VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME,
    };
    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .enabledExtensionCount = sizeof extensions / sizeof *extensions,
        .ppEnabledExtensionNames = extensions,
    };
    require(vkCreateInstance(&instance, NULL, &gpu->instance),
            gpu->connection ? "start Vulkan" : "start Vulkan without a display");

    const VkXcbSurfaceCreateInfoKHR window = {
        .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
        .connection = gpu->connection,
        .window = gpu->window,
    };
    const VkHeadlessSurfaceCreateInfoEXT headless = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    require(gpu->connection ? vkCreateXcbSurfaceKHR(gpu->instance, &window, NULL, &gpu->surface)
                            : EXTENSION_CALL(gpu, vkCreateHeadlessSurfaceEXT)(
                                  gpu->instance, &headless, NULL, &gpu->surface),
            "create a surface");
}

static uint32_t find_queue_family(const struct gpu *gpu)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical_device, &count, NULL);
    count = count < MAX_QUEUE_FAMILIES ? count : MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = VK_FALSE;
        vkGetPhysicalDeviceSurfaceSupportKHR(gpu->physical_device, i, gpu->surface, &presents);
        if (presents && families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    }
    require(VK_ERROR_FEATURE_NOT_PRESENT, "find a queue that draws and presents");
    return 0;
}

static void create_device(struct gpu *gpu)
{
    require(vkEnumeratePhysicalDevices(gpu->instance, &(uint32_t){1}, &gpu->physical_device),
            "find a GPU");
    gpu->queue_family = find_queue_family(gpu);
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *const[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
    };
    require(vkCreateDevice(gpu->physical_device, &device, NULL, &gpu->device), "create a device");
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
}

VkRenderPass gpu_create_render_pass(const struct gpu *gpu, VkImageLayout final_layout)
{
    const VkAttachmentDescription attachment = {
        .format = COLOR_FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .finalLayout = final_layout,
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    };
    const VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    VkRenderPass render_pass;
    require(vkCreateRenderPass(gpu->device, &pass, NULL, &render_pass), "create a render pass");
    return render_pass;
}

struct gpu gpu_open(const char *title)
{
    struct gpu gpu = {0};
    open_window(&gpu, title);
    create_instance_and_surface(&gpu);
    create_device(&gpu);
    gpu.render_pass = gpu_create_render_pass(&gpu, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    return gpu;
}

void gpu_close(const struct gpu *gpu)
{
    vkDestroyRenderPass(gpu->device, gpu->render_pass, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    vkDestroyInstance(gpu->instance, NULL);
    if (gpu->connection)
        xcb_disconnect(gpu->connection);
}

void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    require(EXTENSION_CALL(gpu, vkSetDebugUtilsObjectNameEXT)(gpu->device, &info),
            "name an object");
}

void gpu_begin_label(const struct gpu *gpu, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = name};
    EXTENSION_CALL(gpu, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

void gpu_end_label(const struct gpu *gpu, VkCommandBuffer commands)
{
    EXTENSION_CALL(gpu, vkCmdEndDebugUtilsLabelEXT)(commands);
}

VkImageView gpu_create_view(const struct gpu *gpu, VkImage image)
{
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = COLOR_FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    VkImageView view;
    require(vkCreateImageView(gpu->device, &info, NULL, &view), "create an image view");
    return view;
}

VkFramebuffer gpu_create_framebuffer(const struct gpu *gpu, VkImageView view, VkExtent2D extent)
{
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = gpu->render_pass,
        .attachmentCount = 1,
        .pAttachments = &view,
        .width = extent.width,
        .height = extent.height,
        .layers = 1,
    };
    VkFramebuffer framebuffer;
    require(vkCreateFramebuffer(gpu->device, &info, NULL, &framebuffer), "create a framebuffer");
    return framebuffer;
}

static void prepare_image(const struct gpu *gpu, struct swapchain *swapchain, uint32_t index,
                          VkImage image)
{
    gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)image, "window");
    swapchain->images[index].view = gpu_create_view(gpu, image);
    swapchain->images[index].framebuffer =
        gpu_create_framebuffer(gpu, swapchain->images[index].view, swapchain->extent);
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    require(vkCreateSemaphore(gpu->device, &semaphore, NULL, &swapchain->images[index].drawn),
            "create a semaphore");
}

struct swapchain swapchain_create(const struct gpu *gpu)
{
    VkSurfaceCapabilitiesKHR surface;
    require(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, gpu->surface, &surface),
            "ask for the window's size");
    const bool has_size = surface.currentExtent.width != UINT32_MAX;
    struct swapchain swapchain = {.extent = has_size ? surface.currentExtent
                                                     : (VkExtent2D){WINDOW_SIZE, WINDOW_SIZE}};
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = gpu->surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = COLOR_FORMAT,
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = swapchain.extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
    };
    require(vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain.handle),
            "create a swapchain");

    VkImage images[MAX_SWAPCHAIN_IMAGES];
    vkGetSwapchainImagesKHR(gpu->device, swapchain.handle, &swapchain.image_count, NULL);
    require(swapchain.image_count > MAX_SWAPCHAIN_IMAGES
                ? VK_ERROR_TOO_MANY_OBJECTS
                : vkGetSwapchainImagesKHR(gpu->device, swapchain.handle, &swapchain.image_count,
                                          images),
            "list the swapchain's images");
    for (uint32_t i = 0; i < swapchain.image_count; i++)
        prepare_image(gpu, &swapchain, i, images[i]);
    return swapchain;
}

void swapchain_destroy(const struct gpu *gpu, const struct swapchain *swapchain)
{
    vkDeviceWaitIdle(gpu->device);
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        vkDestroySemaphore(gpu->device, swapchain->images[i].drawn, NULL);
        vkDestroyFramebuffer(gpu->device, swapchain->images[i].framebuffer, NULL);
        vkDestroyImageView(gpu->device, swapchain->images[i].view, NULL);
    }
    vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
}
