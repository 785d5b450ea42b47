#include "debugger/live/capture.h"

#include "base/map.h"
#include "driver/capture/recorder.h"

/* Many programs exit without destroying their device, so the driver must be able to find the
 * recordings then. The lock also covers every use of a recorder. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct live_capture *recording;

static bool is_wanted(const struct live_capture *capture, uint64_t frame)
{
    const struct program_options *options = &capture->host->options.program;
    return options->capture_path && !capture->is_over && frame == MAX(options->last_frame, 1);
}

static void stop(struct live_capture *capture)
{
    struct live_capture **link = &recording;
    while (*link && *link != capture)
        link = &(*link)->next;
    if (*link)
        *link = capture->next;
    recorder_destroy(capture->recorder);
    capture->recorder = NULL;
    capture->is_over = true;
}

static bool start(struct live_capture *capture, struct diag *diag)
{
    if (capture->recorder)
        return true;
    capture->recorder = recorder_create(capture->device);
    if (!capture->recorder)
        return diag_fail(diag, STATUS_BAD_INPUT, "out of memory for a capture");
    capture->next = recording;
    recording = capture;
    return true;
}

static void save(struct live_capture *capture, const struct image *presented)
{
    struct icd_host *host = capture->host;
    struct diag diag = {0};
    if (start(capture, &diag) &&
        recorder_write(capture->recorder, &diag, host->options.program.capture_path, presented))
        reporter_say(&host->reporter, GCNSIM_MESSAGE_CAPTURED, 0, "");
    else
        reporter_fail(&host->reporter, &diag);
    stop(capture);
}

bool live_capture_submit(struct live_capture *capture, uint64_t frame, struct diag *diag,
                         struct command_list list, struct observers observers)
{
    if (!is_wanted(capture, frame))
        return device_submit(capture->device, diag, list, observers);
    pthread_mutex_lock(&lock);
    struct diag failure = {0};
    if (!capture->is_over &&
        !(start(capture, &failure) && recorder_before_submit(capture->recorder, &failure, list))) {
        reporter_fail(&capture->host->reporter, &failure);
        stop(capture);
    }
    for (uint32_t i = 0; i < list.count; i++)
        capture->has_drawn |= command_runs_shaders(list.commands[i]);
    const bool has_run = device_submit(capture->device, diag, list, observers);
    if (capture->recorder)
        recorder_after_submit(capture->recorder);
    if (capture->recorder && !has_run)
        save(capture, NULL);
    pthread_mutex_unlock(&lock);
    return has_run;
}

void live_capture_present(struct live_capture *capture, uint64_t frame, const struct image *image)
{
    pthread_mutex_lock(&lock);
    if (is_wanted(capture, frame))
        save(capture, image);
    pthread_mutex_unlock(&lock);
}

/* A program that presents on another thread may exit before its last frame is presented. */
static void end_unpresented(struct live_capture *capture)
{
    static const char remark[] = "The program ended before it presented the frame; the capture "
                                 "holds what it had submitted.\n";
    if (capture->recorder && capture->has_drawn) {
        if (capture->host->options.program.last_frame > 1)
            reporter_say(&capture->host->reporter, GCNSIM_MESSAGE_REMARK,
                         hash_bytes(remark, sizeof remark), remark);
        save(capture, NULL);
    }
    stop(capture);
}

void live_capture_close(struct live_capture *capture)
{
    pthread_mutex_lock(&lock);
    end_unpresented(capture);
    pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void save_at_exit(void)
{
    pthread_mutex_lock(&lock);
    while (recording)
        end_unpresented(recording);
    pthread_mutex_unlock(&lock);
}
