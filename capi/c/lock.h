/* The engine lock. Only its holder runs Go.
 *
 * It is biased to the first thread that takes it, which then pays two plain stores a call. When a
 * second thread comes, it revokes the bias for good, even in the middle of the first one's call,
 * and from then on every thread takes a futex lock. */

#ifndef GOMPI_LOCK_H
#define GOMPI_LOCK_H

#include "host.h"

#pragma GCC visibility push(hidden)

/* This thread takes the engine by the bias. It does not while it holds the futex lock. */
extern PER_THREAD bool gompi_biased;
/* Written only by that thread: it holds the engine, or is about to look whether it may. */
extern int gompi_inside;

void gompi_lock_slow(bool may_overtake);
void gompi_unlock_slow(void);
void gompi_wake_revoker(void);
bool gompi_holds_engine(void);

#pragma GCC visibility pop

#define PEEK(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define POKE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

/* The revoker's membarrier stands in for the fence that belongs between this store and this load. */
static inline bool mark_and_keep_bias(int inside)
{
    POKE(gompi_inside, inside);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return !PEEK(gompi_host.shared);
}

static inline void leave_biased(void)
{
    if (!LIKELY(mark_and_keep_bias(0)))
        gompi_wake_revoker();
}

__attribute__((always_inline)) static inline void lock_engine(void)
{
    if (LIKELY(gompi_biased && !gompi_inside)) {
        if (LIKELY(mark_and_keep_bias(1)))
            return;
        leave_biased();
    }
    gompi_lock_slow(true);
}

static inline void unlock_engine(void)
{
    if (LIKELY(gompi_biased))
        leave_biased();
    else
        gompi_unlock_slow();
}

#endif
