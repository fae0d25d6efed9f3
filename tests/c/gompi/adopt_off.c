/* Nothing is adopted if the setting or a limit on address space says so.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1 GOMPI_SHARE_BUFFERS=0
 * env: GOMPI_HOSTS=1 LIMIT=1
 */
#include "adopt.h"

#include <sys/resource.h>

int main(void) {
    enum { SIZE = 32 * PAGE };
    char *block;
    if (getenv("LIMIT") != NULL) CHECK_INT(setrlimit(RLIMIT_AS, &(struct rlimit){1L << 36, 1L << 36}), 0);
    adopt_start();
    OK(MPI_Alloc_mem(SIZE, MPI_INFO_NULL, &block));
    for (by_window = 0; by_window < 2; by_window++) CHECK_LEFT_ALONE(block, SIZE);
    OK(MPI_Free_mem(block));
    return check_finish();
}
