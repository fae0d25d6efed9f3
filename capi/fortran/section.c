#include "section.h"

enum { HIGHEST_RANK = 15 };

/* An element's size, and then the extent and the stride in bytes of each dimension. */
struct shape {
    int length;
    MPI_Count values[1 + 2 * HIGHEST_RANK];
};

/* The last extent of an assumed-size array is -1, so that it counts as empty. It has no gaps either. */
static inline bool has_gaps(const struct descriptor *array, struct shape *shape)
{
    MPI_Count next = (MPI_Count)array->element_size, span = array->span ?: next;
    bool gaps = false;
    shape->length = 0;
    shape->values[shape->length++] = next;
    for (int i = 0; i < array->rank; i++) {
        MPI_Count extent = array->dimensions[i].upper - array->dimensions[i].lower + 1;
        MPI_Count stride = array->dimensions[i].stride * span;
        if (extent <= 0 || next == 0)
            return false;
        gaps |= extent > 1 && stride != next;
        next *= extent;
        shape->values[shape->length++] = extent;
        shape->values[shape->length++] = stride;
    }
    return gaps;
}

static void keep(struct sections *sections, MPI_Datatype datatype, void *copy)
{
    sections->made[sections->count].datatype = datatype;
    sections->made[sections->count++].copy = copy;
}

struct buffer section_typed(struct sections *sections, const struct descriptor *array, MPI_Count count, int datatype)
{
    struct shape shape;
    struct buffer plain = {buffer_in(array->first), count, datatype_in(datatype)};
    if (!has_gaps(array, &shape) || sections->error != MPI_SUCCESS)
        return plain;
    MPI_Datatype placed = MPI_DATATYPE_NULL;
    sections->error = PMPIX_Section_type(shape.length, shape.values, count, plain.datatype, sections->owner, &placed);
    if (placed == MPI_DATATYPE_NULL)
        return plain;
    keep(sections, placed, NULL);
    return (struct buffer){array->first, 1, placed};
}

void *section_copied(struct sections *sections, const struct descriptor *array, bool written)
{
    struct shape shape;
    if (!has_gaps(array, &shape) || sections->error != MPI_SUCCESS)
        return buffer_in(array->first);
    void *copy = NULL;
    sections->error = PMPIX_Section_copy(array->first, shape.length, shape.values, written, sections->owner, &copy);
    if (copy != NULL)
        keep(sections, MPI_DATATYPE_NULL, copy);
    return copy;
}

void *section_whole(struct sections *sections, const struct descriptor *array)
{
    struct shape shape;
    if (has_gaps(array, &shape))
        sections->error = PMPIX_Section_refuse(sections->owner);
    return buffer_in(array->first);
}

void end_sections(struct sections *sections, MPI_Request request)
{
    for (int i = 0; i < sections->count; i++)
        if (sections->made[i].copy != NULL)
            PMPIX_Section_return(sections->made[i].copy, &request);
        else
            PMPI_Type_free(&sections->made[i].datatype);
}
