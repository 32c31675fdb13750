#include <fmt/core.h>

#include <utility>

#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/matrix_market.hpp"
#include "io/value_parser.hpp"
#include "table/observations.hpp"

namespace gapless {
namespace {

class MarketReader {
 public:
  MarketReader(const Input& input, const ReadOptions& options)
      : input_(input),
        file_(input),
        header_(file_.header()),
        parser_(options.missing),
        layout_{input, header_.is_array, header_.comments} {
    if (header_.field == MarketField::complex) {
      input.reject(header_.banner.data(), "holds complex numbers; save the two parts separately");
    }
    if (header_.rows == 0 || header_.columns == 0) {
      input.reject(header_.size_line.data(), "a table needs at least one row and one column");
    }
  }

  Reading read(const Context& context, Duplicates duplicates, const Allowance& allowance) && {
    const std::vector<MarketPiece> pieces = file_.pieces(context, true);
    const std::int64_t expected =
        header_.entries * (header_.symmetry == MarketSymmetry::general ? 1 : 2);
    constexpr std::int64_t text_bytes = sizeof(std::string_view);
    const bool is_held = allowance.holds(input_, (EntryList::held_bytes + text_bytes) * expected);
    layout_.entries = EntryList(is_held, expected);
    layout_.text = SpooledArray<std::string_view>(is_held);
    if (is_held) layout_.text.held().reserve(expected);
    read_entries(context, pieces);

    Reading reading{.layout_bytes = input_.held_bytes() + (is_held ? text_bytes * expected : 0),
                    .format = FileFormat::matrix_market,
                    .description = "Matrix Market",
                    .naming = {.first_number = 1}};
    if (header_.field == MarketField::pattern) {
      reading.warnings.push_back(
          fmt::format("{}: is a pattern without values; each entry is read as 1", input_.name()));
    }
    const auto reject = [&](std::int64_t earlier, std::int64_t later, Cell cell) {
      const auto place_of = [&](std::int64_t entry) {
        return layout_.text.read(entry, 1)[0].data();
      };
      reject_clash(input_, place_of(earlier), place_of(later),
                   fmt::format("entry ({}, {})", cell.row + 1, cell.column + 1));
    };
    layout_.entries.gather(context, input_, allowance,
                           {header_.rows, header_.columns, header_.is_array, duplicates, reject},
                           reading);
    reading.rewrite = std::bind_front(rewrite_matrix_market, std::move(layout_));
    return reading;
  }

 private:
  void read_entries(const Context& context, const std::vector<MarketPiece>& pieces) {
    for (std::size_t at = 0; at < pieces.size(); ++at) {
      report_progress(context, "reading", static_cast<double>(at) / std::ssize(pieces));
      file_.for_each_entry(pieces[at], [&](const MarketEntry& entry) { add_entry(entry); });
      input_.let_go(pieces[at].text);
    }
    if (header_.is_array && header_.symmetry == MarketSymmetry::skew) {
      for (std::int64_t row = 0; row < header_.rows; ++row) add({row, row}, 0, {});
    }
    flush();
  }

  void add_entry(const MarketEntry& entry) {
    const auto& [line, cell, text] = entry;
    const auto value = header_.field == MarketField::pattern ? 1 : parser_.parse(text);
    if (!value) {
      file_.expect_fields(line);
      reject_value(input_, text, "this entry");
    }
    add(cell, *value, text);
    if (header_.symmetry != MarketSymmetry::general && cell.row != cell.column) {
      add({cell.column, cell.row}, header_.symmetry == MarketSymmetry::skew ? -*value : *value,
          text);
    }
  }

  void add(Cell cell, double value, std::string_view text) {
    list_.row.push_back(static_cast<std::int32_t>(cell.row));
    list_.column.push_back(static_cast<std::int32_t>(cell.column));
    list_.value.push_back(value);
    texts_.push_back(text);
    if (std::ssize(texts_) == lines_per_piece) flush();
  }

  void flush() {
    layout_.entries.append(std::exchange(list_, {}));
    layout_.text.append(texts_);
    texts_.clear();
  }

  const Input& input_;
  MarketFile file_;
  const MarketHeader& header_;
  ValueParser parser_;
  Observations list_;  ///< The latest entries.
  std::vector<std::string_view> texts_;
  MarketLayout layout_;
};

}  // namespace

Reading read_matrix_market(const Context& context, const Input& input, const ReadOptions& options,
                           const Allowance& allowance) {
  return MarketReader(input, options).read(context, options.duplicates, allowance);
}

}  // namespace gapless
