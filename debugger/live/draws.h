/* Questions about the draws and dispatches of one submission. */
#ifndef GCNSIM_DEBUGGER_LIVE_DRAWS_H
#define GCNSIM_DEBUGGER_LIVE_DRAWS_H

#include "driver/device/commands.h"

/* Null if the list has none of that number. */
static inline const struct command *live_draw_numbered(struct command_list list, uint32_t number)
{
    uint32_t next = list.first_draw;
    for (uint32_t i = 0; i < list.count; i++)
        if (command_runs_shaders(list.commands[i]) && next++ == number)
            return list.commands[i];
    return NULL;
}

/* A draw's first colour attachment, or else its depth; null for other commands. */
static inline const struct image_view *live_target_of(const struct command *command)
{
    if (command->kind != COMMAND_DRAW)
        return NULL;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        if (command->draw.targets->colors[i])
            return command->draw.targets->colors[i];
    return command->draw.targets->depth_stencil;
}

/* The program may rename an object on another thread. */
static inline const char *live_name_of(const struct object *object)
{
    return __atomic_load_n(&object->name, __ATOMIC_ACQUIRE);
}

#endif
