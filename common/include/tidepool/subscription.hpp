// The handle that keeps a callback registered.
#pragma once

#include <memory>
#include <utility>

namespace tidepool {

namespace detail {
struct Registration {
  bool live = true;
};
}  // namespace detail

/// The callback is not called once this is destroyed, even from inside it. Either may outlive the other side.
/// Cancel or destroy it on the thread of its world or client.
class [[nodiscard]] Subscription {
 public:
  Subscription() = default;
  explicit Subscription(std::shared_ptr<detail::Registration> registration) : registration_(std::move(registration)) {}
  Subscription(Subscription&&) noexcept = default;
  Subscription& operator=(Subscription&& other) noexcept {
    if (this != &other) {
      cancel();
      registration_ = std::move(other.registration_);
    }
    return *this;
  }
  ~Subscription() { cancel(); }

  void cancel() {
    if (registration_) registration_->live = false;
    registration_.reset();
  }
  /// Leaves the callback registered for as long as the world or client lasts.
  void keep() { registration_.reset(); }

 private:
  std::shared_ptr<detail::Registration> registration_;
};

}  // namespace tidepool
