/* Builds the fragment observer's reports. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_REPORT_H
#define GCNSIM_SIM_PIPELINE_REPORT_H

#include "sim/pipeline/exports.h"
#include "sim/pipeline/machine.h"

/* A set of a quad's samples: bit 4 s + p stands for sample s of pixel p. */
#define EVERY_SAMPLE UINT32_C(0x11111111)

/* From a mask of lanes for each sample. */
static inline uint32_t samples_of_quad(const lane_mask *masks, uint32_t samples, uint32_t q)
{
    uint32_t set = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        set |= bit_field(masks[sample], 4 * q, 4) << 4 * sample;
    return set;
}

/* One pixel's samples in the set, as a mask in which bit s is sample s. */
static inline uint32_t samples_of_pixel(uint32_t samples, uint32_t pixel)
{
    samples = samples >> pixel & EVERY_SAMPLE;
    samples = (samples | samples >> 3) & 0x03030303;
    samples = (samples | samples >> 6) & 0x000f000f;
    return (samples | samples >> 12) & 0xff;
}

struct quad {
    uint32_t x, y;
    uint32_t sample;         /* its own, under sample shading */
    uint32_t covered, alive; /* as in struct pixel_launch */
};

enum moment { BEFORE, AFTER };

/* Notes what the depth surface holds under the pixels of a quad. */
void SIMD_NAME(note_stored_depth)(const struct draw_plan *plan, const struct quad *quad,
                                  enum moment moment, struct depth_stencil_change changes[4]);

/* Reports a quad that joins no wave. */
void SIMD_NAME(report_unshaded_quad)(const struct draw_plan *plan, const struct shape *shape,
                                     const struct quad *quad,
                                     const struct depth_stencil_change early[4]);

/* What is noted of some quads of a wave before they are written. */
struct wave_report {
    const struct launch *launch;
    const struct wave *wave;
    uint64_t lanes;
    struct depth_stencil_change late[WAVE_LANES];
    lane_values before[MAX_COLOR_TARGETS][4]; /* R, G, B and A, in the order of pixel_plan.colors */
};

void SIMD_NAME(begin_wave_report)(struct wave_report *report, const struct launch *launch,
                                  const struct wave *wave, uint64_t lanes);

/* `survived` and `written` have a mask of lanes for each sample. */
void SIMD_NAME(send_wave_report)(struct wave_report *report, const uint64_t survived[MAX_SAMPLES],
                                 const uint64_t written[MAX_SAMPLES]);

#endif
