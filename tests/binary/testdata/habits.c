/* Calls that break a rule of the standard, and what each ABI makes of them. It needs two ranks or more. */
#include "check.h"

#include <unistd.h>

/* Makes a call that the given ABIs tolerate and the others refuse, and yields whether it was tolerated. */
#define HABIT(abis, call, class) tolerated(BUILT_FOR(abis) ? OK(call) : FAILS(call, class) && 0, __LINE__)

static int tolerated(int was, int line) { return was && printf("tolerated at %s:%d\n", __FILE__, line); }

#define WORLD MPI_COMM_WORLD
#define SELF MPI_COMM_SELF
#define NO_STATUS MPI_STATUS_IGNORE

enum { room = 64 };
static int out[room], in[room], ones[room], zeros[room], steps[room], n, checking;
static MPI_Datatype type;
static MPI_Request request;
static MPI_Status status;
static MPI_Comm comm;

static void reset(void) {
    for (int i = 0; i < room; i++) out[i] = i + 100 * world_rank, in[i] = -1, ones[i] = 1, steps[i] = i;
}

static int copy(int count, MPI_Datatype from) {
    return MPI_Sendrecv(out, count, from, 0, 0, in, room, MPI_INT, 0, 0, SELF, NO_STATUS);
}

static void datatypes(void) {
    HABIT(ALL_ABIS, MPI_Send(out, 0, MPI_DATATYPE_NULL, MPI_PROC_NULL, 0, WORLD), 0);
    OK(MPI_Type_vector(2, 1, 2, MPI_INT, &type));
    HABIT(MPICH_ABI, MPI_Send(out, 0, type, MPI_PROC_NULL, 0, WORLD), MPI_ERR_TYPE);
    FAILS(copy(1, type), MPI_ERR_TYPE);
    OK(MPI_Type_free(&type));
    OK(MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type));
    if (HABIT(OPEN_MPI_ABI, MPI_Sendrecv(out, 2, type, 0, 0, in, 2, MPI_INT, 0, 0, SELF, NO_STATUS), MPI_ERR_TYPE)) CHECK_INT(in[1], out[2]);
    OK(MPI_Type_free(&type));
}

static void ignore(MPI_Comm *on, int *code, ...) { (void)on, (void)code; }

static void freed_handles(void) {
    MPI_Datatype stale, outer;
    for (int i = 0; i < 40; i++) { /* until the handles' values have come round */
        OK(MPI_Type_vector(2, 1, 2 + i, MPI_INT, &type) || MPI_Type_commit(&type) || MPI_Type_contiguous(2, type, &outer));
        stale = type;
        OK(MPI_Type_free(&type));
        if (HABIT(ALL_ABIS, MPI_Sendrecv(out, 1, stale, 0, 0, in, 2, MPI_INT, 0, 0, SELF, NO_STATUS), 0)) CHECK_INT(in[1], out[2 + i]);
        HABIT(ALL_ABIS, MPI_Type_size(stale, &n), 0);
    }
    OK(MPI_Type_contiguous(3, MPI_INT, &type) || MPI_Type_commit(&type) || MPI_Recv_init(in, 1, type, 0, 0, SELF, &request));
    stale = type;
    OK(MPI_Type_free(&type));
    if (HABIT(ALL_ABIS, MPI_Type_size(stale, &n), 0)) CHECK_INT(n, 3 * sizeof(int));
    OK(MPI_Request_free(&request));

    MPI_Group group, stale_group;
    OK(MPI_Comm_group(WORLD, &group));
    stale_group = group;
    OK(MPI_Group_free(&group));
    if (HABIT(ALL_ABIS, MPI_Group_size(stale_group, &n), 0)) CHECK_INT(n, world_size);

    MPI_Errhandler handler, stale_handler;
    OK(MPI_Comm_create_errhandler(ignore, &handler) || MPI_Comm_dup(SELF, &comm) || MPI_Comm_set_errhandler(comm, handler));
    stale_handler = handler;
    OK(MPI_Errhandler_free(&handler));
    HABIT(ALL_ABIS, MPI_Comm_set_errhandler(comm, stale_handler), 0);
    OK(MPI_Comm_free(&comm));

    OK(MPI_Type_create_f90_integer(4, &type));
    if (HABIT(MPICH_ABI, MPI_Type_free(&type), MPI_ERR_TYPE)) OK(MPI_Type_create_f90_integer(4, &type) || MPI_Type_size(type, &n));
}

static void arrays(void) {
    int block = MPI_DISTRIBUTE_BLOCK, any = MPI_DISTRIBUTE_DFLT_DARG;
    if (HABIT(MPICH_ABI, MPI_Type_create_subarray(1, ones, ones, ones, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG)) {
        OK(MPI_Type_commit(&type) || copy(1, type) || MPI_Type_free(&type));
        CHECK_INT(in[0], out[1]);
    }
    if (HABIT(MPICH_ABI, MPI_Type_create_subarray(1, zeros, zeros, zeros, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG))
        CHECK(MPI_Type_size(type, &n) == 0 && n == 0);
    if (HABIT(MPICH_ABI, MPI_Type_create_darray(1, 0, 1, zeros, &block, &any, ones, MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG))
        CHECK(MPI_Type_size(type, &n) == 0 && n == 0);
}

static void packing(void) {
    int at = 0;
    MPI_Aint external = 0;
    if (HABIT(ALL_ABIS, MPI_Unpack(out, 0, &at, in, 1, MPI_INT, WORLD), 0)) CHECK(at == 0 && in[0] == -1);
    if (HABIT(MPICH_ABI, MPI_Unpack(out, 8, &at, in, 4, MPI_INT, WORLD), MPI_ERR_TRUNCATE)) CHECK(at == 8 && in[1] == out[1] && in[2] == -1);
    at = 16;
    if (HABIT(MPICH_ABI, MPI_Pack(out, 4, MPI_INT, in, 20, &at, WORLD), MPI_ERR_TRUNCATE)) CHECK(at == 20 && in[4] == out[0] && in[5] == -1);
    if (HABIT(ALL_ABIS, MPI_Pack_external("native", ones, 1, MPI_INT, in, 4, &external), 0)) CHECK_INT(in[0], 1 << 24);
}

static void operations(void) {
    long long big = world_rank == 1 ? 1LL << 40 : 0, any = 7;
    unsigned char mine = world_rank == 1 ? 200 : 3, most = 0;
    char one = 1, sum = 0;
    if (HABIT(ALL_ABIS, MPI_Allreduce(&big, &any, 1, MPI_INTEGER8, MPI_LOR, WORLD), 0)) CHECK_INT(any, 1);
    if (HABIT(ALL_ABIS, MPI_Allreduce(&big, &any, 1, MPI_INTEGER8, MPI_LOR, WORLD), 0)) CHECK_INT(any, 1);
    if (HABIT(MPICH_ABI, MPI_Allreduce(out, in, 2, MPI_INTEGER, MPI_LAND, WORLD), MPI_ERR_OP)) CHECK(in[0] == 0 && in[1] == 1);
    if (HABIT(OPEN_MPI_ABI, MPI_Allreduce(&mine, &most, 1, MPI_BYTE, MPI_MAX, WORLD), MPI_ERR_OP)) CHECK_INT(most, 200);
    if (HABIT(ALL_ABIS, MPI_Allreduce(&one, &sum, 1, MPI_CHAR, MPI_SUM, WORLD), 0)) CHECK_INT(sum, world_size);
}

static void messages(void) {
    if (HABIT(OPEN_MPI_ABI, MPI_Bsend(out, 2, MPI_INT, 0, 0, SELF), MPI_ERR_BUFFER)) {
        OK(MPI_Recv(in, 2, MPI_INT, 0, 0, SELF, NO_STATUS));
        CHECK_INT(in[1], out[1]);
    }
    OK(MPI_Send_init(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request));
    OK(MPI_Start(&request));
    HABIT(VENDORS_ABIS, MPI_Start(&request), MPI_ERR_REQUEST);
    OK(MPI_Wait(&request, NO_STATUS));
    OK(MPI_Request_free(&request));
}

static void error_fields(void) {
    enum { untouched = 77 };
    for (int call = 0; call < 3; call++) {
        OK(MPI_Irecv(in, 1, MPI_INT, 0, 0, SELF, &request));
        OK(MPI_Ssend(out, 1, MPI_INT, 0, 0, SELF));
        status.MPI_ERROR = untouched;
        OK(call == 0 ? MPI_Waitall(1, &request, &status) : call == 1 ? MPI_Testall(1, &request, &n, &status) : MPI_Waitsome(1, &request, &n, in, &status));
        CHECK_INT(status.MPI_ERROR, BUILT_FOR(call == 0 ? VENDORS_ABIS : OPEN_MPI_ABI) ? 0 : untouched);
    }
    status.MPI_ERROR = untouched;
    OK(MPI_Probe(MPI_PROC_NULL, 0, SELF, &status));
    CHECK_INT(status.MPI_ERROR, BUILT_FOR(MPICH_ABI) ? 0 : untouched);
}

static void still_in_step(void) {
    int word = world_rank ? 0 : 42, sum = 0;
    OK(MPI_Bcast(&word, 1, MPI_INT, 0, WORLD));
    OK(MPI_Allreduce(&word, &sum, 1, MPI_INT, MPI_SUM, WORLD));
    CHECK_INT(sum, 42 * world_size);
}

#define SKIPPED_BY(rank, call) ((void)(world_rank != (rank) && HABIT(ALL_ABIS, call, 0)), still_in_step())

static void skipped_collectives(void) {
    for (int rank = 0; rank < 2; rank++) {
        SKIPPED_BY(rank, MPI_Bcast(out, 0, MPI_INT, 0, WORLD));
        SKIPPED_BY(rank, MPI_Ibcast(out, 0, MPI_INT, 0, WORLD, &request) || MPI_Wait(&request, NO_STATUS));
        SKIPPED_BY(rank, MPI_Reduce(out, in, 0, MPI_INT, MPI_SUM, 0, WORLD));
        SKIPPED_BY(rank, MPI_Allreduce(out, in, 0, MPI_INT, MPI_SUM, WORLD));
        SKIPPED_BY(rank, MPI_Scan(out, in, 0, MPI_INT, MPI_SUM, WORLD));
        SKIPPED_BY(rank, MPI_Exscan(out, in, 0, MPI_INT, MPI_SUM, WORLD));
        SKIPPED_BY(rank, MPI_Reduce_scatter(out, in, zeros, MPI_INT, MPI_SUM, WORLD));
        SKIPPED_BY(rank, MPI_Reduce_scatter_block(out, in, 0, MPI_INT, MPI_SUM, WORLD));
        SKIPPED_BY(rank, MPI_Gather(out, 0, MPI_INT, in, 0, MPI_INT, 0, WORLD));
        SKIPPED_BY(rank, MPI_Scatter(out, 0, MPI_INT, in, 0, MPI_INT, 0, WORLD));
        SKIPPED_BY(rank, MPI_Allgather(out, 0, MPI_INT, in, 0, MPI_INT, WORLD));
        SKIPPED_BY(rank, MPI_Allgatherv(out, 0, MPI_INT, in, zeros, zeros, MPI_INT, WORLD));
        SKIPPED_BY(rank, MPI_Alltoall(out, 0, MPI_INT, in, 0, MPI_INT, WORLD));
    }
}

/* Each call with one buffer must give what it gives with two. Long vectors take other algorithms. */
static void aliased_buffers(void) {
    for (int count = 1; count <= 100000; count *= 300) {
        size_t size = sizeof(int) * count * world_size;
        int *one = malloc(size), *from = malloc(size), *to = malloc(size), mine = world_rank * count;
        fill_pattern(from, size, world_rank);
#define ALIASED(call, a, b, ...)                                                           \
    if (memcpy(one, from, size), memcpy(to, from, size), HABIT(OPEN_MPI_ABI, call(one + a, ##__VA_ARGS__ INTO(one)), MPI_ERR_BUFFER)) \
    OK(call(from + a, ##__VA_ARGS__ INTO(to))), CHECK_BYTES(one, to, b)
#define INTO(buffer) , buffer, count, MPI_INT, MPI_SUM, WORLD
        ALIASED(MPI_Allreduce, 0, size);
        ALIASED(MPI_Scan, 0, size);
        ALIASED(MPI_Exscan, 0, size);
        ALIASED(MPI_Reduce_scatter_block, 0, size / world_size);
#undef INTO
#define INTO(buffer) , buffer, count, MPI_INT, WORLD
        ALIASED(MPI_Allgather, mine, size, count, MPI_INT);
        ALIASED(MPI_Alltoall, 0, size, count, MPI_INT);
#undef INTO
#define INTO(buffer) , buffer, count, MPI_INT, 0, SELF
        ALIASED(MPI_Gather, 0, size, count, MPI_INT);
        ALIASED(MPI_Scatter, 0, size, count, MPI_INT);
        free(one), free(from), free(to);
    }
    if (HABIT(OPEN_MPI_ABI, MPI_Reduce_local(ones, ones, 1, MPI_INT, MPI_SUM), MPI_ERR_BUFFER)) CHECK_INT(ones[0], 2);
}

static void short_broadcast(void) {
    if (checking || !BUILT_FOR(OPEN_MPI_ABI)) return;
    OK(MPI_Bcast(world_rank ? in : out, world_rank ? 4 : 2, MPI_INT, 0, WORLD));
    if (world_rank) CHECK(in[1] == 1 && in[2] == -1);
    still_in_step();
}

static void error_codes(void) {
    char text[MPI_MAX_ERROR_STRING];
    if (HABIT(MPICH_ABI, MPI_Error_class(-5, &n), MPI_ERR_ARG)) CHECK_INT(n, MPI_ERR_UNKNOWN);
    if (HABIT(MPICH_ABI, MPI_Error_string(12345, text, &n), MPI_ERR_ARG)) CHECK(strstr(text, "MPI_ERR_UNKNOWN"));
}

static void communicators(void) {
    if (HABIT(MPICH_ABI, MPI_Comm_split(WORLD, -1, 0, &comm), MPI_ERR_ARG)) CHECK_INT(size_of(comm), world_size), MPI_Comm_free(&comm);
    if (HABIT(VENDORS_ABIS, MPI_Comm_remote_size(WORLD, &n), MPI_ERR_COMM)) CHECK_INT(n, BUILT_FOR(MPICH_ABI) ? world_size : 0);
}

static void grids(void) {
    if (HABIT(MPICH_ABI, MPI_Dims_create(4, 2, ones), MPI_ERR_DIMS)) CHECK_INT(ones[0], 1);
    if (HABIT(MPICH_ABI, MPI_Cart_create(WORLD, 2, steps, zeros, 0, &comm), MPI_ERR_DIMS)) CHECK(comm == MPI_COMM_NULL);
    OK(MPI_Cart_create(SELF, 2, ones, zeros, 0, &comm));
    if (HABIT(OPEN_MPI_ABI, MPI_Cart_coords(comm, 0, 1, in), MPI_ERR_ARG)) CHECK(in[0] == 0 && in[1] == -1);
    if (HABIT(OPEN_MPI_ABI, MPI_Cart_get(comm, 1, in, in + 2, in + 4), MPI_ERR_ARG)) CHECK(in[0] == 1 && in[2] == 0 && in[3] == -1);
    OK(MPI_Comm_free(&comm));
}

static void graphs(void) {
    int ends[] = {MPI_PROC_NULL, 0}, two = 2, minus = -1, degree, weighted;
    if (HABIT(MPICH_ABI, MPI_Dist_graph_create_adjacent(SELF, 2, ends, ones, 2, ends, ones, MPI_INFO_NULL, 0, &comm), MPI_ERR_RANK)) {
        OK(MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, comm));
        CHECK(in[0] == -1 && in[1] == out[1]);
        OK(MPI_Dist_graph_neighbors(comm, 2, in, in + 2, 2, in + 4, in + 6));
        CHECK(in[0] == MPI_PROC_NULL && in[4] == MPI_PROC_NULL && in[5] == 0);
        OK(MPI_Comm_free(&comm));
    }
    if (HABIT(OPEN_MPI_ABI, MPI_Dist_graph_create(SELF, 1, zeros, &two, ends, ones, MPI_INFO_NULL, 0, &comm), MPI_ERR_RANK)) {
        OK(MPI_Dist_graph_neighbors_count(comm, &n, &degree, &weighted));
        CHECK(n == 1 && degree == 1);
        OK(MPI_Comm_free(&comm));
    }
    if (HABIT(MPICH_ABI, MPI_Dist_graph_create(SELF, 1, zeros, ones, zeros, &minus, MPI_INFO_NULL, 0, &comm), MPI_ERR_ARG)) MPI_Comm_free(&comm);
}

static MPI_Win window;
static int *memory, next;

static void open_window(MPI_Comm over) {
    OK(MPI_Win_allocate(room * sizeof(int), sizeof(int), MPI_INFO_NULL, over, &memory, &window));
    OK(MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN));
    memset(memory, 0, room * sizeof(int));
    next = (rank_in(over) + 1) % size_of(over);
    OK(MPI_Barrier(over));
}

static void epochs(void) {
    open_window(SELF);
    if (HABIT(OPEN_MPI_ABI, MPI_Put(ones, 1, MPI_INT, 0, 0, 1, MPI_INT, window), MPI_ERR_RMA_SYNC)) CHECK_INT(memory[0], 1);
    HABIT(OPEN_MPI_ABI, MPI_Win_flush(0, window), MPI_ERR_RMA_SYNC);
    HABIT(OPEN_MPI_ABI, MPI_Win_flush_all(window), MPI_ERR_RMA_SYNC);
    OK(MPI_Win_lock_all(0, window));
    HABIT(OPEN_MPI_ABI, MPI_Win_fence(0, window), MPI_ERR_RMA_SYNC);
    OK(MPI_Win_unlock_all(window));
    OK(MPI_Win_free(&window));
    if (BUILT_FOR(OPEN_MPI_ABI)) return; /* which tolerates what follows only on one host */
    open_window(WORLD);
    OK(MPI_Win_lock(MPI_LOCK_SHARED, world_rank, 0, window));
    int put = HABIT(MPICH_ABI, MPI_Put(ones, 1, MPI_INT, next, 0, 1, MPI_INT, window), MPI_ERR_RMA_SYNC);
    OK(MPI_Win_unlock(world_rank, window));
    OK(MPI_Barrier(WORLD));
    CHECK_INT(memory[0], put);
    OK(MPI_Win_free(&window));
}

static void accesses(void) {
    double half = 0.5, nought = 0, old = 7;
    open_window(WORLD);
    OK(MPI_Win_fence(0, window));
    int got = HABIT(VENDORS_ABIS, MPI_Get(in, 1, MPI_INT, next, 8, 2, MPI_INT, window), MPI_ERR_TRUNCATE);
    int alike = HABIT(VENDORS_ABIS, MPI_Accumulate(ones, 1, MPI_INT32_T, next, 2, 1, MPI_INT, MPI_SUM, window), MPI_ERR_TYPE);
    int bytes = HABIT(VENDORS_ABIS, MPI_Accumulate(ones, 4, MPI_BYTE, next, 3, 1, MPI_INT, MPI_REPLACE, window), MPI_ERR_TYPE);
    FAILS(MPI_Accumulate(ones, 1, MPI_FLOAT, next, 2, 1, MPI_INT, MPI_SUM, window), MPI_ERR_TYPE);
    int added = HABIT(OPEN_MPI_ABI, MPI_Fetch_and_op(ones, NULL, MPI_INT, next, 4, MPI_SUM, window), MPI_ERR_ARG);
    int swapped = HABIT(OPEN_MPI_ABI, MPI_Compare_and_swap(&half, &nought, &old, MPI_DOUBLE, next, 0, window), MPI_ERR_TYPE);
    OK(MPI_Win_fence(0, window));
    CHECK(in[0] == got - 1 && in[1] == -1 && memory[2] == alike && memory[3] == bytes && memory[4] == added);
    if (swapped) CHECK(old == 0 && memcmp(memory, &half, sizeof half) == 0);
    OK(MPI_Win_free(&window));
}

static void abandoned_epochs(void) {
    for (int epoch = 0; epoch < 3; epoch++) {
        in[0] = 0;
        OK(MPI_Win_create(in, sizeof in, sizeof(int), MPI_INFO_NULL, WORLD, &window) || MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN));
        OK(epoch == 0 ? MPI_Win_fence(0, window) : epoch == 1 ? MPI_Win_lock_all(0, window) : MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window));
        OK(MPI_Accumulate(ones, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window));
        if (!HABIT(OPEN_MPI_ABI, MPI_Win_free(&window), MPI_ERR_RMA_SYNC))
            OK((epoch == 0 ? MPI_Win_fence(0, window) : epoch == 1 ? MPI_Win_unlock_all(window) : MPI_Win_unlock(0, window)) || MPI_Win_free(&window));
        CHECK_INT(in[0], world_rank ? 0 : world_size);
    }
}

static void window_memory(void) {
    MPI_Info info;
    OK(MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, SELF, &window));
    if (BUILT_FOR(MPICH_ABI)) tolerated(FAILS(MPI_Win_unlock_all(window), MPI_ERR_RMA_SYNC), __LINE__); /* elsewhere it is fatal */
    OK(MPI_Win_free(&window));
    if (HABIT(OPEN_MPI_ABI, MPI_Win_create(NULL, 16, 1, MPI_INFO_NULL, WORLD, &window), MPI_ERR_BASE)) OK(MPI_Win_free(&window));
    if (HABIT(OPEN_MPI_ABI, MPI_Win_allocate_shared(0, 0, MPI_INFO_NULL, SELF, &memory, &window), MPI_ERR_DISP)) OK(MPI_Win_free(&window));
    OK(MPI_Info_create(&info) || MPI_Info_set(info, "mpi_minimum_memory_alignment", "24"));
    if (HABIT(VENDORS_ABIS, MPI_Alloc_mem(8, info, &memory), MPI_ERR_INFO_VALUE)) OK(MPI_Free_mem(memory));
    OK(MPI_Info_free(&info));
    OK(MPI_Win_create_dynamic(MPI_INFO_NULL, SELF, &window) || MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN));
    OK(MPI_Win_attach(window, in, sizeof in));
    if (HABIT(MPICH_ABI, MPI_Win_attach(window, in, sizeof in), MPI_ERR_RMA_ATTACH)) OK(MPI_Win_detach(window, in));
    OK(MPI_Win_detach(window, in));
    HABIT(MPICH_ABI, MPI_Win_detach(window, in), MPI_ERR_RMA_RANGE);
    OK(MPI_Win_free(&window));
}

static MPI_File file;
enum { scratch = MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE };

static MPI_Offset closed_size(void) {
    MPI_Offset size = -1;
    OK(MPI_File_sync(file));
    OK(MPI_File_get_size(file, &size));
    OK(MPI_File_close(&file));
    return size;
}

static void opening(void) {
    int mode = MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE | (world_rank ? 0 : MPI_MODE_CREATE);
    if (HABIT(ALL_ABIS, MPI_File_open(WORLD, "data", scratch | MPI_MODE_RDWR | 1 << 20, MPI_INFO_NULL, &file), 0)) closed_size();
    if (HABIT(OPEN_MPI_ABI, MPI_File_open(WORLD, "data", mode, MPI_INFO_NULL, &file), MPI_ERR_NOT_SAME)) {
        OK(MPI_File_write_at_all(file, world_rank, out, 1, MPI_BYTE, NO_STATUS));
        CHECK_INT(closed_size(), world_size);
    }
    OK(MPI_File_open(WORLD, "data", scratch | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL, MPI_INFO_NULL, &file));
    int wrote = HABIT(OPEN_MPI_ABI, MPI_File_write(file, out, 1, MPI_BYTE, NO_STATUS), MPI_ERR_UNSUPPORTED_OPERATION);
    CHECK_INT(closed_size(), wrote);
}

static void views(void) {
    OK(MPI_File_open(WORLD, "data", scratch | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    OK(MPI_Type_contiguous(0, MPI_INT, &type) || MPI_Type_commit(&type));
    if (HABIT(MPICH_ABI, MPI_File_set_view(file, 0, type, type, "native", MPI_INFO_NULL), MPI_ERR_TYPE))
        OK(MPI_File_write_all(file, out, 0, MPI_INT, NO_STATUS));
    OK(MPI_Type_free(&type));
    HABIT(ALL_ABIS, MPI_File_set_view(file, 16 * world_rank, MPI_INT, MPI_INT, "NATIVE", MPI_INFO_NULL), 0);
    OK(MPI_File_write_all(file, out, 1, MPI_INT, NO_STATUS));
    HABIT(OPEN_MPI_ABI, MPI_File_write_at(file, -1, out, 0, MPI_INT, NO_STATUS), MPI_ERR_ARG);
    int bytes = 0;
    for (int i = 0; i < 2; i++) bytes += 3 * HABIT(OPEN_MPI_ABI, MPI_File_write(file, "abcdef" + 3 * i, 3, MPI_CHAR, NO_STATUS), MPI_ERR_TYPE);
    OK(MPI_File_read_at(file, 0, in, bytes ? 3 : 1, MPI_INT, NO_STATUS));
    CHECK(in[0] == out[0] && memcmp(in + 1, "abcdef", bytes) == 0);
    CHECK_INT(closed_size(), 16 * (world_size - 1) + 4 + bytes);
}

static void split_accesses(void) {
    OK(MPI_File_open(WORLD, "kept", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    OK(MPI_File_write_at_all_begin(file, world_rank, out, 1, MPI_BYTE));
    HABIT(ALL_ABIS, MPI_File_write_all_end(file, out, &status), 0);
    OK(MPI_File_write_at_all_begin(file, world_size + world_rank, out, 1, MPI_BYTE));
    HABIT(ALL_ABIS, MPI_File_close(&file), 0);
    OK(MPI_File_open(WORLD, "kept", scratch | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    CHECK_INT(closed_size(), 2 * world_size);
}

int main(void) {
    void (*const tests[])(void) = {datatypes, freed_handles, arrays, packing, operations, messages, error_fields, skipped_collectives, aliased_buffers,
                                   short_broadcast, error_codes, communicators, grids, graphs, epochs, accesses, abandoned_epochs,
                                   window_memory, opening, views, split_accesses};
    setvbuf(stdout, NULL, _IOLBF, 0);
    checking = getenv("GOMPI_CHECK") != NULL;
    if (BUILT_FOR(MPICH_ABI)) HABIT(MPICH_ABI, MPI_Init_thread(NULL, NULL, 7, NULL), 0);
    else OK(MPI_Init(NULL, NULL));
    check_started();
    OK(MPI_Query_thread(&n));
    CHECK_INT(n, BUILT_FOR(MPICH_ABI) ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    for (int i = 0; i < COUNT_OF(tests); i++) reset(), tests[i]();
    if (!BUILT_FOR(OPEN_MPI_ABI)) return check_finish();
    OK(MPI_Alloc_mem(1 << 20, MPI_INFO_NULL, &memory) || MPI_Finalize() || MPI_Free_mem(memory));
    return check_verdict();
}
