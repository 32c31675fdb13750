// Times a fit of made-up rows, on any number of devices and processes.
//
//   [mpirun -n N] gapless_time_scale size=8192 rank=82 [rows=N] [per_row=N] [gpus=N] [threads=N]
//                                    [memory=BYTES] [uncached=1] [sweeps=N] [sgd=1]
//
// `gpus` lists the first GPU that many times. Prints one JSON object.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <array>
#include <map>

#include "kernels/buffer.hpp"
#include "kernels/transfers.hpp"
#include "planted_rows.hpp"
#include "scale/fit_source.hpp"
#include "seconds_of.hpp"
#include "shards/pages.hpp"
#include "shards/spool.hpp"

namespace gapless {
namespace {

/// Bytes a second from pinned memory, at best.
double bus_speed(Device& device) {
  constexpr std::int64_t bytes = 1 << 29;
  Pages host(bytes);
  host.pin(device);
  const Buffer<std::byte> buffer(device, bytes);
  double seconds = HUGE_VAL;
  for (int run = 0; run < 5; ++run) {
    seconds = std::min(
        seconds, seconds_of([&] { device.upload(buffer.data(), host.bytes().data(), bytes); }));
  }
  return bytes / seconds;
}

/// Bytes a second from a temporary file of that size, past the page cache.
double disk_speed(std::int64_t bytes) {
  constexpr std::int64_t piece = 1 << 26;
  const Pages host(piece);
  const Random random(0, 0);
  for (std::int64_t at = 0; at < piece; ++at) host.bytes()[at] = std::byte(random.bits(at));
  const Spool spool(bytes, true);
  for (std::int64_t at = 0; at < bytes; at += piece) spool.write(at, host.bytes());
  return round_up(bytes, piece) / seconds_of([&] {
           for (std::int64_t at = 0; at < bytes; at += piece) spool.read(at, host.bytes());
         });
}

/// Against the truth, on cells that are drawn from all, known or not.
double relative_error(World& world, const PlantedRows& source, const SourceFit<float>& fit) {
  const Random random(1, 1);
  std::array<double, 2> squares{};
  for (std::uint64_t draw = 0; draw < 1 << 18;) {
    const auto row = static_cast<std::int64_t>(random.bits(draw++) % source.shape().rows);
    const std::vector<float> truth = source.left_lines(row, 1);
    const std::vector<float> found = fit.left(row, 1).values;
    for (int cell = 0; cell < 63; ++cell) {
      const auto column = static_cast<std::int64_t>(random.bits(draw++) % fit.right.rows);
      const double value = source.value(truth.data(), column);
      squares[0] += std::pow(
          std::inner_product(found.begin(), found.end(), &fit.right(column, 0), -value), 2);
      squares[1] += value * value;
    }
  }
  world.sum(squares);
  return std::sqrt(squares[0] / squares[1]);
}

std::string as_json(const std::vector<SweepFigures>& sweeps) {
  std::vector<std::string> objects;
  objects.reserve(sweeps.size());
  for (const SweepFigures& sweep : sweeps) {
    objects.push_back(fmt::format(
        R"({{"seconds": {:.5g}, "residual": {:.3g}, "passes": [{:.5g}], "streamed": {}, "sent": {}}})",
        sweep.seconds, sweep.residual, fmt::join(sweep.pass_seconds, ", "), sweep.bytes_streamed,
        sweep.bytes_exchanged));
  }
  return fmt::format("[{}]", fmt::join(objects, ", "));
}

void run(std::map<std::string, std::int64_t> given) {
  const std::int64_t columns = given["size"];
  const int rank = static_cast<int>(given["rank"]);
  if (rank < 1 || columns < 1 || columns % PlantedRows::panel != 0) {
    throw Error(ErrorKind::bad_option, "run this through bench/sharding.py");
  }
  World& world = launched_world();
  const Context context{.device = given["gpus"] > 0 ? DeviceKind::cuda : DeviceKind::cpu,
                        .gpus = std::vector<int>(given["gpus"]),
                        .threads = static_cast<int>(given["threads"]),
                        .memory = given["memory"]};
  const auto [index, size] = world.place();
  const std::int64_t rows = given["rows"] > 0 ? given["rows"] : columns;
  const std::int64_t first = rows * index / size;
  const PlantedRows source(first, rows * (index + 1) / size - first, columns, rank,
                           given["per_row"]);
  const Team team = open_team(context, 0);
  SourceJob job{{.rank = rank}};
  if (given["sgd"] > 0) job.settings.step = AlsStep::stochastic;
  if (given["sweeps"] > 0) job.settings.max_sweeps = static_cast<int>(given["sweeps"]);
  Room room = measure_room(context, world, team);
  if (given["uncached"] > 0) room.cache_bytes = 0;
  job.plan = plan_memory<float>(source.shape(), job.settings, room);

  Transfers* const gpu = team[0]->transfers();
  SourceFit<float> fit;
  const double seconds = seconds_of([&] { fit = fit_source(context, world, team, source, job); });
  const double error = relative_error(world, source, fit);
  if (!world.is_first()) return;

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::size_t peak_bytes = team[0]->peak_bytes();
  const Residence residence = job.plan.residence;
  const double supply = residence == Residence::disk ? disk_speed(job.plan.cell_bytes)
                        : residence == Residence::host && gpu != nullptr ? bus_speed(*team[0])
                                                                         : 0;
  fmt::print(
      R"({{"residence": "{}", "shards": {}, "exchange": "{}", "seconds": {:.4g}, "error": {:.3g}, )"
      R"("planned_gpu_bytes": {}, "peak_bytes": {}, "resident_bytes": {}, "supply": {:.4g}, )"
      R"("rows_visited": {}, "sweeps": {}}})"
      "\n",
      std::array{"device", "host", "disk"}[static_cast<int>(residence)], job.plan.shards,
      fit.exchange, seconds, error, job.plan.gpu_bytes, peak_bytes, 1024 * usage.ru_maxrss, supply,
      fit.rows_visited, as_json(fit.sweeps));
}

}  // namespace
}  // namespace gapless

int main(int count, char** arguments) {
  try {
    std::map<std::string, std::int64_t> given;
    for (const std::string argument : std::span(arguments + 1, count - 1)) {
      const std::size_t sign = argument.find('=');
      given[argument.substr(0, sign)] = std::stoll(argument.substr(sign + 1));
    }
    gapless::run(given);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
