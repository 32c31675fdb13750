#include "program.hpp"

int main(int count, char** arguments) {
  return gapless::cli::run_program(count, arguments);
}
