#pragma once

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <iterator>
#include <type_traits>

#include "support/bits.hpp"

namespace relane::front {

/// A hash that is the same in every run, since no padding or pointer can go into it.
class Hasher {
 public:
  template <typename... T>
  void add(const T&... each) {
    (add_items(&each, 1), ...);
  }
  template <typename List>
  void add_list(const List& list) {
    add(u64{std::size(list)});
    add_items(std::data(list), std::size(list));
  }
  u64 value() const { return value_; }

 private:
  template <typename T>
  void add_items(const T* items, size_t count) {
    static_assert(std::has_unique_object_representations_v<T> && !std::is_pointer_v<T>);
    if (count != 0) value_ = XXH64(items, count * sizeof(T), value_);
  }

  u64 value_ = 0;
};

}  // namespace relane::front
