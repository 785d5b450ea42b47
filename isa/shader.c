#include "isa/shader.h"

const char *const shader_stage_names[STAGE_COUNT] = {"vertex", "fragment", "compute"};
