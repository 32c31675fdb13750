// Which columns of a header hold the two ends of an edge.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "features_io/id_layout.hpp"
#include "io/column_names.hpp"
#include "io/csv_syntax.hpp"

namespace gapless::end_names {

using Columns = std::pair<std::size_t, std::size_t>;

/// "from" for "FromNodeId" and for "node_from".
inline std::string role_of(std::string_view field) {
  std::string word = plain_name(bare(field));
  for (const std::string_view noun : {"id", "name", "node", "vertex", "user", "station"}) {
    if (word.size() > noun.size() && word.ends_with(noun)) word.resize(word.size() - noun.size());
    if (word.size() > noun.size() && word.starts_with(noun)) word.erase(0, noun.size());
  }
  return word;
}

/// Such as "source" and "target", which no list has as an edge.
inline std::optional<Columns> certain(const IdFields& line) {
  // "source_id" comes before "source_name", wherever it stands.
  const auto column_of = [&](bool (*is_named)(std::string_view)) -> std::size_t {
    const auto plain = std::ranges::find_if(line, is_named, bare);
    return (plain != line.end() ? plain : std::ranges::find_if(line, is_named, role_of)) -
           line.begin();
  };
  const Columns ends{column_of(names_source), column_of(names_target)};
  return std::max(ends.first, ends.second) < line.size() ? std::optional(ends) : std::nullopt;
}

inline bool are_opposites(std::string_view one, std::string_view other) {
  return is_one_of(role_of(one) + " " + role_of(other),
                   {"start end", "init term", "head tail", "tail head", "parent child",
                    "child parent", "subject object", "sender receiver", "sender recipient",
                    "follower followee", "follower followed", "citing cited"});
}

/// Such as "node1" and "node2" or "u" and "v", above an `id` of another kind.
inline bool are_twins(std::string_view one, std::string_view other, std::string_view id) {
  const std::string first = plain_name(bare(one));
  const std::string second = plain_name(bare(other));
  const std::string below = plain_name(bare(id));
  if (first.empty() || second.empty() || below.empty()) return false;
  if (first == "u" && second == "v") return below.size() > 1 || is_digit(below[0]);
  const std::string stem = first.substr(0, first.size() - 1);
  return stem == second.substr(0, second.size() - 1) && !below.starts_with(stem) &&
         is_one_of(stem, {"node", "vertex", "v", "id", "nodeid", "gene", "protein", "user", "name",
                          "person", "author", "character", "city"});
}

/// Such as the index that pandas writes first, or a time.
inline bool names_no_end(std::string_view field) {
  return names_time(bare(field)) || names_value(bare(field)) ||
         is_one_of(plain_name(bare(field)),
                   {"", "unnamed0", "index", "edgeid", "linkid", "weight"});
}

/// Names in the first of `lines` that could be ids, but do not come again as such. There are two
/// lines or more, of one width.
inline std::optional<Columns> likely(std::span<const IdFields> lines) {
  const IdFields& first = lines[0];
  // No later column is tried: "start" and "end" after two ids are times.
  const std::size_t from = names_no_end(first[0]) || plain_name(bare(first[0])) == "id" ? 1 : 0;
  for (std::size_t to = from + 1; to < std::min(first.size(), from + 3); ++to) {
    const auto has_it_as_id = [&](const IdFields& line) {
      return line != first && (is_one_of(line[from], {first[from], first[to]}) ||
                               is_one_of(line[to], {first[from], first[to]}));
    };
    if ((are_opposites(first[from], first[to]) ||
         are_twins(first[from], first[to], lines[1][from])) &&
        std::ranges::none_of(lines, has_it_as_id)) {
      return Columns{from, to};
    }
  }
  return {};
}

}  // namespace gapless::end_names
