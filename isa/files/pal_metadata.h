/* What PAL's metadata and LLVM's register pairs say about a shader. Every key is obeyed, known to
 * change no result, or noted in the draft as a reason to refuse it. */
#ifndef GCNSIM_ISA_FILES_PAL_METADATA_H
#define GCNSIM_ISA_FILES_PAL_METADATA_H

#include "isa/files/description.h"
#include "isa/files/metadata.h"

/* Gives the draft the hardware stage whose entry point is `symbol`, if there is one. */
void pal_metadata_find_stage(struct shader_draft *draft, const struct metadata *root,
                             const char *symbol);

/* Takes versions 2 and 3, once the draft's stage is known. Throws if a value is of a wrong type. */
void pal_metadata_apply(struct arena *arena, struct shader_draft *draft,
                        const struct metadata *root);

/* One pair of version 1, in which the keys after the registers' are for all else. */
void pal_pair_apply(struct arena *arena, struct shader_draft *draft, uint32_t key, uint32_t value);

/* One pair of the section .AMDGPU.config, which LLVM writes for targets other than PAL. */
void llvm_config_apply(struct arena *arena, struct shader_draft *draft, uint32_t address,
                       uint32_t value);

#endif
