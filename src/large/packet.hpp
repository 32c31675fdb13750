// Values as bytes, for other processes of the same program and for checkpoints.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "comm/world.hpp"
#include "lowrank/record.hpp"

namespace gapless {

// A type that is neither plain bytes, a sequence nor optional lists its members in a function
// `members_of(value, visit)`. So does every struct that a checkpoint stores, whose layout may
// change; those lists are the file's format, and must stay as they are.

template <class T>
concept MayBeAbsent = requires(T value) { value.has_value(); };

template <class T, class Visitor>
concept Plain = std::is_trivially_copyable_v<T> && !MayBeAbsent<T> &&
                !requires(T value, Visitor visit) { members_of(value, visit); };

class Packer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

  World::Bytes bytes;

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (Plain<T, Packer>) {
      add_bytes(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (MayBeAbsent<T>) {
      add(value.has_value());
      if (value) add(*value);
    } else if constexpr (requires { value.data(); }) {
      add(value.size());
      if constexpr (Plain<typename T::value_type, Packer>) {
        add_bytes(std::as_bytes(std::span(value)));
      } else {
        for (const auto& item : value) add(item);
      }
    } else {
      members_of(const_cast<T&>(value), *this);
    }
  }

  void add_bytes(std::span<const std::byte> more) {
    const std::size_t size = bytes.size();
    bytes.resize(size + more.size());
    if (!more.empty()) std::memcpy(&bytes[size], more.data(), more.size());
  }
};

class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

 private:
  template <class T>
  void take(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = 0;
      take(byte);
      value = byte != 0;
    } else if constexpr (Plain<T, Unpacker>) {
      take_bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (MayBeAbsent<T>) {
      bool has_value = false;
      take(has_value);
      if (has_value) take(value.emplace());
    } else if constexpr (requires { value.data(); }) {
      std::size_t size = 0;
      take(size);
      require_left(size);
      value.resize(size);
      if constexpr (Plain<typename T::value_type, Unpacker>) {
        take_bytes(std::as_writable_bytes(std::span(value)));
      } else {
        for (auto& item : value) take(item);
      }
    } else {
      members_of(value, *this);
    }
  }

  void require_left(std::size_t bytes) const { require_sound_checkpoint(bytes <= rest_.size()); }

  void take_bytes(std::span<std::byte> into) {
    require_left(into.size());
    if (!into.empty()) std::memcpy(into.data(), rest_.data(), into.size());
    rest_ = rest_.subspan(into.size());
  }

  std::span<const std::byte> rest_;
};

template <class T>
World::Bytes packed(const T& value) {
  Packer packer;
  packer(value);
  return std::move(packer.bytes);
}

template <class T>
T unpacked(std::span<const std::byte> bytes) {
  T value{};
  Unpacker{bytes}(value);
  return value;
}

/// Everyone gets the first process's `value`.
template <class T>
void broadcast(World& world, T& value) {
  if (world.place().size == 1) return;
  World::Bytes bytes = packed(value);
  world.broadcast(bytes);
  value = unpacked<T>(bytes);
}

}  // namespace gapless
