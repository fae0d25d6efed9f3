/* What the cases of the benchmark share. They are MPI 3.1, but for persistent collectives. */
#ifndef WORKER_H
#define WORKER_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { cache_line = 64, capacity = 128 << 20, longest_name = 256 };

struct bench_case {
    const char *name;
    /* Returns how many operations it did. The argument is a size in bytes unless the case says so. */
    int (*run)(int argument);
    /* Optional, and not timed: before and after a series of runs. */
    void (*begin)(int argument), (*end)(int argument);
    /* Only ranks 0 and 1 run it, while the others wait in a barrier. */
    bool pair;
};

/* Each list ends with a case that has no name. */
extern const struct bench_case message_cases[], collective_cases[], window_cases[], file_cases[], grid_cases[], irregular_cases[],
    thread_cases[];

/* Serves every name with a comma; see drawn.h. */
extern const struct bench_case drawn_case;
extern char case_name[longest_name];

extern int rank, size, next, previous;
extern unsigned char *outgoing, *incoming; /* of capacity bytes each */
extern const char *directory;              /* for files; the driver removes it */
extern long serial;                        /* counts runs, so that stale data never pass a check */
extern bool checking;                      /* this run is not timed, and looks at every byte */

void wrong(const char *what);
void *allocate(size_t bytes);
void compute(int steps); /* of about a nanosecond each */
void free_window(void), free_drawn(void);
int ping_pong(int bytes);

static inline unsigned char pattern(int author, int at) { return (unsigned char)(serial + 37 * author + at + at / 256); }

/* Writes the last byte and every stride-th one, or all of them when checking. */
static inline void sign(unsigned char *data, int bytes, int stride, int author) {
    if (checking) stride = 1;
    for (int at = bytes - 1; at >= 0; at -= stride) data[at] = pattern(author, at);
}

static inline void expect(const unsigned char *data, int bytes, int stride, int author) {
    if (checking) stride = 1;
    for (int at = bytes - 1; at >= 0; at -= stride)
        if (data[at] != pattern(author, at)) wrong("a byte differs from what was sent");
}

/* The stride that reaches only the last and first bytes. */
static inline int ends(int bytes) { return bytes > 1 ? bytes - 1 : 1; }

#endif
