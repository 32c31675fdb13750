// The answer of Prometheus to /api/v1/query_range, as lines of time,series,value.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "io/export_lines.hpp"
#include "io/exports.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

/// As PromQL writes it: up{instance="a",job="b"}.
std::string selector_of(const std::map<std::string, std::string>& labels) {
  std::string name;
  std::string others;
  for (const auto& [label, value] : labels) {
    if (label == "__name__") {
      name = value;
      continue;
    }
    others += (others.empty() ? "" : ",") + label + "=\"";
    for (const char letter : value) {
      if (letter == '"' || letter == '\\' || letter == '\n') others += '\\';
      others += letter == '\n' ? 'n' : letter;
    }
    others += '"';
  }
  return others.empty() && !name.empty() ? name : name + "{" + others + "}";
}

class PrometheusAnswer {
 public:
  PrometheusAnswer(const Input& input, ExportLines& lines, std::vector<std::string>& warnings)
      : input_(input), lines_(lines), warnings_(warnings) {}

  void read(const Context& context) {
    lines_.start_file(input_);
    for (const char* name : {"time", "series", "value"}) lines_.add_text(name);
    lines_.end_line();
    walk_json(context, input_, {{}, [&](const Element& element) { close(element); }});
    if (status_ == "error") {
      input_.reject(fmt::format("holds an error from Prometheus, and no data: {}", error_));
    }
    if (!is_matrix_) input_.reject("is JSON, but not the answer to a Prometheus range query");
    if (histograms_ == 0) return;
    warnings_.push_back(fmt::format(
        "{}: the histograms of {} series are left out; query histogram_count, histogram_sum or "
        "histogram_quantile of them",
        input_.name(), histograms_));
  }

 private:
  struct Sample {
    std::string time;
    std::string value;
    const char* place = nullptr;
  };

  static constexpr std::size_t most_warnings = 10;

  void close(const Element& element) {
    const std::string_view path = element.path;
    if (path == "/data/result/*/values/*/*") {
      add_part(element);
    } else if (path == "/data/result/*/values/*") {
      if (std::exchange(parts_, 0) != 2) reject_sample(element);
      if (!selector_.empty()) write_samples();
    } else if (path == "/data/result/*/metric") {
      selector_ = selector_of(std::exchange(labels_, {}));
    } else if (path.starts_with("/data/result/*/metric/")) {
      labels_[std::string(element.name)] = element.text;
    } else if (path == "/data/result/*") {
      if (selector_.empty()) selector_ = selector_of({});
      write_samples();
      selector_.clear();
    } else if (path == "/data/result/*/histograms") {
      ++histograms_;
    } else if (path == "/data/resultType") {
      is_matrix_ = element.text == "matrix";
      if (is_matrix_) return;
      input_.reject(element.place, fmt::format("is a Prometheus result of type {}, which has no "
                                               "range of time; ask /api/v1/query_range",
                                               excerpt(element.text)));
    } else if (path == "/status") {
      status_ = element.text;
    } else if (path == "/error") {
      error_ = server_text(element.text);
    } else if (path == "/warnings/*" && warnings_.size() < most_warnings) {
      warnings_.push_back(
          fmt::format("{}: Prometheus warned: {}", input_.name(), server_text(element.text)));
    }
  }

  void add_part(const Element& element) {
    if (++parts_ > 2) reject_sample(element);
    if (parts_ == 1) {
      if (!std::isfinite(parse_number(element.text).value_or(NAN))) reject_sample(element);
      samples_.push_back({.time = std::string(element.text)});
    } else {
      samples_.back().value = element.text;
      samples_.back().place = element.place;
    }
  }

  void write_samples() {
    for (const Sample& sample : samples_) {
      lines_.add_text(sample.time);
      lines_.add_text(selector_);
      lines_.add_value(input_, {.text = sample.value, .place = sample.place});
      lines_.end_line();
    }
    samples_.clear();
  }

  [[noreturn]] void reject_sample(const Element& element) const {
    input_.reject(element.place, R"(a sample is not of the form [1700000000, "1.5"]; correct it)");
  }

  const Input& input_;
  ExportLines& lines_;
  std::vector<std::string>& warnings_;
  std::string status_;
  std::string error_;
  bool is_matrix_ = false;
  std::int64_t histograms_ = 0;
  std::map<std::string, std::string> labels_;
  std::string selector_;
  std::vector<Sample> samples_;  ///< They wait if the labels come after them.
  int parts_ = 0;                ///< Of the sample that is being read.
};

}  // namespace

Export convert_prometheus(const Context& context, const Input& input) {
  std::vector<std::string> warnings;
  Input csv = ExportLines::gather(context, input.name(), warnings, [&](ExportLines& lines) {
    PrometheusAnswer(input, lines, warnings).read(context);
  });
  return {.format = "Prometheus JSON",
          .csv = std::move(csv),
          .keys = {"series"},
          .values = {"value"},
          .warnings = std::move(warnings)};
}

}  // namespace gapless
