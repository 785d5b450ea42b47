/* Private to isa/: the numbers of the AMDGPU ELF format, from LLVM's AMDGPUUsage. */
#ifndef GCNSIM_ISA_FILES_AMDGPU_ELF_H
#define GCNSIM_ISA_FILES_AMDGPU_ELF_H

#include <stdint.h>

enum {
    OSABI_HSA = 64,
    OSABI_PAL = 65,
    NOTE_PAL_REGISTER_PAIRS = 12, /* owned by "AMD" */
    NOTE_PAL_METADATA = 32,       /* owned by "AMDGPU" */
    NOTE_GCNSIM = 1,
    FIRST_PAL_PSEUDO_REGISTER = 0x10000000, /* among register pairs: hashes and statistics */
    RELOCATION_ABS32_LO = 1,
    RELOCATION_ABS32_HI = 2,
    RELOCATION_REL32_LO = 10,
    RELOCATION_REL32_HI = 11,
    SHADER_ALIGNMENT = 256,
};

#define GCNSIM_NOTE_OWNER "gcnsim"
#define HSA_REFUSAL "HSA kernels are not supported; compile for amdgcn--amdpal"

static inline const char *pal_stage_key(uint32_t stage)
{
    static const char *const keys[] = {".vs", ".ps", ".cs"};
    return keys[stage];
}

#endif
