#include "table/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "table/text.hpp"

namespace gapless {
namespace {

constexpr int fewest_fill_digits = 7;
constexpr int spare_fill_digits = 2;

using NumberText = std::array<char, 48>;

template <class T>
void append_shortest(std::string& text, T value) {
  const T size = std::abs(value);
  const bool plain = size == 0 || (size >= T(1e-5) && size < T(1e16));
  NumberText buffer;
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value,
                    plain ? std::chars_format::fixed : std::chars_format::scientific);
  text.append(buffer.data(), written.ptr - buffer.data());
}

template <class T>
int significant_digits(T value) {
  NumberText buffer;
  char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
  return static_cast<int>(
      std::count_if(buffer.data(), std::find(buffer.data(), end, 'e'), is_digit));
}

/// The most digits among some known values from all over the matrix.
template <class T>
int usual_digits(const std::vector<T>& values) {
  constexpr std::size_t samples = 4099;
  const std::size_t stride = values.size() / samples + 1;
  int digits = 0;
  for (std::size_t at = 0; at < values.size(); at += stride) {
    while (at + 1 < values.size() && std::isnan(values[at])) ++at;
    digits = std::max(digits, significant_digits(values[at]));
  }
  return digits;
}

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  text = without_plus(text);
  const char* end = text.data() + text.size();
  double value = 0;
  const auto [stop, problem] = std::from_chars(text.data(), end, value);
  if (stop != end || problem == std::errc::invalid_argument) return std::nullopt;
  if (problem == std::errc::result_out_of_range) {
    const bool tiny = text.find('-', 1) != std::string_view::npos;
    return tiny ? 0 : std::numeric_limits<double>::infinity();
  }
  return value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  const char* end = text.data() + text.size();
  std::int64_t value = 0;
  const auto [stop, problem] = std::from_chars(text.data(), end, value);
  if (stop != end || problem != std::errc()) return std::nullopt;
  return value;
}

void append_exact(std::string& text, double value) {
  append_shortest(text, value);
}

void append_exact(std::string& text, float value) {
  append_shortest(text, value);
}

FillFormat::FillFormat(const Matrix& known)
    : digits_(std::max(
          fewest_fill_digits,
          spare_fill_digits +
              std::visit([](const auto& cells) { return usual_digits(cells.values); }, known))) {}

FillFormat format_of(const CellStore& cells) {
  constexpr std::int64_t places = 32;
  constexpr std::int64_t values_at_each = 4096;
  FillFormat widest{Matrix()};
  for (std::int64_t place = 0; place < places; ++place) {
    const RowRange rows = cells.band_from(place * cells.rows() / places, values_at_each);
    widest = std::max(widest, FillFormat(cells.band(rows)));
  }
  return widest;
}

void FillFormat::append(std::string& text, double value) const {
  if (digits_ >= std::numeric_limits<double>::digits10 || value == 0 || !std::isfinite(value)) {
    return append_exact(text, value == 0 ? 0.0 : value);
  }
  const double size = std::abs(value);
  const int exponent = static_cast<int>(std::floor(std::log10(size)));
  const int decimals = std::max(0, digits_ - 1 - exponent);
  if (decimals < std::ssize(powers_of_ten) && size < 1e16) {
    const double scale = powers_of_ten[decimals];
    return append_exact(text, std::rint(value * scale) / scale);
  }
  NumberText buffer;
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, digits_);
  text.append(buffer.data(), written.ptr);
}

}  // namespace gapless
