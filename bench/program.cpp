#include "program.hpp"

#include <cstdio>
#include <exception>

int main(int count, char** arguments) {
  try {
    gapless::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
