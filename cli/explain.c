/* gcnsim explain: the history of one pixel, and why it is as it is. */
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/findings.h"
#include "cli/output.h"

/* JSON has no NaN and no infinity. */
static json_t *number_json(double value)
{
    if (isfinite(value))
        return json_real(value);
    return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

static json_t *color_json(const double color[4])
{
    return json_pack("[oooo]", number_json(color[0]), number_json(color[1]), number_json(color[2]),
                     number_json(color[3]));
}

static json_t *exports_json(const struct gcnsim_fragment *fragment)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < fragment->export_count; i++) {
        const struct gcnsim_export *export = fragment->exports[i];
        json_array_append_new(
            list,
            json_pack("{sI so so so so}", "target", (json_int_t) export->target, "buffer",
                      json_text(export->buffer), "exported", color_json(export->exported), "before",
                      color_json(export->before), "after", color_json(export->after)));
    }
    return list;
}

static void print_fragment_json(const struct gcnsim_fragment *fragment)
{
    static const char *const tests[] = {NULL, "passed", "failed"};
    json_t *object = json_pack(
        "{ss sI so sI sI sI sI sI ss? ss? so}", "fragment", gcnsim_fate_name(fragment->fate),
        "draw", (json_int_t)fragment->draw, "pipeline", json_text(fragment->pipeline), "instance",
        (json_int_t)fragment->instance, "primitive", (json_int_t)fragment->primitive, "samples",
        (json_int_t)fragment->samples, "covered", (json_int_t)fragment->covered, "written",
        (json_int_t)fragment->written, "early_test", tests[fragment->early_test], "late_test",
        tests[fragment->late_test], "exports", exports_json(fragment));
    char wave[WAVE_NAME_SIZE];
    if (fragment->trace)
        json_object_update_new(
            object, json_pack("{ss sI so}", "wave", wave_name(fragment->trace->wave, wave), "lane",
                              (json_int_t)fragment->lane, "discard",
                              instruction_json(fragment->trace->lanes[fragment->lane]->discard)));
    if (fragment->mip_level >= 0)
        json_object_set_new(object, "mip_level", number_json(fragment->mip_level));
    if (fragment->has_depth)
        json_object_update_new(object,
                               json_pack("{so so so sI sI}", "depth", number_json(fragment->depth),
                                         "depth_before", number_json(fragment->depth_before),
                                         "depth_after", number_json(fragment->depth_after),
                                         "stencil_before", (json_int_t)fragment->stencil_before,
                                         "stencil_after", (json_int_t)fragment->stencil_after));
    print_json(object);
}

static void print_history_json(const struct gcnsim_inspection *inspection, const char *scene)
{
    for (uint32_t i = 0; i < inspection->fragment_count; i++)
        print_fragment_json(inspection->fragments[i]);
    print_findings(inspection, scene, true);
    json_t *causes = json_array();
    for (uint32_t i = 0; i < inspection->cause_count; i++)
        json_array_append_new(causes, json_text(inspection->causes[i]));
    print_json(json_pack("{so}", "causes", causes));
}

static void print_fragment(const struct gcnsim_fragment *fragment, uint32_t number)
{
    printf("%u. draw %u (pipeline %s, line %u), ", number, fragment->draw, fragment->pipeline,
           fragment->line);
    if (fragment->instance)
        printf("instance %u, ", fragment->instance);
    printf("primitive %u", fragment->primitive);
    char wave[WAVE_NAME_SIZE];
    if (fragment->trace)
        printf(", wave %s, lane %u", wave_name(fragment->trace->wave, wave), fragment->lane);
    printf(": %s\n", gcnsim_fate_name(fragment->fate));
    for (uint32_t i = 0; i < fragment->event_count; i++)
        printf("   %-11s %s\n", fragment->events[i]->label, fragment->events[i]->text);
    putchar('\n');
}

static void print_history(const struct gcnsim_inspection *inspection, const char *scene, uint32_t x,
                          uint32_t y)
{
    printf("Pixel (%u,%u): %u fragment%s\n\n", x, y, inspection->fragment_count,
           inspection->fragment_count == 1 ? "" : "s");
    for (uint32_t i = 0; i < inspection->fragment_count; i++)
        print_fragment(inspection->fragments[i], i + 1);
    print_findings(inspection, scene, false);
    puts("Why:");
    for (uint32_t i = 0; i < inspection->cause_count; i++)
        printf("  - %s\n", inspection->causes[i]);
}

static enum gcnsim_status run(const struct invocation *invocation)
{
    uint32_t x, y;
    uint64_t last_draw = GCNSIM_NONE;
    if (!flag_value(invocation, "pixel"))
        return print_failure(GCNSIM_BAD_INPUT, "explain needs --pixel X,Y");
    if (!flag_pixel(invocation, "pixel", &x, &y) ||
        !flag_number(invocation, "draw", 0, INT32_MAX, &last_draw))
        return GCNSIM_BAD_INPUT;

    struct gcnsim_error error;
    const char *path = invocation->operands[0];
    struct gcnsim_scene *scene = load_scene(path, invocation->options, &error);
    const struct gcnsim_inspection *inspection =
        scene ? gcnsim_explain(scene, x, y, (uint32_t)last_draw, &error) : NULL;
    gcnsim_scene_destroy(scene);
    if (!inspection)
        return print_error(&error);
    if (flag_value(invocation, "json"))
        print_history_json(inspection, path);
    else
        print_history(inspection, path, x, y);
    const enum gcnsim_status status = inspection_status(inspection);
    gcnsim_inspection_destroy(inspection);
    return status;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Tell a pixel's history, and why it is as it is",
    .description =
        "Lists every fragment that touched the pixel, in order, with its coverage, tests, discard, "
        "mip level, exports and depth; then the findings that affect it, and the chain of causes. "
        "The exit status is 1 if a finding affects the pixel.",
    .flags = (const struct flag[]){{"pixel", "X,Y", "the pixel, counted from the top left", 'p'},
                                   {"draw", "N", "stop after this draw, counted from 0", 0},
                                   JSON_FLAG,
                                   {0}},
    .option_groups = ALL_OPTIONS,
    .examples = (const struct example[]){{"explain shaders/kill-derivative.amber --pixel 1,0",
                                          "Say why that pixel has the wrong colour."},
                                         {0}},
    .run = run,
};
