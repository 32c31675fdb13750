#include "gapless/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace gapless::words {
namespace {

/// The length of the character that `text` starts with, or 0 if that is not printable UTF-8.
std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const unsigned char lead = byte(0);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(at) & 0x3f);
  }
  // Below these lie the C1 controls, and characters that have a shorter spelling.
  const char32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least && code <= 0x10ffff && !is_surrogate ? length : 0;
}

struct MethodWords {
  std::string_view name;
  std::string_view description;
};

MethodWords words_for(Method method) {
  switch (method) {
    case Method::interpolate:
      return {"interpolate", "a straight line in time"};
    case Method::als:
      return {"als", "low rank"};
    case Method::seasonal:
      return {"seasonal", "the same time in other periods"};
    case Method::tensor:
      return {"tensor", "low rank across series and periods"};
    case Method::gaussian:
      return {"gaussian", "a Gaussian model of all series"};
    case Method::blend:
      return {"blend", "several methods combined"};
    case Method::sgd:
      return {"sgd", "low rank, by stochastic gradient descent"};
    case Method::lsh_sgd:
      return {"lsh-sgd", "low rank in hashed parts, by mini-batch descent"};
    case Method::srmf:
      return {"srmf", "low rank, smooth in time and across similar series"};
    case Method::nmf:
      return {"nmf", "low rank, with no negative factor"};
    case Method::lmafit:
      return {"lmafit", "low rank, by successive over-relaxation"};
    case Method::svt:
      return {"svt", "singular value thresholding"};
    case Method::automatic:
      break;
  }
  return {"auto", "the default"};
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string percent(double share) {
  const bool would_round_to_all = share >= 0.9995 && share < 1;
  if (would_round_to_all) return fmt::format("{:.6g}%", 100 * share);
  if (share >= 1e4) return fmt::format("{:.1e}%", 100 * share);  // An error has no upper limit.
  return share >= 1 ? fmt::format("{:.0f}%", 100 * share) : fmt::format("{:.3g}%", 100 * share);
}

std::string figure(double value) {
  const bool is_plain = std::abs(value) >= 1000 && std::abs(value) < 1e12;
  if (!is_plain) return fmt::format("{:.4g}", value);
  return (value < 0 ? "-" : "") + grouped(std::llround(std::abs(value)));
}

std::string duration(double seconds) {
  for (const auto& [unit, length] : {std::pair{"d", 86400.0}, {"h", 3600.0}, {"min", 60.0}}) {
    if (seconds >= length && std::fmod(seconds, length) == 0) {
      return fmt::format("{:g} {}", seconds / length, unit);
    }
  }
  return fmt::format("{:g} s", seconds);
}

std::string period(std::int64_t steps, double step_seconds) {
  std::string text = counted(steps, "step");
  if (step_seconds > 0) text += " (" + duration(static_cast<double>(steps) * step_seconds) + ")";
  return text;
}

std::string shape(std::int64_t rows, std::int64_t columns, std::int64_t known) {
  const auto cells = static_cast<double>(std::max<std::int64_t>(1, rows * columns));
  return fmt::format("{} x {}, {} known ({})", counted(rows, "row"), counted(columns, "column"),
                     grouped(known), percent(static_cast<double>(known) / cells));
}

std::string_view name(Method method) {
  return words_for(method).name;
}

std::string_view name(Baseline baseline) {
  return baseline == Baseline::interpolation ? "interpolation" : "column mean";
}

std::string_view name(Effort effort) {
  return effort == Effort::fast ? "fast" : "normal";
}

std::string_view name(Precision precision) {
  if (precision == Precision::automatic) return "auto";
  return precision == Precision::float32 ? "float32" : "float64";
}

std::string_view name(SolverStep step) {
  if (step == SolverStep::automatic) return "auto";
  return step == SolverStep::exact ? "exact" : "iterative";
}

std::string_view name(Partition partition) {
  switch (partition) {
    case Partition::even:
      return "even";
    case Partition::kmeans:
      return "kmeans";
    case Partition::mixture:
      return "mixture";
    case Partition::random:
      return "random";
    case Partition::hash:
      break;
  }
  return "hash";
}

std::string name(const MethodScore& score) {
  if (score.used == score.method) return std::string(name(score.method));
  return fmt::format("{} ({})", name(score.method), name(score.used));
}

std::string_view description(Method method) {
  return words_for(method).description;
}

std::string details(const FillSummary& summary) {
  std::string text(description(summary.method));
  if (summary.low_rank) {
    const bool has_ridge = summary.method != Method::lmafit && summary.method != Method::svt;
    text += fmt::format("; rank {}", summary.low_rank->rank);
    if (has_ridge) text += fmt::format(", ridge {:g}", summary.low_rank->ridge);
    if (!summary.low_rank->offsets) text += ", no offsets";
  }
  if (summary.period > 0) text += "; period of " + counted(summary.period, "step");
  return text;
}

std::string details(const PartsSummary& parts) {
  const auto [least, most] = std::ranges::minmax(parts.sizes);
  return fmt::format("{} by {}, of {}{} each; compactness {}, separation {}", parts.sizes.size(),
                     name(parts.partition), least < most ? grouped(least) + " to " : "",
                     grouped(most), figure(parts.compactness), figure(parts.separation));
}

std::optional<Coverage> coverage_near(const Holdout& holdout, double level) {
  if (holdout.coverage.empty()) return std::nullopt;
  return std::ranges::min(holdout.coverage, {},
                          [&](const Coverage& each) { return std::abs(each.promised - level); });
}

}  // namespace gapless::words
