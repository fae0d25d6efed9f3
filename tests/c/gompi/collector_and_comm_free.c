/* MPI_Comm_free waits for the messages in the communicator's buffer. It must return although another
 * thread sees the last of them off, and collects, before the waiting one runs again.
 * ranks: 1 */
#include "check.h"

#include <pthread.h>
#include <signal.h>

enum { long_message = 1 << 20, patience_ms = 5000 };

static MPI_Comm comm;
static char message[long_message], received[long_message];
static volatile sig_atomic_t stalled, released;

/* The signal may find the thread holding the engine, so the stall must end by itself. */
static void stall(int number) {
    (void)number;
    stalled = 1;
    for (int i = 0; i < patience_ms && !released; i++) sleep_ms(1);
}

static void *free_comm(void *unused) {
    CHECK_INT(rank_in(comm), 0); /* a thread's first call never takes the direct door */
    OK(MPI_Comm_free(&comm));
    return unused;
}

/* A list of two hints is as large as the library's record of a buffer, and so takes its place. */
static void make_hint_garbage(void) {
    for (int i = 0; i < 100000; i++) {
        MPI_Info info;
        OK(MPI_Info_create(&info));
        OK(MPI_Info_set(info, "one", "1"));
        OK(MPI_Info_set(info, "two", "2"));
        OK(MPI_Info_free(&info));
    }
}

int main(void) {
    pthread_t thread;
    MPI_Request receive;

    check_start_threads();
    signal(SIGUSR1, stall);
    fill_pattern(message, long_message, 1);
    OK(MPI_Comm_dup(MPI_COMM_SELF, &comm));
    OK(MPI_Recv_init(received, long_message, MPI_BYTE, 0, 0, comm, &receive));
    OK(MPI_Comm_attach_buffer(comm, MPI_BUFFER_AUTOMATIC, 0));
    OK(MPI_Bsend(message, long_message, MPI_BYTE, 0, 0, comm));

    pthread_create(&thread, NULL, free_comm, NULL);
    sleep_ms(50);
    pthread_kill(thread, SIGUSR1);
    while (!stalled) sleep_ms(1);
    OK(MPI_Start(&receive));
    OK(MPI_Wait(&receive, MPI_STATUS_IGNORE));
    OK(MPI_Request_free(&receive));
    CHECK_PATTERN(received, long_message, 1);

    /* The transfer that knew the first buffer is used again, and forgets it. */
    OK(MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0));
    for (int n = 1; n <= 8; n++) {
        for (int i = 0; i < n; i++) OK(MPI_Bsend(message, long_message, MPI_BYTE, 0, 0, MPI_COMM_SELF));
        for (int i = 0; i < n; i++) OK(MPI_Recv(received, long_message, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    }
    make_hint_garbage();

    released = 1;
    pthread_join(thread, NULL);
    CHECK(comm == MPI_COMM_NULL);
    return check_finish();
}
