#include "io/long_line_writer.hpp"

#include <algorithm>
#include <cmath>

#include "io/csv_fields.hpp"
#include "table/time_notation.hpp"

namespace gapless {
namespace {

Answer answer_of_fill(double fill) {
  return {fill, std::isnan(fill) ? CellStatus::unfilled : CellStatus::filled};
}

}  // namespace

LongLineWriter::LongLineWriter(const LongLayout& layout, const Table& table, const FileFills& fills)
    : layout_(layout),
      table_(table),
      fills_(fills),
      format_(fills.format()),
      dialect_(layout.file.dialect()),
      value_of_field_(layout.file.width(), no_value) {
  for (std::int64_t value = 0; value < layout.values_per_line(); ++value) {
    value_of_field_[layout.roles.values[value]] = value;
    known_end_.append(1, dialect_.delimiter).append(status_word(CellStatus::known));
  }
  known_end_ += dialect_.line_end;

  std::vector<std::size_t> carried = layout.roles.keys;
  for (std::size_t field = 0; field < layout.file.width(); ++field) {
    const bool is_carried =
        std::ranges::count(layout.frame.carried, layout.file.names()[field]) > 0;
    if (is_carried && std::ranges::count(carried, field) == 0) carried.push_back(field);
  }
  Trail trail(layout.file.input());
  for (const std::string_view record : layout.record_of_group) {
    const auto fields = split_record(trail(record), dialect_.delimiter);
    auto& kept = fields_of_group_.emplace_back(fields.size());
    for (const std::size_t field : carried) {
      const std::string label = field_text(fields[field]);
      is_like_formula(label) ? append_id(kept[field], label, dialect_.delimiter)
                             : void(kept[field] = fields[field]);
    }
  }
}

template <class Fields, class AnswerOf, class Keeps>
void LongLineWriter::append(std::string& text, const Fields& fields, Cell place, bool keeps_row,
                            const AnswerOf& answer_of, const Keeps& keeps) const {
  const LongRoles& roles = layout_.roles;
  const std::string_view label = table_.row_labels[place.row];
  const TimeLabel parts = roles.time_of_day && !keeps_row ? split_time_label(label) : label;
  std::string statuses;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (field > 0) text += dialect_.delimiter;
    const std::int64_t value = value_of_field_[field];
    if (value != no_value) {
      const Answer answer = answer_of(value);
      if (answer.status == CellStatus::filled) {
        append_fill(text, answer.value, format_, dialect_);
      } else if (keeps(value)) {
        text += fields[field];
      } else if (answer.status == CellStatus::known) {
        append_known(text, answer.value, dialect_);
      }
      statuses.append(1, dialect_.delimiter).append(status_word(answer.status));
    } else if (!keeps_row && (field == roles.row || field == roles.time_of_day)) {
      const std::string_view part = field == roles.row ? parts.text : parts.time_of_day;
      roles.row_is_time ? layout_.file.append_time(text, part, field)
                        : append_id(text, part, dialect_.delimiter);
    } else {
      text += fields[field];
    }
  }
  text.append(statuses).append(dialect_.line_end);
}

void LongLineWriter::copy(std::string& text, std::int64_t number, std::string_view record,
                          Cell place, std::span<const double> own,
                          std::vector<std::string_view>& fields) const {
  const std::int64_t first = number * std::ssize(own);
  const auto keeps = [&](std::int64_t value) {
    return !layout_.shows_rates && !layout_.entries.is_merged(first + value);
  };
  bool is_whole = true;
  for (std::int64_t value = 0; value < std::ssize(own); ++value) {
    is_whole &= !std::isnan(own[value]) && keeps(value);
  }
  if (is_whole && !layout_.is_regridded) return void(text.append(record).append(known_end_));

  layout_.file.split(record, fields);
  const bool keeps_row =
      !layout_.is_regridded || (!layout_.roles.time_of_day &&
                                bare(fields[layout_.roles.row]) == table_.row_labels[place.row]);
  const auto answer_of = [&](std::int64_t value) {
    const double known = keeps(value) ? own[value] : fills_.known(cell_of(place, value));
    return std::isnan(known) ? answer_of_fill(fills_.fill(cell_of(place, value)))
                             : Answer{known, CellStatus::known};
  };
  append(text, fields, place, keeps_row, answer_of, keeps);
}

void LongLineWriter::add(std::string& text, Cell place) const {
  append(
      text, fields_of_group_[place.column], place, false,
      [&](std::int64_t value) { return answer_of_fill(fills_.fill(cell_of(place, value))); },
      [](std::int64_t) { return true; });
}

void LongLineWriter::add(std::string& text, Cell place, double fill) const {
  append(
      text, fields_of_group_[place.column], place, false,
      [&](std::int64_t) { return answer_of_fill(fill); }, [](std::int64_t) { return true; });
}

}  // namespace gapless
