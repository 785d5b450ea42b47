/* SPIRV-Tools's C interface. Its header defines a constant, which in C would clash wherever two
 * files include it. */
#ifndef GCNSIM_COMPILER_SOURCE_SPIRV_TOOLS_H
#define GCNSIM_COMPILER_SOURCE_SPIRV_TOOLS_H

#define kDefaultMaxIdBound __attribute__((weak)) spirv_tools_max_id_bound
#include <spirv-tools/libspirv.h>
#undef kDefaultMaxIdBound

#endif
