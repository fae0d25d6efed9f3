/* A child that is forked before MPI starts may be the rank, and one that is forked later may ask questions.
 * ranks: 1 3 */
#include "check.h"

#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void in_child(void (*body)(void)) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        body();
        _exit(check_failures);
    }
    CHECK(waitpid(child, &status, 0) == child);
    CHECK_INT(status, 0);
}

struct facts {
    int initialized, finalized, version, subversion, length;
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
};

static void ask_anytime(struct facts *f) {
    memset(f, 0, sizeof *f);
    OK(MPI_Initialized(&f->initialized));
    OK(MPI_Finalized(&f->finalized));
    OK(MPI_Get_version(&f->version, &f->subversion));
    OK(MPI_Get_library_version(f->library, &f->length));
    CHECK(MPI_Wtime() > 0 && MPI_Wtick() > 0);
}

static struct answers {
    struct facts facts;
    int rank, size, level, class, type_size, length;
    char host[MPI_MAX_PROCESSOR_NAME], error[MPI_MAX_ERROR_STRING], added[MPI_MAX_ERROR_STRING], name[MPI_MAX_OBJECT_NAME];
} parents;
static struct facts early;
static MPI_Comm reversed;
static int added_class;

static void ask(struct answers *a) {
    memset(a, 0, sizeof *a);
    ask_anytime(&a->facts);
    a->rank = rank_in(reversed), a->size = size_of(reversed);
    OK(MPI_Query_thread(&a->level));
    OK(MPI_Error_class(added_class, &a->class));
    OK(MPI_Type_size(MPI_DOUBLE, &a->type_size));
    OK(MPI_Get_processor_name(a->host, &a->length));
    OK(MPI_Error_string(MPI_ERR_TAG, a->error, &a->length));
    OK(MPI_Error_string(added_class, a->added, &a->length));
    OK(MPI_Comm_get_name(MPI_COMM_WORLD, a->name, &a->length));
}

static void ask_and_finalize(void) {
    struct answers own;
    int finalized = 0;
    ask(&own);
    CHECK_BYTES(&own, &parents, sizeof own);
    OK(MPI_Finalize()); /* as an exit handler would */
    OK(MPI_Finalized(&finalized));
    CHECK(finalized);
}

/* This thread has never called MPI, and the other one is inside it. */
static void *fork_from_thread(void *unused) {
    in_child(ask_and_finalize);
    OK(MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF));
    return unused;
}

static void be_the_rank(void) {
    pthread_t thread;
    check_start_threads();
    OK(MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &reversed));
    OK(MPI_Add_error_class(&added_class));
    OK(MPI_Add_error_string(added_class, "the program's own"));
    ask(&parents);
    early.initialized = 1;
    CHECK_BYTES(&parents.facts, &early, sizeof early);
    in_child(ask_and_finalize);
    CHECK(pthread_create(&thread, NULL, fork_from_thread, NULL) == 0);
    OK(MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    pthread_join(thread, NULL);
    OK(MPI_Comm_free(&reversed));
    OK(MPI_Finalize());
}

int main(void) {
    struct stat tasks;
    ask_anytime(&early);
    CHECK(stat("/proc/self/task", &tasks) == 0);
    CHECK_INT(tasks.st_nlink - 2, 1); /* threads */
    in_child(be_the_rank);
    in_child(be_the_rank);
    return check_verdict();
}
