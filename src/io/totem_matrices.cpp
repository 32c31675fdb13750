// The traffic matrices of the TOTEM toolbox, one to a file, as lines of time,source,target,value.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/progress.hpp"
#include "gapless/error.hpp"
#include "io/ending.hpp"
#include "io/export_lines.hpp"
#include "io/exports.hpp"
#include "table/text.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

/// The time in a name such as IntraTM-2005-01-01-00-30.xml, or nothing.
std::string time_in_name(const std::string& path) {
  constexpr std::string_view form = "0000-00-00-00-00";
  const std::string name = std::filesystem::path(path).filename();
  const auto found = std::ranges::search(name, form, [](char letter, char wanted) {
    return wanted == '0' ? is_digit(letter) : letter == wanted;
  });
  if (found.empty()) return {};
  const std::string_view text(found.begin(), found.end());
  return fmt::format("{}T{}:{}:00", text.substr(0, 10), text.substr(11, 2), text.substr(14));
}

class TotemMatrices {
 public:
  explicit TotemMatrices(ExportLines& lines) : lines_(lines) {
    for (const char* name : {"time", "source", "target", "value"}) lines_.add_text(name);
    lines_.end_line();
  }

  void add(const Context& context, const Input& input) {
    lines_.start_file(input);
    Cursor matrix{.time = time_in_name(input.name())};
    const auto open = [&](const Element& element) {
      if (element.path == "/TrafficMatrixFile/info/units/unit") {
        if (element.attribute("type") == "bandwidth") matrix.unit = element.attribute("value");
      } else if (element.path == "/TrafficMatrixFile/IntraTM") {
        admit(input, element, matrix);
      } else if (element.path == source_path || element.path == target_path) {
        std::string& id = element.path == source_path ? matrix.source : matrix.target;
        id = element.attribute("id");
        if (id.empty()) input.reject(element.place, "this node has no id; give it one");
      }
    };
    const auto close = [&](const Element& element) {
      if (element.path == "/TrafficMatrixFile/info/date") matrix.time = element.text;
      if (element.path != target_path) return;
      lines_.add_text(matrix.time);
      lines_.add_text(matrix.source);
      lines_.add_text(matrix.target);
      lines_.add_value(input, element);
      lines_.end_line();
    };
    walk_xml(context, input, {open, close});
  }

 private:
  static constexpr std::string_view source_path = "/TrafficMatrixFile/IntraTM/src";
  static constexpr std::string_view target_path = "/TrafficMatrixFile/IntraTM/src/dst";

  struct Cursor {
    std::string time;
    std::string unit;
    std::string source;
    std::string target;
  };

  /// Checks that a matrix goes with those before it.
  void admit(const Input& input, const Element& start, const Cursor& matrix) {
    if (!parse_timestamp(matrix.time)) {
      input.reject(start.place,
                   "the matrix has no readable date; give its <info> one, such as "
                   "<date>2005-01-01T00:30:00</date>");
    }
    const std::string kind = fmt::format("domain {} in {}", excerpt(start.attribute("ASID")),
                                         excerpt(lower_case(matrix.unit)));
    if (kind_.empty()) kind_ = kind;
    if (kind != kind_) {
      input.reject(start.place, fmt::format("is of {}, and the matrices before it of {}; give each "
                                            "kind a folder of its own",
                                            kind, kind_));
    }
  }

  ExportLines& lines_;
  std::string kind_;
};

Export totem_export(const Context& context, const std::string& name,
                    const std::function<void(TotemMatrices&)>& add) {
  std::vector<std::string> warnings;
  Input csv = ExportLines::gather(context, name, warnings, [&](ExportLines& lines) {
    TotemMatrices matrices(lines);
    add(matrices);
  });
  return {.format = "TOTEM XML",
          .csv = std::move(csv),
          .keys = {"source", "target"},
          .values = {"value"},
          .warnings = std::move(warnings)};
}

std::vector<std::string> xml_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && ending_of(entry.path()) == ".xml") paths.push_back(entry.path());
  }
  if (error) {
    throw Error(ErrorKind::bad_input,
                fmt::format("{}: cannot be opened: {}", folder, error.message()));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

bool is_totem_matrix(const Context& context, const Input& input) {
  return markup_of(input.bytes()) == Markup::xml &&
         root_path(context, input) == "/TrafficMatrixFile";
}

Export convert_totem_matrix(const Context& context, const Input& input) {
  return totem_export(context, input.name(),
                      [&](TotemMatrices& matrices) { matrices.add(context, input); });
}

Export convert_totem_folder(const Context& context, const std::string& path) {
  const std::vector<std::string> paths = xml_files_in(path);
  std::vector<std::string> others;
  Export result = totem_export(context, path, [&](TotemMatrices& matrices) {
    for (std::size_t at = 0; at < paths.size(); ++at) {
      const Input input(context, paths[at]);
      if (is_totem_matrix(context, input)) {
        matrices.add(context, input);
      } else {
        others.push_back(std::filesystem::path(paths[at]).filename());
      }
      report_progress(context, "reading", static_cast<double>(at) / std::ssize(paths));
    }
    if (others.size() < paths.size()) return;
    throw Error(ErrorKind::bad_input,
                path + ": is a folder, and holds no TOTEM traffic matrix; name a file in it");
  });
  if (!others.empty()) {
    result.warnings.push_back(fmt::format(
        "{}: files that hold no traffic matrix are passed over: {}", path, excerpts(others)));
  }
  return result;
}

}  // namespace gapless
