// The server's side, one request at a time.
#include <thread>

#include "federation/secure_sum.hpp"
#include "meeting/ticket.hpp"
#include "meeting_place.hpp"
#include "owners.hpp"

namespace gapless::federation {
namespace {

class Routes : public ::testing::Test {
 protected:
  void open(const MeetingLimits& limits = {.idle_seconds = 600}) {
    place_ = std::make_unique<MeetingPlace>(limits);
  }

  /// The status, with the body left in `said_`.
  int send(const http::Request& request) {
    int answered = 0;
    try {
      http::Client({}, {.url = place_->listener.url()})
          .send_once(request, [&](int status, http::Incoming& body) {
            answered = status;
            said_ = body.text(1 << 20);
          });
    } catch (const http::Refusal& refusal) {
      answered = refusal.status();
    }
    return answered;
  }

  /// Keeps the ticket if it is admitted.
  int apply(const Membership& member) {
    send({.target = std::string(root_path)});
    const Welcome welcome = read_welcome(said_);
    const Entry entry{crypto::random_block()};
    Ticket ticket{member.seat, seat_key(member.secret, welcome.key, entry.nonce)};
    application_ = text_of(Application{member.keys, member.seat, welcome.clock, entry});
    applied_ = ticket.request("POST", "", crypto::bytes_of(application_));
    const int status = send(applied_);
    if (status != 200) return status;
    ticket.path += "/" + crypto::to_hex(read_admission(said_));
    tickets_[member.seat] = ticket;
    return status;
  }

  void seat_all() {
    for (const Membership& member : members_) ASSERT_EQ(apply(member), 200);
  }

  int put(int seat, const Round& round, const Words& message, int number = 1) {
    return send(tickets_[seat].request("PUT", "/rounds/" + std::to_string(number),
                                       std::as_bytes(std::span(message)), text_of(round)));
  }

  Standing standing() {
    EXPECT_EQ(send(tickets_[0].request("GET")), 200);
    return read_standing(said_, 3);
  }

  const Round round_{4, 1, 1};
  const Words message_ = Words(masked_size(round_.message_size()));
  std::vector<Membership> members_ = new_members(3);
  std::array<Ticket, 3> tickets_;
  std::unique_ptr<MeetingPlace> place_;
  std::string said_;
  std::string application_;
  http::Request applied_;
};

TEST_F(Routes, AnOutsiderCanNeitherTakeASeatNorAbort) {
  open();
  Membership outsider = members_[1];
  outsider.secret = crypto::random_block();
  EXPECT_EQ(apply(outsider), 403);
  seat_all();
  Ticket forged = tickets_[1];
  forged.key = tickets_[2].key;
  EXPECT_EQ(send(forged.request("DELETE")), 403);
  http::Request altered = tickets_[1].request("GET");
  altered.method = "DELETE";
  EXPECT_EQ(send(altered), 403);
  EXPECT_EQ(standing().phase, Phase::running);
}

TEST_F(Routes, ARepeatedApplicationOpensNoNewRun) {
  open();
  seat_all();
  send(tickets_[1].request("DELETE"));
  EXPECT_EQ(send(applied_), 200);
  EXPECT_EQ(place_->meetings.counts().running, 0);
  EXPECT_EQ(standing().blamed, std::vector{1});
  EXPECT_EQ(put(0, round_, message_), 410);
}

TEST_F(Routes, AnOwnerMayComeAgainUntilAllHaveCome) {
  open();
  apply(members_[0]);
  const Ticket earlier = tickets_[0];
  seat_all();
  EXPECT_EQ(send(earlier.request("DELETE")), 403);
  EXPECT_EQ(standing().phase, Phase::running);
}

TEST_F(Routes, SizesAreCheckedOnTheHeadAlone) {
  open({.runs = 1, .bytes = 1 << 20, .rank = 8, .idle_seconds = 600});
  seat_all();
  EXPECT_EQ(put(0, {4, 9, 1}, message_), 413);
  EXPECT_EQ(put(0, {2'000'000'000, 8, 1}, message_), 413);
  EXPECT_EQ(put(0, {5, 1, 1}, message_), 400);
  EXPECT_EQ(put(0, {4, -1, 1}, message_), 400);
  EXPECT_EQ(put(0, {4, 1, 0}, message_), 400);
  EXPECT_EQ(put(0, round_, message_, 2), 409);
  EXPECT_EQ(standing().awaited, (std::vector{0, 1, 2}));
  EXPECT_EQ(apply(new_members(3)[0]), 503);
}

TEST_F(Routes, MalformedApplicationsAreRefused) {
  open();
  for (const std::string& body : {std::string("{"), std::string("[1]"), std::string(9000, '['),
                                  std::string(R"({"clock": "soon"})")}) {
    EXPECT_EQ(send(Ticket{}.request("POST", "", crypto::bytes_of(body))), 400);
  }
  Membership pair = members_[0];
  pair.keys.pop_back();
  EXPECT_EQ(apply(pair), 400);
  EXPECT_EQ(send(Ticket{}.request("GET", "/" + std::string(64, '0'))), 404);
}

TEST_F(Routes, OneSeatHasOneMessageARoundAndLeftoverMasksAbort) {
  open();
  seat_all();
  EXPECT_EQ(put(0, round_, message_), 202);
  EXPECT_EQ(put(0, round_, Words(message_.size(), 7)), 409);
  EXPECT_EQ(put(1, round_, message_), 202);
  EXPECT_EQ(put(2, round_, message_), 410);
  EXPECT_EQ(standing().phase, Phase::uncancelled);
}

TEST_F(Routes, OwnersThatTakeDifferentStepsAbort) {
  open();
  seat_all();
  put(0, round_, message_);
  EXPECT_EQ(put(1, {4, 1, 2}, message_), 410);
  EXPECT_EQ(standing().phase, Phase::disagreed);
}

TEST_F(Routes, ASilentOwnerEndsTheRun) {
  open({.idle_seconds = 0.01});
  apply(members_[0]);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  place_->meetings.expire();
  EXPECT_EQ(standing().phase, Phase::silent);
  EXPECT_EQ(place_->meetings.counts().aborted, 1);
}

}  // namespace
}  // namespace gapless::federation
