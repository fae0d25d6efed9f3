/* Memory that is not malloc's or the program's variables, or that is special, is not adopted.
 *
 * ranks: 2
 * once: it tests the process, not the calls
 * env: GOMPI_HOSTS=1
 * env: GOMPI_HOSTS=1 ADOPT_BY=window
 */
#include "adopt.h"

#include <linux/io_uring.h>
#include <sys/resource.h>
#include <sys/uio.h>

enum { SIZE = 32 * PAGE };

static void test_other_owners(void) {
    char on_stack[SIZE];
    CHECK_LEFT_ALONE(on_stack, SIZE);
    char *below = malloc(2 * MiB), *own = mmap(NULL, 2 * MiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *above = malloc(2 * MiB);
    CHECK_LEFT_ALONE(own + PAGE, SIZE);
    adopt(below + MiB, SIZE), adopt(above + MiB, SIZE);
}

static void test_advised(void) {
    char *block = aligned_alloc(PAGE, SIZE);
    CHECK_INT(madvise(block, SIZE, MADV_DONTFORK), 0);
    CHECK_LEFT_ALONE(block, SIZE);
}

static void test_locked(void) {
    char *block = aligned_alloc(PAGE, SIZE);
    CHECK_INT(mlock(block, PAGE), 0);
    CHECK_LEFT_ALONE(block, SIZE);
    CHECK_INT(munlock(block, PAGE), 0);
    adopt(block, SIZE);
}

static void test_file_size_limit(void) {
    struct rlimit before, limit;
    char *block = malloc(SIZE);
    getrlimit(RLIMIT_FSIZE, &before);
    limit = (struct rlimit){1 << 30, before.rlim_max};
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &limit), 0);
    CHECK_LEFT_ALONE(page_up(block), SIZE - PAGE);
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &before), 0);
    adopt(block, SIZE);
}

/* Containers often refuse io_uring, and then nothing can be pinned by it. */
static void test_pinned(void) {
    struct io_uring_params parameters = {0};
    struct iovec pinned = {aligned_alloc(PAGE, SIZE), PAGE};
    int ring = (int)syscall(SYS_io_uring_setup, 1, &parameters);
    if (ring < 0) return;
    CHECK_INT(syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS, &pinned, 1), 0);
    CHECK_LEFT_ALONE((char *)pinned.iov_base, SIZE);
}

int main(void) {
    adopt_start();
    test_other_owners();
    test_advised();
    test_locked();
    test_file_size_limit();
    test_pinned();
    return check_finish();
}
