// What the name of a column gives away. Letter case and punctuation do not matter.
#pragma once

#include <string>
#include <string_view>

namespace gapless {

/// "Time (UTC)" becomes "time", and "user_id" and "userId" both "userid".
std::string plain_name(std::string_view name);

bool names_source(std::string_view name);
bool names_target(std::string_view name);
bool names_time(std::string_view name);
/// Such as "polled_at" or "response_time": only the contents can tell.
bool may_name_time(std::string_view name);
/// Such as "id", or no name at all.
bool may_name_line_number(std::string_view name);
bool names_value(std::string_view name);
/// Such as "host" or "sensor_id": numbers under it are labels.
bool names_label(std::string_view name);
/// Such as "user", which names a label or a share of a processor's time.
bool may_name_amount(std::string_view name);
/// Such as "comment".
bool names_remark(std::string_view name);
/// Such as "Total", as the label of a row.
bool names_summary(std::string_view label);
/// Such as "row" with "column", or "user" with "item".
bool name_matrix_axes(std::string_view row, std::string_view column);
/// Such as "source" with "target".
bool name_link_ends(std::string_view from, std::string_view to);

}  // namespace gapless
