/* MPI_Accumulate and MPI_Get_accumulate: operations, types, layouts and order. */
#include "window.h"

enum { N = 5000, PAIRS = 100, WINDOW_SIZE = 3 * N * sizeof(long double) };

enum { SUM, PROD, MAX, MIN, REPLACE, NO_OP, BAND, BOR, BXOR, LAND, LOR, LXOR, OPS };

static int expected(int op, int old, int operand) {
    const int results[OPS] = {old + operand, old * operand, old > operand ? old : operand,
                              old < operand ? old : operand, operand, old,
                              old & operand, old | operand, old ^ operand,
                              old && operand, old || operand, !old != !operand};
    return results[op];
}

/* Applies the first `ops` operations, each to a row of its own, and fetches the old values. */
#define OPERATIONS(T, type, ops)                                                                                   \
    do {                                                                                                           \
        const MPI_Op handles[OPS] = {MPI_SUM,  MPI_PROD, MPI_MAX,  MPI_MIN,  MPI_REPLACE, MPI_NO_OP,               \
                                     MPI_BAND, MPI_BOR,  MPI_BXOR, MPI_LAND, MPI_LOR,     MPI_LXOR};               \
        enum { ROW = 35 };                                                                                         \
        T *mine = (T *)w->base, operands[ROW], *fetched = GUARDED(T, OPS * ROW);                                   \
        for (int i = 0; i < ROW; i++) operands[i] = (T)(i % 5);                                                    \
        for (int i = 0; i < OPS * ROW; i++) mine[i] = (T)(i % 7);                                                  \
        begin_epoch(w, FENCE);                                                                                     \
        for (int op = 0; op < (ops); op++)                                                                         \
            OK(MPI_Get_accumulate(operands, ROW, type, fetched + op * ROW, ROW, type, w->right,                    \
                                  w->starts[w->right] + op * ROW * (MPI_Aint)sizeof(T), ROW, type, handles[op],    \
                                  w->win));                                                                        \
        end_epoch(w, FENCE);                                                                                       \
        for (int i = 0; i < (ops) * ROW; i++) {                                                                    \
            CHECKF(fetched[i] == (T)(i % 7), "%s: operation %d fetched a wrong value", #type, i / ROW);            \
            CHECKF(mine[i] == (T)expected(i / ROW, i % 7, i % 5), "%s: operation %d is wrong", #type, i / ROW);    \
        }                                                                                                          \
        RELEASE(fetched);                                                                                          \
    } while (0)

static void operations(const struct window *w) {
    OPERATIONS(signed char, MPI_SIGNED_CHAR, OPS);
    OPERATIONS(short, MPI_SHORT, OPS);
    OPERATIONS(int, MPI_INT, OPS);
    OPERATIONS(uint64_t, MPI_UINT64_T, OPS);
    OPERATIONS(float, MPI_FLOAT, BAND);
    OPERATIONS(double, MPI_DOUBLE, BAND);
    OPERATIONS(long double, MPI_LONG_DOUBLE, BAND);
}

/* Origin, result and target each have their own layout: every second, every third, and backwards. */
#define LAYOUTS(T, type)                                                                                           \
    do {                                                                                                           \
        MPI_Datatype origin, result, target;                                                                       \
        MPI_Aint last = w->starts[w->right] + 2 * (N - 1) * (MPI_Aint)sizeof(T);                                   \
        T *mine = (T *)w->base, *operands = GUARDED(T, 2 * N), *fetched = GUARDED(T, 3 * N);                       \
        OK(MPI_Type_vector(N, 1, 2, type, &origin));                                                               \
        OK(MPI_Type_vector(N, 1, 3, type, &result));                                                               \
        OK(MPI_Type_vector(N, 1, -2, type, &target));                                                              \
        OK(MPI_Type_commit(&origin)), OK(MPI_Type_commit(&result)), OK(MPI_Type_commit(&target));                  \
        memset(mine, UNTOUCHED, WINDOW_SIZE);                                                                      \
        for (int i = 0; i < N; i++) operands[2 * i] = (T)i, mine[2 * i] = 1;                                       \
        begin_epoch(w, LOCK);                                                                                      \
        OK(MPI_Accumulate(operands, 1, origin, w->right, last, 1, target, MPI_SUM, w->win));                       \
        OK(MPI_Get_accumulate(operands, 1, origin, fetched, 1, result, w->right, last, 1, target, MPI_SUM,         \
                              w->win));                                                                            \
        end_epoch(w, LOCK);                                                                                        \
        for (int i = 0; i < N; i++) {                                                                              \
            CHECK(fetched[3 * i] == (T)(1 + i));                                                                   \
            CHECK(mine[2 * (N - 1 - i)] == (T)(1 + 2 * i));                                                        \
            CHECK_UNTOUCHED(&fetched[3 * i + 1], 2 * sizeof(T));                                                   \
            CHECK_UNTOUCHED(&mine[2 * i + 1], sizeof(T));                                                          \
        }                                                                                                          \
        OK(MPI_Type_free(&origin)), OK(MPI_Type_free(&result)), OK(MPI_Type_free(&target));                        \
        RELEASE(operands), RELEASE(fetched);                                                                       \
    } while (0)

static void layouts(const struct window *w) {
    LAYOUTS(int, MPI_INT);
    LAYOUTS(double, MPI_DOUBLE);
}

/* Every rank offers PAIRS pairs to rank 0, which keeps the greatest and the padding. */
#define PAIR_TYPE(T, type)                                                                                         \
    do {                                                                                                           \
        struct pair {                                                                                              \
            T value;                                                                                               \
            int index;                                                                                             \
        } *mine = (struct pair *)w->base, offers[PAIRS], *want = GUARDED(struct pair, PAIRS),                      \
          *fetched = GUARDED(struct pair, PAIRS);                                                                  \
        memset(mine, UNTOUCHED, WINDOW_SIZE);                                                                      \
        memset(offers, 0, sizeof offers);                                                                          \
        for (int i = 0; i < PAIRS; i++) {                                                                          \
            mine[i].value = -1, mine[i].index = -1;                                                                \
            offers[i].value = (T)((i + world_rank) % world_size), offers[i].index = world_rank;                    \
            want[i].value = (T)(world_size - 1), want[i].index = world_size - 1 - i % world_size;                  \
        }                                                                                                          \
        OK(MPI_Win_fence(0, w->win));                                                                              \
        OK(MPI_Accumulate(offers, PAIRS, type, 0, w->starts[0], PAIRS, type, MPI_MAXLOC, w->win));                 \
        OK(MPI_Win_fence(0, w->win));                                                                              \
        OK(MPI_Get_accumulate(NULL, 0, type, fetched, PAIRS, type, 0, w->starts[0], PAIRS, type, MPI_NO_OP,        \
                              w->win));                                                                            \
        OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, w->win));                                                             \
        if (world_rank == 0) CHECK_BYTES(mine, want, sizeof offers);                                               \
        CHECK_UNTOUCHED(mine + PAIRS, sizeof offers);                                                              \
        CHECK_BYTES(fetched, want, sizeof offers);                                                                 \
        RELEASE(want), RELEASE(fetched);                                                                           \
    } while (0)

static void pair_types(const struct window *w) {
    PAIR_TYPE(short, MPI_SHORT_INT);
    PAIR_TYPE(int, MPI_2INT);
    PAIR_TYPE(double, MPI_DOUBLE_INT);
    PAIR_TYPE(long, MPI_LONG_INT);
}

/* One origin's accumulates take effect in order, whatever their sizes. */
static void order(const struct window *w) {
    int *ones = GUARDED(int, N), five = 5, three = 3, seen = 0;
    MPI_Aint first = w->starts[w->right], last = first + (N - 1) * (MPI_Aint)sizeof(int);
    for (int i = 0; i < N; i++) ones[i] = 1;
    begin_epoch(w, LOCK_ALL);
    OK(MPI_Accumulate(ones, N, MPI_INT, w->right, first, N, MPI_INT, MPI_REPLACE, w->win));
    OK(MPI_Accumulate(&five, 1, MPI_INT, w->right, last, 1, MPI_INT, MPI_REPLACE, w->win));
    OK(MPI_Fetch_and_op(NULL, &seen, MPI_INT, w->right, last, MPI_NO_OP, w->win));
    OK(MPI_Accumulate(&three, 1, MPI_INT, w->right, last, 1, MPI_INT, MPI_REPLACE, w->win));
    end_epoch(w, LOCK_ALL);
    CHECK_INT(seen, 5);
    CHECK_INT(((int *)w->base)[N - 1], 3);
    RELEASE(ones);
}

static void unaligned(const struct window *w) {
    int64_t one = 1, sum = 0;
    memcpy(w->base + 61, &sum, sizeof sum);
    OK(MPI_Win_fence(0, w->win));
    OK(MPI_Accumulate(&one, 1, MPI_INT64_T, 0, w->starts[0] + 61, 1, MPI_INT64_T, MPI_SUM, w->win));
    OK(MPI_Win_fence(MPI_MODE_NOSUCCEED, w->win));
    memcpy(&sum, w->base + 61, sizeof sum);
    CHECK_INT(sum, world_rank == 0 ? world_size : 0);
}

static void all(const struct window *w) {
    operations(w);
    layouts(w);
    pair_types(w);
    order(w);
    unaligned(w);
}

int main(void) {
    check_start();
    on_each_window(WINDOW_SIZE, all);
    return check_finish();
}
