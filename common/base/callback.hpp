// Calls into the game's code. Unwinding through a tick or a poll would leave it half done, so an exception from a
// callback is held until that work is finished, and thrown then.
#pragma once

#include <exception>
#include <utility>

namespace tidepool::detail {

/// Gives a variable a value until the end of a scope, however that ends.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

/// Where this thread's outermost `collect_exception` keeps the first one. Null outside any.
inline thread_local std::exception_ptr* deferred_exception = nullptr;

/// Runs `work`, and returns the first exception that a `call_game` inside it caught. A nested call returns none.
template <class Work>
[[nodiscard]] std::exception_ptr collect_exception(Work work) {
  std::exception_ptr first;
  const ScopedValue holder(deferred_exception, deferred_exception != nullptr ? deferred_exception : &first);
  work();
  return first;
}

/// Runs `work`, and then rethrows the first exception that a `call_game` inside it caught.
template <class Work>
void defer_exceptions(Work work) {
  if (const std::exception_ptr first = collect_exception(work)) std::rethrow_exception(first);
}

/// Calls the game's code and holds any exception. Outside `collect_exception`, an exception passes through.
template <class Callback>
void call_game(const Callback& callback) {
  try {
    callback();
  } catch (...) {
    if (deferred_exception == nullptr) throw;
    if (!*deferred_exception) *deferred_exception = std::current_exception();
  }
}

}  // namespace tidepool::detail
