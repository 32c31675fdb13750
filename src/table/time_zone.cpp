#include "table/time_zone.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>

#include "core/require.hpp"
#include "table/text.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

constexpr double always = -std::numeric_limits<double>::infinity();
constexpr std::size_t zone_header_bytes = 44;

std::int64_t big_endian(std::string_view bytes) {
  std::uint64_t value = static_cast<unsigned char>(bytes.front()) < 128 ? 0 : ~std::uint64_t{0};
  for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(value);
}

/// The sections of one block of a zone file, and what follows it.
struct ZoneBlock {
  std::string_view times;
  std::string_view kind_of_time;
  std::string_view kinds;
  std::string_view names;
  std::string_view rest;
};

std::optional<ZoneBlock> zone_block(std::string_view bytes, std::size_t time_bytes) {
  if (bytes.size() < zone_header_bytes || !bytes.starts_with("TZif")) return std::nullopt;
  const auto count = [&](std::size_t which) -> std::size_t {
    return static_cast<std::uint32_t>(big_endian(bytes.substr(20 + 4 * which, 4)));
  };
  const std::array sizes = {count(3) * time_bytes, count(3), count(4) * 6, count(5),
                            count(2) * (time_bytes + 4) + count(1) + count(0)};
  std::array<std::string_view, sizes.size()> sections;
  std::string_view rest = bytes.substr(zone_header_bytes);
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    if (sizes[at] > rest.size()) return std::nullopt;
    sections[at] = rest.substr(0, sizes[at]);
    rest.remove_prefix(sizes[at]);
  }
  return ZoneBlock{sections[0], sections[1], sections[2], sections[3], rest};
}

std::optional<TimeZone::Era> era_of_kind(const ZoneBlock& block, std::size_t kind, double begin) {
  if (6 * kind >= block.kinds.size()) return std::nullopt;
  const std::int64_t offset = big_endian(block.kinds.substr(6 * kind, 4));
  const auto name = static_cast<unsigned char>(block.kinds[6 * kind + 5]);
  if (name >= block.names.size() || std::abs(offset) >= seconds_per_day) return std::nullopt;
  return TimeZone::Era{begin, static_cast<int>(offset),
                       std::string(block.names.substr(name, block.names.find('\0', name) - name))};
}

/// Empty if there is none. A name cannot lead out of the folder of zones.
std::string zone_file(const std::string& name) {
  const bool is_plain = !name.starts_with('/') && name.find('.') == std::string::npos;
  const char* folder = std::getenv("TZDIR");
  const auto path = std::filesystem::path(folder ? folder : "/usr/share/zoneinfo") / name;
  std::error_code ignored;
  if (!is_plain || !std::filesystem::is_regular_file(path, ignored)) return {};
  std::string bytes(1 << 16, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace

TimeZone TimeZone::named(const std::string& name) {
  std::optional<TimeZone> zone;
  const std::string with_time = "2000-01-01 00:00" + (lower_case(name) == "utc" ? "UTC" : name);
  const auto stamp = parse_timestamp(with_time);
  const bool is_offset =
      stamp && stamp->has_zone() && is_one_of((*stamp)[Timestamp::zone_name], {"", "Z", "UTC"});
  if (is_offset) {
    zone.emplace().eras_ = {{always, stamp->offset_seconds}};
  } else {
    zone = from_bytes(zone_file(name));
  }
  if (!zone) {
    throw Error(ErrorKind::bad_option,
                "--timezone: " + excerpt(name) +
                    " is not among the system's zones (the package tzdata); give a name such as "
                    "America/Toronto or UTC, or an offset such as +05:30");
  }
  zone->name_ = name;
  return *zone;
}

std::optional<TimeZone> TimeZone::from_bytes(std::string_view bytes) {
  const auto old_block = zone_block(bytes, 4);
  const auto block = old_block ? zone_block(old_block->rest, 8) : std::nullopt;
  const auto first = block ? era_of_kind(*block, 0, always) : std::nullopt;
  if (!block || !first) return std::nullopt;
  TimeZone zone;
  zone.eras_ = {*first};
  for (std::size_t at = 0; at < block->kind_of_time.size(); ++at) {
    const auto era = era_of_kind(*block, static_cast<unsigned char>(block->kind_of_time[at]),
                                 static_cast<double>(big_endian(block->times.substr(8 * at, 8))));
    if (!era || era->begin <= zone.eras_.back().begin) return std::nullopt;
    zone.eras_.push_back(*era);
  }
  if (!extend_eras(trim(block->rest), zone.eras_)) return std::nullopt;
  return zone;
}

const TimeZone::Era& TimeZone::era_at(double time) const {
  return *std::prev(std::ranges::upper_bound(eras_, time, {}, &Era::begin));
}

std::optional<TimeZone::Instants> TimeZone::instants_of(double wall_time) const {
  std::optional<Instants> found;
  for (auto era = eras_.begin() + (&era_at(wall_time - seconds_per_day) - eras_.data());
       era != eras_.end() && era->begin <= wall_time + seconds_per_day; ++era) {
    const double time = wall_time - era->offset;
    if (time < era->begin || (era + 1 != eras_.end() && time >= era[1].begin)) continue;
    found = {found ? found->first : time, time};
  }
  return found;
}

std::optional<int> offset_of_abbreviation(std::string_view name) {
  // CST, IST and BST are each used in several parts of the world.
  constexpr auto hours = std::to_array<std::pair<std::string_view, int>>(
      {{"Z", 0},     {"UTC", 0},   {"GMT", 0},   {"z", 0},    {"UT", 0},    {"WET", 0},
       {"WEST", 1},  {"CET", 1},   {"CEST", 2},  {"EET", 2},  {"EEST", 3},  {"MSK", 3},
       {"SAST", 2},  {"HKT", 8},   {"SGT", 8},   {"JST", 9},  {"KST", 9},   {"AEST", 10},
       {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13}, {"EDT", -4}, {"EST", -5},  {"CDT", -5},
       {"MDT", -6},  {"MST", -7},  {"PDT", -7},  {"PST", -8}, {"AKDT", -8}, {"AKST", -9},
       {"HST", -10}});
  for (const auto& [known, offset] : hours) {
    if (known == name) return 3600 * offset;
  }
  return std::nullopt;
}

}  // namespace gapless
