/* User-defined operations: the order of the operands, what the function is told, and its lifetime. */
#include "check.h"

static MPI_Datatype expected_type;

/* Appends decimal digits, which is associative but not commutative. It may call MPI. */
static void append(void *in, void *inout, int *length, MPI_Datatype *type) {
    MPI_Aint lb, extent;
    CHECK(*type == expected_type);
    OK(MPI_Type_get_extent(*type, &lb, &extent));
    for (int i = 0; i < *length; i++) {
        long left = *(long *)((char *)in + i * extent), *right = (long *)((char *)inout + i * extent);
        for (long rest = *right; rest > 0; rest /= 10) left *= 10;
        *right += left;
    }
}

static void add(void *in, void *inout, int *length, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *length; i++) ((int *)inout)[i] += ((int *)in)[i];
}

static void check_commutative(MPI_Op op, int want) {
    int got = -1;
    OK(MPI_Op_commutative(op, &got));
    CHECK_INT(got != 0, want);
}

static void in_order(void) {
    MPI_Op op;
    OK(MPI_Op_create(append, 0, &op));
    check_commutative(op, 0);
    OK(MPI_Type_create_resized(MPI_LONG, 0, 2 * sizeof(long), &expected_type));
    OK(MPI_Type_commit(&expected_type));
    long in[] = {12, -1, 3}, inout[] = {34, -2, 45}, digits = 0;
    OK(MPI_Reduce_local(in, inout, 2, expected_type, op));
    CHECK(inout[0] == 1234 && inout[1] == -2 && inout[2] == 345 && in[0] == 12 && in[2] == 3);
    OK(MPI_Reduce_local(in, inout, 0, expected_type, op));

    in[0] = in[2] = world_rank + 1;
    for (int rank = 0; rank < world_size; rank++) digits = 10 * digits + rank + 1;
    OK(MPI_Allreduce(in, inout, 2, expected_type, op, MPI_COMM_WORLD));
    CHECK(inout[0] == digits && inout[1] == -2 && inout[2] == digits);
    OK(MPI_Type_free(&expected_type));
    OK(MPI_Op_free(&op));
    CHECK(op == MPI_OP_NULL);
}

static void freed_in_flight(void) {
    MPI_Op op;
    MPI_Request request;
    int one = 1, sum = 0;
    OK(MPI_Op_create(add, 7, &op));
    check_commutative(op, 1);
    OK(MPI_Iallreduce(&one, &sum, 1, MPI_INT, op, MPI_COMM_WORLD, &request));
    OK(MPI_Op_free(&op));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CHECK_INT(sum, world_size);
}

#if MPI_AT_LEAST(4, 0)
/* These only count, so the vectors need not exist. */
static MPI_Count covered;
static char start[1];
static const uintptr_t apart = 6ULL << 30;

static void count_large(void *in, void *inout, MPI_Count *length, MPI_Datatype *type) {
    CHECK((uintptr_t)in - (uintptr_t)covered == (uintptr_t)start && (uintptr_t)inout - (uintptr_t)in == apart);
    CHECK(*type == MPI_BYTE && *length > 0);
    covered += *length;
}

static void count_small(void *in, void *inout, int *length, MPI_Datatype *type) {
    count_large(in, inout, &(MPI_Count){*length}, type);
}

static void beyond_int(void) {
    MPI_Op ops[2];
    OK(MPI_Op_create_c(count_large, 0, &ops[0]));
    OK(MPI_Op_create(count_small, 0, &ops[1]));
    for (int i = 0; i < 2; i++) {
        check_context("a function with %s length", i ? "an int" : "a large");
        covered = 0;
        OK(MPI_Reduce_local_c(start, (void *)((uintptr_t)start + apart), 5LL << 30, MPI_BYTE, ops[i]));
        CHECK_INT(covered, 5LL << 30);
        OK(MPI_Op_free(&ops[i]));
    }
}
#endif

int main(void) {
    check_start();
    check_commutative(MPI_SUM, 1), check_commutative(MPI_MAXLOC, 1);
    in_order(), freed_in_flight();
#if MPI_AT_LEAST(4, 0)
    beyond_int();
#endif
    return check_finish();
}
