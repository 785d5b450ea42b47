/* The timeline, in the Trace Event format. A compute unit is a process, and each wave slot of each
 * of its SIMDs a thread. Times are microseconds at the model's clock; the arguments give cycles. */
#include <jansson.h>

#include "debugger/profile/profile.h"
#include "isa/files/description.h"

enum { SLOTS_PER_SIMD = 32, TRACKS_PER_UNIT = 4 * SLOTS_PER_SIMD };

static int append_dumped(const char *bytes, size_t size, void *out)
{
    text_append_bytes(out, bytes, size);
    return 0;
}

/* One at a time, since a tree of them all would take ten times the memory of their text. */
static void print_event(struct text *out, json_t *event)
{
    text_append(out, out->chars[out->length - 1] == '[' ? "\n" : ",\n");
    json_dump_callback(event, append_dumped, out, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(event);
}

static void name_track(struct text *out, const char *kind, uint32_t process, uint32_t thread,
                       json_t *name)
{
    print_event(out, json_pack("{ss ss si si s{so}}", "ph", "M", "name", kind, "pid", process,
                               "tid", thread, "args", "name", name));
}

void print_timeline(struct text *out, const struct profile *profile)
{
    const double mhz = profile->shown.clock_mhz;
    bool *is_named = NEW_ARRAY(out->arena, bool, profile->shown.compute_units *TRACKS_PER_UNIT);
    text_append(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (uint32_t unit = 0; unit < profile->shown.compute_units; unit++)
        name_track(out, "process_name", unit + 1, 0, json_sprintf("CU %03u", unit));

    FOR_EACH (wave, profile->timeline) {
        /* Viewers take a thread's number to be unique, and 0 to be the kernel's. */
        const uint32_t track =
            wave->compute_unit * TRACKS_PER_UNIT + wave->simd * SLOTS_PER_SIMD + wave->slot;
        const uint32_t process = wave->compute_unit + 1, thread = 1000 + track;
        if (!is_named[track])
            name_track(out, "thread_name", process, thread,
                       json_sprintf("SIMD %u slot %02u", wave->simd, wave->slot));
        is_named[track] = true;

        const char *stage = shader_stage_names[wave->id.stage];
        json_t *name = json_string(wave->tally->shader->name); /* null unless UTF-8 */
        print_event(out, json_pack("{ss so ss si si sf sf s{si so sI sI}}", "ph", "X", "name",
                                   name ? name : json_string(stage), "cat", stage, "pid", process,
                                   "tid", thread, "ts", (double)wave->start / mhz, "dur",
                                   (double)(wave->end - wave->start) / mhz, "args", "draw",
                                   wave->id.command, "wave",
                                   json_sprintf("%u.%u", wave->id.group, wave->id.number), "cycle",
                                   (json_int_t)wave->start, "cycles",
                                   (json_int_t)(wave->end - wave->start)));
    }
    text_append(out, "\n]}\n");
}
