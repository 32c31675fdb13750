// A page and its parts, other than pictures. They know nothing of filling.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "report/html.hpp"

namespace gapless::report {

struct Page {
  std::string title;
  std::string subtitle;
  Html body;
};

/// Adds the style, the script, and a policy that forbids the browser to fetch anything.
void write_page(const Page& page, const std::string& path, Outputs& outputs);

/// A card with a heading, and a sentence or two on how to read `content`.
Html section(std::string_view heading, std::string_view lead, const Html& content = {});

/// Sections that share a line where the screen is wide.
Html side_by_side(const Html& sections);

struct Headline {
  std::string name;
  std::string figure;
  std::string note;
};

Html headlines(const std::vector<Headline>& list);

/// Nothing if there are none.
Html warning_list(const std::vector<std::string>& warnings);

struct DataRow {
  std::vector<Html> cells;  ///< The first names the row; the others are figures.
  bool stands_out = false;
};

Html data_table(const std::vector<std::string>& titles, const std::vector<DataRow>& rows);

/// For a cell: a figure beside a bar, whose length is `share` of the longest.
Html with_bar(std::string_view figure, double share);
/// For a cell: a name above smaller words.
Html with_note(std::string_view name, std::string_view note);

}  // namespace gapless::report
