// A program that knows Gapless only as it is installed.
#include <cmath>
#include <gapless/gapless.hpp>
#include <iostream>

int main() try {
  const gapless::Table table{.values = gapless::DenseMatrix<double>{3, 1, {2, NAN, 6}},
                             .time = gapless::TimeAxis{{0, 1, 2}}};
  const auto filled = gapless::fill({}, {.method = gapless::Method::interpolate}, table);
  std::cout << std::get<gapless::DenseMatrix<double>>(filled.values)(1, 0) << '\n'
            << gapless::list_devices().why_no_gpu << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
