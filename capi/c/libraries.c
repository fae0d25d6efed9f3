/* Loads and calls the libraries that only some jobs need, such as libpmix. */

#include <dlfcn.h>

#include "host.h"

/* (library, function, where to store why there is none) */
word gompi_find(const word *args)
{
    const char *name = (const char *)args[0];
    void *library = dlopen(*name ? name : NULL, RTLD_NOW);
    void *function = library != NULL ? dlsym(library, (const char *)args[1]) : NULL;

    *(char **)args[2] = dlerror();
    return (word)function;
}

word gompi_invoke(const word *args) { return ((word(*)(word, word, word, word, word))args[0])(args[1], args[2], args[3], args[4], args[5]); }
