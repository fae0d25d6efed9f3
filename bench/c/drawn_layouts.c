/* Where a drawn case's elements lie, the datatypes that say so, and the values in them. */
#include "drawn.h"

#include <stdlib.h>

static const int widths[] = {1, sizeof(int), sizeof(float), sizeof(double)};

/* A block has a whole number of units of its layout. */
static const int units[] = {[contiguous] = 1, [vector1] = 1,  [vector2] = 2, [vector4] = 4, [vector16] = 16,
                            [vector64] = 64,  [gathered] = 1, [ragged] = 1,  [records] = 4, [subarray] = 32};

static int stride_of(enum layout layout) { return units[layout] + units[layout] / 2 + 2; }

static unsigned scramble(int i) { return (unsigned)i * 2654435761u >> 20; }

/* Returns the index of element i, given that of the one before. */
static int index_of(enum layout layout, int i, int before) {
    switch (layout) {
    case gathered: return before + 1 + (int)(scramble(i) % 4);
    case ragged: return before + (scramble(i) % 5 == 0 ? 4 : 1);
    case records: return i / 4 * 6 + i % 4 + (i % 4 == 3);
    case subarray: return (i / 32 * 6 + i / 8 % 4 + 1) * 10 + i % 8 + 1;
    default: return i / units[layout] * stride_of(layout) + i % units[layout];
    }
}

/* The arguments of an indexed type, which a program that makes one for each message has at hand. */
static struct runs {
    int count, *starts, *lengths;
} runs[2];

static struct runs *runs_of(const struct side *s) { return &runs[s == &drawn.receive]; }

void lay_out(struct side *s) {
    int n = drawn.elements, width = widths[drawn.element], index = -1;
    if (n < 1 || n % units[s->layout]) wrong("the size is no multiple of the layout's unit");
    s->extent = (size_t)n * width;
    if (s->layout == contiguous) return;

    struct runs *r = runs_of(s);
    free(r->starts);
    free(r->lengths);
    *r = (struct runs){0, allocate(n * sizeof(int)), allocate(n * sizeof(int))};
    s->places = allocate(n * sizeof(int));
    for (int i = 0; i < n; i++) {
        int before = index;
        index = index_of(s->layout, i, before);
        s->places[i] = index * width;
        if (i == 0 || index > before + 1 || s->layout == gathered) {
            r->starts[r->count] = index;
            r->lengths[r->count++] = 0;
        }
        r->lengths[r->count - 1]++;
    }
    s->extent = (size_t)width * (s->layout == records ? n / 4 * 6 : s->layout == subarray ? n / 32 * 60 : index + 1);
}

void make_type(struct side *s) {
    int n = drawn.elements, width = widths[drawn.element], unit = units[s->layout];
    const struct runs *r = runs_of(s);
    MPI_Datatype basic = drawn.basic, bare;
    s->count = s->layout == contiguous ? n : s->layout == records ? n / unit : 1;
    switch (s->layout) {
    case contiguous: s->type = basic; return;
    case gathered: MPI_Type_create_indexed_block(r->count, 1, r->starts, basic, &bare); break;
    case ragged: MPI_Type_indexed(r->count, r->lengths, r->starts, basic, &bare); break;
    case records: MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, 4 * width}, (MPI_Datatype[]){basic, basic}, &bare); break;
    case subarray:
        MPI_Type_create_subarray(3, (int[]){n / unit, 6, 10}, (int[]){n / unit, 4, 8}, (int[]){0, 1, 1}, MPI_ORDER_C, basic, &bare);
        break;
    default: MPI_Type_vector(n / unit, unit, stride_of(s->layout), basic, &bare);
    }
    MPI_Type_create_resized(bare, 0, (MPI_Aint)s->extent / s->count, &s->type);
    MPI_Type_free(&bare);
    MPI_Type_commit(&s->type);
}

void free_type(struct side *s) {
    if (s->layout != contiguous) MPI_Type_free(&s->type);
}

#define VISIT(T, action) \
    for (int i = 0, step = checking ? 1 : cache_line / (int)sizeof(T); i < elements; i += step) { \
        T *element = (T *)(base + (places ? (size_t)places[i] : i * sizeof(T))); \
        T value = (T)(scale * ((stamp + i + (i >> 6) + (i >> 12)) & 31) + constant); \
        action; \
    }

#define VISIT_BLOCK(action) \
    unsigned char *base = s->at + block * s->extent; \
    const int *places = s->places, stamp = (int)(drawn.stamp & 31); \
    switch (drawn.element) { \
    case of_byte: VISIT(unsigned char, action) break; \
    case of_int: VISIT(int, action) break; \
    case of_float: VISIT(float, action) break; \
    case of_double: VISIT(double, action) break; \
    }

void write_block(const struct side *s, int block, int elements, int constant) {
    const int scale = 1;
    VISIT_BLOCK(*element = value)
}

void check_block(const struct side *s, int block, int elements, int scale, int constant) {
    VISIT_BLOCK(if (*element != value) wrong("an element has the wrong value"))
}
