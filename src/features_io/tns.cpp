#include "features_io/tns.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "features_io/tns_entries.hpp"
#include "features_io/tns_header.hpp"
#include "features_io/tns_lines.hpp"
#include "io/csv_syntax.hpp"

namespace gapless {
namespace tns {
namespace {

class Reader {
 public:
  Reader(const Context& context, const Input& input, const TnsOptions& options,
         std::vector<std::string>& warnings)
      : context_(context), input_(input), options_(options), warnings_(warnings) {}

  SparseTensor read() && {
    std::string_view text = input_.bytes();
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    header_ = read_header(text, options_);
    const std::int64_t fields = count_fields(line_of(0));
    const bool is_order_given = options_.order || !header_.sizes.empty();
    order_ = find_order(fields);
    Entries entries = read_entries(context_, input_, header_.body, order_, fields > order_);
    tensor_ = std::move(entries.tensor);
    if (header_.sizes.empty() && !options_.header_lines) look_for_sizes_in_first_entry();
    if (header_.entries && header_.entries != count()) {
      input_.reject(header_.place,
                    fmt::format("the header gives {} entries, and {} follow. Copy the file again, "
                                "or pass over the header with --header-lines",
                                *header_.entries, count()));
    }
    if (!is_order_given && header_.sizes.empty() && entries.values_resemble_indices) {
      warn(
          fmt::format("its last column holds only whole numbers, and is read as the values of a "
                      "tensor of order {0}. If it holds indices, give --order {1}; if not, "
                      "--order {0}",
                      order_, order_ + 1));
    }
    count_from_zero();
    return std::move(tensor_);
  }

 private:
  [[nodiscard]] std::int64_t count() const { return std::ssize(tensor_.indices[0]); }

  [[nodiscard]] std::string_view line_of(std::int64_t entry) const {
    std::string_view text = header_.body;
    for (; entry > 0; --entry) take_line(text);
    return take_line(text);
  }

  void warn(const std::string& doubt) { warnings_.push_back(input_.name() + ": " + doubt); }

  [[nodiscard]] int find_order(std::int64_t fields) const {
    const std::int64_t sizes = std::ssize(header_.sizes);
    if (fields == 0 && sizes == 0) input_.reject("has no entries, such as \"1 2 3 0.5\"");
    if (sizes > 0 && options_.order && options_.order != sizes) {
      input_.reject(header_.place,
                    fmt::format("gives the sizes of {} modes, against --order {}. If it is no "
                                "header, give --header-lines 0",
                                sizes, *options_.order));
    }
    const std::int64_t given = sizes > 0 ? sizes : options_.order.value_or(-1);
    const std::int64_t order = given > 0 ? given : std::max<std::int64_t>(1, fields - 1);
    const char* place = fields > 0 ? line_of(0).data() : header_.place;
    if (order > SparseTensor::most_modes) {
      input_.reject(place, fmt::format("makes a tensor of order {}; at most {} modes can be read",
                                       order, SparseTensor::most_modes));
    }
    if (fields > 0 && fields != order && fields != order + 1) {
      input_.reject(place, fmt::format("has {} fields, where an entry of order {} has {} indices "
                                       "and perhaps a value. See --order and --header-lines",
                                       fields, order, order));
    }
    return static_cast<int>(order);
  }

  /// Two headers have as many fields as an entry: the sizes and then the number of entries, and
  /// the order and then the sizes. Only the first can be told from an entry with some certainty.
  void look_for_sizes_in_first_entry() {
    const std::vector<std::int64_t> first = counts_in(line_of(0));
    if (std::ssize(first) != order_ + 1 || count() < 3) return;
    const auto are_sizes = [&](int from) {
      for (int mode = 0; mode < order_; ++mode) {
        const std::vector<std::int64_t>& indices = tensor_.indices[mode];
        if (*std::max_element(indices.begin() + 1, indices.end()) > first[from + mode])
          return false;
      }
      return true;
    };
    if (first.back() == count() - 1 && are_sizes(0)) {
      header_.sizes.assign(first.begin(), first.end() - 1);
      header_.place = take_line(header_.body).data();
      for (std::vector<std::int64_t>& indices : tensor_.indices) indices.erase(indices.begin());
      tensor_.values.erase(tensor_.values.begin());
      warn(
          "its first line is read as the sizes and the number of entries. If it is an entry, "
          "give --header-lines 0");
    } else if (first.front() == order_ && order_ > 1 && are_sizes(1)) {
      warn(
          "its first line is read as an entry. If it holds the order and the sizes, give "
          "--header-lines 1");
    }
  }

  void reject_first(int mode, std::int64_t index, const std::string& cause) const {
    const std::vector<std::int64_t>& indices = tensor_.indices[mode];
    input_.reject(line_of(std::ranges::find(indices, index) - indices.begin()).data(),
                  fmt::format("the index {} of mode {} {}", index, mode + 1, cause));
  }

  /// As in SPLATT, a mode counts from 0 if it has an index 0.
  void count_from_zero() {
    tensor_.sizes = header_.sizes;
    if (count() == 0) return;
    tensor_.sizes.resize(order_);
    std::vector<int> bases(order_);
    parallel_for(thread_count(context_), order_, [&](int mode) {
      std::vector<std::int64_t>& indices = tensor_.indices[mode];
      const auto [least, most] = std::ranges::minmax(indices);
      const int base = bases[mode] = options_.index_base.value_or(least > 0);
      if (least < base) reject_first(mode, least, "is below --index-base 1");
      if (header_.sizes.empty()) tensor_.sizes[mode] = most + 1 - base;
      if (most - base >= tensor_.sizes[mode]) {
        reject_first(mode, most,
                     fmt::format("counts from {}, and is past the size {} on line {}. Mend one of "
                                 "them, or pass over the header with --header-lines",
                                 base, tensor_.sizes[mode], input_.line_of(header_.place)));
      }
      if (base == 0) return;
      for (std::int64_t& index : indices) --index;
    });
    const auto zero = std::ranges::find(bases, 0);
    const auto one = std::ranges::find(bases, 1);
    if (zero == bases.end() || one == bases.end()) return;
    warn(
        fmt::format("mode {} has an index 0 and mode {} has none, so only modes with a 0 are "
                    "counted from 0. If all count from 0, give --index-base 0",
                    zero - bases.begin() + 1, one - bases.begin() + 1));
  }

  const Context& context_;
  const Input& input_;
  const TnsOptions& options_;
  std::vector<std::string>& warnings_;
  Header header_;
  int order_ = 0;
  SparseTensor tensor_;
};

}  // namespace
}  // namespace tns

SparseTensor read_tns(const Context& context, const Input& input, const TnsOptions& options,
                      std::vector<std::string>& warnings) {
  const int order = options.order.value_or(1);
  require_option(order >= 1 && order <= SparseTensor::most_modes,
                 fmt::format("--order must be from 1 to {}", SparseTensor::most_modes));
  require_option(options.index_base.value_or(0) == 0 || options.index_base == 1,
                 "--index-base must be 0 or 1");
  return tns::Reader(context, input, options, warnings).read();
}

}  // namespace gapless
