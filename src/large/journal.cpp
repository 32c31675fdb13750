#include "large/journal.hpp"

#include <utility>

#include "gapless/error.hpp"

namespace gapless {

Journal::Journal(std::string path, std::uint64_t fingerprint)
    : path_(std::move(path)), fingerprint_(fingerprint), reader_(path_) {
  const CheckpointWriter trial(path_);
  if (!reader_.exists()) return;
  if (reader_.read_one<std::uint64_t>() != tiles_tag) {
    reader_.refuse("is the checkpoint of one model, with other options or another --memory");
  }
  if (reader_.read_one<std::uint64_t>() != fingerprint) reader_.refuse_as_of_another_job();
  grid_ = reader_.read_sized<std::byte>();
  reader_.end_section();
}

void Journal::open(World::Bytes grid, const std::function<void(std::int64_t, Bytes, Bytes)>& take) {
  grid_ = std::move(grid);
  while (reader_.exists()) {
    whole_bytes_ = reader_.position();
    std::int64_t tile = 0;
    World::Bytes notes;
    World::Bytes results;
    try {
      tile = reader_.read_one<std::int64_t>();
      notes = reader_.read_sized<std::byte>();
      results = reader_.read_sized<std::byte>();
      reader_.end_section();
    } catch (const Error&) {
      return;  // The file ends here, or a kill or a full disk has torn what follows.
    }
    take(tile, notes, results);
  }
}

void Journal::add(std::int64_t tile, Bytes notes, Bytes results) {
  const bool is_new = whole_bytes_ == 0;
  CheckpointWriter file = is_new ? CheckpointWriter(path_) : CheckpointWriter(path_, whole_bytes_);
  if (is_new) {
    file.write_one(tiles_tag);
    file.write_one(fingerprint_);
    file.write_sized(grid_ ? Bytes(*grid_) : Bytes());
    file.end_section();
  }
  file.write_one(tile);
  file.write_sized(notes);
  file.write_sized(results);
  file.end_section();
  whole_bytes_ = file.position();
  file.commit();
}

}  // namespace gapless
