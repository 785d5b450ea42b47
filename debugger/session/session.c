/* Replays a capture, times it, and checks a script's expectations on the way. */
#include "debugger/session/session.h"

#include <string.h>
#include <time.h>

#include "debugger/session/undefined.h"
#include "driver/amber/expect.h"
#include "driver/amber/lower.h"
#include "driver/capture/replay.h"

static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void take_options(struct session *session, const struct options *options)
{
    session->arena.diag = session->run_arena.diag = &session->diag;
    session->options = options_copy(&session->arena, options);
}

static void load(struct session *session, const struct lowered_scene *script)
{
    session->script = script;
    session->capture = &script->capture;
    struct device_options options = device_options_of(&session->diag, &session->options);
    options.front_end = source_to_spirv;
    session->device = device_create(&options, &session->diag);
    if (!session->device)
        diag_rethrow(&session->diag);
    replay_load(session->capture, session->device, &session->diag);
}

const struct golden_rules *session_rules_of(struct arena *arena, const char *path)
{
    return &scene_read(arena, path)->golden;
}

void session_open(struct session *session, const char *path, const struct options *options)
{
    take_options(session, options);
    const struct scene *scene = scene_read(&session->arena, path);
    session->options = options_under_rules(&session->arena, options, &scene->golden, path);
    const double start = milliseconds_now();
    load(session, lower_scene(&session->arena, scene, &session->options.sources));
    session->statistics.compile_ms = milliseconds_now() - start;
}

void session_open_twin(struct session *session, const struct session *original,
                       const struct options *options)
{
    take_options(session, options);
    load(session, original->script);
}

void session_close(struct session *session)
{
    device_destroy(session->device);
    arena_release(&session->run_arena);
    arena_release(&session->arena);
}

enum complaint { COMPLAINT_NONE, COMPLAINT_WARNING, COMPLAINT_FAILURE };

/* One run. */
struct player {
    struct session *session;
    struct observers observers;
    uint32_t position, end;     /* among the commands */
    uint32_t expectations_end;  /* those from this position on are left out */
    enum complaint *complaints; /* for each statement, so that a REPEAT complains once */
};

/* The time of a run leaves out copies and blits, which a script uses to make its inputs. */
static bool is_timed(const struct command *command)
{
    return command->kind != COMMAND_COPY_BUFFER && command->kind != COMMAND_BLIT;
}

static void play_until(struct player *player, uint32_t end)
{
    struct session *session = player->session;
    const struct command *const *commands = session->capture->commands.items;
    while (player->position < end) {
        const uint32_t first = player->position;
        const bool counts = is_timed(commands[first]);
        while (player->position < end && is_timed(commands[player->position]) == counts)
            player->position++;
        const double start = milliseconds_now();
        replay(session->capture, session->device, &session->diag, first, player->position,
               player->observers);
        if (counts)
            session->statistics.draw_ms += milliseconds_now() - start;
    }
}

static void expect(struct player *player, const struct scene_command *statement)
{
    struct session *session = player->session;
    const struct expectation *expectation = &statement->expectation;
    enum complaint *earlier =
        &player->complaints[statement - session->script->scene->commands.items];
    const uint8_t *bytes = session_contents(session, expectation->buffer);
    const uint8_t *other =
        expectation->other ? session_contents(session, expectation->other) : NULL;
    const struct verdict verdict =
        check_expectation(&session->run_arena, expectation, bytes, other);
    session->statistics.expectations++;
    session->statistics.failed_expectations += verdict.failed;
    const enum complaint complaint = verdict.failed ? COMPLAINT_FAILURE : COMPLAINT_WARNING;
    if (!verdict.message || complaint <= *earlier)
        return;
    *earlier = complaint;
    PUSH(&session->run_arena, session->mismatches,
         (struct gcnsim_mismatch){verdict.message, statement->line, !verdict.failed,
                                  expectation->buffer->name, verdict.has_pixel, verdict.x,
                                  verdict.y});
}

static void play(void *context)
{
    struct player *player = context;
    struct session *session = player->session;
    replay_rewind(session->capture, session->device, &session->diag, session->runs++ == 0);
    FOR_EACH (warning, session->script->warnings)
        PUSH(&session->run_arena, session->mismatches,
             (struct gcnsim_mismatch){warning->message, warning->line, true, .buffer = ""});
    FOR_EACH (expectation, session->script->expectations) {
        if (expectation->position >= player->expectations_end)
            break;
        play_until(player, expectation->position);
        expect(player, expectation->statement);
    }
    play_until(player, player->end);
    FOR_EACH (resource, session->capture->resources) {
        const struct gcnsim_mismatch warning =
            undefined_warning(session->device, &session->run_arena, *resource);
        if (warning.message)
            PUSH(&session->run_arena, session->mismatches, warning);
    }
}

void session_run(struct session *session, uint32_t end, struct observers observers)
{
    const struct capture *capture = session->capture;
    struct gcnsim_statistics *statistics = &session->statistics;
    arena_release(&session->run_arena);
    memset(&session->mismatches, 0, sizeof session->mismatches);
    *statistics = (struct gcnsim_statistics){.compile_ms = statistics->compile_ms,
                                             .draws = MIN(end, capture->draws.count)};
    struct player player = {
        .session = session,
        .observers = observers,
        .end = capture_commands_through(capture, end),
        .complaints =
            NEW_ARRAY(&session->run_arena, enum complaint, session->script->scene->commands.count),
    };
    const bool ends_at_a_draw = end > 0 && end <= capture->draws.count;
    player.expectations_end = player.end + !ends_at_a_draw;
    const bool has_ended = diag_guard(&session->diag, play, &player);

    const struct device_statistics *counted = device_statistics(session->device);
    statistics->wave_instructions = counted->wave_instructions;
    statistics->cycles = counted->cycles;
    statistics->draw_includes_compiling = counted->has_compiled;
    if (has_ended)
        return;
    if (counted->failed_draw != NO_DRAW)
        statistics->draws = counted->failed_draw + 1;
    diag_rethrow(&session->diag);
}

const uint8_t *session_contents(struct session *session, const struct capture_resource *resource)
{
    const uint8_t *bytes =
        device_map(session->device, &session->diag, resource->buffer->memory, MAP_TO_READ);
    if (bytes)
        return bytes;
    diag_prefix(&session->diag, "%s: ", session->capture->path);
    diag_rethrow(&session->diag);
}

const struct capture_resource *session_buffer(struct session *session, const char *name)
{
    const struct capture_resource *found = capture_resource_named(session->capture, name);
    if (found)
        return found;
    struct text names = {.arena = &session->run_arena};
    FOR_EACH (resource, session->capture->resources)
        if ((*resource)->name)
            text_printf(&names, " %s", (*resource)->name);
    diag_throw(&session->diag, STATUS_BAD_INPUT, "%s: there is no buffer '%s'; it has:%s",
               session->capture->path, name, text_string(&names));
}
