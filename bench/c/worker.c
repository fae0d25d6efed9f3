/* A job that stays alive and runs cases on demand, so that libraries can take turns every few
 * milliseconds. Between orders a rank sleeps outside MPI, and takes no CPU from the other jobs.
 *
 *     worker SOCKET DIRECTORY single|multiple
 *
 * Each rank connects to the driver and sends its rank. It then answers every line
 * "check|time|cpu CASE ARGUMENT RUNS" with "NANOSECONDS OPERATIONS", until the socket closes. */
#include "worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>

int rank, size, next, previous;
unsigned char *outgoing, *incoming;
const char *directory;
long serial;
bool checking;
char case_name[longest_name] = "start-up";

void wrong(const char *what) {
    fprintf(stderr, "%s: rank %d: %s\n", case_name, rank, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) wrong("out of memory");
    return memory;
}

void compute(int steps) {
    static volatile double result = 1;
    double x = result;
    while (steps-- > 0) x += 1e-9;
    result = x;
}

static const struct bench_case *find_case(void) {
    if (strchr(case_name, ',')) return &drawn_case;
    const struct bench_case *lists[] = {message_cases, collective_cases, window_cases, file_cases, grid_cases, irregular_cases, thread_cases, NULL};
    for (int i = 0; lists[i]; i++)
        for (const struct bench_case *c = lists[i]; c->name; c++)
            if (strcmp(c->name, case_name) == 0) return c;
    wrong("there is no such case");
    return NULL;
}

static long long nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long repeat(const struct bench_case *c, int argument, long runs) {
    long operations = 0;
    if (c->pair && rank > 1) serial += runs;
    else
        for (long i = 0; i < runs; i++, serial++) operations += c->run(argument);
    return operations;
}

static void obey(int driver, const char *mode, int argument, long runs) {
    const struct bench_case *c = find_case();
    clockid_t clock = strcmp(mode, "cpu") == 0 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
    checking = strcmp(mode, "check") == 0;
    if (c->begin) c->begin(argument);
    MPI_Barrier(MPI_COMM_WORLD);
    repeat(c, argument, runs / 3); /* another library has had the caches */
    if (!c->pair) MPI_Barrier(MPI_COMM_WORLD);
    long long start = nanoseconds(clock);
    long operations = repeat(c, argument, runs);
    long long elapsed = nanoseconds(clock) - start;
    MPI_Barrier(MPI_COMM_WORLD);
    if (c->end) {
        c->end(argument);
        MPI_Barrier(MPI_COMM_WORLD); /* some libraries need the target's help to close an epoch */
    }
    dprintf(driver, "%lld %ld\n", elapsed, operations);
}

static int call_driver(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int driver = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(driver, (struct sockaddr *)&address, sizeof address) != 0) wrong("the driver does not answer");
    dprintf(driver, "%d\n", rank);
    return driver;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "this program is started by `go run ./bench`\n");
        return 2;
    }
    int wanted = strcmp(argv[3], "multiple") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, provided;
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    if (provided < wanted) wrong("the library lacks MPI_THREAD_MULTIPLE");
    if (size < 2) wrong("the job has one rank; does the launcher belong to the compiler's library?");
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    directory = argv[2];
    outgoing = aligned_alloc(4096, capacity);
    incoming = aligned_alloc(4096, capacity);
    if (!outgoing || !incoming) wrong("out of memory");

    int driver = call_driver(argv[1]), argument;
    FILE *orders = fdopen(driver, "r");
    char mode[8];
    long runs;
    while (fscanf(orders, "%7s %255s %d %ld", mode, case_name, &argument, &runs) == 4) obey(driver, mode, argument, runs);
    free_window();
    free_drawn();
    MPI_Finalize();
    return 0;
}
