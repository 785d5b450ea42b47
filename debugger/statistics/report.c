/* Compares two sets of compile statistics, in the manner of Mesa's shader-db reports. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/map.h"
#include "debugger/statistics/statistics.h"

enum { WORST_SHOWN = 5 };

struct pair {
    const struct statistics_row *before, *after;
    bool affected;
};

struct measure {
    const char *name;
    uint32_t before, after; /* its column in each table */
    bool more_is_better;
    bool is_time; /* never the same twice, so it makes no shader "affected" */
};

struct comparison {
    struct text *out;
    ARRAY(struct pair) pairs;
    ARRAY(struct measure) measures;
};

/* A shader that is listed again, as a vertex shader shared by two pipelines is, pairs up in order.
 */
static const char *key_of(struct map *seen, const struct statistics_row *row)
{
    const char *name = arena_printf(seen->arena, "%s\n%s", row->shader, row->stage);
    void **slot = map_slot(seen, name, strlen(name));
    uint32_t *count = *slot = *slot ? *slot : NEW(seen->arena, uint32_t);
    return arena_printf(seen->arena, "%s\n%u", name, (*count)++);
}

static void match_columns(struct comparison *comparison, const struct statistics *before,
                          const struct statistics *after)
{
    for (uint32_t i = 0; i < before->columns.count; i++) {
        const char *name = before->columns.items[i];
        for (uint32_t k = 0; k < after->columns.count; k++) {
            if (strcmp(name, after->columns.items[k]) == 0) {
                PUSH(comparison->out->arena, comparison->measures,
                     (struct measure){name, i, k, strcmp(name, "MaxWaves") == 0,
                                      strcmp(name, "CompileMs") == 0});
                break;
            }
        }
    }
}

static void match_rows(struct comparison *comparison, const struct statistics *before,
                       const struct statistics *after)
{
    struct arena *arena = comparison->out->arena;
    struct map old_rows = {.arena = arena}, seen_before = {.arena = arena},
               seen_after = {.arena = arena};
    FOR_EACH (row, before->rows) {
        const char *key = key_of(&seen_before, row);
        *map_slot(&old_rows, key, strlen(key)) = row;
    }
    FOR_EACH (row, after->rows) {
        const char *key = key_of(&seen_after, row);
        struct pair pair = {map_find(&old_rows, key, strlen(key)), row, false};
        if (!pair.before)
            continue;
        FOR_EACH (measure, comparison->measures)
            pair.affected |= !measure->is_time &&
                             pair.before->values[measure->before] != row->values[measure->after];
        PUSH(arena, comparison->pairs, pair);
    }
}

/* As a share of `base`, or as a plain number where that is zero. */
static void print_change(struct text *out, double change, double base)
{
    if (base > 0)
        text_printf(out, "%+.2f%%", 100 * change / base);
    else
        text_printf(out, "%+.15g", change);
}

static void print_from_to(struct text *out, const struct measure *measure, double before,
                          double after)
{
    const int decimals = measure->is_time ? 2 : 0;
    text_printf(out, "%.*f -> %.*f (", decimals, before, decimals, after);
    print_change(out, after - before, before);
    text_append(out, ")");
}

static void print_total(const struct comparison *comparison, const struct measure *measure,
                        bool only_affected)
{
    double before = 0, after = 0, rises = 0, falls = 0;
    uint32_t risen = 0, fallen = 0;
    FOR_EACH (pair, comparison->pairs) {
        if (only_affected && !pair->affected)
            continue;
        const double old = pair->before->values[measure->before],
                     new = pair->after->values[measure->after];
        before += old;
        after += new;
        *(new > old ? &rises : &falls) += new - old;
        risen += new > old;
        fallen += new < old;
    }
    if (only_affected && (measure->is_time || risen + fallen == 0))
        return;
    struct text *out = comparison->out;
    text_printf(out, "%s: ", measure->name);
    print_from_to(out, measure, before, after);
    if (risen && fallen && !measure->is_time) {
        text_append(out, "; split: ");
        print_change(out, measure->more_is_better ? rises : falls, before);
        text_append(out, ", ");
        print_change(out, measure->more_is_better ? falls : rises, before);
    }
    if (only_affected)
        text_printf(out, "; helped %u, hurt %u", measure->more_is_better ? risen : fallen,
                    measure->more_is_better ? fallen : risen);
    text_append(out, "\n");
}

struct regression {
    const struct pair *pair;
    double harm; /* relative */
};

static int worst_first(const void *left, const void *right)
{
    const struct regression *x = left, *y = right;
    if (x->harm != y->harm)
        return x->harm > y->harm ? -1 : 1;
    return x->pair < y->pair ? -1 : 1;
}

static void print_worst(const struct comparison *comparison, const struct measure *measure)
{
    ARRAY(struct regression) hurt = {0};
    FOR_EACH (pair, comparison->pairs) {
        const double old = pair->before->values[measure->before],
                     new = pair->after->values[measure->after];
        const double harm = (measure->more_is_better ? old - new : new - old) / MAX(old, 1);
        if (harm > 0)
            PUSH(comparison->out->arena, hurt, (struct regression){pair, harm});
    }
    if (!hurt.count)
        return;
    qsort(hurt.items, hurt.count, sizeof *hurt.items, worst_first);
    text_printf(comparison->out, "\nWorst regressions in %s:\n", measure->name);
    for (uint32_t i = 0; i < MIN(hurt.count, WORST_SHOWN); i++) {
        const struct pair *pair = hurt.items[i].pair;
        text_printf(comparison->out, "  %s (%s): ", pair->after->shader, pair->after->stage);
        print_from_to(comparison->out, measure, pair->before->values[measure->before],
                      pair->after->values[measure->after]);
        text_append(comparison->out, "\n");
    }
}

static bool is_headline(const struct measure *measure)
{
    static const char *const names[] = {"MaxWaves", "Instrs", "Cycles", "Spills"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i], measure->name) == 0)
            return true;
    return false;
}

void statistics_report(struct text *out, const struct statistics *before,
                       const struct statistics *after)
{
    struct comparison comparison = {.out = out};
    match_columns(&comparison, before, after);
    match_rows(&comparison, before, after);
    const uint32_t count = comparison.pairs.count;
    if (!count || !comparison.measures.count)
        diag_throw(out->arena->diag, STATUS_BAD_INPUT, "the two files have no %s in common",
                   count ? "column" : "shader");
    if (before->rows.count != count || after->rows.count != count)
        text_printf(out, "Left out: %u only in the old file, %u only in the new.\n\n",
                    before->rows.count - count, after->rows.count - count);

    text_printf(out, "Totals from %u shader%s:\n", count, count == 1 ? "" : "s");
    FOR_EACH (measure, comparison.measures)
        print_total(&comparison, measure, false);

    uint32_t affected = 0;
    FOR_EACH (pair, comparison.pairs)
        affected += pair->affected;
    if (!affected) {
        text_append(out, "\nNo shader is affected.\n");
        return;
    }
    text_printf(out, "\nTotals from %u (%.2f%% of %u) affected shaders:\n", affected,
                100.0 * affected / count, count);
    FOR_EACH (measure, comparison.measures)
        print_total(&comparison, measure, true);
    FOR_EACH (measure, comparison.measures)
        if (is_headline(measure))
            print_worst(&comparison, measure);
}
