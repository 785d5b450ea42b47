/* Flattens the tree of histories, in the order in which `gcnsim explain` prints it. */
#include "viewer/work/trail.h"

#include <stdlib.h>

static void add_entry(struct trail *trail, struct trail_entry entry)
{
    trail->entries = resize_array(trail->entries, trail->count + 1, sizeof entry);
    trail->entries[trail->count++] = entry;
    if (!entry.fragment)
        return;
    trail->fragments = resize_array(trail->fragments, trail->fragment_count + 1,
                                    sizeof(const struct gcnsim_fragment *));
    trail->fragments[trail->fragment_count++] = entry.fragment;
}

static void add_history(struct trail *trail, const struct gcnsim_inspection *history,
                        uint32_t depth)
{
    uint32_t change = 0, fragment = 0;
    while (change < history->change_count || fragment < history->fragment_count) {
        if (fragment == history->fragment_count ||
            (change < history->change_count &&
             history->changes[change]->draw <= history->fragments[fragment]->draw))
            add_entry(trail, (struct trail_entry){depth, .change = history->changes[change++]});
        else
            add_entry(trail,
                      (struct trail_entry){depth, .fragment = history->fragments[fragment++]});
    }
    for (uint32_t i = 0; i < history->source_count; i++) {
        add_entry(trail, (struct trail_entry){depth, .source = history->sources[i]});
        if (history->sources[i]->history)
            add_history(trail, history->sources[i]->history, depth + 1);
    }
}

struct trail trail_of(const struct gcnsim_inspection *history)
{
    struct trail trail = {0};
    if (history)
        add_history(&trail, history, 0);
    return trail;
}

void trail_release(struct trail *trail)
{
    free(trail->entries);
    free(trail->fragments);
}
