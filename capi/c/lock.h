/* The engine lock. Only its holder touches the engine's state.
 *
 * It is a futex lock with a bias. A thread that has had the lock to itself for a while is given the
 * bias, and then pays two plain stores a call. Any other thread first takes the futex lock and then
 * revokes the bias, even in the middle of the owner's call. docs/threads.md has the costs. */

#ifndef GOMPI_LOCK_H
#define GOMPI_LOCK_H

#include "host.h"

#pragma GCC visibility push(hidden)

/* A thread's part in the bias. */
struct bias {
    int owned;  /* it may take the engine by the bias; a revoker clears this from another thread */
    int inside; /* it holds the engine that way, or is about to look whether it may */
};
extern PER_THREAD struct bias gompi_bias;

void gompi_lock_slow(bool may_overtake);
void gompi_unlock_slow(void);
void gompi_wake_revoker(void);

/* Whether this thread holds the engine, waits for it, or runs Go between the next two calls. */
bool gompi_holds_engine(void);
/* Follows unlock_engine in a thread that goes on running Go, which its signal handlers must not enter. */
void gompi_stay_engaged(void);
/* Ends that, and takes the engine. */
void gompi_relock(void);

/* Waits for a word of door.Parking to be set; see door.Park. */
void gompi_park(int *state, long spins, long yields, long timeout_ns);

#pragma GCC visibility pop

#define PEEK(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define POKE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

/* A fence belongs between this store and this load. The revoker's membarrier provides it. */
static inline bool mark_and_keep_bias(int inside)
{
    POKE(gompi_bias.inside, inside);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return PEEK(gompi_bias.owned);
}

static inline void leave_biased(void)
{
    if (!LIKELY(mark_and_keep_bias(0)))
        gompi_wake_revoker();
}

__attribute__((always_inline)) static inline void lock_engine(void)
{
    if (LIKELY(PEEK(gompi_bias.owned) && !gompi_bias.inside)) {
        if (LIKELY(mark_and_keep_bias(1)))
            return;
        leave_biased();
    }
    gompi_lock_slow(true);
}

static inline void unlock_engine(void)
{
    if (LIKELY(gompi_bias.inside))
        leave_biased();
    else
        gompi_unlock_slow();
}

#endif
