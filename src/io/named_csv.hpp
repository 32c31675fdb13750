// CSV whose header names its columns, such as a list of links or of rules, read line by line.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv_fields.hpp"
#include "io/csv_file.hpp"

namespace gapless {

class NamedCsv {
 public:
  using Names = std::initializer_list<std::string_view>;

  /// One record. Its views last until the next one is read.
  class Line {
   public:
    explicit Line(const NamedCsv& file) : file_(file), scratch_(file.names().size()) {}

    /// The field as it stands in the input, without padding and outer quotes.
    [[nodiscard]] std::string_view field(std::size_t column) const { return bare(fields_[column]); }
    /// An id, without the guard of `append_id`. An empty one is rejected.
    [[nodiscard]] std::string_view id(std::size_t column) const;
    /// NaN for a hole, such as an empty field. Other text is rejected.
    [[nodiscard]] double number_or_hole(std::size_t column) const;
    [[nodiscard]] double number(std::size_t column) const;

    /// For `Input::line_of` and the like.
    [[nodiscard]] const char* place() const { return fields_.front().data(); }
    [[noreturn]] void reject(std::string_view cause) const { file_.input().reject(place(), cause); }

   private:
    friend class NamedCsv;

    const NamedCsv& file_;
    std::vector<std::string_view> fields_;
    mutable std::vector<std::string> scratch_;
  };
  using Visit = std::function<void(const Line&)>;

  /// `header`, such as "source,target,cost[,capacity]", is shown to users whose file lacks a
  /// column.
  NamedCsv(const Context& context, const Input& input, const CsvOptions& options,
           std::string header);

  [[nodiscard]] const CsvFile& csv() const { return csv_; }
  [[nodiscard]] const Input& input() const { return csv_.input(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return csv_.names(); }
  [[nodiscard]] const ValueParser& parser() const { return parser_; }

  /// The column with the earliest of `names`, which are spelled as `plain_name` gives them.
  [[nodiscard]] std::optional<std::size_t> find(Names names) const;
  /// The first column whose name passes `test`, such as `names_source`.
  [[nodiscard]] std::optional<std::size_t> find(bool (*test)(std::string_view)) const;
  /// The column that the user named with `option`.
  [[nodiscard]] std::size_t named(const std::string& name, std::string_view option) const;
  /// Rejects the file unless `column` was found. `option` is one that could name it.
  [[nodiscard]] std::size_t require(std::optional<std::size_t> column, std::string_view role,
                                    std::string_view option = {}) const;

  /// All lines under the header in order, with progress.
  void for_each_line(const Context& context, const Visit& visit) const;
  /// Those of one of `csv().chunks(true)`. Threads may read different chunks at once.
  void for_each_line(const CsvChunk& chunk, const Visit& visit) const;

 private:
  CsvFile csv_;
  std::string header_;
  ValueParser parser_;
};

}  // namespace gapless
