/* Shapes, drawn in software so that they are the same with any display or none. */
#include "viewer/draw/canvas.h"

#include <stdlib.h>

void bitmap_resize(struct bitmap *bitmap, int width, int height)
{
    *bitmap = (struct bitmap){
        width, height,
        resize_array(bitmap->pixels, (size_t)width * (size_t)height, sizeof *bitmap->pixels)};
}

static int pixel_at(const struct canvas *canvas, float position, int limit)
{
    return (int)clamp(floorf(position * canvas->scale + 0.5f), 0, (float)limit);
}

struct area clipped_area(const struct canvas *canvas, struct box box)
{
    const int width = canvas->bitmap.width, height = canvas->bitmap.height;
    box = overlap(box, canvas->clip);
    return (struct area){pixel_at(canvas, box.x, width), pixel_at(canvas, box.y, height),
                         pixel_at(canvas, right_of(box), width),
                         pixel_at(canvas, bottom_of(box), height)};
}

float whole_pixels(const struct canvas *canvas, float length)
{
    return fmaxf(1, floorf(length * canvas->scale + 0.4f)) / canvas->scale;
}

uint32_t mix(uint32_t from, uint32_t to, float share)
{
    const uint32_t theirs = (uint32_t)(share * 256), ours = 256 - theirs;
    const uint32_t red_blue = (from & 0xff00ff) * ours + (to & 0xff00ff) * theirs;
    const uint32_t green = (from & 0xff00) * ours + (to & 0xff00) * theirs;
    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

float brightness(uint32_t color)
{
    return (float)(3 * (color >> 16 & 0xff) + 6 * (color >> 8 & 0xff) + (color & 0xff)) / 2550;
}

static uint32_t *row_of(const struct bitmap *bitmap, int y)
{
    return bitmap->pixels + (size_t)y * (size_t)bitmap->width;
}

void fill(struct canvas *canvas, struct box box, uint32_t color)
{
    const struct area area = clipped_area(canvas, box);
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = row_of(&canvas->bitmap, y);
        for (int x = area.left; x < area.right; x++)
            row[x] = color;
    }
}

void tint(struct canvas *canvas, struct box box, uint32_t color, float opacity)
{
    const struct area area = clipped_area(canvas, box);
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = row_of(&canvas->bitmap, y);
        for (int x = area.left; x < area.right; x++)
            row[x] = mix(row[x], color, opacity);
    }
}

/* Of the bounds, all that lies within `radius` of a line; with a smooth edge. */
static void fill_near_line(struct canvas *canvas, struct box bounds, struct point from,
                           struct point to, float radius, uint32_t color)
{
    const struct area area = clipped_area(canvas, bounds);
    const float dx = to.x - from.x, dy = to.y - from.y, squared = fmaxf(dx * dx + dy * dy, 1e-6f);
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = row_of(&canvas->bitmap, y);
        for (int x = area.left; x < area.right; x++) {
            const float px = ((float)x + 0.5f) / canvas->scale - from.x;
            const float py = ((float)y + 0.5f) / canvas->scale - from.y;
            const float along = clamp((px * dx + py * dy) / squared, 0, 1);
            const float distance = hypotf(px - along * dx, py - along * dy);
            row[x] = mix(row[x], color, clamp((radius - distance) * canvas->scale + 0.5f, 0, 1));
        }
    }
}

void fill_rounded(struct canvas *canvas, struct box box, float radius, uint32_t color)
{
    const struct box core = inset(box, radius, radius);
    fill(canvas, inset(box, radius, 0), color);
    fill(canvas, inset(box, 0, radius), color);
    for (uint32_t corner = 0; corner < 4; corner++) {
        const struct point centre = {corner & 1 ? right_of(core) : core.x,
                                     corner & 2 ? bottom_of(core) : core.y};
        fill_near_line(canvas, around(centre, 2 * radius, 2 * radius), centre, centre, radius,
                       color);
    }
}

void outline(struct canvas *canvas, struct box box, float thickness, uint32_t color)
{
    thickness = whole_pixels(canvas, thickness);
    fill(canvas, cut_top(&box, thickness), color);
    fill(canvas, cut_bottom(&box, thickness), color);
    fill(canvas, cut_left(&box, thickness), color);
    fill(canvas, cut_right(&box, thickness), color);
}

static void draw_line(struct canvas *canvas, struct point from, struct point to, float radius,
                      uint32_t color)
{
    const struct box bounds = {fminf(from.x, to.x), fminf(from.y, to.y), fabsf(to.x - from.x),
                               fabsf(to.y - from.y)};
    fill_near_line(canvas, inset(bounds, -radius - 1, -radius - 1), from, to, radius, color);
}

void draw_dot(struct canvas *canvas, struct point centre, float radius, uint32_t color)
{
    draw_line(canvas, centre, centre, radius, color);
}

void draw_arrow(struct canvas *canvas, struct point from, struct point to, uint32_t color)
{
    const float radius = 0.65f, barb = 3.5f, spread = 0.7f;
    const float back = atan2f(from.y - to.y, from.x - to.x);
    draw_line(canvas, from, to, radius, color);
    for (int side = -1; side <= 1; side += 2) {
        const float angle = back + (float)side * spread;
        draw_line(canvas, to, (struct point){to.x + barb * cosf(angle), to.y + barb * sinf(angle)},
                  radius, color);
    }
}

enum { MAX_TAPS = 4 };

/* For each of `taps` places in each canvas pixel along one axis, the bitmap's pixel there. */
static int *find_taps(int first, int end, int taps, float origin, float zoom, int size)
{
    int *sources = allocate_zeroed((size_t)(end - first) * (size_t)taps, sizeof *sources);
    for (int i = 0; i < (end - first) * taps; i++) {
        const float position = (float)first + ((float)i + 0.5f) / (float)taps;
        sources[i] = (int)clamp((position - origin) / zoom, 0, (float)(size - 1));
    }
    return sources;
}

static uint32_t average(const struct bitmap *bitmap, const int *columns, const int *rows, int taps)
{
    uint32_t red_blue = 0, green = 0;
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            const uint32_t color = row_of(bitmap, rows[y])[columns[x]];
            red_blue += color & 0xff00ff;
            green += color & 0xff00;
        }
    }
    const int shift = 2 * __builtin_ctz((unsigned)taps);
    return (red_blue >> shift & 0xff00ff) | (green >> shift & 0xff00);
}

void draw_bitmap(struct canvas *canvas, struct box box, const struct bitmap *bitmap)
{
    const struct area area = clipped_area(canvas, box);
    const float scale = canvas->scale, zoom = box.width * scale / (float)bitmap->width;
    const int taps = zoom > 0.99f ? 1 : zoom > 0.3f ? 2 : MAX_TAPS;
    int *columns = find_taps(area.left, area.right, taps, box.x * scale, zoom, bitmap->width);
    int *rows = find_taps(area.top, area.bottom, taps, box.y * scale, zoom, bitmap->height);
    for (int y = area.top; y < area.bottom; y++) {
        uint32_t *row = row_of(&canvas->bitmap, y);
        for (int x = area.left; x < area.right; x++)
            row[x] = average(bitmap, columns + (x - area.left) * taps, rows + (y - area.top) * taps,
                             taps);
    }
    free(columns);
    free(rows);
}
