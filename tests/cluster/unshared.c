/* In a job that spans hosts, no buffer's pages move into shared memory: a card may have pinned them. */

#include "../c/gompi/adopt.h"

int main(void) {
    adopt_start();
    char *buffer = malloc(MiB);
    CHECK_LEFT_ALONE(buffer, MiB);
    free(buffer);
    return check_finish();
}
