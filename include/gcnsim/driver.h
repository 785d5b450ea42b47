/* Runs another program on the Vulkan driver, and receives the driver's findings. `gcnsim exec` is
 * built on these calls. */
#ifndef GCNSIM_DRIVER_H
#define GCNSIM_DRIVER_H

#include "gcnsim/options.h"

/* The environment variable from which the driver takes its options, written as in a shell. */
#define GCNSIM_OPTIONS_VARIABLE "GCNSIM_OPTIONS"

/* Returns the value of that variable for these options, with absolute paths. Release it with
 * gcnsim_free(). The driver cannot compile GLSL or HLSL, so replacement shaders are compiled into
 * `folder`, which must exist as long as the program runs. `folder` may be null if no shader is
 * replaced. */
GCNSIM_API char *gcnsim_driver_options(const struct gcnsim_options *options, const char *folder,
                                       struct gcnsim_error *error);

/* If this variable is set, it names an abstract Unix socket of type SOCK_SEQPACKET. Each Vulkan
 * instance connects to it, and sends it what it would otherwise print on standard error. */
#define GCNSIM_LISTENER_VARIABLE "GCNSIM_LISTENER"

enum gcnsim_message_kind {
    /* These have a text, which ends with a newline. Messages with the same key are duplicates. */
    GCNSIM_MESSAGE_FINDING,
    GCNSIM_MESSAGE_NOTE,
    GCNSIM_MESSAGE_SHADER,  /* a line of --list-shaders */
    GCNSIM_MESSAGE_REMARK,  /* such as what was inferred about machine code */
    GCNSIM_MESSAGE_FAILURE, /* such as a failed pipeline or a lost device, with its status */

    GCNSIM_MESSAGE_FRAME, /* a line of --list-frames; it has no key */

    /* These have no text. */
    GCNSIM_MESSAGE_DEVICE,     /* the program has created a device */
    GCNSIM_MESSAGE_DRAW,       /* it has drawn or dispatched */
    GCNSIM_MESSAGE_LAST_FRAME, /* it has presented the last frame of --frames */
    GCNSIM_MESSAGE_REPLACED,   /* the --shader whose index is the key has been used */
    GCNSIM_MESSAGE_SAVED,      /* the --png whose index is the key has been carried out */
    GCNSIM_MESSAGE_CAPTURED,   /* the file of --capture has been written */
    GCNSIM_MESSAGE_COMPILED,   /* the --compiler whose index is the key has found its shader */
};

enum { GCNSIM_MESSAGE_TEXT_LIMIT = 65536 };

/* One packet is this, followed by the text. */
struct gcnsim_message {
    enum gcnsim_message_kind kind;
    enum gcnsim_status status;
    uint64_t key;
};

#endif
