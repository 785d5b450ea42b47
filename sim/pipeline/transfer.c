/* Clears and resolves, a band of rows to a task. */
#include "sim/pipeline/machine.h"
#include "sim/pipeline/surface.h"

enum { BAND_ROWS = 64 };

/* Sets the bits of `mask` in every texel to those of `texel`. */
struct fill {
    struct surface_view view;
    uint32_t texel[MAX_TEXEL_BYTES / 4], mask[MAX_TEXEL_BYTES / 4];
    bool whole;
};

struct clear_job {
    uint32_t samples, fill_count;
    struct fill fills[MAX_COLOR_TARGETS + 1];
};

static void fill_part_of_texels(const struct fill *fill, uint8_t *row)
{
    const uint32_t bytes = fill->view.texel_bytes;
    for (uint8_t *texel = row; texel < row + fill->view.width * bytes; texel += bytes)
        for (uint32_t i = 0; i < bytes / 4; i++) {
            uint32_t word;
            memcpy(&word, texel + 4 * i, sizeof word);
            word = (word & ~fill->mask[i]) | (fill->texel[i] & fill->mask[i]);
            memcpy(texel + 4 * i, &word, sizeof word);
        }
}

static void fill_whole_texels(const struct fill *fill, uint8_t *row)
{
    const size_t bytes = (size_t)fill->view.width * fill->view.texel_bytes;
    memcpy(row, fill->texel, fill->view.texel_bytes);
    for (size_t done = fill->view.texel_bytes; done < bytes; done *= 2)
        memcpy(row + done, row, MIN(done, bytes - done));
}

static void clear_band(struct worker *worker, void *context, uint32_t band)
{
    (void)worker;
    const struct clear_job *job = context;
    for (const struct fill *fill = job->fills; fill < job->fills + job->fill_count; fill++) {
        const struct surface_view *view = &fill->view;
        const uint32_t top = band * BAND_ROWS, end = MIN(top + BAND_ROWS, view->height);
        const uint8_t *first_row = texel_at(view, 0, top, 0);
        for (uint32_t sample = 0; sample < job->samples; sample++)
            for (uint32_t y = top; y < end; y++) {
                uint8_t *row = texel_at(view, 0, y, sample);
                if (!fill->whole)
                    fill_part_of_texels(fill, row);
                else if (row == first_row)
                    fill_whole_texels(fill, row);
                else
                    memcpy(row, first_row, (size_t)view->width * view->texel_bytes);
            }
    }
}

/* Depth is rounded as the depth test rounds it, so that an equal test passes on a cleared value. */
static void plan_depth_fill(struct diag *diag, const struct gpu_clear *clear, struct fill *fill)
{
    const struct depth_layout layout =
        depth_layout_of(diag, clear->framebuffer.depth_stencil.format);
    if (clear->clears_depth && layout.depth_mask) {
        fill->mask[0] = layout.depth_mask;
        fill->texel[0] = layout.depth_scale > 0
                             ? (uint32_t)lrintf(CLAMP(clear->depth, 0, 1) * layout.depth_scale)
                             : float_bits(clear->depth);
    }
    if (clear->clears_stencil && layout.has_stencil) {
        fill->mask[layout.stencil_word] |= (uint32_t)UINT8_MAX << layout.stencil_shift;
        fill->texel[layout.stencil_word] |= (uint32_t)clear->stencil << layout.stencil_shift;
    }
    fill->whole = (clear->clears_depth || !layout.depth_mask) &&
                  (clear->clears_stencil || !layout.has_stencil);
}

void run_clear(struct gpu *gpu, const struct gpu_clear *clear)
{
    const struct framebuffer *framebuffer = &clear->framebuffer;
    const struct surface_size size = framebuffer_size(framebuffer);
    check_surface_size(&gpu->diag, size);
    struct clear_job job = {.samples = size.samples};
    FOR_EACH_BIT (target, clear->color_targets & low_bits(MAX_COLOR_TARGETS)) {
        const struct surface *surface = &framebuffer->colors[target];
        if (!surface->address)
            continue;
        struct fill *fill = &job.fills[job.fill_count++];
        fill->view = view_surface(gpu->config.memory, &gpu->diag, surface, size);
        fill->whole = true;
        color_to_texel(surface, clear->colors[target], fill->texel);
    }
    if (framebuffer->depth_stencil.address && (clear->clears_depth || clear->clears_stencil)) {
        struct fill *fill = &job.fills[job.fill_count++];
        fill->view =
            view_surface(gpu->config.memory, &gpu->diag, &framebuffer->depth_stencil, size);
        plan_depth_fill(&gpu->diag, clear, fill);
    }
    run_batch(gpu);
    run_tasks(gpu, IN_ANY_ORDER, divide_up(size.height, BAND_ROWS), clear_band, &job);
}

struct resolve_job {
    const struct gpu_resolve *resolve;
    struct surface_view source, destination;
    bool same_format;
};

static bool samples_agree(const struct resolve_job *job, const uint8_t *first, size_t bytes)
{
    for (uint32_t sample = 1; sample < job->resolve->samples; sample++)
        if (memcmp(first, first + sample * job->source.sample_pitch, bytes) != 0)
            return false;
    return true;
}

static void resolve_pixel(const struct resolve_job *job, const uint8_t *from, uint8_t *to)
{
    const struct gpu_resolve *resolve = job->resolve;
    uint32_t color[4];
    color_from_texel(&resolve->source, from, color);
    if (!format_is_integer(resolve->source.format) &&
        !samples_agree(job, from, job->source.texel_bytes)) {
        quad_f32 sum = (quad_f32)quad_read(color);
        for (uint32_t sample = 1; sample < resolve->samples; sample++) {
            color_from_texel(&resolve->source, from + sample * job->source.sample_pitch, color);
            sum += (quad_f32)quad_read(color);
        }
        quad_write(color, (quad_i32)(sum / (float)resolve->samples));
    }
    color_to_texel(&resolve->destination, color, to);
}

/* Most pixels lie far from any edge, so this copies the longest stretches that it can. */
static void resolve_row(const struct resolve_job *job, uint32_t y)
{
    enum { LONGEST = 32 };
    for (uint32_t x = 0, length = 1; x < job->source.width;) {
        const uint8_t *from = texel_at(&job->source, x, y, 0);
        uint8_t *to = texel_at(&job->destination, x, y, 0);
        length = MIN(length, job->source.width - x);
        const size_t bytes = (size_t)length * job->source.texel_bytes;
        if (job->same_format && samples_agree(job, from, bytes)) {
            memmove(to, from, bytes);
            x += length;
            length = MIN(2 * length, LONGEST);
        } else if (length > 1) {
            length /= 2;
        } else {
            resolve_pixel(job, from, to);
            x++;
        }
    }
}

static void resolve_band(struct worker *worker, void *context, uint32_t band)
{
    (void)worker;
    const struct resolve_job *job = context;
    for (uint32_t y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, job->source.height); y++)
        resolve_row(job, y);
}

void run_resolve(struct gpu *gpu, const struct gpu_resolve *resolve)
{
    const struct surface *from = &resolve->source, *to = &resolve->destination;
    const struct surface_size size = {resolve->width, resolve->height, resolve->samples};
    check_surface_size(&gpu->diag, size);
    if (!from->address || !to->address)
        diag_throw(&gpu->diag, STATUS_BAD_INPUT, "a resolve needs a source and a destination");
    struct resolve_job job = {
        resolve,
        view_surface(gpu->config.memory, &gpu->diag, from, size),
        view_surface(gpu->config.memory, &gpu->diag, to,
                     (struct surface_size){size.width, size.height, 1}),
        from->format.data == to->format.data && from->format.number == to->format.number &&
            memcmp(from->swizzle, to->swizzle, sizeof from->swizzle) == 0,
    };
    run_batch(gpu);
    run_tasks(gpu, IN_ANY_ORDER, divide_up(size.height, BAND_ROWS), resolve_band, &job);
}
