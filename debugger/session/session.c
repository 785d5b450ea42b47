/* Plays a scene's commands on an engine, times them, and checks the expectations. */
#include "debugger/session/session.h"

#include <string.h>
#include <time.h>

#include "driver/amber/expect.h"
#include "driver/amber/mipmaps.h"
#include "driver/device/host/engine.h"
#include "driver/device/simulator/interpret.h"
#include "driver/device/simulator/simulator.h"

/* Null for an engine that this build lacks. */
static const struct engine_calls *const engines[ENGINE_COUNT] = {
    [ENGINE_FAST] = &simulator_calls,
    [ENGINE_CYCLE] = &simulator_calls,
    [ENGINE_SPIRV] = &interpreter_calls,
    [ENGINE_VULKAN] = &vulkan_calls,
};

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
    if (!engines[options->engine])
        diag_throw(&session->diag, STATUS_UNSUPPORTED, "this build lacks that engine");
}

static void start_engine(struct session *session, const struct pipeline_sources *sources)
{
    struct arena *arena = &session->arena;
    const struct engine_calls *calls = engines[session->options.engine];
    session->engine = arena_allocate(arena, 1, calls->size, _Alignof(max_align_t));
    *session->engine = (struct engine){
        calls, arena, session->scene, sources, &session->options, NO_DRAW, {.arena = arena}};
    calls->start(session->engine);
}

void session_open(struct session *session, const char *path, const struct options *options)
{
    take_options(session, options);
    session->scene = scene_read(&session->arena, path);
    const double start = milliseconds_now();
    start_engine(session, prepare_sources(&session->arena, session->scene, &session->options));
    session->statistics.compile_ms = milliseconds_now() - start;
}

void session_open_twin(struct session *session, const struct session *original,
                       const struct options *options)
{
    take_options(session, options);
    session->scene = original->scene;
    start_engine(session, original->engine->sources);
}

void session_close(struct session *session)
{
    if (session->engine)
        session->engine->calls->stop(session->engine);
    arena_release(&session->run_arena);
    arena_release(&session->arena);
}

enum complaint { COMPLAINT_NONE, COMPLAINT_WARNING, COMPLAINT_FAILURE };

/* One run. */
struct player {
    struct session *session;
    struct engine *engine;
    uint32_t end;
    struct clear_values *clear_values; /* for each pipeline */
    enum complaint *complaints;        /* for each command, so that a REPEAT complains once */
    bool is_busy;
    double busy_since;
};

static void start_clock(struct player *player)
{
    if (!player->is_busy)
        player->busy_since = milliseconds_now();
    player->is_busy = true;
}

static void finish(struct player *player)
{
    if (!player->is_busy)
        return;
    player->is_busy = false;
    player->engine->calls->finish(player->engine, &player->session->statistics);
    player->session->statistics.draw_ms += milliseconds_now() - player->busy_since;
}

static uint8_t *contents(struct player *player, const struct scene_buffer *buffer)
{
    finish(player);
    return player->engine->calls->contents(player->engine, buffer);
}

static void changed(struct player *player, const struct scene_buffer *buffer)
{
    if (player->engine->calls->changed)
        player->engine->calls->changed(player->engine, buffer);
}

static void derived(struct player *player, const struct scene_buffer *from,
                    const struct scene_buffer *to)
{
    changed(player, to);
    if (player->engine->calls->derived)
        player->engine->calls->derived(player->engine, from, to);
}

static void restore(struct player *player, const struct scene_buffer *buffer, bool is_zeroed)
{
    if (is_zeroed && buffer->initial_size == 0)
        return;
    if (player->engine->calls->discard)
        player->engine->calls->discard(player->engine, buffer);
    uint8_t *bytes = contents(player, buffer);
    if (buffer->initial_size)
        memcpy(bytes, buffer->initial, buffer->initial_size);
    memset(bytes + buffer->initial_size, 0, buffer->size - buffer->initial_size);
    changed(player, buffer);
}

static void launch(struct player *player, const struct scene_command *command)
{
    struct session *session = player->session;
    const struct engine_calls *calls = player->engine->calls;
    /* Engines read push constants on the host, as they queue the command. */
    const struct scene_buffer *push_constants = command->pipeline->push_constants;
    if (push_constants && push_constants->is_written)
        finish(player);
    const uint32_t number = session->draws.count;
    PUSH(&session->run_arena, session->draws, command);
    start_clock(player);
    (command->kind == COMMAND_DRAW ? calls->draw : calls->dispatch)(player->engine, command,
                                                                    number);
}

static void expect(struct player *player, const struct scene_command *command)
{
    struct session *session = player->session;
    const struct expectation *expectation = &command->expectation;
    enum complaint *earlier = &player->complaints[command - session->scene->commands.items];
    const uint8_t *bytes = contents(player, expectation->buffer);
    const uint8_t *other = expectation->other ? contents(player, expectation->other) : NULL;
    const struct verdict verdict =
        check_expectation(&session->run_arena, expectation, bytes, other);
    session->statistics.expectations++;
    session->statistics.failed_expectations += verdict.failed;
    const enum complaint complaint = verdict.failed ? COMPLAINT_FAILURE : COMPLAINT_WARNING;
    if (!verdict.message || complaint <= *earlier)
        return;
    *earlier = complaint;
    PUSH(&session->run_arena, session->mismatches,
         (struct gcnsim_mismatch){verdict.message, command->line, !verdict.failed,
                                  expectation->buffer->name, verdict.has_pixel, verdict.x,
                                  verdict.y});
}

static void play_clear(struct player *player, const struct scene_command *command)
{
    struct clear_values *values = &player->clear_values[command->pipeline->index];
    switch (command->kind) {
    case COMMAND_CLEAR_COLOR:
        memcpy(values->color, command->clear.color, sizeof values->color);
        break;
    case COMMAND_CLEAR_DEPTH: values->depth = command->clear.depth; break;
    case COMMAND_CLEAR_STENCIL: values->stencil = command->clear.stencil; break;
    default:
        start_clock(player);
        player->engine->calls->clear(player->engine, command->pipeline, values);
    }
}

static void play(struct player *player, const struct scene_command *command)
{
    switch (command->kind) {
    case COMMAND_CLEAR_COLOR:
    case COMMAND_CLEAR_DEPTH:
    case COMMAND_CLEAR_STENCIL:
    case COMMAND_CLEAR: play_clear(player, command); break;
    case COMMAND_DRAW:
    case COMMAND_DISPATCH: launch(player, command); break;
    case COMMAND_COPY:
        memcpy(contents(player, command->copy.to), contents(player, command->copy.from),
               command->copy.to->size);
        derived(player, command->copy.from, command->copy.to);
        break;
    case COMMAND_GENERATE_MIPMAPS:
        generate_mipmaps(command->copy.to, contents(player, command->copy.to));
        derived(player, command->copy.to, command->copy.to);
        break;
    case COMMAND_EXPECT: expect(player, command); break;
    case COMMAND_REPEAT: break; /* play_all() deals with it */
    }
}

/* False if the run's end lies among them. */
static bool play_each(struct player *player, const struct scene_command *commands, uint32_t count)
{
    for (const struct scene_command *command = commands; command < commands + count; command++) {
        const bool launches = command->kind == COMMAND_DRAW || command->kind == COMMAND_DISPATCH;
        const bool is_over = player->session->draws.count == player->end;
        /* What follows the last draw is left out, or a later clear could wipe its result. */
        if (is_over && (launches || player->end > 0))
            return false;
        play(player, command);
    }
    return true;
}

static void play_all(void *context)
{
    struct player *player = context;
    const struct scene *scene = player->session->scene;
    const bool is_first = player->session->runs++ == 0;
    if (player->engine->calls->rewind)
        player->engine->calls->rewind(player->engine);
    FOR_EACH (buffer, scene->buffers)
        restore(player, *buffer, is_first);

    bool goes_on = true;
    for (uint32_t next = 0; goes_on && next < scene->commands.count;) {
        const struct scene_command *command = &scene->commands.items[next];
        const bool repeats = command->kind == COMMAND_REPEAT;
        const uint32_t length = repeats ? command->repeat.length : 1;
        for (uint32_t i = 0; goes_on && i < (repeats ? command->repeat.times : 1); i++)
            goes_on = play_each(player, command + repeats, length);
        next += repeats + length;
    }
    finish(player);
    FOR_EACH (buffer, scene->buffers) {
        struct session *session = player->session;
        const struct gcnsim_mismatch warning =
            undefined_warning(player->engine, &session->run_arena, *buffer);
        if (warning.message)
            PUSH(&session->run_arena, session->mismatches, warning);
    }
}

void session_run(struct session *session, uint32_t end)
{
    const struct scene *scene = session->scene;
    struct arena *arena = &session->run_arena;
    struct engine *engine = session->engine;
    arena_release(arena);
    memset(&session->draws, 0, sizeof session->draws);
    memset(&session->mismatches, 0, sizeof session->mismatches);
    session->statistics = (struct gcnsim_statistics){
        .compile_ms = session->statistics.compile_ms,
        .draw_includes_compiling = engine->calls->compiles_lazily && session->runs == 0,
    };

    struct player player = {
        .session = session,
        .engine = engine,
        .end = end,
        .clear_values = NEW_ARRAY(arena, struct clear_values, scene->pipelines.count),
        .complaints = NEW_ARRAY(arena, enum complaint, scene->commands.count),
    };
    for (uint32_t i = 0; i < scene->pipelines.count; i++)
        player.clear_values[i].depth = 1;

    engine->failed_draw = NO_DRAW;
    const bool ended = diag_guard(&session->diag, play_all, &player);
    session->statistics.draws = session->draws.count;
    if (ended)
        return;
    if (strncmp(session->diag.message, scene->path, strlen(scene->path)) == 0)
        diag_rethrow(&session->diag);
    if (engine->failed_draw < session->draws.count)
        diag_prefix(&session->diag, "%s:%u: ", scene->path,
                    session->draws.items[engine->failed_draw]->line);
    else
        diag_prefix(&session->diag, "%s: ", scene->path);
    diag_rethrow(&session->diag);
}

const uint8_t *session_contents(struct session *session, const struct scene_buffer *buffer)
{
    return session->engine->calls->contents(session->engine, buffer);
}

const struct scene_buffer *session_buffer(struct session *session, const char *name)
{
    const struct scene_buffer *found = scene_buffer_named(session->scene, name);
    if (found)
        return found;
    struct text names = {.arena = &session->run_arena};
    FOR_EACH (buffer, session->scene->buffers)
        if ((*buffer)->name)
            text_printf(&names, " %s", (*buffer)->name);
    diag_throw(&session->diag, STATUS_BAD_INPUT, "%s: there is no buffer '%s'; it has:%s",
               session->scene->path, name, text_string(&names));
}
