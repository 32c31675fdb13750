#include "gapless/model.hpp"

#include "complete/model_parts.hpp"

namespace gapless {

std::int64_t Model::columns() const {
  return std::ssize(parts_->column_means);
}

const std::vector<std::string>& Model::column_labels() const {
  return parts_->column_labels;
}

}  // namespace gapless
