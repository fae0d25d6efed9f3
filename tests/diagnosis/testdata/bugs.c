/* Bugs that --check finds, and correct programs that come close to them. The argument names one. A
 * comment that starts with @ marks a line that a test expects in the report. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, size;
/* The cases give these many datatypes, which a union may hold. */
static union {
    int ints[64];
    double doubles[32];
} incoming, outgoing;
static int *const in = incoming.ints, *const out = outgoing.ints;
static MPI_Request request, requests[3];
static MPI_Status statuses[3];

static void await(void) { MPI_Wait(&request, MPI_STATUS_IGNORE); }

static void call(void) {
    if (rank == 0) MPI_Barrier(WORLD);
    if (rank == 1) MPI_Bcast(in, 1, MPI_INT, 1, WORLD);
}

static void missing_call(void) {
    if (rank == 0) MPI_Bcast(in, 1, MPI_INT, 0, WORLD);
}

static void root(void) {
    MPI_Bcast(in, 1, MPI_INT, rank, WORLD); /* @root */
    puts("went on");
}

static void nonblocking_root(void) {
    MPI_Ibcast(in, 1, MPI_INT, 1 - rank, WORLD, &request);
    await();
}

static void operation(void) { MPI_Allreduce(out, in, 2, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD); }

static void count(void) { MPI_Allreduce(out, in, 2 + rank, MPI_INT, MPI_SUM, WORLD); }

static void block(void) {
    MPI_Gatherv(out, 2, MPI_INT, in, (int[]){2, 3}, (int[]){0, 8}, MPI_INT, 0, WORLD); /* @block */
    puts("went on");
}

static void collective_type(void) { MPI_Bcast(in, 2, rank ? MPI_FLOAT : MPI_INT, 0, WORLD); }

static void pass(MPI_Datatype sent, int count, MPI_Datatype received) {
    for (int i = 0; i < 3; i++) {
        if (rank == 0) MPI_Send(out, count, sent, 1, 5, WORLD);                          /* @send */
        if (rank == 1) MPI_Recv(in, 4, received, MPI_ANY_SOURCE, 5, WORLD, MPI_STATUS_IGNORE); /* @recv */
    }
}

static void type(void) { pass(MPI_INT, 2, MPI_FLOAT); }
static void fortran_type(void) { pass(MPI_INTEGER, 2, MPI_INT); }
static void bytes(void) { pass(MPI_BYTE, 8, MPI_INT); }

static void probed_type(void) {
    MPI_Message message;
    if (rank == 0) MPI_Send(out, 1, MPI_DOUBLE, 1, 5, WORLD);
    if (rank == 0) return;
    MPI_Mprobe(0, MPI_ANY_TAG, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 2, MPI_INT, &message, MPI_STATUS_IGNORE);
}

static void persistent_type(void) {
    if (rank == 0) MPI_Send_init(out, 1, MPI_DOUBLE, 1, 5, WORLD, &request);
    if (rank == 1) MPI_Recv_init(in, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Start(&request);
    await();
    MPI_Request_free(&request);
}

static void head_to_head(void) {
    MPI_Send(out, 1, MPI_INT, 1 - rank, 5, WORLD); /* @head */
    MPI_Recv(in, 1, MPI_INT, 1 - rank, 5, WORLD, MPI_STATUS_IGNORE);
}

static void change(int index) {
    MPI_Datatype evens;
    MPI_Type_vector(4, 1, 2, MPI_INT, &evens);
    MPI_Type_commit(&evens);
    if (rank == 0) MPI_Isend(out, 1, evens, 1, 5, WORLD, &request); /* @isend */
    if (rank == 1) MPI_Irecv(in, 4, MPI_INT, 0, 5, WORLD, &request);
    MPI_Type_free(&evens);
    out[index]++;
    await();
}

static void changed_buffer(void) { change(6); }
static void changed_gap(void) { change(5); }

static void left_request(void) {
    if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 5, WORLD, &request); /* @irecv */
    in[1]++;
}

static void left_message(void) {
    static char room[1024];
    MPI_Buffer_attach(room, sizeof room);
    if (rank == 0) MPI_Bsend(out, 1, MPI_INT, 1, 5, WORLD); /* @bsend */
    in[1]++;
}

static void left_object(void) {
    MPI_Comm kept, freed;
    MPI_Comm_dup(WORLD, &kept); /* @dup */
    MPI_Comm_dup(WORLD, &freed);
    MPI_Comm_free(&freed);
}

/* Messages of three types share an envelope, and their receives end in the opposite order. */
static void out_of_order(void) {
    MPI_Datatype types[] = {MPI_INT, MPI_FLOAT, MPI_SHORT};
    int sources[] = {MPI_ANY_SOURCE, 0, 0}, tags[] = {5, MPI_ANY_TAG, 5};
    for (int i = 0; i < 3; i++) {
        if (rank == 0) MPI_Isend(out, 2, types[i], 1, 5, WORLD, &requests[i]);
        if (rank == 1) MPI_Irecv(in + 8 * i, 4, types[i], sources[i], tags[i], WORLD, &requests[i]);
    }
    for (int i = 2; i >= 0; i--) MPI_Wait(&requests[i], &statuses[i]);
}

static void packed(void) { pass(MPI_PACKED, 8, MPI_INT); }

#define CASE(name) \
    if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CASE(call);
    CASE(missing_call);
    CASE(root);
    CASE(nonblocking_root);
    CASE(operation);
    CASE(count);
    CASE(block);
    CASE(collective_type);
    CASE(type);
    CASE(fortran_type);
    CASE(bytes);
    CASE(probed_type);
    CASE(persistent_type);
    CASE(head_to_head);
    CASE(changed_buffer);
    CASE(changed_gap);
    CASE(left_request);
    CASE(left_message);
    CASE(left_object);
    CASE(out_of_order);
    CASE(packed);
    MPI_Finalize();
    return 0;
}
