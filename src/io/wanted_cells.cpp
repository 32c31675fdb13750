#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gapless/error.hpp"
#include "io/batches.hpp"
#include "io/csv_file.hpp"
#include "io/long_csv.hpp"
#include "io/table_source.hpp"
#include "io/time_fields.hpp"
#include "io/write_table.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

using Names = std::vector<std::string>;

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, is_digit);
}

bool is_title(const std::string& name) {
  return !parse_number(name) && !has_digit(name);
}

/// Finds the rows or the columns of a table by label, or by number if they have no labels.
class AxisFinder {
 public:
  static constexpr std::int64_t ambiguous = -2;

  AxisFinder(const std::vector<std::string>& labels, std::int64_t count, int first_number)
      : count_(count), first_number_(first_number) {
    for (std::int64_t place = 0; place < std::ssize(labels); ++place) {
      has_words_ = has_words_ || !has_digit(labels[place]);
      const std::int32_t number = index_.add(labels[place]);
      if (number == std::ssize(places_)) {
        places_.push_back(place);
      } else {
        places_[number] = ambiguous;
      }
    }
  }

  [[nodiscard]] std::int64_t find(std::string_view label) const {
    if (!places_.empty()) {
      const auto number = index_.find(label);
      return number ? places_[*number] : Cell::unseen;
    }
    const std::int64_t number = parse_integer(label).value_or(-1);
    const bool exists = number >= first_number_ && number - first_number_ < count_;
    return exists ? number - first_number_ : Cell::unseen;
  }

  /// Whether a label that the table lacks is at least of the kind that it has.
  [[nodiscard]] bool could_be(std::string_view label) const {
    return !label.empty() && (has_words_ || has_digit(label));
  }

 private:
  LabelIndex index_;
  std::vector<std::int64_t> places_;
  std::int64_t count_;
  int first_number_;
  bool has_words_ = false;
};

/// Turns the lines of a list into cells of a table.
class CellFinder {
 public:
  CellFinder(const CsvFile& list, const Reading& reading)
      : list_(list),
        reading_(reading),
        rows_(reading.table.row_labels, row_count(reading.table.values),
              reading.naming.first_number),
        columns_(reading.table.column_labels, column_count(reading.table.values),
                 reading.naming.first_number) {
    const std::vector<std::size_t> fields = named_fields(list.names());
    const bool is_named = !fields.empty();
    if (is_named) {
      row_field_ = fields.front();
      key_fields_.assign(fields.begin() + 1, fields.end());
    } else {
      if (list.width() < 2) {
        list.input().reject("needs two columns, for the row and the column of each wanted cell");
      }
      auto first = split_record(list.first_record(), list.dialect().delimiter);
      first.resize(list.width());
      has_header_ =
          is_unseen(find(first)) && (is_title(list.names()[0]) || is_title(list.names()[1]));
    }
    if (is_named && reading.naming.time)
      clock_field_ = time_fields_at(list, row_field_).time_of_day;
    if (has_header_) check_header();
  }

  [[nodiscard]] bool has_header() const { return has_header_; }

  [[nodiscard]] Cell find(const std::vector<std::string_view>& fields) const {
    const std::string date = field_text(fields[row_field_]);
    const std::string row =
        TimeLabel(date, clock_field_ ? bare(fields[*clock_field_]) : "").joined();
    const std::string column = series_label(list_.names(), fields, key_fields_);
    const Cell cell{find_row(row), columns_.find(column)};
    if (cell.row == AxisFinder::ambiguous && reading_.naming.time) {
      list_.input().reject(
          fields.front().data(),
          excerpt(row) + " comes twice, as summer time ends; add its offset, such as -04:00");
    }
    if (cell.row == AxisFinder::ambiguous || cell.column == AxisFinder::ambiguous) {
      list_.input().reject(fields.front().data(),
                           fmt::format("the table uses the label {} twice; make its labels unique",
                                       excerpt(cell.row == AxisFinder::ambiguous ? row : column)));
    }
    return cell;
  }

 private:
  static bool is_unseen(const Cell& cell) {
    return cell.row == Cell::unseen && cell.column == Cell::unseen;
  }

  /// The places in `header` of the row's label and then the column's; none if it lacks one.
  [[nodiscard]] std::vector<std::size_t> named_fields(const Names& header) const {
    const CellNaming& naming = reading_.naming;
    Names own = naming.keys;
    own.insert(own.begin(), naming.row);
    for (const Names& names : {own, Names{"row", "column"}, Names{naming.row, "column"}}) {
      std::vector<std::size_t> fields;
      for (const std::string& name : names) {
        const auto found = std::ranges::find(header, lower_case(name),
                                             [](const auto& each) { return lower_case(each); });
        if (!name.empty() && found != header.end()) fields.push_back(found - header.begin());
      }
      if (fields.size() == names.size() && fields.size() > 1) return fields;
    }
    return {};
  }

  /// A second header would otherwise pass for a cell that the table lacks.
  void check_header() const {
    if (list_.sample(0).empty()) return;
    Names second;
    std::vector<std::string_view> fields;
    for (std::size_t field = 0; field < list_.width(); ++field) {
      second.emplace_back(fields.emplace_back(list_.sample(field).front()));
    }
    const std::string& row = second[row_field_];
    const std::string& column = second[key_fields_.front()];
    const bool is_like_header =
        !named_fields(second).empty() || (!rows_.could_be(row) && !columns_.could_be(column));
    if (is_like_header && is_unseen(find(fields))) {
      list_.input().reject(fields.front().data(),
                           "looks like a second header; keep one line of names, with no title");
    }
  }

  /// A time may be spelled otherwise than in the table.
  [[nodiscard]] std::int64_t find_row(std::string_view label) const {
    const std::int64_t row = rows_.find(label);
    const auto& axis = reading_.table.time;
    const auto& notation = reading_.naming.time;
    if (row != Cell::unseen || !axis || !notation) return row;
    const auto time = notation->parse_any(label);
    if (!time) return row;
    const double tolerance = reading_.naming.time_tolerance;
    const auto found = std::ranges::upper_bound(axis->times, *time + tolerance);
    const bool is_near = found != axis->times.begin() && found[-1] >= *time - tolerance;
    return is_near ? found - 1 - axis->times.begin() : row;
  }

  const CsvFile& list_;
  const Reading& reading_;
  AxisFinder rows_;
  AxisFinder columns_;
  std::size_t row_field_ = 0;
  std::optional<std::size_t> clock_field_;
  std::vector<std::size_t> key_fields_ = {1};
  bool has_header_ = true;
};

FillFormat format_for(const TableFile& file) {
  const auto& store = file.source().reading.store;
  return store ? format_of(*store) : FillFormat(file.table().values);
}

}  // namespace

struct WantedCells::Source {
  std::vector<std::string> input_paths;
  CsvFile list;
  FillFormat format;
  Dialect dialect;  ///< Of the answers.
  bool has_header = true;
  std::vector<CsvChunk> chunks;
  std::vector<Cell> cells;
};

WantedCells::WantedCells(const Context& context, const std::string& path, const TableFile& file)
    : source_(std::make_unique<Source>(
          Source{{path, file.source().path},
                 CsvFile(context, Input(context, path),
                         {.encoding = file.source().encoding, .decimal_mark = '.'},
                         CsvFile::Footer::refused),
                 format_for(file)})) {
  Source& source = *source_;
  source.list.skip_empty_rows();
  source.dialect = source.list.dialect();
  // A list has no numbers to show a decimal mark, but a table with its delimiter was saved alike.
  const std::optional<Dialect>& of_table = file.source().reading.dialect;
  const bool is_alike = of_table && of_table->delimiter == source.dialect.delimiter;
  source.dialect.decimal_mark = is_alike ? of_table->decimal_mark : std::nullopt;
  const CellFinder finder(source.list, file.source().reading);
  source.has_header = finder.has_header();
  source.chunks = source.list.chunks(source.has_header);
  source.cells.resize(source.chunks.back().first_record + source.chunks.back().records);
  read_pieces(context, std::ssize(source.chunks), [&](std::int64_t chunk) {
    std::vector<std::string_view> fields;
    source.list.for_each_record(source.chunks[chunk], [&](std::int64_t at, std::string_view line) {
      source.list.split(line, fields);
      const Cell cell = finder.find(fields);
      source.cells[at] = file.source().turned ? Cell{cell.column, cell.row} : cell;
    });
  });
}

WantedCells::~WantedCells() = default;
WantedCells::WantedCells(WantedCells&&) noexcept = default;
WantedCells& WantedCells::operator=(WantedCells&&) noexcept = default;

std::span<const Cell> WantedCells::cells() const {
  return source_->cells;
}

void WantedCells::write_answers(std::span<const Answer> answers, bool with_bounds,
                                const std::string& path, Outputs& outputs) const {
  const Source& source = *source_;
  if (answers.size() != source.cells.size()) {
    throw Error(ErrorKind::bad_option, "there must be one answer for each wanted cell");
  }
  check_answers_path(path);
  for (const std::string& input : source.input_paths) protect_input(input, path);
  Output& output = open_output(outputs, path);
  const Dialect& dialect = source.dialect;
  follow_dialect(output, path, source.list.input().name(), dialect);
  if (source.has_header) {
    output.write(with_bounds ? source.list.header_with({"value", "lower", "upper", "status"})
                             : source.list.header_with({"value", "status"}));
  } else {
    output.write(source.list.preamble());
  }
  std::string text;
  for (const CsvChunk& chunk : source.chunks) {
    text.clear();
    source.list.for_each_record(chunk, [&](std::int64_t at, std::string_view line) {
      text.append(line) += dialect.delimiter;
      append_answer(text, answers[at], with_bounds, source.format, dialect);
      text += dialect.line_end;
    });
    output.write(text);
  }
}

}  // namespace gapless
