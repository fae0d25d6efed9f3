/* What the library and the commands both do around Go's runtime. */

#ifndef GOMPI_RUNTIME_H
#define GOMPI_RUNTIME_H

#include <pthread.h>

#pragma GCC visibility push(hidden)

/* Returns a command line and an environment as the runtime expects to find them. */
char **gompi_runtime_arguments(int argc, char *const argv[], char *const variables[]);

/* pthread_create, which does not return if the system refuses. */
void gompi_need_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument);

/* Each end the process with one line, and the library and the commands have their own. */
_Noreturn void gompi_lack_memory(const char *reason);
_Noreturn void gompi_lack_thread(const char *reason);

#pragma GCC visibility pop

__typeof__(pthread_create) __real_pthread_create;

#endif
