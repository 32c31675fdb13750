#include "scale/checkpoint.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/random.hpp"
#include "lowrank/record.hpp"

namespace gapless {
namespace {

/// Files rely on these, whatever becomes of the enumeration.
double stored_number(AlsStep step) {
  if (step == AlsStep::exact) return 2;
  if (step == AlsStep::iterative) return 3;
  return step == AlsStep::stochastic ? 4 : 0;
}

/// The limit on sweeps is left out, so that a run which met it can go on under a higher one.
std::uint64_t hash_of(const AlsSettings& settings, std::uint64_t seed) {
  std::uint64_t hash = seed;
  for (const double number :
       {static_cast<double>(settings.rank), settings.ridge, settings.offsets ? 1.0 : 0.0,
        settings.offset_ridge, settings.tolerance, stored_number(settings.step)}) {
    hash = Random(hash, std::bit_cast<std::uint64_t>(number)).bits(0);
  }
  return hash;
}

template <class T, class Use>
void for_pieces(const HostFactor<T>& like, std::int64_t lines, Use use) {
  for (std::int64_t first = 0; first < lines; first += like.piece_lines()) {
    use(first, std::min(like.piece_lines(), lines - first));
  }
}

/// Of the record and the factors. As a double, it cannot overflow.
double stored_bytes(const CheckpointHeader& header) {
  const double lines = static_cast<double>(header.rows) + static_cast<double>(header.columns);
  return static_cast<double>(header.record) * sizeof(double) +
         lines * static_cast<double>(header.used) * static_cast<double>(header.value_bytes);
}

CheckpointHeader header_of(CheckpointReader& file) {
  const auto fingerprint = file.read_one<std::uint64_t>();
  if (fingerprint == tiles_tag) {
    file.refuse("is the checkpoint of a fill by tiles, with other options or another --memory");
  }
  CheckpointHeader header{fingerprint};
  file.read(std::as_writable_bytes(std::span(&header, 1)).subspan(sizeof(fingerprint)));
  file.end_section();
  require_sound_checkpoint(
      std::min({header.value_bytes, header.rows, header.columns, header.used, header.record}) >= 0);
  if (stored_bytes(header) > static_cast<double>(file.bytes_left())) file.refuse_as_cut_short();
  return header;
}

}  // namespace

std::vector<double> saved_memo(const Checkpointing& checkpoint) {
  CheckpointReader file(checkpoint.path);
  if (!file.exists()) return {};
  const CheckpointHeader header = header_of(file);
  if (header.fingerprint != checkpoint.fingerprint) file.refuse_as_of_another_job();
  file.skip_section(static_cast<std::int64_t>(stored_bytes(header)));
  if (file.bytes_left() == 0) return {};
  std::vector<double> memo = file.read_sized<double>();
  file.end_section();
  return memo;
}

template <class T>
Checkpoint<T>::Checkpoint(World& world, const SourceJob& job, std::uint64_t seed,
                          std::vector<std::int64_t> rows, const RowShape& shape)
    : world_(world),
      path_(job.checkpoint.path),
      memo_(job.checkpoint.memo),
      rows_(std::move(rows)),
      header_{job.checkpoint.fingerprint,
              hash_of(job.settings, seed),
              sizeof(T),
              std::reduce(rows_.begin(), rows_.end()),
              shape.columns,
              places_for(job.settings),
              0} {}

template <class T>
void Checkpoint<T>::restore(FitState<T>& state) const {
  std::unique_ptr<CheckpointReader> file;
  // The first process reads `size` bytes, and all get them.
  const auto read_for_all = [&](std::int64_t size) {
    World::Bytes bytes(file ? size : 0);
    if (!bytes.empty()) file->read(bytes);
    world_.broadcast(bytes);
    return bytes;
  };
  Header found{};
  if (world_.is_first()) {
    file = std::make_unique<CheckpointReader>(path_);
    if (file->exists()) found = read_header(*file);
    const CheckpointWriter trial(path_);
  }
  const World::Bytes record = read_for_all(found.record * sizeof(double));
  if (record.empty()) return;

  const int used = static_cast<int>(header_.used);
  const auto values = [](const World::Bytes& bytes) {
    return reinterpret_cast<const T*>(bytes.data());
  };
  for_pieces(state.right, header_.columns, [&](std::int64_t first, std::int64_t count) {
    state.right.write(first, count, used, values(read_for_all(count * used * sizeof(T))));
  });
  for (int owner = 0; owner < std::ssize(rows_); ++owner) {
    const bool is_own = owner == world_.place().index;
    if (!file && !is_own) continue;
    for_pieces(state.left, rows_[owner], [&](std::int64_t first, std::int64_t count) {
      World::Bytes bytes = file ? World::Bytes(count * used * sizeof(T)) : world_.receive(0);
      if (file) file->read(bytes);
      if (!is_own) return world_.send(owner, bytes);
      state.left.write(first, count, used, values(bytes));
    });
  }
  if (file) file->end_section();
  world_.barrier();  // Nobody goes on with numbers that prove damaged.
  state.record.resize(record.size() / sizeof(double));
  std::memcpy(state.record.data(), record.data(), record.size());
}

template <class T>
auto Checkpoint<T>::read_header(CheckpointReader& file) const -> Header {
  const Header found = header_of(file);
  if (found.rows != header_.rows || found.columns != header_.columns) {
    file.refuse("is the checkpoint of other data, with " + std::to_string(found.rows) +
                " rows and " + std::to_string(found.columns) + " columns");
  }
  if (found.fingerprint != header_.fingerprint || found.settings != header_.settings ||
      found.value_bytes != header_.value_bytes || found.used != header_.used) {
    file.refuse_as_of_another_job();
  }
  return found;
}

template <class T>
void Checkpoint<T>::save(const FitState<T>& state) const {
  const int used = static_cast<int>(header_.used);
  const auto for_bytes = [&](const HostFactor<T>& factor, auto use) {
    for_pieces(factor, factor.lines(), [&](std::int64_t first, std::int64_t count) {
      const std::vector<T> values = factor.read(first, count, used);
      use(std::as_bytes(std::span(values)));
    });
  };
  if (!world_.is_first()) return for_bytes(state.left, [&](auto bytes) { world_.send(0, bytes); });

  CheckpointWriter file(path_);
  Header header = header_;
  header.record = std::ssize(state.record);
  file.write(std::as_bytes(std::span(&header, 1)));
  file.end_section();
  file.write(std::as_bytes(std::span(state.record)));
  for_bytes(state.right, [&](auto bytes) { file.write(bytes); });
  for_bytes(state.left, [&](auto bytes) { file.write(bytes); });
  for (int owner = 1; owner < std::ssize(rows_); ++owner) {
    for_pieces(state.left, rows_[owner], [&](auto, auto) { file.write(world_.receive(owner)); });
  }
  file.end_section();
  if (!memo_.empty()) {
    file.write_sized(std::span(memo_));
    file.end_section();
  }
  file.commit();
}

template class Checkpoint<float>;
template class Checkpoint<double>;

}  // namespace gapless
