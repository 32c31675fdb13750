// Which storage format makes y = A x fastest, in float64 with 32-bit indices. See docs/advice.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

enum class SparseFormat { coo, csr, ell, hyb, dia };

struct AdviceOptions {
  bool measure = false;  ///< Also time each format. The advice itself never rests on a timing.
};

struct FormatTiming {
  double seconds = 0;             ///< Of one product among many in a row, in the fastest round.
  double conversion_seconds = 0;  ///< From CSR in the device's memory.
};

struct FormatCost {
  SparseFormat format = SparseFormat::csr;
  double bytes = 0;          ///< Padding can take this past 2^63.
  double expected_time = 0;  ///< As a multiple of CSR's.
  std::optional<FormatTiming> timing;
  std::string skipped;  ///< Why there is no timing, where one was asked for.
};

/// How the advice fared against the timings.
struct AdviceVerdict {
  SparseFormat fastest = SparseFormat::csr;
  double slowdown = 1;    ///< The advised format's time over that of the fastest.
  bool was_right = true;  ///< The two are within 5%, which timings cannot be trusted to resolve.
};

struct Advice {
  std::string device;  ///< That the advice is for, as `--device` spells it.
  SparseFormat format = SparseFormat::csr;
  std::string reason;               ///< In plain words.
  std::vector<FormatCost> formats;  ///< In the order of `SparseFormat`.
  std::int64_t hyb_width = 0;       ///< The entries of each row that HYB keeps in its ELL part.
  std::optional<AdviceVerdict> verdict;  ///< If the advised format was timed.
};

/// Left to choose its device, it advises for the CPU. Stored zeros are left out of every format,
/// and empty `values` mean a pattern.
Advice advise_format(const Context& context, const AdviceOptions& options,
                     const SparseMatrix& matrix);

namespace words {
/// Such as "CSR".
std::string_view name(SparseFormat format);
/// Such as "1.5 GiB".
std::string size(const FormatCost& cost);
/// Such as "12.30 µs".
std::string brief_time(double seconds);
/// Such as "right: DIA was the fastest". Empty without a verdict.
std::string verdict(const Advice& advice);
}  // namespace words

}  // namespace gapless
