// Callbacks filed under a key, which may be added and cancelled while they are being called.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "common/base/callback.hpp"
#include "tidepool/subscription.hpp"

namespace tidepool::detail {

template <class Argument>
class Listeners {
 public:
  using Callback = std::function<void(const Argument&)>;

  Subscription add(std::uint64_t key, Callback callback) {
    auto& list = lists_[key];
    if (!calling_) std::erase_if(list, [](const auto& entry) { return !entry->live; });
    auto entry = std::make_shared<Entry>();
    entry->callback = std::move(callback);
    list.push_back(entry);
    return Subscription(std::move(entry));
  }

  [[nodiscard]] bool empty() const { return lists_.empty(); }

  /// In the order they were added. One added during the call waits for the next.
  void call(std::uint64_t key, const Argument& argument) {
    const auto found = lists_.find(key);
    if (found == lists_.end()) return;
    auto& list = found->second;
    {
      const ScopedValue calling(calling_, true);
      for (std::size_t i = 0, count = list.size(); i < count; ++i) {
        if (list[i]->live) call_game([&] { list[i]->callback(argument); });
      }
    }
    if (!calling_) std::erase_if(list, [](const auto& entry) { return !entry->live; });
  }

 private:
  struct Entry : Registration {
    Callback callback;
  };

  std::unordered_map<std::uint64_t, std::vector<std::shared_ptr<Entry>>> lists_;
  bool calling_ = false;
};

}  // namespace tidepool::detail
