/* Runs a few instructions in a wave of their own. */
#ifndef GCNSIM_TESTS_SUPPORT_ONE_WAVE_H
#define GCNSIM_TESTS_SUPPORT_ONE_WAVE_H

#include "sim/wave/wave.h"
#include "tests/support/test.h"

enum { ONE_WAVE_LDS_BYTES = 4096, ONE_WAVE_LIMIT = 10000, ONE_WAVE_ADDRESS = 0x10000 };

/* MODE as drivers set it: 32-bit denormals flushed, others kept, DX10_CLAMP. */
enum { DRIVER_MODE = 0x1c0 };

/* All must give the same bits. On a host without AVX2, all are portable. */
enum wave_engine {
    STEPPED_PORTABLE,
    RUN_INTERPRETED,
    RUN_TRANSLATED,
    STEPPED_TRANSLATED,
    RUN_JOINED_PORTABLE,
    WAVE_ENGINE_COUNT
};

struct one_wave {
    struct wave wave;
    struct wave_program *program;
    enum wave_engine engine;
    uint8_t lds[ONE_WAVE_LDS_BYTES];
};

/* The assembly is followed by s_endpgm. */
struct gcn_shader *one_wave_assemble(struct arena *arena, const char *target, const char *assembly);

/* Starts the wave, with empty memory and zeroed LDS. */
struct one_wave *one_wave_create(struct arena *arena);
void one_wave_start(struct arena *arena, struct one_wave *one, struct gcn_shader *shader,
                    uint32_t mode, enum wave_engine engine);

/* Runs it through any barriers, and releases the program. */
enum wave_status one_wave_finish(struct one_wave *one);

#endif
