// Sends 12 waves through MUSIC if its argument is "out". Otherwise it receives them, and prints their sum.
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <music.hh>
#include <numeric>

int main(int argc, char **argv) {
    MUSIC::Setup *setup = new MUSIC::Setup(argc, argv);
    MPI::Intracomm comm = setup->communicator();
    bool sends = std::string(argv[1]) == "out";
    int width = 12 / comm.Get_size(), first = width * comm.Get_rank();
    std::vector<double> waves(width);
    MUSIC::ArrayData map(waves.data(), MPI::DOUBLE, first, width);
    if (sends)
        setup->publishContOutput("waves")->map(&map);
    else
        setup->publishContInput("waves")->map(&map, 0.0);

    MUSIC::Runtime runtime(setup, 0.01);
    for (int step = 1; step <= 5; step++) {
        for (int i = 0; sends && i < width; i++)
            waves[i] = std::round(1000 * std::sin(0.1 * step * (first + i)));
        runtime.tick();
        double sum = std::accumulate(waves.begin(), waves.end(), 0.0);
        comm.Allreduce(MPI::IN_PLACE, &sum, 1, MPI::DOUBLE, MPI::SUM);
        if (!sends && first == 0)
            std::printf("time %g sum %g\n", runtime.time(), sum);
    }
    runtime.finalize();
}
