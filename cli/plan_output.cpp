#include "plan_output.hpp"

#include "gapless/words.hpp"

namespace gapless::cli {

std::string_view residence_of(const Plan& plan) {
  if (plan.streaming == Streaming::none) return "resident";
  return plan.streaming == Streaming::host ? "host" : "disk";
}

std::string plan_text(const Plan& plan) {
  using words::counted;
  std::string text = "resident";
  if (plan.streaming == Streaming::host) text = "streamed from host memory";
  if (plan.streaming == Streaming::disk) text = "streamed from disk";
  text += ", " + counted(plan.shards, "shard");
  if (plan.row_groups * plan.column_groups > 1) {
    text += " filled apart (" + counted(plan.row_groups, "group") + " of rows x " +
            words::grouped(plan.column_groups) + " of columns)";
  }
  return text + ", " + counted(plan.ranks, "rank");
}

std::string first_plan_text(const Plan& plan, const FillOptions& options) {
  std::string text = plan_text(plan);
  const bool may_split = options.partition || options.method == Method::lsh_sgd;
  if (plan.row_groups == 0 && !options.rank) {
    text += "; assumes a rank of at most 32 until one is chosen";
  } else if (plan.shards > 1 && may_split && !options.parts) {
    text += "; assumes the fewest parts until their number is chosen";
  }
  return text;
}

}  // namespace gapless::cli
