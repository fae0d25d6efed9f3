/* Starting Go's runtime, at the first call that needs it. Until then the library has no thread, no
 * handler and no memory of its own, and a forked child is as good as its parent. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "entry.h"
#include "runtime.h"

/* runtime.ld defines this. The constructor starts a thread, which brings up the runtime. */
extern __attribute__((visibility("hidden"))) void (*const gompi_runtime_constructor)(int argc, char **argv);

bool gompi_started;

#if defined ABI_mpich
#define ABI_NAME "MPICH"
#elif defined ABI_openmpi
#define ABI_NAME "Open MPI"
#else
#define ABI_NAME "standard"
#endif
const char gompi_library_version[] = "gompi " RELEASE " (" ABI_NAME " ABI, " GO_RELEASE ")";

static int argument_count;
static char **arguments;

__attribute__((constructor)) static void note_arguments(int argc, char **argv)
{
    argument_count = argc;
    arguments = argv;
}

static struct rlimit file_limit;
static int placeholders[STDERR_FILENO + 1], placeholder_count;

void gompi_start_runtime(void)
{
    /* It sees none of the program's variables. Package door collects, and adds processors. Under
     * GOMPI_GC_STRESS it overwrites what it frees, so that a later use does not go unnoticed. */
    char *const variables[] = {"GOGC=off", "GOMAXPROCS=1", getenv("GOMPI_GC_STRESS") ? "GODEBUG=clobberfree=1" : NULL, NULL};
    sigset_t all, before;
    int argc = 0;

    gompi_started = true;
    while (argc < argument_count && arguments[argc] != NULL) /* the program may have taken some out */
        argc++;
    getrlimit(RLIMIT_NOFILE, &file_limit);
    /* The runtime opens files too, and starts before it can be told of descriptor.Reserve. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            placeholders[placeholder_count++] = open("/", O_PATH | O_CLOEXEC);
    gompi_adopt_handlers();
    gompi_watch_for_faults();

    /* All of its threads inherit the first one's mask, so they take none of the program's signals. */
    char **words = gompi_runtime_arguments(argc, arguments, variables);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    gompi_runtime_constructor(argc, words);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Go calls this when its runtime has started, before it lets any call in. */
struct host *gompi_attach(void)
{
    struct rlimit now;

    /* Go raises the soft limit to one below the hard one, which breaks programs that use select. */
    if (getrlimit(RLIMIT_NOFILE, &now) == 0 && now.rlim_cur == file_limit.rlim_max - 1)
        setrlimit(RLIMIT_NOFILE, &file_limit);
    while (placeholder_count > 0)
        close(placeholders[--placeholder_count]);
    return &gompi_host;
}

static bool store(word first, int first_value, word second, int second_value)
{
    *(int *)first = first_value;
    *(int *)second = second_value;
    return true;
}

bool gompi_answer_early(const struct frame *call)
{
    const char *name = gompi_function_name(call);
    const word *args = call->args;

    for (int i = 0; i < call->count; i++)
        if (args[i] == 0)
            return false; /* Go words the error */
    if (strcmp(name, "MPI_Initialized") == 0 || strcmp(name, "MPI_Finalized") == 0)
        return store(args[0], false, args[0], false);
    if (strcmp(name, "MPI_Get_version") == 0)
        return store(args[0], MPI_VERSION, args[1], MPI_SUBVERSION);
    if (strcmp(name, "MPI_Abi_get_version") == 0)
        return store(args[0], MPI_ABI_VERSION, args[1], MPI_ABI_SUBVERSION);
    if (strcmp(name, "MPI_Get_library_version") != 0)
        return false;
    *(int *)args[1] = (int)strlen(strcpy((char *)args[0], gompi_library_version));
    return true;
}
