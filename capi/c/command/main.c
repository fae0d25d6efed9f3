/* The start of mpiexec and the other commands, which are Go programs. The linker calls this in place of
 * the runtime's main. Go's variables are meant for some other program, so they are renamed until the runtime has
 * started; package goenv gives them their names back. */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../runtime.h"

void gompi_lack_thread(const char *reason)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason);
    _exit(1);
}

void gompi_lack_memory(const char *reason) { gompi_lack_thread(reason); }

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    gompi_need_thread(thread, attributes, body, argument);
    return 0;
}

int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv, char **variables)
{
    for (char **variable = variables; *variable != NULL; variable++)
        if (strncmp(*variable, "GO", 2) == 0 && strncmp(*variable, "GOMP", 4) != 0 &&
            asprintf(variable, "GOMPI_HIDDEN_%s", *variable) < 0)
            gompi_lack_memory("the system refused memory. Raise ulimit -v or ulimit -d.");
    return __real_main(argc, gompi_runtime_arguments(argc, argv, variables));
}
