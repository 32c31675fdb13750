#include "core/require.hpp"
#include "io/table_source.hpp"
#include "scale/budget.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

void check_shape(const Table& table, const Matrix& filled) {
  require_option(row_count(filled) == row_count(table.values) &&
                     column_count(filled) == column_count(table.values),
                 "the filled matrix does not have the shape of the table");
}

}  // namespace

TableFile::TableFile(const Context& context, const std::string& path, const ReadOptions& options)
    : source_(std::make_unique<Source>(context, path, options, Allowance{host_budget(context)})) {}

TableFile::TableFile(Table table, const std::string& name)
    : source_(std::make_unique<Source>(std::move(table), name)) {}

TableFile::TableFile(std::unique_ptr<Source> source) : source_(std::move(source)) {}
TableFile::~TableFile() = default;
TableFile::TableFile(TableFile&&) noexcept = default;
TableFile& TableFile::operator=(TableFile&&) noexcept = default;

const Table& TableFile::table() const {
  const std::optional<Table>& turned = source_->turned;
  return turned ? *turned : source_->reading.table;
}

std::string TableFile::format() const {
  return source_->reading.description;
}

int TableFile::first_number() const {
  return source_->reading.naming.first_number;
}

const std::vector<std::string>& TableFile::warnings() const {
  return source_->reading.warnings;
}

void TableFile::write_filled(const Context& context, const Matrix& filled, const std::string& path,
                             Outputs& outputs) const {
  check_shape(table(), filled);
  const Matrix turned_back = source_->turned ? transposed(filled) : Matrix();
  const HeldBands fills(source_->reading.table.values, source_->turned ? turned_back : filled);
  source_->write_filled(context, fills, path, outputs);
}

void TableFile::write_cells(const Context& context, const Matrix& filled,
                            const std::optional<Intervals>& intervals, const std::string& path,
                            Outputs& outputs) const {
  check_shape(table(), filled);
  if (intervals) {
    check_shape(table(), intervals->lower);
    check_shape(table(), intervals->upper);
  }
  const Matrix& known = source_->reading.table.values;
  if (!source_->turned) {
    return source_->write_cells(context, HeldBands(known, filled, intervals), path, outputs);
  }
  const FilledBlock back = transposed(filled, intervals);
  source_->write_cells(context, HeldBands(known, back.values, back.intervals), path, outputs);
}

}  // namespace gapless
