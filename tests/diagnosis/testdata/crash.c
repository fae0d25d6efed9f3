/* Ranks that fail a few calls deep. The argument names the way. */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noipa))

static int rank;
static const char *way;
static int *volatile nowhere;
static void (*volatile no_function)(void);
static volatile int calls; /* counting them keeps each from being a tail call */

static int is(const char *name) { return strcmp(way, name) == 0; }

static void handle(int number) {
    dprintf(STDOUT_FILENO, "handled %d\n", number);
    _exit(9);
}

/* free holds the heap's lock while it aborts. */
APART static void damage_heap(void) {
    char *volatile block = malloc(5000), *volatile fence = malloc(5000);
    free(block);
    free(block); /* @free */
    free(fence);
}

APART static void damage_stack(void) {
    memset((char *)__builtin_frame_address(0), 0x55, 256);
    *nowhere = 1; /* @smashed */
}

static void reduce(void *in, void *out, int *count, MPI_Datatype *type) {
    (void)in, (void)out, (void)type;
    *nowhere = *count; /* @reduce */
}

static inline __attribute__((always_inline)) void inlined(void) {
    if (is("store") || (is("two_ways") && rank < 2)) *nowhere = 1; /* @store */
}

APART static void fail(void) {
    int value = 0;
    MPI_Op op;

    inlined(); /* @inlined */
    if (is("argument") || is("two_ways")) MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD); /* @argument */
    if (is("buffer")) MPI_Send((void *)0x10000, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); /* @buffer */
    if (is("abort")) MPI_Abort(MPI_COMM_WORLD, 7); /* @abort */
    if (is("function")) no_function(); /* @function */
    if (is("callback") && MPI_Op_create(reduce, 1, &op) == MPI_SUCCESS)
        MPI_Reduce_local(&rank, &value, 1, MPI_INT, op); /* @reduce_local */
    if (is("heap")) damage_heap();
    if (is("stack")) damage_stack();
    assert(!is("assertion") && !is("own_handler") && !is("late_handler")); /* @assert */
    calls++;
}

APART static void *step(void *unused) {
    volatile char of_varying_size[100 + rank];
    of_varying_size[0] = 0;
    fail(); /* @fail */
    calls += of_varying_size[0];
    return unused;
}

int main(int argc, char **argv) {
    struct sigaction old;
    pthread_t thread;

    way = argv[1];
    if (is("own_handler")) signal(SIGABRT, handle);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (is("late_handler") && sigaction(SIGABRT, NULL, &old) == 0 && old.sa_handler == SIG_DFL) signal(SIGABRT, handle);
    if (is("child") && fork() == 0) *nowhere = 1;
    wait(NULL);
    if (is("thread")) {
        way = "store";
        pthread_create(&thread, NULL, step, NULL);
        pthread_join(thread, NULL);
    }
    /* A rank that fails first must not have the others ended before they get here. */
    signal(SIGTERM, SIG_IGN);
    MPI_Barrier(MPI_COMM_WORLD);
    step(NULL); /* @step */
    MPI_Finalize();
    return 0;
}
