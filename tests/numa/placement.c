/* Asks the kernel where the library's shared pages are. Argument i is "CPU:NODE": where rank i must
 * be bound, and where its memory must be.
 *
 * Each rank's own policy asks for the other node, so a first touch puts no page in the right place.
 * With REFUSE_MBIND set, that policy is all that is left, and NODE is what it asks for. */
#include "gompi/refusal.h"

#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

enum { page = 4096, large = 4 << 20, most_ranks = 8, most_mappings = 64 };

static int cpu_of[most_ranks], node_of[most_ranks];

static void prefer(int node) {
    unsigned long nodes = 1UL << node;
    long failed = syscall(SYS_set_mempolicy, MPOL_PREFERRED, &nodes, 64);
    CHECK(!failed || errno == EINVAL); /* a cpuset may forbid the node */
}

/* Every page of the range that exists must be on the node, and some must exist. */
static void expect_on(int node, const char *what, const void *start, size_t size) {
    int found = 0, astray = 0;
    for (char *at = (char *)((uintptr_t)start / page * page); at < (const char *)start + size; at += page) {
        unsigned char exists;
        int where = -1;
        if (!CHECK_INT(mincore(at, page, &exists), 0) || !(exists & 1)) continue;
        (void)*(volatile char *)at; /* move_pages sees only what this process has touched */
        CHECK_INT(syscall(SYS_move_pages, 0, 1L, &at, NULL, &where, 0), 0);
        found++;
        astray += where != node;
    }
    if (CHECKF(found > 0 && astray == 0, "%s: %d of %d pages are not on node %d", what, astray, found, node) &&
        size > page && (world_rank == 0 || world_rank == world_size - 1))
        printf("rank %d: %s: %d pages on node %d\n", world_rank, what, found, node);
}

struct mapping {
    char *start, *end;
};

/* Finds the mappings of the job's shared memory that have come since the last call. */
static int new_mappings(struct mapping *fresh) {
    static unsigned long seen[most_mappings];
    static int seen_count;
    int count = 0;
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps) && seen_count < most_mappings) {
        unsigned long start, end, offset;
        if (!strstr(line, "memfd:gompi") || sscanf(line, "%lx-%lx %*s %lx", &start, &end, &offset) != 3) continue;
        int known = 0;
        for (int i = 0; i < seen_count; i++) known |= seen[i] == offset;
        if (known) continue;
        seen[seen_count++] = offset;
        fresh[count++] = (struct mapping){(char *)start, (char *)end};
    }
    fclose(maps);
    return count;
}

static void expect_new_on(int node, const char *what) {
    struct mapping fresh[most_mappings];
    int count = new_mappings(fresh);
    CHECKF(count > 0, "%s was not made", what);
    for (int i = 0; i < count; i++) expect_on(node, what, fresh[i].start, (size_t)(fresh[i].end - fresh[i].start));
}

/* Returns how many pages of the new mappings hold a run of some byte. They must be on this rank's node.
 * Policies split a mapping in several. */
static int own_pages_with(int byte, const char *what) {
    char run[256];
    struct mapping parts[most_mappings];
    int found = 0;
    memset(run, byte, sizeof run);
    for (int count = new_mappings(parts), i = 0; i < count; i++)
        for (char *at = parts[i].start; at < parts[i].end; at += page) {
            unsigned char exists;
            if (mincore(at, page, &exists) != 0 || !(exists & 1) || !memmem(at, page, run, sizeof run)) continue;
            expect_on(node_of[world_rank], what, at, page);
            found++;
        }
    return found;
}

/* A rank finds its rings by what it was sent. */
static void rings(void) {
    static char out[most_ranks][3000], in[most_ranks][3000];
    for (int rank = 0; rank < world_size; rank++) memset(out[rank], 0xa0 + rank, sizeof out[0]);
    for (int round = 0; round < 8; round++)
        OK(MPI_Alltoall(out, sizeof out[0], MPI_BYTE, in, sizeof in[0], MPI_BYTE, MPI_COMM_WORLD));
    int found = own_pages_with(0xa0 + world_rank, "its rings");
    CHECKF(found >= world_size - 1, "only %d pages hold what this rank was sent", found);
}

/* A rank finds its slot of the board by what it has posted. The root of a gather posts nothing. */
static void board(void) {
    static char out[3000], in[most_ranks][sizeof out];
    for (int round = 0; round < 20; round++) OK(MPI_Barrier(MPI_COMM_WORLD));
    memset(out, 0xb0 + world_rank, sizeof out);
    for (int round = 0; round < 20; round++)
        OK(MPI_Gather(out, sizeof out, MPI_BYTE, in, sizeof out, MPI_BYTE, round % 2, MPI_COMM_WORLD));
    CHECKF(own_pages_with(0xb0 + world_rank, "its slot of the board") > 0, "no page of a board holds what this rank posted");
}

static void wide_ring(void) {
    static char data[large];
    int last = world_size - 1;
    if (world_rank == 0) {
        fill_pattern(data, large, 1);
        OK(MPI_Send(data, large, MPI_BYTE, last, 0, MPI_COMM_WORLD));
    } else if (world_rank == last) {
        OK(MPI_Recv(data, large, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        CHECK_PATTERN(data, large, 1);
    }
    if (world_rank == 0 || world_rank == last) expect_new_on(node_of[last], "the wide ring to the last rank");
}

/* The pages are touched on the other node, if the rank may use that, and must stay there when a window
 * moves them into the job's file. */
static void adopted_memory(void) {
    char *memory = memset(aligned_alloc(page, large), 1, large), *theirs;
    int node = -1, unit;
    MPI_Aint size = 0;
    MPI_Win win;
    CHECK_INT(syscall(SYS_move_pages, 0, 1L, &memory, NULL, &node, 0), 0);
    CHECK_INT(syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0), 0);
    for (int adopted = 0, rounds = 0; !adopted && CHECK(rounds++ < 100); sleep_ms(100)) {
        OK(MPI_Win_create(memory, large, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
        OK(MPI_Win_shared_query(win, world_size - 1 - world_rank, &size, &unit, &theirs));
        adopted = size > 0;
        OK(MPI_Allreduce(MPI_IN_PLACE, &adopted, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD));
        OK(MPI_Win_free(&win));
    }
    expect_on(node, "adopted memory", memory, large);
}

typedef int allocator(MPI_Aint, int, MPI_Info, MPI_Comm, void *, MPI_Win *);

/* The rank across the machine touches the window first. */
static void window(const char *what, allocator *allocate) {
    static char data[1 << 20];
    char *memory;
    MPI_Win win;
    OK(allocate(sizeof data, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win));
    fill_pattern(data, sizeof data, 2);
    OK(MPI_Win_fence(0, win));
    OK(MPI_Put(data, sizeof data, MPI_BYTE, world_size - 1 - world_rank, 0, sizeof data, MPI_BYTE, win));
    OK(MPI_Win_fence(0, win));
    CHECK_PATTERN(memory, sizeof data, 2);
    expect_on(node_of[world_rank], what, memory, sizeof data);
    OK(MPI_Win_free(&win));
}

/* The guest's sockets have two CPUs, one cache and one node each. */
static void split(const char *resource, int cpus) {
    MPI_Info info;
    MPI_Comm part;
    OK(MPI_Info_create(&info));
    OK(MPI_Info_set(info, "mpi_hw_resource_type", resource));
    OK(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &part));
    CHECKF(size_of(part) == cpus && rank_in(part) == world_rank % cpus, "the split by %s is wrong", resource);
    OK(MPI_Comm_free(&part));
    OK(MPI_Info_free(&info));
}

int main(int argc, char **argv) {
    cpu_set_t cpus;
    int refused = getenv("REFUSE_MBIND") != NULL;
    CHECK_INT(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    for (int i = 0; i < argc - 1 && i < most_ranks; i++) {
        CHECK_INT(sscanf(argv[i + 1], "%d:%d", &cpu_of[i], &node_of[i]), 2);
        if (CPU_ISSET(cpu_of[i], &cpus)) prefer(refused ? node_of[i] : 1 - node_of[i]);
    }
    if (refused) refuse(SYS_mbind, EPERM);
    setenv("GOMPI_KERNEL_COPY", "never", 1);
    check_start();
    CHECK_INT(world_size, argc - 1);
    CHECKF(CPU_COUNT(&cpus) == 1 && CPU_ISSET(cpu_of[world_rank], &cpus), "not bound to CPU %d", cpu_of[world_rank]);
    rings();
    board();
    wide_ring();
    window("MPI_Win_allocate", MPI_Win_allocate);
    window("MPI_Win_allocate_shared", MPI_Win_allocate_shared);
    if (!refused) adopted_memory();
    split("hwloc://NUMANode", 2);
    split("hwloc://L3Cache", 2);
    split("hwloc://Core", 1);
    return check_finish();
}
