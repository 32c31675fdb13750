#include "temporal/memory.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "gapless/error.hpp"

namespace gapless::temporal {
namespace {

// A float holds whole numbers of 24 bits, so counts are stored in two halves.
constexpr std::int64_t half_range = 1 << 20;
using StoredHabit = std::array<float, Habit::size>;

class Writer {
 public:
  explicit Writer(Learned& learned) : learned_(learned) {}

  void floats(const std::string& name, std::vector<float>& values, std::int64_t /*size*/) {
    learned_[name] = std::move(values);
  }

  template <class Integer>
  void wholes(const std::string& name, std::vector<Integer>& values, std::int64_t /*size*/,
              std::int64_t /*end*/) {
    std::vector<float>& stored = learned_[name];
    for (const std::int64_t value : values) {
      const std::int64_t upper_half = value / half_range;
      if (sizeof(Integer) > 2) stored.push_back(static_cast<float>(upper_half));
      stored.push_back(static_cast<float>(value % half_range));
    }
  }

  static void require(bool /*holds*/, const std::string& /*name*/) {}

 private:
  Learned& learned_;
};

class Reader {
 public:
  explicit Reader(const Learned& learned) : learned_(learned) {}

  void floats(const std::string& name, std::vector<float>& values, std::int64_t size) const {
    const auto found = learned_.find(name);
    require(found != learned_.end() && std::ssize(found->second) == size, name);
    values = found->second;
  }

  template <class Integer>
  void wholes(const std::string& name, std::vector<Integer>& values, std::int64_t size,
              std::int64_t end) const {
    constexpr int parts = sizeof(Integer) > 2 ? 2 : 1;
    std::vector<float> stored;
    floats(name, stored, parts * size);
    values.resize(size);
    for (std::int64_t index = 0; index < size; ++index) {
      const double value = parts == 2
                               ? double{stored[2 * index]} * half_range + stored[2 * index + 1]
                               : stored[index];
      require(value >= 0 && value < static_cast<double>(end), name);
      values[index] = static_cast<Integer>(value);
    }
  }

  static void require(bool holds, const std::string& name) {
    if (holds) return;
    throw Error(ErrorKind::bad_input,
                "the model is damaged: its array '" + name + "' does not fit the rest");
  }

 private:
  const Learned& learned_;
};

// The functions below serve both ways: what a writer takes from a field, a reader puts into it.

template <class Stream, class... Fields>
void visit_counts(Stream& stream, const std::string& name, Fields&... fields) {
  std::vector<std::int64_t> counts{static_cast<std::int64_t>(fields)...};
  stream.wholes(name, counts, sizeof...(fields), std::int64_t{1} << 31);
  auto next = counts.begin();
  ((fields = static_cast<Fields>(*next++)), ...);
}

template <class Stream>
void visit(Stream& stream, const std::string& name, Forest& forest) {
  std::int64_t trees = forest.size();
  visit_counts(stream, name + ".trees", trees);
  stream.wholes(name + ".features", forest.features, trees * Forest::leaves,
                Combination::feature_count);
  stream.wholes(name + ".bins", forest.bins, trees * Forest::leaves, bin_count + 1);
  stream.floats(name + ".values", forest.values, trees * Forest::leaves);
}

template <class Stream>
void visit(Stream& stream, Combination& combination) {
  std::uint64_t used = combination.used.to_ulong();
  bool has_trees = !combination.edges.empty();
  visit_counts(stream, "combination", used, has_trees);
  combination.used = used;
  std::vector<float> shares(combination.blend.shares.begin(), combination.blend.shares.end());
  stream.floats("shares", shares, candidate_count);
  std::ranges::copy(shares, combination.blend.shares.begin());
  if (!has_trees) return;
  stream.floats("edges", combination.edges, Combination::feature_count * (bin_count - 1));
  visit(stream, "corrections", combination.corrections);
  visit(stream, "log_spreads", combination.log_spreads);
}

template <class Stream>
void visit(Stream& stream, const std::string& name, Panel& panel, std::int64_t series,
           std::int64_t steps) {
  stream.floats(name, panel.values, series * steps);
  panel.series = series;
  panel.steps = steps;
}

template <class Stream>
void visit(Stream& stream, const std::string& name, std::vector<Habit>& habits,
           std::int64_t series) {
  std::vector<float> stored;
  for (const Habit& habit : habits)
    std::ranges::copy(std::bit_cast<StoredHabit>(habit), std::back_inserter(stored));
  stream.floats(name, stored, series * Habit::size);
  habits.resize(stored.size() / Habit::size);
  for (std::size_t index = 0; index < habits.size(); ++index) {
    StoredHabit fields{};
    std::copy_n(&stored[index * Habit::size], Habit::size, fields.begin());
    habits[index] = std::bit_cast<Habit>(fields);
    stream.require(habits[index].lowest <= habits[index].highest, name);
  }
}

template <class Stream>
void visit(Stream& stream, const std::string& name, const Memory& all, GroupMemory& memory) {
  Group& group = memory.group;
  std::int64_t series = std::ssize(group.members);
  visit_counts(stream, name + "series", series);
  stream.require(series > 0, name + "series");
  stream.wholes(name + "members", group.members, series, all.series);
  visit(stream, name + "habits", group.habits.of_series, series);
  visit(stream, name + "profiles", group.habits.profiles, series, std::max(all.settings.period, 1));
  visit(stream, name + "history", memory.history, series, all.window_steps);
  const Bands bands(all.window_steps, all.settings.period);
  const std::int64_t width = memory.history.width();
  for (int model = 0; is_gaussian(model); ++model) {
    if (!all.combination.used[model]) continue;
    GaussianModel& gaussian = memory.gaussians[model];
    const std::string part = name + "gaussian" + std::to_string(model) + ".";
    stream.floats(part + "centres", gaussian.centres, series);
    stream.floats(part + "spreads", gaussian.spreads, series);
    stream.floats(part + "common", gaussian.powers.common, bands.length);
    stream.floats(part + "levels", gaussian.powers.levels, bands.fine_count * width);
    stream.floats(part + "precisions", gaussian.precisions, Bands::coarse_count * width * width);
  }
}

template <class Stream>
void visit(Stream& stream, Memory& memory) {
  std::size_t groups = memory.groups.size();
  visit_counts(stream, "shape", memory.settings.period, memory.settings.is_fast, memory.series,
               memory.window_start, memory.window_steps, groups);
  visit(stream, memory.combination);
  const Candidates& used = memory.combination.used;
  stream.require(memory.window_steps > memory.settings.period &&
                     (memory.settings.period > 0 || !(used[tensor_one] || used[tensor_half])),
                 "shape");
  for (std::size_t index = 0; index < groups; ++index) {
    if (index == memory.groups.size()) memory.groups.emplace_back();
    visit(stream, "group" + std::to_string(index) + ".", memory, memory.groups[index]);
  }
}

}  // namespace

Learned to_arrays(Memory memory) {
  Learned learned;
  Writer writer(learned);
  visit(writer, memory);
  return learned;
}

Memory from_arrays(const Learned& learned) {
  Memory memory;
  const Reader reader(learned);
  visit(reader, memory);
  return memory;
}

}  // namespace gapless::temporal
