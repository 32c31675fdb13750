#include <algorithm>
#include <filesystem>
#include <utility>

#include "complete/resident.hpp"
#include "core/require.hpp"
#include "gapless/counters.hpp"
#include "gapless/devices.hpp"
#include "gapless/files.hpp"
#include "io/table_source.hpp"
#include "io/write_table.hpp"
#include "large/large_job.hpp"
#include "large/packet.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

Context context_among(const Context& context, World& world) {
  if (world.place().size == 1) return context;
  std::vector<int> gpus;
  if (context.device != DeviceKind::cpu) {
    for (const GpuInfo& gpu : list_devices().gpus) gpus.push_back(gpu.ordinal);
  }
  Context own = share_machine(context, world.local_place(), gpus);
  if (!world.is_first()) own.progress = nullptr;
  return own;
}

/// The memory of this process, less what the program itself takes of a cap that can spare it.
std::int64_t budget_of(const Context& context, World& world) {
  constexpr std::int64_t program_bytes = 16 << 20;
  const std::int64_t bytes =
      std::min(host_budget(context), host_budget({}) / world.local_place().size);
  return bytes - std::min(program_bytes, bytes / 8);
}

std::int64_t bytes_of(const Table& table) {
  constexpr std::size_t short_label = 16;  // It lies within its string.
  std::int64_t bytes =
      gapless::bytes_of(table.values) + (table.time ? 8 * std::ssize(table.time->times) : 0);
  for (const auto* labels : {&table.row_labels, &table.column_labels}) {
    for (const std::string& label : *labels) {
      bytes += label.size() < short_label ? 32 : 48 + std::ssize(label);
    }
  }
  return bytes;
}

std::int64_t bytes_of(const TableFile::Source& source) {
  return source.reading.layout_bytes + bytes_of(source.reading.table) +
         (source.turned ? bytes_of(*source.turned) : 0);
}

/// The fill sees a table and not its file, so the name is added to its complaints.
template <class Work>
auto about_file(const FillPaths& paths, const FillOptions& options, const Work& work) {
  const std::string name = paths.table == "-" ? "standard input" : paths.table;
  try {
    return work();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const bool is_named = message.starts_with(name + ":") ||
                          (!options.checkpoint.empty() && message.starts_with(options.checkpoint));
    if (error.kind() != ErrorKind::bad_input || is_named) throw;
    throw Error(error.kind(), name + ": " + error.what());
  }
}

/// Nothing is written of a table that is too large until it is fitted, which may take hours.
void try_outputs(const FillPaths& paths, const Matrix& shape) {
  if (paths.wanted.empty()) {
    check_writable(shape, format_of_path(paths.filled));
  } else {
    check_answers_path(paths.filled);
  }
  if (!paths.cells.empty()) check_holes_listable(shape);
  for (const std::string& path : {paths.filled, paths.cells, paths.model}) {
    if (path.empty()) continue;
    protect_input(paths.table, path);
    std::error_code ignored;
    if (std::filesystem::is_other(path, ignored)) continue;
    const Output dropped(path);
  }
}

/// A launcher may also start one job for each process, and their rows must not be mixed.
void require_one_job(const LargeJob& job, const FillPaths& paths) {
  Packer own;
  own(paths.table, paths.filled, job.cells.rows(), job.cells.columns(), job.cells.stored());
  World::Bytes first = own.bytes;
  job.world.broadcast(first);
  require_option(first == own.bytes,
                 "under mpirun all processes share one fill, so each must be given the same "
                 "command and see the same table");
}

class FileFill {
 public:
  FileFill(const Context& context, const ReadOptions& reading, const FillOptions& options,
           const FillPaths& paths, World& world)
      : paths_(paths),
        budget_(budget_of(context, world)),
        file_(std::make_unique<TableFile::Source>(
            context, paths.table, reading,
            Allowance{budget_, world.place().size > 1 ? Holding::never : Holding::where_it_fits})),
        source_(file_.source()),
        held_(source_.reading.table.values),
        in_file_(source_.reading.store ? *source_.reading.store : held_),
        turned_(in_file_),
        job_{.context = context,
             .options = options,
             .table = file_.table(),
             .cells = source_.turned ? turned_ : in_file_,
             .origin = source_.reading.store ? Origin::file : Origin::memory,
             .is_turned = source_.turned.has_value(),
             .world = world,
             .host_bytes = budget_ - bytes_of(source_),
             .sizing_bytes = sizing_bytes(context, world),
             .wants_model = !paths.model.empty()} {
    if (!paths.wanted.empty()) {
      job_.wanted = wanted_.emplace(context, paths.wanted, file_).cells();
    } else if (paths.filled.empty() && paths.cells.empty() && !paths.model.empty()) {
      job_.wanted.emplace();
    }
  }

  FilledFile run(Outputs& outputs) const {
    // The totals of counters need all the fills of a gap at once.
    const bool is_streamed = !source_.reading.holds_rates && is_large(job_);
    FilledFile result{file_.format(), is_streamed ? run_large(outputs) : run_resident(outputs)};
    std::vector<std::string> warnings = file_.warnings();
    for (std::string& warning : result.summary.warnings) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
    }
    result.summary.warnings = std::move(warnings);
    return result;
  }

 private:
  FillSummary run_resident(Outputs& outputs) const {
    const Context& context = job_.context;
    const auto complete = [&](auto... wanted) {
      return about_file(paths_, job_.options, [&] {
        if (source_.reading.holds_rates) return fill(context, job_.options, job_.table, wanted...);
        return fill_resident(context, job_.options, job_.table, wanted...);
      });
    };
    if (job_.wanted) {
      const FilledCells result =
          keep_totals(job_.table, totals_of(file_), job_.options, *job_.wanted, complete);
      write_answers(result.answers, outputs);
      save(result.model, outputs);
      return result.summary;
    }
    const FilledTable result = keep_totals(job_.table, totals_of(file_), job_.options, complete());
    if (!paths_.filled.empty()) file_.write_filled(context, result.values, paths_.filled, outputs);
    if (!paths_.cells.empty()) {
      file_.write_cells(context, result.values, result.intervals, paths_.cells, outputs);
    }
    save(result.model, outputs);
    return result.summary;
  }

  FillSummary run_large(Outputs& outputs) const {
    require_one_job(job_, paths_);
    if (job_.world.is_first()) try_outputs(paths_, job_.table.values);
    const LargeFill result = about_file(paths_, job_.options, [&] { return fill_large(job_); });
    if (!job_.world.is_first()) return {};
    write_answers(result.answers, outputs);
    const auto bands = [&](bool with_intervals) {
      return StreamedBands(in_file_, *result.fills,
                           {job_.output_values(), job_.is_turned, with_intervals});
    };
    if (result.fills && !paths_.filled.empty()) {
      source_.write_filled(job_.context, bands(false), paths_.filled, outputs);
    }
    if (result.fills && !paths_.cells.empty()) {
      source_.write_cells(job_.context, bands(true), paths_.cells, outputs);
    }
    if (result.model) save(*result.model, outputs);
    return result.summary;
  }

  void write_answers(std::span<const Answer> answers, Outputs& outputs) const {
    if (!wanted_ || paths_.filled.empty()) return;
    wanted_->write_answers(answers, job_.options.level.has_value(), paths_.filled, outputs);
  }

  void save(const Model& model, Outputs& outputs) const {
    if (!paths_.model.empty()) save_model(model, paths_.model, outputs);
  }

  const FillPaths& paths_;
  std::int64_t budget_;
  TableFile file_;
  const TableFile::Source& source_;
  HeldCells held_;
  const CellStore& in_file_;
  TurnedCells turned_;
  std::optional<WantedCells> wanted_;
  LargeJob job_;
};

}  // namespace

FilledFile fill_file(const Context& context, const ReadOptions& reading, const FillOptions& options,
                     const FillPaths& paths, Outputs& outputs) {
  World& world = launched_world();
  require_option(
      world.place().size == 1 || (paths.table != "-" && paths.wanted != "-"),
      "under mpirun only one process gets standard input; name a file that all can read");
  require_option(world.place().size == 1 || !reading.counter,
                 "--counter works in one process; run it without mpirun");
  require_option(paths.wanted.empty() || paths.cells.empty(),
                 "--at and --cells exclude each other");
  return FileFill(context_among(context, world), reading, options, paths, world).run(outputs);
}

bool is_first_process() {
  return launched_world().is_first();
}

}  // namespace gapless
