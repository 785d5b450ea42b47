/* Private to isa/: the numbers of the AMDGPU ELF format, from LLVM's AMDGPUUsage. */
#ifndef GCNSIM_ISA_FILES_AMDGPU_ELF_H
#define GCNSIM_ISA_FILES_AMDGPU_ELF_H

#include "isa/target.h"

enum {
    OSABI_HSA = 64,
    OSABI_PAL = 65,
    NOTE_PAL_REGISTER_PAIRS = 12, /* owned by "AMD" */
    NOTE_PAL_METADATA = 32,       /* owned by "AMDGPU" */
    NOTE_GCNSIM = 1,
    RELOCATION_REL32_LO = 10,
    RELOCATION_REL32_HI = 11,
    SHADER_ALIGNMENT = 256,
};

#define GCNSIM_NOTE_OWNER "gcnsim"

/* The low byte of e_flags. */
static inline uint32_t elf_machine_of(enum gcn_generation generation)
{
    static const uint8_t machines[GCN_GENERATION_COUNT] = {0x2a, 0x2c, 0x33, 0x36};
    return machines[generation];
}

static inline const char *pal_stage_key(uint32_t stage)
{
    static const char *const keys[] = {".vs", ".ps", ".cs"};
    return keys[stage];
}

#endif
