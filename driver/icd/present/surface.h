/* What a swapchain presents to: an X window, through xcb or Xlib, or nothing at all. */
#ifndef GCNSIM_DRIVER_ICD_PRESENT_SURFACE_H
#define GCNSIM_DRIVER_ICD_PRESENT_SURFACE_H

#include "driver/icd/present/window.h"

struct icd_surface {
    struct icd_object base;
    struct x_window window; /* with no connection, the surface is headless */
};

ICD_HANDLE(icd_surface, VkSurfaceKHR)

#endif
