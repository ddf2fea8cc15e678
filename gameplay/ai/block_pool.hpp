// Allocates fixed-size blocks that never move. Reserved blocks are not touched until taken, so they cost no real
// memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace tidepool::detail {

class BlockPool {
 public:
  explicit BlockPool(std::size_t bytes) : stride_((bytes + kAlignment - 1) / kAlignment * kAlignment) {}

  /// Makes room for `count` more.
  void add(std::size_t count) {
    if (count == 0) return;
    auto* chunk = static_cast<std::byte*>(chunks_.emplace_back(::operator new(count* stride_)).get());
    capacity_ += count;
    free_.reserve(capacity_);
    // New blocks are taken after the existing ones, in address order.
    free_.insert(free_.begin(), count, nullptr);
    for (std::size_t i = 0; i < count; ++i) free_[count - 1 - i] = chunk + i * stride_;
  }

  /// Returns a block, which is not cleared.
  std::byte* take() {
    if (free_.empty()) add(std::max<std::size_t>(capacity_ / 8, 16));
    std::byte* block = free_.back();
    free_.pop_back();
    return block;
  }
  void give_back(void* block) { free_.push_back(static_cast<std::byte*>(block)); }

 private:
  struct FreeChunk {
    void operator()(void* chunk) const { ::operator delete(chunk); }
  };
  static constexpr std::size_t kAlignment = 8;

  std::size_t stride_;
  std::size_t capacity_ = 0;
  std::vector<std::unique_ptr<void, FreeChunk>> chunks_;
  std::vector<std::byte*> free_;
};

}  // namespace tidepool::detail
