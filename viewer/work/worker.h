/* A thread that does one kind of job, so that neither the window nor a click waits for a slow one.
 * Only the latest order counts. Each result wakes SDL's event loop. */
#ifndef GCNSIM_VIEWER_WORK_WORKER_H
#define GCNSIM_VIEWER_WORK_WORKER_H

#include "viewer/work/jobs.h"

struct worker;

/* The options are copied. */
struct worker *worker_start(enum job job, const char *path, const struct gcnsim_options *options);

/* False if a job is running, and then the worker is left to it. */
bool worker_stop(struct worker *worker);

/* Cancels the last order, unless this is the same. */
void worker_order(struct worker *worker, const struct order *order);

/* A running job ends within a few commands, and its result is dropped. */
void worker_cancel(struct worker *worker);

/* How far the run under way has come. */
uint32_t worker_percent(const struct worker *worker);

/* The last order's result, once; the caller then owns it. */
struct result *worker_take(struct worker *worker);

/* Whether that result has yet to be taken. */
bool worker_owes(const struct worker *worker);

#endif
