// The server's rules, as functions that open no socket. tests/cli runs the server itself.
#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>

#include "service/capacity.hpp"
#include "service/checksum.hpp"
#include "service/gate.hpp"
#include "service/job_options.hpp"
#include "service/tombstones.hpp"
#include "service/workers.hpp"

namespace gapless::service {
namespace {

ServerOptions listening(const std::string& host, bool has_token, bool has_tls) {
  ServerOptions options{.host = host};
  if (has_token) options.tokens = {"token"};
  if (has_tls) options.certificate = options.certificate_key = "server.pem";
  return options;
}

TEST(Exposure, LoopbackNeedsNothing) {
  for (const char* host : {"127.0.0.1", "127.8.9.10", "::1", "localhost"}) {
    EXPECT_NO_THROW(check_exposure(listening(host, false, false))) << host;
  }
}

TEST(Exposure, AnyOtherAddressNeedsBothATokenAndTls) {
  for (const char* host : {"0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example", "example"}) {
    EXPECT_THROW(check_exposure(listening(host, false, false)), Error) << host;
    EXPECT_THROW(check_exposure(listening(host, true, false)), Error) << host;
    EXPECT_THROW(check_exposure(listening(host, false, true)), Error) << host;
    EXPECT_NO_THROW(check_exposure(listening(host, true, true))) << host;
  }
}

TEST(Gate, RefusesTokensThatNoHeaderCouldCarry) {
  for (const char* token : {"", "two words", "line\n"}) EXPECT_THROW(Gate({token}), Error);
}

TEST(Tombstones, AnInstanceIsRefusedBeforeAnyOfItsJobsIsForgotten) {
  Tombstones tombstones(3);
  std::vector<std::pair<crypto::Block, std::string>> jobs;
  for (int job = 0; job < 20; ++job) {
    jobs.emplace_back(crypto::random_block(), tombstones.instance());
    tombstones.add(jobs.back().first, Ending::deleted);
    EXPECT_TRUE(tombstones.reach_back_to(jobs.back().second));
    for (const auto& [key, instance] : jobs) {
      EXPECT_TRUE(tombstones.find(key) || !tombstones.reach_back_to(instance));
    }
  }
  const auto is_kept = [&](const auto& job) { return tombstones.find(job.first).has_value(); };
  EXPECT_LE(std::ranges::count_if(jobs, is_kept), 6);
}

TEST(Capacity, DefaultsLeaveAQuarterOfTheMemoryFree) {
  const std::int64_t free = std::int64_t{1} << 30;
  const Capacity capacity = capacity_of({.device = DeviceKind::cuda, .gpus = {0, 1}}, {}, free);
  EXPECT_EQ(capacity.limits.held_bytes + 2 * capacity.worker_bytes, free / 4 * 3);
  EXPECT_EQ(capacity.limits.job_bytes, capacity.limits.held_bytes);
}

TEST(Workers, EachListedGpuHasOneWithAShareOfTheCores) {
  const std::vector<Context> workers =
      worker_contexts({.device = DeviceKind::cuda, .gpus = {2, 0}, .threads = 8, .memory = 99});
  ASSERT_EQ(workers.size(), 2);
  EXPECT_EQ(workers[0].gpus, std::vector{2});
  EXPECT_EQ(workers[1].gpus, std::vector{0});
  EXPECT_EQ(workers[1].threads, 4);
  EXPECT_EQ(workers[1].memory, 99);
}

TEST(Checksum, IsZlibsAtAnyLengthAndOffset) {
  std::vector<std::byte> bytes(400);
  crypto::fill_randomly(bytes);
  for (std::size_t length = 0; length < 390; ++length) {
    const auto part = crypto::Bytes(bytes).subspan(length % 7, length);
    EXPECT_EQ(crc32_after(length, part),
              crc32_z(length, reinterpret_cast<const Bytef*>(part.data()), length));
  }
}

TEST(JobOptions, AQueryKeepsEveryDigitAndNeedsNoEscapes) {
  const JobOptions options{.fill = {.method = Method::sgd, .ridge = 0.1 + 0.2, .min = -1e300}};
  EXPECT_EQ(query_of(options), "?method=sgd&ridge=0.30000000000000004&min=-1e300");
  const JobOptions read =
      options_in({{"min", "-1e300"}, {"ridge", "0.30000000000000004"}, {"method", "sgd"}});
  EXPECT_EQ(first_difference(options, read), "");
  EXPECT_EQ(first_difference(options, {}), "method");
}

}  // namespace
}  // namespace gapless::service
