// A server starts each tick with cold caches, and waiting for memory is most of its time. These hints let the waits
// overlap. They change no result, and any address is safe.
#pragma once

#include <cstddef>

namespace tidepool::detail {

inline constexpr std::size_t kCacheLine = 64;

inline void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t bytes = 1) {
#if defined(__GNUC__)
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine) {
    __builtin_prefetch(static_cast<const char*>(first) + offset);
  }
#endif
}

}  // namespace tidepool::detail
