#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <new>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "support/work.hpp"

namespace relane {

/// A vector of plain data whose first `kInline` items need no allocation. A compile keeps dozens of
/// short lists, and on a small shader allocating them would cost more than using them.
template <typename T, std::size_t kInline = std::max<std::size_t>(256 / sizeof(T), 1)>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  SmallVector() {}  // NOLINT(modernize-use-equals-default): that would let `{}` clear the storage.
  explicit SmallVector(std::size_t count, const T& item = T{}) { resize(count, item); }
  SmallVector(std::initializer_list<T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }
  ~SmallVector() { release(); }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& operator[](std::size_t index) {
    assert(index < size_);
    return items_[index];
  }
  const T& operator[](std::size_t index) const {
    assert(index < size_);
    return items_[index];
  }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      grow(count);
  }
  /// Adds `count` items for the caller to fill in.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    size_ += count;
    return end() - count;
  }
  [[gnu::always_inline]] T& push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + 1);
    return *new (items_ + size_++) T(item);
  }
  /// Counts in the items that the caller has put in the room after the last.
  void take_reserved(std::size_t count) {
    assert(count >= size_ && count <= capacity_);
    size_ = count;
  }
  /// `items` must not lie in this vector.
  void append(std::span<const T> items) {
    if (!items.empty()) std::memcpy(extend(items.size()), items.data(), items.size_bytes());
  }
  void pop_back() { truncate(size_ - 1); }
  void truncate(std::size_t count) {
    assert(count <= size_);
    size_ = count;
  }
  void erase_from(const T* first) { truncate(static_cast<std::size_t>(first - items_)); }
  void clear() { size_ = 0; }
  void resize(std::size_t count, T item = T{}) {
    if (count <= size_) return truncate(count);
    const std::size_t added = count - size_;
    fill(extend(added), added, item);
  }
  void assign(std::size_t count, T item) {
    clear();
    resize(count, item);
  }

 private:
  T* storage() { return kInline == 0 ? nullptr : reinterpret_cast<T*>(storage_); }

  /// In blocks, since a compiler will not do that for a struct.
  static void fill(T* first, std::size_t count, const T& item) {
    if constexpr (sizeof(T) == 1) {
      std::fill_n(first, count, item);
    } else {
      // As few as fill whole vector registers, where they then stay.
      constexpr std::size_t kBlock = std::min<std::size_t>(16 / std::gcd(sizeof(T), 16U), 8);
      const auto block = [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
        return std::array{(static_cast<void>(kIndex), item)...};
      }(std::make_index_sequence<kBlock>());
      for (; count >= 4 * kBlock; count -= 4 * kBlock, first += 4 * kBlock) {
        std::memcpy(static_cast<void*>(first), &block, sizeof block);
        std::memcpy(static_cast<void*>(first + kBlock), &block, sizeof block);
        std::memcpy(static_cast<void*>(first + 2 * kBlock), &block, sizeof block);
        std::memcpy(static_cast<void*>(first + 3 * kBlock), &block, sizeof block);
      }
      for (; count > 0; --count, ++first) new (first) T(item);
    }
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    count = std::max(count, 2 * capacity_);
    WorkBudget::spend(count * sizeof(T) / WorkBudget::kBytesPerStep);
    T* const larger = static_cast<T*>(::operator new(count * sizeof(T)));
    if (size_ != 0) std::memcpy(larger, items_, size_ * sizeof(T));
    release();
    items_ = larger;
    capacity_ = count;
  }
  void release() {
    if (items_ != storage()) ::operator delete(items_);
  }
  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    const bool is_inline = kInline != 0 && capacity_ == kInline;
    items_ = is_inline ? storage() : other.items_;
    if (is_inline && size_ != 0) std::memcpy(storage_, other.storage_, size_ * sizeof(T));
    other.items_ = other.storage();
    other.size_ = 0;
    other.capacity_ = kInline;
  }

  T* items_ = storage();
  std::size_t size_ = 0;
  std::size_t capacity_ = kInline;
  alignas(T) std::byte storage_[std::max<std::size_t>(kInline * sizeof(T), 1)];
};

}  // namespace relane
