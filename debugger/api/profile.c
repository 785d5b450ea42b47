/* The public handle around a profile, its heat map, and the timing parameters. */
#include "debugger/profile/profile.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "debugger/api/api.h"

struct profiling {
    struct profile *profile;
    const char *path;
    struct options options;
};

static void run_profiled(void *context)
{
    const struct profiling *profiling = context;
    profile_scene(profiling->profile, profiling->path, &profiling->options);
}

const struct gcnsim_profile *gcnsim_profile_scene(const char *path,
                                                  const struct gcnsim_options *options,
                                                  const struct gcnsim_profile_request *request,
                                                  struct gcnsim_error *error)
{
    struct profile *profile = api_new_handle(sizeof *profile, error);
    if (!profile)
        return NULL;
    if (request)
        profile->request = *request;
    struct profiling profiling = {profile, path, options_of(options)};
    if (api_guard(&profile->session.diag, run_profiled, &profiling, error))
        return &profile->shown;
    gcnsim_profile_destroy(&profile->shown);
    return NULL;
}

void gcnsim_profile_destroy(const struct gcnsim_profile *profile)
{
    struct profile *handle = (struct profile *)profile;
    if (handle) {
        session_close(&handle->session);
        arena_release(&handle->timeline_arena);
    }
    free(handle);
}

void gcnsim_heat_color(float share, uint8_t rgb[3])
{
    static const float stops[][3] = {
        {0, 0, 0}, {70, 20, 120}, {200, 50, 70}, {250, 160, 20}, {255, 255, 225}};
    const uint32_t spans = COUNT_OF(stops) - 1;
    const float place = fminf(fmaxf(share, 0), 1) * (float)spans;
    const uint32_t below = MIN((uint32_t)place, spans - 1);
    for (uint32_t i = 0; i < 3; i++)
        rgb[i] = (uint8_t)lrintf(stops[below][i] +
                                 (stops[below + 1][i] - stops[below][i]) * (place - (float)below));
}

struct gcnsim_picture *gcnsim_profile_heat_map(const struct gcnsim_profile *profile,
                                               struct gcnsim_error *error)
{
    if (!profile->pixel_cycles) {
        struct diag diag = {0};
        diag_fail(&diag, STATUS_BAD_INPUT, "the scene draws no pixels, so it has no heat map");
        api_report(&diag, error);
        return NULL;
    }
    const size_t pixels = (size_t)profile->width * profile->height;
    struct gcnsim_picture *picture = api_new_handle(sizeof *picture + 4 * pixels, error);
    if (!picture)
        return NULL;
    *picture = (struct gcnsim_picture){profile->width, profile->height, (uint8_t *)(picture + 1)};
    for (size_t i = 0; i < pixels; i++) {
        gcnsim_heat_color(profile->hottest > 0 ? profile->pixel_cycles[i] / profile->hottest : 0,
                          &picture->rgba[4 * i]);
        picture->rgba[4 * i + 3] = UINT8_MAX;
    }
    return picture;
}

struct writing {
    const struct profile *profile;
    const char *path;
};

static void write_timeline(struct arena *arena, void *context)
{
    const struct writing *writing = context;
    if (!writing->profile->request.timeline)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "the profile was not asked to keep a timeline");
    struct text text = {.arena = arena};
    print_timeline(&text, writing->profile);
    file_write(arena->diag, writing->path, text.chars, text.length);
}

bool gcnsim_profile_write_timeline(const struct gcnsim_profile *profile, const char *path,
                                   struct gcnsim_error *error)
{
    return api_call(write_timeline, &(struct writing){(const struct profile *)profile, path},
                    error);
}

size_t gcnsim_timing_parameter_count(void)
{
    return timing_parameter_count;
}

struct describing {
    struct options options;
    size_t index;
    struct gcnsim_timing_parameter *result;
};

static void describe_parameter(struct arena *arena, void *context)
{
    struct describing *describing = context;
    if (describing->index >= timing_parameter_count)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "there is no timing parameter %zu",
                   describing->index);
    const struct timing_parameter *parameter = &timing_parameters[describing->index];
    const struct timing_model model = timing_model_for(arena->diag, &describing->options);
    describing->options.timing_settings.count = 0;
    const struct timing_model preset = timing_model_for(arena->diag, &describing->options);

    const uint32_t value = timing_value(&model, parameter);
    const char basis = parameter->basis[model.target->generation];
    *describing->result = (struct gcnsim_timing_parameter){
        .name = parameter->name,
        .meaning = parameter->meaning,
        .value = value,
        .basis = value != timing_value(&preset, parameter) ? "set"
                 : basis == BASIS_SOURCED                  ? "sourced"
                 : basis == BASIS_MEASURED                 ? "fitted"
                                                           : "assumed",
        .is_settable = parameter->most != 0,
    };
}

bool gcnsim_timing_parameter(const struct gcnsim_options *options, size_t index,
                             struct gcnsim_timing_parameter *parameter, struct gcnsim_error *error)
{
    return api_call(describe_parameter, &(struct describing){options_of(options), index, parameter},
                    error);
}

const char *gcnsim_stall_name(size_t index)
{
    return stall_name(index);
}
