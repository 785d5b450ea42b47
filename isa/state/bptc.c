/* BC6H and BC7. A block divides its texels among up to three subsets, each with two endpoints, and
 * gives every texel an index that weighs those. The tables hold the numbers of the Khronos Data
 * Format Specification. */
#include "isa/state/bptc.h"

#include "base/bits.h"

struct partition {
    uint32_t subsets;   /* two bits for each texel */
    uint8_t anchors[2]; /* besides texel 0, the texels whose indices lack their highest bit */
};

/* clang-format off */
static const struct partition partitions[2][64] = { /* in two subsets, and in three */
    {{0x50505050, {15}}, {0x40404040, {15}}, {0x54545454, {15}}, {0x54505040, {15}},
     {0x50404000, {15}}, {0x55545450, {15}}, {0x55545040, {15}}, {0x54504000, {15}},
     {0x50400000, {15}}, {0x55555450, {15}}, {0x55544000, {15}}, {0x54400000, {15}},
     {0x55555440, {15}}, {0x55550000, {15}}, {0x55555500, {15}}, {0x55000000, {15}},
     {0x55150100, {15}}, {0x00004054, { 2}}, {0x15010000, { 8}}, {0x00405054, { 2}},
     {0x00004050, { 2}}, {0x15050100, { 8}}, {0x05010000, { 8}}, {0x40505054, {15}},
     {0x00404050, { 2}}, {0x05010100, { 8}}, {0x14141414, { 2}}, {0x05141450, { 2}},
     {0x01155440, { 8}}, {0x00555500, { 8}}, {0x15014054, { 2}}, {0x05414150, { 2}},
     {0x44444444, {15}}, {0x55005500, {15}}, {0x11441144, { 6}}, {0x05055050, { 8}},
     {0x05500550, { 2}}, {0x11114444, { 8}}, {0x41144114, {15}}, {0x44111144, {15}},
     {0x15055054, { 2}}, {0x01055040, { 8}}, {0x05041050, { 2}}, {0x05455150, { 2}},
     {0x14414114, { 2}}, {0x50050550, {15}}, {0x41411414, {15}}, {0x00141400, { 6}},
     {0x00041504, { 6}}, {0x00105410, { 2}}, {0x10541000, { 6}}, {0x04150400, { 8}},
     {0x50410514, {15}}, {0x41051450, {15}}, {0x05415014, { 2}}, {0x14054150, { 2}},
     {0x41050514, {15}}, {0x41505014, {15}}, {0x40011554, {15}}, {0x54150140, {15}},
     {0x50505500, {15}}, {0x00555050, { 2}}, {0x15151010, { 2}}, {0x54540404, {15}}},

    {{0xaa685050, { 3, 15}}, {0x6a5a5040, { 3,  8}}, {0x5a5a4200, {15,  8}},
     {0x5450a0a8, {15,  3}}, {0xa5a50000, { 8, 15}}, {0xa0a05050, { 3, 15}},
     {0x5555a0a0, {15,  3}}, {0x5a5a5050, {15,  8}}, {0xaa550000, { 8, 15}},
     {0xaa555500, { 8, 15}}, {0xaaaa5500, { 6, 15}}, {0x90909090, { 6, 15}},
     {0x94949494, { 6, 15}}, {0xa4a4a4a4, { 5, 15}}, {0xa9a59450, { 3, 15}},
     {0x2a0a4250, { 3,  8}}, {0xa5945040, { 3, 15}}, {0x0a425054, { 3,  8}},
     {0xa5a5a500, { 8, 15}}, {0x55a0a0a0, {15,  3}}, {0xa8a85454, { 3, 15}},
     {0x6a6a4040, { 3,  8}}, {0xa4a45000, { 6, 15}}, {0x1a1a0500, {10,  8}},
     {0x0050a4a4, { 5,  3}}, {0xaaa59090, { 8, 15}}, {0x14696914, { 8,  6}},
     {0x69691400, { 6, 10}}, {0xa08585a0, { 8, 15}}, {0xaa821414, { 5, 15}},
     {0x50a4a450, {15, 10}}, {0x6a5a0200, {15,  8}}, {0xa9a58000, { 8, 15}},
     {0x5090a0a8, {15,  3}}, {0xa8a09050, { 3, 15}}, {0x24242424, { 5, 10}},
     {0x00aa5500, { 6, 10}}, {0x24924924, {10,  8}}, {0x24499224, { 8,  9}},
     {0x50a50a50, {15, 10}}, {0x500aa550, {15,  6}}, {0xaaaa4444, { 3, 15}},
     {0x66660000, {15,  8}}, {0xa5a0a5a0, { 5, 15}}, {0x50a050a0, {15,  3}},
     {0x69286928, {15,  6}}, {0x44aaaa44, {15,  6}}, {0x66666600, {15,  8}},
     {0xaa444444, { 3, 15}}, {0x54a854a8, {15,  3}}, {0x95809580, { 5, 15}},
     {0x96969600, { 5, 15}}, {0xa85454a8, { 5, 15}}, {0x80959580, { 8, 15}},
     {0xaa141414, { 5, 15}}, {0x96960000, {10, 15}}, {0xaaaa1414, { 5, 15}},
     {0xa05050a0, {10, 15}}, {0xa0a5a5a0, { 8, 15}}, {0x96000000, {13, 15}},
     {0x40804080, {15,  3}}, {0xa9a8a9a8, {12, 15}}, {0xaaaaaa44, { 3, 15}},
     {0x2a4a5254, { 3,  8}}},
};
/* clang-format on */

static struct partition partition_of(uint32_t subsets, uint32_t number)
{
    return subsets == 1 ? (struct partition){0} : partitions[subsets - 2][number];
}

/* What is left of a block, lowest bit first. */
struct block_bits {
    uint64_t low, high;
};

static uint32_t take(struct block_bits *bits, uint32_t count)
{
    const uint32_t value = (uint32_t)(bits->low & low_bits(count));
    if (count) {
        bits->low = bits->low >> count | bits->high << (64 - count);
        bits->high >>= count;
    }
    return value;
}

/* Reads an index for each texel, and turns it into the weight of the second endpoint in 64ths. */
static void take_weights(struct block_bits *bits, uint32_t width, struct partition partition,
                         int32_t weights[BLOCK_TEXELS])
{
    static const uint8_t by_width[][16] = {
        [2] = {0, 21, 43, 64},
        [3] = {0, 9, 18, 27, 37, 46, 55, 64},
        [4] = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
    };
    const uint32_t anchors = 1u | 1u << partition.anchors[0] | 1u << partition.anchors[1];
    for (uint32_t texel = 0; texel < BLOCK_TEXELS; texel++)
        weights[texel] = by_width[width][take(bits, width - (anchors >> texel & 1))];
}

static int32_t interpolate(int32_t first, int32_t second, int32_t weight)
{
    return ((64 - weight) * first + weight * second + 32) >> 6;
}

/* BC7 */

enum { ALPHA = 3, MOST_ENDPOINTS = 6 };

/* All but the first are numbers of bits. */
static const struct bc7_mode {
    uint8_t subsets, partition, rotation, index_choice;
    uint8_t color, alpha;
    uint8_t low_bit, shared_low_bit; /* for each endpoint, or for each subset */
    uint8_t index, second_index;
} bc7_modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void take_bc7_endpoints(struct block_bits *bits, const struct bc7_mode *mode,
                               int32_t endpoints[MOST_ENDPOINTS][4])
{
    const uint32_t count = 2u * mode->subsets, extra = mode->low_bit | mode->shared_low_bit;
    for (uint32_t channel = 0; channel < 4; channel++)
        for (uint32_t i = 0; i < count; i++)
            endpoints[i][channel] =
                (int32_t)take(bits, channel == ALPHA ? mode->alpha : mode->color);
    for (uint32_t i = 0, low_bit = 0; i < count; i++) {
        if (mode->low_bit || i % 2 == 0)
            low_bit = take(bits, extra);
        for (uint32_t channel = 0; channel < 4; channel++) {
            const uint32_t width = (channel == ALPHA ? mode->alpha : mode->color) + extra;
            const uint32_t top = ((uint32_t)endpoints[i][channel] << extra | low_bit)
                                 << (8 - width);
            endpoints[i][channel] =
                channel == ALPHA && !mode->alpha ? UINT8_MAX : (int32_t)(top | top >> width);
        }
    }
}

void bc7_decode(const void *block, uint8_t texels[BLOCK_TEXELS][4])
{
    struct block_bits bits;
    memcpy(&bits, block, sizeof bits);
    if (!(bits.low & 0xff)) { /* reserved */
        memset(texels, 0, BLOCK_TEXELS * sizeof *texels);
        return;
    }
    const uint32_t number = lowest_bit(bits.low);
    const struct bc7_mode *mode = &bc7_modes[number];
    take(&bits, number + 1);
    const struct partition partition = partition_of(mode->subsets, take(&bits, mode->partition));
    const uint32_t rotation = take(&bits, mode->rotation);
    const uint32_t color_index = take(&bits, mode->index_choice);
    const uint32_t alpha_index = mode->second_index ? 1 - color_index : 0;

    int32_t endpoints[MOST_ENDPOINTS][4] = {0}, weights[2][BLOCK_TEXELS] = {0};
    take_bc7_endpoints(&bits, mode, endpoints);
    take_weights(&bits, mode->index, partition, weights[0]);
    if (mode->second_index)
        take_weights(&bits, mode->second_index, partition, weights[1]);
    const uint32_t swapped = (rotation + ALPHA) % 4; /* with alpha */
    for (uint32_t texel = 0; texel < BLOCK_TEXELS; texel++) {
        const uint32_t first = 2 * bit_field(partition.subsets, 2 * texel, 2);
        for (uint32_t channel = 0; channel < 4; channel++)
            texels[texel][channel == ALPHA     ? swapped
                          : channel == swapped ? ALPHA
                                               : channel] =
                (uint8_t)interpolate(endpoints[first][channel], endpoints[first + 1][channel],
                                     weights[channel == ALPHA ? alpha_index : color_index][texel]);
    }
}

/* BC6H */

/* A channel and its endpoint. */
enum bc6h_value { NO_VALUE, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, VALUE_COUNT };

/* The next bits of a block are these bits of a value. They may count down. */
struct bc6h_field {
    uint8_t value, first, last;
};

/* clang-format off */
static const struct bc6h_mode {
    uint8_t subsets;       /* 0 for a reserved mode */
    uint8_t width;         /* of an endpoint */
    uint8_t delta_widths[3]; /* 0 unless the other endpoints are differences from the first */
    struct bc6h_field fields[24];
} bc6h_modes[32] = {
    [0] = {2, 10, {5, 5, 5},
        {{G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4},
         {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
         {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [1] = {2, 7, {6, 6, 6},
        {{G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 0, 6}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
         {G0, 0, 6}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6}, {B3, 3, 3}, {B3, 5, 5},
         {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3},
         {R2, 0, 5}, {R3, 0, 5}}},
    [2] = {2, 11, {5, 4, 4},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10}, {G2, 0, 3}, {G1, 0, 3},
         {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
         {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [3] = {1, 10, {0, 0, 0},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9}, {B1, 0, 9}}},
    [6] = {2, 11, {4, 5, 4},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {G3, 4, 4}, {G2, 0, 3},
         {G1, 0, 4}, {G0, 10, 10}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
         {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3}, {G2, 4, 4}, {B3, 3, 3}}},
    [7] = {1, 11, {9, 9, 9},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10}, {G1, 0, 8}, {G0, 10, 10},
         {B1, 0, 8}, {B0, 10, 10}}},
    [10] = {2, 11, {4, 4, 5},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {B2, 4, 4}, {G2, 0, 3},
         {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B0, 10, 10}, {B2, 0, 3},
         {R2, 0, 3}, {B3, 1, 1}, {B3, 2, 2}, {R3, 0, 3}, {B3, 4, 4}, {B3, 3, 3}}},
    [11] = {1, 12, {8, 8, 8},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10}, {G1, 0, 7}, {G0, 11, 10},
         {B1, 0, 7}, {B0, 11, 10}}},
    [14] = {2, 9, {5, 5, 5},
        {{R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8}, {B3, 4, 4}, {R1, 0, 4},
         {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
         {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [15] = {1, 16, {4, 4, 4},
        {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10}, {G1, 0, 3}, {G0, 15, 10},
         {B1, 0, 3}, {B0, 15, 10}}},
    [18] = {2, 8, {6, 5, 5},
        {{R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 7},
         {B3, 3, 3}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
         {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [22] = {2, 8, {5, 6, 5},
        {{R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 5}, {G2, 4, 4}, {B0, 0, 7},
         {G3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3},
         {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [26] = {2, 8, {5, 5, 6},
        {{R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5}, {G2, 4, 4}, {B0, 0, 7},
         {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0},
         {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [30] = {2, 6, {0, 0, 0},
        {{R0, 0, 5}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 5}, {G2, 5, 5},
         {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5},
         {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3},
         {R2, 0, 5}, {R3, 0, 5}}},
};
/* clang-format on */

static void take_bc6h_values(struct block_bits *bits, const struct bc6h_mode *mode,
                             uint32_t values[VALUE_COUNT])
{
    for (const struct bc6h_field *field = mode->fields; field->value; field++) {
        if (field->first <= field->last)
            values[field->value] |= take(bits, field->last - field->first + 1u) << field->first;
        else
            for (uint32_t bit = field->first + 1u; bit-- > field->last;)
                values[field->value] |= take(bits, 1) << bit;
    }
    for (uint32_t value = R1; mode->delta_widths[0] && value < VALUE_COUNT; value++) {
        const uint32_t channel = (value - R0) % 3;
        const uint32_t delta = (uint32_t)sign_extend(values[value], mode->delta_widths[channel]);
        values[value] = bit_field(values[R0 + channel] + delta, 0, mode->width);
    }
}

/* Spreads an endpoint over 16 bits. */
static int32_t unquantise(uint32_t stored, uint32_t width, bool is_signed)
{
    const int32_t value = is_signed ? (int32_t)sign_extend(stored, width) : (int32_t)stored;
    if (width == 16 || value == 0)
        return value;
    const int32_t size = MAX(value, -value);
    const int32_t spread = size >= (int32_t)low_bits(width - is_signed)
                               ? UINT16_MAX >> is_signed
                               : ((size << 15) + 0x4000) >> (width - 1);
    return value < 0 ? -spread : spread;
}

/* Scales the 16 bits to the finite halves. */
static uint16_t to_half(int32_t value, bool is_signed)
{
    return (uint16_t)(MAX(value, -value) * 31 >> (is_signed ? 5 : 6) | (value < 0 ? 0x8000 : 0));
}

void bc6h_decode(const void *block, bool is_signed, uint16_t texels[BLOCK_TEXELS][4])
{
    enum { HALF_ONE = 0x3c00 };
    struct block_bits bits;
    memcpy(&bits, block, sizeof bits);
    const struct bc6h_mode *mode = &bc6h_modes[take(&bits, bits.low & 2 ? 5 : 2)];
    int32_t endpoints[VALUE_COUNT] = {0}, weights[BLOCK_TEXELS] = {0};
    struct partition partition = {0};
    if (mode->subsets) {
        uint32_t values[VALUE_COUNT] = {0};
        take_bc6h_values(&bits, mode, values);
        for (uint32_t value = R0; value < VALUE_COUNT; value++)
            endpoints[value] = unquantise(values[value], mode->width, is_signed);
        partition = partition_of(mode->subsets, take(&bits, mode->subsets == 2 ? 5 : 0));
        take_weights(&bits, mode->subsets == 2 ? 3 : 4, partition, weights);
    }
    for (uint32_t texel = 0; texel < BLOCK_TEXELS; texel++) {
        const int32_t *first = &endpoints[bit_field(partition.subsets, 2 * texel, 2) ? R2 : R0];
        for (uint32_t channel = 0; channel < 3; channel++)
            texels[texel][channel] =
                to_half(interpolate(first[channel], first[3 + channel], weights[texel]), is_signed);
        texels[texel][ALPHA] = HALF_ONE;
    }
}
