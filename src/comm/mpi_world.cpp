// The only file that uses MPI. A call that fails ends the job, as MPI has it by default.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "comm/mpi_library.hpp"

namespace gapless {
namespace {

/// MPI counts in `int`, so long arrays go in pieces.
constexpr std::size_t piece_bytes = std::size_t{1} << 30;

template <class T, class Move>
void in_pieces(std::span<T> values, Move move) {
  constexpr std::size_t most = piece_bytes / sizeof(T);
  for (std::size_t first = 0; first < values.size(); first += most) {
    move(values.data() + first, static_cast<int>(std::min(most, values.size() - first)));
  }
}

Place place_in(MPI_Comm group) {
  Place place;
  MPI_Comm_rank(group, &place.index);
  MPI_Comm_size(group, &place.size);
  return place;
}

// Finalising waits for the other processes, which after a failure may be waiting for this one.
void end_with_process(int status, void* /*unused*/) {
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
}

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int was_started = 0;
    MPI_Initialized(&was_started);
    if (was_started == 0) {
      int granted = 0;
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
      on_exit(end_with_process, nullptr);
    }
    // A program that uses MPI itself never sees these messages.
    MPI_Comm_dup(MPI_COMM_WORLD, &all_);
    place_ = place_in(all_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    local_place_ = place_in(machine);
    MPI_Comm_free(&machine);
  }

  [[nodiscard]] Place place() const override { return place_; }
  [[nodiscard]] Place local_place() const override { return local_place_; }

  void sum_parts(std::span<float> values) override { sum_round_the_ring(values, MPI_FLOAT); }
  void sum_parts(std::span<double> values) override { sum_round_the_ring(values, MPI_DOUBLE); }

  void share_parts(std::span<std::byte> bytes) override {
    const std::size_t part = bytes.size() / place_.size;
    if (part <= piece_bytes) {
      MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, bytes.data(), static_cast<int>(part), MPI_BYTE,
                    all_);
    } else {
      for (int from = 0; from < place_.size; ++from) spread(bytes.subspan(from * part, part), from);
    }
  }

  void broadcast(Bytes& bytes) override {
    std::uint64_t size = bytes.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, all_);
    bytes.resize(size);
    spread(bytes, 0);
  }

  void send(int to, std::span<const std::byte> bytes) override {
    const std::uint64_t size = bytes.size();
    // Waiting for the receiver keeps messages from piling up in its memory.
    MPI_Ssend(&size, 1, MPI_UINT64_T, to, message_tag, all_);
    in_pieces(bytes, [&](const std::byte* piece, int count) {
      MPI_Send(piece, count, MPI_BYTE, to, message_tag, all_);
    });
  }

  Bytes receive(int from) override {
    std::uint64_t size = 0;
    MPI_Recv(&size, 1, MPI_UINT64_T, from, message_tag, all_, MPI_STATUS_IGNORE);
    Bytes bytes(size);
    in_pieces(std::span(bytes), [&](std::byte* piece, int count) {
      MPI_Recv(piece, count, MPI_BYTE, from, message_tag, all_, MPI_STATUS_IGNORE);
    });
    return bytes;
  }

  [[noreturn]] void fail(const Error& error) override {
    std::fprintf(stderr, "gapless: error: rank %d of %d: %s\n", place_.index, place_.size,
                 error.what());
    const bool is_misuse =
        error.kind() == ErrorKind::bad_input || error.kind() == ErrorKind::bad_option;
    const int status = is_misuse ? 2 : 1;
    MPI_Abort(all_, status);
    std::_Exit(status);
  }

 private:
  static constexpr int message_tag = 0;
  static constexpr int sum_tag = 1;

  void spread(std::span<std::byte> bytes, int from) {
    in_pieces(bytes,
              [&](std::byte* piece, int count) { MPI_Bcast(piece, count, MPI_BYTE, from, all_); });
  }

  // MPI's own reduction copies the whole array, and leaves the order of its sums to the
  // installation. Here each turn swaps one part with the process that many places away.
  template <class T>
  void sum_round_the_ring(std::span<T> values, MPI_Datatype type) {
    constexpr std::size_t most = (std::size_t{1} << 20) / sizeof(T);
    const std::size_t part = values.size() / place_.size;
    std::vector<T> received(std::min(part, most));
    for (int turn = 1; turn < place_.size; ++turn) {
      const int to = (place_.index + turn) % place_.size;
      const int from = (place_.index + place_.size - turn) % place_.size;
      for (std::size_t first = 0; first < part; first += most) {
        const int count = static_cast<int>(std::min(most, part - first));
        MPI_Sendrecv(&values[to * part + first], count, type, to, sum_tag, received.data(), count,
                     type, from, sum_tag, all_, MPI_STATUS_IGNORE);
        MPI_Reduce_local(received.data(), &values[place_.index * part + first], count, type,
                         MPI_SUM);
      }
    }
  }

  MPI_Comm all_ = MPI_COMM_NULL;
  Place place_;
  Place local_place_;
};

World& world() {
  static MpiWorld only;
  return only;
}

}  // namespace
}  // namespace gapless

const gapless::MpiLibrary* gapless_mpi_library() {
  static const gapless::MpiLibrary library{GAPLESS_VERSION, gapless::world};
  return &library;
}
