/* The window and its event loop. It sleeps until something happens, and then draws one frame. */
#include <SDL.h>

#include "cli/output.h"
#include "viewer/display.h"
#include "viewer/keys.h"
#include "viewer/layout.h"
#include "viewer/mouse.h"
#include "viewer/report.h"

enum { POLL_MS = 200 }; /* between looks at the scene's files */

struct window {
    struct viewer *viewer;
    struct display display;
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    float density; /* pixels to one of the window system's units */
    uint64_t next_poll;
};

/* Characters come as text, so that they follow the keyboard's layout. These are the rest. */
static const struct {
    SDL_Keycode code;
    uint32_t key;
} special_keys[] = {
    {SDLK_ESCAPE, KEY_ESCAPE},
    {SDLK_LEFT, KEY_LEFT},
    {SDLK_RIGHT, KEY_RIGHT},
    {SDLK_UP, KEY_UP},
    {SDLK_DOWN, KEY_DOWN},
    {SDLK_HOME, KEY_HOME},
    {SDLK_END, KEY_END},
    {SDLK_PAGEUP, KEY_PAGE_UP},
    {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
    {SDLK_RETURN, KEY_ENTER},
    {SDLK_BACKSPACE, KEY_BACKSPACE},
    {SDLK_KP_ENTER, KEY_ENTER},
    {SDLK_F1, '?'},
    {SDLK_F5, 'r'},
};

static void press_special_key(struct viewer *viewer, SDL_Keysym pressed)
{
    for (size_t i = 0; i < COUNT_OF(special_keys); i++) {
        if (special_keys[i].code == pressed.sym)
            press_key(viewer, special_keys[i].key | (pressed.mod & KMOD_SHIFT ? KEY_SHIFT : 0));
    }
}

static void move_to(const struct window *window, int x, int y)
{
    const float to_points = window->density / window->viewer->ui.canvas.scale;
    mouse_move(window->viewer,
               (struct point){((float)x + 0.5f) * to_points, ((float)y + 0.5f) * to_points});
}

static void handle(const struct window *window, const SDL_Event *event)
{
    struct viewer *viewer = window->viewer;
    switch (event->type) {
    case SDL_QUIT: viewer->wants_to_quit = true; break;
    case SDL_TEXTINPUT: press_key(viewer, (uint8_t)event->text.text[0]); break;
    case SDL_KEYDOWN: press_special_key(viewer, event->key.keysym); break;
    case SDL_MOUSEMOTION: move_to(window, event->motion.x, event->motion.y); break;
    case SDL_MOUSEWHEEL: mouse_wheel(viewer, event->wheel.preciseY); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_to(window, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT)
            (event->type == SDL_MOUSEBUTTONDOWN ? mouse_press : mouse_release)(viewer);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !viewer->ui.is_holding_image)
            mouse_move(viewer, (struct point){-1, -1});
        break;
    default: break;
    }
}

/* Returns when there is something new to draw. */
static void wait_for_change(struct window *window)
{
    for (bool has_changed = false; !has_changed;) {
        SDL_Event event;
        has_changed = SDL_WaitEventTimeout(NULL, POLL_MS) || is_busy(window->viewer);
        while (SDL_PollEvent(&event))
            handle(window, &event);
        if (SDL_GetTicks64() < window->next_poll)
            continue;
        window->next_poll = SDL_GetTicks64() + POLL_MS;
        if (watcher_poll(&window->viewer->watcher)) {
            window->viewer->revision++;
            has_changed = true;
        }
    }
}

static bool fit_canvas(struct window *window)
{
    const struct bitmap *bitmap = &window->viewer->ui.canvas.bitmap;
    int width, height, units;
    SDL_GetRendererOutputSize(window->renderer, &width, &height);
    SDL_GetWindowSize(window->handle, &units, NULL);
    window->density = (float)width / (float)units;
    if (window->texture && width == bitmap->width && height == bitmap->height)
        return true;
    if (window->texture)
        SDL_DestroyTexture(window->texture);
    window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                        SDL_TEXTUREACCESS_STREAMING, width, height);
    if (!window->texture) {
        print_failure(GCNSIM_UNSUPPORTED, "cannot fill the window: %s", SDL_GetError());
        return false;
    }
    const bool follows_density = window->display.scale == 0 && window->density > 1;
    return resize_canvas(window->viewer, width, height,
                         follows_density ? window->density : window->display.scale);
}

static void present(const struct window *window)
{
    const struct bitmap *bitmap = &window->viewer->ui.canvas.bitmap;
    draw_viewer(window->viewer);
    SDL_UpdateTexture(window->texture, NULL, bitmap->pixels, 4 * bitmap->width);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

static enum gcnsim_status run_loop(struct window *window, struct script *script)
{
    enum gcnsim_status status = GCNSIM_OK;
    json_t *reported = NULL;
    while (status == GCNSIM_OK && !window->viewer->wants_to_quit) {
        if (!fit_canvas(window)) {
            status = GCNSIM_UNSUPPORTED;
        } else if (!script_advance(script, window->viewer)) {
            status = GCNSIM_BAD_INPUT;
        } else {
            present(window);
            if (window->display.reports)
                report_state(window->viewer, &reported);
            wait_for_change(window);
        }
    }
    json_decref(reported);
    return status;
}

/* With no display, SDL would settle for a driver that shows nothing. */
static bool open_display(void)
{
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        return false;
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    return SDL_Init(SDL_INIT_VIDEO) == 0;
}

static void choose_size(struct display *display)
{
    SDL_Rect screen = {0};
    SDL_GetDisplayUsableBounds(0, &screen);
    display->width = SDL_max(screen.w * 5 / 6, SDL_min(screen.w, DEFAULT_WIDTH));
    display->height = SDL_max(screen.h * 5 / 6, SDL_min(screen.h, DEFAULT_HEIGHT));
}

enum gcnsim_status run_window(struct viewer *viewer, struct script *script, struct display display)
{
    if (!open_display())
        return print_failure(GCNSIM_BAD_INPUT,
                             "there is no display to open a window on. Add --screenshot FILE.png "
                             "for a picture of the viewer, or use 'gcnsim check' and 'gcnsim "
                             "explain --pixel X,Y', which say the same in text");
    if (!display.width)
        choose_size(&display);
    struct window window = {.viewer = viewer, .display = display};
    window.handle =
        SDL_CreateWindow(label("%s - gcnsim", base_name(viewer->path)).text, SDL_WINDOWPOS_CENTERED,
                         SDL_WINDOWPOS_CENTERED, display.width, display.height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window.renderer = window.handle ? SDL_CreateRenderer(window.handle, -1, 0) : NULL;
    if (!window.renderer)
        return print_failure(GCNSIM_UNSUPPORTED, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(window.handle, MIN_WIDTH, MIN_HEIGHT);
    const enum gcnsim_status status = run_loop(&window, script);
    SDL_DestroyRenderer(window.renderer);
    SDL_DestroyWindow(window.handle);
    return status;
}
