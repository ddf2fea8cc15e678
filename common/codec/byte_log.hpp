// A first-in, first-out queue of byte strings, each with a header. It allocates only when it is fuller than ever.
#pragma once

#include <vector>

#include "common/base/ring.hpp"
#include "common/codec/bytes.hpp"

namespace tidepool::detail {

template <class Header>
class ByteLog {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t byte_count() const { return live_; }
  /// The bytes of the entries from `first` on.
  [[nodiscard]] std::size_t byte_count(std::size_t first) const {
    return first < size() ? dropped_ + used_ - entries_[first].offset : 0;
  }

  [[nodiscard]] const Header& header(std::size_t index) const { return entries_[index].header; }
  /// Lasts until the next `push_back`. `kCopySlack` more bytes may be read after it.
  [[nodiscard]] ByteView bytes(std::size_t index) const {
    return {bytes_.data() + (entries_[index].offset - dropped_), entries_[index].size};
  }

  /// For this many entries and bytes at a time. As many bytes again may lie dead before them.
  void reserve(std::size_t entries, std::size_t bytes) {
    entries_.reserve(entries);
    bytes_.reserve(2 * bytes + kCopySlack);
  }
  void push_back(const Header& header, ByteView bytes) {
    // Moving the live bytes down only when they are the smaller half keeps the cost of a push constant.
    if (used_ - live_ > live_) {
      std::memcpy(bytes_.data(), bytes_.data() + (used_ - live_), live_);
      dropped_ += std::exchange(used_, live_) - live_;
    }
    if (used_ + bytes.size() + kCopySlack > bytes_.size()) bytes_.resize(used_ + bytes.size() + kCopySlack);
    entries_.push_back({header, dropped_ + used_, bytes.size()});
    std::ranges::copy(bytes, bytes_.data() + used_);
    used_ += bytes.size();
    live_ += bytes.size();
  }
  void prefetch_ends() const {
    entries_.prefetch(0, 1);
    entries_.prefetch(entries_.size(), 1);
    prefetch(bytes_.data() + used_);
  }
  void pop_front() {
    live_ -= entries_.front().size;
    entries_.pop_front();
  }
  void clear() {
    entries_.clear();
    live_ = 0;
  }

 private:
  struct Entry {
    Header header{};
    std::size_t offset = 0;  ///< Counted from the first byte ever pushed.
    std::size_t size = 0;
  };

  Ring<Entry> entries_;
  std::vector<std::uint8_t> bytes_;
  std::size_t used_ = 0;
  std::size_t live_ = 0;  ///< How many of the used bytes, at their end, belong to entries.
  std::size_t dropped_ = 0;
};

}  // namespace tidepool::detail
