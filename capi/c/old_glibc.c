/* The functions that we call and that glibc 2.28 does not export. They are hidden from the program. */

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* On 64-bit Linux, the kernel's structure is libc's. */
int fstat(int fd, struct stat *file) { return (int)syscall(SYS_fstat, fd, file); }
int stat(const char *path, struct stat *file) { return (int)syscall(SYS_newfstatat, AT_FDCWD, path, file, 0); }
