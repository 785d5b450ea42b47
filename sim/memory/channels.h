/* From the stored bits of a channel to its value, for *_simd.c files. It gives the bits that
 * isa/state/formats.h does. */
#ifndef GCNSIM_SIM_MEMORY_CHANNELS_H
#define GCNSIM_SIM_MEMORY_CHANNELS_H

#include "sim/memory/texture.h"
#include "sim/simd_typed.h"

/* Calls function(decoding, ...) with the decoding as a constant, so that each gets its own loop. */
#define WITH_DECODING(decoding, function, ...)                                         \
    switch (decoding) {                                                                \
    case DECODE_DWORD: function(DECODE_DWORD, __VA_ARGS__); break;                     \
    case DECODE_UINT: function(DECODE_UINT, __VA_ARGS__); break;                       \
    case DECODE_SINT: function(DECODE_SINT, __VA_ARGS__); break;                       \
    case DECODE_UNSIGNED: function(DECODE_UNSIGNED, __VA_ARGS__); break;               \
    case DECODE_SIGNED: function(DECODE_SIGNED, __VA_ARGS__); break;                   \
    case DECODE_SRGB: function(DECODE_SRGB, __VA_ARGS__); break;                       \
    case DECODE_HALF: function(DECODE_HALF, __VA_ARGS__); break;                       \
    case DECODE_SHARED_EXPONENT: function(DECODE_SHARED_EXPONENT, __VA_ARGS__); break; \
    }

/* An integer, or a float that has yet to be divided by the channel's divisor. `dword` holds it. */
TYPED_INLINE vu32 decode(enum channel_decoding decoding, struct channel_codec channel, vu32 dword)
{
    const vu32 stored = dword >> channel.shift & channel.mask;
    const vi32 with_sign =
        (vi32)(dword << (32 - channel.shift - channel.width) % 32) >> (32 - channel.width) % 32;
    switch (decoding) {
    case DECODE_DWORD: return dword;
    case DECODE_UINT: return stored;
    case DECODE_SINT: return (vu32)with_sign;
    case DECODE_UNSIGNED: return (vu32)to_f32((vi32)stored);
    case DECODE_SIGNED: return (vu32)to_f32(greatest(with_sign, channel.lowest + (vi32){0}));
    case DECODE_SRGB: return (vu32)look_up(srgb_to_linear, stored);
    /* The 10- and 11-bit floats are halves without the sign and the last bits. */
    case DECODE_HALF: return (vu32)from_half(stored << (15 - MIN(channel.width, 15)));
    case DECODE_SHARED_EXPONENT: break;
    }
    /* The top five bits scale by 2^(exponent - 24). */
    return (vu32)(to_f32((vi32)stored) * (vf32)(((dword >> 27) + 127 - 24) << 23));
}

/* The same for vector `v` of an array. */
TYPED_INLINE vu32 decode_at(enum channel_decoding decoding, struct channel_codec channel,
                            const uint32_t *dwords, size_t v)
{
    if (decoding != DECODE_SRGB)
        return decode(decoding, channel, vector_at(dwords, v));
    return (vu32)look_up_bytes(srgb_to_linear,
                               (const uint8_t *)(dwords + v * HOST_LANES) + channel.shift / 8);
}

TYPED_INLINE vu32 divided(vu32 value, float divisor)
{
    return divisor == 1 ? value : (vu32)((vf32)value / divisor);
}

/* The channel that a selector picks, or NO_CHANNEL if it gives constant_selected() instead. */
enum { NO_CHANNEL = 4 };

static inline uint32_t channel_selected(const struct texel_codec *codec, enum swizzle selector)
{
    const uint32_t channel = selector - SWIZZLE_X;
    return channel < codec->layout.channels ? channel : NO_CHANNEL;
}

static inline uint32_t constant_selected(const struct texel_codec *codec, enum swizzle selector)
{
    const bool is_one =
        selector == SWIZZLE_ONE || (selector == SWIZZLE_W && codec->layout.channels);
    return is_one ? format_one(codec->format) : 0;
}

static inline void fill_lanes(uint32_t *values, uint64_t lanes, uint32_t value)
{
    if (lanes == UINT64_MAX)
        fill_wave(values, value);
    else if (lanes)
        FOR_EACH_SPANNED (v, lanes)
            set_lanes(values, v, lanes, splat(value));
}

#endif
