#include "report/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/output.hpp"
#include "report/assets.hpp"

namespace gapless::report {
namespace {

constexpr const char* head_start =
    R"(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; )"
    R"(style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
)";

}  // namespace

void write_page(const Page& page, const std::string& path, Outputs& outputs) {
  const Html head = Html::trusted(head_start) + element("title", page.title + " - Gapless") +
                    element("style", Html::trusted(page_style));
  const Html header = element(R"(p class="brand")", "Gapless") + element("h1", page.title) +
                      element(R"(p class="lead")", page.subtitle);
  const Html body = element("header", header) + element("main", page.body) +
                    element(R"(script type="module")", Html::trusted(page_script));
  const Html html = element(R"(html lang="en")", element("head", head) + element("body", body));
  open_output(outputs, path).write("<!doctype html>\n" + html.markup() + "\n");
}

Html section(std::string_view heading, std::string_view lead, const Html& content) {
  return element("section", element("h2", heading) + element(R"(p class="lead")", lead) + content);
}

Html side_by_side(const Html& sections) {
  return element(R"(div class="side-by-side")", sections);
}

Html headlines(const std::vector<Headline>& list) {
  Html items;
  for (const auto& [name, figure, note] : list) {
    items += element(
        "div", element("dt", name) + element(R"(dd class="figure")", figure) + element("dd", note));
  }
  return element(R"(dl class="headlines")", items);
}

Html warning_list(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return {};
  Html items;
  for (const std::string& warning : warnings) items += element("li", warning);
  return element(R"(section class="warnings")", element("h2", "Warnings") + element("ul", items));
}

Html data_table(const std::vector<std::string>& titles, const std::vector<DataRow>& rows) {
  Html head;
  for (const std::string& title : titles) head += element(R"(th scope="col")", title);
  Html body;
  for (const DataRow& row : rows) {
    Html cells;
    for (const Html& cell : row.cells) {
      cells += element(&cell == &row.cells.front() ? R"(th scope="row")" : "td", cell);
    }
    body += element(row.stands_out ? R"(tr class="stands-out")" : "tr", cells);
  }
  return element("table", element("thead", element("tr", head)) + element("tbody", body));
}

Html with_bar(std::string_view figure, double share) {
  const double length = share > 0 ? 100 * std::min(share, 1.0) : 0;
  const Html bar = element(fmt::format(R"(span style="width:{:.1f}%")", length));
  return element(R"(div class="with-bar")",
                 element(R"(span class="bar")", bar) + element("span", figure));
}

Html with_note(std::string_view name, std::string_view note) {
  return Html(name) + element("small", note);
}

}  // namespace gapless::report
