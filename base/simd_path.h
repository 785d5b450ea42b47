/* The vector paths. A file named *_simd.c is compiled once for each, and all give the same bits.
 * Its external names go through SIMD_NAME, and callers pick among them with SIMD_SELECT. */
#ifndef GCNSIM_BASE_SIMD_PATH_H
#define GCNSIM_BASE_SIMD_PATH_H

enum simd_path { SIMD_PATH_PORTABLE, SIMD_PATH_AVX2 };

#ifdef SIMD_AVX2
#define SIMD_NAME(name) name##_avx2
#else
#define SIMD_NAME(name) name##_portable
#endif

/* Declares both builds of a function or object: SIMD_DECLARE(void, shade, (int x)); */
#define SIMD_DECLARE(type, name, parameters) \
    extern type name##_portable parameters;  \
    extern type name##_avx2 parameters

#ifdef __x86_64__
#define SIMD_SELECT(path, name) ((path) == SIMD_PATH_AVX2 ? name##_avx2 : name##_portable)
#else
#define SIMD_SELECT(path, name) ((void)(path), name##_portable)
#endif

static inline enum simd_path fastest_simd_path(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return SIMD_PATH_AVX2;
#endif
    return SIMD_PATH_PORTABLE;
}

#endif
