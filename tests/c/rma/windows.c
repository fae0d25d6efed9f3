/* Making windows, and what they say about themselves. */
#include "window.h"

static void *attribute(MPI_Win win, int key) {
    void *value = NULL;
    int found = 0;
    OK(MPI_Win_get_attr(win, key, &value, &found));
    if (!CHECK(found)) _Exit(1);
    return value;
}

static void check_attributes(MPI_Win win, void *base, MPI_Aint size, int unit, int flavor) {
    int model = *(int *)attribute(win, MPI_WIN_MODEL);
    CHECK(attribute(win, MPI_WIN_BASE) == base);
    CHECK_INT(*(MPI_Aint *)attribute(win, MPI_WIN_SIZE), size);
    CHECK_INT(*(int *)attribute(win, MPI_WIN_DISP_UNIT), unit);
    CHECK_INT(*(int *)attribute(win, MPI_WIN_CREATE_FLAVOR), flavor);
    CHECK(model == MPI_WIN_UNIFIED || model == MPI_WIN_SEPARATE);
}

/* Rank r has r + 1 ints to a displacement unit. Each puts its rank at its neighbour's displacement 1. */
static void check_units_and_free(MPI_Comm comm, MPI_Win win, int *base) {
    int rank = rank_in(comm), size = size_of(comm), order;
    MPI_Group of_window, of_comm;
    OK(MPI_Win_fence(0, win));
    OK(MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 1, 1, MPI_INT, win));
    OK(MPI_Win_fence(0, win));
    CHECK_INT(base[rank + 1], (rank + size - 1) % size);

    OK(MPI_Win_get_group(win, &of_window));
    OK(MPI_Comm_group(comm, &of_comm));
    OK(MPI_Group_compare(of_window, of_comm, &order));
    CHECK_INT(order, MPI_IDENT);
    OK(MPI_Group_free(&of_window));
    OK(MPI_Group_free(&of_comm));
    OK(MPI_Win_free(&win));
}

static void sizes_and_units(MPI_Comm comm) {
    int unit = (rank_in(comm) + 1) * (int)sizeof(int), *own = GUARDED(int, 2 * unit), *base;
    MPI_Win win;
    OK(MPI_Win_create(own, 2 * unit, unit, MPI_INFO_NULL, comm, &win));
    check_attributes(win, own, 2 * unit, unit, MPI_WIN_FLAVOR_CREATE);
    check_units_and_free(comm, win, own);
    OK(MPI_Win_allocate(2 * unit, unit, MPI_INFO_NULL, comm, &base, &win));
    check_attributes(win, base, 2 * unit, unit, MPI_WIN_FLAVOR_ALLOCATE);
    check_units_and_free(comm, win, base);
#if MPI_AT_LEAST(4, 0)
    OK(MPI_Win_create_c(own, 2 * unit, unit, MPI_INFO_NULL, comm, &win));
    check_units_and_free(comm, win, own);
    OK(MPI_Win_allocate_c(2 * unit, unit, MPI_INFO_NULL, comm, &base, &win));
    check_units_and_free(comm, win, base);
#endif
    OK(MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &win));
    check_attributes(win, MPI_BOTTOM, 0, 1, MPI_WIN_FLAVOR_DYNAMIC);
    OK(MPI_Win_free(&win));
    RELEASE(own);
}

/* Only rank 0 exposes memory, and the window outlives its communicator. */
static void one_owner(void) {
    int sum = 0, one = 1;
    MPI_Comm comm;
    MPI_Win win;
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    OK(MPI_Win_create(world_rank ? NULL : &sum, world_rank ? 0 : sizeof sum, 1, MPI_INFO_NULL, comm, &win));
    OK(MPI_Comm_free(&comm));
    OK(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win));
    OK(MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win));
    OK(MPI_Win_unlock(0, win));
    OK(MPI_Win_free(&win));
    CHECK_INT(sum, world_rank ? 0 : world_size);
}

static void check_hint(MPI_Win win, const char *key, const char *want) {
    char value[64] = "";
    int found = 0;
    MPI_Info used;
    OK(MPI_Win_get_info(win, &used));
    OK(MPI_Info_get(used, key, sizeof value - 1, value, &found));
    CHECK_INT(found, want != NULL);
    if (want) CHECK_STRING(value, want);
    OK(MPI_Info_free(&used));
}

static void names_and_hints(void) {
    char name[MPI_MAX_OBJECT_NAME];
    int length = -1, *base;
    MPI_Info hints;
    MPI_Win win;
    OK(MPI_Info_create(&hints));
    OK(MPI_Info_set(hints, "accumulate_ordering", "none"));
    OK(MPI_Info_set(hints, "no_such_hint", "true"));
    OK(MPI_Win_allocate(0, 1, hints, MPI_COMM_WORLD, &base, &win));
    OK(MPI_Info_free(&hints));
    check_hint(win, "accumulate_ordering", "none");
    check_hint(win, "no_locks", "false");
    check_hint(win, "no_such_hint", NULL);
    OK(MPI_Info_create(&hints));
    OK(MPI_Info_set(hints, "no_locks", "true"));
    OK(MPI_Win_set_info(win, hints));
    OK(MPI_Info_free(&hints));
    check_hint(win, "no_locks", "true");
    check_hint(win, "accumulate_ordering", "none");

    OK(MPI_Win_get_name(win, name, &length));
    CHECK_STRING(name, "");
    OK(MPI_Win_set_name(win, "halo"));
    OK(MPI_Win_get_name(win, name, &length));
    CHECK_STRING(name, "halo");
    CHECK_INT(length, 4);
#if MPI_AT_LEAST(4, 1)
    OK(MPI_Win_get_name(MPI_WIN_NULL, name, &length));
    CHECK_STRING(name, "MPI_WIN_NULL");
#endif
    OK(MPI_Win_free(&win));
}

/* Rank r of a host has r % 3 ints, so some have none. */
static void shared(int contiguous) {
    MPI_Comm host;
    MPI_Info hints;
    MPI_Win win;
    OK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host));
    int rank = rank_in(host), *mine, *theirs, *end = NULL, unit;
    MPI_Aint size, bytes = rank % 3 * (MPI_Aint)sizeof(int);
    OK(MPI_Info_create(&hints));
    OK(MPI_Info_set(hints, "alloc_shared_noncontig", contiguous ? "false" : "true"));
    OK(MPI_Win_allocate_shared(bytes, sizeof(int), hints, host, &mine, &win));
    OK(MPI_Info_free(&hints));
    check_attributes(win, mine, bytes, sizeof(int), MPI_WIN_FLAVOR_SHARED);
    OK(MPI_Win_fence(0, win));
    for (int i = 0; i < rank % 3; i++) mine[i] = 10 * rank + i;
    OK(MPI_Win_fence(0, win));
    for (int owner = 0; owner < size_of(host); owner++) {
        OK(MPI_Win_shared_query(win, owner, &size, &unit, &theirs));
        CHECK_INT(size, owner % 3 * sizeof(int));
        if (size == 0) continue;
        CHECK_INT(unit, sizeof(int));
        for (int i = 0; i < owner % 3; i++) CHECK_INT(theirs[i], 10 * owner + i);
        if (contiguous && end) CHECK(theirs == end);
        end = theirs + owner % 3;
    }
    OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &theirs));
    CHECK_INT(size, size_of(host) > 1 ? sizeof(int) : 0);
    if (size > 0) CHECK_INT(*theirs, 10);
    OK(MPI_Win_free(&win));

#if MPI_AT_LEAST(4, 0)
    MPI_Aint large_unit;
    OK(MPI_Win_allocate_shared_c(16, 8, MPI_INFO_NULL, host, &mine, &win));
    OK(MPI_Win_shared_query_c(win, rank, &size, &large_unit, &theirs));
    CHECK(theirs == mine && size == 16 && large_unit == 8);
    OK(MPI_Win_free(&win));
#endif
#if MPI_AT_LEAST(4, 1)
    /* Whichever parts this rank can load from, the null process stands for rank 0. */
    int own[2];
    OK(MPI_Win_create(own, (rank > 0 ? 2 : 1) * sizeof(int), sizeof(int), MPI_INFO_NULL, host, &win));
    OK(MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &theirs));
    CHECK(size == 0 || size == sizeof(int));
    OK(MPI_Win_free(&win));
#endif
    OK(MPI_Comm_free(&host));
}

/* Regions come and go within one epoch, and one datatype reaches into two of them. */
static void attach_and_detach(void) {
    enum { REGIONS = 20 };
    int left = (world_rank + world_size - 1) % world_size, right = (world_rank + 1) % world_size;
    MPI_Win win;
    OK(MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    OK(MPI_Win_lock_all(0, win));
    for (int round = 0; round < 3; round++) {
        int *regions[REGIONS];
        MPI_Aint mine[REGIONS], theirs[REGIONS];
        for (int i = 0; i < REGIONS; i++) {
            regions[i] = GUARDED(int, 1 + round);
            OK(MPI_Win_attach(win, regions[i], (1 + round) * sizeof(int)));
            OK(MPI_Get_address(regions[i] + round, &mine[i]));
        }
        OK(MPI_Sendrecv(mine, REGIONS, MPI_AINT, left, 0, theirs, REGIONS, MPI_AINT, right, 0, MPI_COMM_WORLD,
                        MPI_STATUS_IGNORE));
        int values[REGIONS];
        for (int i = 0; i < REGIONS; i++) {
            values[i] = 100 * world_rank + i;
            if (i >= 2) OK(MPI_Put(&values[i], 1, MPI_INT, right, theirs[i], 1, MPI_INT, win));
        }
        MPI_Datatype first_two;
        OK(MPI_Type_create_hindexed_block(2, 1, theirs, MPI_INT, &first_two));
        OK(MPI_Type_commit(&first_two));
        OK(MPI_Put(values, 2, MPI_INT, right, 0, 1, first_two, win));
        OK(MPI_Type_free(&first_two));
        OK(MPI_Win_flush(right, win));
        OK(MPI_Barrier(MPI_COMM_WORLD));
        OK(MPI_Win_sync(win));
        for (int i = 0; i < REGIONS; i++) {
            CHECK_INT(regions[i][round], 100 * left + i);
            OK(MPI_Win_detach(win, regions[i]));
            RELEASE(regions[i]);
        }
    }
    OK(MPI_Win_unlock_all(win));
    OK(MPI_Win_free(&win));
}

static void alloc_mem(void) {
    enum { BLOCKS = 300 };
    void *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uint64_t seed = 1;
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = i % 100 == 1 ? 300000 : i == 0 ? 0 : next_random(&seed) % 2000;
        OK(MPI_Alloc_mem((MPI_Aint)sizes[i], MPI_INFO_NULL, &blocks[i]));
        CHECK_INT((uintptr_t)blocks[i] % sizeof(long double), 0);
        fill_pattern(blocks[i], sizes[i], i);
    }
    for (int i = 0; i < BLOCKS; i++) {
        CHECK_PATTERN(blocks[i], sizes[i], i);
        OK(MPI_Free_mem(blocks[i]));
    }
}

int main(void) {
    check_start();
    on_each_communicator(sizes_and_units);
    one_owner();
    names_and_hints();
    shared(1);
    shared(0);
    attach_and_detach();
    alloc_mem();
    return check_finish();
}
