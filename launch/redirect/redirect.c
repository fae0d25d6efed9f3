/*
 * libgompi_redirect.so makes the dynamic loader open gompi when a program asks for another MPI.
 *
 * mpiexec names it in LD_AUDIT, which unlike LD_LIBRARY_PATH also beats DT_RPATH and a dlopen by
 * absolute path. It is loaded into every process of a job, shells included, so it stands alone:
 * it needs no C library, and a process that asks for no MPI loads nothing more.
 */
#include <limits.h>
#include <link.h>
#include <stddef.h>

static const char own_name[] = "libgompi_redirect.so";

/* Relative to this library's directory. A request is matched by the part after the slash. */
static const char *const replacements[] = {
    "libmpi_abi.so.1",
    "mpich/libmpi.so.12",
    "mpich/libmpich.so.12",
    "mpich/libmpifort.so.12",
    "mpich/libmpichfort.so.12",
    "mpich/libmpicxx.so.12",
    "mpich/libmpichcxx.so.12",
    "openmpi/libmpi.so.40",
    "openmpi/libmpi_mpifh.so.40",
    "openmpi/libmpi_usempi_ignore_tkr.so.40",
    "openmpi/libmpi_usempif08.so.40",
    "openmpi/libmpi_cxx.so.40",
};

/* The directory, then room for a replacement. The loader's lock guards it. */
static char path[PATH_MAX + NAME_MAX];
static size_t directory_length;

/* Returns what follows a prefix, or NULL if the text does not start with it. */
static const char *after(const char *prefix, const char *text)
{
    for (; *prefix; prefix++, text++)
        if (*prefix != *text)
            return NULL;
    return text;
}

static const char *base_name(const char *name)
{
    for (const char *c = name; *c; c++)
        if (*c == '/')
            name = c + 1;
    return name;
}

/* Finds this library in the list that named it, and keeps its directory. */
static void keep_directory(const char *list)
{
    for (size_t length = 0; *list && length < PATH_MAX; list++) {
        const char *end = after(own_name, list);
        if (end && (*end == ':' || *end == '\0')) {
            directory_length = length;
            return;
        }
        if (*list == ':')
            length = 0;
        else
            path[length++] = *list;
    }
}

/* glibc passes main's arguments to constructors. */
__attribute__((constructor)) static void start(int argc, char **argv, char **environment)
{
    (void)argc;
    (void)argv;
    for (; *environment; environment++) {
        const char *list = after("LD_AUDIT=", *environment);
        if (list)
            keep_directory(list);
    }
}

unsigned int la_version(unsigned int version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* Whether a file's name is a library's, or a longer version of it, as libmpi.so.40.30.4 is. */
static int names(const char *file, const char *library)
{
    const char *rest = after(library, file);
    return rest && (*rest == '\0' || *rest == '.');
}

static int equal(const char *a, const char *b) { return after(a, b) && after(b, a); }

/* Cray's names for MPICH's libraries hold the compiler's, as libmpi_gnu_123.so.12 does. */
static const char *without_compiler(const char *file)
{
    const char *version = file;
    while (*version && *version != '.')
        version++;
    if (!names(version, ".so.12"))
        return file;
    return after("libmpi_", file) ? "libmpi.so.12" : after("libmpifort_", file) ? "libmpifort.so.12" : file;
}

/* Ends the path, from a point in it, with a name. */
static char *answer(const char *from, const char *name)
{
    for (char *to = path + (from - path); (*to++ = *name++);)
        ;
    return path;
}

char *la_objsearch(const char *name, uintptr_t *cookie, unsigned int stage)
{
    static int answered;
    const char *file = without_compiler(base_name(name));

    (void)cookie;
    if (stage != LA_SER_ORIG || directory_length == 0)
        return (char *)name;
    /* This name does not tell the ABI. Plug-ins such as R's Rmpi open it to make the MPI that they
     * are linked to global, so it means the one beside the last answer. */
    if (answered && equal(file, "libmpi.so"))
        return answer(base_name(path), "libgompi.so");
    for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++)
        if (names(file, base_name(replacements[i]))) {
            answered = 1;
            return answer(path + directory_length, replacements[i]);
        }
    return (char *)name;
}
