// What owners and the server say to each other. Each `read_` function throws a `bad_input` error
// unless the text is well formed and within bounds, whichever side wrote it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "federation/agreement.hpp"
#include "federation/round.hpp"

namespace gapless::federation {

constexpr std::string_view root_path = "/v1/federations";
constexpr const char* seat_header = "Gapless-Seat";
constexpr const char* round_header = "Gapless-Round";
constexpr const char* digest_header = "Gapless-Digest";
constexpr const char* proof_header = "Gapless-Proof";

/// How long the server holds a request for an answer that is not ready.
constexpr double hold_seconds = 1;

struct Welcome {
  crypto::Block key{};     ///< The server's X25519 key, new at each start.
  std::int64_t clock = 0;  ///< In microseconds since that start.
  RoundLimits limits;
  double idle_seconds = 0;
};

struct Application {
  std::vector<crypto::Block> keys;  ///< The group's, by seat.
  int seat = 0;
  std::int64_t clock = 0;  ///< That of a recent welcome, so that it cannot be replayed later.
  Entry entry;
};

enum class Phase { gathering, running, finished, left, silent, disagreed, uncancelled, unsolvable };

struct Standing {
  Phase phase = Phase::gathering;  ///< Those after `finished` are the causes of an abort.
  std::vector<int> awaited;        ///< The seats that have not come, or not sent their message.
  std::vector<int> blamed;
};

std::string_view name_of(Phase phase);

std::string text_of(const Welcome& welcome);
std::string text_of(const Application& application);
std::string text_of(const Standing& standing);
std::string text_of(const std::vector<Entry>& entries);
std::string text_of(const Round& round);
std::string admission_text(const crypto::Block& meeting);

Welcome read_welcome(std::string_view text);
Application read_application(std::string_view text);
Standing read_standing(std::string_view text, int owners);
std::vector<Entry> read_entries(std::string_view text);
Round read_round(std::string_view text);
crypto::Block read_admission(std::string_view text);

/// Known only to one owner and the server, for one run. Each side gives its own secret.
crypto::Block seat_key(const crypto::Block& secret, const crypto::Block& other_key,
                       const crypto::Block& nonce);

/// Shows that a request comes from a seat. `round` and `digest` are the headers' text, if any.
crypto::Block proof_of(const crypto::Block& key, std::string_view method, std::string_view path,
                       std::string_view round, std::string_view digest);

}  // namespace gapless::federation
