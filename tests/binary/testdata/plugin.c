/* A plug-in that uses MPI, and with HOST defined a program that loads and unloads it. The program's
 * memory is adopted though the library comes after libc, and stays ordinary when the plug-in is gone. */
#include "../../c/gompi/adopt.h"

#include <dlfcn.h>

enum { SIZE = 2 * MiB };

#ifndef HOST

int run(char *block) {
    static char own[SIZE / 16];
    adopt_start();
    CHECK_LEFT_ALONE(own, sizeof own);
    adopt(block, SIZE);
    OK(MPI_Finalize());
    return check_failures;
}

#else

int main(int argc, char **argv) {
    char *block = malloc(SIZE);
    /* The library then lies beyond the reach of a jump from libc. */
    for (size_t size = 3UL << 30; size >= PAGE; size /= 2) mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *plugin = dlopen(argv[argc - 1], RTLD_NOW);
    if (plugin == NULL) return puts(dlerror()), 1;
    CHECK_INT(((int (*)(char *))dlsym(plugin, "run"))(block), 0);
    CHECK_INT(dlclose(plugin), 0);
    fill_pattern(block, SIZE, 1);
    pid_t child = fork();
    if (child == 0) _exit(memset(block, 0, SIZE) != block);
    CHECK_CHILD(child);
    CHECK_PATTERN(block, SIZE, 1);
    CHECK(is_adopted(block, SIZE));
    CHECK_INT(madvise(page_up(block), PAGE, MADV_DONTNEED), 0);
    CHECK_ZEROS(page_up(block), PAGE);
    free(block);
    return check_verdict();
}

#endif
