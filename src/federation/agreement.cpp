#include "federation/agreement.hpp"

#include <fmt/core.h>

#include <array>

#include "table/text.hpp"

namespace gapless::federation {
namespace {

struct Term {
  const char* name;
  const char* subject;
  const char* advice;
};

constexpr const char* same_rows =
    "all need the same rows, so add those that you lack with empty cells";
constexpr const char* same_options = "all must give the same, or none";

// The first that differs is the one to tell of.
constexpr std::array<Term, 7> all_terms{
    {{"group", "the group's fingerprint", "all need the same group file"},
     {"row_kind", "what names a row", "all need the same kind of first column"},
     {"rows", "the number of rows", same_rows},
     {"row_digest", "the rows' labels or times",
      "all need the same ones, spelled alike and, if labels repeat, in the same order; --step puts "
      "times on a grid"},
     {"rank", "--rank", same_options},
     {"ridge", "--ridge", same_options},
     {"seed", "--seed", same_options}}};

template <class Number>
std::string text_of(const std::optional<Number>& number) {
  return number ? fmt::format("{}", *number) : "none";
}

std::string value_in(const Entry& entry, const Term& term) {
  const auto found = entry.terms.find(term.name);
  return found != entry.terms.end() ? found->second : "";
}

}  // namespace

Terms terms_of(const Group& group, const RowOrder& order, const FillOptions& options,
               std::uint64_t seed) {
  return {{"group", group.fingerprint},
          {"row_kind", order.kind},
          {"rows", std::to_string(order.rows.size())},
          {"row_digest", crypto::to_hex(order.digest)},
          {"rank", text_of(options.rank)},
          {"ridge", text_of(options.ridge)},
          {"seed", std::to_string(seed)}};
}

crypto::Block agree_on_run(const Membership& member, const Entry& own,
                           const std::vector<Entry>& entries) {
  if (entries.size() != member.keys.size() || entries[member.seat].nonce != own.nonce) {
    throw Error(ErrorKind::system,
                "the server offered a run that this owner did not join; nothing was sent");
  }
  crypto::Block run = crypto::digest({crypto::bytes_of("gapless run 1")});
  for (const Term& term : all_terms) {
    const std::string value = value_in(own, term);
    for (int seat = 0; seat < std::ssize(entries); ++seat) {
      const std::string theirs = value_in(entries[seat], term);
      if (theirs == value) continue;
      throw Error(
          ErrorKind::bad_option,
          fmt::format("the owners differ in {}: {} has {} and you have {}; {}", term.subject,
                      member.names_of({seat}), excerpt(theirs), excerpt(value), term.advice));
    }
    run = crypto::digest({run, crypto::bytes_of(value)});
  }
  for (const Entry& entry : entries) run = crypto::digest({run, entry.nonce});
  return run;
}

}  // namespace gapless::federation
