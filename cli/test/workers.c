/* A process for each scene. It writes a line of JSON for each target to a temporary file, so
 * the results that it had before a crash or a timeout are kept. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/test/suite.h"

struct worker {
    pid_t process; /* 0 once it has ended */
    FILE *lines;
    json_t *results; /* null until then */
};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static json_t *optional_text(const char *text)
{
    return text ? json_text(text) : NULL;
}

static json_t *command_json(const char *command, const char *scene,
                            const struct gcnsim_options *options,
                            const struct gcnsim_golden_problem *problem)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    print_pixel_command(stream, command, scene, options, problem->x, problem->y);
    fclose(stream);
    json_t *string = optional_text(text);
    free(text);
    return string;
}

static json_t *problem_json(const char *scene, const struct gcnsim_options *options,
                            const struct gcnsim_golden_problem *problem)
{
    json_t *object = json_pack(
        "{so so* so* so* so*}", "message", json_text(problem->message), "cause",
        optional_text(problem->cause), "expected", optional_text(problem->expected), "actual",
        optional_text(problem->actual), "difference", optional_text(problem->difference));
    if (problem->actual)
        json_object_set_new(object, "size", json_pack("[ii]", problem->width, problem->height));
    if (problem->has_pixel) {
        json_object_set_new(object, "pixel", json_pack("[ii]", problem->x, problem->y));
        json_object_set_new(object, "commands",
                            json_pack("[oo]", command_json("explain", scene, options, problem),
                                      command_json("view", scene, options, problem)));
    }
    return object;
}

static json_t *new_result(const char *scene, const struct gcnsim_options *options,
                          enum gcnsim_status status, const char *outcome)
{
    return json_pack("{so ss si ss sf s[] s[] s[]}", "scene", json_text(scene), "target",
                     gcnsim_options_target(options), "status", status, "outcome", outcome,
                     "seconds", 0.0, "problems", "changes", "notes");
}

static json_t *error_result(const char *scene, const struct gcnsim_options *options,
                            const char *message)
{
    json_t *result = new_result(scene, options, GCNSIM_FAILED, "error");
    json_array_append_new(json_object_get(result, "problems"),
                          json_pack("{so}", "message", json_text(message)));
    return result;
}

static const char *outcome_of(const struct gcnsim_golden_result *result)
{
    switch (result->status) {
    case GCNSIM_OK:
        return result->is_skipped ? "skipped" : result->change_count ? "updated" : "passed";
    case GCNSIM_FAILED: return "failed";
    case GCNSIM_UNSUPPORTED: return "skipped";
    default: return "error";
    }
}

/* The scene's own path under the output folder, with no way out of it. The caller frees it. */
static char *picture_folder(const struct suite *suite, const char *scene)
{
    char *folder;
    if (asprintf(&folder, "%s/%s", suite->output_folder, scene + strspn(scene, "/")) < 0)
        return NULL;
    for (char *dots = folder + strlen(suite->output_folder); (dots = strstr(dots, "/../"));)
        dots[1] = dots[2] = '_';
    char *dot = strrchr(folder, '.');
    if (dot && dot > strrchr(folder, '/'))
        *dot = '-'; /* so that it can never be the scene itself */
    return folder;
}

static json_t *test_scene(const struct suite *suite, const char *scene,
                          const struct gcnsim_options *options)
{
    const double start = seconds_now();
    struct gcnsim_error error = {GCNSIM_BAD_INPUT, "out of memory"};
    char *folder = picture_folder(suite, scene);
    const struct gcnsim_golden_result *tested =
        folder ? gcnsim_golden_test(scene, options, suite->flags, folder, &error) : NULL;
    free(folder);
    if (!tested)
        return error_result(scene, options, error.message);

    json_t *result = new_result(scene, tested->options, tested->status, outcome_of(tested));
    json_object_set_new(result, "seconds", json_real(seconds_now() - start));
    for (uint32_t i = 0; i < tested->problem_count; i++)
        json_array_append_new(json_object_get(result, "problems"),
                              problem_json(scene, options, tested->problems[i]));
    for (uint32_t i = 0; i < tested->change_count; i++)
        json_array_append_new(json_object_get(result, "changes"), json_text(tested->changes[i]));
    for (uint32_t i = 0; i < tested->note_count; i++)
        json_array_append_new(json_object_get(result, "notes"), json_text(tested->notes[i]));
    gcnsim_golden_result_destroy(tested);
    return result;
}

static _Noreturn void work(const struct suite *suite, const char *scene, FILE *lines)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (size_t i = 0; i < suite->target_count; i++) {
        alarm(suite->timeout_seconds);
        json_t *result = test_scene(suite, scene, suite->targets[i]);
        json_dumpf(result, lines, JSON_COMPACT);
        fputc('\n', lines);
        fflush(lines);
        json_decref(result);
    }
    _exit(0);
}

/* Targets that the worker left no line for get `cause` as their problem. */
static void collect(const struct suite *suite, const char *scene, struct worker *worker,
                    const char *cause)
{
    worker->process = 0;
    worker->results = json_array();
    if (worker->lines)
        rewind(worker->lines);
    for (size_t i = 0; i < suite->target_count; i++) {
        json_t *result =
            worker->lines ? json_loadf(worker->lines, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        json_array_append_new(worker->results,
                              result ? result : error_result(scene, suite->targets[i], cause));
    }
    if (worker->lines)
        fclose(worker->lines);
}

static bool start_worker(const struct suite *suite, const char *scene, struct worker *worker)
{
    fflush(stdout);
    worker->lines = tmpfile();
    worker->process = worker->lines ? fork() : -1;
    if (worker->process == 0)
        work(suite, scene, worker->lines);
    if (worker->process > 0)
        return true;
    char cause[128];
    snprintf(cause, sizeof cause, "cannot start a process for it: %s", strerror(errno));
    collect(suite, scene, worker, cause);
    return false;
}

/* Waits for one of the workers from `first` to before `end`. */
static void wait_for_worker(const struct suite *suite, struct worker *workers, size_t first,
                            size_t end)
{
    for (;;) {
        int status = 0;
        const pid_t process = wait(&status);
        char cause[128] = "its process left no result";
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
            snprintf(cause, sizeof cause, "stopped after %u seconds; see --timeout",
                     suite->timeout_seconds);
        else if (WIFSIGNALED(status))
            snprintf(cause, sizeof cause, "its process died: %s", strsignal(WTERMSIG(status)));
        for (size_t i = first; i < end; i++) {
            if (workers[i].process == process) {
                collect(suite, suite->scenes[i], &workers[i], cause);
                return;
            }
        }
    }
}

json_t *run_suite(const struct suite *suite, void (*announce)(json_t *result))
{
    struct worker *workers = calloc(suite->scene_count + 1, sizeof *workers);
    if (!workers)
        return NULL;
    signal(SIGCHLD, SIG_DFL); /* if it was ignored, there would be nobody to wait for */
    json_t *results = json_array();
    for (size_t started = 0, announced = 0, running = 0; announced < suite->scene_count;) {
        if (workers[announced].results) {
            json_t *own = workers[announced++].results;
            for (size_t i = 0; i < json_array_size(own); i++)
                announce(json_array_get(own, i));
            json_array_extend(results, own);
            json_decref(own);
        } else if (started < suite->scene_count && running < suite->jobs) {
            running += start_worker(suite, suite->scenes[started], &workers[started]);
            started++;
        } else {
            wait_for_worker(suite, workers, announced, started);
            running--;
        }
    }
    free(workers);
    return results;
}
