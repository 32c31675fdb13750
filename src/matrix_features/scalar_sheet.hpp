#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/chosen_features.hpp"
#include "gapless/matrix_features.hpp"
#include "matrix_features/list_summary.hpp"

namespace gapless {

/// The features that `options` ask for, by name. Throws if a name or an option is wrong.
ChosenFeatures chosen_features(const MatrixFeatureOptions& options);

/// The chosen scalars, in their order. Each is 0 until it is set.
class ScalarSheet {
 public:
  explicit ScalarSheet(const ChosenFeatures& chosen);

  /// Whether any has a name that starts so.
  [[nodiscard]] bool wants(std::string_view prefix) const;

  /// These do nothing for scalars that were not chosen.
  void set(std::string_view name, double value);
  void set_list(const std::string& list, const ListSummary& summary);
  void set_rates(const std::string& model, std::int64_t loads, std::int64_t nonzeros);

  [[nodiscard]] const std::vector<Feature>& scalars() const { return scalars_; }

 private:
  std::vector<Feature> scalars_;
};

}  // namespace gapless
