#include "debugger/live/reporter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/host_state.h"

static int connect_to_listener(void)
{
    const char *name = getenv(GCNSIM_LISTENER_VARIABLE);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!name || strlen(name) >= sizeof address.sun_path - 1)
        return -1;
    const char *end = stpcpy(address.sun_path + 1, name);
    const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (listener < 0 || connect(listener, (const struct sockaddr *)&address,
                                (socklen_t)(end - (const char *)&address)) == 0)
        return listener;
    close(listener);
    return -1;
}

void reporter_open(struct reporter *reporter)
{
    *reporter = (struct reporter){.listener = connect_to_listener(),
                                  .arena.diag = &reporter->diag,
                                  .said.arena = &reporter->arena};
    pthread_mutex_init(&reporter->lock, NULL);
}

void reporter_close(struct reporter *reporter)
{
    if (reporter->listener >= 0)
        close(reporter->listener);
    pthread_mutex_destroy(&reporter->lock);
    arena_release(&reporter->arena);
}

void reporter_send(struct reporter *reporter, struct gcnsim_message message, const char *text)
{
    struct iovec parts[] = {{&message, sizeof message},
                            {(void *)text, strnlen(text, GCNSIM_MESSAGE_TEXT_LIMIT)}};
    const struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
    ssize_t sent;
    do
        sent = sendmsg(reporter->listener, &packet, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    if (sent < 0)
        dprintf(STDERR_FILENO, "%s", text);
}

struct saying {
    struct reporter *reporter;
    uint64_t name[2]; /* its kind and its key */
};

bool reporter_has_said(struct reporter *reporter, enum gcnsim_message_kind kind, uint64_t key)
{
    const uint64_t name[] = {kind, key};
    pthread_mutex_lock(&reporter->lock);
    const bool has_said = map_find(&reporter->said, name, sizeof name) != NULL;
    pthread_mutex_unlock(&reporter->lock);
    return has_said;
}

static void remember(void *context)
{
    const struct saying *saying = context;
    *map_slot(&saying->reporter->said, saying->name, sizeof saying->name) = saying->reporter;
}

/* With no memory to keep a record in, it repeats itself rather than stay silent. */
static void say_once(struct reporter *reporter, struct gcnsim_message message, const char *text)
{
    struct saying saying = {reporter, {message.kind, message.key}};
    pthread_mutex_lock(&reporter->lock);
    if (!map_find(&reporter->said, saying.name, sizeof saying.name)) {
        diag_guard(&reporter->diag, remember, &saying);
        diag_clear(&reporter->diag);
        reporter_send(reporter, message, text);
    }
    pthread_mutex_unlock(&reporter->lock);
}

void reporter_say(struct reporter *reporter, enum gcnsim_message_kind kind, uint64_t key,
                  const char *text)
{
    say_once(reporter, (struct gcnsim_message){kind, GCNSIM_OK, key}, text);
}

void reporter_fail(struct reporter *reporter, const struct diag *failure)
{
    char text[sizeof "gcnsim: \n" + DIAG_MESSAGE_SIZE];
    snprintf(text, sizeof text, "gcnsim: %s\n", failure->message);
    say_once(reporter,
             (struct gcnsim_message){GCNSIM_MESSAGE_FAILURE, (enum gcnsim_status)failure->status,
                                     hash_bytes(text, strlen(text))},
             text);
}

struct guarded {
    struct arena arena;
    void (*work)(struct arena *arena, void *context);
    void *context;
};

static void do_work(void *context)
{
    struct guarded *guarded = context;
    guarded->work(&guarded->arena, guarded->context);
}

void reporter_guard(struct reporter *reporter, void (*work)(struct arena *arena, void *context),
                    void *context)
{
    struct diag diag = {0};
    struct guarded guarded = {{.diag = &diag}, work, context};
    if (!host_state_guard(&diag, do_work, &guarded))
        reporter_fail(reporter, &diag);
    arena_release(&guarded.arena);
}
