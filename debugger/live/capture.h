/* Saves the frame that --capture asks for. Its calls come from the queue's thread. */
#ifndef GCNSIM_DEBUGGER_LIVE_CAPTURE_H
#define GCNSIM_DEBUGGER_LIVE_CAPTURE_H

#include "debugger/live/host.h"

/* Starts with its first two members set, and does not move. */
struct live_capture {
    struct icd_host *host;
    struct device *device;
    struct recorder *recorder; /* null outside the frame */
    bool has_drawn, is_over;
    struct live_capture *next;
};

/* Submits the commands, and records them if they are part of the frame. A frame in which the GPU
 * stops is saved up to there. */
bool live_capture_submit(struct live_capture *capture, uint64_t frame, struct diag *diag,
                         struct command_list list, struct observers observers);

void live_capture_present(struct live_capture *capture, uint64_t frame, const struct image *image);

/* A program that never presents has a single frame, which is saved now. */
void live_capture_close(struct live_capture *capture);

#endif
