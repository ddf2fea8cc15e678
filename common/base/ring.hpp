// A double-ended queue in one block of memory. It allocates only when it grows past its largest size so far.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "common/base/prefetch.hpp"

namespace tidepool::detail {

/// A full ring grows instead of overwriting its oldest element, and that invalidates references. Popping and clearing
/// destroy nothing: an element keeps what it owns until its place is used again. No call checks for an empty ring.
template <class T>
class Ring {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

  T& operator[](std::size_t index) { return items_[(head_ + index) & mask_]; }
  const T& operator[](std::size_t index) const { return items_[(head_ + index) & mask_]; }
  T& front() { return (*this)[0]; }
  const T& front() const { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  /// Allocates room for `count` elements. The ring spreads into that room only as it fills, so a short queue keeps to a
  /// few cache lines.
  void reserve(std::size_t count) { items_.reserve(std::bit_ceil(count)); }

  /// Appends an element without resetting it, so that the buffers of its previous use are reused.
  T& extend() {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    return (*this)[size_++];
  }
  void push_back(T item) { extend() = std::move(item); }
  void pop_front(std::size_t count = 1) {
    head_ = (head_ + count) & mask_;
    size_ -= count;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  /// Loads `count` places from `index` on into the cache, whether they are in use yet or not.
  void prefetch(std::size_t index, std::size_t count) const {
    const std::size_t first = (head_ + index) & mask_;
    const std::size_t run = std::min(count, capacity_ - first);
    detail::prefetch(items_.data() + first, run * sizeof(T));
    detail::prefetch(items_.data(), std::min(count - run, first) * sizeof(T));
  }

 private:
  [[gnu::noinline]] void grow() {
    std::rotate(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(head_), items_.end());
    items_.resize(std::max<std::size_t>(2 * capacity_, 2));
    capacity_ = items_.size();
    mask_ = capacity_ - 1;
    head_ = 0;
  }

  std::vector<T> items_;
  std::size_t capacity_ = 0;
  std::size_t mask_ = 0;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace tidepool::detail
