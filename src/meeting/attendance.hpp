#pragma once

#include <memory>
#include <thread>

#include "federation/secure_sum.hpp"
#include "meeting/ticket.hpp"

namespace gapless::federation {

/// One owner's presence at a run on a server. Unless it is told that the owner has finished, its
/// end aborts the run for everybody.
class Attendance final : public Gathering {
 public:
  /// Asks the server for its limits, and does not join yet.
  Attendance(const Context& context, const Remote& remote, const Membership& member);
  ~Attendance() override;

  /// Returns once all owners have come, with the same terms.
  void join(const Terms& terms, double wait_seconds);
  void finish();

  [[nodiscard]] RoundLimits limits() const override { return welcome_.limits; }
  std::vector<double> exchange(const Round& round, std::span<const double> message) override;

  [[nodiscard]] std::int64_t rounds() const { return masker_ ? masker_->rounds() : 0; }
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }
  [[nodiscard]] std::int64_t bytes_received() const { return bytes_received_; }

 private:
  /// Sends `request`, and asks again until `take` has had the answer to round `number`.
  /// `while_waiting` is told the seats that are awaited.
  void await(http::Request request, std::int64_t number,
             const std::function<void(http::Incoming&)>& take,
             const std::function<void(const std::vector<int>&)>& while_waiting);
  [[nodiscard]] Standing standing_in(std::string_view text) const;
  [[nodiscard]] std::string cause_of_abort();
  /// The last request of a run, which neither waits long nor fails.
  void part(const std::string& method, const std::string& rest) noexcept;

  Context context_;
  Remote remote_;
  const Membership& member_;
  http::Client client_;
  Welcome welcome_;
  Ticket ticket_;
  bool is_seated_ = false;
  std::unique_ptr<Masker> masker_;  ///< Null until the owners have met.
  std::int64_t bytes_sent_ = 0;
  std::int64_t bytes_received_ = 0;
  std::jthread heartbeat_;
};

}  // namespace gapless::federation
