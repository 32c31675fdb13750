#include "core/require.hpp"
#include "gapless/separate_table.hpp"
#include "io/output.hpp"
#include "io/table_source.hpp"
#include "io/write_table.hpp"
#include "table/reshape.hpp"

namespace gapless {

void write_part(const Context& context, const TableFile& file, const Matrix& part,
                const std::string& path, Outputs& outputs) {
  const TableFile::Source& source = file.source();
  protect_input(source.path, path);
  require_option(row_count(part) == row_count(file.table().values) &&
                     column_count(part) == column_count(file.table().values),
                 "the part does not have the shape of the table");
  const Matrix turned_back = source.turned ? transposed(part) : Matrix();
  const Matrix& values = source.turned ? turned_back : part;
  const Table& read = source.reading.table;
  Table labels{hollow(values), read.row_labels, read.column_labels};
  if (!read.row_labels.empty()) labels.time = read.time;
  write_table(context, labels, HeldBands(values, values), file.first_number(), path, outputs,
              {source.path, source.reading.dialect.value_or(Dialect())});
}

}  // namespace gapless
