/* GENERATE_MIPMAPS runs on the host, so that every engine samples the same texels. */
#ifndef GCNSIM_DRIVER_AMBER_MIPMAPS_H
#define GCNSIM_DRIVER_AMBER_MIPMAPS_H

#include "driver/amber/scene.h"

/* Makes each level after the first the box-filtered half of the one before. */
void generate_mipmaps(const struct scene_buffer *image, uint8_t *bytes);

#endif
