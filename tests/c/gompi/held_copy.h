/* Holds a copy up half way, in the handler of a page fault, while another thread does something. */
#include "check.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { long_copy = 4 << 20 };

static char *trap;
static sem_t trapped, released;
static pthread_t bystander;

static void hold(int number) {
    (void)number;
    sem_post(&trapped);
    while (sem_wait(&released) != 0) continue;
    mprotect(trap, (size_t)getpagesize(), PROT_READ | PROT_WRITE);
}

static void *stand_by(void *action) {
    int found;
    OK(MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE)); /* so that the library knows of this thread */
    sem_post(&released);
    while (sem_wait(&trapped) != 0) continue;
    (*(void (**)(void))action)();
    sem_post(&released);
    return NULL;
}

/* Precedes MPI_Init. */
static inline void prepare_traps(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = hold, .sa_flags = SA_ONSTACK}, NULL);
    sem_init(&trapped, 0, 0);
    sem_init(&released, 0, 0);
}

/* Returns a buffer of long_copy bytes. A write to its middle waits until another thread has run action. */
static inline char *set_trap(void (*action)(void)) {
    static void (*kept)(void);
    char *buffer = mmap(NULL, long_copy, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    kept = action;
    trap = buffer + long_copy / 2;
    mprotect(trap, (size_t)getpagesize(), PROT_READ);
    pthread_create(&bystander, NULL, stand_by, &kept);
    sem_wait(&released);
    return buffer;
}

/* Returns only if the trap has been sprung. */
static inline void clear_trap(char *buffer) {
    pthread_join(bystander, NULL);
    munmap(buffer, long_copy);
}
