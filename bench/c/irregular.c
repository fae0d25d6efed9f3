/* Patterns of programs whose messages change in size, partner or place from step to step. */
#include "worker.h"

#include <stddef.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

/* A size between half the most and the most, which the receiver can work out to check it. */
static int varied(int most, int author) { return most - (int)((serial * 7919 + author * 104729L) % (most / 2 + 1)); }

static void receive_probed(const MPI_Status *status, int most) {
    int bytes;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    if (bytes != varied(most, status->MPI_SOURCE)) wrong("a message has the wrong size");
    unsigned char *data = allocate(bytes);
    MPI_Recv(data, bytes, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, WORLD, MPI_STATUS_IGNORE);
    expect(data, bytes, cache_line, status->MPI_SOURCE);
    free(data);
}

/* Rank 0 hands each job to whichever worker has just returned a result. */
static int master_and_workers(int bytes) {
    int jobs = 4 * (size - 1), job;
    if (rank > 0) {
        while (MPI_Recv(&job, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE) == MPI_SUCCESS && job < jobs) {
            sign(outgoing, varied(bytes, rank), cache_line, rank);
            MPI_Send(outgoing, varied(bytes, rank), MPI_BYTE, 0, job, WORLD);
        }
        return jobs;
    }
    for (job = 0; job < jobs + size - 1; job++) {
        MPI_Status status = {.MPI_SOURCE = job + 1};
        if (job >= size - 1) {
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
            receive_probed(&status, bytes);
        }
        MPI_Send(&job, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD);
    }
    return jobs;
}

/* The nonblocking consensus of Hoefler, Siebert and Lumsdaine: nobody knows who will send to it. */
static int consensus(int bytes) {
    enum { partners = 3 };
    MPI_Request sends[partners], barrier = MPI_REQUEST_NULL;
    MPI_Status statuses[partners];
    int tag = (int)(serial % 2), received = 0;
    sign(outgoing, varied(bytes, rank), cache_line, rank);
    for (int i = 0; i < partners; i++)
        MPI_Issend(outgoing, varied(bytes, rank), MPI_BYTE, (int)((rank + 1 + (serial + i) % (size - 1)) % size), tag, WORLD, &sends[i]);
    for (int done = 0, flag; !done;) {
        MPI_Iprobe(MPI_ANY_SOURCE, tag, WORLD, &flag, statuses);
        if (flag) {
            receive_probed(statuses, bytes);
            received++;
        }
        if (barrier != MPI_REQUEST_NULL) MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
        else if (MPI_Testall(partners, sends, &flag, statuses) == MPI_SUCCESS && flag) MPI_Ibarrier(WORLD, &barrier);
    }
    if (received != partners) wrong("the consensus ended too soon");
    return 1;
}

struct particle {
    long id;
    double position[3], force[3], charge;
    int species;
};

/* Particles leave for both neighbours, who first learn how many. The argument is the most that do. */
static int migration(int most) {
    MPI_Datatype fields, type;
    MPI_Aint offsets[] = {offsetof(struct particle, id), offsetof(struct particle, position), offsetof(struct particle, charge),
                          offsetof(struct particle, species)};
    MPI_Type_create_struct(4, (int[]){1, 3, 1, 1}, offsets, (MPI_Datatype[]){MPI_LONG, MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, &fields);
    MPI_Type_create_resized(fields, 0, sizeof(struct particle), &type);
    MPI_Type_commit(&type);
    for (int way = 0; way < 2; way++) {
        int to = way ? previous : next, from = way ? next : previous, leaving = varied(most, rank), arriving;
        struct particle *out = (struct particle *)outgoing, *in = (struct particle *)incoming;
        MPI_Request request;
        for (int i = 0; i < leaving; i++) out[i].id = out[i].species = pattern(rank, i);
        MPI_Sendrecv(&leaving, 1, MPI_INT, to, 0, &arriving, 1, MPI_INT, from, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv(in, arriving, type, from, 1, WORLD, &request);
        MPI_Send(out, leaving, type, to, 1, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < varied(most, from); i++)
            if (in[i].id != pattern(from, i) || in[i].species != in[i].id) wrong("a particle is wrong");
    }
    MPI_Type_free(&fields);
    MPI_Type_free(&type);
    return 1;
}

/* A bucket sort's exchange: the counts, and then the keys into memory that is allocated for them. */
static int buckets(int bytes) {
    int counts[2][size], starts[2][size], total = 0;
    for (int to = 0, at = 0; to < size; at += counts[0][to++]) {
        counts[0][to] = varied(bytes / size, rank + to);
        starts[0][to] = at;
        sign(outgoing + at, counts[0][to], cache_line, rank * size + to);
    }
    MPI_Alltoall(counts[0], 1, MPI_INT, counts[1], 1, MPI_INT, WORLD);
    for (int from = 0; from < size; total += counts[1][from++]) starts[1][from] = total;
    unsigned char *keys = allocate(total);
    MPI_Alltoallv(outgoing, counts[0], starts[0], MPI_BYTE, keys, counts[1], starts[1], MPI_BYTE, WORLD);
    for (int from = 0; from < size; from++) expect(keys + starts[1][from], varied(bytes / size, from + rank), cache_line, from * size + rank);
    free(keys);
    return 1;
}

static int shift_between(unsigned char *out, unsigned char *in, int bytes, int work) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(in, bytes, MPI_BYTE, previous, 0, WORLD, &requests[0]);
    sign(out, bytes, cache_line, rank);
    MPI_Isend(out, bytes, MPI_BYTE, next, 0, WORLD, &requests[1]);
    compute(work);
    MPI_Waitall(2, requests, statuses);
    expect(in, bytes, cache_line, previous);
    return 1;
}

/* The arrays of a Fortran program's common block. */
static int shift_static(int bytes) {
    static unsigned char arrays[2][4 << 20];
    return shift_between(arrays[0], arrays[1], bytes, 0);
}

static int shift_fresh(int bytes) {
    int length = varied(bytes, 0);
    unsigned char *out = allocate(length), *in = allocate(length);
    shift_between(out, in, length, 0);
    free(out);
    free(in);
    return 1;
}

/* The ranks take turns at having work to do while the messages travel. */
static int overlap(int bytes) { return shift_between(outgoing, incoming, bytes, (serial + rank) % 2 ? bytes / 16 : 0); }

const struct bench_case irregular_cases[] = {
    {.name = "master-workers", .run = master_and_workers},
    {.name = "consensus", .run = consensus},
    {.name = "migration", .run = migration},
    {.name = "buckets", .run = buckets},
    {.name = "shift-static", .run = shift_static},
    {.name = "shift-fresh", .run = shift_fresh},
    {.name = "overlap", .run = overlap},
    {0},
};
