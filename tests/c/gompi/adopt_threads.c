/* Other threads lose no write beside a buffer that is being adopted, and may allocate and fork meanwhile.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * flags: -pthread
 */
#include "adopt.h"

#include <pthread.h>

enum { SIZE = 40 * PAGE, BUFFERS = 8 };

/* The counters share their pages with the buffer's first and last bytes. */
static struct {
    _Alignas(PAGE) volatile long before;
    char buffer[SIZE];
    volatile long after;
} blocks[BUFFERS];

static int stop;

static void *count(void *unused) {
    for (long n = 0; !__atomic_load_n(&stop, __ATOMIC_RELAXED); n++) {
        for (int i = 0; i < BUFFERS; i++)
            if (!CHECK(blocks[i].before++ == n && blocks[i].after++ == n)) return unused;
        if (n % 4096 == 0) sched_yield();
    }
    return unused;
}

static void *churn(void *unused) {
    while (!__atomic_load_n(&stop, __ATOMIC_RELAXED)) {
        char *volatile block = malloc(2 * MiB);
        free(block);
        pid_t child = fork();
        if (child == 0) {
            memset(blocks, 0, sizeof blocks);
            _exit(0);
        }
        CHECK_CHILD(child);
        sleep_ms(1);
    }
    return unused;
}

static void *allocate(void *block) { return *(void **)block = malloc(SIZE); }

/* The next rank, which has nothing else to do, may write part of the message itself. */
static void receive_into(char *buffer, char *from) {
    for (int round = 0; round < 2 * world_size; round++) {
        if (round % world_size == world_rank) {
            OK(MPI_Recv(buffer, SIZE, MPI_BYTE, 1 - world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
            CHECK_PATTERN(buffer, SIZE, round);
        } else {
            fill_pattern(from, SIZE, round);
            OK(MPI_Send(from, SIZE, MPI_BYTE, 1 - world_rank, 0, MPI_COMM_WORLD));
        }
    }
}

int main(void) {
    pthread_t counter, churner;
    char *of_thread;
    adopt_start();
    pthread_create(&counter, NULL, allocate, &of_thread);
    pthread_join(counter, NULL);
    pthread_create(&counter, NULL, count, NULL);
    pthread_create(&churner, NULL, churn, NULL);

    by_window = 1;
    for (int i = 0; i < BUFFERS; i++) exchange(blocks[i].buffer, SIZE);
    CHECK_INT(adopted_bytes(blocks, sizeof blocks), 0);
    by_window = 0;
    adopt(of_thread, SIZE);
    for (int i = 0; i < BUFFERS; i++) {
        adopt(blocks[i].buffer, SIZE);
        receive_into(blocks[i].buffer, of_thread);
        CHECK_INT(adopted_bytes(&blocks[i], sizeof blocks[i]), SIZE - PAGE);
    }

    __atomic_store_n(&stop, 1, __ATOMIC_RELAXED);
    pthread_join(counter, NULL), pthread_join(churner, NULL);
    return check_finish();
}
