// A deadlock and an uncaught exception, within templates and namespaces.
#include <mpi.h>
#include <stdexcept>
#include <vector>

namespace grid {
template <typename T> struct Halo {
    std::vector<T> cells{1};
    __attribute__((noipa)) void exchange(bool throws) {
        if (throws) throw std::runtime_error("no"); /* @throw */
        MPI_Recv(cells.data(), 1, MPI_DOUBLE, 0, 7, MPI_COMM_SELF, MPI_STATUS_IGNORE); /* @exchange */
        cells[0]++;
    }
};

static __attribute__((noipa)) int solve(bool throws) {
    Halo<double> halo;
    halo.exchange(throws); /* @solve */
    return 0;
}
} // namespace grid

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    grid::solve(argc > 1); /* @solver */
    return MPI_Finalize();
}
