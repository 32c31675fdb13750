#include "advice_outcome.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gapless::cli {
namespace {

std::string wrapped_reason(std::string_view text) {
  constexpr std::size_t width = 76;
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
    lines += line("", std::string(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string timing_cells(const FormatCost& cost, const FormatCost& csr) {
  if (!cost.timing || !csr.timing) return cost.skipped.empty() ? "" : "  skipped: " + cost.skipped;
  return fmt::format("{:>10.2f}{:>12}{:>12}", cost.timing->seconds / csr.timing->seconds,
                     words::brief_time(cost.timing->seconds),
                     cost.format == SparseFormat::csr
                         ? "none"
                         : words::brief_time(cost.timing->conversion_seconds));
}

}  // namespace

std::string advice_lines(const Advice& advice) {
  const FormatCost& csr = advice.formats[static_cast<int>(SparseFormat::csr)];
  std::string text = "\n" +
                     line("Advice", fmt::format("{}, for y = A x in float64 on {}",
                                                words::name(advice.format), advice.device)) +
                     wrapped_reason(advice.reason) + "\n";
  text += line("Formats", fmt::format("{:>15}{:>10}{}", "size", "expected",
                                      csr.timing ? "  measured     product  conversion" : ""));
  for (const FormatCost& cost : advice.formats) {
    const std::string expected =
        cost.expected_time < 100 ? fmt::format("{:.2f}", cost.expected_time) : "over 100";
    text += line("", fmt::format("{}{:>12}{:>10}{}", words::name(cost.format), words::size(cost),
                                 expected, timing_cells(cost, csr)));
  }
  text +=
      line("", csr.timing ? "times over CSR's; the products agreed exactly" : "times over CSR's");
  return advice.verdict ? text + line("Verdict", words::verdict(advice)) : text;
}

Json advice_json(const Advice& advice) {
  Json json = {{"format", words::name(advice.format)},
               {"device", advice.device},
               {"reason", advice.reason},
               {"hyb_width", advice.hyb_width}};
  for (const FormatCost& cost : advice.formats) {
    Json& own = json["formats"][std::string(words::name(cost.format))];
    own["bytes"] =
        cost.bytes <= 0x1p53 ? Json(static_cast<std::int64_t>(cost.bytes)) : Json(cost.bytes);
    own["expected_time"] = cost.expected_time;
    if (!cost.skipped.empty()) own["skipped"] = cost.skipped;
    if (!cost.timing) continue;
    own["seconds"] = cost.timing->seconds;
    own["conversion_seconds"] = cost.timing->conversion_seconds;
  }
  if (advice.verdict) {
    json["fastest"] = words::name(advice.verdict->fastest);
    json["slowdown"] = advice.verdict->slowdown;
    json["right"] = advice.verdict->was_right;
  }
  return json;
}

}  // namespace gapless::cli
