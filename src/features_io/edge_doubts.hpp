// Almost any text can be read as a list of edges, so signs that it was meant otherwise are told.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "features_io/id_pairs.hpp"
#include "gapless/graph_features.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {

class EdgeDoubts {
 public:
  /// `graph` has an edge for each line of `file`, and at least one.
  EdgeDoubts(const IdPairFile& file, const EdgeList& graph, const std::vector<std::string>& ids)
      : file_(file), graph_(graph), ids_(ids) {
    if (file.names().empty()) doubt_first_line();
    doubt_ids();
    heed_comments();
  }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void warn_if(bool holds, std::string_view doubt) {
    if (holds) warnings_.push_back(fmt::format("{}: {}", file_.input().name(), doubt));
  }

  void doubt_first_line() {
    warn_if(file_.layout().has_doubtful_columns,
            "has several columns and no header, so the first two are read as the ends of edges. A "
            "header with source and target settles that; for a tensor, give --as tensor");
    const auto is_only_there = [&](std::int32_t vertex) {
      return std::none_of(graph_.edges.begin() + 1, graph_.edges.end(), [&](VertexPair edge) {
        return edge.source == vertex || edge.target == vertex;
      });
    };
    const auto [source, target] = graph_.edges.front();
    const int strangers = is_only_there(source) + (source != target && is_only_there(target));
    const std::int64_t other_edges = std::ssize(graph_.edges) - 1;
    const auto first_number = parse_integer(ids_[source]);
    warn_if(strangers == 2 && other_edges > 0 && !first_number,
            fmt::format("{} and {} are read as its first edge, but are in no other. If they are "
                        "a header, name the columns source and target",
                        excerpt(ids_[source]), excerpt(ids_[target])));

    std::string_view text = file_.layout().text;
    IdFields fields;
    file_.layout().split(IdLayout::take_line(text), fields);
    warn_if(other_edges > 1 && first_number.value_or(0) >= graph_.vertices - strangers &&
                (fields.size() == 2 || source == target) &&
                parse_integer(trim(fields.back())) == other_edges,
            "its first line is read as an edge. If it counts the vertices and edges, begin it "
            "with #");
  }

  /// Such as "NA" among numbers, or the "2.0" that a column of floats makes of 2.
  void doubt_ids() {
    const auto is_whole = [](std::string_view id) { return parse_integer(id).has_value(); };
    const auto odd = std::ranges::find_if_not(ids_, is_whole);
    if (odd == ids_.end()) return;
    const std::int64_t whole = std::ranges::count_if(ids_, is_whole);
    warn_if(2 * whole > std::ssize(ids_) || (whole > 0 && parse_number(*odd)),
            fmt::format("{} is a vertex of its own, among ids that are whole numbers. If it should "
                        "not be, correct it",
                        excerpt(*odd)));
  }

  void heed_comments() {
    const std::string_view bytes = file_.input().bytes();
    // The collections SNAP and KONECT say so in their first line.
    const std::string start = lower_case(bytes.substr(0, 20));
    warn_if(!graph_.is_directed && (start.starts_with("# directed") || start.starts_with("% asym")),
            "says that it is directed; add --directed to keep the direction of its edges");
    warn_if(start.starts_with("% bip"),
            "says that it is bipartite, but an id is one vertex in both columns. Under the header "
            "\"row column\" they stay apart, as a matrix");
    for (const char mark : {'#', '%'}) {
      const auto has_mark = [=](const std::string& id) { return id.starts_with(mark); };
      warn_if(std::ranges::any_of(ids_, has_mark) &&
                  file_.layout().text.find(std::string{'\n', mark}) != std::string_view::npos,
              fmt::format("lines that begin with {0} are passed over as comments, though some "
                          "ids begin with {0}; put such ids in quotes",
                          mark));
    }
  }

  const IdPairFile& file_;
  const EdgeList& graph_;
  const std::vector<std::string>& ids_;
  std::vector<std::string> warnings_;
};

}  // namespace gapless
