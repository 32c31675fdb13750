#include "features_io/input_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/progress.hpp"
#include "core/require.hpp"
#include "features_io/feature_tables.hpp"
#include "gapless/words.hpp"
#include "io/ending.hpp"
#include "io/input.hpp"
#include "io/table_source.hpp"

namespace gapless {
namespace {

namespace fs = std::filesystem;

bool has_structure_ending(const std::string& path) {
  return is_one_of(ending_of(path), {".mtx", ".mm", ".gml", ".graphml", ".tns", ".csv", ".tsv",
                                     ".txt", ".edges", ".edgelist", ".el"});
}

struct FolderListing {
  std::vector<std::string> files;
  std::vector<std::string> others;
  std::vector<std::string> warnings;

  /// Links to folders are not followed, since they may lead in a circle.
  void add(const Context& context, const fs::path& folder) {
    check_stop(context);
    std::error_code error;
    std::vector<fs::path> paths;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
      if (!at->path().filename().string().starts_with('.')) paths.push_back(at->path());
    }
    if (error) warnings.push_back(folder.string() + ": cannot be listed: " + error.message());
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
      const fs::file_status status = fs::status(path, error);
      if (fs::is_directory(status) && !fs::is_symlink(path, error)) {
        add(context, path);
      } else {
        const bool is_file = !fs::is_directory(status) && !fs::is_other(status);
        (is_file && has_structure_ending(path) ? files : others).push_back(path);
      }
    }
  }
};

}  // namespace

bool detail::names_several(const std::vector<std::string>& inputs) {
  return inputs.size() != 1 || is_folder(inputs[0]);
}

std::vector<std::string> list_feature_inputs(const Context& context, const FeaturePaths& paths,
                                             std::vector<std::string>& warnings) {
  const auto is_earlier_table = [&](const std::string& path) {
    std::error_code ignored;
    return fs::equivalent(path, paths.table, ignored) &&
           Input(context, path).bytes().starts_with(feature_table_start);
  };
  std::vector<std::string> files;
  for (const std::string& input : paths.inputs) {
    if (!detail::names_several({input})) {
      files.push_back(input);
      continue;
    }
    FolderListing listing;
    listing.add(context, input);
    std::erase_if(listing.files, is_earlier_table);
    require_input(!listing.files.empty(),
                  input +
                      ": holds no file that ends in .mtx, .gml, .graphml, .tns, .csv, .edges or "
                      "the like; name the files themselves");
    files.insert(files.end(), listing.files.begin(), listing.files.end());
    warnings.insert(warnings.end(), listing.warnings.begin(), listing.warnings.end());
    if (listing.others.empty()) continue;
    warnings.push_back(fmt::format("{}: passed over {} with no known ending, such as {}", input,
                                   words::counted(std::ssize(listing.others), "file"),
                                   listing.others.front()));
  }
  for (const std::string& file : files) {
    for (const std::string& output : {paths.table, paths.vertices, paths.edges, paths.report}) {
      protect_input(file, output);
    }
  }
  return files;
}

}  // namespace gapless
