/* Cases for MPI_THREAD_MULTIPLE. The threads live for one series of runs, and each has a communicator of its own. */
#include "worker.h"

#include <pthread.h>

enum { most_threads = 2, window = 64, windows_per_run = 32 };

static struct lane {
    pthread_t thread;
    MPI_Comm comm;
    int bytes;
    unsigned char *buffers;
} lanes[most_threads];

static int threads;
static bool closing;
static pthread_barrier_t gate; /* the main thread and the others pass it before and after each run */

/* The usual test of message rate: a window of nonblocking messages, and then an answer. */
static void stream_window(const struct lane *lane) {
    MPI_Request requests[window];
    MPI_Status statuses[window];
    int bytes = lane->bytes, author = (int)(lane - lanes) * window;
    for (int i = 0; i < window; i++) {
        unsigned char *buffer = lane->buffers + i * bytes;
        if (rank == 0) {
            sign(buffer, bytes, ends(bytes), author + i);
            MPI_Isend(buffer, bytes, MPI_BYTE, 1, 0, lane->comm, &requests[i]);
        } else {
            MPI_Irecv(buffer, bytes, MPI_BYTE, 0, 0, lane->comm, &requests[i]);
        }
    }
    MPI_Waitall(window, requests, statuses);
    if (rank == 0) {
        MPI_Recv(NULL, 0, MPI_BYTE, 1, 1, lane->comm, MPI_STATUS_IGNORE);
    } else {
        for (int i = 0; i < window; i++) expect(lane->buffers + i * bytes, bytes, ends(bytes), author + i);
        MPI_Send(NULL, 0, MPI_BYTE, 0, 1, lane->comm);
    }
}

/* A run is long enough to hide the barriers round it. */
static int windows_for(int bytes) { return bytes <= 1024 ? windows_per_run : windows_per_run / 8; }

static void *serve(void *argument) {
    const struct lane *lane = argument;
    for (;;) {
        pthread_barrier_wait(&gate);
        if (closing) return NULL;
        for (int i = 0; i < windows_for(lane->bytes); i++) stream_window(lane);
        pthread_barrier_wait(&gate);
    }
}

static void begin_threads(int count, int bytes) {
    threads = count;
    closing = false;
    pthread_barrier_init(&gate, NULL, (unsigned)threads + 1);
    for (int i = 0; i < threads; i++) {
        struct lane *lane = &lanes[i];
        MPI_Comm_dup(MPI_COMM_WORLD, &lane->comm);
        lane->bytes = bytes;
        lane->buffers = (rank == 0 ? outgoing : incoming) + i * (capacity / most_threads);
        if (pthread_create(&lane->thread, NULL, serve, lane) != 0) wrong("the system refused a thread");
    }
}

static void begin_one(int bytes) { begin_threads(1, bytes); }
static void begin_two(int bytes) { begin_threads(2, bytes); }

static void end_threads(int bytes) {
    (void)bytes;
    closing = true;
    pthread_barrier_wait(&gate);
    for (int i = 0; i < threads; i++) {
        pthread_join(lanes[i].thread, NULL);
        MPI_Comm_free(&lanes[i].comm);
    }
    pthread_barrier_destroy(&gate);
}

static int stream_on_threads(int bytes) {
    pthread_barrier_wait(&gate);
    pthread_barrier_wait(&gate);
    return threads * windows_for(bytes) * window;
}

static void *probe_once(void *unused) {
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    return unused;
}

static void begin_after_thread(int bytes) {
    (void)bytes;
    if (pthread_create(&lanes[0].thread, NULL, probe_once, NULL) != 0) wrong("the system refused a thread");
    pthread_join(lanes[0].thread, NULL);
}

const struct bench_case thread_cases[] = {
    {"stream-second-thread", stream_on_threads, begin_one, end_threads, .pair = true},
    {"stream-two-threads", stream_on_threads, begin_two, end_threads, .pair = true},
    /* The main thread's ping-pong, after another thread has made one call. */
    {"ping-pong-after-thread", ping_pong, begin_after_thread, .pair = true},
    {0},
};
