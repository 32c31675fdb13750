#pragma once

#include <optional>
#include <string>

#include "gapless/files.hpp"
#include "gapless/fill.hpp"
#include "gapless/generate.hpp"

namespace gapless::cli {

enum class Command { fill, predict, compare, inspect, generate, devices };

/// Empty where the command line names none.
struct Paths {
  std::string table;
  std::string model;
  std::string wanted;
  std::string output;
  std::string cells;
  std::string saved_model;
  std::string report;
  std::string truth;
};

/// What the command line asks for.
struct Request {
  Command command = Command::devices;
  Context context;
  bool json = false;
  bool quiet = false;
  Paths paths;
  ReadOptions read;
  FillOptions fill;
  GenerateOptions generate;
};

/// The share of true values that intervals should hold.
inline double level_of(const Request& request) {
  return request.fill.level.value_or(0.9);
}

/// Whether the table may be streamed, and the work shared among processes.
inline bool fills_from_file_to_file(const Request& request) {
  return request.command == Command::fill && request.paths.report.empty();
}

/// Nothing if the command line only asked for help or the version, which are then printed.
std::optional<Request> parse_arguments(int count, const char* const* arguments);

}  // namespace gapless::cli
