/* The rank puts a socket of its own in the place of the launcher's, and so cannot finalize. Its parent
 * then looks whether anything was written there. */
#include "check.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int pair[2];
    char byte;

    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    if (fork() == 0) {
        MPI_Init(NULL, NULL);
        dup2(pair[0], atoi(getenv("PMI_FD")));
        shutdown(pair[1], SHUT_WR);
        return MPI_Finalize();
    }
    wait(NULL);
    printf("%s\n", recv(pair[1], &byte, 1, MSG_DONTWAIT) > 0 ? "written" : "untouched");
    return 0;
}
