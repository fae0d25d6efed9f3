/* The engine lock once it is shared. A thread that finds it free takes it, which keeps calls cheap.
 * The others stand in line, and once the first in line has waited a while, nobody may overtake it any
 * more, so no thread starves. */

#include "lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    HELD = 1,
    SLEEPER = 2, /* the first in line sleeps on the state */
    RESERVED = 4 /* and it is next */
};

PER_THREAD bool gompi_biased;
int gompi_inside;

static bool *first_thread; /* the address of its gompi_biased */
static int state;
static unsigned next_ticket, first_ticket;
static PER_THREAD bool engaged; /* from asking for the lock until it is released */

static void sleep_while(void *futex, int value, unsigned mask)
{
    syscall(SYS_futex, futex, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, mask);
}

static void wake(void *futex, unsigned mask)
{
    syscall(SYS_futex, futex, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, mask);
}

static bool change_state(int from, int to)
{
    return __atomic_compare_exchange_n(&state, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static unsigned mask_of(unsigned ticket) { return 1u << ticket % 32; }

static long long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void take_as_first_in_line(void)
{
    /* Handing the lock to a sleeper idles it for a wake-up, so that must be rare. */
    enum { PATIENCE = 500 * 1000 };
    long long since = nanoseconds();

    for (int marks = SLEEPER;;) {
        int seen = PEEK(state);
        if (!(seen & HELD)) {
            if (change_state(seen, HELD))
                return;
        } else if (change_state(seen, seen | marks)) {
            sleep_while(&state, seen | marks, FUTEX_BITSET_MATCH_ANY);
            if (nanoseconds() - since > PATIENCE)
                marks |= RESERVED;
        }
    }
}

static void take_in_turn(void)
{
    unsigned ticket = __atomic_fetch_add(&next_ticket, 1, __ATOMIC_SEQ_CST), first;

    __atomic_add_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
    while ((first = __atomic_load_n(&first_ticket, __ATOMIC_SEQ_CST)) != ticket)
        sleep_while(&first_ticket, (int)first, mask_of(ticket));
    take_as_first_in_line();
    __atomic_sub_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);

    first = __atomic_add_fetch(&first_ticket, 1, __ATOMIC_SEQ_CST);
    if (first != __atomic_load_n(&next_ticket, __ATOMIC_SEQ_CST))
        wake(&first_ticket, mask_of(first));
}

/* Makes every other thread's earlier stores visible here, and ours visible to its later loads. */
static void fence_all_threads(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
        return;
    /* The kernel refuses. No store stays in a processor's buffer for anything like this long. */
    for (struct timespec rest = {0, 20 * 1000 * 1000}; nanosleep(&rest, &rest) != 0 && errno == EINTR;) {
    }
}

static void revoke_bias(void)
{
    __atomic_store_n(&gompi_host.shared, 1, __ATOMIC_SEQ_CST);
    fence_all_threads();
    __atomic_add_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
    while (PEEK(gompi_inside))
        sleep_while(&gompi_inside, 1, FUTEX_BITSET_MATCH_ANY);
    __atomic_sub_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
}

void gompi_wake_revoker(void) { wake(&gompi_inside, FUTEX_BITSET_MATCH_ANY); }

bool gompi_holds_engine(void) { return engaged || (gompi_biased && gompi_inside); }

void gompi_lock_slow(bool may_overtake)
{
    if (gompi_forked) /* the holder may not have come along, and the child's calls only read */
        return;
    if (gompi_holds_engine())
        gompi_refuse_interruption();
    POKE(engaged, true);
    POKE(gompi_biased, false);
    if (!may_overtake || !change_state(0, HELD))
        take_in_turn();
    if (LIKELY(gompi_host.shared))
        return;
    if (first_thread == NULL)
        first_thread = &gompi_biased;
    else if (first_thread != &gompi_biased)
        revoke_bias();
}

void gompi_unlock_slow(void)
{
    bool alone = !gompi_host.shared && first_thread == &gompi_biased;

    if (__atomic_fetch_and(&state, RESERVED, __ATOMIC_RELEASE) & SLEEPER)
        wake(&state, FUTEX_BITSET_MATCH_ANY);
    POKE(engaged, false);
    POKE(gompi_biased, alone);
}
