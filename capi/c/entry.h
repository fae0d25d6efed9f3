/* What an entry point is made of. */

#ifndef GOMPI_ENTRY_H
#define GOMPI_ENTRY_H

#include "direct.h"
#include "lock.h"

#pragma GCC visibility push(default)
#if defined ABI_mpich
#include "mpich_gen.h"
#elif defined ABI_openmpi
#include "openmpi_gen.h"
#else
#include "mpi-ext.h"
#include "mpi.h"
#endif
#include "hidden_gen.h"
#pragma GCC visibility pop

/* No initializer: it would clear the arguments that the function does not have. */
#define FRAME(number, is_large, arguments) \
    struct frame frame;                    \
    frame.function = number;               \
    frame.large = is_large;                \
    frame.count = arguments

/* This is inlined because each level of calls costs a small message more than a nanosecond. */
__attribute__((always_inline)) static inline int gompi_direct(struct frame *frame)
{
    int function = frame->function;

    lock_engine();
    gompi_host.current = frame;
    struct goroutine *g = direct_goroutine(frame);
    if (!LIKELY(g != NULL))
        return gompi_decline(frame);
    struct go_results error = call_go(g, gompi_host.stubs[function], frame);
    if (!LIKELY(error.first == 0))
        return gompi_fail(frame, error);
    unlock_engine();
    return MPI_SUCCESS;
}

/* The MPI_ name is weak, so that a profiling library can define it and call the PMPI_ one. */
#define PROFILED(name) extern __typeof__(P##name) name __attribute__((weak, alias("P" #name)))

#define ALIAS(name, function)                                                              \
    extern PUBLIC __typeof__(P##function) P##name __attribute__((alias("P" #function))); \
    extern PUBLIC __typeof__(P##function) name __attribute__((weak, alias("P" #function)))

#endif
