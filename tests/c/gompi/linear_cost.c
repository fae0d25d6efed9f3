/* The cost of many operations or objects grows no faster than their number, in whichever order they go.
 * Sixteen times as many may take five times the CPU time each; a search of a list takes sixteen.
 *
 * ranks: 1
 * once: it measures the library's own time
 * timeout: 300
 * unchecked: it measures the library's own time
 */
#include "check.h"

enum { few = 1500, many = 16 * few, allowed = 5, attempts = 4 };

static MPI_Request requests[many], others[many];
static MPI_Comm comms[many];
static int numbers[many], x;

/* The three orders in which the objects go. */
static int order;
static int nth(int i, int n) { return order == 0 ? i : order == 1 ? n - 1 - i : (int)(i * 7919L % n); }

#define EACH for (int i = 0; i < n; i++)
#define IN_ORDER for (int k = 0, i; k < n && (i = nth(k, n), 1); k++)
#define WAIT_ALL(array) OK(MPI_Waitall(n, array, MPI_STATUSES_IGNORE))
#define RECEIVE(tag, comm) OK(MPI_Recv(&x, 1, MPI_INT, 0, tag, comm, MPI_STATUS_IGNORE))

static void cancelled_sends(int n) {
    EACH OK(MPI_Issend(&x, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]));
    IN_ORDER OK(MPI_Cancel(&requests[i]) || MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
}

static void cancelled_receives(int n) {
    EACH OK(MPI_Irecv(&x, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]));
    IN_ORDER OK(MPI_Cancel(&requests[i]) || MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
}

static void disconnects(int n) {
    EACH OK(MPI_Comm_dup(MPI_COMM_SELF, &comms[i]));
    EACH OK(MPI_Issend(&x, 1, MPI_INT, 0, 0, comms[i], &requests[i]));
    IN_ORDER {
        RECEIVE(0, comms[i]);
        OK(MPI_Wait(&requests[i], MPI_STATUS_IGNORE) || MPI_Comm_disconnect(&comms[i]));
    }
}

static void communicators_and_groups(int n) {
    static MPI_Group groups[many];
    EACH OK(MPI_Comm_split(MPI_COMM_SELF, 0, 0, &comms[i]) || MPI_Comm_group(comms[i], &groups[i]));
    IN_ORDER OK(MPI_Comm_free(&comms[i]) || MPI_Group_free(&groups[i]));
}

static void attributes(int n) {
    void *value;
    MPI_Comm copy;
    EACH OK(MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &numbers[i], NULL));
    EACH OK(MPI_Comm_set_attr(MPI_COMM_SELF, numbers[i], &numbers[i]));
    OK(MPI_Comm_dup(MPI_COMM_SELF, &copy));
    EACH CHECK(MPI_Comm_get_attr(copy, numbers[i], &value, &x) == MPI_SUCCESS && x && value == &numbers[i]);
    OK(MPI_Comm_free(&copy));
    IN_ORDER OK(MPI_Comm_delete_attr(MPI_COMM_SELF, numbers[i]) || MPI_Comm_free_keyval(&numbers[i]));
}

static void info_keys(int n) {
    char key[MPI_MAX_INFO_KEY], first[MPI_MAX_INFO_KEY];
    MPI_Info info, copy;
    OK(MPI_Info_create(&info));
    EACH OK((sprintf(key, "key%d", i), MPI_Info_set(info, key, "value")));
    OK(MPI_Info_dup(info, &copy));
    EACH CHECK(MPI_Info_get_nthkey(copy, i, key) == MPI_SUCCESS && atoi(key + 3) == i);
    IN_ORDER OK((sprintf(key, "key%d", i), MPI_Info_get_nthkey(info, (n - k) / 2, first) || MPI_Info_delete(info, key)));
    OK(MPI_Info_free(&info) || MPI_Info_free(&copy));
}

static void error_classes(int n) {
    static int codes[many];
    EACH OK(MPI_Add_error_class(&numbers[i]) || MPI_Add_error_code(numbers[i], &codes[i]));
    IN_ORDER OK(MPI_Remove_error_code(codes[i]) || MPI_Remove_error_class(numbers[i]));
}

/* The receives come late, so that every flush waits. */
static void buffered_sends_and_flushes(int n) {
    static char data[70000];
    void *buffer;
    OK(MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0));
    OK(MPI_Bsend(data, sizeof data, MPI_BYTE, 0, many, MPI_COMM_SELF));
    EACH OK(MPI_Bsend(&x, 1, MPI_INT, 0, i, MPI_COMM_SELF) || MPI_Buffer_iflush(&requests[i]));
    IN_ORDER RECEIVE(i, MPI_COMM_SELF);
    OK(MPI_Recv(data, sizeof data, MPI_BYTE, 0, many, MPI_COMM_SELF, MPI_STATUS_IGNORE));
    WAIT_ALL(requests);
    OK(MPI_Buffer_detach(&buffer, &x));
}

static void persistent_requests(int n) {
    EACH OK(MPI_Recv_init(&numbers[i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]));
    IN_ORDER OK(MPI_Ssend_init(&x, 1, MPI_INT, 0, i, MPI_COMM_SELF, &others[k]));
    OK(MPI_Startall(n, others) || MPI_Startall(n, requests));
    WAIT_ALL(requests);
    WAIT_ALL(others);
    IN_ORDER OK(MPI_Request_free(&requests[i]) || MPI_Request_free(&others[i]));
}

static void partitions(int n) {
    static int in[many];
    MPI_Request pair[2];
    OK(MPI_Psend_init(numbers, n, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_INFO_NULL, &pair[0]));
    OK(MPI_Precv_init(in, n, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_INFO_NULL, &pair[1]));
    OK(MPI_Startall(2, pair));
    IN_ORDER OK(MPI_Pready(i, pair[0]) || MPI_Parrived(pair[1], i, &x));
    OK(MPI_Waitall(2, pair, MPI_STATUSES_IGNORE) || MPI_Request_free(&pair[0]) || MPI_Request_free(&pair[1]));
}

static int on_query(void *state, MPI_Status *status) { return (void)state, MPI_Status_set_cancelled(status, 0); }
static int on_free(void *state) { return (void)state, MPI_SUCCESS; }
static int on_cancel(void *state, int complete) { return (void)state, (void)complete, MPI_SUCCESS; }

static void generalized_requests(int n) {
    EACH OK(MPI_Grequest_start(on_query, on_free, on_cancel, NULL, &requests[i]));
    IN_ORDER OK(MPI_Grequest_complete(requests[i]) || MPI_Wait(&requests[i], MPI_STATUS_IGNORE));
}

static void collectives(int n) {
    EACH OK(MPI_Iallreduce(&x, &numbers[i], 1, MPI_INT, MPI_SUM, MPI_COMM_SELF, &requests[i]));
    EACH OK(MPI_Barrier_init(MPI_COMM_SELF, MPI_INFO_NULL, &others[i]) || MPI_Start(&others[i]));
    IN_ORDER OK(MPI_Wait(&requests[i], MPI_STATUS_IGNORE) || MPI_Wait(&others[i], MPI_STATUS_IGNORE));
    IN_ORDER OK(MPI_Request_free(&others[i]));
}

static void probed_messages(int n) {
    static MPI_Message messages[many];
    EACH OK(MPI_Send(&x, 1, MPI_INT, 0, i, MPI_COMM_SELF));
    IN_ORDER OK(MPI_Mprobe(MPI_ANY_SOURCE, i, MPI_COMM_SELF, &messages[i], MPI_STATUS_IGNORE));
    EACH OK(MPI_Mrecv(&x, 1, MPI_INT, &messages[i], MPI_STATUS_IGNORE));
}

static void sessions(int n) {
    static MPI_Session all[many];
    MPI_Group group;
    EACH {
        OK(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &all[i]) || MPI_Group_from_session_pset(all[i], "mpi://SELF", &group));
        OK(MPI_Comm_create_from_group(group, "tag", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comms[i]) || MPI_Group_free(&group));
    }
    IN_ORDER OK(MPI_Comm_free(&comms[i]) || MPI_Session_finalize(&all[i]));
}

static int extent_of(MPI_Datatype type, MPI_Aint *extent, void *state) { return (void)type, (void)state, *extent = 1, MPI_SUCCESS; }

static void representations(int n) {
    static int made;
    char name[32];
    EACH OK((sprintf(name, "representation %d", made++), MPI_Register_datarep(name, NULL, NULL, extent_of, NULL)));
}

static double cpu_time(void (*work)(int), int n) {
    struct timespec from, to;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &from);
    for (order = 0; order < 3; order++) work(n);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &to);
    return (to.tv_sec - from.tv_sec) + 1e-9 * (to.tv_nsec - from.tv_nsec);
}

/* Caches favour the smaller size, and first uses the larger, so the best of a few attempts counts. */
static void measure(const char *name, void (*work)(int)) {
    double small = cpu_time(work, few), ratio = allowed + 1;
    for (int i = 0; i < attempts && ratio > allowed; i++) ratio = cpu_time(work, many) / small * few / many;
    CHECKF(ratio <= allowed, "%s: each of %d takes %.0f times as long as each of %d", name, many, ratio, few);
}

#define MEASURE(work) measure(#work, work)

int main(void) {
    check_start();
    MEASURE(disconnects);
    MEASURE(cancelled_sends);
    MEASURE(cancelled_receives);
    MEASURE(communicators_and_groups);
    MEASURE(attributes);
    MEASURE(info_keys);
    MEASURE(error_classes);
    MEASURE(buffered_sends_and_flushes);
    MEASURE(persistent_requests);
    MEASURE(partitions);
    MEASURE(generalized_requests);
    MEASURE(collectives);
    MEASURE(probed_messages);
    MEASURE(sessions);
    MEASURE(representations);
    return check_finish();
}
