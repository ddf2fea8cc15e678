// Keeps objects at fixed addresses, and keeps what they have allocated for their next use.
#pragma once

#include <deque>
#include <vector>

namespace tidepool::detail {

template <class T>
class Store {
 public:
  /// As its last user left it.
  T& take() {
    if (spare_.empty()) {
      spare_.push_back(&all_.emplace_back());
      if (spare_.capacity() < all_.size()) spare_.reserve(2 * all_.size());
    }
    T* item = spare_.back();
    spare_.pop_back();
    return *item;
  }
  void give_back(T& item) { spare_.push_back(&item); }

  /// Those in use and the spare ones.
  [[nodiscard]] std::deque<T>& all() { return all_; }

 private:
  std::deque<T> all_;
  std::vector<T*> spare_;
};

}  // namespace tidepool::detail
