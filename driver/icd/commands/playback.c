#include "driver/icd/commands/playback.h"

#include "driver/icd/commands/buffer.h"
#include "driver/icd/device.h"
#include "driver/icd/sync.h"

struct player {
    struct icd_queue *queue;
    struct arena *arena;
    const struct icd_command_buffer *const *buffers;
    uint32_t buffer_count;

    ARRAY(const struct command *) waiting;
    const struct render_targets *targets;
    const char *label;
};

static void flush(struct player *player)
{
    struct diag *diag = player->arena->diag;
    if (player->waiting.count && !icd_watcher_submit(player->queue->watcher, diag,
                                                     player->waiting.items, player->waiting.count))
        diag_rethrow(diag);
    player->waiting.count = 0;
}

static void update_label(struct player *player)
{
    const struct icd_playback *playback = &player->queue->playback;
    const char *outer = playback->queue_labels.path, *inner = playback->command_labels.path;
    player->label = *outer || *inner ? arena_printf(player->arena, "%s%s%s", outer,
                                                    *outer && *inner ? "/" : "", inner)
                                     : NULL;
}

static const struct render_targets *targets_of_draw(struct player *player, const struct draw *draw)
{
    if (!player->targets)
        diag_throw(player->arena->diag, STATUS_BAD_INPUT, "a draw lies outside a render pass");
    if (player->targets->samples)
        return player->targets;
    struct render_targets *targets = NEW(player->arena, struct render_targets);
    *targets = *player->targets;
    targets->samples = draw->pipeline->samples;
    return targets;
}

static void add_command(struct player *player, const struct command *recorded)
{
    struct command *command = NEW(player->arena, struct command);
    *command = *recorded;
    command->label = player->label;
    if (command->kind == COMMAND_DRAW)
        command->draw.targets = targets_of_draw(player, &command->draw);
    if (command->kind == COMMAND_CLEAR_ATTACHMENT && !command->attachment_clear.targets) {
        if (!player->targets)
            diag_throw(player->arena->diag, STATUS_BAD_INPUT, "a clear lies outside a render pass");
        command->attachment_clear.targets = player->targets;
    }
    PUSH(player->arena, player->waiting, command);
}

static void play_event(struct player *player, const struct icd_entry *entry)
{
    struct icd_device *device = player->queue->device;
    flush(player);
    if (entry->kind != ENTRY_WAIT_EVENT) {
        icd_event_change(device, entry->event, entry->kind == ENTRY_SET_EVENT);
        return;
    }
    /* The host may be waiting for a query that has just ended, before it sets the event. */
    icd_device_lock(device);
    icd_device_unlock_and_wake(device);
    icd_event_wait(device, entry->event);
}

static void play_buffer(struct player *player, const struct icd_command_buffer *buffer)
{
    struct diag *diag = player->arena->diag;
    struct icd_labels *labels = &player->queue->playback.command_labels;
    if (buffer->is_out_of_memory)
        diag_throw(diag, STATUS_BAD_INPUT, "a command buffer is incomplete: memory ran out");
    for (const struct icd_entry *entry = buffer->first_entry; entry; entry = entry->next) {
        switch (entry->kind) {
        case ENTRY_COMMAND: add_command(player, entry->command); break;
        case ENTRY_TARGETS: player->targets = entry->targets; break;
        case ENTRY_SECONDARY: play_buffer(player, entry->secondary); break;
        case ENTRY_SET_EVENT:
        case ENTRY_RESET_EVENT:
        case ENTRY_WAIT_EVENT: play_event(player, entry); break;
        case ENTRY_BEGIN_LABEL:
            icd_labels_begin(labels, entry->text);
            update_label(player);
            break;
        case ENTRY_END_LABEL:
            icd_labels_end(labels);
            update_label(player);
            break;
        case ENTRY_MISTAKE: diag_throw(diag, STATUS_BAD_INPUT, "%s", entry->text);
        }
        if (player->queue->device->is_lost)
            return;
    }
}

static void play_all(void *context)
{
    struct player *player = context;
    const struct icd_device *device = player->queue->device;
    update_label(player);
    for (uint32_t i = 0; i < player->buffer_count && !device->is_lost; i++)
        play_buffer(player, player->buffers[i]);
    if (!device->is_lost)
        flush(player);
}

void icd_play(struct icd_queue *queue, const struct icd_command_buffer *const *buffers,
              uint32_t count)
{
    struct diag diag = {0};
    struct arena *arena = &queue->playback.arena;
    struct player player = {queue, arena, buffers, count, .targets = NULL};
    arena->diag = &diag;
    if (!diag_guard(&diag, play_all, &player))
        icd_device_lose(queue->device, &diag);
    arena_rewind(arena);
    arena->diag = NULL;
}

void icd_playback_release(struct icd_playback *playback)
{
    arena_release(&playback->arena);
}
