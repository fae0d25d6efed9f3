/* Sends long messages from memory that is hard on a network card: it comes and goes, is read-only, or is
 * more than may be registered. Ranks 0 and 1 are on one host, and 2 and 3 on another. See nic.c. */

#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { MIB = 1 << 20, ROUNDS = 3 };

static int rank, peer, wrong;
static char inbox[5 * MIB];

static void expect(const char *data, int size, int round) {
    for (int i = 0; i < size; i += 999) wrong |= data[i] != peer * 16 + round;
}

static void swap(const char *data, int size, int round) {
    MPI_Sendrecv(data, size, MPI_BYTE, peer, 0, inbox, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(inbox, size, round);
}

static char *fill(char *data, int size, int round) { return memset(data, rank * 16 + round, (size_t)size); }

static void allocated(int size, int round) {
    char *data;

    MPI_Alloc_mem(size, MPI_INFO_NULL, &data);
    swap(fill(data, size, round), size, round);
    MPI_Free_mem(data);
}

/* Each rank sends from its neighbour's part, whose pages the neighbour frees. */
static void shared_window(MPI_Comm host, int round) {
    MPI_Win window;
    MPI_Aint size;
    char *data;
    int unit;

    MPI_Win_allocate_shared(MIB, 1, MPI_INFO_NULL, host, &data, &window);
    MPI_Win_shared_query(window, 1 - rank % 2, &size, &unit, &data);
    swap(fill(data, MIB, round), MIB, round);
    MPI_Win_free(&window);
}

/* The library's copy of so much is mapped for one call. */
static void replaced(int round) {
    static char data[68 * MIB];

    MPI_Sendrecv_replace(fill(data, sizeof data, round), sizeof data, MPI_BYTE, peer, 0, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(data, sizeof data, round);
}

static void read_only(int round) {
    char *data = mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    mprotect(fill(data, MIB, round), MIB, PROT_READ);
    swap(data, MIB, round);
    munmap(data, MIB);
}

int main(int argc, char **argv) {
    MPI_Comm host;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    peer = rank ^ 2;
    for (int round = 0; round < ROUNDS; round++) allocated(MIB, round);
    for (int round = 0; round < ROUNDS; round++) allocated(5 * MIB, round);
    for (int round = 0; round < ROUNDS; round++) shared_window(host, round);
    for (int round = 0; round < ROUNDS; round++) read_only(round);
    for (int round = 0; round < 2 && rank % 2 == 0; round++) replaced(round);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    if (rank == 0) puts(wrong ? "wrong bytes" : "right bytes");
    MPI_Comm_free(&host);
    MPI_Finalize();
    return 0;
}
