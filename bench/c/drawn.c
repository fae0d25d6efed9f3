/* Reads the name of a drawn case, and provides its memory. */
#include "drawn.h"

#include <stdlib.h>
#include <string.h>

struct drawn drawn;

static char prepared[longest_name];
static unsigned char static_pools[2][capacity];

#define CHOOSE(word, ...) choose(word, (const char *const[]){__VA_ARGS__, NULL})

static int choose(const char *word, const char *const *choices) {
    for (int i = 0; word && choices[i]; i++)
        if (strcmp(word, choices[i]) == 0) return i;
    wrong("an option or its value is unknown");
    return 0;
}

static enum layout choose_layout(const char *word) {
    return CHOOSE(word, "contiguous", "vector1", "vector2", "vector4", "vector16", "vector64", "gathered", "ragged", "records",
                  "subarray");
}

static void read_option(char *value) {
    const char *key = strsep(&value, "=");
    if (!value) wrong("an option has no value");
    else if (!strcmp(key, "form")) drawn.form = CHOOSE(value, "blocking", "nonblocking", "persistent", "fence", "pscw", "lock", "flush");
    else if (!strcmp(key, "bytes")) drawn.bytes = atoi(value);
    else if (!strcmp(key, "of")) drawn.element = CHOOSE(value, "byte", "int", "float", "double");
    else if (!strcmp(key, "op")) drawn.operation = CHOOSE(value, "sum", "max", "user");
    else if (!strcmp(key, "place")) drawn.in_place = CHOOSE(value, "apart", "in");
    else if (!strcmp(key, "send")) drawn.send.layout = choose_layout(value);
    else if (!strcmp(key, "receive")) drawn.receive.layout = choose_layout(value);
    else if (!strcmp(key, "types")) drawn.types_once = CHOOSE(value, "kept", "once");
    else if (!strcmp(key, "memory")) drawn.memory = CHOOSE(value, "heap", "static", "fresh", "alloc");
    else if (!strcmp(key, "offset")) drawn.offset = atoi(value);
    else if (!strcmp(key, "buffers")) drawn.buffers = atoi(value);
    else wrong("an option is unknown");
}

static const struct call *find_call(const char *name) {
    const struct call *lists[] = {message_calls, collective_calls, window_calls, NULL};
    for (int i = 0; lists[i]; i++)
        for (const struct call *c = lists[i]; c->name; c++)
            if (strcmp(c->name, name) == 0) return c;
    wrong("there is no such call");
    return NULL;
}

#define ADD(T) for (int i = 0; i < *count; i++) ((T *)sums)[i] += ((T *)terms)[i]

static void user_sum(void *terms, void *sums, int *count, MPI_Datatype *type) {
    if (*type == MPI_DOUBLE) ADD(double);
    else if (*type == MPI_FLOAT) ADD(float);
    else if (*type == MPI_INT) ADD(int);
    else ADD(unsigned char);
}

static size_t buffer_size(const struct side *s) { return (size_t)drawn.blocks * s->extent; }

static void prepare_side(struct side *s, unsigned char *static_pool) {
    lay_out(s);
    make_type(s);
    size_t bytes = drawn.offset + drawn.buffers * buffer_size(s);
    if (bytes > capacity) wrong("the buffers are too large");
    if (drawn.memory == static_data) s->pool = static_pool;
    else if (drawn.memory == alloc_mem) MPI_Alloc_mem((MPI_Aint)bytes, MPI_INFO_NULL, &s->pool);
    else s->pool = allocate(bytes);
    memset(s->pool, 0, bytes);
}

static void prepare(void) {
    char options[longest_name], *rest = strcpy(options, case_name);
    drawn = (struct drawn){.call = find_call(strsep(&rest, ",")), .buffers = 1, .requests = {MPI_REQUEST_NULL, MPI_REQUEST_NULL}};
    while (rest) read_option(strsep(&rest, ","));
    if (drawn.bytes < 1 || drawn.offset < 0 || drawn.buffers < 1) wrong("bytes and buffers must be positive, and offset not negative");
    if (drawn.form == persistent && (drawn.buffers > 1 || drawn.memory == fresh || drawn.types_once))
        wrong("a persistent request keeps its buffers and types");

    int width;
    drawn.basic = (MPI_Datatype[]){MPI_UNSIGNED_CHAR, MPI_INT, MPI_FLOAT, MPI_DOUBLE}[drawn.element];
    MPI_Type_size(drawn.basic, &width);
    drawn.elements = drawn.bytes / width;
    drawn.blocks = (int[]){1, 2, burst, size}[drawn.call->blocks];
    if (drawn.operation == op_user) MPI_Op_create(user_sum, 1, &drawn.op);
    else drawn.op = drawn.operation == op_max ? MPI_MAX : MPI_SUM;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &drawn.ring);
    prepare_side(&drawn.send, static_pools[0]);
    prepare_side(&drawn.receive, static_pools[1]);
    if (drawn.form >= fence) open_window();
    strcpy(prepared, case_name);
}

static void free_side(struct side *s) {
    free_type(s);
    free(s->places);
    if (drawn.memory == alloc_mem) MPI_Free_mem(s->pool);
    else if (drawn.memory != static_data) free(s->pool);
}

void free_drawn(void) {
    if (!prepared[0]) return;
    for (int i = 0; i < 2; i++)
        if (drawn.requests[i] != MPI_REQUEST_NULL) MPI_Request_free(&drawn.requests[i]);
    if (drawn.form >= fence) close_window();
    if (drawn.operation == op_user) MPI_Op_free(&drawn.op);
    MPI_Comm_free(&drawn.ring);
    free_side(&drawn.send);
    free_side(&drawn.receive);
    prepared[0] = '\0';
}

/* A case keeps its memory from turn to turn, as a program would. */
static void begin(int unused) {
    (void)unused;
    if (strcmp(prepared, case_name) == 0) return;
    free_drawn();
    prepare();
}

static void take_buffer(struct side *s) {
    if (drawn.memory == fresh) s->at = allocate(drawn.offset + buffer_size(s));
    else s->at = s->pool + (drawn.buffers > 1 ? serial % drawn.buffers * buffer_size(s) : 0);
    s->at += drawn.offset;
    if (drawn.types_once) {
        free_type(s);
        make_type(s);
    }
}

static int run(int unused) {
    (void)unused;
    take_buffer(&drawn.send);
    take_buffer(&drawn.receive);
    if (drawn.form < fence) drawn.stamp = serial; /* a window is written only for a check */
    drawn.call->run();
    if (drawn.memory == fresh) {
        free(drawn.send.at - drawn.offset);
        free(drawn.receive.at - drawn.offset);
    }
    return 1;
}

const struct bench_case drawn_case = {.run = run, .begin = begin};
