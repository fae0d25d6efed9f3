/* Open MPI's extension that describes where a rank runs. Its texts are for people to read. */

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "../entry.h"

enum { ROOM = 1024 };

/* Each text has this form whatever the format asked for. The launcher's binding is taken to be the current one. */
PUBLIC int OMPI_Affinity_str(int format, char bound[ROOM], char current[ROOM], char exists[ROOM])
{
    (void)format;
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0)
        return MPI_ERR_OTHER;
    int length = sprintf(current, "CPUs");
    for (int cpu = 0; cpu < CPU_SETSIZE && length < ROOM; cpu++)
        if (CPU_ISSET(cpu, &set))
            length += snprintf(current + length, (size_t)(ROOM - length), " %d", cpu);
    snprintf(bound, ROOM, "%s", current);
    snprintf(exists, ROOM, "%ld CPUs", sysconf(_SC_NPROCESSORS_ONLN));
    return MPI_SUCCESS;
}
