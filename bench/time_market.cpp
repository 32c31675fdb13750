// Usage: gapless_time_market MATRIX.mtx THREADS [ARRAYS]
//
// Prints the seconds that reading MATRIX as compressed rows takes. ARRAYS then gets the bytes of
// the rows' starts, the columns and the values, for checking.
#include <exception>
#include <fstream>
#include <iostream>
#include <string>

#include "gapless/feature_files.hpp"
#include "seconds_of.hpp"

int main(int count, char** words) try {
  if (count != 3 && count != 4) {
    std::cerr << "usage: gapless_time_market MATRIX.mtx THREADS [ARRAYS]\n";
    return 2;
  }
  const gapless::Context context{.threads = std::stoi(words[2])};
  gapless::StructureFile file;
  std::cout << gapless::seconds_of([&] { file = gapless::read_structure(context, words[1], {}); })
            << '\n';
  if (count == 3) return 0;

  std::ofstream arrays(words[3], std::ios::binary);
  const auto save = [&](const auto& array) {
    arrays.write(reinterpret_cast<const char*>(array.data()), std::ssize(array) * sizeof array[0]);
  };
  const auto& matrix = std::get<gapless::SparseMatrix>(file.content);
  save(matrix.row_starts);
  save(matrix.column_indices);
  save(matrix.values);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
