/* Jobs that meet across hosts. The arguments are one of:
 *
 *   spawn HOST       start a child there, which says where it is and finalizes without disconnecting
 *   serve FILE       accept at a port, whose name goes into the file
 *   connect FILE     connect to it
 *   die FILE         connect, and be killed while the server waits for a message
 *   forsake FILE     connect, and be killed after the disconnection that $PARTING asks of both jobs
 *
 * With $LEADERS set only the ranks 0 meet at the port, and MPI_Intercomm_create brings in the others.
 */
#include "check.h"

#include <signal.h>
#include <unistd.h>

#include "spawn/family.h"

static void explain(int code) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    if (world_rank == 0) puts(text);
}

static int spawn(char *program, const char *host, MPI_Comm *other) {
    MPI_Info hints;
    OK(MPI_Info_create(&hints));
    OK(MPI_Info_set(hints, "host", host));
    int code = MPI_Comm_spawn(program, MPI_ARGV_NULL, 1, hints, 0, MPI_COMM_WORLD, other, MPI_ERRCODES_IGNORE);
    OK(MPI_Info_free(&hints));
    return code;
}

static int meet(int serving, const char *path, MPI_Comm *other) {
    char port[MPI_MAX_PORT_NAME] = "";
    if (world_rank == 0) {
        if (serving) OK(MPI_Open_port(MPI_INFO_NULL, port));
        FILE *file = fopen(path, serving ? "w" : "r");
        CHECK(file != NULL && (serving ? fputs(port, file) >= 0 : fgets(port, sizeof port, file) != NULL) && fclose(file) == 0);
    }
    if (getenv("LEADERS") == NULL) return (serving ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, other);
    MPI_Comm leaders = MPI_COMM_NULL;
    if (world_rank == 0) {
        OK((serving ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, other));
        OK(MPI_Intercomm_merge(*other, serving, &leaders));
    }
    return MPI_Intercomm_create(MPI_COMM_WORLD, 0, leaders, !serving, 0, other);
}

int main(int argc, char **argv) {
    check_start();
    MPI_Comm other = get_parent(), all;
    if (other != MPI_COMM_NULL) {
        char host[256];
        CHECK(gethostname(host, sizeof host) == 0);
        printf("child %d is on %s\n", world_rank, host);
    } else if (CHECK(argc == 3)) {
        int code = strcmp(argv[1], "spawn") == 0 ? spawn(argv[0], argv[2], &other) : meet(strcmp(argv[1], "serve") == 0, argv[2], &other);
        if (code != MPI_SUCCESS) {
            explain(code);
            return check_finish();
        }
        if (strcmp(argv[1], "die") == 0) raise(SIGKILL);
    }
    exchange_across(other);
    if (getenv("PARTING") != NULL) {
        disconnect(&other);
        if (strcmp(argv[1], "forsake") == 0) raise(SIGKILL);
        sleep(1);
        return check_finish();
    }
    int one = 1, sum = 0;
    OK(MPI_Intercomm_merge(other, 0, &all));
    OK(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, all));
    CHECK_INT(sum, world_size + remote_size_of(other));
    return check_finish();
}
