/* Every call that a program can poll with drives progress. Rank 0 posts a receive and then makes only
 * that call, until the data of rank 1's synchronous send have come.
 *
 * ranks: 2
 * once: other modes send packets, and so poll anyway
 * unchecked: it is about the library's progress, not about its arguments
 */
#include "check.h"

#include <fcntl.h>
#include <unistd.h>

static MPI_Win window;
static MPI_File file;
static MPI_Request request, complete, inactive, arrived;
static MPI_Offset offset;
static long one = 1, got;
static int flag, which;
static char port[MPI_MAX_PORT_NAME];

#define WAIT MPI_Wait(&request, MPI_STATUS_IGNORE)
#define POLLS(X)                                                                                     \
    X(rget, (MPI_Rget(&got, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window, &request), WAIT))                \
    X(rput, (MPI_Rput(&one, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window, &request), WAIT))                \
    X(rget_all, (MPI_Rget(&got, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window, &request),                  \
                  MPI_Waitall(1, &request, MPI_STATUSES_IGNORE)))                                    \
    X(get, MPI_Get(&got, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window))                                    \
    X(get_bytes, MPI_Get(&got, 8, MPI_BYTE, 1, 0, 1, MPI_LONG, window))                              \
    X(fetch, MPI_Fetch_and_op(&one, &got, MPI_LONG, 1, 0, MPI_NO_OP, window))                        \
    X(get_accumulate, MPI_Get_accumulate(&one, 1, MPI_LONG, &got, 1, MPI_LONG, 1, 0, 1, MPI_LONG,    \
                                         MPI_MAX, window))                                           \
    X(swap, MPI_Compare_and_swap(&one, &one, &got, MPI_LONG, 1, 0, window))                          \
    X(flush, MPI_Win_flush(1, window))                                                               \
    X(flush_local, MPI_Win_flush_local_all(window))                                                  \
    X(sync, MPI_Win_sync(window))                                                                    \
    X(relock, (MPI_Win_unlock_all(window), MPI_Win_lock_all(0, window)))                             \
    X(wait_null, WAIT)                                                                               \
    X(test_null, MPI_Test(&request, &flag, MPI_STATUS_IGNORE))                                       \
    X(test_inactive, MPI_Test(&inactive, &flag, MPI_STATUS_IGNORE))                                  \
    X(testall, MPI_Testall(1, &inactive, &flag, MPI_STATUSES_IGNORE))                                \
    X(testany, MPI_Testany(1, &request, &which, &flag, MPI_STATUS_IGNORE))                           \
    X(testsome, MPI_Testsome(0, NULL, &flag, &which, MPI_STATUSES_IGNORE))                           \
    X(get_status, MPI_Request_get_status(complete, &flag, MPI_STATUS_IGNORE))                        \
    X(restart, (MPI_Start(&inactive), MPI_Wait(&inactive, MPI_STATUS_IGNORE)))                       \
    X(parrived, MPI_Parrived(arrived, 0, &flag))                                                     \
    X(parrived_null, MPI_Parrived(MPI_REQUEST_NULL, 0, &flag))                                       \
    X(iprobe_found, MPI_Iprobe(0, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE))                       \
    X(probe_found, MPI_Probe(0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE))                                \
    X(iprobe_null, MPI_Iprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE))           \
    X(barrier_alone, MPI_Barrier(MPI_COMM_SELF))                                                     \
    X(allreduce_alone, MPI_Allreduce(&one, &got, 1, MPI_LONG, MPI_SUM, MPI_COMM_SELF))               \
    X(ibarrier_alone, (MPI_Ibarrier(MPI_COMM_SELF, &request), WAIT))                                 \
    X(file_size, MPI_File_get_size(file, &offset))                                                   \
    X(file_read, MPI_File_read_at(file, 0, &got, 1, MPI_LONG, MPI_STATUS_IGNORE))                    \
    X(file_pointer, MPI_File_get_position_shared(file, &offset))                                     \
    X(lookup, MPI_Lookup_name("a name that nobody publishes", MPI_INFO_NULL, port))

#define DEFINE(name, call) \
    static void poll_##name(void) { (void)(call); }
POLLS(DEFINE)

/* After so many calls the peer is given time, at least a second in all. */
enum { unhurried = 2000, hopeless = 100000 };

static void try(const char *name, void (*call)(void)) {
    MPI_Request receive;
    int data = 0;
    char sent[64];
    snprintf(sent, sizeof sent, "%s.sent", name);
    if (world_rank == 1) {
        while (access(name, F_OK) != 0) sleep_ms(1);
        OK(MPI_Issend(&data, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &receive));
        close(creat(sent, 0600));
        OK(MPI_Wait(&receive, MPI_STATUS_IGNORE));
        return;
    }
    data = -1;
    OK(MPI_Irecv(&data, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &receive));
    close(creat(name, 0600));
    while (access(sent, F_OK) != 0) sleep_ms(1);
    /* The data come only after this rank has answered, and the peer has had a CPU. */
    for (int i = 1; *(volatile int *)&data != 0 && CHECKF(i < hopeless, "%s makes no progress", name); i++) {
        call();
        if (i > unhurried && i % 100 == 0) sleep_ms(1);
    }
    OK(MPI_Wait(&receive, MPI_STATUS_IGNORE));
}

int main(void) {
    check_start();
    long *memory, parts[2];
    request = MPI_REQUEST_NULL;
    OK(MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window));
    OK(MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    OK(MPI_Isend(&one, 1, MPI_LONG, 0, 0, MPI_COMM_SELF, &complete));
    OK(MPI_Recv_init(&got, 1, MPI_LONG, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &inactive));
    OK(MPI_Precv_init(parts, 2, 1, MPI_LONG, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &arrived));
    if (world_rank == 0) OK(MPI_Win_lock_all(0, window));
#define TRY(name, call) try(#name, poll_##name);
    POLLS(TRY)
    if (world_rank == 0) OK(MPI_Win_unlock_all(window));
    OK(MPI_Recv(&got, 1, MPI_LONG, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    OK(MPI_Wait(&complete, MPI_STATUS_IGNORE));
    OK(MPI_Request_free(&inactive));
    OK(MPI_Request_free(&arrived));
    OK(MPI_File_close(&file));
    OK(MPI_Win_free(&window));
    return check_finish();
}
