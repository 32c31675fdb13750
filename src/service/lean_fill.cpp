#include "service/lean_fill.hpp"

#include "complete/learn.hpp"
#include "complete/resident.hpp"
#include "service/visit_dense.hpp"

namespace gapless::service {
namespace {

/// The host's memory was settled when the job was let in. A GPU's may call for streaming.
bool is_surely_resident(const Context& context, const FillOptions& options, const Table& table) {
  constexpr std::int64_t any_gpu = std::int64_t{4} << 30;
  return context.device == DeviceKind::cpu ||
         (context.memory == 0 && resident_bytes(size_of(table), options, false) <= any_gpu);
}

}  // namespace

FillSummary fill_in_place(const Context& context, const FillOptions& options, Table& table) {
  const auto replace_by = [&](FilledTable filled) {
    table.values = std::move(filled.values);
    return std::move(filled.summary);
  };
  if (size_of(table).is_sparse || !is_surely_resident(context, options, table)) {
    return replace_by(fill(context, options, table));
  }
  Job job = job_to_fill(context, options, table);
  const Fitted fitted = learn(job, options).first;
  // A blend may look at the table's other cells while it fills.
  if (fitted.summary.method == Method::blend) {
    return replace_by(whole_table(job, fitted, Model(nullptr)));
  }
  visit_dense([&](auto& cells) { fitted.estimator->fill_holes(cells); }, table.values);
  return fitted.summary;
}

}  // namespace gapless::service
