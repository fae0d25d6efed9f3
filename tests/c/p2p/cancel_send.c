/* A wait for a cancelled send returns although no receive is ever posted, and the message either
 * arrives or vanishes. Cancelling sends is deprecated, but still part of the standard. */
#include "p2p.h"

enum kind { standard, synchronous, persistent, kinds };

static void cancel_one(MPI_Comm comm, enum kind kind, int size) {
    struct ring ring = ring_of(comm);
    char *out = patterned(size, ring.rank), *in = GUARDED(char, size);
    MPI_Request request;
    MPI_Status status;
    int found;
    check_context("kind %d, %d bytes", kind, size);
    if (kind == standard) OK(MPI_Isend(out, size, MPI_BYTE, ring.next, 1, comm, &request));
    if (kind == synchronous) OK(MPI_Issend(out, size, MPI_BYTE, ring.next, 1, comm, &request));
    if (kind == persistent) OK(MPI_Ssend_init(out, size, MPI_BYTE, ring.next, 1, comm, &request));
    if (kind == persistent) OK(MPI_Start(&request));
    OK(MPI_Cancel(&request));
    OK(MPI_Wait(&request, &status));
    int cancelled = was_cancelled(&status);
    if (kind != standard) CHECK(cancelled);

    OK(MPI_Sendrecv_replace(&cancelled, 1, MPI_INT, ring.next, 2, ring.previous, 2, comm, MPI_STATUS_IGNORE));
    if (!cancelled) {
        OK(MPI_Recv(in, size, MPI_BYTE, ring.previous, 1, comm, MPI_STATUS_IGNORE));
        CHECK_PATTERN(in, size, ring.previous);
    }
    OK(MPI_Iprobe(ring.previous, 1, comm, &found, MPI_STATUS_IGNORE));
    CHECK(!found);
    OK(MPI_Barrier(comm));

    if (kind == persistent) {
        OK(MPI_Start(&request));
        OK(MPI_Recv(in, size, MPI_BYTE, ring.previous, 1, comm, MPI_STATUS_IGNORE));
        OK(MPI_Wait(&request, &status));
        CHECK(!was_cancelled(&status));
        CHECK_PATTERN(in, size, ring.previous);
        OK(MPI_Request_free(&request));
    }
    RELEASE(out);
    RELEASE(in);
}

/* Enough sends are under way that some have not left the sender; every other one is cancelled. */
static void cancel_among_many(MPI_Comm comm) {
    enum { count = 3000 };
    struct ring ring = ring_of(comm);
    static int values[count];
    static MPI_Request requests[count];
    for (int i = 0; i < count; i++) {
        values[i] = i;
        OK(MPI_Issend(&values[i], 1, MPI_INT, ring.next, 3, comm, &requests[i]));
    }
    for (int i = count - 1; i > 0; i -= 2) OK(MPI_Cancel(&requests[i]));
    for (int i = count - 1; i > 0; i -= 2) {
        MPI_Status status;
        OK(MPI_Wait(&requests[i], &status));
        CHECK(was_cancelled(&status));
    }
    OK(MPI_Barrier(comm));
    for (int i = 0; i < count; i += 2) {
        int value;
        OK(MPI_Recv(&value, 1, MPI_INT, ring.previous, 3, comm, MPI_STATUS_IGNORE));
        CHECK_INT(value, i);
    }
    OK(MPI_Waitall(count, requests, MPI_STATUSES_IGNORE));
}

static void on_communicator(MPI_Comm comm) {
    int sizes[] = {0, small_message, 5000, large_message};
    for (int kind = 0; kind < kinds; kind++)
        for (int s = 0; s < COUNT_OF(sizes); s++) cancel_one(comm, kind, sizes[s]);
}

int main(void) {
    check_start();
    on_each_communicator(on_communicator);
    cancel_among_many(MPI_COMM_WORLD);
    return check_finish();
}
