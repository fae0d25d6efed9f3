/* A child that was forked after Go's runtime had started. It has the runtime's memory but none of its
 * threads, which may have held its locks. So it runs only the queries that need nothing of the runtime. */

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "direct.h"
#include "lock.h"

bool gompi_forked;

void gompi_refuse_forked_child(void)
{
    fflush(stdout);
    fputs("gompi: MPI was called in a forked child, which has none of the library's threads and can only ask about "
          "ranks, sizes, names and the like. Call MPI in the parent, fork before the first MPI call, or exec the child.\n", stderr);
    _exit(1);
}

int gompi_answer_child(struct frame *frame)
{
    const struct go_function *query = gompi_host.queries != NULL ? gompi_host.queries[frame->function] : NULL;

    if (query == NULL || call_go_without_runtime(query, frame).first != 0)
        gompi_refuse_forked_child();
    return 0;
}

static void note_fork(void)
{
    gompi_forked = gompi_started;
    gompi_bias.owned = false;
    gompi_host.stubs = NULL; /* so every call comes to gompi_answer_child */
    gompi_host.launcher = -1;
    gompi_host.pmix_abort = NULL;
}

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
