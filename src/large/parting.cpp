#include "large/parting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "complete/any_solver.hpp"
#include "core/part_of.hpp"
#include "large/sample.hpp"
#include "large/tile_grid.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

bool takes_low_rank(const LargeJob& job) {
  const FillOptions& options = job.options;
  if (options.method != Method::automatic) return is_low_rank(options.method);
  return !job.table.time || names_low_rank_setting(options);
}

}  // namespace

FillOptions within_a_part(const LargeJob& job) {
  FillOptions options = job.options;
  if (!may_split(options)) return options;
  // Parts belong to the low-rank methods, which `automatic` would otherwise forget.
  if (job.table.time && options.method == Method::automatic) options.method = Method::als;
  options.parts = 1;
  options.partition = std::nullopt;
  options.hashes = std::nullopt;
  return options;
}

FillOptions for_one_model(const LargeJob& job) {
  FillOptions options = within_a_part(job);
  if (options.method == Method::sgd && !job.descends()) {
    options.method = Method::als;
    options.epochs = std::nullopt;
  }
  return options;
}

Parting parting_on_a_sample(const LargeJob& job) {
  constexpr std::int64_t enough_values = 2'000'000;
  const std::int64_t fitting = values_in_a_tile(job);
  if (fitting == 0) return {};
  const Table sample = sample_rows(job, std::min(enough_values, fitting)).table;
  const Context context = part_of(job.context, "choosing the parts on a sample", {0, 1}, 1);
  if (profile_of(context, sample).all.count() == 0) return {};
  FillOptions options = for_a_sample(job.options);
  options.parts = std::nullopt;
  options.partition = options.partition.value_or(Partition::hash);
  const FillSummary found = fill_resident(context, options, sample, {}).summary;
  return {found.parts ? std::ssize(found.parts->sizes) : 1, found.known};
}

void warn_of_forgone_parts(int parts, Warnings& warnings) {
  warnings.push_back(fmt::format(
      "the {} that --parts asks for do not fit in memory, and parts did not help on a sample, so "
      "the table was streamed through one model; allow more --memory to get them",
      counted(parts, "part")));
}

void warn_of_forced_tiles(const LargeJob& job, const Parting& parting, std::int64_t tiles,
                          Warnings& warnings) {
  if (tiles <= std::max<std::int64_t>(1, parting.count) || !takes_low_rank(job)) return;
  std::string wanted = "whole";
  if (parting.count > 1) {
    wanted = fmt::format("in the {} that {}", counted(parting.count, "part"),
                         job.options.parts ? "--parts asks for" : "did best on a sample");
  }
  warnings.push_back(fmt::format(
      "the table is too large to be fitted {}, so it was cut into {}; each learns from fewer "
      "cells, which can make fills much worse; allow more --memory, or use --method als without "
      "parts, which streams the table through one model",
      wanted, counted(tiles, "shard")));
}

}  // namespace gapless
