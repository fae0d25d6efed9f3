/* Ending the job. This takes no lock and runs no Go, so it works from a signal handler. */

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "entry.h"

int gompi_launcher_mark;
static int exit_status;
static char last_words[4096];

static bool has_unread_output(int fd)
{
    struct stat file;
    int unread;

    return fstat(fd, &file) == 0 && S_ISFIFO(file.st_mode) && ioctl(fd, FIONREAD, &unread) == 0 && unread > 0;
}

/* Hydra exits as soon as it hears of an abort, and what it has not yet read from our pipes is lost. */
static void let_output_be_read(void)
{
    enum { PATIENCE_MS = 250 };

    for (int ms = 0; ms < PATIENCE_MS && (has_unread_output(STDOUT_FILENO) || has_unread_output(STDERR_FILENO)); ms++)
        poll(NULL, 0, 1);
}

static void start_alarm(unsigned seconds)
{
    sigset_t alarm_only;

    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm(seconds);
}

static void exit_now(int signal_number)
{
    (void)signal_number;
    _exit(exit_status);
}

/* PMIx_Abort takes locks, which the code that a signal has interrupted may hold. */
static void abort_through_pmix(void)
{
    signal(SIGALRM, exit_now);
    start_alarm(2);
    gompi_host.pmix_abort(exit_status, "", NULL, 0);
}

static void finish(int signal_number)
{
    char command[64];

    (void)signal_number;
    if (write(STDERR_FILENO, last_words, strlen(last_words)) < 0) {
        /* There is nowhere else to say it. */
    }
    if (gompi_host.launcher >= 0 && fcntl(gompi_host.launcher, F_GETSIG) == gompi_launcher_mark) {
        int length = snprintf(command, sizeof command, "cmd=abort exitcode=%d\n", exit_status);
        let_output_be_read();
        send(gompi_host.launcher, command, (size_t)length, MSG_NOSIGNAL);
    } else if (gompi_host.pmix_abort != NULL) {
        let_output_be_read();
        abort_through_pmix();
    }
    _exit(exit_status);
}

/* Another thread may hold a stream for ever, as one that reads the terminal does. */
static void flush_streams_or_finish(void)
{
    signal(SIGPIPE, SIG_IGN);
    fflush(stdout);
    signal(SIGALRM, finish);
    start_alarm(1);
    fflush(NULL);
    signal(SIGALRM, SIG_IGN);
}

void gompi_abort(int status, const char *message)
{
    /* Only the low byte reaches the shell, and a failure must not read as success. */
    exit_status = status != 0 && status % 256 == 0 ? 1 : status & 255;
    if (gompi_host.rank >= 0)
        snprintf(last_words, sizeof last_words, "gompi: rank %d: %.4000s\n", gompi_host.rank, message);
    else
        snprintf(last_words, sizeof last_words, "gompi: %.4000s\n", message);
    flush_streams_or_finish();
    finish(0);
    __builtin_unreachable();
}

int PMPI_Abort(MPI_Comm comm, int errorcode)
{
    char message[64];

    (void)comm;
    snprintf(message, sizeof message, "MPI_Abort was called with code %d", errorcode);
    gompi_abort(errorcode, message);
}
PROFILED(MPI_Abort);
