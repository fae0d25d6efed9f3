/* Point-to-point cases, and the bare cache line that they are held against. */
#include "worker.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each side answers from the buffer that it received into, so every copy reads fresh data. */
int ping_pong(int bytes) {
    for (int author = 0; author < 2; author++) {
        if (rank == author) {
            sign(incoming, bytes, ends(bytes), author);
            MPI_Send(incoming, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(incoming, bytes, MPI_BYTE, author, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            expect(incoming, bytes, ends(bytes), author);
        }
    }
    return 2;
}

/* Up to 64 messages are under way at once, each with a buffer of its own. */
static int stream(int bytes) {
    enum { most = 64, budget = 32 << 20 };
    int count = bytes <= budget / most ? most : bytes <= budget / 2 ? budget / bytes : 2;
    MPI_Request requests[most];
    MPI_Status statuses[most];
    for (int i = 0; i < count; i++) {
        if (rank == 0) {
            sign(outgoing + i * bytes, bytes, ends(bytes), i);
            MPI_Isend(outgoing + i * bytes, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
        } else {
            MPI_Irecv(incoming + i * bytes, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
        }
    }
    MPI_Waitall(count, requests, statuses);
    if (rank == 0) {
        MPI_Recv(NULL, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        for (int i = 0; i < count; i++) expect(incoming + i * bytes, bytes, ends(bytes), i);
        MPI_Send(NULL, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
    }
    return count;
}

/* Neighbours on a ring swap faces, which they write and read in full. */
static int exchange(int bytes) {
    int neighbours[] = {previous, next};
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int side = 0; side < 2; side++)
        MPI_Irecv(incoming + side * bytes, bytes, MPI_BYTE, neighbours[side], 1 - side, MPI_COMM_WORLD, &requests[side]);
    for (int side = 0; side < 2; side++) {
        sign(outgoing + side * bytes, bytes, cache_line, rank + side);
        MPI_Isend(outgoing + side * bytes, bytes, MPI_BYTE, neighbours[side], side, MPI_COMM_WORLD, &requests[2 + side]);
    }
    MPI_Waitall(4, requests, statuses);
    for (int side = 0; side < 2; side++) expect(incoming + side * bytes, bytes, cache_line, neighbours[side] + 1 - side);
    return 1;
}

/* The argument counts messages, which arrive unexpected and are asked for last first. */
static int backlog(int count) {
    MPI_Request *requests = (MPI_Request *)incoming;
    long *values = (long *)outgoing, got;
    if (rank == 0) {
        for (int tag = 0; tag < count; tag++) {
            values[tag] = serial + tag;
            MPI_Isend(&values[tag], 1, MPI_LONG, 1, tag, MPI_COMM_WORLD, &requests[tag]);
        }
        MPI_Waitall(count, requests, (MPI_Status *)(requests + count));
        MPI_Recv(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return count;
    }
    for (int tag = count - 1; tag >= 0; tag--) {
        MPI_Recv(&got, 1, MPI_LONG, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (got != serial + tag) wrong("a receive matched another message");
    }
    MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    return count;
}

static int empty_probe(int tag) {
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    if (found) wrong("a probe found a message that nobody sent");
    return 1;
}

enum { row_length = 130 };
static MPI_Datatype column;

static void begin_column(int bytes) {
    MPI_Type_vector(bytes / (int)sizeof(double), 1, row_length, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
}

static void end_column(int bytes) {
    (void)bytes;
    MPI_Type_free(&column);
}

/* One column of a matrix of doubles moves round the ring. */
static int strided(int bytes) {
    double *mine = (double *)outgoing, *theirs = (double *)incoming;
    int rows = bytes / (int)sizeof(double), step = checking ? 1 : ends(rows);
    for (int row = 0; row < rows; row += step) mine[row * row_length] = pattern(rank, row);
    MPI_Sendrecv(mine, 1, column, next, 0, theirs, 1, column, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int row = 0; row < rows; row += step)
        if (theirs[row * row_length] != pattern(previous, row)) wrong("a column differs from what was sent");
    return 1;
}

/* Rank 1 waits in MPI for as many seconds as the argument says. */
static int blocked(int seconds) {
    if (rank == 0) sleep((unsigned)seconds);
    ping_pong(8);
    return 1;
}

enum { page = 4096 };
static _Atomic long *line;

/* Each series takes another line, as some are nearer to the two cores than others. */
static void begin_line(int unused) {
    static char *lines;
    static int series;
    (void)unused;
    if (!lines) {
        char path[4096];
        snprintf(path, sizeof path, "%s/lines", directory);
        int fd = open(path, O_RDWR | O_CREAT, 0600);
        if (fd < 0 || ftruncate(fd, page) != 0) wrong("cannot make a file to share");
        lines = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (lines == MAP_FAILED) wrong("cannot map a shared file");
        close(fd);
    }
    line = (_Atomic long *)(lines + series++ * 2 * cache_line % page);
}

/* A ping-pong with no library: the two ranks count in turn in one word. */
static int bare_line(int unused) {
    (void)unused;
    for (int author = 0; author < 2; author++) {
        long count = 2 * serial + author + 1;
        if (rank == author) atomic_store_explicit(line, count, memory_order_release);
        else
            while (atomic_load_explicit(line, memory_order_acquire) < count) continue;
    }
    return 2;
}

const struct bench_case message_cases[] = {
    {.name = "ping-pong", .run = ping_pong, .pair = true},
    {.name = "stream", .run = stream, .pair = true},
    {.name = "exchange", .run = exchange},
    {.name = "backlog", .run = backlog, .pair = true},
    {.name = "empty-probe", .run = empty_probe},
    {.name = "strided", .run = strided, .begin = begin_column, .end = end_column},
    {.name = "blocked", .run = blocked, .pair = true},
    {.name = "bare-line", .run = bare_line, .begin = begin_line, .pair = true},
    {0},
};
