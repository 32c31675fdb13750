// The Hartley transform by Stockham's fast Fourier transform. Each lane of a vector is a series
// of its own, so nothing is ever shuffled, and two series travel together as one complex one.
#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

using Floats = Vectors<float>;
using Vector = Floats::Vector;
constexpr int lanes = Floats::lanes;

struct Complex {
  Vector real;
  Vector imaginary;

  static Complex load(const float* from) {
    return {Floats::load(from), Floats::load(from + lanes)};
  }
  void store(float* to) const {
    Floats::store(to, real);
    Floats::store(to + lanes, imaginary);
  }

  Complex operator+(const Complex& other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  Complex operator-(const Complex& other) const {
    return {real - other.real, imaginary - other.imaginary};
  }
  [[nodiscard]] Complex scaled(float scale) const { return {scale * real, scale * imaginary}; }
  [[nodiscard]] Complex times_minus_i() const { return {imaginary, -real}; }
  [[nodiscard]] Complex turned(const float* root) const {
    return {real * root[0] - imaginary * root[1], real * root[1] + imaginary * root[0]};
  }
  [[nodiscard]] Complex weighted(const float* weights, std::int64_t index) const {
    if (weights == nullptr) return *this;
    const Complex factors = load(weights + index);
    return {real * factors.real, imaginary * factors.imaginary};
  }
};

/// Joins transforms of length `done`, `radix` at a time.
struct Join {
  const Complex* from;
  Complex* to;
  const float* roots;
  std::int64_t length;
  std::int64_t done;
  int radix;

  template <class Butterfly>
  void each(Butterfly butterfly) const {
    const std::int64_t joined = length / (done * radix);
    for (std::int64_t j = 0; j < joined; ++j) {
      for (std::int64_t k = 0; k < done; ++k) {
        const Complex* first = from + j * done + k;
        const auto input = [&](int r) {
          return first[r * joined * done].turned(roots + 2 * r * joined * k);
        };
        butterfly(*first, input, to + j * done * radix + k);
      }
    }
  }

  void run() const {
    if (radix == 4)
      return each([&](Complex a, auto input, Complex* out) {
        const Complex b = input(1), c = input(2), d = input(3);
        out[0] = (a + c) + (b + d);
        out[done] = (a - c) + (b - d).times_minus_i();
        out[2 * done] = (a + c) - (b + d);
        out[3 * done] = (a - c) - (b - d).times_minus_i();
      });
    if (radix == 3)
      return each([&](Complex a, auto input, Complex* out) {
        const Complex b = input(1), c = input(2);
        const Complex middle = a - (b + c).scaled(0.5F);
        const Complex side = (b - c).scaled(0.8660254F).times_minus_i();
        out[0] = a + (b + c);
        out[done] = middle + side;
        out[2 * done] = middle - side;
      });
    if (radix == 2)
      return each([&](Complex a, auto input, Complex* out) {
        const Complex b = input(1);
        out[0] = a + b;
        out[done] = a - b;
      });
    run_any_radix();
  }

  void run_any_radix() const {
    const std::int64_t apart = length / radix;
    for (std::int64_t j = 0; j < apart / done; ++j) {
      for (std::int64_t t = 0, k = 0; t < done * radix; ++t, k = k + 1 == done ? 0 : k + 1) {
        const Complex* first = from + j * done + k;
        const std::int64_t turn = t * (apart / done);
        Complex sum = *first;
        for (std::int64_t r = 1, angle = turn; r < radix; ++r) {
          sum = sum + first[r * apart].turned(roots + 2 * angle);
          angle += angle + turn < length ? turn : turn - length;
        }
        to[j * done * radix + t] = sum;
      }
    }
  }
};

void transform_lanes(const HartleyStrip& strip, int first) {
  constexpr int ahead = 8;
  const std::int64_t length = strip.rows;
  auto* now = reinterpret_cast<Complex*>(strip.scratch);
  Complex* next = now + length;
  const auto place = [&](std::int64_t row, bool is_wave) {
    return (is_wave ? strip.wave_rows[row] : row) * strip.stride + first;
  };
  for (std::int64_t row = 0; row < length; ++row) {
    if (row + ahead < length)
      __builtin_prefetch(strip.from + place(row + ahead, !strip.is_to_waves));
    const std::int64_t index = place(row, !strip.is_to_waves);
    now[row] = Complex::load(strip.from + index)
                   .weighted(strip.is_to_waves ? nullptr : strip.weights, index);
  }
  std::int64_t done = 1;
  for (int pass = 0; pass < strip.passes; done *= strip.radices[pass++]) {
    Join{now, next, strip.roots, length, done, strip.radices[pass]}.run();
    Complex* const joined = next;
    next = now;
    now = joined;
  }
  const auto scale = static_cast<float>(0.5 / __builtin_sqrt(static_cast<double>(length)));
  for (std::int64_t row = 0; row < length; ++row) {
    const Complex& mirror = now[row == 0 ? 0 : length - row];
    const Complex wave = (now[row] + mirror) + (mirror - now[row]).times_minus_i();
    const std::int64_t index = place(row, strip.is_to_waves);
    wave.scaled(scale)
        .weighted(strip.is_to_waves ? strip.weights : nullptr, index)
        .store(strip.to + index);
  }
}

}  // namespace

void transform_strip(const HartleyStrip& strip) {
  for (int first = 0; first < HartleyStrip::columns; first += 2 * lanes)
    transform_lanes(strip, first);
}

}  // namespace gapless::GAPLESS_INSTRUCTIONS
