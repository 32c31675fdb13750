#include "features_io/feature_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "features_io/conversions.hpp"
#include "features_io/feature_images.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "report/picture.hpp"

namespace gapless {
namespace {

using namespace report;

constexpr int most_patches = 256;
constexpr std::int64_t most_chart_bins = 256;

Html density_figure(const DenseMatrix<double>& cells, const std::string& caption) {
  const auto zoom = static_cast<int>(3 * most_patches / std::max(cells.rows, cells.columns));
  return element(R"(div class="pattern")", picture(density_png(cells, zoom), caption));
}

/// `counts` are those of `bins`, whose items are numbers from `first_number` on.
ChartView histogram_view(std::string name, std::string across, const Bins& bins,
                         std::span<const double> counts, int first_number = 0) {
  ChartView view{.name = std::move(name), .across = {std::move(across)}};
  Trace trace{.name = view.name, .tone = Tone::filled};
  for (std::int64_t bin = 0; bin < bins.count(); ++bin) {
    view.across.positions.push_back(static_cast<double>(bins.begin(bin) + first_number));
    trace.points.push_back({bin, counts[bin]});
  }
  if (bins.length() > 1) view.note = "In bins of " + words::grouped(bins.length());
  view.traces = {std::move(trace)};
  return view;
}

ChartView histogram_of(std::string name, std::string across, std::span<const std::int64_t> values) {
  const Bins bins(values.empty() ? 1 : std::ranges::max(values) + 2, most_chart_bins);
  std::vector<double> counts(bins.count());
  for (const std::int64_t value : values) ++counts[value / bins.length()];
  return histogram_view(std::move(name), std::move(across), bins, counts);
}

Html chart_section(const std::string& heading, const std::string& lead,
                   std::vector<ChartView> views, const ChartAxis& up = {}) {
  const ChartAxis across = views.front().across;
  const std::string noun = views.size() > 1 ? "Mode" : "";
  const std::string note = views.size() > 1 ? "" : std::exchange(views.front().note, {});
  return section(heading, lead + (note.empty() ? "" : " " + note + "."),
                 draw(LineChart{heading, across, up, noun, std::move(views)}));
}

/// Without stored zeros, and without the diagonal if that holds the loops of a graph.
std::vector<std::int64_t> row_lengths(const SparseMatrix& matrix, bool counts_diagonal) {
  std::vector<std::int64_t> lengths(matrix.rows);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t at = matrix.row_starts[row]; at < matrix.row_starts[row + 1]; ++at) {
      lengths[row] +=
          matrix.values[at] != 0 && (counts_diagonal || matrix.column_indices[at] != row);
    }
  }
  return lengths;
}

/// The sections on its density and on its distances from the diagonal.
std::pair<Html, Html> pyramid_sections(const Context& context, const SparseMatrix& matrix,
                                       const std::string& heading, const std::string& lead) {
  const std::int64_t side = std::max(matrix.rows, matrix.columns);
  if (std::min(matrix.rows, matrix.columns) == 0) return {};
  const MatrixFeatures found =
      matrix_features(context,
                      {.only = {"row_hist", "row_hist_downscaled", "density_downscaled"},
                       .min_size = 1,
                       .max_size = most_patches,
                       .max_bins = most_chart_bins},
                      matrix);
  const auto largest = [&](bool is_histogram) {
    const auto is_it = [&](const FeaturePyramid& pyramid) {
      return pyramid.is_histogram == is_histogram && !pyramid.levels.empty();
    };
    return &std::ranges::find_if(found.pyramids, is_it)->levels.front();
  };
  std::int64_t patch = 1;
  while (patch * most_patches < side) patch *= 2;
  const std::string caption =
      patch == 1 ? "A black cell is a nonzero."
                 : fmt::format("A patch is {0} x {0} cells. White is empty, and black is {1} full.",
                               words::grouped(patch),
                               words::percent(std::ranges::max(largest(false)->values)));
  const std::vector<double>& counts = largest(true)->values;
  const Bins bins(std::ssize(counts) * patch, std::ssize(counts));
  return {section(heading, lead, density_figure(*largest(false), caption)),
          chart_section("Distance from the diagonal", "How many nonzeros lie at each |i - j|.",
                        {histogram_view("nonzeros", "distance", bins, counts)})};
}

Html beside_density(const Html& density, const Html& charts) {
  return side_by_side(density + element(R"(div class="stack")", charts));
}

}  // namespace

Html feature_charts(const Context& context, const SparseMatrix& matrix) {
  const auto [density, distances] =
      pyramid_sections(context, matrix, "Where the nonzeros are", "Rows run from top to bottom.");
  return beside_density(
      density, chart_section("Lengths of rows", "How many rows have each number of nonzeros.",
                             {histogram_of("rows", "nonzeros", row_lengths(matrix, true))}) +
                   distances);
}

Html feature_charts(const Context& context, const EdgeList& graph, const GraphFeatures& features) {
  const SparseMatrix matrix = adjacency_of(context, graph).matrix;
  const std::string noun = graph.is_directed ? "out-degree" : "degree";
  Html charts = chart_section("Degrees", "How many vertices have each " + noun + ".",
                              {histogram_of("vertices", noun, row_lengths(matrix, false))});
  for (const FeatureList& list : features.by_hops) {
    if (list.values.empty()) continue;
    const std::string caveat = words::caveat(list.exactness, list.error);
    const std::int64_t hops = std::ssize(list.values);
    charts += chart_section("Expansion",
                            "The share of the graph within some hops of a vertex" +
                                (caveat.empty() ? "." : " (" + caveat + ")."),
                            {histogram_view(list.name, "hops", Bins(hops, hops), list.values)},
                            {.scale = AxisScale::percent});
  }
  return beside_density(pyramid_sections(context, matrix, "Where the edges are",
                                         "The adjacency matrix, with sources from top to bottom.")
                            .first,
                        charts);
}

Html feature_charts(const SparseTensor& tensor) {
  if (tensor.sizes.empty() || std::ranges::min(tensor.sizes) == 0) return {};
  const auto for_each_nonzero = [&](const auto& visit) {
    for (std::size_t at = 0; at < tensor.indices[0].size(); ++at) {
      if (tensor.values.empty() || tensor.values[at] != 0) visit(at);
    }
  };
  std::vector<Bins> bins;
  std::vector<ChartView> views;
  for (std::size_t mode = 0; mode < tensor.sizes.size(); ++mode) {
    const Bins& own = bins.emplace_back(tensor.sizes[mode], most_patches / 2);
    std::vector<double> counts(own.count());
    for_each_nonzero([&](std::size_t at) { ++counts[tensor.indices[mode][at] / own.length()]; });
    views.push_back(histogram_view("entries", "index", own, counts, 1));
    views.back().name = std::to_string(mode + 1);
  }
  Html figures;
  for (std::size_t across = 1; across < std::min<std::size_t>(3, bins.size()); ++across) {
    for (std::size_t down = 0; down < across; ++down) {
      DenseMatrix<double> cells{bins[down].count(), bins[across].count()};
      cells.values.resize(cells.rows * cells.columns);
      for_each_nonzero([&](std::size_t at) {
        ++cells(tensor.indices[down][at] / bins[down].length(),
                tensor.indices[across][at] / bins[across].length());
      });
      figures += density_figure(
          cells, fmt::format("Mode {} down, mode {} across. Black is a count of {}.", down + 1,
                             across + 1, words::figure(std::ranges::max(cells.values))));
    }
  }
  return section("Where the nonzeros are", "Seen on two modes at a time. White is empty.",
                 element(R"(div class="patterns")", figures)) +
         chart_section("Entries along each mode", "How many entries have each index.",
                       std::move(views));
}

}  // namespace gapless
