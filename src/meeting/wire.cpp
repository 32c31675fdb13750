#include "meeting/wire.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "crypto/keys.hpp"

namespace gapless::federation {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 8> phase_names{
    "gathering", "running", "finished", "left", "silent", "disagreed", "uncancelled", "unsolvable"};

// With these no size overflows, and no stream runs out.
constexpr std::int64_t most_rows = (std::int64_t{1} << 31) - 1;
constexpr int highest_rank = 4096;
constexpr std::int64_t most_numbers = std::int64_t{1} << 32;

struct Malformed : std::exception {};

void require(bool holds) {
  if (!holds) throw Malformed{};
}

template <class Take>
auto parse(std::string_view text, const std::string& what, const Take& take) {
  const auto malformed = [&] { return Error(ErrorKind::bad_input, what + " is malformed"); };
  try {
    return take(Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
      require(depth < 8);
      return true;
    }));
  } catch (const Json::exception&) {
    throw malformed();
  } catch (const Malformed&) {
    throw malformed();
  }
}

template <class Number>
Number number_in(const Json& json, Number least, Number most) {
  require(std::is_integral_v<Number> ? json.is_number_integer() : json.is_number());
  require(json.get<double>() >= least && json.get<double>() <= most);
  return json.get<Number>();
}

crypto::Block block_in(const Json& json) {
  const std::optional<crypto::Block> block = crypto::block_from_hex(json.get<std::string>());
  if (!block) throw Malformed{};
  return *block;
}

std::int64_t clock_in(const Json& json) {
  return number_in<std::int64_t>(json.at("clock"), 0, std::int64_t{1} << 60);
}

Json json_of(const Entry& entry) {
  return {{"nonce", crypto::to_hex(entry.nonce)}, {"terms", entry.terms}};
}

Entry entry_in(const Json& json) {
  require(json.at("terms").dump().size() <= 1024);
  return {block_in(json.at("nonce")), json.at("terms").get<Terms>()};
}

std::vector<int> seats_in(const Json& json, int owners) {
  require(json.is_array() && std::ssize(json) <= owners);
  std::vector<int> seats;
  for (const Json& seat : json) seats.push_back(number_in(seat, 0, owners - 1));
  return seats;
}

}  // namespace

std::string_view name_of(Phase phase) {
  return phase_names.at(static_cast<int>(phase));
}

std::string text_of(const Welcome& welcome) {
  return Json{{"key", crypto::to_hex(welcome.key)},
              {"clock", welcome.clock},
              {"max_rank", std::min(welcome.limits.rank, highest_rank)},
              {"max_numbers", std::min(welcome.limits.message_size, most_numbers)},
              {"idle_seconds", welcome.idle_seconds}}
      .dump();
}

Welcome read_welcome(std::string_view text) {
  return parse(text, "the welcome", [](const Json& json) {
    return Welcome{block_in(json.at("key")),
                   clock_in(json),
                   {number_in(json.at("max_rank"), 0, highest_rank),
                    number_in<std::int64_t>(json.at("max_numbers"), 0, most_numbers)},
                   number_in(json.at("idle_seconds"), 0.0, 1e18)};
  });
}

std::string text_of(const Application& application) {
  Json json = json_of(application.entry);
  for (const crypto::Block& key : application.keys) json["keys"].push_back(crypto::to_hex(key));
  json["seat"] = application.seat;
  json["clock"] = application.clock;
  return json.dump();
}

Application read_application(std::string_view text) {
  return parse(text, "the application", [](const Json& json) {
    Application application{.clock = clock_in(json), .entry = entry_in(json)};
    for (const Json& key : json.at("keys")) application.keys.push_back(block_in(key));
    const int owners = static_cast<int>(application.keys.size());
    require(owners >= least_owners && owners <= most_owners);
    application.seat = number_in(json.at("seat"), 0, owners - 1);
    return application;
  });
}

std::string text_of(const Standing& standing) {
  return Json{{"phase", name_of(standing.phase)},
              {"awaited", standing.awaited},
              {"blamed", standing.blamed}}
      .dump();
}

Standing read_standing(std::string_view text, int owners) {
  return parse(text, "the run's standing", [&](const Json& json) {
    const auto* name = std::ranges::find(phase_names, json.at("phase").get<std::string>());
    require(name != phase_names.end());
    return Standing{static_cast<Phase>(name - phase_names.begin()),
                    seats_in(json.at("awaited"), owners), seats_in(json.at("blamed"), owners)};
  });
}

std::string text_of(const std::vector<Entry>& entries) {
  Json json;
  for (const Entry& entry : entries) json["entries"].push_back(json_of(entry));
  return json.dump();
}

std::vector<Entry> read_entries(std::string_view text) {
  return parse(text, "the list of owners", [](const Json& json) {
    std::vector<Entry> entries;
    for (const Json& entry : json.at("entries")) entries.push_back(entry_in(entry));
    return entries;
  });
}

std::string text_of(const Round& round) {
  return Json{{"rows", round.rows}, {"rank", round.rank}, {"ridge", round.ridge}}.dump();
}

Round read_round(std::string_view text) {
  return parse(text, round_header, [](const Json& json) {
    return Round{number_in<std::int64_t>(json.at("rows"), 1, most_rows),
                 number_in(json.at("rank"), 0, highest_rank),
                 number_in(json.at("ridge"), least_ridge, 1e30)};
  });
}

std::string admission_text(const crypto::Block& meeting) {
  return Json{{"id", crypto::to_hex(meeting)}}.dump();
}

crypto::Block read_admission(std::string_view text) {
  return parse(text, "the admission", [](const Json& json) { return block_in(json.at("id")); });
}

crypto::Block seat_key(const crypto::Block& secret, const crypto::Block& other_key,
                       const crypto::Block& nonce) {
  return crypto::derive(nonce, shared_secret(secret, other_key), crypto::bytes_of("gapless seat"));
}

crypto::Block proof_of(const crypto::Block& key, std::string_view method, std::string_view path,
                       std::string_view round, std::string_view digest) {
  using crypto::bytes_of;
  const crypto::Block request =
      crypto::digest({bytes_of(method), bytes_of(path), bytes_of(round), bytes_of(digest)});
  return crypto::derive(key, request, bytes_of("gapless proof"));
}

}  // namespace gapless::federation
