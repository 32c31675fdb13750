// Whole runs, with a thread for each owner.
#include <cstring>
#include <future>
#include <map>
#include <set>

#include "meeting/attendance.hpp"
#include "meeting_place.hpp"
#include "owners.hpp"
#include "plain_sums.hpp"

namespace gapless::federation {
namespace {

const FillOptions given{.rank = 2, .ridge = 0.5};

/// Rank 2 and a little noise, with a third of the cells missing.
Table columns_of(int seat, std::int64_t columns, double size = 1) {
  constexpr std::int64_t rows = 60;
  const Random shared(1, 0);
  const Random own(2, seat);
  DenseMatrix<double> values{rows, columns, std::vector<double>(rows * columns)};
  for (std::int64_t cell = 0; cell < rows * columns; ++cell) {
    const std::int64_t row = cell / columns;
    const std::int64_t column = cell % columns;
    const double value = shared.normal(row) * own.normal(column) +
                         shared.normal(rows + row) * own.normal(columns + column) +
                         0.1 * own.normal(100 + cell);
    values.values[cell] = own.uniform(100'000 + cell) < 0.33 ? hole<> : size * (1 + 0.1 * value);
  }
  return {values};
}

const std::vector<double>& numbers_in(const FilledTable& filled) {
  return std::get<DenseMatrix<double>>(filled.values).values;
}

class WholeRun : public ::testing::Test {
 protected:
  /// The fills of each seat.
  std::vector<std::vector<double>> through(const MeetingPlace& place) {
    const auto take_part = [&](const Membership& member) {
      const Context context{.threads = 1};
      OwnColumns columns(context, given, tables_[member.seat], member.seat);
      Attendance attendance(context, {.url = place.listener.url()}, member);
      attendance.join({}, 600);
      JointFit fit = fit_together(columns, given, attendance);
      attendance.finish();
      return numbers_in(columns.fill(std::move(fit)));
    };
    std::vector<std::future<std::vector<double>>> owners;
    owners.reserve(members_.size());
    for (const Membership& member : members_) {
      owners.push_back(std::async(std::launch::async, take_part, member));
    }
    std::vector<std::vector<double>> fills;
    fills.reserve(owners.size());
    for (auto& owner : owners) fills.push_back(owner.get());
    return fills;
  }

  /// All that seat 0 sends in the rounds of one run.
  std::vector<Words> captured_run() {
    std::vector<Words> messages;
    const MeetingPlace place({.idle_seconds = 600}, [&](Tap& tap) {
      if (tap.method() != "PUT" || tap.header(seat_header) != "0") return;
      tap.on_read = [&](std::span<std::byte> bytes) {
        std::memcpy(messages.emplace_back(bytes.size() / 8).data(), bytes.data(), bytes.size());
      };
    });
    through(place);
    return messages;
  }

  std::vector<Membership> members_ = new_members(3);
  std::vector<Table> tables_{columns_of(0, 9), columns_of(1, 12), columns_of(2, 1)};
};

/// Each of the eight bytes of the words is spread over its values as chance would spread it.
void expect_uniform(const Words& words) {
  ASSERT_GT(words.size(), 2560U);
  const double expected = static_cast<double>(words.size()) / 256;
  for (int byte = 0; byte < 8; ++byte) {
    std::array<double, 256> counts{};
    for (const std::uint64_t word : words) ++counts[(word >> (8 * byte)) & 255];
    double chi_square = 0;
    for (const double count : counts) chi_square += std::pow(count - expected, 2) / expected;
    // With 255 degrees of freedom, chance passes either limit less than once in 10^10 times.
    EXPECT_GT(chi_square, 130) << "byte " << byte;
    EXPECT_LT(chi_square, 440) << "byte " << byte;
  }
}

TEST_F(WholeRun, AnOwnersMessagesAreUniformAndNeverAlike) {
  const std::vector<Words> first = captured_run();
  const std::vector<Words> second = captured_run();
  ASSERT_EQ(first.size(), second.size());
  Words sent;
  Words between_rounds;
  Words between_runs;
  // A stream that was used twice would drop out of a difference, and leave small numbers.
  const auto append_difference = [](const Words& from, const Words& to, Words& differences) {
    for (std::size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
      differences.push_back(to[at] - from[at]);
    }
  };
  for (std::size_t round = 0; round < first.size(); ++round) {
    sent.insert(sent.end(), first[round].begin(), first[round].end());
    append_difference(first[round], second[round], between_runs);
    if (round > 0) append_difference(first[round - 1], first[round], between_rounds);
  }
  expect_uniform(sent);
  expect_uniform(between_rounds);
  expect_uniform(between_runs);
  EXPECT_EQ(std::set(sent.begin(), sent.end()).size(), sent.size());
}

TEST_F(WholeRun, TwentyOwnersOfHalvesAndBillionsGetThePlainResult) {
  members_ = new_members(20);
  tables_.clear();
  const auto size_at = [](int seat) { return seat % 2 == 0 ? 0.5 : 1e9; };
  for (int seat = 0; seat < 20; ++seat) tables_.push_back(columns_of(seat, 2, size_at(seat)));
  const std::vector<FilledTable> plain = fill_with_plain_sums({}, given, tables_);
  const std::vector<std::vector<double>> fills = through(MeetingPlace());
  for (int seat = 0; seat < 20; ++seat) {
    const std::vector<double>& expected = numbers_in(plain[seat]);
    ASSERT_EQ(fills[seat].size(), expected.size());
    for (std::size_t cell = 0; cell < expected.size(); ++cell) {
      ASSERT_NEAR(fills[seat][cell], expected[cell], 1e-6 * size_at(seat));
    }
  }
}

TEST_F(WholeRun, CutConnectionsChangeNothingAndRetriesSendTheSameBytes) {
  std::mutex mutex;
  std::map<std::string, std::vector<std::string>> digests;
  const MeetingPlace cutting({.idle_seconds = 600}, [&](Tap& tap) {
    if (tap.method() != "PUT" || tap.header(seat_header) != "1") return;
    const std::lock_guard lock(mutex);
    std::vector<std::string>& tries = digests[std::string(tap.path())];
    tries.push_back(tap.header(digest_header).value_or(""));
    if (digests.size() > 3) return;
    // The first try is cut before it is read to the end, and the second before it is answered.
    if (tries.size() == 1) tap.on_read = [](auto) { throw http::Broken("cut"); };
    if (tries.size() == 2) tap.on_reply = [](int, auto&) { throw http::Broken("cut"); };
  });
  EXPECT_EQ(through(cutting), through(MeetingPlace()));
  int retried = 0;
  for (const auto& [path, tries] : digests) {
    EXPECT_EQ(std::ranges::count(tries, tries.front()), std::ssize(tries)) << path;
    retried += tries.size() >= 3;
  }
  EXPECT_EQ(retried, 3);
  EXPECT_EQ(cutting.meetings.counts().finished, 1);
}

TEST_F(WholeRun, AMessageThatWasChangedOnTheWayEndsTheRun) {
  const MeetingPlace place({.idle_seconds = 600}, [](Tap& tap) {
    if (!tap.path().ends_with("/rounds/3") || tap.header(seat_header) != "0") return;
    tap.on_read = [](std::span<std::byte> bytes) { bytes[20] ^= std::byte{1}; };
  });
  EXPECT_TRUE(fails_with("does not match its digest", [&] { through(place); }));
  EXPECT_EQ(place.meetings.counts().rounds, 2);
  EXPECT_EQ(place.meetings.counts().aborted, 1);
}

TEST_F(WholeRun, OwnersTrustNeitherTheSizeNorTheValuesOfAnAnswer) {
  using Spoil = std::function<void(std::vector<std::byte>&)>;
  const std::vector<std::pair<std::string, Spoil>> lies{
      {"wrong size", [](auto& bytes) { bytes.resize(bytes.size() + 8); }},
      {"wrong size", [](auto& bytes) { bytes.pop_back(); }},
      {"did not cancel", [](auto& bytes) { bytes[0] ^= std::byte{1}; }},
      {"impossible numbers", [](auto& bytes) { std::fill_n(bytes.begin(), 8, std::byte{255}); }}};
  for (const auto& lie : lies) {
    const MeetingPlace place({.idle_seconds = 600}, [&](Tap& tap) {
      if (!tap.path().ends_with("/rounds/3") || tap.header(seat_header) != "0") return;
      tap.on_reply = [&](int status, std::vector<std::byte>& bytes) {
        if (status == 200) lie.second(bytes);
      };
    });
    EXPECT_TRUE(fails_with(lie.first, [&] { through(place); }));
  }
}

}  // namespace
}  // namespace gapless::federation
