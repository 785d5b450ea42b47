/* What the parts of a file's name say of the shader in it. The Vulkan driver asks this too, so
 * nothing here may need glslang. */
#ifndef GCNSIM_COMPILER_SOURCE_FILE_NAME_H
#define GCNSIM_COMPILER_SOURCE_FILE_NAME_H

#include "compiler/source/source.h"

struct name_facts {
    uint32_t known_parts;
    enum source_language language;
    enum shader_stage stage;
    const char *unsupported_stage;
};

struct name_facts source_read_file_name(const char *path);

#endif
