// Usage: gapless_time_read TABLE THREADS VALUES.npy
//
// Prints the seconds that reading TABLE takes, and then saves its values for checking.
#include <chrono>
#include <exception>
#include <iostream>
#include <string>

#include "gapless/files.hpp"

int main(int count, char** words) try {
  if (count != 4) {
    std::cerr << "usage: gapless_time_read TABLE THREADS VALUES.npy\n";
    return 2;
  }
  const gapless::Context context{.threads = std::stoi(words[2])};

  const auto start = std::chrono::steady_clock::now();
  const gapless::TableFile file(context, words[1]);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  gapless::Outputs outputs;
  gapless::write_table(context, file.table(), words[3], outputs);
  outputs.commit();
  std::cout << seconds.count() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
