/* The one-sided calls of drawn cases. The origin has the sending side's layout, and the target, which
 * is the next rank, the receiving side's. With memory=alloc the library allocates the window. */
#include "drawn.h"

enum { unwritten = 64 }; /* tells a window's first values from those of any origin */

static MPI_Win win;
static MPI_Group origins, targets;
static struct side exposed;

static void reset_window(void) {
    bool was_checking = checking;
    checking = true;
    MPI_Barrier(MPI_COMM_WORLD);
    write_block(&exposed, 0, drawn.elements, unwritten + rank);
    MPI_Barrier(MPI_COMM_WORLD);
    checking = was_checking;
}

void open_window(void) {
    MPI_Group world;
    exposed = drawn.receive;
    MPI_Aint bytes = (MPI_Aint)exposed.extent + drawn.offset, rounded = (bytes + 15) / 16 * 16; /* MPICH 4.0 fails at other sizes */
    if (drawn.memory == alloc_mem) MPI_Win_allocate(rounded, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed.pool, &win);
    else MPI_Win_create(exposed.pool, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    exposed.at = exposed.pool + drawn.offset;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &previous, &origins);
    MPI_Group_incl(world, 1, &next, &targets);
    MPI_Group_free(&world);
    reset_window();
    if (drawn.form == flush) MPI_Win_lock_all(0, win);
    if (drawn.form == fence) MPI_Win_fence(0, win);
}

void close_window(void) {
    if (drawn.form == flush) MPI_Win_unlock_all(win);
    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
    MPI_Win_free(&win);
}

static void begin_access(void) {
    if (drawn.form < fence) wrong("a one-sided call needs the form fence, pscw, lock or flush");
    if (checking) reset_window();
    if (drawn.form == lock) MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win);
    if (drawn.form == pscw) {
        MPI_Win_post(origins, 0, win);
        MPI_Win_start(targets, 0, win);
    }
}

/* Ends the access. If this run checks, the rank's own window must then hold the given values. */
static void end_access(int scale, int constant) {
    if (drawn.form == fence) MPI_Win_fence(0, win);
    if (drawn.form == lock) MPI_Win_unlock(next, win);
    if (drawn.form == flush) MPI_Win_flush(next, win);
    if (drawn.form == pscw) {
        MPI_Win_complete(win);
        MPI_Win_wait(win);
    }
    if (!checking) return;
    MPI_Barrier(MPI_COMM_WORLD);
    check_block(&exposed, 0, drawn.elements, scale, constant);
}

#define TARGET next, drawn.offset, drawn.receive.count, drawn.receive.type

static void put(void) {
    begin_access();
    write_block(&drawn.send, 0, drawn.elements, rank);
    MPI_Put(DATA(drawn.send), TARGET, win);
    end_access(1, previous);
}

static void get(void) {
    begin_access();
    write_block(&drawn.send, 0, 1, rank);
    MPI_Get(DATA(drawn.send), TARGET, win);
    end_access(1, unwritten + rank);
    check_block(&drawn.send, 0, drawn.elements, 1, unwritten + next);
}

static void accumulate(void) {
    begin_access();
    write_block(&drawn.send, 0, drawn.elements, rank);
    MPI_Accumulate(DATA(drawn.send), TARGET, MPI_SUM, win);
    end_access(2, unwritten + rank + previous);
}

/* One element is fetched with the call that is made for that. */
static void get_accumulate(void) {
    struct side *s = &drawn.send;
    begin_access();
    write_block(s, 0, drawn.elements, rank);
    if (drawn.elements == 1 && s->layout == contiguous && exposed.layout == contiguous)
        MPI_Fetch_and_op(s->at, s->at + s->extent, drawn.basic, next, drawn.offset, MPI_SUM, win);
    else MPI_Get_accumulate(BLOCK(*s, 0), BLOCK(*s, 1), TARGET, MPI_SUM, win);
    end_access(2, unwritten + rank + previous);
    if (checking) check_block(s, 1, drawn.elements, 1, unwritten + next);
}

const struct call window_calls[] = {
    {"put", put, one_block},
    {"get", get, one_block},
    {"accumulate", accumulate, one_block},
    {"get-accumulate", get_accumulate, two_blocks},
    {0},
};
