/* Prints which door MPI_Send takes, on the main thread and on another. The message lies in a page that
 * cannot be read, and the handler of the fault sees on which stack the library was copying it.
 *
 * The test includes the header of the ABI. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { SIZE = 8, ON_THE_SAME_STACK = 64 << 10 };

static char *page;
static volatile uintptr_t faulted_at;

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
#ifdef __x86_64__
    faulted_at = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
#else
    faulted_at = ((ucontext_t *)context)->uc_mcontext.sp;
#endif
    mprotect(page, SIZE, PROT_READ);
}

static void *probe(void *unused) {
    char received[SIZE];
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* a thread's first call takes the ordinary door */
    faulted_at = 0;
    mprotect(page, SIZE, PROT_NONE);
    MPI_Send(page, SIZE, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
    MPI_Recv(received, SIZE, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    puts(faulted_at == 0 ? "no fault" : (uintptr_t)received - faulted_at < ON_THE_SAME_STACK ? "direct" : "ordinary");
    return unused;
}

int main(void) {
    pthread_t thread;
    int level;

    page = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    probe(NULL);
    pthread_create(&thread, NULL, probe, NULL);
    pthread_join(thread, NULL);
    return MPI_Finalize();
}
