// Usage: gapless_time_read TABLE THREADS VALUES.npy [FILLED.csv]
//
// Prints the seconds that reading TABLE takes and the peak of resident bytes, and then saves its
// values for checking. With FILLED.csv it also times writing the file again, with 1.5 in each hole.
#include <sys/resource.h>

#include <exception>
#include <iostream>
#include <memory>
#include <string>

#include "gapless/files.hpp"
#include "seconds_of.hpp"

namespace {

void print_cost(double seconds) {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  std::cout << seconds << ' ' << 1024 * usage.ru_maxrss << '\n';
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4 && count != 5) {
    std::cerr << "usage: gapless_time_read TABLE THREADS VALUES.npy [FILLED.csv]\n";
    return 2;
  }
  const gapless::Context context{.threads = std::stoi(words[2])};
  std::unique_ptr<gapless::TableFile> file;
  print_cost(
      gapless::seconds_of([&] { file = std::make_unique<gapless::TableFile>(context, words[1]); }));

  gapless::Outputs outputs;
  if (count == 5) {
    const gapless::Matrix& known = file->table().values;
    auto fills = std::get<gapless::DenseMatrix<double>>(known);
    fills.values.assign(fills.values.size(), 1.5);
    const gapless::Matrix filled = std::move(fills);
    print_cost(
        gapless::seconds_of([&] { file->write_filled(context, filled, words[4], outputs); }));
  }
  gapless::write_table(context, file->table(), words[3], outputs);
  outputs.commit();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
