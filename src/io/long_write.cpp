// The order of the lines when a long file is written again.
#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "io/batches.hpp"
#include "io/long_line_writer.hpp"
#include "table/cell_order.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

class LongWriter {
 public:
  LongWriter(const LongLayout& layout, const Table& table, const FileFills& fills)
      : layout_(layout),
        fills_(fills),
        lines_(layout, table, fills),
        groups_(std::ssize(layout.record_of_group)) {}

  /// Every time and group gets a line. A missing one goes where the file's own order would have it.
  void write_series(const Context& context, Output& output) const {
    const std::int64_t places = fills_.rows() * groups_;
    const std::vector<CsvChunk>& chunks = layout_.chunks;
    CellOrder order(fills_.rows(), groups_);
    std::vector<bool> is_listed(places);
    for (const CsvChunk& chunk : chunks) {
      const Observations list = places_in(chunk);
      order.follow(list.row, list.column);
      for (std::int64_t at = 0; at < chunk.records; ++at) {
        is_listed[list.row[at] * groups_ + list.column[at]] = true;
      }
      check_stop(context);
    }
    const auto position_of = [&](Cell place) -> std::int64_t {
      return order.is_followed() ? order.position(place.row, place.column) : -1;
    };
    const auto add_lines = [&](std::int64_t begin, std::int64_t end, std::string& text) {
      for (std::int64_t position = begin; position < end; ++position) {
        const Cell place = order.cell(position);
        if (!is_listed[place.row * groups_ + place.column]) lines_.add(text, place);
      }
    };

    std::vector<std::int64_t> reached(chunks.size() + 1);
    parallel_for(thread_count(context), std::ssize(chunks), [&](std::int64_t chunk) {
      const Observations list = places_in(chunks[chunk]);
      std::int64_t next = 0;
      for (std::size_t at = 0; at < list.row.size(); ++at) {
        next = std::max(next, position_of({list.row[at], list.column[at]}) + 1);
      }
      reached[chunk + 1] = next;
    });
    for (std::size_t at = 1; at < reached.size(); ++at) {
      reached[at] = std::max(reached[at], reached[at - 1]);
    }
    write_pieces(context, output, std::ssize(chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   std::int64_t next = reached[chunk];
                   copy_lines(text, chunks[chunk], [&](Cell place) {
                     const std::int64_t position = position_of(place);
                     add_lines(next, position, text);
                     next = std::max(next, position + 1);
                   });
                 });
    const std::int64_t rest = reached.back();
    write_pieces(context, output, places - rest, lines_per_piece,
                 [&](std::int64_t begin, std::int64_t end, std::string& text) {
                   add_lines(rest + begin, rest + end, text);
                 });
  }

  /// The file's lines, and then a line for each other cell that has a fill. A matrix has one value
  /// to a line.
  void write_sparse(const Context& context, Output& output) const {
    write_pieces(context, output, std::ssize(layout_.chunks), 1,
                 [&](std::int64_t chunk, std::int64_t, std::string& text) {
                   copy_lines(text, layout_.chunks[chunk], [](Cell) {});
                 });
    std::vector<std::int64_t> listed_holes;
    layout_.entries.for_each_piece([&](std::int64_t /*first*/, const Observations& list) {
      for (std::size_t at = 0; at < list.row.size(); ++at) {
        if (std::isnan(list.value[at]))
          listed_holes.push_back(list.row[at] * groups_ + list.column[at]);
      }
    });
    std::ranges::sort(listed_holes);
    fills_.for_each(context, [&](const Context& part, const Band& band) {
      write_rows(part, output, band.filled, [&](std::int64_t place, std::string& text) {
        const std::int64_t row = band.rows.begin + place;
        for_fills_in_row(band.known, band.filled, place, [&](std::int64_t column, double fill) {
          if (std::ranges::binary_search(listed_holes, row * groups_ + column)) return;
          lines_.add(text, {row, column}, fill);
        });
      });
    });
  }

 private:
  /// A row and a group for each line, and all the values.
  [[nodiscard]] Observations places_in(const CsvChunk& chunk) const {
    Observations list = layout_.entries_of(chunk);
    const auto width = static_cast<std::int32_t>(layout_.values_per_line());
    for (std::int64_t at = 0; width > 1 && at < chunk.records; ++at) {
      list.row[at] = list.row[at * width];
      list.column[at] = list.column[at * width] / width;
    }
    list.row.resize(chunk.records);
    list.column.resize(chunk.records);
    return list;
  }

  /// Writes the first line that the file has for each place, after calling `before(place)`.
  template <class Before>
  void copy_lines(std::string& text, const CsvChunk& chunk, const Before& before) const {
    const Observations list = places_in(chunk);
    const std::int64_t width = layout_.values_per_line();
    std::vector<std::string_view> fields;
    layout_.file.for_each_record(chunk, [&](std::int64_t number, std::string_view record) {
      const std::int64_t at = number - chunk.first_record;
      const Cell place{list.row[at], list.column[at]};
      before(place);
      if (layout_.entries.is_repeat(number * width)) return;
      lines_.copy(text, number, record, place, std::span(list.value).subspan(at * width, width),
                  fields);
    });
  }

  const LongLayout& layout_;
  const FileFills& fills_;
  LongLineWriter lines_;
  std::int64_t groups_;
};

std::string head_of(const LongLayout& layout) {
  const Dialect& dialect = layout.file.dialect();
  std::vector<std::string> statuses;
  statuses.reserve(layout.roles.values.size());
  for (const std::size_t value : layout.roles.values) {
    statuses.push_back(layout.values_per_line() == 1 ? "status"
                                                     : layout.file.names()[value] + "_status");
  }
  std::string head;
  for (const auto& [line, of_status] : layout.frame.annotations) {
    head += line;
    for (std::size_t at = 0; at < statuses.size(); ++at) head += dialect.delimiter + of_status;
    head += dialect.line_end;
  }
  // Above the header of an export, blank lines only keep the numbers of its lines.
  const std::size_t blank = layout.frame.original ? layout.file.preamble().size() : 0;
  return head + layout.file.header_with(statuses).substr(blank);
}

}  // namespace

void write_long_csv(const LongLayout& layout, const Context& context, const Table& table,
                    const FileFills& fills, Output& output) {
  output.write(head_of(layout));
  const LongWriter writer(layout, table, fills);
  if (layout.roles.row_is_time) {
    writer.write_series(context, output);
  } else {
    writer.write_sparse(context, output);
  }
  for (const std::string_view other : layout.frame.other_tables) {
    output.write(layout.file.dialect().line_end);
    output.write(other);
  }
}

}  // namespace gapless
