#include "mapping_io/rule_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "gapless/error.hpp"
#include "gapless/words.hpp"
#include "io/column_names.hpp"
#include "io/named_csv.hpp"
#include "mapping/check_rules.hpp"
#include "mapping/levels.hpp"

namespace gapless {
namespace {

/// In the order of `Operator`.
constexpr std::array<std::string_view, 5> operator_names = {"sum", "min", "max", "mean", "count"};

/// Lines that have something in common. The first few are named.
class Mentions {
 public:
  void add(const char* place, std::string_view id = {}) {
    if (++count_ <= most) first_.emplace_back(place, id);
  }
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Such as `rules.csv, line 3 ("a"), line 9 ("b")`.
  [[nodiscard]] std::string spell(const Input& input) const {
    std::string text = input.name();
    for (const auto& [place, id] : first_) {
      text += fmt::format(", line {}{}", input.line_of(place),
                          id.empty() ? "" : " (" + excerpt(id) + ")");
    }
    return count_ > most ? text + " and " + words::grouped(count_ - most) + " more" : text;
  }

 private:
  static constexpr std::int64_t most = 8;
  std::vector<std::pair<const char*, std::string>> first_;
  std::int64_t count_ = 0;
};

class RuleReader {
 public:
  RuleReader(const Context& context, const MapOptions& options, const Input& input,
             const LabelIndex& sources)
      : options_(options),
        sources_(sources),
        file_(context, input,
              {.encoding = options.csv.encoding, .decimal_mark = options.csv.decimal_mark},
              "source,target[,weight][,op]"),
        source_(file_.require(file_.find(names_source), "source")),
        target_(file_.require(file_.find(names_target), "target")),
        weight_(file_.find({"weight", "coefficient"})),
        op_(file_.find({"op", "operator"})) {}

  NamedRules read(const Context& context) {
    read_.sources = sources_.size() + 1;
    file_.csv().add_warnings(read_.warnings);
    warn_of_other_columns();
    file_.for_each_line(context, [&](const NamedCsv::Line& line) { add(line); });
    if (read_.targets.size() == 0) file_.input().reject("has no rule with a target; add one");
    resolve_sources();
    if (const auto rule = find_negative_share(read_.rules())) {
      file_.input().reject(places_[*rule],
                           "a mean cannot take a negative weight; correct it, or use sum");
    }
    warn(incomplete_, "a rule without a source or without a target carries nothing");
    warn(minus_ones_,
         "-1 is taken as an id; for a rule that carries nothing, leave the target empty");
    count_levels();
    return std::move(read_);
  }

 private:
  void warn(const Mentions& lines, std::string_view text) {
    if (lines.count() > 0)
      read_.warnings.push_back(fmt::format("{}: {}", lines.spell(file_.input()), text));
  }

  void warn_of_other_columns() {
    std::vector<std::string> others;
    for (std::size_t column = 0; column < file_.names().size(); ++column) {
      const bool is_used =
          column == source_ || column == target_ || column == weight_ || column == op_;
      if (!is_used && !file_.names()[column].empty()) others.push_back(file_.names()[column]);
    }
    if (others.empty()) return;
    read_.warnings.push_back(
        fmt::format("{}: only source, target, weight and op are read, and not {}",
                    file_.input().name(), excerpts(others)));
  }

  void add(const NamedCsv::Line& line) {
    const bool has_source = !line.field(source_).empty();
    const bool has_target = !line.field(target_).empty();
    if (!has_source || !has_target) incomplete_.add(line.place());
    const std::int32_t target = has_target ? add_target(line) : no_target;
    if (!has_source) return;
    const std::string_view id = line.id(source_);
    const auto source = sources_.find(id);
    // Until all targets are known, any other id stands as the complement of its number.
    read_.from.push_back(source ? *source : ~others_.add(id));
    read_.to.push_back(target);
    places_.push_back(line.place());
    if (!weight_) return;
    const double weight = line.field(*weight_).empty() ? 1 : line.number(*weight_);
    if (options_.precision == MapPrecision::int64 && !is_integer_weight(weight)) {
      line.reject("--precision int64 needs whole weights of at most 32 bits; use float64");
    }
    read_.weights.push_back(weight);
  }

  std::int32_t add_target(const NamedCsv::Line& line) {
    const std::string_view id = line.id(target_);
    if (id == "-1") minus_ones_.add(line.place());
    const std::int32_t target = read_.targets.add(id);
    read_.operators.resize(read_.targets.size(), options_.op);
    named_at_.resize(read_.targets.size());
    if (!op_ || line.field(*op_).empty()) return target;

    const std::string name = lower_case(line.field(*op_));
    const auto* found = std::ranges::find(operator_names, name);
    if (found == operator_names.end()) {
      line.reject(fmt::format("{} is no operator; use sum, min, max, mean or count",
                              excerpt(line.field(*op_))));
    }
    const auto op = static_cast<Operator>(found - operator_names.begin());
    if (named_at_[target] == nullptr) {
      named_at_[target] = line.place();
      read_.operators[target] = op;
    } else if (op != read_.operators[target]) {
      line.reject(fmt::format(
          "the target {} has the operator {} here, and {} on line {}; give it one", excerpt(id),
          name, words::name(read_.operators[target]), file_.input().line_of(named_at_[target])));
    }
    return target;
  }

  void resolve_sources() {
    std::vector<bool> is_also_target(sources_.size());
    for (const std::string& id : read_.targets.labels()) {
      if (const auto source = sources_.find(id)) is_also_target[*source] = true;
    }
    Mentions unknown;
    Mentions ambiguous;
    for (std::size_t rule = 0; rule < read_.from.size(); ++rule) {
      std::int32_t& from = read_.from[rule];
      if (from >= 0) {
        if (is_also_target[from]) ambiguous.add(places_[rule], sources_.labels()[from]);
        continue;
      }
      const std::string& id = others_.labels()[~from];
      const auto target = read_.targets.find(id);
      if (!target) unknown.add(places_[rule], id);
      from = target ? read_.sources + *target : sources_.size();
    }
    if (unknown.count() > 0 && !options_.allows_unknown) {
      throw Error(ErrorKind::bad_input,
                  unknown.spell(file_.input()) +
                      ": the source is in no file of values, and is no target; correct it, or pass "
                      "--allow-unknown to take it as a hole");
    }
    read_.unknown_rules = unknown.count();
    warn(unknown, "the source is unknown, and is taken as a hole");
    warn(ambiguous, "the source has a value and is also a target; its given value is used");
  }

  void count_levels() {
    const Rules rules = read_.rules();
    const Levels levels = find_levels(rules);
    if (levels.cycle.empty()) {
      read_.levels = std::ranges::max(levels.of_target) + 1;
      return;
    }
    Mentions lines;
    for (const std::int64_t rule : levels.cycle) lines.add(places_[rule]);
    const auto name = [&](std::int32_t target) { return excerpt(read_.targets.labels()[target]); };
    throw Error(
        ErrorKind::bad_input,
        fmt::format("{}: the targets {} feed each other in a cycle; remove one of its rules",
                    lines.spell(file_.input()), spell_cycle(rules, levels.cycle, name)));
  }

  const MapOptions& options_;
  const LabelIndex& sources_;
  NamedCsv file_;
  std::size_t source_;
  std::size_t target_;
  std::optional<std::size_t> weight_;
  std::optional<std::size_t> op_;
  NamedRules read_;
  LabelIndex others_;
  std::vector<const char*> places_;    ///< Of each rule.
  std::vector<const char*> named_at_;  ///< Where each target's operator is first named.
  Mentions incomplete_;
  Mentions minus_ones_;
};

}  // namespace

NamedRules read_rules(const Context& context, const MapOptions& options, const std::string& path,
                      const LabelIndex& sources) {
  return RuleReader(context, options, Input(context, path), sources).read(context);
}

std::string_view words::name(Operator op) {
  return operator_names.at(static_cast<std::size_t>(op));
}

}  // namespace gapless
