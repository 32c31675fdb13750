#include "paths.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "gapless/error.hpp"
#include "gapless/video_files.hpp"
#include "held.hpp"

namespace gapless::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void reject(const std::string& message) {
  throw Error(ErrorKind::bad_option, message);
}

/// Devices and pipes hold nothing that could be lost, so they never count as the same.
bool is_same_file(const std::string& first, const std::string& second) {
  if (first == "-" || second == "-") return false;
  std::error_code error;
  if (fs::exists(first, error)) {
    return fs::is_regular_file(first, error) && fs::equivalent(first, second, error);
  }
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  return resolved(first) == resolved(second) && !error;
}

/// Whether it starts as a mask's key or an owner's identity does. Neither can be made again.
bool holds_secret(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return false;
  std::string start(64, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.starts_with("GAPLMASK") ||
         start.find(R"("format": "gapless identity")") != std::string::npos;
}

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
  if (output == "-") return;
  std::error_code error;
  if (fs::is_directory(output, error)) reject(output + ": is a folder; name a file in it");
  const fs::path folder = fs::path(output).parent_path();
  if (!folder.empty() && !fs::is_directory(folder, error)) {
    reject(output + ": there is no folder " + folder.string() + "; create it first");
  }
  for (const std::string& input : inputs) {
    if (is_same_file(input == "-" ? "/dev/stdin" : input, output)) {
      reject(output + ": is also an input, which would be lost; name another file");
    }
  }
  if (holds_secret(output)) reject(output + ": is a key, which would be lost; name another file");
}

/// Any unknown ending gets the input's format, but these promise one that is never written.
void check_table_ending(const std::string& output) {
  constexpr auto foreign = std::to_array<std::string_view>(
      {".arrow", ".avro",   ".bz2", ".db",   ".feather", ".h5",  ".hdf5",    ".html",   ".json",
       ".jsonl", ".mat",    ".nc",  ".npz",  ".ods",     ".orc", ".parquet", ".pickle", ".pkl",
       ".rds",   ".sqlite", ".xls", ".xlsm", ".xlsx",    ".xml", ".xz",      ".zip",    ".zst"});
  std::string lower = output;
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const fs::path path = lower;
  const std::string ending = (path.extension() == ".gz" ? path.stem() : path).extension();
  if (std::ranges::count(foreign, ending) == 0) return;
  reject(output + ": " + ending + " files cannot be written" +
         (ending == ".parquet" ? " by this program, but by the `gapless` of the Python package; "
                                 "run `pip install .` in the source folder"
                               : "; name a .csv file, and convert that"));
}

std::vector<std::string> named(std::vector<std::string> paths) {
  std::erase(paths, "");
  return paths;
}

std::vector<std::string> table_paths(const Paths& paths) {
  std::vector<std::string> tables = {paths.output, paths.cells, paths.truth};
  tables.insert(tables.end(), paths.others.begin(), paths.others.end());
  return tables;
}

}  // namespace

std::vector<std::string> output_paths(const Paths& paths) {
  std::vector<std::string> all = table_paths(paths);
  all.insert(all.end(), {paths.saved_model, paths.report});
  return named(std::move(all));
}

bool writes_to_stdout(const Paths& paths) {
  return std::ranges::count(output_paths(paths), "-") > 0;
}

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

Request without_folders(Request request) {
  Paths& paths = request.paths;
  for (const std::string& other : named({paths.truth, paths.report})) {
    // A file in each stands for it, however it is spelled and whether or not it exists.
    if (!paths.output.empty() && !detail::takes_stream(paths.output) &&
        is_same_file(paths.output + "/.part", other + "/.part")) {
      reject(other + ": is named for two outputs; give each its own path");
    }
  }
  for (std::string* path : {&paths.output, &paths.truth}) {
    if (!detail::takes_stream(*path)) path->clear();
  }
  return request;
}

void check_paths(const Request& request, std::vector<std::string> other_inputs) {
  const Paths& paths = request.paths;
  std::ranges::for_each(table_paths(paths), check_table_ending);
  other_inputs.insert(other_inputs.end(), {paths.table, paths.wanted});
  const std::vector<std::string> inputs = named(std::move(other_inputs));
  std::vector<std::string> outputs = output_paths(paths);
  std::erase_if(outputs, [&](const std::string& path) { return is_held(request, path); });
  if (std::ranges::count(inputs, "-") > 1) reject("only one input can be standard input");
  if (std::ranges::count(outputs, "-") + (request.json ? 1 : 0) > 1) {
    reject("only one result can go to standard output, and --json is one; give -o a file");
  }
  if (request.fill.checkpoint == "-") reject("--checkpoint needs a file, which it reads again");
  if (!request.fill.checkpoint.empty()) outputs.push_back(request.fill.checkpoint);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    check_output(*output, inputs);
    const auto is_same = [&](const std::string& other) { return is_same_file(other, *output); };
    if (std::any_of(outputs.begin(), output, is_same)) {
      reject(*output + ": is named for two outputs; give each its own file");
    }
  }
}

}  // namespace gapless::cli
