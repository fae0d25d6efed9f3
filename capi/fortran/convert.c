/* The converters that are too long to be inlined. */

#include <stdio.h>
#include <string.h>

#include "fortran.h"

/* No ABI's MPI_MAX_ constants exceed this. */
enum { LONGEST_RESULT = 8192 };

void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (memory == NULL) {
        fprintf(stderr, "gompi: there is no memory for %zu bytes of a Fortran routine's arguments\n", size);
        PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
        abort();
    }
    return memory;
}

void refuse_extension(const char *name)
{
    fprintf(stderr, "gompi: %s is an extension of MPICH's, which is not offered\n", name);
    PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_UNSUPPORTED_OPERATION);
    abort();
}

static size_t unpadded(const char *string, int length)
{
    while (length > 0 && string[length - 1] == ' ')
        length--;
    return length > 0 ? (size_t)length : 0;
}

static char *terminate_into(char *copy, const char *string, size_t length)
{
    memcpy(copy, string, length);
    copy[length] = '\0';
    return copy + length + 1;
}

char *strip_into(char *copy, const char *string, int length)
{
    for (; length > 0 && *string == ' '; length--)
        string++;
    return terminate_into(copy, string, unpadded(string, length));
}

char *string_in(struct scratch *scratch, const char *string, int length)
{
    char *copy = borrow(scratch, unpadded(string, length) + 1);
    strip_into(copy, string, length);
    return copy;
}

char *label_in(struct scratch *scratch, const char *string, int length)
{
    char *copy = borrow(scratch, unpadded(string, length) + 1);
    terminate_into(copy, string, unpadded(string, length));
    return copy;
}

char *string_room(struct scratch *scratch, const char *string, int length)
{
    char *room = borrow(scratch, (size_t)length + LONGEST_RESULT + 1);
    terminate_into(room, string, (size_t)length);
    return room;
}

void string_out(char *string, int length, const char *result)
{
    size_t used = strnlen(result, (size_t)length);
    for (size_t i = 0; i < (size_t)length; i++) {
        char c = i < used ? result[i] : ' ';
        if (string[i] != c)
            string[i] = c;
    }
}

/* These return 0 for a communicator that the collective itself will refuse. */

int count_peers(MPI_Comm comm)
{
    int inter = 0, size = 0;
    if (comm != MPI_COMM_NULL && PMPI_Comm_test_inter(comm, &inter) == MPI_SUCCESS)
        (inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
    return size;
}

struct degrees {
    int in, out;
};

static struct degrees degrees_of(MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, in = 0, out = 0, other;
    if (comm != MPI_COMM_NULL)
        PMPI_Topo_test(comm, &topology);
    switch (topology) {
    case MPI_CART:
        PMPI_Cartdim_get(comm, &other);
        in = out = 2 * other;
        break;
    case MPI_GRAPH:
        PMPI_Comm_rank(comm, &other);
        PMPI_Graph_neighbors_count(comm, other, &in);
        out = in;
        break;
    case MPI_DIST_GRAPH:
        PMPI_Dist_graph_neighbors_count(comm, &in, &out, &other);
        break;
    }
    return (struct degrees){in, out};
}

int count_sources(MPI_Comm comm) { return degrees_of(comm).in; }
int count_destinations(MPI_Comm comm) { return degrees_of(comm).out; }
