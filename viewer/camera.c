/* Zooming and panning. */
#include "viewer/camera.h"

enum { MAX_FITTED_ZOOM = 96 };

static float fitting_zoom(const struct camera *camera)
{
    const struct box room = inset(camera->viewports[0], 6, 6);
    return clamp(fminf(room.width / camera->size.x, room.height / camera->size.y), 1e-3f,
                 MAX_FITTED_ZOOM);
}

void camera_settle(struct camera *camera, float scale)
{
    if (!camera->is_free) {
        /* A whole number of screen pixels keeps all image pixels the same size. */
        const float zoom = fitting_zoom(camera);
        camera->zoom = zoom * scale >= 6 ? floorf(zoom * scale) / scale : zoom;
        camera->centre = (struct point){camera->size.x / 2, camera->size.y / 2};
    }
    camera->centre.x = clamp(camera->centre.x, 0, camera->size.x);
    camera->centre.y = clamp(camera->centre.y, 0, camera->size.y);
}

struct box image_box(const struct camera *camera, uint32_t side)
{
    const struct point middle = centre_of(camera->viewports[side]);
    const float zoom = camera->zoom;
    return (struct box){roundf(middle.x - camera->centre.x * zoom),
                        roundf(middle.y - camera->centre.y * zoom), camera->size.x * zoom,
                        camera->size.y * zoom};
}

static uint32_t side_under(const struct camera *camera, struct point point)
{
    return contains(camera->viewports[1], point);
}

bool pixel_under(const struct camera *camera, struct point point, uint32_t *x, uint32_t *y)
{
    const uint32_t side = side_under(camera, point);
    const struct box image = image_box(camera, side);
    if (!contains(overlap(image, camera->viewports[side]), point))
        return false;
    *x = (uint32_t)fminf((point.x - image.x) / camera->zoom, camera->size.x - 1);
    *y = (uint32_t)fminf((point.y - image.y) / camera->zoom, camera->size.y - 1);
    return true;
}

void camera_zoom(struct camera *camera, float factor, struct point fixed)
{
    if (camera->zoom <= 0)
        return;
    const struct point middle = centre_of(camera->viewports[side_under(camera, fixed)]);
    const float zoom = clamp(camera->zoom * factor, fminf(1, fitting_zoom(camera)), MAX_ZOOM);
    const float shift = 1 / camera->zoom - 1 / zoom;
    camera->centre.x += (fixed.x - middle.x) * shift;
    camera->centre.y += (fixed.y - middle.y) * shift;
    camera->zoom = zoom;
    camera->is_free = true;
}

void camera_pan(struct camera *camera, struct point by)
{
    if (camera->zoom <= 0)
        return;
    camera->centre.x -= by.x / camera->zoom;
    camera->centre.y -= by.y / camera->zoom;
    camera->is_free = true;
}

void camera_centre(struct camera *camera, uint32_t x, uint32_t y)
{
    camera->centre = (struct point){(float)x + 0.5f, (float)y + 0.5f};
}
