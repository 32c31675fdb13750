// The values of a file as readings of counters.
#pragma once

#include <string_view>
#include <vector>

#include "gapless/counters.hpp"
#include "gapless/files.hpp"
#include "io/allowance.hpp"
#include "io/reading.hpp"

namespace gapless {

class CounterPolls {
 public:
  /// `reading` has its labels and its time axis. Throws if about `count` polls do not fit in
  /// memory.
  CounterPolls(const Input& input, const ReadOptions& options, const Allowance& allowance,
               const Reading& reading, std::int64_t columns, std::int64_t count);

  /// `value` may be a hole. `text` is its field, a view into the input, which has all its digits.
  void add(std::int64_t column, double time, double value, std::string_view text);
  /// Gives the table of `reading` the rates, in place of any cells that it has.
  void finish(const Context& context, Reading& reading);

 private:
  void reject_clashes(const Reading& reading, std::size_t column) const;

  const Input& input_;
  const ReadOptions& options_;
  std::vector<Counter> counters_;
  std::vector<std::vector<const char*>> places_;
  std::int64_t rounded_readings_ = 0;
  std::string_view rounded_;  ///< One of them, if there are enough for a warning.
};

/// Warns of series that rise as counters do, in a table that was read without `--counter`.
void hint_at_counters(const std::string& name, Reading& reading);

}  // namespace gapless
