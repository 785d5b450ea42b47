/* The decoders of BC6H and BC7, for block_decode(). */
#ifndef GCNSIM_ISA_STATE_BPTC_H
#define GCNSIM_ISA_STATE_BPTC_H

#include "isa/state/blocks.h"

void bc6h_decode(const void *block, bool is_signed, uint16_t texels[BLOCK_TEXELS][4]);
void bc7_decode(const void *block, uint8_t texels[BLOCK_TEXELS][4]);

#endif
