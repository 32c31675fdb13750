#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "gapless/error.hpp"

namespace gapless {

/// What a solver remembers between sweeps, beside its factors, as a list of numbers. Each part of
/// the solver names its own once, in a call that serves to write and to read them. Checkpoints hold
/// the list, so a change to it is a change of their format.
class Record {
 public:
  /// To be written.
  Record() = default;
  /// To be read.
  explicit Record(std::vector<double> numbers) : numbers_(std::move(numbers)), is_read_(true) {}

  [[nodiscard]] bool is_read() const { return is_read_; }
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

  template <class... Numbers>
  void keep(Numbers&... numbers) {
    (keep_one(numbers), ...);
  }

 private:
  template <class Number>
  void keep_one(Number& number) {
    if (!is_read_) return numbers_.push_back(static_cast<double>(number));
    if (next_ == numbers_.size()) {
      throw Error(ErrorKind::bad_input, "the checkpoint lacks part of the fit; remove it");
    }
    number = static_cast<Number>(numbers_[next_++]);
  }

  std::vector<double> numbers_;
  std::size_t next_ = 0;
  bool is_read_ = false;
};

}  // namespace gapless
