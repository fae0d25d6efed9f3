/* What the conformance tests share: checks that say where and why they failed,
 * buffers with guard bytes, and a loop over communicators. It needs only C99
 * and MPI 3.1. docs/conformance.md lists the directives that a test may carry. */
#ifndef CHECK_H
#define CHECK_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <mpi.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* True when the header declares MPI major.minor or later; for use in #if. */
#define MPI_AT_LEAST(major, minor) (MPI_VERSION * 10 + MPI_SUBVERSION >= (major) * 10 + (minor))

static int world_rank, world_size;

/* Checks. A failed one is reported and the test goes on. Each yields whether it held. */

#define CHECK(condition) check_that(!!(condition), __FILE__, __LINE__, "%s is false", #condition)
#define CHECKF(condition, ...) check_that(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_INT(got, want) check_int((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define CHECK_REAL(got, want) check_real((got), (want), #got, __FILE__, __LINE__)
#define CHECK_STRING(got, want) check_string((got), (want), #got, __FILE__, __LINE__)
#define CHECK_BYTES(got, want, size) check_bytes((got), (want), (size), #got, __FILE__, __LINE__)
#define OK(call) check_class((call), MPI_SUCCESS, #call, "MPI_SUCCESS", __FILE__, __LINE__)
#define FAILS(call, class) check_class((call), (class), #call, #class, __FILE__, __LINE__)

enum { check_failure_limit = 10 };
static int check_failures;
static const char *check_communicator = "";
static char check_case[160];

/* Names the case under test, for the reports of checks in loops. */
__attribute__((format(printf, 1, 2))) static inline void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check_case, sizeof check_case, format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 4, 5))) static inline int check_that(int held, const char *file, int line,
                                                                   const char *format, ...) {
    if (held) return 1;
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fprintf(stderr, "FAILED %s:%d: rank %d of %d%s%s%s%s: %s\n", file, line, world_rank, world_size,
            *check_communicator ? ", on " : "", check_communicator, *check_case ? ", " : "", check_case, reason);
    if (__atomic_add_fetch(&check_failures, 1, __ATOMIC_RELAXED) >= check_failure_limit) _Exit(1);
    return 0;
}

static inline int check_int(long long got, long long want, const char *what, const char *file, int line) {
    return check_that(got == want, file, line, "%s is %lld, want %lld", what, got, want);
}

static inline int check_real(long double got, long double want, const char *what, const char *file, int line) {
    return check_that(got == want, file, line, "%s is %.21Lg, want %.21Lg", what, got, want);
}

static inline int check_string(const char *got, const char *want, const char *what, const char *file, int line) {
    return check_that(strcmp(got, want) == 0, file, line, "%s is \"%s\", want \"%s\"", what, got, want);
}

static inline int check_bytes(const void *got, const void *want, size_t size, const char *what, const char *file,
                              int line) {
    if (size == 0 || memcmp(got, want, size) == 0) return 1;
    const unsigned char *g = (const unsigned char *)got, *w = (const unsigned char *)want;
    size_t at = 0;
    while (g[at] == w[at]) at++;
    return check_that(0, file, line, "byte %zu of %zu in %s is 0x%02x, want 0x%02x", at, size, what, g[at], w[at]);
}

static inline int check_class(int code, int want, const char *call, const char *name, const char *file, int line) {
    int got = MPI_SUCCESS, length;
    char text[MPI_MAX_ERROR_STRING] = "success";
    if (code != MPI_SUCCESS && MPI_Error_class(code, &got) != MPI_SUCCESS) got = -1;
    if (got == want) return 1;
    if (code != MPI_SUCCESS) MPI_Error_string(code, text, &length);
    return check_that(0, file, line, "%s gave class %d (%s), want %s", call, got, text, name);
}

/* Habits of programs: see docs/tolerance.md. */

enum { STANDARD_ABI = 1, MPICH_ABI = 2, OPEN_MPI_ABI = 4, VENDORS_ABIS = 6, ALL_ABIS = 7 };
#if defined MPI_ABI_VERSION
#define BUILT_FOR(abis) ((abis) & STANDARD_ABI)
#elif defined OPEN_MPI
#define BUILT_FOR(abis) ((abis) & OPEN_MPI_ABI)
#else
#define BUILT_FOR(abis) ((abis) & MPICH_ABI)
#endif

/* FAILS, on the ABIs that do not tolerate the call. On the others it is not made. */
#define FAILS_EXCEPT_ON(abis, call, class) (void)(BUILT_FOR(abis) || FAILS(call, class))

/* Guarded buffers. A new one is filled with UNTOUCHED, as are its guards. */

enum { UNTOUCHED = 0xa5, check_guard_size = 64, check_header_size = 64 };

#define GUARDED(type, count) ((type *)guarded_bytes(sizeof(type) * (size_t)(count)))
#define CHECK_UNTOUCHED(start, size) check_untouched((start), (size), #start, __FILE__, __LINE__)
/* Checks the guards of a GUARDED buffer and frees it. */
#define RELEASE(buffer) check_release((buffer), #buffer, __FILE__, __LINE__)

static inline void *guarded_bytes(size_t size) {
    unsigned char *block = (unsigned char *)malloc(check_header_size + size + 2 * check_guard_size);
    if (!CHECKF(block, "no memory for %zu bytes", size)) _Exit(1);
    memcpy(block, &size, sizeof size);
    memset(block + check_header_size, UNTOUCHED, size + 2 * check_guard_size);
    return block + check_header_size + check_guard_size;
}

static inline int check_untouched(const void *start, size_t size, const char *what, const char *file, int line) {
    const unsigned char *bytes = (const unsigned char *)start;
    if (size == 0 || (bytes[0] == UNTOUCHED && memcmp(bytes, bytes + 1, size - 1) == 0)) return 1;
    size_t at = 0;
    while (bytes[at] == UNTOUCHED) at++;
    return check_that(0, file, line, "byte %zu of %s was overwritten with 0x%02x", at, what, bytes[at]);
}

static inline void check_release(void *buffer, const char *what, const char *file, int line) {
    unsigned char *start = (unsigned char *)buffer, *block = start - check_guard_size - check_header_size;
    size_t size;
    char guard[160];
    memcpy(&size, block, sizeof size);
    snprintf(guard, sizeof guard, "the guard before %s", what);
    check_untouched(start - check_guard_size, check_guard_size, guard, file, line);
    snprintf(guard, sizeof guard, "the guard after %s", what);
    check_untouched(start + size, check_guard_size, guard, file, line);
    free(block);
}

/* Test data. */

/* Steps a seeded generator (splitmix64) that gives the same numbers everywhere. */
static inline uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

/* Fills a buffer with bytes that depend on the seed and never repeat, so that misplaced chunks show. */
static inline void fill_pattern(void *buffer, size_t size, uint64_t seed) {
    unsigned char *bytes = (unsigned char *)buffer;
    uint64_t word = next_random(&seed);
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word, word += 0x9e3779b97f4a7c15u)
        memcpy(bytes, &word, sizeof word);
    if (size > 0) memcpy(bytes, &word, size);
}

#define CHECK_PATTERN(buffer, size, seed) check_pattern((buffer), (size), (seed), #buffer, __FILE__, __LINE__)

static inline int check_pattern(const void *buffer, size_t size, uint64_t seed, const char *what, const char *file,
                                int line) {
    void *want = malloc(size + 1);
    fill_pattern(want, size, seed);
    int held = check_bytes(buffer, want, size, what, file, line);
    free(want);
    return held;
}

static inline int rank_in(MPI_Comm comm) {
    int rank = -1;
    OK(MPI_Comm_rank(comm, &rank));
    return rank;
}

static inline int size_of(MPI_Comm comm) {
    int size = -1;
    OK(MPI_Comm_size(comm, &size));
    return size;
}

static inline void sleep_ms(int milliseconds) {
    struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    nanosleep(&span, NULL);
}

/* Communicators. */

typedef void check_body(MPI_Comm comm);

static inline void check_on(const char *name, MPI_Comm comm, check_body *body) {
    check_communicator = name;
    body(comm);
    check_communicator = "";
    check_case[0] = '\0';
}

static inline void check_on_split(const char *name, int colour, int key, check_body *body) {
    MPI_Comm comm;
    if (!OK(MPI_Comm_split(MPI_COMM_WORLD, colour, key, &comm))) return;
    check_on(name, comm, body);
    OK(MPI_Comm_free(&comm));
}

/* Runs body on the world, on self, on the world in reverse and on its even and odd ranks. */
static inline void on_each_communicator(check_body *body) {
    check_on("the world", MPI_COMM_WORLD, body);
    check_on("self", MPI_COMM_SELF, body);
    if (world_size > 1) check_on_split("the reversed world", 0, -world_rank, body);
    if (world_size > 2) check_on_split("the even or odd ranks", world_rank % 2, world_rank, body);
}

/* Runs body on an intercommunicator between the first `first` ranks and the others. */
static inline void check_on_intercommunicator(const char *name, int first, check_body *body) {
    MPI_Comm local, inter;
    int low = world_rank < first;
    if (!OK(MPI_Comm_split(MPI_COMM_WORLD, low, world_rank, &local))) return;
    if (!OK(MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, low ? first : 0, 32000, &inter))) return;
    OK(MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN));
    check_on(name, inter, body);
    OK(MPI_Comm_free(&inter));
    OK(MPI_Comm_free(&local));
}

/* Runs body between the halves of the world, and between rank 0 and the rest. It needs two ranks. */
static inline void on_each_intercommunicator(check_body *body) {
    if (world_size > 1) check_on_intercommunicator("the halves' intercommunicator", world_size / 2, body);
    if (world_size > 3) check_on_intercommunicator("rank 0's intercommunicator with the rest", 1, body);
}

/* Start and finish. */

/* Follows a test's own MPI_Init or MPI_Init_thread. From here on, errors are returned. */
static inline void check_started(void) {
    OK(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
    OK(MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN));
    world_rank = rank_in(MPI_COMM_WORLD);
    world_size = size_of(MPI_COMM_WORLD);
}

static inline void check_start(void) {
    OK(MPI_Init(NULL, NULL));
    check_started();
}

static inline void check_start_threads(void) {
    int provided = -1;
    OK(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided));
    if (!CHECK_INT(provided, MPI_THREAD_MULTIPLE)) _Exit(1);
    check_started();
}

/* Gives main's result without calling MPI. The runner wants this line from every rank. */
static inline int check_verdict(void) {
    if (check_failures > 0) return 1;
    fputs("checks passed\n", stdout);
    fflush(stdout);
    return 0;
}

static inline int check_finish(void) {
    OK(MPI_Finalize());
    return check_verdict();
}

#endif
