#include "values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "gapless/error.hpp"

namespace gapless::cli {

void reject_value(std::string_view option, std::string_view text, std::string_view expected) {
  throw Error(ErrorKind::bad_option, fmt::format("{} takes {}, not '{}'", option, expected, text));
}

Span parse_span(std::string_view option, std::string_view text) {
  static constexpr auto units = std::to_array<Named<double>>(
      {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}});
  const char* end = text.data() + text.size();
  Span span{.is_seconds = true};
  const char* at = text.data();
  do {
    double amount = 0;
    const auto [stop, error] = std::from_chars(at, end, amount);
    const bool is_amount = error == std::errc{} && std::isfinite(amount) && amount >= 0;
    if (is_amount && at == text.data() && stop == end) return {amount, false};
    at = std::find_if(stop, end, [](char letter) { return letter < 'a' || letter > 'z'; });
    const auto* unit = std::ranges::find(units, std::string_view(stop, at), &Named<double>::name);
    if (!is_amount || unit == units.end()) {
      reject_value(option, text, "a number, or a length of time such as 30s, 5m, 2h or 1d");
    }
    span.amount += amount * unit->choice;
  } while (at != end);
  return span;
}

double parse_level(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  const double level = is_percent
                           ? parse_number<double>("--level", text.substr(0, text.size() - 1)) / 100
                           : parse_number<double>("--level", text);
  if (level <= 0 || level >= 1) {
    reject_value("--level", text, "a share above 0 and below 1, such as 0.9 or 90%");
  }
  return level;
}

std::int64_t parse_bytes(std::string_view option, std::string_view text) {
  double amount = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), amount);
  std::string unit(stop, text.end());
  for (char& letter : unit)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  constexpr std::string_view prefixes = "KMGT";
  if (const std::size_t power = unit.empty() ? unit.npos : prefixes.find(unit[0]);
      power != unit.npos) {
    amount = std::ldexp(amount, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "IB" || unit.substr(1) == "I" ? 2 : 1);
  }
  const bool is_in_range = amount >= 1 && amount < 0x1p62;
  if (error != std::errc{} || (!unit.empty() && unit != "B") || !is_in_range) {
    reject_value(option, text, "a size such as 512M or 2G");
  }
  return static_cast<std::int64_t>(amount);
}

void parse_device(std::string_view text, Context& context) {
  constexpr std::string_view numbered = "cuda:";
  context.gpus.clear();
  if (text == "auto" || text == "cpu") {
    context.device = text == "cpu" ? DeviceKind::cpu : DeviceKind::automatic;
    return;
  }
  context.device = DeviceKind::cuda;
  if (text == "cuda") return;
  if (!text.starts_with(numbered) ||
      text.find_first_not_of("0123456789,", numbered.size()) != std::string_view::npos) {
    reject_value("--device", text, "auto, cpu, cuda, cuda:N or a list such as cuda:0,1");
  }
  for (std::size_t begin = numbered.size(); begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    context.gpus.push_back(parse_number<int>("--device cuda:", text.substr(begin, end - begin)));
    begin = end + 1;
  }
}

}  // namespace gapless::cli
