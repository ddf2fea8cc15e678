// A server starts each tick with cold caches, and waiting for memory is most of its time. These hints let the waits
// overlap. They change no result, and any address is safe.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tidepool::detail {

inline constexpr std::size_t kCacheLine = 64;

inline void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t bytes = 1) {
#if defined(__GNUC__)
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine) {
    // As a number, since an empty container's address is null. NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + offset));
    __asm__ volatile("");  // Or GCC finds that a function of nothing but hints has no effect, and drops calls to it.
  }
#endif
}

/// For more cache lines than the processor can prefetch at once. The memory must exist, but may be uninitialised.
inline void preload(const void* first, std::size_t bytes = 1) {
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine) {
    [[maybe_unused]] const unsigned char byte = static_cast<const volatile unsigned char*>(first)[offset];
  }
}

}  // namespace tidepool::detail
