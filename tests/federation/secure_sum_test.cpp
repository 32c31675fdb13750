#include "federation/secure_sum.hpp"

#include <limits>

#include "federation/agreement.hpp"
#include "owners.hpp"

namespace gapless::federation {
namespace {

/// Every owner sends the same numbers, but the last may be in another run.
std::vector<double> secure_sum(int owners, const std::vector<double>& numbers,
                               const crypto::Block& last_run = {}) {
  Words sum(masked_size(std::ssize(numbers)));
  for (const Membership& member : new_members(owners)) {
    const crypto::Block run = member.seat + 1 == owners ? last_run : crypto::Block{};
    add_words(Masker(member, run).mask_next(1, numbers), sum);
  }
  return unmask_sum(sum, owners);
}

TEST(SecureSum, TwentyOwnersGetThePlainSumOrARefusal) {
  const std::vector<double> numbers{0.5, 1.0 / 3, -1e-7, 5e7, -5e7, 0};
  const std::vector<double> sums = secure_sum(20, numbers);
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    EXPECT_NEAR(sums.at(at), 20 * numbers[at], 20 * 0x1p-33);
  }
  EXPECT_TRUE(
      fails_with("1e+09 cannot enter a sum over 20 owners", [] { secure_sum(20, {0.5, 1e9}); }));
}

TEST(SecureSum, RefusesWhatIsNotFinite) {
  using Limits = std::numeric_limits<double>;
  for (const double number : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()}) {
    EXPECT_TRUE(fails_with("finite numbers", [&] { secure_sum(3, {1, number}); }));
  }
}

TEST(SecureSum, MasksThatDoNotCancelGiveAnError) {
  EXPECT_TRUE(fails_with("did not cancel", [] { secure_sum(3, {1, 2}, crypto::random_block()); }));
}

TEST(SecureSum, MasksDoNotDependOnThreads) {
  const Membership member = new_members(3)[1];
  const std::vector<double> numbers(50'001, 0.25);
  EXPECT_EQ(Masker(member, {}).mask_next(1, numbers), Masker(member, {}).mask_next(4, numbers));
}

TEST(Agreement, EveryNonceAndTermMakesAnotherRun) {
  const std::vector<Membership> members = new_members(3);
  std::vector<Entry> entries(3, {.terms = {{"group", "ours"}}});
  const auto run_at = [&](int seat) { return agree_on_run(members[seat], entries[seat], entries); };
  for (Entry& entry : entries) {
    const crypto::Block before = run_at(0);
    entry.nonce = crypto::random_block();
    EXPECT_NE(run_at(0), before);
    EXPECT_EQ(run_at(0), run_at(2));
  }
  const crypto::Block before = run_at(0);
  for (Entry& entry : entries) entry.terms["group"] = "theirs";
  EXPECT_NE(run_at(0), before);
}

TEST(Agreement, AServerCannotReplayARun) {
  const Membership member = new_members(3)[0];
  const std::vector<Entry> recorded(3, {crypto::random_block()});
  EXPECT_TRUE(fails_with("did not join",
                         [&] { agree_on_run(member, {crypto::random_block()}, recorded); }));
  EXPECT_TRUE(
      fails_with("did not join", [&] { agree_on_run(member, recorded[0], {recorded[0]}); }));
}

}  // namespace
}  // namespace gapless::federation
