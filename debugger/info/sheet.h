/* A list of properties as it is being written. */
#ifndef GCNSIM_DEBUGGER_INFO_SHEET_H
#define GCNSIM_DEBUGGER_INFO_SHEET_H

#include "debugger/session/session.h"
#include "gcnsim/draw.h"

struct property_sheet {
    struct arena *arena;
    struct session *session; /* which has run all that comes before the command */
    const char *group;       /* of the next property */
    ARRAY(const struct gcnsim_property *) properties;
};

/* The value must last as long as the arena; the name is copied. */
static inline void sheet_add(struct property_sheet *sheet, const char *name, const char *value)
{
    struct gcnsim_property *property = NEW(sheet->arena, struct gcnsim_property);
    *property = (struct gcnsim_property){sheet->group, arena_string(sheet->arena, name), value};
    PUSH(sheet->arena, sheet->properties, property);
}

#define SHEET_PRINTF(sheet, name, ...) \
    sheet_add(sheet, name, arena_printf((sheet)->arena, __VA_ARGS__))

#endif
