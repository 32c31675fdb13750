#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gapless/context.hpp"

namespace gapless {

class Outputs;

/// What `fill` learned about a table's columns, for `predict`. It never changes, is cheap to copy
/// and belongs to no device.
class Model {
 public:
  // `Parts` are for the library's own use.
  struct Parts;
  explicit Model(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  [[nodiscard]] std::int64_t columns() const;
  /// Empty if the columns were only numbered.
  [[nodiscard]] const std::vector<std::string>& column_labels() const;

  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

void save_model(const Model& model, const std::string& path, Outputs& outputs);
Model load_model(const Context& context, const std::string& path);

}  // namespace gapless
