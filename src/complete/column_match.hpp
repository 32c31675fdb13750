#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "complete/model_parts.hpp"

namespace gapless {

/// For each of `labels`, its place among the `known` ones or `Cell::unseen`.
std::vector<std::int64_t> match_labels(const std::vector<std::string>& known,
                                       const std::vector<std::string>& labels);

/// For each column of `table`, the model's column or `Cell::unseen`. Throws if none matches.
std::vector<std::int64_t> match_columns(const std::vector<std::string>& labels, std::size_t columns,
                                        const Table& table);

inline std::vector<std::int64_t> match_columns(const Model::Parts& model, const Table& table) {
  return match_columns(model.column_labels, model.column_means.size(), table);
}

/// The model's `values`, in the order of the table's columns.
template <class T>
std::vector<T> in_table_order(const std::vector<T>& values, const std::vector<std::int64_t>& match,
                              const T& absent) {
  std::vector<T> ordered;
  ordered.reserve(match.size());
  for (const std::int64_t column : match) {
    ordered.push_back(column == Cell::unseen ? absent : values[column]);
  }
  return ordered;
}

}  // namespace gapless
