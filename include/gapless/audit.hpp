// What a curious server learns from a masked table, with no key: it fits each column by the public
// vectors, and keeps what is left.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gapless/masking.hpp"
#include "gapless/report.hpp"

namespace gapless {

/// Of one column's known cells. Correlations are Pearson's, with the true values.
struct Exposure {
  std::int64_t column = 0;
  double correlation = 0;         ///< Of what the server recovers.
  double upload_correlation = 0;  ///< Of the masked values as they are.
  double weight_error = 0;        ///< Relative, of the server's guess at the column's own weight.
  double value_error = 0;         ///< Relative, of the recovered values, but for the key's scale.
};

/// Some cells of a column. Each kind of value is a standard score, so that their shapes compare.
struct ExposedCells {
  struct Point {
    std::int64_t row = 0;
    double truth = 0;
    double uploaded = 0;
    double recovered = 0;
  };

  Exposure exposure;
  std::vector<Point> points;  ///< In time, or else by rising true value.
};

struct Audit {
  /// The most exposed first. Constant columns, and those with too few cells, are left out.
  std::vector<Exposure> columns;
  Exposure median;  ///< Of each figure on its own.
  // The tenth and the ninetieth percentile.
  double low_correlation = 0;
  double high_correlation = 0;
  std::vector<ExposedCells> examples;  ///< From the most exposed column to the least.
  std::string verdict;

  std::int64_t known = 0;
  int vector_count = 0;
  std::string device;
  std::vector<std::string> warnings;
};

/// Masks with a throw-away key if the key file is absent, and makes no file.
Audit audit(const Context& context, const MaskOptions& options, const Table& table);

/// Of `options` it uses the title, the warnings and the first number.
void write_report(const ReportOptions& options, const Table& table, const Audit& audit,
                  const std::string& path, Outputs& outputs);

}  // namespace gapless
