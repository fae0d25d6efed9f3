/* A buffer of mpi_f08 comes as a descriptor, and may be an array section with gaps. Contiguous
 * ones, which are nearly all, are passed on at once. For the others the engine makes a datatype or a copy. */

#ifndef GOMPI_SECTION_H
#define GOMPI_SECTION_H

#include "fortran.h"

/* What gfortran 8 and later pass for DIMENSION(..) to a procedure that is not BIND(C). */
struct descriptor {
    void *first;
    size_t offset, element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span; /* the bytes in a stride of 1 */
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
};

/* What one routine has made for its sections, of which it has at most two. */
struct sections {
    MPI_Aint owner; /* the handle on which an error is raised */
    int error;
    int count;
    struct {
        MPI_Datatype datatype;
        void *copy;
    } made[2];
};

#define SECTIONS(handle)                 \
    struct sections sections;            \
    sections.owner = (MPI_Aint)(handle); \
    sections.error = sections.count = 0

struct buffer {
    void *address;
    MPI_Count count;
    MPI_Datatype datatype;
};

/* Each returns what the C function gets, unless it sets the error. The last refuses gaps. */
struct buffer section_typed(struct sections *sections, const struct descriptor *array, MPI_Count count, int datatype);
void *section_copied(struct sections *sections, const struct descriptor *array, bool written);
void *section_whole(struct sections *sections, const struct descriptor *array);

/* A copy lasts as long as the routine's request, if it has one. */
void end_sections(struct sections *sections, MPI_Request request);

#endif
