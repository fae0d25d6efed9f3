// The C++ bindings. Calls go through references that the compiler cannot see through, and so through
// the library's tables of virtual methods.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <typeinfo>

#define CHECK(holds) ((holds) ? (void)0 : (std::printf("line %d: %s\n", __LINE__, #holds), std::exit(1)))

template <class T> static T &hidden(T &object) {
    T *volatile pointer = &object;
    return *pointer;
}

static MPI::Intracomm &world = hidden(MPI::COMM_WORLD);
static int rank, other, handled, deleted;

static void messages() {
    int in[3] = {0, 0, 0}, out[3] = {rank, 5, 6};
    MPI::Status status;
    MPI::Datatype pair = hidden(MPI::INT).Create_vector(2, 1, 2);
    hidden(pair).Commit();
    CHECK(hidden(pair).Get_size() == 8);
    MPI::Request request = world.Irecv(in, 3, MPI::INT, MPI::ANY_SOURCE, MPI::ANY_TAG);
    world.Send(out, 1, pair, other, 7);
    hidden(request).Wait(status);
    CHECK(status.Get_source() == other && status.Get_tag() == 7 && hidden(status).Get_count(MPI::INT) == 2);
    CHECK(in[0] == other && in[1] == 6 && request == MPI::REQUEST_NULL);

    int length = 0, combiner, integers[3];
    MPI::Aint addresses[1];
    MPI::Datatype parts[1];
    hidden(pair).Get_envelope(integers[0], integers[1], integers[2], combiner);
    hidden(pair).Get_contents(3, 0, 1, integers, addresses, parts);
    CHECK(combiner == MPI::COMBINER_VECTOR && integers[2] == 2 && parts[0] == MPI::INT);
    hidden(pair).Pack(out, 1, in, sizeof in, length, world);
    int unpacked[3] = {-1, -1, -1}, position = 0;
    hidden(pair).Unpack(in, length, unpacked, 1, position, world);
    hidden(pair).Free();
    CHECK(position == 8 && unpacked[1] == -1 && unpacked[2] == 6 && pair == MPI::DATATYPE_NULL);

    MPI::Prequest again = world.Send_init(out, 1, MPI::INT, other, 0);
    hidden(again).Start();
    world.Recv(in, 1, MPI::INT, other, 0);
    hidden(again).Wait();
    hidden(again).Free();
    CHECK(!world.Iprobe(other, 0));

    int ones[] = {1, 1}, places[] = {0, 4};
    MPI::Datatype types[] = {MPI::INT, MPI::INT};
    world.Alltoallw(out, ones, places, types, in, ones, places, types);
    CHECK(in[0] == (rank ? 5 : 0) && in[1] == (rank ? 5 : 1));
}

static void concatenate(const void *in, void *inout, int count, const MPI::Datatype &datatype) {
    CHECK(count == 1 && datatype == MPI::INT && datatype.Get_size() == 4);
    *(int *)inout += 10 * *(const int *)in;
}

static void reductions() {
    int mine = rank + 1, all;
    world.Allreduce(MPI::IN_PLACE, &(all = mine), 1, MPI::INT, MPI::SUM);
    CHECK(all == 3);
    MPI::Op op;
    op.Init(concatenate, false);
    world.Allreduce(&mine, &all, 1, MPI::INT, op);
    CHECK(all == 12 && !op.Is_commutative());
    op.Free();
}

static void communicators() {
    MPI::Comm &clone = hidden<MPI::Comm>(world).Clone();
    CHECK(typeid(clone) == typeid(MPI::Intracomm) && dynamic_cast<MPI::Intracomm *>(&clone) && clone.Get_size() == 2);
    clone.Free();
    delete &clone;

    int dims[] = {2, 1}, coords[2];
    bool periods[] = {false, true}, got[2];
    MPI::Cartcomm grid = world.Create_cart(2, dims, periods, false);
    hidden(grid).Get_topo(2, dims, got, coords);
    CHECK(!got[0] && got[1] && coords[0] == rank && hidden(grid).Get_topology() == MPI::CART);
    MPI::Cartcomm row = hidden(grid).Sub(periods);
    CHECK(hidden(row).Get_size() == 1 && hidden(row).Get_dim() == 1);

    MPI::Intercomm across = hidden(MPI::COMM_SELF).Create_intercomm(0, world, other, 0);
    MPI::Intracomm merged = hidden(across).Merge(rank == 0);
    CHECK(hidden(across).Is_inter() && hidden(across).Get_remote_size() == 1 && hidden(merged).Get_rank() == other);
    MPI::Group group = world.Get_group(), first = hidden(group).Excl(1, &other);
    CHECK(hidden(first).Get_rank() == 0 && hidden(MPI::GROUP_EMPTY).Get_size() == 0);
}

static int copy_key(const MPI::Comm &comm, int, void *extra, void *in, void *out, bool &flag) {
    *(void **)out = in;
    flag = comm.Get_size() == 2 && extra == &rank;
    return MPI::SUCCESS;
}

static int delete_key(MPI::Comm &, int, void *value, void *) { return deleted += *(int *)value, MPI::SUCCESS; }
static void on_error(MPI::Comm &comm, int *code, ...) { handled = comm == MPI::COMM_SELF ? MPI::Get_error_class(*code) : -1; }
static int on_query(void *extra, MPI::Status &status) { return status.Set_tag(*(int *)extra), MPI::SUCCESS; }
static int on_free(void *extra) { return *(int *)extra = 0; }
static int on_cancel(void *, bool) { return MPI::SUCCESS; }

static void callbacks() {
    static int value = 4;
    int key = MPI::Comm::Create_keyval(copy_key, delete_key, &rank), *found = NULL;
    world.Set_attr(key, &value);
    MPI::Intracomm copy = world.Dup();
    CHECK(hidden(copy).Get_attr(key, &found) && found == &value);
    copy.Free();
    CHECK(deleted == 4);

    MPI::Errhandler handler = MPI::Comm::Create_errhandler(on_error);
    hidden(MPI::COMM_SELF).Set_errhandler(handler);
    hidden(handler).Free();
    hidden(MPI::COMM_SELF).Send(&value, 1, MPI::INT, 1, 0);
    CHECK(handled == MPI::ERR_RANK);

    MPI::Status status;
    MPI::Grequest request = MPI::Grequest().Start(on_query, on_free, on_cancel, &value);
    hidden(request).Complete();
    hidden(request).Wait(status);
    CHECK(status.Get_tag() == 4 && value == 0);
}

static void exceptions() {
    world.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    for (MPI::Comm *comm : {&world, &MPI::COMM_WORLD})
        try {
            comm->Bcast(&rank, 1, MPI::INT, 9);
            CHECK(!"an exception");
        } catch (MPI::Exception e) {
            CHECK(e.Get_error_class() == MPI::ERR_ROOT && std::strstr(e.Get_error_string(), "MPI_ERR_ROOT"));
        }
}

static void windows_and_files() {
    int cell = -1;
    MPI::Win window = MPI::Win::Create(&cell, sizeof cell, 1, MPI::INFO_NULL, world);
    hidden(window).Fence(0);
    hidden(window).Put(&rank, 1, MPI::INT, other, 0, 1, MPI::INT);
    hidden(window).Fence(0);
    hidden(window).Free();
    CHECK(cell == other && window == MPI::WIN_NULL);

    MPI::File file = MPI::File::Open(world, "cxx.data", MPI::MODE_CREATE | MPI::MODE_RDWR | MPI::MODE_DELETE_ON_CLOSE, MPI::INFO_NULL);
    hidden(file).Set_view(0, MPI::INT, MPI::INT, "native", MPI::INFO_NULL);
    hidden(file).Write_at(rank, &rank, 1, MPI::INT);
    hidden(file).Read_at(rank, &cell, 1, MPI::INT);
    CHECK(cell == rank && hidden(file).Get_byte_offset(1) == 4);
    hidden(file).Close();
}

int main(int argc, char **argv) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI::Init(argc, argv);
    MPI_Get_library_version(version, &rank);
    CHECK(std::strncmp(version, "gompi", 5) == 0 && MPI::Is_initialized() && MPI::Wtime() > 0);
    rank = world.Get_rank();
    other = 1 - rank;
    messages();
    reductions();
    communicators();
    callbacks();
    exceptions();
    windows_and_files();
    MPI::Finalize();
    std::puts("checks passed");
}
