// The kernels behind a tensor's features. A step is written once, and each back end supplies the
// loops and a sort.
#pragma once

#include <variant>

#include "kernels/tensor_steps.hpp"

namespace gapless {
namespace tensor_steps {

using Plain = std::variant<PackIndices, FindSigns, PackValues, NumberPlaces, GatherWords,
                           SumBatches, CountFibers>;
using Marking = std::variant<MarkNonzeros, MarkRuns>;
using OnMarks = std::variant<KeepWords, ListStarts>;

/// Each column comes with a spare one as long.
struct Sorting {
  std::int64_t count;
  int low_bit;
  int end_bit;
  Word* keys[2];
  Word* carried[2];  ///< Null if the keys travel alone.
};

}  // namespace tensor_steps

class TensorKernels {
 public:
  virtual ~TensorKernels() = default;

  /// Returns the bits that any of the steps returned.
  virtual unsigned for_each(std::int64_t count, const tensor_steps::Plain& step) = 0;
  /// A stable sort by some of the keys' bits. Returns whether it ended in the spare columns.
  virtual bool sort(const tensor_steps::Sorting& sorting) = 0;
  /// `groups` has room for whole tiles. Each of `tiles` gets the number of its own marks.
  virtual void mark(std::int64_t places, const tensor_steps::Marking& step,
                    tensor_steps::MarkGroup* groups, tensor_steps::MarkCounts* tiles) = 0;
  /// Takes a step at each mark of a level. They are numbered from 0.
  virtual void for_marks(const tensor_steps::Marks& marks, int level,
                         const tensor_steps::OnMarks& step) = 0;
  virtual tensor_steps::Tally tally(const tensor_steps::RunList& list) = 0;
};

}  // namespace gapless
