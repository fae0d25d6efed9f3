/* Each rank exchanges messages with its neighbours, or with all ranks, and takes part in collectives. */
#include "check.h"

enum { size = 20000 };

static long shared_kibibytes(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    unsigned long start, end, sum = 0;
    for (char line[4096]; fgets(line, sizeof line, maps);)
        if (strstr(line, "/memfd:gompi") && sscanf(line, "%lx-%lx", &start, &end) == 2) sum += end - start;
    fclose(maps);
    return (long)(sum >> 10);
}

static void reduce(void) {
    for (int i = 0; i < 20; i++) {
        int sum = 1;
        OK(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
        CHECK_INT(sum, world_size);
    }
}

int main(int argc, char **argv) {
    static char out[size], in[size];
    int all = argc > 1 && strcmp(argv[1], "all") == 0;

    check_start();
    if (all) reduce(); /* which must leave room for the rings */
    fill_pattern(out, size, world_rank);
    for (int step = 1; step < (all ? world_size : 2); step++) {
        int next = (world_rank + step) % world_size, previous = (world_rank + world_size - step) % world_size;
        OK(MPI_Sendrecv(out, size, MPI_BYTE, next, 0, in, size, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        CHECK_PATTERN(in, size, previous);
    }
    if (!all) CHECKF(shared_kibibytes() < 8192, "%ld KiB are mapped", shared_kibibytes());
    reduce();
    return check_finish();
}
