// A list whose links are in its items, so that joining and leaving take constant time and no allocation.
#pragma once

namespace tidepool::detail {

template <class T>
struct Links {
  T* previous = nullptr;
  T* next = nullptr;
};

/// `Member` says which of an item's links to use. It is given to each call, since items may be incomplete here.
template <class T>
class IntrusiveList {
 public:
  using Member = Links<T> T::*;

  [[nodiscard]] T* front() const { return first_; }

  /// The first item's `previous` is the last item, which saves a pointer in every list.
  void push_back(T& item, Member member) {
    item.*member = {first_ != nullptr ? (first_->*member).previous : &item, nullptr};
    if (first_ == nullptr) {
      first_ = &item;
      return;
    }
    ((item.*member).previous->*member).next = &item;
    (first_->*member).previous = &item;
  }

  void push_front(T& item, Member member) {
    item.*member = {first_ != nullptr ? (first_->*member).previous : &item, first_};
    if (first_ != nullptr) (first_->*member).previous = &item;
    first_ = &item;
  }

  void erase(T& item, Member member) {
    const auto [previous, next] = item.*member;
    ((next != nullptr ? next : first_)->*member).previous = previous;
    (&item == first_ ? first_ : (previous->*member).next) = next;
  }

 private:
  T* first_ = nullptr;
};

}  // namespace tidepool::detail
