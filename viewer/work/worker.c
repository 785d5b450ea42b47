/* The hand-over of orders and results between the window's thread and a job's. */
#include "viewer/work/worker.h"

#include <SDL_events.h>
#include <pthread.h>
#include <string.h>

#include "cli/output.h"

struct worker {
    enum job job;
    pthread_t thread;
    struct gcnsim_options *options;
    struct bench bench;   /* the job's thread alone uses this... */
    bool has_order, owes; /* ...and the window's these */

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    struct order order;
    bool is_waiting; /* that order has not been started */
    bool is_running, must_stop;
    struct result *result;
};

/* Called with the lock held. */
static void fill_order(struct worker *worker)
{
    const struct order order = worker->order;
    worker->is_waiting = false;
    worker->is_running = true;
    worker->bench.is_unwanted = false;
    worker->bench.percent = 0;
    pthread_mutex_unlock(&worker->lock);
    struct result *result = do_job(worker->job, &worker->bench, &order);
    pthread_mutex_lock(&worker->lock);
    worker->is_running = false;
    if (worker->bench.is_unwanted) {
        result_destroy(result);
        return;
    }
    worker->result = result;
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static void *work(void *context)
{
    struct worker *worker = context;
    pthread_mutex_lock(&worker->lock);
    while (!worker->must_stop) {
        if (worker->is_waiting)
            fill_order(worker);
        else
            pthread_cond_wait(&worker->changed, &worker->lock);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

struct worker *worker_start(enum job job, const char *path, const struct gcnsim_options *options)
{
    struct worker *worker = allocate_zeroed(1, sizeof *worker);
    worker->job = job;
    worker->options = gcnsim_options_copy(options, NULL);
    worker->bench = (struct bench){.path = path, .options = worker->options};
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    if (!worker->options || pthread_create(&worker->thread, NULL, work, worker) != 0)
        _Exit((int)print_failure(GCNSIM_BAD_INPUT, "cannot start a thread"));
    return worker;
}

bool worker_stop(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    const bool is_running = worker->is_running;
    worker->must_stop = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    if (is_running)
        return false;
    pthread_join(worker->thread, NULL);
    result_destroy(worker->result);
    gcnsim_scene_destroy(worker->bench.scene);
    gcnsim_options_destroy(worker->options);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
    return true;
}

void worker_cancel(struct worker *worker)
{
    if (!worker->owes)
        return;
    worker->has_order = worker->owes = false;
    pthread_mutex_lock(&worker->lock);
    worker->is_waiting = false;
    worker->bench.is_unwanted = true;
    result_destroy(worker->result);
    worker->result = NULL;
    pthread_mutex_unlock(&worker->lock);
}

uint32_t worker_percent(const struct worker *worker)
{
    return worker->bench.percent;
}

void worker_order(struct worker *worker, const struct order *order)
{
    if (worker->has_order && memcmp(&worker->order, order, sizeof *order) == 0)
        return;
    worker_cancel(worker);
    worker->has_order = worker->owes = true;
    pthread_mutex_lock(&worker->lock);
    worker->order = *order;
    worker->is_waiting = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

struct result *worker_take(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    struct result *result = worker->result;
    worker->result = NULL;
    pthread_mutex_unlock(&worker->lock);
    if (result)
        worker->owes = false;
    return result;
}

bool worker_owes(const struct worker *worker)
{
    return worker->owes;
}
