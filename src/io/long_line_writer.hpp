#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/long_csv.hpp"

namespace gapless {

/// Makes single lines of a long file, for any number of threads. A line's place is a `Cell` whose
/// column is its group.
class LongLineWriter {
 public:
  LongLineWriter(const LongLayout& layout, const Table& table, const FileFills& fills);

  /// Appends the file's own line `number`, whose values are `own`. `fields` is only room to work.
  void copy(std::string& text, std::int64_t number, std::string_view record, Cell place,
            std::span<const double> own, std::vector<std::string_view>& fields) const;
  /// Appends a line that the file lacks.
  void add(std::string& text, Cell place) const;
  /// The same, with a fill that is known already.
  void add(std::string& text, Cell place, double fill) const;

 private:
  static constexpr std::int64_t no_value = -1;

  /// `answer_of(value)` tells what to write for each of the line's values, and `keeps(value)`
  /// whether its field stays as it is.
  template <class Fields, class AnswerOf, class Keeps>
  void append(std::string& text, const Fields& fields, Cell place, bool keeps_row,
              const AnswerOf& answer_of, const Keeps& keeps) const;
  [[nodiscard]] Cell cell_of(Cell place, std::int64_t value) const {
    return {place.row, place.column * layout_.values_per_line() + value};
  }

  const LongLayout& layout_;
  const Table& table_;
  const FileFills& fills_;
  FillFormat format_;
  Dialect dialect_;
  std::vector<std::int64_t> value_of_field_;
  std::vector<std::vector<std::string>> fields_of_group_;  ///< Empty but for the keys.
  std::string known_end_;                                  ///< Of a line without holes.
};

}  // namespace gapless
