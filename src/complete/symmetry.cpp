#include "complete/symmetry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gapless {
namespace {

double known_at(const KnownCells& known, const Cell& cell) {
  double found = hole<>;
  known.for_row(cell.row, cell.column, cell.column + 1,
                [&](std::int64_t /*column*/, double value) { found = value; });
  return found;
}

/// With a share of a half, the result is the same to the last bit from either side.
double mixed(double own, double image, double share) {
  if (share == 0 || std::isnan(image)) return own;
  return std::isnan(own) ? image : (1 - share) * own + share * image;
}

class SymmetricEstimator final : public Estimator {
 public:
  SymmetricEstimator(std::unique_ptr<Estimator> method, const Job& job, const KnownCells& known,
                     const Symmetry& symmetry)
      : method_(std::move(method)),
        bounds_(job.limits.bounds),
        known_(known),
        symmetry_(symmetry) {}

  [[nodiscard]] std::vector<double> estimate(std::span<const Cell> holes) const override {
    return MirrorImages(known_, *method_, holes).estimates(symmetry_, bounds_);
  }
  void fill_holes(DenseMatrix<float>& cells) const override { fill_in_pairs(cells); }
  void fill_holes(DenseMatrix<double>& cells) const override { fill_in_pairs(cells); }

 private:
  template <class T>
  void fill_in_pairs(DenseMatrix<T>& cells) const {
    std::vector<bool> is_hole(cells.values.size());
    std::transform(cells.values.begin(), cells.values.end(), is_hole.begin(),
                   [](T value) { return std::isnan(value); });
    method_->fill_holes(cells);
    const std::int64_t size = cells.rows;
    const auto settle = [&](std::int64_t from, std::int64_t to, double image) {
      if (!is_hole[from * size + to]) return;
      const double share =
          is_hole[to * size + from] ? symmetry_.estimate_share : symmetry_.known_share;
      cells(from, to) = static_cast<T>(bounds_.clamp(mixed(cells(from, to), image, share)));
    };
    for (std::int64_t first = 0; first < size; ++first) {
      if (symmetry_.has_diagonal() && is_hole[first * size + first]) {
        cells(first, first) = static_cast<T>(bounds_.clamp(symmetry_.diagonal));
      }
      for (std::int64_t second = 0; second < first; ++second) {
        const double below = cells(first, second);
        settle(first, second, cells(second, first));
        settle(second, first, below);
      }
    }
  }

  std::unique_ptr<Estimator> method_;
  Bounds bounds_;
  KnownCells known_;
  Symmetry symmetry_;
};

}  // namespace

bool may_be_mirrored(const Table& table) {
  if (table.time || row_count(table.values) != column_count(table.values)) return false;
  return table.row_labels.empty() || table.column_labels.empty() ||
         table.row_labels == table.column_labels;
}

double constant_diagonal(const Table& table) {
  if (!may_be_mirrored(table)) return hole<>;
  Moments diagonal;
  for (std::int64_t line = 0; line < row_count(table.values); ++line) {
    const double value = value_at(table.values, line, line);
    if (!std::isnan(value)) diagonal.add(value);
  }
  // Fewer could be equal by chance.
  constexpr std::int64_t convincing = 16;
  return diagonal.count() >= convincing && diagonal.is_constant() ? diagonal.min() : hole<>;
}

MirrorImages::MirrorImages(const KnownCells& known, const Estimator& method,
                           std::span<const Cell> cells)
    : cells_(cells), own_(method.estimate(cells)) {
  std::vector<Cell> images;
  for (const Cell& cell : cells) {
    images.push_back({cell.column, cell.row});
    known_images_.push_back(known_at(known, images.back()));
  }
  images_ = method.estimate(images);
}

std::vector<double> MirrorImages::estimates(const Symmetry& symmetry, const Bounds& bounds) const {
  std::vector<double> found(cells_.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    double value = std::isnan(known_images_[index])
                       ? mixed(own_[index], images_[index], symmetry.estimate_share)
                       : mixed(own_[index], known_images_[index], symmetry.known_share);
    if (symmetry.has_diagonal() && cells_[index].row == cells_[index].column) {
      value = symmetry.diagonal;
    }
    found[index] = bounds.clamp(value);
  }
  return found;
}

std::unique_ptr<Estimator> with_symmetry(std::unique_ptr<Estimator> method, const Job& job,
                                         const KnownCells& known, const Symmetry& symmetry) {
  if (!symmetry.is_used()) return method;
  return std::make_unique<SymmetricEstimator>(std::move(method), job, known, symmetry);
}

}  // namespace gapless
