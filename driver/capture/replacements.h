/* The shaders that a user puts in place of a frame's own, with --shader and --abi. */
#ifndef GCNSIM_DRIVER_CAPTURE_REPLACEMENTS_H
#define GCNSIM_DRIVER_CAPTURE_REPLACEMENTS_H

#include "base/map.h"
#include "driver/device/objects.h"

struct named_value {
    const char *name, *value;
};

struct source_options {
    const char *spirv_env;                  /* for shaders with no TARGET_ENV; may be null */
    ARRAY(struct named_value) replacements; /* a shader's name, and a file */
    ARRAY(struct named_value) abis; /* a shader's name, and a preset, a file or a statement */
};

typedef ARRAY(struct shader *) shader_list;

struct replacements {
    struct map by_name;
};

/* Reads their files. Throws, naming `path`, if an option names none of the shaders. */
struct replacements replacements_read(struct arena *arena, const char *path, shader_list shaders,
                                      const struct source_options *options);

/* Null if the shader of that name stays. */
const struct shader *replacement_for(const struct replacements *replacements, const char *name);

#endif
