/* Jobs that hang, and correct ones that look as if they did. The argument names one. A comment
 * that starts with @ marks a line that a test expects in the report. */
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONG_WAIT = 3 }; /* seconds: twice what a report takes */

static int rank, size, value;
static char **arguments;
static sem_t gate;
static MPI_Request pending;

static void receive(int source, int tag, MPI_Comm comm) {
    MPI_Recv(&value, 1, MPI_INT, source, tag, comm, MPI_STATUS_IGNORE); /* @receive */
    value++;
}

static void send(int dest, int tag, MPI_Comm comm) { MPI_Send(&value, 1, MPI_INT, dest, tag, comm); }

static pthread_t start(void *(*body)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    return thread;
}

static void ring(void) { receive((rank + 1) % size, 7, MPI_COMM_WORLD); }

static void wrong_tag(void) {
    if (rank == 0) send(1, 8, MPI_COMM_WORLD);
    if (rank == 1) receive(0, 7, MPI_COMM_WORLD);
}

static void wrong_communicator(void) {
    MPI_Comm other;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &other);
    MPI_Comm_set_name(other, "back\033wards");
    if (rank == 0) send(1, 7, MPI_COMM_WORLD);
    if (rank == 1) receive(size - 1, 7, other);
}

static void collectives(void) {
    for (int i = 0; i < 100; i++) MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        receive(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD);
    else
        MPI_Bcast(&value, 1, MPI_INT, 1, MPI_COMM_WORLD); /* @bcast */
    value++;
}

static void requests(void) {
    MPI_Request list[3];
    MPI_Status statuses[3];
    int other;
    if (rank > 0) return;
    MPI_Irecv(&other, 1, MPI_INT, 1, 1, MPI_COMM_WORLD, &list[0]);
    MPI_Issend(&value, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, &list[1]);
    MPI_Ibarrier(MPI_COMM_WORLD, &list[2]);
    MPI_Waitall(3, list, statuses);
}

static void constructor(void) {
    MPI_Comm part;
    if (rank == 0) MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &part); /* @split */
    value++;
}

static void window(void) {
    MPI_Win win;
    MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == 0) MPI_Win_fence(0, win);
    receive(0, 7, MPI_COMM_WORLD);
}

static MPI_File open_file(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    return file;
}

static void file_access(void) {
    MPI_File file = open_file();
    if (rank == 0) {
        MPI_File_iwrite_all(file, &rank, 1, MPI_INT, &pending);
        MPI_Wait(&pending, MPI_STATUS_IGNORE); /* @access */
    }
    if (rank == 1) MPI_File_write_all(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    receive(0, 7, MPI_COMM_WORLD);
}

static void *park(void *unused) {
    while (sem_wait(&gate) != 0) continue;
    return unused;
}

static void *probe(void *unused) {
    MPI_Probe(1 - rank, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void *receive_in_ring(void *unused) {
    ring();
    return unused;
}

static void threads(void) {
    start(park);
    start(probe);
    pthread_join(start(receive_in_ring), NULL);
}

static void polling(void) {
    int found = 0;
    puts("started");
    if (rank == 0) sleep(60);
    if (rank == 1) receive(0, 7, MPI_COMM_WORLD);
    for (; !found; usleep(20)) MPI_Iprobe(1, 8, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

/* The rest are correct: in the end, something has rank 0 send. */

static void *release(void *unused) {
    if (rank == 0) send(size - 1, 7, MPI_COMM_WORLD);
    return unused;
}

static void pass_on(void) {
    ring();
    if (rank > 0) send(rank - 1, 7, MPI_COMM_WORLD);
}

static void slow_rank(void) {
    if (rank == 0) sleep(LONG_WAIT);
    release(NULL);
    pass_on();
}

static void until_stopped(void) {
    while (rank == 0 && access("stop", F_OK) != 0) usleep(10 * 1000);
    release(NULL);
    pass_on();
}

static void *sleep_and_release(void *unused) {
    sleep(LONG_WAIT);
    return release(unused);
}

static void sleeping_thread(void) {
    pthread_t thread = rank == 0 ? start(sleep_and_release) : start(release);
    pass_on();
    pthread_join(thread, NULL);
}

static void *park_and_release(void *unused) { return release(park(unused)); }

static void open_gate(int number) {
    (void)number;
    sem_post(&gate);
}

static void signal_handler(void) {
    signal(SIGALRM, open_gate);
    alarm(LONG_WAIT);
    pthread_t thread = start(park_and_release);
    pass_on();
    pthread_join(thread, NULL);
}

static void handled(void) {
    signal(SIGUSR1, open_gate);
    ring();
}

/* The last rank has a thread that sends "stop" to all once a signal has come. The second argument is its number. */
static void *stop_all(void *unused) {
    park(unused);
    for (int to = 0; to < size; to++) send(to, 7, MPI_COMM_WORLD);
    return unused;
}

static void service(void) {
    if (rank < size - 1) return receive(size - 1, 7, MPI_COMM_WORLD);
    signal(atoi(arguments[2]), open_gate);
    pthread_t thread = start(stop_all);
    printf("%d\n", (int)getpid());
    receive(rank, 7, MPI_COMM_WORLD);
    pthread_join(thread, NULL);
}

static void handler_alone(void) {
    signal(SIGTERM, open_gate);
    ring();
}

/* The handlers of gfortran's runtime, or with a second argument that of Python's. */
static void runtimes_handlers(void) {
    signal(SIGILL, open_gate);
    signal(arguments[2] ? SIGINT : SIGQUIT, open_gate);
    start(park);
    ring();
}

static sem_t *shared_gate;

static void *wait_for_child(void *unused) {
    while (sem_wait(shared_gate) != 0) continue;
    return release(unused);
}

static void other_process(void) {
    shared_gate = mmap(NULL, sizeof *shared_gate, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(shared_gate, 1, 0);
    if (fork() == 0) {
        sleep(LONG_WAIT);
        _exit(sem_post(shared_gate));
    }
    pthread_t thread = start(wait_for_child);
    pass_on();
    pthread_join(thread, NULL);
}

/* The last rank is stopped in its receive, and its message comes meanwhile. */
static void stopped_rank(void) {
    int pid = getpid();
    char command[64];
    MPI_Bcast(&pid, 1, MPI_INT, size - 1, MPI_COMM_WORLD);
    if (rank == 0) {
        sleep(1);
        kill(pid, SIGSTOP);
        snprintf(command, sizeof command, "sleep %d; kill -CONT %d", LONG_WAIT, pid);
        if (fork() == 0) _exit(execlp("sh", "sh", "-c", command, NULL));
    }
    release(NULL);
    pass_on();
}

/* Rank 0 reads from a pipe, and is outside MPI when the others join the access. So where there is a
 * helper thread, that one waits for the data, while every thread of the program sleeps in MPI. */
static void slow_file(void) {
    if (rank == 0 && mkfifo("data", 0600) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File file = open_file();
    if (rank == 0 && fork() == 0) {
        sleep(1 + LONG_WAIT);
        _exit(write(open("data", O_WRONLY), &size, sizeof size) < 0);
    }
    if (rank > 0) usleep(200 * 1000);
    MPI_File_iread_all(file, &value, rank == 0, MPI_INT, &pending);
    if (rank == 0) sleep(1);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    if (rank == 0 && value != size) MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_File_close(&file);
}

static int query(void *state, MPI_Status *status) { return state == status; }
static int forget(void *state) { return state != NULL; }
static int cancel(void *state, int complete) { return state != NULL && complete; }

static void *complete_later(void *unused) {
    sleep(LONG_WAIT);
    MPI_Grequest_complete(pending);
    return unused;
}

static void generalized_request(void) {
    MPI_Grequest_start(query, forget, cancel, NULL, &pending);
    MPI_Request request = pending;
    pthread_t thread = start(complete_later);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    pthread_join(thread, NULL);
}

static void slow_sum(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)count, (void)type;
    if (value++ == 0) sleep(LONG_WAIT);
    *(int *)inout += *(int *)in;
}

static void slow_callback(void) {
    MPI_Op op;
    int sum;
    MPI_Op_create(slow_sum, 1, &op);
    MPI_Reduce(&rank, &sum, 1, MPI_INT, op, 0, MPI_COMM_WORLD);
}

static void other_job(void) {
    MPI_Comm across;
    MPI_Comm_get_parent(&across);
    if (across == MPI_COMM_NULL) {
        MPI_Comm_spawn(arguments[0], arguments + 1, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &across, MPI_ERRCODES_IGNORE);
    } else {
        sleep(LONG_WAIT);
    }
    MPI_Barrier(across);
    MPI_Comm_disconnect(&across);
}

/* Every rank is seen asleep for long, but never all at once. */
static void slow_relay(void) {
    for (int turn = 0; turn < 6; turn++) {
        if (rank == turn % size) {
            usleep(800 * 1000);
            send((rank + 1) % size, 7, MPI_COMM_WORLD);
        } else if (rank == (turn + 1) % size) {
            receive(turn % size, 7, MPI_COMM_WORLD);
        }
    }
}

static void debugged(void) {
    int debugger = fork();
    if (debugger == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        _exit(execlp(arguments[0], arguments[0], "receive_alone", NULL));
    }
    int status;
    waitpid(debugger, &status, 0);
    ptrace(PTRACE_CONT, debugger, NULL, NULL);
    sleep(LONG_WAIT);
    if (waitpid(debugger, &status, WNOHANG) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
    kill(debugger, SIGKILL);
}

static void many_calls(void) {
    for (int i = 0; i < 1100 * 1000; i++) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

static void receive_alone(void) { receive(0, 7, MPI_COMM_SELF); }

#define CASE(name) \
    if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
    int provided;
    arguments = argv;
    sem_init(&gate, 0, 0);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CASE(ring);
    CASE(wrong_tag);
    CASE(wrong_communicator);
    CASE(collectives);
    CASE(requests);
    CASE(constructor);
    CASE(window);
    CASE(file_access);
    CASE(threads);
    CASE(polling);
    CASE(slow_rank);
    CASE(until_stopped);
    CASE(sleeping_thread);
    CASE(signal_handler);
    CASE(other_process);
    CASE(stopped_rank);
    CASE(slow_file);
    CASE(generalized_request);
    CASE(slow_callback);
    CASE(other_job);
    CASE(slow_relay);
    CASE(debugged);
    CASE(handled);
    CASE(service);
    CASE(handler_alone);
    CASE(runtimes_handlers);
    CASE(many_calls);
    CASE(receive_alone);
    MPI_Finalize(); /* @finalize */
    return 0;
}
