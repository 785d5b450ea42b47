/* A thread that does one kind of job, so that neither the window nor a click waits for a slow one.
 * Only the latest order counts. Each result wakes SDL's event loop. */
#ifndef GCNSIM_VIEWER_WORK_WORKER_H
#define GCNSIM_VIEWER_WORK_WORKER_H

#include "viewer/work/jobs.h"

struct worker;

/* The options are copied. */
struct worker *worker_start(enum job job, const char *path, const struct gcnsim_options *options);

/* A job cannot be interrupted: false if one is running, and then the worker is left to it. */
bool worker_stop(struct worker *worker);

/* Does nothing if the order is the same as the last. */
void worker_order(struct worker *worker, const struct order *order);

/* The last order's result, once; the caller then owns it. */
struct result *worker_take(struct worker *worker);

/* Whether that result has yet to be taken. */
bool worker_owes(const struct worker *worker);

#endif
