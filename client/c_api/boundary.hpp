// Helpers for every call of the C ABI: they check handles, pointers and struct sizes, and turn errors into codes.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

#include "tidepool.h"
#include "tidepool/result.hpp"
#include "tidepool/time.hpp"

namespace tidepool::c_api {

/// Thrown inside a C call, and turned into a result code before the call returns.
struct Failure {
  tp_result code;
  std::string message;
};

[[noreturn]] void reject(const std::string& message, tp_result code = TP_INVALID_ARGUMENT);
/// Inside a `catch`: keeps the exception's message for `tp_last_error`.
tp_result report_exception() noexcept;
const char* last_error() noexcept;

template <class Work>
tp_result guarded(Work work) noexcept {
  try {
    work();
    return TP_OK;
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T unwrap(Result<T> result) {
  if (!result) reject(result.error().message, static_cast<tp_result>(result.error().code));
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

template <class T>
T& needed(T* pointer, const char* name) {
  if (pointer == nullptr) reject(std::string(name) + " is null");
  return *pointer;
}
inline std::string needed_text(const char* text, const char* name) { return &needed(text, name); }
inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }
/// The pointer may be null if the count is zero.
template <class T>
std::span<const T> array_of(const T* first, std::size_t count, const char* name) {
  return count > 0 ? std::span(&needed(first, name), count) : std::span<const T>();
}
template <class T>
T& at_index(std::span<T> all, std::size_t index) {
  if (index >= all.size())
    reject("index is " + std::to_string(index) + ", and there are " + std::to_string(all.size()));
  return all[index];
}
Time time_of(double seconds, const char* name);

/// Reads and checks the `size` member of an extensible struct.
std::size_t size_of_struct(const void* given, const char* name);

/// Copies the caller's struct into this build's layout. Members that the caller's version lacks are zero.
template <class T>
T read_struct(const T* given, const char* name) {
  const std::size_t size = size_of_struct(given, name);
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  if (std::any_of(bytes + std::min(size, sizeof(T)), bytes + size, [](unsigned char byte) { return byte != 0; }))
    reject(std::string(name) + " sets a member that this version of the library does not have");
  T copy{};
  std::memcpy(&copy, given, std::min(size, sizeof(T)));
  return copy;
}

/// Writes as many members as the caller's version of the struct has room for.
template <class T>
void write_struct(T* out, T value, const char* name) {
  value.size = size_of_struct(out, name);
  std::memset(out, 0, value.size);
  std::memcpy(out, &value, std::min(value.size, sizeof(T)));
}

/// Marks that a user's callback is running on this thread.
class InCallback {
 public:
  explicit InCallback(bool may_send = false);
  InCallback(const InCallback&) = delete;
  InCallback& operator=(const InCallback&) = delete;
  ~InCallback();

 private:
  bool may_send_;
};
/// Rejects a call that is unsafe inside a callback, such as a poll or a destroy.
void refuse_in_callback();
/// The same for an event or a request, which a handler may send.
void refuse_unless_in_handler();

template <class... Arguments>
auto call_back(auto* function, Arguments... arguments) {
  const InCallback scope;
  return function != nullptr ? function(arguments...) : decltype(function(arguments...))();
}

/// For a callback that only reports something. Unlike other callbacks, it may send events and requests.
template <class... Arguments>
void call_handler(auto* function, Arguments... arguments) {
  const InCallback scope(true);
  if (function != nullptr) function(arguments...);
}

/// Handles of all types come from one counter, so a handle of the wrong type is always rejected.
std::uint64_t next_handle();

/// Maps handles to objects of one type. It is never destroyed, since an engine may destroy its client from a static
/// destructor.
template <class T>
class Registry {
 public:
  static Registry& all() {
    static auto* registry = new Registry;
    return *registry;
  }

  std::uint64_t add(std::unique_ptr<T> object) {
    const std::scoped_lock lock(mutex_);
    return objects_.emplace(next_handle(), std::move(object)).first->first;
  }
  T& find(std::uint64_t handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(handle);
    if (found == objects_.end())
      reject(std::string("that is no ") + T::kNoun + ", or it has been destroyed", TP_BAD_HANDLE);
    return *found->second;
  }
  /// The object is destroyed after the lock is released, since its destructor may call the user's code.
  void erase(std::uint64_t handle) {
    std::unique_lock lock(mutex_);
    const auto taken = objects_.extract(handle);
    lock.unlock();
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::unique_ptr<T>> objects_;
};

/// Runs `work` on the object that has the handle.
template <class T, class Work>
tp_result with(std::uint64_t handle, Work work) noexcept {
  return guarded([&] { work(Registry<T>::all().find(handle)); });
}

template <class T>
tp_result destroy(std::uint64_t handle) noexcept {
  return with<T>(handle, [handle](const T& /*object*/) {
    refuse_in_callback();
    Registry<T>::all().erase(handle);
  });
}

}  // namespace tidepool::c_api
