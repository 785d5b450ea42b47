/* Compiles a kernel to x86-64 with AVX2, for the System V calling convention. */
#ifndef GCNSIM_SIM_WAVE_KERNEL_X86_H
#define GCNSIM_SIM_WAVE_KERNEL_X86_H

#include "base/text.h"
#include "sim/wave/kernel/kernel.h"

struct step;

/* The host mode must be the kernel's, and work.parameters must be up to date and lie within LDS.
 * It returns `next`, so that a step can end by jumping to it. */
typedef const struct step *host_function(struct wave *wave, const struct step *next,
                                         const void *constants);

/* The table that the kernel's functions take. */
const void *x86_constants(struct arena *arena, const struct kernel *kernel);

/* What a function may take for granted, which makes it shorter. */
enum host_variant {
    HOST_ALL_LANES = 1 << 0,     /* every lane is on */
    HOST_ONE_PRIMITIVE = 1 << 1, /* every quad has the same parameters */
    HOST_VARIANTS = 1 << 2,
};

/* Appends code that sets the dword at `offset` in the wave. It may be the start of a function. */
void x86_set_dword(struct text *code, uint32_t offset, uint32_t value);

/* Appends a position-independent host_function to `code`. Throws on failure. */
void x86_compile(struct text *code, const struct kernel *kernel, enum host_variant variant);

#endif
