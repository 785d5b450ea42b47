/* The MODE register, and the host's float mode, which does most of its work. */
#ifndef GCNSIM_SIM_WAVE_MODE_H
#define GCNSIM_SIM_WAVE_MODE_H

#include <stdbool.h>

#include "base/bits.h"
#include "base/half.h"
#include "isa/encoding/instruction.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <fenv.h>
#endif

enum {
    MODE_ROUNDING = 0xf,
    MODE_DENORMALS = 0xf0,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_FP16_OVFL = 1 << 23,
    MODE_GPR_INDEXING = 1 << 27,
    MODE_VSKIP = 1 << 28,
};

/* Zeroed, it is the C default. */
struct float_mode {
    uint8_t rounding; /* enum rounding */
    bool flushes_inputs, flushes_outputs;
};

/* MODE has one setting for 32-bit floats, and another that halves and doubles share. */
static inline struct float_mode float_mode_of(uint32_t mode, bool is_32_bit)
{
    const uint32_t fields = is_32_bit ? mode : mode >> 2;
    return (struct float_mode){.rounding = (uint8_t)bit_field(fields, 0, 2),
                               .flushes_inputs = !bit_field(fields, 4, 1),
                               .flushes_outputs = !bit_field(fields, 5, 1)};
}

/* omod is ignored in IEEE mode, and where output denormals are kept. */
static inline bool omod_applies(struct gcn_vop modifiers, uint32_t mode, bool is_32_bit)
{
    return modifiers.omod && !(mode & MODE_IEEE) && float_mode_of(mode, is_32_bit).flushes_outputs;
}

static inline float omod_factor(struct gcn_vop modifiers)
{
    static const float factors[] = {1, 2, 4, 0.5f};
    return factors[modifiers.omod];
}

/* A host mode is an opaque word. */
#ifdef __x86_64__

enum { HOST_CAN_FLUSH = true, HOST_DEFAULT_MODE = _MM_MASK_MASK };

static inline uint32_t host_mode_for(struct float_mode mode)
{
    static const uint32_t roundings[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN,
                                         _MM_ROUND_TOWARD_ZERO};
    const uint32_t denormals_are_zero = 0x40;
    return HOST_DEFAULT_MODE | roundings[mode.rounding] |
           (mode.flushes_inputs ? denormals_are_zero : 0) |
           (mode.flushes_outputs ? _MM_FLUSH_ZERO_ON : 0);
}

static inline void set_host_mode(uint32_t host_mode)
{
    _mm_setcsr(host_mode);
}

static inline bool host_mode_rounds_to_nearest(uint32_t host_mode)
{
    return (host_mode & _MM_ROUND_MASK) == _MM_ROUND_NEAREST;
}

#else

enum { HOST_CAN_FLUSH = false, HOST_DEFAULT_MODE = FE_TONEAREST };

static inline uint32_t host_mode_for(struct float_mode mode)
{
    static const uint32_t roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    return roundings[mode.rounding];
}

static inline void set_host_mode(uint32_t host_mode)
{
    fesetround((int)host_mode);
}

static inline bool host_mode_rounds_to_nearest(uint32_t host_mode)
{
    return host_mode == FE_TONEAREST;
}

#endif

#endif
