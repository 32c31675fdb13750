// Shares of a fixed amount, such as the server's memory, which come back when their holder goes.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "http/message.hpp"

namespace gapless::http {

class Ledger {
 public:
  /// `when_full` is thrown at whoever asks for more than is left.
  Ledger(std::int64_t capacity, Refusal when_full)
      : capacity_(capacity), when_full_(std::move(when_full)) {}

  [[nodiscard]] std::int64_t taken() const { return taken_; }

 private:
  friend class Reservation;

  void take(std::int64_t amount, std::int64_t spare) {
    std::int64_t before = taken_;
    do {
      if (amount > 0 && amount + spare > capacity_ - before) throw Refusal(when_full_);
    } while (!taken_.compare_exchange_weak(before, before + amount));
  }

  std::int64_t capacity_;
  Refusal when_full_;
  std::atomic<std::int64_t> taken_ = 0;
};

class Reservation {
 public:
  Reservation() = default;
  Reservation(Ledger& ledger, std::int64_t amount) : ledger_(&ledger) { grow_to(amount); }
  ~Reservation() {
    if (ledger_ != nullptr) ledger_->taken_ -= amount_;
  }
  Reservation(Reservation&& other) noexcept { *this = std::move(other); }
  Reservation& operator=(Reservation&& other) noexcept {
    std::swap(ledger_, other.ledger_);
    std::swap(amount_, other.amount_);
    return *this;
  }

  /// It grows only if `spare` is then still left for others.
  void resize(std::int64_t amount, std::int64_t spare = 0) {
    ledger_->take(amount - amount_, spare);
    amount_ = amount;
  }

  void grow_to(std::int64_t amount) {
    if (amount > amount_) resize(amount);
  }

  /// Hands over up to `amount` of this one.
  Reservation split(std::int64_t amount) {
    Reservation part;
    part.ledger_ = ledger_;
    part.amount_ = std::min(amount, amount_);
    amount_ -= part.amount_;
    return part;
  }

  [[nodiscard]] bool is_held() const { return ledger_ != nullptr; }

 private:
  Ledger* ledger_ = nullptr;
  std::int64_t amount_ = 0;
};

}  // namespace gapless::http
