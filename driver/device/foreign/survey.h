/* What a shader's machine code shows of how it expects to be launched. The code is read once from
 * top to bottom, ignoring branches, which suits what compilers emit. */
#ifndef GCNSIM_DRIVER_DEVICE_FOREIGN_SURVEY_H
#define GCNSIM_DRIVER_DEVICE_FOREIGN_SURVEY_H

#include "isa/encoding/instruction.h"
#include "isa/state/registers.h"

/* A descriptor that the code loads through a launch SGPR. */
struct descriptor_use {
    uint32_t pointer, offset;
    bool offset_varies;
    enum descriptor_kind kind;
    bool indexed; /* a buffer, as vertex buffers are */
};

/* Masks of launch registers have a bit for each of the first 64. */
struct code_survey {
    uint32_t sgprs, vgprs; /* one more than the highest named */
    uint64_t read_sgprs, pointer_sgprs, address_high_sgprs, descriptor_sgprs;
    uint32_t primitive_mask_sgpr, workgroup_info_sgpr; /* or NO_SGPR */
    uint64_t read_vgprs, barycentric_vgprs;            /* the latter has each pair's first */
    uint64_t inverted_vgprs, zero_tested_vgprs, sign_tested_vgprs;
    ARRAY(struct descriptor_use) descriptors; /* in order of pointer and offset, without repeats */

    uint8_t attribute_channels[MAX_PARAMETERS], parameter_channels[MAX_PARAMETERS];
    uint32_t interpolated_attributes, per_vertex_attributes;
    uint8_t pixel_channels[GCN_EXP_MRTZ + 1]; /* by export target */
    uint32_t compressed_targets;
    uint32_t positions;
    bool exports, may_kill, packs_normalised;

    bool writes_memory, uses_lds, uses_flat_scratch;
    bool is_wave32, is_primitive_shader;
};

struct code_survey survey_code(struct arena *arena, const struct gcn_shader *shader);

#endif
