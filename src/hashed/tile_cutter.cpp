#include "hashed/tile_cutter.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/shuffle.hpp"

namespace gapless {
namespace {

/// The `index`th of `count` pieces of `items`, which differ in size by at most 1.
std::span<std::int32_t> piece_of(std::span<std::int32_t> items, std::int64_t index,
                                 std::int64_t count) {
  const std::int64_t begin = std::ssize(items) * index / count;
  return items.subspan(begin, std::ssize(items) * (index + 1) / count - begin);
}

/// Gives each sample the lowest round that neither its row nor its column is in yet.
class Colouring {
 public:
  /// Sorts the samples of `tile`, which come row after row, into rounds in a random order. Appends
  /// the rounds to `list`.
  void sort(SampleTile& tile, TileSample* samples, const Random& random, TileList& list) {
    loose_.assign(samples, samples + tile.samples);
    colour(tile.lines);
    tile.first_round = std::ssize(list.round_starts);
    tile.rounds = static_cast<std::int32_t>(std::ranges::find(sizes_, 0) - sizes_.begin());
    list.widest_round = std::max(list.widest_round, std::ranges::max(sizes_));
    std::vector<int> order(tile.rounds);
    std::iota(order.begin(), order.end(), 0);
    shuffle(order, random);
    std::vector<std::int32_t> next(tile.rounds);
    list.round_starts.push_back(0);
    for (const int round : order) {
      next[round] = list.round_starts.back();
      list.round_starts.push_back(next[round] + sizes_[round]);
    }
    for (std::size_t index = 0; index < loose_.size(); ++index) {
      samples[next[rounds_[index]]++] = loose_[index];
    }
  }

 private:
  // A sample shares its row or column with fewer than `lines` others, which bounds its round.
  void colour(int lines) {
    taken_.assign(ceil_div(lines, 64) * lines, 0);
    sizes_.assign(lines, 0);
    rounds_.resize(loose_.size());
    int row = -1;
    int full_words = 0;
    for (std::size_t index = 0; index < loose_.size(); ++index) {
      const TileSample sample = loose_[index];
      if (sample.row != row) full_words = 0;
      row = sample.row;
      while (~taken_[full_words * lines + row] == 0) ++full_words;
      int word = full_words;
      std::uint64_t* bits = &taken_[word * lines];
      for (; ~(bits[row] | bits[sample.column]) == 0; bits += lines) ++word;
      const int bit = std::countr_one(bits[row] | bits[sample.column]);
      bits[row] |= std::uint64_t{1} << bit;
      bits[sample.column] |= std::uint64_t{1} << bit;
      rounds_[index] = static_cast<std::uint16_t>(64 * word + bit);
      ++sizes_[rounds_[index]];
    }
  }

  std::vector<TileSample> loose_;
  std::vector<std::uint64_t> taken_;  ///< For every 64 rounds, a word for each line.
  std::vector<std::uint16_t> rounds_;
  std::vector<std::int32_t> sizes_;
};

class Cutter {
 public:
  Cutter(const UnitCells& cells, const PartLayout& layout, int part, int width, TileSample* samples,
         std::span<std::int32_t> counts)
      : cells_(cells),
        layout_(layout),
        part_(part),
        most_lines_(SampleTile::most_lines(width)),
        samples_(samples),
        counts_(counts),
        next_sample_(layout.first_sample),
        seats_(cells.columns()) {}

  /// `band` holds places in the part's list of rows.
  void cut_band(std::span<const std::int32_t> band, const Random& random) {
    find_columns(band);
    shuffle(columns_, random);
    const std::size_t first_tile = list.tiles.size();
    const std::int64_t tiles = ceil_div(std::ssize(columns_), most_lines_ - std::ssize(band));
    next_in_tile_.clear();
    for (std::int64_t tile = 0; tile < tiles; ++tile) {
      open_tile(band, piece_of(columns_, tile, tiles));
    }
    for (std::size_t place = 0; place < band.size(); ++place) {
      cells_.for_row(layout_.rows[band[place]], [&](std::int32_t column, float value) {
        const Seat& seat = seats_[column];
        *next_in_tile_[seat.tile]++ = {static_cast<std::uint16_t>(place), seat.place, value};
      });
    }
    for (SampleTile& tile : std::span(list.tiles).subspan(first_tile)) {
      colouring_.sort(tile, samples_ + tile.first_sample, Random(random.bits(0), tile.first_line),
                      list);
    }
  }

  TileList list;

 private:
  /// Of a column, within the band.
  struct Seat {
    std::int32_t tile = 0;
    std::uint16_t place = 0;
    std::uint16_t known = 0;
  };

  void find_columns(std::span<const std::int32_t> band) {
    columns_.clear();
    for (const std::int32_t place : band) {
      const std::int64_t row = layout_.rows[place];
      counts_[layout_.first_line + place] += static_cast<std::int32_t>(cells_.known_in(row));
      cells_.for_row(row, [&](std::int32_t column, float /*value*/) {
        if (seats_[column].known++ == 0) columns_.push_back(column);
      });
    }
  }

  void open_tile(std::span<const std::int32_t> band, std::span<const std::int32_t> columns) {
    SampleTile tile{.first_sample = next_sample_,
                    .first_line = std::ssize(list.lines),
                    .lines = static_cast<std::int32_t>(band.size()),
                    .part = part_};
    for (const std::int32_t place : band) list.lines.push_back(layout_.first_line + place);
    for (const std::int32_t column : columns) {
      list.lines.push_back(layout_.column_line(column));
      tile.samples += seats_[column].known;
      counts_[list.lines.back()] += seats_[column].known;
      seats_[column] = {static_cast<std::int32_t>(next_in_tile_.size()),
                        static_cast<std::uint16_t>(tile.lines++)};
    }
    next_in_tile_.push_back(samples_ + next_sample_);
    next_sample_ += tile.samples;
    list.tiles.push_back(tile);
  }

  const UnitCells& cells_;
  const PartLayout& layout_;
  int part_;
  int most_lines_;
  TileSample* samples_;
  std::span<std::int32_t> counts_;
  std::int64_t next_sample_;
  std::vector<Seat> seats_;
  std::vector<std::int32_t> columns_;
  std::vector<TileSample*> next_in_tile_;
  Colouring colouring_;
};

}  // namespace

void TileList::append(const TileList& more) {
  for (SampleTile tile : more.tiles) {
    tile.first_line += std::ssize(lines);
    tile.first_round += std::ssize(round_starts);
    tiles.push_back(tile);
  }
  lines.insert(lines.end(), more.lines.begin(), more.lines.end());
  round_starts.insert(round_starts.end(), more.round_starts.begin(), more.round_starts.end());
  widest_round = std::max(widest_round, more.widest_round);
}

TileList cut_into_tiles(const UnitCells& cells, const PartLayout& layout, int part, int width,
                        const Random& random, TileSample* samples, std::span<std::int32_t> counts) {
  const auto known_in = [&](std::int32_t place) { return cells.known_in(layout.rows[place]); };
  std::vector<std::int32_t> places;
  for (std::int32_t place = 0; place < std::ssize(layout.rows); ++place) {
    if (known_in(place) > 0) places.push_back(place);
  }
  shuffle(places, random);
  Cutter cutter(cells, layout, part, width, samples, counts);
  const std::int64_t bands = ceil_div(std::ssize(places), SampleTile::most_rows(width));
  for (std::int64_t band = 0; band < bands; ++band) {
    const auto rows = piece_of(places, band, bands);
    // With the fullest rows first, most rows have the same place in one round as in the next.
    std::ranges::stable_sort(rows, std::greater(), known_in);
    cutter.cut_band(rows, Random(random.bits(0), band + 1));
  }
  shuffle(cutter.list.tiles, Random(random.bits(0), 0));
  return std::move(cutter.list);
}

}  // namespace gapless
