/* What a shader's machine code shows of how it expects to be launched. It is read along its
 * branches, so the order of its blocks does not matter. */
#ifndef GCNSIM_DRIVER_DEVICE_FOREIGN_SURVEY_H
#define GCNSIM_DRIVER_DEVICE_FOREIGN_SURVEY_H

#include "isa/encoding/instruction.h"
#include "isa/state/descriptors.h"
#include "isa/state/registers.h"

/* A descriptor that the code loads through a launch SGPR. */
struct descriptor_use {
    uint32_t pointer, offset;
    bool offset_varies;
    enum descriptor_kind kind;
    bool indexed; /* a buffer, as vertex buffers are */
};

/* A scalar load through a launch SGPR, whatever becomes of the result. */
struct table_load {
    uint32_t pointer, offset, dwords;
    bool offset_varies;
};

/* An indexed load that brings its own format, through the descriptor at that place in a table. */
struct vertex_fetch {
    uint32_t pointer, descriptor;
    uint32_t offset, channels;
    struct texel_format format; /* zero for plain dwords */
};

/* Masks of launch registers have a bit for each of the first 64. */
struct code_survey {
    uint32_t sgprs, vgprs; /* one more than the highest named */
    uint64_t read_sgprs, pointer_sgprs, address_high_sgprs, descriptor_sgprs;
    uint32_t primitive_mask_sgpr, workgroup_info_sgpr; /* or NO_SGPR */
    uint64_t read_vgprs, barycentric_vgprs;            /* the latter has each pair's first */
    uint64_t maybe_read_vgprs;                         /* even if some path has written them */
    uint64_t inverted_vgprs, zero_tested_vgprs, sign_tested_vgprs;
    ARRAY(struct descriptor_use) descriptors; /* in order of pointer and offset, without repeats */
    ARRAY(struct table_load) loads;
    ARRAY(struct vertex_fetch) fetches;

    uint8_t attribute_channels[MAX_PARAMETERS], parameter_channels[MAX_PARAMETERS];
    uint32_t interpolated_attributes, per_vertex_attributes;
    uint32_t low_half_attributes, high_half_attributes; /* interpolated as 16-bit floats */
    uint8_t pixel_channels[GCN_EXP_MRTZ + 1];           /* by export target */
    uint32_t compressed_targets;
    uint32_t positions;
    bool exports, may_kill, packs_normalised;

    bool writes_memory, uses_lds, uses_flat_scratch;
    uint32_t highest_store_offset; /* in an instruction that may store to scratch memory */
    bool is_primitive_shader;
};

struct code_survey survey_code(struct arena *arena, const struct gcn_shader *shader);

/* Restores the order of the descriptors, after more were added. */
void survey_sort_descriptors(struct code_survey *survey);

#endif
