#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "comm/mpi_library.hpp"
#include "core/modules.hpp"

namespace gapless {
namespace {

class LoneWorld final : public World {
 public:
  [[nodiscard]] Place place() const override { return {}; }
  void sum_parts(std::span<float> /*values*/) override {}
  void sum_parts(std::span<double> /*values*/) override {}
  void share_parts(std::span<std::byte> /*bytes*/) override {}
  void broadcast(Bytes& /*bytes*/) override {}
  void send(int /*to*/, std::span<const std::byte> /*bytes*/) override { throw alone(); }
  Bytes receive(int /*from*/) override { throw alone(); }
  [[noreturn]] void fail(const Error& error) override { throw error; }

 private:
  static std::logic_error alone() { return std::logic_error("there is no other worker"); }
};

}  // namespace

World& lone_world() {
  static LoneWorld world;
  return world;
}

World& launched_world() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr || std::string_view(size) == "1") return lone_world();
  const Module mpi{"the MPI module", "libgapless_mpi.so", "gapless_mpi_library", "Open MPI"};
  return static_cast<const MpiLibrary*>(load_module(mpi))->world();
}

}  // namespace gapless
