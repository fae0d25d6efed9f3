/* Patterns of programs that work on grids and matrices. Every face goes round the ring of ranks, so
 * that all of them travel however few the ranks are. The argument is the edge of a rank's part. */
#include "worker.h"

#define WORLD MPI_COMM_WORLD

enum { most_faces = 6 };

static double *grid;
static int faces;
static MPI_Datatype inner[most_faces], ghost[most_faces];
static MPI_Request requests[2 * most_faces];
static MPI_Status statuses[2 * most_faces];

/* Face 2d is the low one of dimension d. It becomes the high ghost layer of the previous rank. */
static int target_of(int face) { return face % 2 ? next : previous; }
static int source_of(int face) { return face % 2 ? previous : next; }
static int inner_layer(int face, int edge) { return face % 2 ? edge : 1; }
static int ghost_layer(int face, int edge) { return face % 2 ? 0 : edge + 1; }

static void make_face(int dimensions, int edge, int across, int layer, MPI_Datatype *type) {
    int sizes[3], part[3], starts[3];
    for (int d = 0; d < dimensions; d++) {
        sizes[d] = edge + 2;
        part[d] = d == across ? 1 : edge;
        starts[d] = d == across ? layer : 1;
    }
    MPI_Type_create_subarray(dimensions, sizes, part, starts, MPI_ORDER_C, MPI_DOUBLE, type);
    MPI_Type_commit(type);
}

static void make_faces(int dimensions, int edge) {
    grid = (double *)outgoing;
    faces = 2 * dimensions;
    for (int face = 0; face < faces; face++) {
        make_face(dimensions, edge, face / 2, inner_layer(face, edge), &inner[face]);
        make_face(dimensions, edge, face / 2, ghost_layer(face, edge), &ghost[face]);
    }
}

static void begin_square(int edge) { make_faces(2, edge); }
static void begin_cube(int edge) { make_faces(3, edge); }

static void free_faces(int unused) {
    (void)unused;
    for (int face = 0; face < faces; face++) {
        MPI_Type_free(&inner[face]);
        MPI_Type_free(&ghost[face]);
    }
}

/* Writes the rank's faces, or reads its ghost layers. Cells on two faces get one value from both. */
static void visit_faces(int edge, bool writing) {
    int flat = faces == 4, line = edge + 2, strides[3] = {flat ? line : line * line, flat ? 1 : line, flat ? 0 : 1};
    for (int face = 0; face < faces; face++) {
        int d = face / 2, slow = flat ? 0 : strides[d == 0], fast = flat ? strides[1 - d] : strides[d == 2 ? 1 : 2];
        int layer = inner_layer(face, edge) * strides[d], shift = ghost_layer(face, edge) * strides[d] - layer;
        int step = checking || fast > 1 ? 1 : cache_line / (int)sizeof(double);
        for (int i = 1; i <= (flat ? 1 : edge); i++)
            for (int j = 1, cell = layer + i * slow + fast; j <= edge; j += step, cell += step * fast) {
                if (writing) grid[cell] = pattern(rank, cell);
                else if (grid[cell + shift] != pattern(source_of(face), cell)) wrong("a ghost cell is wrong");
            }
    }
}

static int halo(int edge) {
    visit_faces(edge, true);
    for (int face = 0; face < faces; face++) MPI_Irecv(grid, 1, ghost[face], source_of(face), face, WORLD, &requests[face]);
    for (int face = 0; face < faces; face++) MPI_Isend(grid, 1, inner[face], target_of(face), face, WORLD, &requests[faces + face]);
    MPI_Waitall(2 * faces, requests, statuses);
    visit_faces(edge, false);
    return 1;
}

/* The types are made for each exchange, as by a mesh that adapts. */
static int halo_new_types(int edge) {
    begin_cube(edge);
    halo(edge);
    free_faces(edge);
    return 1;
}

static int halo_by_turns(int edge) {
    visit_faces(edge, true);
    for (int face = 0; face < faces; face++)
        MPI_Sendrecv(grid, 1, inner[face], target_of(face), 0, grid, 1, ghost[face], source_of(face), 0, WORLD, MPI_STATUS_IGNORE);
    visit_faces(edge, false);
    return 1;
}

static void begin_persistent(int edge) {
    begin_cube(edge);
    for (int face = 0; face < faces; face++) {
        MPI_Recv_init(grid, 1, ghost[face], source_of(face), face, WORLD, &requests[face]);
        MPI_Send_init(grid, 1, inner[face], target_of(face), face, WORLD, &requests[faces + face]);
    }
}

static void end_persistent(int edge) {
    for (int i = 0; i < 2 * faces; i++) MPI_Request_free(&requests[i]);
    free_faces(edge);
}

static int halo_persistent(int edge) {
    visit_faces(edge, true);
    MPI_Startall(2 * faces, requests);
    MPI_Waitall(2 * faces, requests, statuses);
    visit_faces(edge, false);
    return 1;
}

/* A rank has a band of rows of a square matrix, and gets the same band of its transpose. */
static MPI_Datatype tile, turned_tile;

static void begin_transpose(int order) {
    int rows = order / size, columns = rows * size;
    MPI_Datatype parts[3];
    MPI_Type_vector(rows, rows, columns, MPI_DOUBLE, &parts[0]);
    MPI_Type_create_resized(parts[0], 0, rows * (MPI_Aint)sizeof(double), &tile);
    MPI_Type_vector(rows, 1, columns, MPI_DOUBLE, &parts[1]);
    MPI_Type_create_hvector(rows, 1, sizeof(double), parts[1], &parts[2]);
    MPI_Type_create_resized(parts[2], 0, rows * (MPI_Aint)sizeof(double), &turned_tile);
    for (int i = 0; i < 3; i++) MPI_Type_free(&parts[i]);
    MPI_Type_commit(&tile);
    MPI_Type_commit(&turned_tile);
}

static void end_transpose(int unused) {
    (void)unused;
    MPI_Type_free(&tile);
    MPI_Type_free(&turned_tile);
}

static int transpose(int order) {
    int rows = order / size, columns = rows * size, step = checking ? 1 : cache_line / (int)sizeof(double);
    double *band = (double *)outgoing, *turned = (double *)incoming;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j += step) band[i * columns + j] = pattern(rank * rows + i, j);
    MPI_Alltoall(band, 1, tile, turned, 1, turned_tile, WORLD);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns && (rank * rows + i) % step == 0; j++)
            if (turned[i * columns + j] != pattern(j, rank * rows + i)) wrong("an element of the transpose is wrong");
    return 1;
}

static void dot_product(void) {
    double sum = pattern(0, 0) + rank;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    if (sum != pattern(0, 0) * size + size * (size - 1) / 2) wrong("a dot product is wrong");
}

/* An iteration of conjugate gradients: the halo for a product with the matrix, and two dot products. */
static int conjugate_gradients(int edge) {
    halo(edge);
    dot_product();
    dot_product();
    return 1;
}

/* The pipelined form sums both products at once, while the halo travels. */
static int pipelined_gradients(int edge) {
    double terms[2] = {pattern(0, 0), rank}, sums[2];
    MPI_Request request;
    MPI_Iallreduce(terms, sums, 2, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    halo(edge);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (sums[0] != terms[0] * size || sums[1] != size * (size - 1) / 2) wrong("a dot product is wrong");
    return 1;
}

/* A transport sweep: planes of so many bytes pass up the ranks in a pipeline, and then down. */
static int wavefront(int bytes) {
    enum { planes = 16 };
    for (int way = 1; way >= -1; way -= 2)
        for (int plane = 0, from = rank - way, to = rank + way; plane < planes; plane++) {
            if (from >= 0 && from < size) {
                MPI_Recv(incoming, bytes, MPI_BYTE, from, plane, WORLD, MPI_STATUS_IGNORE);
                expect(incoming, bytes, cache_line, from + plane);
            }
            compute(bytes / 32);
            sign(outgoing, bytes, cache_line, rank + plane);
            if (to >= 0 && to < size) MPI_Send(outgoing, bytes, MPI_BYTE, to, plane, WORLD);
        }
    return 2 * planes;
}

const struct bench_case grid_cases[] = {
    {.name = "halo-2d", .run = halo, .begin = begin_square, .end = free_faces},
    {.name = "halo-3d", .run = halo, .begin = begin_cube, .end = free_faces},
    {.name = "halo-3d-sendrecv", .run = halo_by_turns, .begin = begin_cube, .end = free_faces},
    {.name = "halo-3d-persistent", .run = halo_persistent, .begin = begin_persistent, .end = end_persistent},
    {.name = "halo-3d-new-types", .run = halo_new_types},
    {.name = "transpose", .run = transpose, .begin = begin_transpose, .end = end_transpose},
    {.name = "cg", .run = conjugate_gradients, .begin = begin_square, .end = free_faces},
    {.name = "pipelined-cg", .run = pipelined_gradients, .begin = begin_square, .end = free_faces},
    {.name = "wavefront", .run = wavefront},
    {0},
};
