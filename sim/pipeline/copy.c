/* Copies and blits. A driver does these with shaders or a DMA engine; here they take no time on
 * the clock, and follow the Vulkan specification. */
#include "isa/state/blocks.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/surface.h"

enum { BAND_ROWS = 32 };

static uint8_t *translate_rows(struct gpu *gpu, const struct gpu_copy *copy,
                               const struct gpu_rows *rows)
{
    const uint64_t bytes =
        (copy->height - 1) * rows->row_pitch + (copy->width - 1) * rows->pitch + copy->bytes;
    uint8_t *data = gpu_memory_translate(gpu->config.memory, rows->address, bytes);
    if (!data)
        diag_throw(&gpu->diag, STATUS_GPU_FAULT,
                   "a copy reaches beyond the memory at address 0x%08x", (uint32_t)rows->address);
    return data;
}

static void copy_row(const struct gpu_copy *copy, uint8_t *to, const uint8_t *from)
{
    if (copy->from.pitch == copy->bytes && copy->to.pitch == copy->bytes) {
        memmove(to, from, copy->width * copy->bytes);
        return;
    }
    for (uint32_t x = 0; x < copy->width; x++)
        memmove(to + x * copy->to.pitch, from + x * copy->from.pitch, copy->bytes);
}

void run_copy(struct gpu *gpu, const struct gpu_copy *copy)
{
    if (!copy->bytes || !copy->width || !copy->height)
        return;
    run_batch(gpu);
    const uint8_t *from = copy->data ? copy->data : translate_rows(gpu, copy, &copy->from);
    uint8_t *to = translate_rows(gpu, copy, &copy->to);
    for (uint32_t y = 0; y < copy->height; y++)
        copy_row(copy, to + y * copy->to.row_pitch, from + y * copy->from.row_pitch);
}

struct blit_job {
    const struct gpu_blit *blit;
    struct surface_view source, destination;
};

/* The two texels around a coordinate, clamped to the edge, and the weight of the second. */
struct taps {
    uint32_t at[2];
    double weight;
};

static struct taps taps_along(const struct gpu_blit *blit, uint32_t axis, uint32_t index)
{
    const double last = blit->source_size[axis] - 1;
    const double centre = blit->origin[axis] + (index + 0.5) * blit->step[axis];
    const double position = blit->is_linear ? centre - 0.5 : centre, first = floor(position);
    return (struct taps){{(uint32_t)CLAMP(first, 0, last), (uint32_t)CLAMP(first + 1, 0, last)},
                         blit->is_linear ? position - first : 0};
}

static const uint8_t *source_texel(const struct blit_job *job, const struct taps taps[3],
                                   uint32_t corner)
{
    /* The view has a plane for each slice. */
    return texel_at(&job->source, taps[0].at[corner & 1], taps[1].at[corner >> 1 & 1],
                    taps[2].at[corner >> 2]);
}

static void filter_texel(const struct blit_job *job, const struct taps taps[3], uint32_t color[4])
{
    double sum[4] = {0};
    for (uint32_t corner = 0; corner < 8; corner++) {
        double weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++)
            weight *= corner >> axis & 1 ? taps[axis].weight : 1 - taps[axis].weight;
        if (weight == 0)
            continue;
        color_from_texel(&job->blit->source, source_texel(job, taps, corner), color);
        for (uint32_t i = 0; i < 4; i++)
            sum[i] += weight * (double)float_from_bits(color[i]);
    }
    for (uint32_t i = 0; i < 4; i++)
        color[i] = float_bits((float)sum[i]);
}

static void blit_texel(const struct blit_job *job, const struct taps taps[3], uint8_t *to)
{
    const struct gpu_blit *blit = job->blit;
    const uint8_t *nearest = source_texel(job, taps, 0);
    if (blit->raw_bytes) {
        memmove(to + blit->first_raw_byte, nearest + blit->first_raw_byte, blit->raw_bytes);
        return;
    }
    uint32_t color[4];
    if (format_is_integer(blit->source.format) || !blit->is_linear)
        color_from_texel(&blit->source, nearest, color);
    else
        filter_texel(job, taps, color);
    color_to_texel(&blit->destination, color, to);
}

static void blit_band(struct worker *worker, void *context, uint32_t band)
{
    (void)worker;
    const struct blit_job *job = context;
    struct taps taps[3] = {[2] = taps_along(job->blit, 2, 0)};
    for (uint32_t y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, job->blit->height); y++) {
        taps[1] = taps_along(job->blit, 1, y);
        for (uint32_t x = 0; x < job->blit->width; x++) {
            taps[0] = taps_along(job->blit, 0, x);
            blit_texel(job, taps, texel_at(&job->destination, x, y, 0));
        }
    }
}

/* Gives a blit like this one, whose source is a decoded copy that lasts for the command. */
static const struct gpu_blit *decode_source(struct gpu *gpu, const struct gpu_blit *blit,
                                            struct surface_view *source)
{
    const struct surface_view blocks = *source;
    struct gpu_blit *plain = arena_copy(&gpu->for_command, blit, sizeof *blit);
    plain->source.format = block_texel_format(blit->source.format);
    const uint32_t bytes = format_layout_of(plain->source.format.data)->bytes;
    const size_t row_pitch = (size_t)blocks.width * BLOCK_SIDE * bytes;
    const size_t slice_pitch = row_pitch * blocks.height * BLOCK_SIDE;
    *source = (struct surface_view){
        NEW_ARRAY(&gpu->for_command, uint8_t, slice_pitch * blit->source_size[2]),
        row_pitch,
        slice_pitch,
        bytes,
        blit->source_size[0],
        blit->source_size[1]};
    for (uint32_t row = 0; row < blocks.height * blit->source_size[2]; row++) {
        const uint32_t y = row % blocks.height, z = row / blocks.height;
        for (uint32_t x = 0; x < blocks.width; x++) {
            union decoded_block decoded;
            block_decode(blit->source.format, texel_at(&blocks, x, y, z), &decoded);
            for (uint32_t i = 0; i < BLOCK_SIDE; i++)
                memcpy(texel_at(source, x * BLOCK_SIDE, y * BLOCK_SIDE + i, z),
                       &decoded.words[i * BLOCK_SIDE * bytes / 4], (size_t)BLOCK_SIDE * bytes);
        }
    }
    return plain;
}

void run_blit(struct gpu *gpu, const struct gpu_blit *blit)
{
    const uint32_t *size = blit->source_size;
    const uint32_t side = 1u << format_block_shift(blit->source.format);
    struct blit_job job = {
        blit,
        view_surface(
            gpu->config.memory, &gpu->diag, &blit->source,
            (struct surface_size){divide_up(size[0], side), divide_up(size[1], side), size[2]}),
        view_surface(gpu->config.memory, &gpu->diag, &blit->destination,
                     (struct surface_size){blit->width, blit->height, 1}),
    };
    run_batch(gpu);
    if (format_is_compressed(blit->source.format))
        job.blit = decode_source(gpu, blit, &job.source);
    run_tasks(gpu, IN_ANY_ORDER, divide_up(blit->height, BAND_ROWS), blit_band, &job);
}
