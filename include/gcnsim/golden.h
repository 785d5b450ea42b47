/* Golden tests: holding what a scene does now against what it did when its goldens were stored.
 * The structures belong to the library, which may add members at their ends. */
#ifndef GCNSIM_GOLDEN_H
#define GCNSIM_GOLDEN_H

#include "gcnsim/options.h"
#include "gcnsim/picture.h"

/* Images and written buffers are always compared, and so is whatever the goldens already hold. */
enum gcnsim_golden_flag {
    GCNSIM_GOLDEN_UPDATE = 1, /* store what differs, instead of failing */
    GCNSIM_GOLDEN_FINDINGS = 2,
    GCNSIM_GOLDEN_TRACES = 4,
    GCNSIM_GOLDEN_CYCLES = 8,
};

struct gcnsim_golden_problem {
    const char *message;
    bool has_pixel;
    uint32_t x, y;           /* the first that is wrong */
    struct gcnsim_view view; /* where that pixel is */
    const char *cause;       /* of that pixel, as gcnsim_explain() sees it; may be null */

    /* The paths of PNG files that were left to look at; any may be null. */
    const char *expected, *actual, *difference;
    uint32_t width, height;
};

struct gcnsim_golden_result {
    enum gcnsim_status status;
    bool is_skipped;                      /* the scene is not meant for this target */
    const struct gcnsim_options *options; /* those given, and those that the scene adds */
    uint32_t problem_count, change_count;
    const struct gcnsim_golden_problem *const *problems;
    const char *const *changes; /* what an update did, in words */
    uint32_t note_count;
    const char *const *notes; /* what goldens of an earlier version do not hold */
};

/* Tests a scene on the target of the options. The goldens of DIR/NAME.amber are in
 * DIR/golden/NAME/. Pictures of a failure go into `output_folder`, which is made if need be.
 * A scene that is bad or unsupported still gives a result, with that status and a problem. */
GCNSIM_API const struct gcnsim_golden_result *
gcnsim_golden_test(const char *scene, const struct gcnsim_options *options, uint32_t flags,
                   const char *output_folder, struct gcnsim_error *error);

GCNSIM_API void gcnsim_golden_result_destroy(const struct gcnsim_golden_result *result);

#endif
