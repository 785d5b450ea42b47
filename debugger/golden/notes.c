/* The text forms of findings and traces. */
#include "debugger/golden/notes.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/map.h"

enum { MOST_WAVES = 1024, MOST_MASKS = 256, LONGEST_QUOTE = 160 };

void write_findings(struct text *text, const struct gcnsim_inspection *inspection)
{
    for (uint32_t i = 0; i < inspection->finding_count; i++) {
        const struct gcnsim_finding *finding = inspection->findings[i];
        text_printf(text, "%s x%" PRIu64 " in %s: %s\n", finding->name, finding->count,
                    finding->listing ? finding->listing->shader : "",
                    finding->instruction ? finding->instruction->source : "");
    }
}

/* FNV-1a over words. Goldens keep the result, so this must not change with our hash tables. */
static void hash_mask(struct mask_log *log, uint64_t mask)
{
    const uint32_t words[] = {log->waves, (uint32_t)mask, (uint32_t)(mask >> 32)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        log->hash = (log->hash ^ words[i]) * UINT64_C(0x100000001b3);
    log->unlisted++;
}

void log_masks(const struct gcnsim_trace *trace, void *log)
{
    struct mask_log *masks = log;
    const bool is_listed = masks->waves++ < MOST_WAVES;
    if (is_listed)
        text_printf(&masks->text, "draw %u, %s wave %u.%u: %" PRIx64, trace->wave.draw,
                    trace->listing->stage, trace->wave.group, trace->wave.number, trace->covered);
    else
        hash_mask(masks, trace->covered);
    uint64_t exec = trace->covered;
    for (uint32_t i = 0, changes = 0; i < trace->step_count; i++) {
        if (trace->steps[i]->exec == exec)
            continue;
        exec = trace->steps[i]->exec;
        if (is_listed && changes++ < MOST_MASKS)
            text_printf(&masks->text, " %" PRIx64, exec);
        else
            hash_mask(masks, exec);
    }
    if (is_listed)
        text_append(&masks->text, "\n");
}

void log_unlisted_masks(struct mask_log *log)
{
    text_printf(&log->text, "%" PRIu64 " more masks, with the hash %016" PRIx64 "\n", log->unlisted,
                log->hash);
}

static const char *quote(struct arena *arena, const char *line)
{
    const size_t length = strcspn(line, "\n");
    return *line ? arena_printf(arena, "'%.*s%s'", (int)MIN(length, LONGEST_QUOTE), line,
                                length > LONGEST_QUOTE ? "..." : "")
                 : "nothing";
}

const char *first_changed_line(struct arena *arena, const char *expected, const char *actual)
{
    size_t start = 0;
    uint32_t line = 1;
    for (size_t at = 0; expected[at] == actual[at]; at++) {
        if (!expected[at])
            return NULL;
        if (expected[at] == '\n') {
            start = at + 1;
            line++;
        }
    }
    return arena_printf(arena, "line %u is %s, and was %s", line, quote(arena, actual + start),
                        quote(arena, expected + start));
}

static const char *next_line(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return line + length + (line[length] == '\n');
}

static uint32_t *count_of_line(struct map *counts, const char *line)
{
    void **slot = map_slot(counts, line, strcspn(line, "\n"));
    if (!*slot)
        *slot = NEW(counts->arena, uint32_t);
    return *slot;
}

const char *lines_missing_from(struct arena *arena, const char *text, const char *other)
{
    struct map counts = {.arena = arena};
    for (const char *line = other; *line; line = next_line(line))
        ++*count_of_line(&counts, line);
    struct text missing = {.arena = arena};
    for (const char *line = text; *line; line = next_line(line)) {
        uint32_t *count = count_of_line(&counts, line);
        if (*count)
            --*count;
        else
            text_append_bytes(&missing, line, (size_t)(next_line(line) - line));
    }
    return missing.chars;
}
