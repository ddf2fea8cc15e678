#include "client/c_api/boundary.hpp"

#include <array>
#include <atomic>
#include <cmath>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "tidepool/token.hpp"

namespace tidepool::c_api {
namespace {

/// Plain data, so that a thread's end has nothing to destroy in a library that may have been unloaded.
thread_local std::array<char, 1024> error_text;
thread_local int callbacks_under_way = 0, handlers_under_way = 0;

tp_result keep_error(tp_result code, std::string_view message) noexcept {
  message = message.substr(0, error_text.size() - 1);
  error_text[message.copy(error_text.data(), detail::valid_utf8_prefix(message))] = '\0';
  return code;
}

}  // namespace

void reject(const std::string& message, tp_result code) {
  throw Failure{code, detail::printable(hide_secrets(message))};
}

tp_result report_exception() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return keep_error(failure.code, failure.message);
  } catch (const std::exception& other) {
    return keep_error(TP_INTERNAL, other.what());
  } catch (...) {
    return keep_error(TP_INTERNAL, "a callback threw");
  }
}

const char* last_error() noexcept { return error_text.data(); }

Time time_of(double seconds, const char* name) {
  // The limit fits a clock that counts from 1970, and keeps the sum of two times from overflowing.
  constexpr double kMostSeconds = 4.5e9;
  if (std::abs(seconds) <= kMostSeconds) return detail::to_time(seconds);
  reject(std::string(name) + " is " + detail::number(seconds) + ", expected seconds, up to 4500000000");
}

std::size_t size_of_struct(const void* given, const char* name) {
  constexpr std::size_t kLargestStruct = 4096;
  const std::size_t size = needed(static_cast<const std::size_t*>(given), name);
  if (size >= sizeof size && size <= kLargestStruct) return size;
  reject("the size of " + std::string(name) + " is " + std::to_string(size) + ": set it to the struct's sizeof");
}

InCallback::InCallback(bool may_send) : may_send_(may_send) {
  ++(may_send_ ? handlers_under_way : callbacks_under_way);
}
InCallback::~InCallback() { --(may_send_ ? handlers_under_way : callbacks_under_way); }

void refuse_unless_in_handler() {
  if (callbacks_under_way > 0) refuse_in_callback();
}

void refuse_in_callback() {
  if (callbacks_under_way + handlers_under_way > 0)
    reject("a callback may not poll, send, update or destroy anything: do that after it has returned", TP_BUSY);
}

std::uint64_t next_handle() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace tidepool::c_api
