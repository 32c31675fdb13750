// A checkpoint is the same whatever ranks, processes and shards made it. Its sections are:
//
//   7 numbers of 8 bytes: the fingerprint, a hash of the settings and seed, the bytes of a value,
//   the rows, the columns, the places of a line, and the length of the record
//
//   the record, in doubles; the right factor; the left factor
//
//   if there is a memo, its length in 8 bytes and then its doubles
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scale/checkpoint_file.hpp"
#include "scale/fit_source.hpp"
#include "scale/fit_state.hpp"

namespace gapless {

/// Empty if there is no file, or no memo in it. Throws if the file has another fingerprint.
std::vector<double> saved_memo(const Checkpointing& checkpoint);

struct CheckpointHeader {
  std::uint64_t fingerprint;
  std::uint64_t settings;
  std::int64_t value_bytes;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t used;
  std::int64_t record;
};

/// Its calls are collective. Only the first process opens the file, so no disk need be shared.
template <class T>
class Checkpoint {
 public:
  /// `rows` are those of each process.
  Checkpoint(World& world, const SourceJob& job, std::uint64_t seed, std::vector<std::int64_t> rows,
             const RowShape& shape);

  /// Leaves `state` alone if there is no file yet. Throws if the file is not this job's, or if
  /// none could be written.
  void restore(FitState<T>& state) const;
  void save(const FitState<T>& state) const;

 private:
  using Header = CheckpointHeader;

  Header read_header(CheckpointReader& file) const;

  World& world_;
  std::string path_;
  std::vector<double> memo_;
  std::vector<std::int64_t> rows_;
  Header header_;
};

}  // namespace gapless
