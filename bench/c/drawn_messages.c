/* The point-to-point calls of drawn cases. Data go round a ring, or between ranks 2k and 2k+1. */
#include "drawn.h"

#define WORLD MPI_COMM_WORLD

static void write_mine(void) { write_block(&drawn.send, 0, drawn.elements, rank); }
static void check_from(int author) { check_block(&drawn.receive, 0, drawn.elements, 1, author); }

static void sendrecv(void) {
    write_mine();
    MPI_Sendrecv(DATA(drawn.send), next, 0, DATA(drawn.receive), previous, 0, WORLD, MPI_STATUS_IGNORE);
    check_from(previous);
}

static void replace(void) {
    write_block(&drawn.receive, 0, drawn.elements, rank);
    MPI_Sendrecv_replace(DATA(drawn.receive), next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    check_from(previous);
}

/* Posts the receive, and sends in the case's form. The send is synchronous if the caller says so. */
static void shift_from(int source, bool synchronous) {
    MPI_Request *requests = drawn.requests;
    MPI_Status statuses[2];
    write_mine();
    if (drawn.form == persistent) {
        if (requests[0] == MPI_REQUEST_NULL) {
            MPI_Recv_init(DATA(drawn.receive), source, 0, WORLD, &requests[0]);
            (synchronous ? MPI_Ssend_init : MPI_Send_init)(DATA(drawn.send), next, 0, WORLD, &requests[1]);
        }
        MPI_Startall(2, requests);
    } else {
        MPI_Irecv(DATA(drawn.receive), source, 0, WORLD, &requests[0]);
        if (drawn.form == blocking) (synchronous ? MPI_Ssend : MPI_Send)(DATA(drawn.send), next, 0, WORLD);
        else (synchronous ? MPI_Issend : MPI_Isend)(DATA(drawn.send), next, 0, WORLD, &requests[1]);
    }
    MPI_Waitall(2, requests, statuses);
    check_from(previous);
}

static void standard_send(void) { shift_from(previous, false); }
static void synchronous_send(void) { shift_from(previous, true); }
static void any_source(void) { shift_from(MPI_ANY_SOURCE, false); }

static void buffered_send(void) {
    void *attached;
    int room = drawn.bytes + MPI_BSEND_OVERHEAD + cache_line;
    MPI_Buffer_attach(outgoing, room);
    write_mine();
    MPI_Bsend(DATA(drawn.send), next, 0, WORLD);
    MPI_Recv(DATA(drawn.receive), previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Buffer_detach(&attached, &room);
    check_from(previous);
}

/* Starts the send first, so that the message may well arrive unexpected. */
static void send_then(void (*receive)(void)) {
    MPI_Request request;
    write_mine();
    MPI_Isend(DATA(drawn.send), next, 0, WORLD, &request);
    receive();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check_from(previous);
}

static void receive_plainly(void) { MPI_Recv(DATA(drawn.receive), previous, 0, WORLD, MPI_STATUS_IGNORE); }

static void receive_probed(void) {
    MPI_Probe(previous, 0, WORLD, MPI_STATUS_IGNORE);
    receive_plainly();
}

static void receive_matched(void) {
    MPI_Message message;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(DATA(drawn.receive), &message, MPI_STATUS_IGNORE);
}

static void receive_polling(void) {
    MPI_Request request;
    MPI_Irecv(DATA(drawn.receive), previous, 0, WORLD, &request);
    for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static void late_receive(void) { send_then(receive_plainly); }
static void probe(void) { send_then(receive_probed); }
static void mprobe(void) { send_then(receive_matched); }
static void test(void) { send_then(receive_polling); }

static void pack(void) {
    int packed = 0, unpacked = 0;
    write_mine();
    MPI_Pack(DATA(drawn.send), outgoing, capacity, &packed, WORLD);
    MPI_Sendrecv(outgoing, packed, MPI_PACKED, next, 0, incoming, packed, MPI_PACKED, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Unpack(incoming, packed, &unpacked, DATA(drawn.receive), WORLD);
    check_from(previous);
}

static void round_trip(void) {
    int partner = rank ^ 1;
    for (int turn = 0; turn < 2 && partner < size; turn++) {
        if (rank % 2 == turn) {
            write_mine();
            MPI_Send(DATA(drawn.send), partner, 0, WORLD);
        } else {
            MPI_Recv(DATA(drawn.receive), partner, 0, WORLD, MPI_STATUS_IGNORE);
            check_from(partner);
        }
    }
}

/* Several messages go one way, and an empty one answers them. */
static void one_way(void) {
    MPI_Request requests[burst];
    MPI_Status statuses[burst];
    int partner = rank ^ 1;
    if (partner >= size) return;
    for (int k = 0; k < burst; k++) {
        if (rank % 2) {
            MPI_Irecv(BLOCK(drawn.receive, k), partner, k, WORLD, &requests[k]);
        } else {
            write_block(&drawn.send, k, drawn.elements, k);
            MPI_Isend(BLOCK(drawn.send, k), partner, k, WORLD, &requests[k]);
        }
    }
    MPI_Waitall(burst, requests, statuses);
    for (int k = 0; k < burst && rank % 2; k++) check_block(&drawn.receive, k, drawn.elements, 1, k);
    if (rank % 2) MPI_Send(NULL, 0, MPI_BYTE, partner, 0, WORLD);
    else MPI_Recv(NULL, 0, MPI_BYTE, partner, 0, WORLD, MPI_STATUS_IGNORE);
}

const struct call message_calls[] = {
    {"sendrecv", sendrecv, one_block},
    {"replace", replace, one_block},
    {"send", standard_send, one_block},
    {"ssend", synchronous_send, one_block},
    {"any-source", any_source, one_block},
    {"bsend", buffered_send, one_block},
    {"late-receive", late_receive, one_block},
    {"probe", probe, one_block},
    {"mprobe", mprobe, one_block},
    {"test", test, one_block},
    {"pack", pack, one_block},
    {"round-trip", round_trip, one_block},
    {"one-way", one_way, burst_of_blocks},
    {0},
};
