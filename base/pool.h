/* A fixed set of threads that share out numbered tasks. */
#ifndef GCNSIM_BASE_POOL_H
#define GCNSIM_BASE_POOL_H

#include <stdint.h>

enum { POOL_MAX_WORKERS = 256 };

struct pool;

/* `worker` is below pool_workers(), and no two running tasks have the same one. A task must not
 * throw through a diag that belongs to another thread. */
typedef void pool_task(void *context, uint32_t task, uint32_t worker);

/* 0 asks for a worker per processor. The caller counts as worker 0. Null if out of memory. */
struct pool *pool_create(uint32_t workers);
void pool_destroy(struct pool *pool);

uint32_t pool_workers(const struct pool *pool);

/* Has the other workers start on tasks 0 to count - 1, in no fixed order. pool_finish() must
 * follow. */
void pool_start(struct pool *pool, uint32_t count, pool_task *task, void *context);

/* Joins in, and returns when all have ended. */
void pool_finish(struct pool *pool);

#endif
