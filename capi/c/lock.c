/* The engine lock without the bias, and the granting and revoking of that.
 *
 * A thread that finds the lock free takes it, which keeps calls cheap. The others queue by ticket, and
 * spin before they sleep. Once the first in the queue has waited a while, nobody may overtake it any
 * more, so no thread starves. */

#include "lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    HELD = 1,
    SLEEPER = 2, /* the first in the queue sleeps on the state */
    RESERVED = 4 /* and it is next */
};

/* A revocation costs about as much as the bias saves in so many calls. */
enum { CALLS_FOR_BIAS = 1000 };

/* Each group has a cache line of its own, since threads spin on the first two. */
static struct {
    _Alignas(64) int state;
    _Alignas(64) unsigned next_ticket, first_ticket;
    int ticket_sleepers;

    /* The holder's. */
    _Alignas(64) struct bias *last; /* the thread that last held the futex lock */
    int streak;                     /* how often in a row it has, up to CALLS_FOR_BIAS */
    bool used, never_bias;
    struct bias *owner; /* of the bias, or null; it changes under owner_lives too */
} lock;

/* Keeps a thread from ending, and so freeing its gompi_bias, while a revoker looks at that. */
static pthread_mutex_t owner_lives = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;

PER_THREAD struct bias gompi_bias;
static PER_THREAD bool engaged; /* from asking for the futex lock until it is released */
static PER_THREAD bool known, ending;

static void sleep_while(void *futex, int value, unsigned mask)
{
    syscall(SYS_futex, futex, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, mask);
}

static void wake(void *futex, unsigned mask)
{
    syscall(SYS_futex, futex, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, mask);
}

static void relax(void)
{
#if defined __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
}

/* One round of a spin, which lasts a few microseconds in all. Returns false when that is over. The rounds
 * grow longer, so that a busy holder keeps the lock's line, and the engine's, for several calls at a time. */
static bool spin(int *round)
{
    enum { ROUNDS = 10, LONGEST_SHIFT = 5 };

    if (*round == ROUNDS)
        return false;
    ++*round;
    for (int turns = 1 << (*round < LONGEST_SHIFT ? *round : LONGEST_SHIFT); turns > 0; turns--)
        relax();
    return true;
}

static bool change_state(int from, int to)
{
    return __atomic_compare_exchange_n(&lock.state, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static unsigned mask_of(unsigned ticket) { return 1u << ticket % 32; }

static long long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void take_as_first_in_queue(void)
{
    /* Handing the lock to a sleeper idles it for a wake-up, so that must be rare. */
    enum { PATIENCE = 500 * 1000 };
    long long since = 0;

    for (int marks = SLEEPER, round = 0;;) {
        int seen = PEEK(lock.state);
        if (!(seen & HELD)) {
            if (change_state(seen, HELD))
                return;
        } else if (!spin(&round) && change_state(seen, seen | marks)) {
            since = since != 0 ? since : nanoseconds();
            sleep_while(&lock.state, seen | marks, FUTEX_BITSET_MATCH_ANY);
            if (nanoseconds() - since > PATIENCE)
                marks |= RESERVED;
        }
    }
}

static void take_in_turn(void)
{
    unsigned ticket = __atomic_fetch_add(&lock.next_ticket, 1, __ATOMIC_SEQ_CST), first;

    __atomic_add_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
    for (int round = 0; (first = PEEK(lock.first_ticket)) != ticket;) {
        if (spin(&round))
            continue;
        __atomic_add_fetch(&lock.ticket_sleepers, 1, __ATOMIC_SEQ_CST);
        sleep_while(&lock.first_ticket, (int)first, mask_of(ticket));
        __atomic_sub_fetch(&lock.ticket_sleepers, 1, __ATOMIC_SEQ_CST);
    }
    take_as_first_in_queue();
    __atomic_sub_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);

    first = __atomic_add_fetch(&lock.first_ticket, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&lock.ticket_sleepers, __ATOMIC_SEQ_CST) != 0)
        wake(&lock.first_ticket, mask_of(first));
}

/* Makes every other thread's earlier stores visible here, and ours visible to its later loads. */
static void fence_all_threads(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0 ||
        (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
         syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0))
        return;
    /* The kernel refuses. No store stays in a processor's buffer for anything like this long. */
    for (struct timespec rest = {0, 20 * 1000 * 1000}; nanosleep(&rest, &rest) != 0 && errno == EINTR;) {
    }
    lock.never_bias = true;
}

/* Returns when no thread has the bias or holds the engine by it. */
static void revoke_bias(void)
{
    pthread_mutex_lock(&owner_lives);
    struct bias *owner = lock.owner;
    if (owner != NULL)
        POKE(owner->owned, false);
    if (owner != NULL && owner != &gompi_bias) {
        __atomic_add_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
        fence_all_threads();
        while (PEEK(owner->inside))
            sleep_while(&owner->inside, 1, FUTEX_BITSET_MATCH_ANY);
        __atomic_sub_fetch(&gompi_host.waiters, 1, __ATOMIC_SEQ_CST);
    }
    POKE(lock.owner, NULL);
    pthread_mutex_unlock(&owner_lives);
}

void gompi_wake_revoker(void) { wake(&gompi_bias.inside, FUTEX_BITSET_MATCH_ANY); }

static void on_thread_end(void *unused)
{
    (void)unused;
    ending = true;
    if (gompi_forked)
        return;
    POKE(gompi_bias.owned, false);
    pthread_mutex_lock(&owner_lives);
    if (PEEK(lock.owner) == &gompi_bias)
        POKE(lock.owner, NULL);
    pthread_mutex_unlock(&owner_lives);
}

/* Called by each thread when it first holds the lock. The first of all gets the bias at once. */
static void meet_thread(void)
{
    known = true;
    if (lock.used) {
        POKE(gompi_host.shared, 1);
    } else {
        lock.used = true;
        lock.never_bias = pthread_key_create(&thread_end, on_thread_end) != 0;
        lock.last = &gompi_bias;
        lock.streak = CALLS_FOR_BIAS;
    }
    ending = lock.never_bias || pthread_setspecific(thread_end, &thread_end) != 0;
}

bool gompi_holds_engine(void) { return engaged || gompi_bias.inside; }

void gompi_lock_slow(bool may_overtake)
{
    if (gompi_forked) /* the holder may not have come along, and the child's calls only read */
        return;
    if (gompi_holds_engine())
        gompi_refuse_interruption();
    POKE(engaged, true);
    if (!may_overtake || !change_state(0, HELD))
        take_in_turn();
    if (PEEK(lock.owner) != NULL)
        revoke_bias();
    if (!LIKELY(known))
        meet_thread();
    if (lock.last != &gompi_bias) {
        lock.last = &gompi_bias;
        lock.streak = 0;
    } else if (lock.streak < CALLS_FOR_BIAS) {
        lock.streak++;
    }
}

void gompi_unlock_slow(void)
{
    /* Until engaged is cleared, a signal handler that calls MPI must not find the bias. The next holder may
     * revoke it before then, so it is granted here, with the thread inside it. */
    bool grant = lock.streak == CALLS_FOR_BIAS && !lock.never_bias && !ending && !gompi_forked && PEEK(gompi_host.waiters) == 0;

    if (grant) {
        POKE(gompi_bias.inside, 1);
        POKE(gompi_bias.owned, true);
        POKE(lock.owner, &gompi_bias);
    }
    if (__atomic_fetch_and(&lock.state, RESERVED, __ATOMIC_RELEASE) & SLEEPER)
        wake(&lock.state, FUTEX_BITSET_MATCH_ANY);
    POKE(engaged, false);
    if (grant)
        leave_biased();
}

void gompi_stay_engaged(void)
{
    POKE(gompi_bias.owned, false);
    POKE(engaged, true);
}

void gompi_relock(void)
{
    POKE(engaged, false);
    gompi_lock_slow(true);
}

void gompi_park(int *state, long spins, long yields, long timeout_ns)
{
    enum { PARKED, UNPARKED, ASLEEP }; /* as in internal/door/park.go */
    struct timespec timeout = {timeout_ns / 1000000000, timeout_ns % 1000000000};

    for (; spins > 0 && PEEK(*state) == PARKED; spins--)
        relax();
    for (; yields > 0 && PEEK(*state) == PARKED; yields--)
        sched_yield();
    if (timeout_ns > 0 && __atomic_compare_exchange_n(state, &(int){PARKED}, ASLEEP, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        syscall(SYS_futex, state, FUTEX_WAIT_PRIVATE, ASLEEP, &timeout, NULL, 0);
}
