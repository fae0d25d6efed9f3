/* The lists of control variables, performance variables and categories agree with each other,
 * before MPI_Init, while MPI runs and after MPI_Finalize. Errors are returned, never raised. */
#include "check.h"

enum { room = 8192 };

/* The codes of the tool interface are their own classes. */
#define RETURNS(call, code) CHECK_INT(call, code)

static void check_enum(MPI_T_enum type) {
    char name[room];
    int items = 0, length = room, value;
    OK(MPI_T_enum_get_info(type, &items, name, &length));
    CHECK(items > 0);
    CHECK_INT(length, strlen(name) + 1);
    for (int i = 0; i < items; i++) {
        length = room;
        OK(MPI_T_enum_get_item(type, i, &value, name, &length));
        CHECK(length > 1);
    }
    CHECK(MPI_T_enum_get_item(type, items, &value, name, &length) != MPI_SUCCESS);
#if MPI_VERSION >= 4
    CHECK_INT(MPI_T_enum_get_item(type, items, &value, name, &length), MPI_T_ERR_INVALID_INDEX);
#endif
}

/* A string is cut to fit; a null buffer or a length of 0 asks for the length alone. */
static void check_strings(int index, const char *whole) {
    char name[4] = "???";
    int length = 0;
    OK(MPI_T_cvar_get_info(index, name, &length, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    CHECK_INT(length, strlen(whole) + 1);
    CHECK_STRING(name, "???");
    length = 1;
    OK(MPI_T_cvar_get_info(index, NULL, &length, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    CHECK_INT(length, strlen(whole) + 1);
    length = 3;
    OK(MPI_T_cvar_get_info(index, name, &length, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    CHECK(name[0] == whole[0] && name[1] == whole[1] && name[2] == '\0');
}

static int controls(void) {
    char name[room], help[room];
    int count, found, verbosity, bind, scope;
    OK(MPI_T_cvar_get_num(&count));
    for (int i = 0; i < count; i++) {
        int name_length = room, help_length = room;
        MPI_Datatype type;
        MPI_T_enum values;
        OK(MPI_T_cvar_get_info(i, name, &name_length, &verbosity, &type, &values, help, &help_length, &bind, &scope));
        CHECK_INT(name_length, strlen(name) + 1);
        CHECK(verbosity >= MPI_T_VERBOSITY_USER_BASIC && verbosity <= MPI_T_VERBOSITY_MPIDEV_ALL);
        CHECK(type != MPI_DATATYPE_NULL);
        OK(MPI_T_cvar_get_index(name, &found));
        CHECK_INT(found, i);
        check_strings(i, name);
        if (values != MPI_T_ENUM_NULL) check_enum(values);
    }
    RETURNS(MPI_T_cvar_get_index("no such name", &found), MPI_T_ERR_INVALID_NAME);
    RETURNS(MPI_T_cvar_get_info(count, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL), MPI_T_ERR_INVALID_INDEX);
    return count;
}

static int variables(void) {
    char name[room];
    int count, found, class;
    OK(MPI_T_pvar_get_num(&count));
    for (int i = 0; i < count; i++) {
        int length = room;
        OK(MPI_T_pvar_get_info(i, name, &length, NULL, &class, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
        OK(MPI_T_pvar_get_index(name, class, &found));
        CHECK_INT(found, i);
        RETURNS(MPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_PERCENTAGE, &found), MPI_T_ERR_INVALID_NAME);
    }
    return count;
}

/* Asks for all but the last member, which must then be left alone. */
static void check_members(int (*get)(int, int, int *), int category, int count, int limit) {
    int *members = GUARDED(int, count);
    if (count > 0) {
        OK(get(category, count - 1, members));
        CHECK_UNTOUCHED(members + count - 1, sizeof(int));
    }
    OK(get(category, count, members));
    for (int i = 0; i < count; i++) CHECK(members[i] >= 0 && members[i] < limit);
    RELEASE(members);
}

static void categories(int all_controls, int all_variables) {
    char name[room];
    int count, found, before, after;
    OK(MPI_T_category_changed(&before));
    OK(MPI_T_category_get_num(&count));
    for (int i = 0; i < count; i++) {
        int length = room, of_controls, of_variables, of_categories;
        OK(MPI_T_category_get_info(i, name, &length, NULL, NULL, &of_controls, &of_variables, &of_categories));
        OK(MPI_T_category_get_index(name, &found));
        CHECK_INT(found, i);
        check_members(MPI_T_category_get_cvars, i, of_controls, all_controls);
        check_members(MPI_T_category_get_pvars, i, of_variables, all_variables);
        check_members(MPI_T_category_get_categories, i, of_categories, count);
#if MPI_AT_LEAST(4, 0)
        int of_events, all_events;
        OK(MPI_T_event_get_num(&all_events));
        OK(MPI_T_category_get_num_events(i, &of_events));
        check_members(MPI_T_category_get_events, i, of_events, all_events);
#endif
    }
    RETURNS(MPI_T_category_get_cvars(count, 1, &found), MPI_T_ERR_INVALID_INDEX);
    RETURNS(MPI_T_category_get_index("no such name", &found), MPI_T_ERR_INVALID_NAME);
    OK(MPI_T_category_changed(&after));
    CHECK_INT(after, before);
}

static void survey(const char *when) {
    int provided = -1, count;
    check_context("%s", when);
    RETURNS(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    CHECK(provided >= MPI_THREAD_SINGLE);
    OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    OK(MPI_T_finalize());
    int all_controls = controls();
    categories(all_controls, variables());
    OK(MPI_T_finalize());
    RETURNS(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
}

int main(void) {
    survey("before MPI_Init");
    OK(MPI_Init(NULL, NULL)); /* with fatal handlers */
    survey("while MPI runs");
    OK(MPI_Finalize());
    survey("after MPI_Finalize");
    return check_verdict();
}
