#pragma once

#include <string>
#include <vector>

#include "gapless/files.hpp"
#include "gapless/fill.hpp"

namespace gapless::cli {

/// Empty where the command line names none.
struct Paths {
  std::string table;
  std::string wanted;
  std::string output;
  std::string cells;
  std::string saved_model;
  std::string report;
  std::string truth;
  std::vector<std::string> others;  ///< What `Command::other_outputs` gave.
};

struct Held;

/// The options that several commands share.
struct Request {
  Context context;
  bool json = false;
  bool quiet = false;
  bool racy = false;
  Paths paths;
  ReadOptions read;
  FillOptions fill;
  Held* held = nullptr;  ///< Null in the program, which knows only files.
};

/// The share of true values that intervals should hold.
inline double level_of(const Request& request) {
  return request.fill.level.value_or(0.9);
}

}  // namespace gapless::cli
