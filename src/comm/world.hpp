// The workers of one job, be they processes or threads, and how they meet in host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/error.hpp"

namespace gapless {

/// One worker among `size`.
struct Place {
  int index = 0;
  int size = 1;
};

/// Every worker makes the same collective calls in the same order, from one thread at a time.
/// All calls but `send`, `receive`, `check` and `fail` are collective.
class World {
 public:
  using Bytes = std::vector<std::byte>;

  virtual ~World() = default;

  [[nodiscard]] virtual Place place() const = 0;
  /// Among the workers on this machine.
  [[nodiscard]] virtual Place local_place() const { return place(); }
  [[nodiscard]] bool is_first() const { return place().index == 0; }

  /// `values` has one equal part for each worker. This worker's part becomes its sum over all.
  virtual void sum_parts(std::span<float> values) = 0;
  virtual void sum_parts(std::span<double> values) = 0;
  /// `bytes` has one equal part for each worker. Each part is copied from its worker to all.
  virtual void share_parts(std::span<std::byte> bytes) = 0;
  /// Everyone gets the first worker's bytes.
  virtual void broadcast(Bytes& bytes) = 0;

  /// May wait until the other worker receives. Messages arrive in the order they were sent.
  virtual void send(int to, std::span<const std::byte> bytes) = 0;
  virtual Bytes receive(int from) = 0;

  /// Throws if another worker is known to have failed.
  virtual void check() {}
  /// Ends the work of all with this error. Processes under MPI print it and exit, so call it
  /// after unwinding; a lone process throws it.
  [[noreturn]] virtual void fail(const Error& error) = 0;

  /// Everyone gets the same bytes.
  void sum(std::span<double> values);
  /// Everyone gets the values of all, worker after worker. Each gives equally many.
  std::vector<double> collect(std::span<const double> values);
  /// The first worker gets the bytes of each, and the others get none.
  std::vector<Bytes> gather(std::span<const std::byte> bytes);
  void barrier();
};

/// The processes that `mpirun` started with this one, or else this process alone. MPI is loaded
/// on the first call, and ends with the process; an exit status other than 0 ends the whole job.
World& launched_world();
/// This thread alone, whatever started it.
World& lone_world();

/// `context` for one process of several: the cores are shared out among those on a machine,
/// unless threads are given, and each takes one of the `gpus` usable there, or of those listed.
Context share_machine(Context context, Place local, std::span<const int> gpus);

}  // namespace gapless
