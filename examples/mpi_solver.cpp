// The heat equation on a periodic square, split by rows among MPI's ranks. They tune together, and
// so all run the same code. The kernel's source is embedded, and no file is read at run time.
//
//   mpirun -n 4 mpi_solver [CELLS_A_SIDE]

#include <cmath>
#include <cstdlib>
#include <hone/embedded/heat.cu.hpp>
#include <hone/mpi.hpp>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int steps = 100;
constexpr float spacing = 0.3F;
constexpr float time_step = 0.2F * spacing * spacing;

// Rows of a wave that keeps its form, and only fades.
struct Wave {
  explicit Wave(int side) : n(side), angle(2 * M_PI * std::ceil(side / 64.0) / side) {}

  [[nodiscard]] std::vector<float> rows(int first, int count, int step) const {
    const double rate = time_step / (spacing * spacing) * (4 - 4 * std::cos(angle));
    const double height = std::pow(1 - rate, step);
    std::vector<float> field;
    for (int y = first; y < first + count; ++y) {
      for (int x = 0; x < n; ++x) {
        field.push_back(static_cast<float>(height * std::sin(angle * x) * std::cos(angle * y)));
      }
    }
    return field;
  }

  int n;
  double angle;
};

std::vector<float> exchange(const std::vector<float>& edges, int rank, int ranks) {
  const int n = static_cast<int>(edges.size() / 2);
  const int up = (rank + ranks - 1) % ranks;
  const int down = (rank + 1) % ranks;
  std::vector<float> halo(edges.size());
  MPI_Sendrecv(&edges[n], n, MPI_FLOAT, down, 0, halo.data(), n, MPI_FLOAT, up, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(edges.data(), n, MPI_FLOAT, up, 1, &halo[n], n, MPI_FLOAT, down, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  return halo;
}

// Returns this rank's largest error.
double solve(int n, int rank, int ranks) {
  const int first = n * rank / ranks;
  const int rows = n * (rank + 1) / ranks - first;
  const Wave wave(n);
  std::vector<float> ends = wave.rows(first, 1, 0);
  for (const float value : wave.rows(first + rows - 1, 1, 0)) {
    ends.push_back(value);
  }
  hone::Buffer<float> current(wave.rows(first, rows, 0));
  hone::Buffer<float> next(current.size());
  hone::Buffer<float> halo(exchange(ends, rank, ranks));
  const hone::Buffer<float> edges(halo.size());
  const hone::Shape shape = hone::threads(n, rows);

  const auto program = hone::Program::from_embedded(hone::embedded::heat_cu);
  const auto heat = hone::mpi::kernel(MPI_COMM_WORLD, program, "heat");
  const hone::Report report = hone::mpi::tune(MPI_COMM_WORLD, heat, shape, next, edges, current,
                                              halo, n, rows, time_step, spacing);
  std::cout << "rank " + std::to_string(rank) + ": " + hone::to_string(report.outcome) +
                   ", compiled " + std::to_string(report.compiled) + ", timed " +
                   std::to_string(report.timed) + ", code " + report.winner.code + "\n";

  for (int step = 0; step < steps; ++step) {
    heat.launch(shape, next, edges, current, halo, n, rows, time_step, spacing);
    halo.write(exchange(edges.read(), rank, ranks));
    std::swap(current, next);
  }

  const std::vector<float> field = current.read();
  const std::vector<float> exact = wave.rows(first, rows, steps);
  double error = 0;
  for (std::size_t i = 0; i < field.size(); ++i) {
    const double difference = std::abs(field[i] - exact[i]);
    error = difference <= error ? error : std::isnan(difference) ? INFINITY : difference;
  }
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double error = 0;
  try {
    const long side = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 4099;
    if (side < ranks || side < 8 || side > 32768) {
      throw hone::ArgumentError("CELLS_A_SIDE must be from 8 to 32768, with a row for each rank");
    }
    error = solve(static_cast<int>(side), rank, ranks);
  } catch (const hone::Error& failure) {
    std::cerr << failure.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::cout << "largest error after " << steps << " steps: " << error << '\n';
  }
  MPI_Finalize();
  return error < 1e-4 ? 0 : 1;
}
