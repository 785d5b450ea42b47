#include "cli/exec/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/output.h"

/* How long a program that has shown its last frame may take to end when it is asked to. */
enum { GRACE_SECONDS = 2 };

enum { WATCH_SIGNALS, WATCH_LISTENER, FIRST_CONNECTION };

struct supervisor {
    message_handler *handler;
    void *context;

    struct pollfd *watches;
    size_t watch_count;

    pid_t program; /* 0 once it has ended */
    struct program_end end;
    int parting_signal; /* for the processes that outlive it; 0 for none */
    bool has_last_frame;
};

static bool add_watch(struct supervisor *supervisor, int file)
{
    struct pollfd *watches =
        file < 0 ? NULL
                 : reallocarray(supervisor->watches, supervisor->watch_count + 1, sizeof *watches);
    if (!watches)
        return false;
    watches[supervisor->watch_count++] = (struct pollfd){.fd = file, .events = POLLIN};
    supervisor->watches = watches;
    return true;
}

static int open_signals(sigset_t *before)
{
    static const int numbers[] = {SIGCHLD, SIGALRM, SIGHUP,  SIGINT,
                                  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&set, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, before);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

/* The kernel chooses the name, and takes it back when this process ends. */
static int open_listener(void)
{
    const int file = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (file < 0 || bind(file, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(file, SOMAXCONN) != 0 ||
        getsockname(file, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)
        return -1;
    setenv(GCNSIM_LISTENER_VARIABLE, address.sun_path + 1, true);
    return file;
}

/* The child tells of a failed exec through a pipe that a successful one closes. */
static bool start_program(struct supervisor *supervisor, char *const *arguments,
                          const sigset_t *signal_mask)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    fflush(NULL);
    supervisor->program = fork();
    if (supervisor->program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, signal_mask, NULL);
        execvp(arguments[0], arguments);
        _exit(write(ends[1], &errno, sizeof errno) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int error = errno;
    close(ends[1]);
    const bool has_started = supervisor->program > 0 && read(ends[0], &error, sizeof error) == 0;
    close(ends[0]);
    errno = error;
    return has_started;
}

static struct ucred peer_of(int connection)
{
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

static void signal_peer(int connection, int number)
{
    const pid_t process = peer_of(connection).pid;
    if (process > 0)
        kill(process, number);
}

/* To the program; once that is gone, to the processes that still have the driver open. */
static void send_signal(const struct supervisor *supervisor, int number)
{
    if (supervisor->program) {
        kill(supervisor->program, number);
        return;
    }
    for (size_t i = FIRST_CONNECTION; i < supervisor->watch_count; i++)
        signal_peer(supervisor->watches[i].fd, number);
}

static void end_by_signal(struct supervisor *supervisor, int number)
{
    supervisor->parting_signal = number;
    send_signal(supervisor, number);
}

static void reap_program(struct supervisor *supervisor)
{
    int status;
    if (!supervisor->program || waitpid(supervisor->program, &status, WNOHANG) <= 0)
        return;
    supervisor->program = 0;
    supervisor->end = WIFSIGNALED(status)
                          ? (struct program_end){128 + WTERMSIG(status), WTERMSIG(status)}
                          : (struct program_end){WEXITSTATUS(status), 0};
    if (supervisor->parting_signal)
        send_signal(supervisor, supervisor->parting_signal);
}

static void take_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo info;
    if (read(supervisor->watches[WATCH_SIGNALS].fd, &info, sizeof info) != sizeof info)
        return;
    const int number = (int)info.ssi_signo;
    /* The terminal sends a key's signal to the program as well. */
    const bool is_from_key = info.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    if (number == SIGCHLD)
        reap_program(supervisor);
    else if (number == SIGUSR1 || number == SIGUSR2)
        send_signal(supervisor, number);
    else if (number == SIGALRM && supervisor->has_last_frame)
        end_by_signal(supervisor, SIGKILL);
    else if (!is_from_key || !supervisor->program)
        end_by_signal(supervisor, number);
}

/* Any user can connect to an abstract socket. */
static void take_connection(struct supervisor *supervisor)
{
    const int file = accept4(supervisor->watches[WATCH_LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    if (file < 0)
        return;
    if (peer_of(file).uid != geteuid() || !add_watch(supervisor, file))
        close(file);
    else if (!supervisor->program && supervisor->parting_signal)
        signal_peer(file, supervisor->parting_signal);
}

/* False when the other end has closed the connection. */
static bool take_message(struct supervisor *supervisor, int connection)
{
    struct {
        struct gcnsim_message message;
        char text[GCNSIM_MESSAGE_TEXT_LIMIT + 1];
    } packet;
    const ssize_t size =
        recv(connection, &packet, sizeof packet.message + GCNSIM_MESSAGE_TEXT_LIMIT, 0);
    if (size < (ssize_t)sizeof packet.message)
        return false;
    packet.text[(size_t)size - sizeof packet.message] = '\0';
    supervisor->handler(supervisor->context, &packet.message, packet.text);
    if (packet.message.kind == GCNSIM_MESSAGE_LAST_FRAME && !supervisor->has_last_frame) {
        supervisor->has_last_frame = true;
        end_by_signal(supervisor, SIGTERM);
        alarm(GRACE_SECONDS);
    }
    return true;
}

static void take_events(struct supervisor *supervisor)
{
    for (size_t i = FIRST_CONNECTION; i < supervisor->watch_count;) {
        struct pollfd *watch = &supervisor->watches[i];
        if (watch->revents && !take_message(supervisor, watch->fd)) {
            close(watch->fd);
            *watch = supervisor->watches[--supervisor->watch_count];
        } else {
            i++;
        }
    }
    if (supervisor->watches[WATCH_LISTENER].revents)
        take_connection(supervisor);
    if (supervisor->watches[WATCH_SIGNALS].revents)
        take_signal(supervisor);
}

static void listen_until_end(struct supervisor *supervisor)
{
    for (;;) {
        /* At the end, a process that is gone may still have left a connection to accept. */
        const bool is_over = !supervisor->program && supervisor->watch_count == FIRST_CONNECTION;
        const int ready = poll(supervisor->watches, supervisor->watch_count, is_over ? 0 : -1);
        if (ready > 0)
            take_events(supervisor);
        else if (ready == 0 || errno != EINTR)
            return;
    }
}

enum gcnsim_status supervise(char *const *arguments, message_handler *handler, void *context,
                             struct program_end *end)
{
    struct supervisor supervisor = {.handler = handler, .context = context};
    enum gcnsim_status status = GCNSIM_OK;
    sigset_t signal_mask;
    if (!add_watch(&supervisor, open_signals(&signal_mask)) ||
        !add_watch(&supervisor, open_listener()))
        status =
            print_failure(GCNSIM_BAD_INPUT, "cannot listen to the driver: %s", strerror(errno));
    else if (!start_program(&supervisor, arguments, &signal_mask))
        status = print_failure(GCNSIM_BAD_INPUT, "cannot run '%s': %s", arguments[0],
                               errno == ENOENT ? "there is no such program" : strerror(errno));
    else
        listen_until_end(&supervisor);

    *end = supervisor.has_last_frame ? (struct program_end){0} : supervisor.end;
    for (size_t i = 0; i < supervisor.watch_count; i++)
        close(supervisor.watches[i].fd);
    free(supervisor.watches);
    return status;
}
