/* Mistakes with buffers that a memory checker should report. Rank 0 makes those that $MISTAKES lists,
 * each on the line that has its name in a comment. "none" makes only calls that look like mistakes. */
#ifndef MPI_VERSION
#include <mpi.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The overrun stays within the zone that both tools leave after a block. */
enum { ROOM = 100, TOO_MANY = 104, HALF = TOO_MANY / 2 };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, peer;
static int *small, *large, *buffer; /* the last is the small one on rank 0 */

static void receive(void) {
    if (rank == 0) MPI_Recv(small, TOO_MANY, MPI_INT, 1, 0, WORLD, IGNORE); /* receive */
    else MPI_Send(large, TOO_MANY, MPI_INT, 0, 0, WORLD);
}

static void send(void) {
    if (rank == 0) MPI_Send(small, TOO_MANY, MPI_INT, 1, 0, WORLD); /* send */
    else MPI_Recv(large, TOO_MANY, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void long_recv(void) {
    enum { LONG = 1 << 18 };
    int *data = calloc(LONG - (rank == 0), sizeof(int));
    if (rank == 0) MPI_Recv(data, LONG, MPI_INT, 1, 0, WORLD, IGNORE); /* long_recv */
    else MPI_Send(data, LONG, MPI_INT, 0, 0, WORLD);
    free(data);
}

static void strided(void) {
    MPI_Datatype column;
    MPI_Type_vector(11, 1, 10, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(large + 200, 11, MPI_INT, peer, 0, buffer, 1, column, peer, 0, WORLD, IGNORE); /* strided */
    MPI_Type_free(&column);
}

static void freed_before_wait(void) {
    MPI_Request request;
    int *data = malloc(sizeof(int));
    MPI_Irecv(data, 1, MPI_INT, peer, 0, WORLD, &request);
    MPI_Send(NULL, 0, MPI_INT, peer, 0, WORLD);
    if (rank == 0) free(data);
    MPI_Wait(&request, IGNORE); /* freed_before_wait */
    if (rank != 0) free(data);
}

static void freed_before_start(void) {
    MPI_Request request;
    int *data = calloc(1, sizeof(int));
    MPI_Send_init(data, 1, MPI_INT, peer, 0, WORLD, &request);
    if (rank == 0) free(data);
    MPI_Start(&request); /* freed_before_start */
    MPI_Recv(large, 1, MPI_INT, peer, 0, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
    MPI_Request_free(&request);
    if (rank != 0) free(data);
}

static void gather(void) { MPI_Gather(large, HALF, MPI_INT, small, HALF, MPI_INT, 0, WORLD); /* gather */ }

static void allreduce(void) { MPI_Allreduce(MPI_IN_PLACE, buffer, TOO_MANY, MPI_INT, MPI_SUM, WORLD); /* allreduce */ }

static void alltoallv(void) {
    const int counts[] = {1, 1}, displacements[] = {0, ROOM};
    MPI_Request request;
    MPI_Ialltoallv(buffer, counts, displacements, MPI_INT, large + 200, counts, displacements, MPI_INT, WORLD, &request); /* alltoallv */
    MPI_Wait(&request, IGNORE);
}

static void get(void) {
    MPI_Win window;
    MPI_Win_create(large + 200, TOO_MANY * sizeof(int), 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Get(buffer, TOO_MANY, MPI_INT, peer, 0, TOO_MANY, MPI_INT, window); /* get */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void expose(void) {
    MPI_Win window;
    MPI_Win_create(buffer, TOO_MANY * sizeof(int), 1, MPI_INFO_NULL, WORLD, &window); /* expose */
    MPI_Win_free(&window);
}

static void read_file(void) {
    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_size(file, TOO_MANY * sizeof(int));
    MPI_File_read_at_all(file, 0, buffer, TOO_MANY, MPI_INT, IGNORE); /* read_file */
    MPI_File_close(&file);
}

static void pack(void) {
    int position = 0;
    MPI_Pack(large + 200, TOO_MANY, MPI_INT, buffer, TOO_MANY * sizeof(int), &position, WORLD); /* pack */
}

static void attach(void) {
    int size;
    void *detached;
    MPI_Buffer_attach(buffer, TOO_MANY * sizeof(int)); /* attach */
    MPI_Buffer_detach(&detached, &size);
}

static void uninitialized(void) {
    int *data = rank == 0 ? malloc(2 * sizeof(int)) : calloc(2, sizeof(int));
    data[0] = 1;
    MPI_Bcast(data, 2, MPI_INT, 0, WORLD); /* uninitialized */
    free(data);
}

static void beyond_the_message(void) {
    int *data = malloc(2 * sizeof(int));
    MPI_Sendrecv(large, 1, MPI_INT, peer, 0, data, 2, MPI_INT, peer, 0, WORLD, IGNORE);
    if (rank == 0 && data[1] == 7) puts(""); /* beyond_the_message */
    free(data);
}

static void none(void) {
    /* Buffers that the call does not use may be anything. */
    MPI_Sendrecv(small, TOO_MANY, MPI_INT, MPI_PROC_NULL, 0, small + ROOM, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
    MPI_Gather(large, HALF, MPI_INT, buffer, HALF, MPI_INT, 1, WORLD);
    MPI_Exscan(large + 200, buffer, TOO_MANY, MPI_INT, MPI_SUM, WORLD);

    /* The gap in this datatype spans other blocks, and the zones between them. */
    MPI_Aint addresses[2];
    MPI_Datatype scattered;
    MPI_Get_address(small, &addresses[0]);
    MPI_Get_address(large, &addresses[1]);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &scattered);
    MPI_Type_commit(&scattered);
    MPI_Bcast(MPI_BOTTOM, 1, scattered, 0, WORLD);
    MPI_Type_free(&scattered);

    /* What follows the end of a string is not initialized, and must not taint what travels later. */
    for (int length = 8; length <= 1 << 18; length *= 2) {
        char *text = malloc(length), *reply = malloc(length);
        strcpy(text, "gompi");
        MPI_Sendrecv(text, length, MPI_CHAR, peer, 0, reply, length, MPI_CHAR, peer, 0, WORLD, IGNORE);
        if (strcmp(reply, "gompi") != 0 || memchr(reply, 0, length) == NULL) abort();
        free(text);
        free(reply);
    }

    /* A persistent send's buffer is filled after the request is made, and may be freed before it. */
    MPI_Request request;
    int *value = malloc(sizeof(int));
    MPI_Send_init(value, 1, MPI_INT, peer, 0, WORLD, &request);
    *value = 7;
    MPI_Start(&request);
    MPI_Recv(large, 1, MPI_INT, peer, 0, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
    free(value);
    MPI_Request_free(&request);

    /* An operation that is known to be complete has let go of its buffer. */
    value = malloc(sizeof(int));
    MPI_Irecv(value, 1, MPI_INT, peer, 0, WORLD, &request);
    MPI_Send(large, 1, MPI_INT, peer, 0, WORLD);
    for (int done = 0; !done;) MPI_Request_get_status(request, &done, IGNORE);
    free(value);
    MPI_Wait(&request, IGNORE);

    /* What is received is initialized, whichever way it came. */
    for (int count = 1; count <= 1 << 18; count *= 4) {
        int *out = calloc(2 * count, sizeof(int)), *in[3], sum = 0;
        for (int i = 0; i < 3; i++) in[i] = malloc(2 * count * sizeof(int));
        MPI_Sendrecv(out, 2 * count, MPI_INT, peer, 0, in[0], 2 * count, MPI_INT, peer, 0, WORLD, IGNORE);
        MPI_Allreduce(out, in[1], 2 * count, MPI_INT, MPI_MAX, WORLD);
        MPI_Alltoall(out, count, MPI_INT, in[2], count, MPI_INT, WORLD);
        for (int i = 0; i < 3; free(in[i++]))
            for (int j = 0; j < 2 * count; j++) sum |= in[i][j];
        if (sum != 0) abort();
        free(out);
    }

    /* Another rank initializes this window. */
    MPI_Win window;
    enum { LONG = 1 << 16 };
    int *exposed = malloc(LONG * sizeof(int)), *zeros = calloc(LONG, sizeof(int));
    MPI_Win_create(exposed, LONG * sizeof(int), 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(zeros, LONG, MPI_INT, peer, 0, LONG, MPI_INT, window);
    MPI_Win_fence(0, window);
    if (exposed[LONG / 2] != 0) abort();
    MPI_Win_free(&window);
    free(exposed);
    free(zeros);
}

#define CASE(name) {#name, name}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    CASE(receive), CASE(send), CASE(long_recv), CASE(strided), CASE(freed_before_wait), CASE(freed_before_start),
    CASE(gather), CASE(allreduce), CASE(alltoallv), CASE(get), CASE(expose), CASE(read_file), CASE(pack),
    CASE(attach), CASE(uninitialized), CASE(beyond_the_message), CASE(none),
};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    small = calloc(ROOM, sizeof(int));
    large = calloc(4 * ROOM, sizeof(int));
    buffer = rank == 0 ? small : large;
    for (char *name = strtok(getenv("MISTAKES"), " "); name != NULL; name = strtok(NULL, " "))
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
            if (strcmp(name, cases[i].name) == 0) cases[i].run();
    free(small);
    free(large);
    return MPI_Finalize();
}
