#pragma once

#include <string>
#include <vector>

#include "gapless/mapping_files.hpp"
#include "table/label_index.hpp"

namespace gapless {

/// Rules whose ids have become positions. After the files' sources comes one more, a hole, which
/// stands for all unknown ones.
struct NamedRules {
  std::int32_t sources = 0;
  LabelIndex targets;
  std::vector<std::int32_t> to;
  std::vector<std::int32_t> from;
  std::vector<double> weights;
  std::vector<Operator> operators;
  std::int64_t levels = 0;
  std::int64_t unknown_rules = 0;
  std::vector<std::string> warnings;

  [[nodiscard]] Rules rules() const {
    return {sources, targets.size(), to, from, weights, operators};
  }
};

NamedRules read_rules(const Context& context, const MapOptions& options, const std::string& path,
                      const LabelIndex& sources);

}  // namespace gapless
