/* Types that are made, freed and made again: each is new, whatever the library keeps of the last.
 * ranks: 1 2 */
#include "check.h"

enum { blocks = 12, cells = 1024, kinds = 9 };

/* Draws a type from so few that most have been made before, or nearly so. It lists the cells that
 * the type covers, and returns their number. */
static int draw(uint64_t *state, MPI_Datatype *type, int *covered) {
    int kind = (int)(next_random(state) % kinds), a = 1 + (int)(next_random(state) % 2), b = (int)(next_random(state) % 2);
    int lengths[blocks], places[blocks], n = 0;
    MPI_Aint bytes[blocks];
    MPI_Datatype members[blocks], pair;
    OK(MPI_Type_vector(2, 1, 2, MPI_INT, &pair));
    for (int i = 0; i < blocks; i++) {
        lengths[i] = kind == 0 || i == blocks / 2 ? a : 1;
        places[i] = 9 * i + (i == blocks / 2 + 1 && kind != 3 ? b : 0);
        bytes[i] = places[i] * (MPI_Aint)sizeof(int);
        members[i] = kind == 3 && i == blocks / 2 + 1 && b ? pair : MPI_INT;
        for (int k = 0; k < lengths[i] && kind < 4; k++) covered[n++] = places[i] + k;
        if (members[i] == pair) covered[n++] = places[i] + 2;
    }
    if (kind == 0) OK(MPI_Type_create_indexed_block(blocks, a, places, MPI_INT, type));
    if (kind == 1) OK(MPI_Type_indexed(blocks, lengths, places, MPI_INT, type));
    if (kind == 2) OK(MPI_Type_create_hindexed(blocks, lengths, bytes, MPI_INT, type));
    if (kind == 3) OK(MPI_Type_create_struct(blocks, lengths, bytes, members, type));
    if (kind == 4) OK(MPI_Type_vector(3, a, 8 + 4 * b, MPI_INT, type));
    if (kind == 5) OK(MPI_Type_create_hvector(3, a, 8 + 4 * b, MPI_INT, type));
    for (int i = 0; i < 3 * a && (kind == 4 || kind == 5); i++) covered[n++] = i / a * (kind == 4 ? 8 + 4 * b : 2 + b) + i % a;
    if (kind == 6) {
        OK(MPI_Type_create_subarray(2, (int[]){5, 5}, (int[]){1, 2}, (int[]){a, 0}, b ? MPI_ORDER_C : MPI_ORDER_FORTRAN, MPI_INT, type));
        for (; n < 2; n++) covered[n] = b ? 5 * a + n : a + 5 * n;
    }
    if (kind == 7) OK(MPI_Type_contiguous(a, b ? pair : MPI_INT, type));
    if (kind == 8) OK(MPI_Type_dup(b ? pair : MPI_INT, type));
    for (int i = 0; i < (kind == 7 ? a : kind == 8); i++)
        for (int k = 0; k <= b; k++) covered[n++] = b ? 3 * i + 2 * k : i;
    OK(MPI_Type_free(&pair));
    return n;
}

/* Each receive stays pending, with its type freed, while several more types come and go. */
static void freed_while_in_use(void) {
    enum { pending = 5 };
    static int got[pending][cells], covered[pending][cells], want[cells], counting[cells];
    uint64_t state = 1;
    for (int i = 0; i < cells; i++) counting[i] = i + 1;
    for (int round = 0; round < 400; round++) {
        MPI_Request requests[pending];
        MPI_Datatype types[pending];
        int counts[pending];
        memset(got, 0, sizeof got);
        for (int k = 0; k < pending; k++) {
            counts[k] = draw(&state, &types[k], covered[k]);
            for (int before = 0; before < k; before++) CHECK(types[k] != types[before]);
            OK(MPI_Type_commit(&types[k]));
            OK(MPI_Irecv(got[k], 1, types[k], (world_rank + 1) % world_size, k, MPI_COMM_WORLD, &requests[k]));
            if (round % 2) OK(MPI_Type_free(&types[k]));
        }
        for (int k = 0; k < pending; k++) {
            if (round % 2 == 0) OK(MPI_Type_free(&types[k]));
            OK(MPI_Send(counting, counts[k], MPI_INT, (world_rank + world_size - 1) % world_size, k, MPI_COMM_WORLD));
            OK(MPI_Wait(&requests[k], MPI_STATUS_IGNORE));
            memset(want, 0, sizeof want);
            for (int i = 0; i < counts[k]; i++) want[covered[k][i]] = i + 1;
            CHECK_BYTES(got[k], want, sizeof want);
        }
    }
}

static void nothing_is_inherited(void) {
    int keyval, data[8] = {0};
    OK(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &keyval, NULL));
    for (int round = 0; round < 4; round++) {
        char name[MPI_MAX_OBJECT_NAME], packed[sizeof data];
        int length, found, position = 0, numbers[3];
        void *value;
        MPI_Datatype type, old;
        OK(MPI_Type_vector(2, 1, 3, MPI_INT, &type));
        OK(MPI_Type_get_name(type, name, &length));
        OK(MPI_Type_get_attr(type, keyval, &value, &found));
        CHECK(length == 0 && !found);
        FAILS(MPI_Pack(data, 1, type, packed, sizeof packed, &position, MPI_COMM_WORLD), MPI_ERR_TYPE);
        OK(MPI_Type_get_contents(type, 3, 0, 1, numbers, NULL, &old));
        CHECK(numbers[0] == 2 && numbers[1] == 1 && numbers[2] == 3 && old == MPI_INT);
        OK(MPI_Type_commit(&type));
        OK(MPI_Type_set_attr(type, keyval, data));
        if (round == 1) OK(MPI_Type_set_name(type, "column"));
        OK(MPI_Type_free(&type));
#if MPI_AT_LEAST(4, 0)
        MPI_Count counts[4];
        OK(MPI_Type_vector_c(2, 1, 3, MPI_INT, &type));
        OK(MPI_Type_get_envelope_c(type, &counts[0], &counts[1], &counts[2], &counts[3], &found));
        CHECK(counts[0] == 0 && counts[2] == 3);
        OK(MPI_Type_free(&type));
#endif
    }
    OK(MPI_Type_free_keyval(&keyval));
}

/* Makes and frees types that would take the memory of any that was given up too early. */
static void churn(void) {
    for (int round = 0; round < 8; round++) {
        MPI_Datatype types[8];
        for (int k = 0; k < 8; k++) OK(MPI_Type_vector(2, 1, 5 + k, MPI_CHAR, &types[k]));
        for (int k = 0; k < 8; k++) OK(MPI_Type_free(&types[k]));
    }
}

static MPI_Datatype every_other(void) {
    MPI_Datatype type;
    OK(MPI_Type_vector(3, 1, 2, MPI_INT, &type));
    OK(MPI_Type_commit(&type));
    return type;
}

static void each_user_keeps_its_type(void) {
    enum { persistent, abandoned, exchange, collective, part, contents, users };
    for (int user = 0; user < users; user++) {
        int sent[3] = {1, 2, 3}, got[5] = {0}, want[5] = {1, 0, 2, 0, 3};
        MPI_Datatype type = every_other(), other = MPI_DATATYPE_NULL;
        MPI_Request request = MPI_REQUEST_NULL;
        if (user == persistent) OK(MPI_Recv_init(got, 1, type, 0, 0, MPI_COMM_SELF, &request));
        if (user == abandoned) OK(MPI_Irecv(got, 1, type, 0, 0, MPI_COMM_SELF, &request));
        if (user == abandoned) OK(MPI_Request_free(&request));
#if MPI_AT_LEAST(4, 0)
        if (user == exchange) OK(MPI_Isendrecv(sent, 0, MPI_INT, MPI_PROC_NULL, 0, got, 1, type, 0, 0, MPI_COMM_SELF, &request));
        if (user == collective) OK(MPI_Gather_init(sent, 3, MPI_INT, got, 1, type, 0, MPI_COMM_SELF, MPI_INFO_NULL, &request));
#else
        if (user == exchange || user == collective) OK(MPI_Irecv(got, 1, type, 0, 0, MPI_COMM_SELF, &request));
#endif
        if (user >= part) OK(MPI_Type_dup(type, &other));
        OK(MPI_Type_free(&type));
        if (user == contents) {
            type = other;
            OK(MPI_Type_get_contents(type, 0, 0, 1, NULL, NULL, &other));
            OK(MPI_Type_free(&type));
        }
        churn();
        int started = user == persistent || (user == collective && MPI_AT_LEAST(4, 0));
        if (user >= part) OK(MPI_Type_commit(&other));
        if (user >= part) OK(MPI_Irecv(got, 1, other, 0, 0, MPI_COMM_SELF, &request));
        if (started) OK(MPI_Start(&request));
        if (user != collective || !started) OK(MPI_Send(sent, 3, MPI_INT, 0, 0, MPI_COMM_SELF));
        OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
        OK(MPI_Sendrecv(NULL, 0, MPI_INT, 0, 1, NULL, 0, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE));
        CHECK_BYTES(got, want, sizeof want);
        if (started) OK(MPI_Request_free(&request));
        if (user >= part) OK(MPI_Type_free(&other));
    }
}

int main(void) {
    check_start();
    freed_while_in_use(), nothing_is_inherited(), each_user_keeps_its_type();
    return check_finish();
}
