/* Misused buffers and threads that --check finds, and correct programs that come close. The argument
 * names one. A comment that starts with @ marks a line that a test expects in the report. */
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define APART __attribute__((noinline))

static int rank, peer;
static int in[64], out[64];
static MPI_Request requests[2];

static void await(int count) { MPI_Waitall(count, requests, MPI_STATUSES_IGNORE); }
static void send_ints(int count) { MPI_Send(out, count, MPI_INT, peer, 0, WORLD); }

static void short_allocation(void) {
    int *numbers = malloc(10 * sizeof *numbers);
    if (rank == 0) send_ints(1);
    if (rank == 1) MPI_Recv(numbers + 2, 9, MPI_INT, 0, 0, WORLD, IGNORE); /* @short_allocation */
    free(numbers);
}

APART static void receive_into(void *buffer, int count) { MPI_Recv(buffer, count, MPI_INT, 0, 0, WORLD, IGNORE); } /* @receive_into */

APART static void short_local(void) {
    int few[3];
    if (rank == 0) send_ints(1);
    if (rank == 1) receive_into(few, 4);
    __asm__ volatile("" : : "r"(few) : "memory");
}

static void short_static(void) {
    if (rank == 0) send_ints(1);
    if (rank == 1) MPI_Recv(in + 60, 5, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void wrong_type(void) {
    static float single[4];
    if (rank == 0) MPI_Allreduce(MPI_IN_PLACE, single, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

static void wrong_sign(void) {
    if (rank == 0) MPI_Allreduce(MPI_IN_PLACE, in, 2, MPI_UNSIGNED, MPI_MAX, MPI_COMM_SELF);
}

struct particle {
    char kind;
    double mass;
};

static MPI_Datatype particle_type(MPI_Aint mass_at) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, mass_at}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    return type;
}

/* Only unoptimized code keeps its pointers in memory. */
__attribute__((optimize("O0"))) static void share_particle(MPI_Aint mass_at) {
    MPI_Datatype type = particle_type(mass_at);
    struct particle *volatile one = calloc(1, sizeof *one);
    if (rank == 0) MPI_Bcast(one, 1, type, 0, MPI_COMM_SELF);
    MPI_Type_free(&type);
    free(one);
}

static void wrong_displacement(void) { share_particle(1); }

static void overlap(void) {
    if (rank == 0) send_ints(4), send_ints(4);
    if (rank == 0) return;
    MPI_Irecv(in, 4, MPI_INT, 0, 0, WORLD, &requests[0]);     /* @first_receive */
    MPI_Irecv(in + 3, 4, MPI_INT, 0, 0, WORLD, &requests[1]); /* @second_receive */
    await(2);
}

static void scratch(void) {
    if (rank == 0) send_ints(4), send_ints(4);
    for (int i = 0; i < 2 * rank; i++) MPI_Irecv(in, 4, MPI_INT, 0, 0, WORLD, &requests[i]);
    await(2 * rank);
}

static void unfinalized(void) { exit(0); }

static void overlapping_blocks(void) { MPI_Gatherv(out, 2, MPI_INT, in, (int[]){2, 2}, (int[]){0, 1}, MPI_INT, 0, WORLD); }

static void changed_operand(void) {
    MPI_Iallreduce(out, in, 4, MPI_INT, MPI_SUM, WORLD, &requests[0]);
    out[3] += rank;
    await(1);
}

static void changed_result(void) {
    if (rank == 0) send_ints(1);
    if (rank == 0) return;
    MPI_Irecv(in, 1, MPI_INT, 0, 0, WORLD, &requests[0]);
    in[0] = 77;
    await(1);
}

static void freed(void) {
    if (rank == 1) receive_into(in, 1);
    if (rank == 1) return;
    int *number = calloc(1, sizeof *number);
    MPI_Isend(number, 1, MPI_INT, 1, 0, WORLD, &requests[0]);
    free(number);
    await(1);
}

static void *barrier(void *unused) {
    MPI_Barrier(WORLD);
    return unused;
}

static void other_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, barrier, NULL);
    pthread_join(thread, NULL);
}

/* Whichever thread comes first waits in MPI for the other. */
static void *talk_to_self(void *sends) {
    if (sends) MPI_Ssend(out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    else MPI_Recv(in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, IGNORE);
    return NULL;
}

static void two_threads(void) {
    pthread_t thread;
    if (rank == 1) return;
    pthread_create(&thread, NULL, talk_to_self, out);
    talk_to_self(NULL);
    pthread_join(thread, NULL);
}

static void neighbors(MPI_Datatype received) {
    MPI_Comm ring;
    int counts[] = {1, 2}, swapped[] = {2, 1}, displacements[] = {0, 8};
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Neighbor_alltoallv(out, counts, displacements, MPI_INT, (char[64]){0}, swapped, displacements, received, ring);
    MPI_Comm_free(&ring);
}

static void neighbor_type(void) { neighbors(MPI_FLOAT); }

static void partitions(MPI_Datatype received) {
    static char space[64];
    if (rank == 0) MPI_Psend_init(out, 2, 2, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &requests[0]);
    if (rank == 1) MPI_Precv_init(space, 1, 4, received, 0, 0, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Start(&requests[0]);
    out[0]++;
    if (rank == 0) MPI_Pready_range(0, 1, requests[0]);
    await(1);
    MPI_Request_free(&requests[0]);
}

static void partition_type(void) { partitions(MPI_FLOAT); }

static void between_groups(int root, MPI_Op op) {
    MPI_Comm inter;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 0, &inter);
    MPI_Reduce(out, in, 2, MPI_INT, op, root, inter);
    MPI_Comm_free(&inter);
}

static void inter_root(void) { between_groups(0, MPI_SUM); }
static void inter_operation(void) { between_groups(rank ? 0 : MPI_ROOT, rank ? MPI_MAX : MPI_SUM); }

static void file_type(void) {
    MPI_File file;
    if (rank == 1) return;
    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_FLOAT, MPI_FLOAT, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, out, 4, MPI_INT, IGNORE);
    MPI_File_close(&file);
}

static void interleaved_receives(void) {
    MPI_Datatype column;
    MPI_Type_vector(4, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < 2; i++)
        MPI_Irecv(in + i, 1, column, peer, 0, WORLD, &requests[i]);
    send_ints(4), send_ints(4);
    await(2);
    MPI_Type_free(&column);
}

static void two_allocations(void) {
    int *parts[] = {calloc(1, sizeof(int)), calloc(1, sizeof(int))};
    MPI_Aint addresses[2];
    MPI_Datatype both;
    for (int i = 0; i < 2; i++)
        MPI_Get_address(parts[i], &addresses[i]);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &both);
    MPI_Type_commit(&both);
    MPI_Bcast(MPI_BOTTOM, 1, both, 0, WORLD);
    MPI_Type_free(&both);
    free(parts[0]), free(parts[1]);
}

static void after_header(void) {
    struct header { long count; } *header = calloc(1, sizeof *header + 2 * sizeof(double));
    MPI_Bcast(header + 1, 2, MPI_DOUBLE, 0, WORLD);
    free(header);
}

static void correct(void) {
    static char raw[16];
    after_header();
    interleaved_receives();
    two_allocations();
    share_particle(offsetof(struct particle, mass));
    MPI_Bcast(raw, 2, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(in, sizeof in, MPI_CHAR, 0, WORLD);
    neighbors(MPI_INT);
    partitions(MPI_INT);
    between_groups(rank ? 0 : MPI_ROOT, MPI_SUM);
}

int main(int argc, char **argv) {
#define CASE(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(short_allocation), CASE(short_local), CASE(short_static), CASE(wrong_type), CASE(wrong_sign),
                 CASE(wrong_displacement), CASE(overlap), CASE(scratch), CASE(unfinalized), CASE(overlapping_blocks), CASE(changed_operand), CASE(changed_result),
                 CASE(freed), CASE(other_thread), CASE(two_threads), CASE(neighbor_type), CASE(partition_type), CASE(inter_root),
                 CASE(inter_operation), CASE(file_type), CASE(correct)};
    int provided;

    MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_SERIALIZED : MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return MPI_Finalize();
        }
    return 2;
}
