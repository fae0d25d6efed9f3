/* A drawn case is one call with its circumstances, all spelt out in the case's name:
 *
 *     alltoall,form=nonblocking,bytes=40000,of=double,send=vector4,memory=static,offset=8
 *
 * The driver draws such names at random, and its usage text lists the options. */
#ifndef DRAWN_H
#define DRAWN_H

#include "worker.h"

enum form { blocking, nonblocking, persistent, fence, pscw, lock, flush };
enum element { of_byte, of_int, of_float, of_double };
enum operation { op_sum, op_max, op_user };
enum memory { heap, static_data, fresh, alloc_mem };
enum layout { contiguous, vector1, vector2, vector4, vector16, vector64, gathered, ragged, records, subarray };

/* A side is the sending or the receiving buffer: a block for each peer, all with one layout. */
struct side {
    enum layout layout;
    MPI_Datatype type;
    int count;           /* of the type, in a block */
    size_t extent;       /* of a block */
    int *places;         /* of each element in a block; null if they are adjacent */
    unsigned char *pool; /* holds all the buffers that take turns */
    unsigned char *at;   /* this run's buffer */
};

struct call {
    const char *name;
    void (*run)(void);
    enum { one_block, two_blocks, burst_of_blocks, block_per_rank } blocks;
};

enum { burst = 8 };

extern const struct call message_calls[], collective_calls[], window_calls[];

extern struct drawn {
    const struct call *call;
    enum form form;
    enum element element;
    enum operation operation;
    enum memory memory;
    int bytes, offset, buffers;
    bool in_place, types_once;

    int elements, blocks;
    MPI_Datatype basic;
    MPI_Op op;
    MPI_Comm ring;
    MPI_Request requests[2]; /* persistent ones, made by the first run */
    long stamp;              /* is part of every value */
    struct side send, receive;
} drawn;

/* The arguments that describe a side's first block, or its k-th. */
#define DATA(side) (side).at, (side).count, (side).type
#define BLOCK(side, k) (side).at + (k) * (side).extent, (side).count, (side).type

void lay_out(struct side *s);
void make_type(struct side *s);
void free_type(struct side *s);

/* The values in a block are scale times a sequence that all ranks know, plus a constant. So a sum
 * over the ranks has that form too. Timed runs reach one element of each cache line. */
void write_block(const struct side *s, int block, int elements, int constant);
void check_block(const struct side *s, int block, int elements, int scale, int constant);

void open_window(void), close_window(void);

#endif
