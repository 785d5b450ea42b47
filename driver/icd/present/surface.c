#include "driver/icd/present/surface.h"

#include <X11/Xlib-xcb.h>
#include <stdlib.h>

#include "base/array.h"
#include "driver/icd/enumerate.h"

static const VkSurfaceFormatKHR formats[] = {
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_R8G8B8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

/* They behave alike: each frame is shown whole as soon as it is drawn. */
static const VkPresentModeKHR present_modes[] = {
    VK_PRESENT_MODE_FIFO_KHR,
    VK_PRESENT_MODE_FIFO_RELAXED_KHR,
    VK_PRESENT_MODE_MAILBOX_KHR,
    VK_PRESENT_MODE_IMMEDIATE_KHR,
};

static VkResult create_surface(struct x_window window, VkSurfaceKHR *handle)
{
    struct icd_surface *surface = calloc(1, sizeof *surface);
    if (!surface)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    icd_object_init(&surface->base);
    surface->window = window;
    *handle = icd_surface_handle(surface);
    return VK_SUCCESS;
}

VkResult icd_CreateXcbSurfaceKHR(UNUSED VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                                 UNUSED const VkAllocationCallbacks *allocator,
                                 VkSurfaceKHR *handle)
{
    return create_surface((struct x_window){info->connection, info->window}, handle);
}

VkResult icd_CreateXlibSurfaceKHR(UNUSED VkInstance instance,
                                  const VkXlibSurfaceCreateInfoKHR *info,
                                  UNUSED const VkAllocationCallbacks *allocator,
                                  VkSurfaceKHR *handle)
{
    return create_surface(
        (struct x_window){XGetXCBConnection(info->dpy), (xcb_window_t)info->window}, handle);
}

VkResult icd_CreateHeadlessSurfaceEXT(UNUSED VkInstance instance,
                                      UNUSED const VkHeadlessSurfaceCreateInfoEXT *info,
                                      UNUSED const VkAllocationCallbacks *allocator,
                                      VkSurfaceKHR *handle)
{
    return create_surface((struct x_window){0}, handle);
}

void icd_DestroySurfaceKHR(UNUSED VkInstance instance, VkSurfaceKHR handle,
                           UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(NULL, icd_surface_of(handle));
}

VkBool32 icd_GetPhysicalDeviceXcbPresentationSupportKHR(UNUSED VkPhysicalDevice physical_device,
                                                        UNUSED uint32_t family,
                                                        xcb_connection_t *connection,
                                                        xcb_visualid_t visual)
{
    return x_visual_is_supported(connection, visual);
}

VkBool32 icd_GetPhysicalDeviceXlibPresentationSupportKHR(UNUSED VkPhysicalDevice physical_device,
                                                         UNUSED uint32_t family, Display *display,
                                                         VisualID visual)
{
    return x_visual_is_supported(XGetXCBConnection(display), (xcb_visualid_t)visual);
}

VkResult icd_GetPhysicalDeviceSurfaceSupportKHR(UNUSED VkPhysicalDevice physical_device,
                                                UNUSED uint32_t family, VkSurfaceKHR handle,
                                                VkBool32 *is_supported)
{
    const struct x_window window = icd_surface_of(handle)->window;
    *is_supported = !window.connection || x_window_is_supported(window);
    return VK_SUCCESS;
}

VkResult icd_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical_device,
                                                     VkSurfaceKHR handle,
                                                     VkSurfaceCapabilitiesKHR *capabilities)
{
    VkPhysicalDeviceProperties properties;
    icd_GetPhysicalDeviceProperties(physical_device, &properties);
    const uint32_t largest = properties.limits.maxImageDimension2D;
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = 2,
        .currentExtent = {UINT32_MAX, UINT32_MAX},
        .minImageExtent = {1, 1},
        .maxImageExtent = {largest, largest},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
        .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                               VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    const struct x_window window = icd_surface_of(handle)->window;
    if (!window.connection)
        return VK_SUCCESS;
    if (!x_window_extent(window, &capabilities->currentExtent))
        return VK_ERROR_SURFACE_LOST_KHR;
    capabilities->minImageExtent = capabilities->maxImageExtent = capabilities->currentExtent;
    return VK_SUCCESS;
}

VkResult icd_GetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical_device,
                                                      const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                      VkSurfaceCapabilities2KHR *capabilities)
{
    return icd_GetPhysicalDeviceSurfaceCapabilitiesKHR(physical_device, info->surface,
                                                       &capabilities->surfaceCapabilities);
}

VkResult icd_GetPhysicalDeviceSurfaceFormatsKHR(UNUSED VkPhysicalDevice physical_device,
                                                UNUSED VkSurfaceKHR handle, uint32_t *count,
                                                VkSurfaceFormatKHR *out)
{
    return icd_enumerate(formats, COUNT_OF(formats), sizeof *formats, count, out);
}

VkResult icd_GetPhysicalDeviceSurfaceFormats2KHR(VkPhysicalDevice physical_device,
                                                 const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                 uint32_t *count, VkSurfaceFormat2KHR *out)
{
    VkSurfaceFormatKHR plain[COUNT_OF(formats)];
    const VkResult result = icd_GetPhysicalDeviceSurfaceFormatsKHR(physical_device, info->surface,
                                                                   count, out ? plain : NULL);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i].surfaceFormat = plain[i];
    return result;
}

VkResult icd_GetPhysicalDeviceSurfacePresentModesKHR(UNUSED VkPhysicalDevice physical_device,
                                                     UNUSED VkSurfaceKHR handle, uint32_t *count,
                                                     VkPresentModeKHR *out)
{
    return icd_enumerate(present_modes, COUNT_OF(present_modes), sizeof *present_modes, count, out);
}

VkResult icd_GetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice physical_device,
                                                   VkSurfaceKHR handle, uint32_t *count,
                                                   VkRect2D *out)
{
    VkSurfaceCapabilitiesKHR capabilities;
    const bool exists = icd_GetPhysicalDeviceSurfaceCapabilitiesKHR(physical_device, handle,
                                                                    &capabilities) == VK_SUCCESS;
    const VkRect2D whole = {.extent = capabilities.maxImageExtent};
    return icd_enumerate(&whole, exists, sizeof whole, count, out);
}

VkResult icd_GetDeviceGroupPresentCapabilitiesKHR(UNUSED VkDevice device,
                                                  VkDeviceGroupPresentCapabilitiesKHR *capabilities)
{
    memset(capabilities->presentMask, 0, sizeof capabilities->presentMask);
    capabilities->presentMask[0] = 1;
    capabilities->modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}

VkResult icd_GetDeviceGroupSurfacePresentModesKHR(UNUSED VkDevice device,
                                                  UNUSED VkSurfaceKHR handle,
                                                  VkDeviceGroupPresentModeFlagsKHR *modes)
{
    *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}
