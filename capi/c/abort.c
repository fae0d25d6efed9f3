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

void gompi_unblock(int number)
{
    sigset_t only;

    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
}

void gompi_start_alarm(void (*handler)(int), unsigned seconds)
{
    signal(SIGALRM, handler);
    gompi_unblock(SIGALRM);
    alarm(seconds);
}

bool gompi_has_launcher(void) { return gompi_host.launcher >= 0 && fcntl(gompi_host.launcher, F_GETSIG) == gompi_launcher_mark; }

static void exit_now(int signal_number)
{
    (void)signal_number;
    _exit(exit_status);
}

/* PMIx_Abort takes locks, which the code that a signal has interrupted may hold. */
static void abort_through_pmix(void)
{
    gompi_start_alarm(exit_now, 2);
    gompi_host.pmix_abort(exit_status, "", NULL, 0);
}

static void say_last_words(void)
{
    if (write(STDERR_FILENO, last_words, strlen(last_words)) < 0) {
        /* There is nowhere else to say it. */
    }
    last_words[0] = '\0';
}

static void finish(int signal_number)
{
    char command[64];

    (void)signal_number;
    say_last_words();
    if (gompi_has_launcher()) {
        int length = snprintf(command, sizeof command, "cmd=abort exitcode=%d\n", exit_status);
        let_output_be_read();
        send(gompi_host.launcher, command, (size_t)length, MSG_NOSIGNAL);
    } else if (gompi_host.pmix_abort != NULL) {
        let_output_be_read();
        abort_through_pmix();
    }
    _exit(exit_status);
}

/* Another thread may hold a lock for ever: that of a stream, as one that reads the terminal does, or the
 * dynamic linker's, which unwinding takes. */
static void explain_or_finish(void (*report_stack)(void))
{
    signal(SIGPIPE, SIG_IGN);
    fflush(stdout);
    gompi_start_alarm(finish, 1);
    fflush(NULL);
    gompi_start_alarm(finish, 2);
    say_last_words();
    report_stack();
    signal(SIGALRM, SIG_IGN);
}

static _Noreturn void end_job(int status, const char *message, void (*report_stack)(void))
{
    /* Only the low byte reaches the shell, and a failure must not read as success. */
    exit_status = status != 0 && status % 256 == 0 ? 1 : status & 255;
    if (gompi_host.rank >= 0)
        snprintf(last_words, sizeof last_words, "gompi: rank %d: %.4000s\n", gompi_host.rank, message);
    else
        snprintf(last_words, sizeof last_words, "gompi: %.4000s\n", message);
    explain_or_finish(report_stack);
    finish(0);
    __builtin_unreachable();
}

void gompi_abort(int status, const char *message) { end_job(status, message, gompi_report_failed_call); }

static void report_abort(void) { gompi_report_stack("MPI_Abort", NULL, NULL, NULL); }

int PMPI_Abort(MPI_Comm comm, int errorcode)
{
    char message[64];

    (void)comm;
    snprintf(message, sizeof message, "MPI_Abort was called with code %d", errorcode);
    end_job(errorcode, message, report_abort);
}
PROFILED(MPI_Abort);
