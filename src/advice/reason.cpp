#include "advice/reason.hpp"

#include <fmt/core.h>

#include <array>

#include "gapless/words.hpp"
#include "scale/plan.hpp"

namespace gapless {
namespace {

std::string whole_count(double count, std::string_view noun) {
  return words::counted(static_cast<std::int64_t>(count), noun);
}

std::string padding_in(double places, const ProductTraits& traits) {
  return words::percent(1 - traits.entries / (traits.rows * places));
}

std::string row_lengths(const ProductTraits& traits) {
  return fmt::format("The median row has {} and the longest {}",
                     whole_count(traits.hyb_width, "nonzero"),
                     words::grouped(static_cast<std::int64_t>(traits.longest_row)));
}

}  // namespace

std::string reason_for(SparseFormat format, const ProductTraits& traits, bool is_host) {
  if (traits.entries == 0) return "There are no nonzeros, so no format gains on CSR.";
  const std::string_view in_step =
      is_host ? "works on several rows at once, with no branch at their ends"
              : "gives each row a thread, with no sums between threads";
  const double empty_share = 1 - traits.filled_rows / traits.rows;
  switch (format) {
    case SparseFormat::dia:
      return fmt::format(
          "The nonzeros lie on {}, and {} of DIA is padding. It reads no indices, and runs "
          "through x in order.",
          whole_count(traits.diagonals, "diagonal"), padding_in(traits.diagonals, traits));
    case SparseFormat::ell:
      return fmt::format("{}, so {} of ELL is padding. In return it {}.", row_lengths(traits),
                         padding_in(traits.longest_row, traits), in_step);
    case SparseFormat::hyb:
      return fmt::format(
          "{}, so {} of ELL would be padding. HYB leaves {} of the nonzeros to COO; for the rest "
          "it {}.",
          row_lengths(traits), padding_in(traits.longest_row, traits),
          words::percent(traits.tail_entries / traits.entries), in_step);
    case SparseFormat::coo:
      return empty_share > 0.25 ? fmt::format(
                                      "{} of the rows are empty. COO only clears their results, "
                                      "where CSR visits each.",
                                      words::percent(empty_share))
                                : fmt::format(
                                      "{}. CSR loses time at the end of each short or uneven row, "
                                      "and COO takes nonzeros without regard to rows.",
                                      row_lengths(traits));
    default:
      return fmt::format(
          "No other format is expected to be clearly faster. {}, so {} of ELL would be padding. "
          "DIA would hold {}, of which {} would be padding.",
          row_lengths(traits), padding_in(traits.longest_row, traits),
          whole_count(traits.diagonals, "diagonal"), padding_in(traits.diagonals, traits));
  }
}

std::string_view words::name(SparseFormat format) {
  constexpr std::array names{"COO", "CSR", "ELL", "HYB", "DIA"};
  return names.at(static_cast<std::size_t>(format));
}

std::string words::size(const FormatCost& cost) {
  return cost.bytes < 0x1p63 ? bytes_in_words(static_cast<std::int64_t>(cost.bytes)) : "over 8 EiB";
}

std::string words::brief_time(double seconds) {
  if (seconds >= 1) return fmt::format("{:.2f} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.2f} ms", 1e3 * seconds)
                         : fmt::format("{:.2f} µs", 1e6 * seconds);
}

std::string words::verdict(const Advice& advice) {
  if (!advice.verdict) return "";
  const auto [fastest, slowdown, was_right] = *advice.verdict;
  if (fastest == advice.format) return fmt::format("right: {} was the fastest", name(fastest));
  return fmt::format("{}: {} took {:.2f} times as long as {}, the fastest",
                     was_right ? "right within 5%" : "wrong", name(advice.format), slowdown,
                     name(fastest));
}

}  // namespace gapless
