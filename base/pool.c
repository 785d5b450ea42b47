#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/host_state.h"

/* The gap between two sets of tasks is mostly shorter than it takes to fall asleep and wake. */
enum { LOOKS_BEFORE_SLEEP = 1000 };

/* Each has a run of the tasks to itself until another runs out. Neighbouring tasks tend to share
 * memory, which then stays in one processor's cache. */
struct worker {
    _Alignas(64) atomic_uint_fast64_t next_task;
    uint64_t end_task;
    struct pool *pool;
    pthread_t thread;
    uint32_t index;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_ended;
    /* All change under the lock; the atomic ones may be looked at without it. */
    _Atomic uint64_t batch; /* counts the sets of tasks, so that a worker joins each at most once */
    _Atomic uint32_t busy;
    atomic_bool stopping;
    bool open;

    pool_task *task;
    void *context;

    uint32_t worker_count;
    struct worker workers[POOL_MAX_WORKERS];
};

static void take_tasks(struct pool *pool, uint32_t worker)
{
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        struct worker *owner = &pool->workers[(worker + i) % pool->worker_count];
        for (uint64_t task; (task = atomic_fetch_add(&owner->next_task, 1)) < owner->end_task;)
            pool->task(pool->context, (uint32_t)task, worker);
    }
}

static void *serve(void *argument)
{
    const struct worker *worker = argument;
    struct pool *pool = worker->pool;
    uint64_t served = 0;
    const struct host_state inherited = host_state_enter();
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || pool->batch == served) {
            pthread_cond_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        served = pool->batch;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool, worker->index);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->work_ended);
        pthread_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < LOOKS_BEFORE_SLEEP && pool->batch == served && !pool->stopping;
             i++)
            sched_yield();
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    host_state_leave(&inherited);
    return NULL;
}

static uint32_t usable_processors(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

struct pool *pool_create(uint32_t workers)
{
    struct pool *pool = aligned_alloc(_Alignof(struct pool), sizeof *pool);
    if (!pool)
        return NULL;
    memset(pool, 0, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_ended, NULL);

    const uint32_t wanted = workers ? workers : usable_processors();
    /* Results do not depend on the number of workers, so fewer than wanted will do. */
    for (pool->worker_count = 1; pool->worker_count < MIN(wanted, POOL_MAX_WORKERS);) {
        struct worker *worker = &pool->workers[pool->worker_count];
        *worker = (struct worker){.pool = pool, .index = pool->worker_count};
        if (pthread_create(&worker->thread, NULL, serve, worker) != 0)
            break;
        pool->worker_count++;
    }
    return pool;
}

void pool_destroy(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 1; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_ended);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

uint32_t pool_workers(const struct pool *pool)
{
    return pool->worker_count;
}

void pool_start(struct pool *pool, uint32_t count, pool_task *task, void *context)
{
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        atomic_store(&pool->workers[i].next_task, (uint64_t)count * i / pool->worker_count);
        pool->workers[i].end_task = (uint64_t)count * (i + 1) / pool->worker_count;
    }
    if (count > 1) {
        pool->batch++;
        pool->open = true;
        pthread_cond_broadcast(&pool->work_posted);
    }
    pthread_mutex_unlock(&pool->lock);
}

void pool_finish(struct pool *pool)
{
    take_tasks(pool, 0);
    for (uint32_t i = 0; i < LOOKS_BEFORE_SLEEP && pool->busy; i++)
        sched_yield();

    /* Workers that have not woken yet are not waited for. */
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy)
        pthread_cond_wait(&pool->work_ended, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
