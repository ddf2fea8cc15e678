// Asking whether there is memory, before a change that could not be undone halfway.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace tidepool::detail {

/// Whether the system would grant that much more, and leave room for the match to go on. It touches none of it, so it
/// takes no time.
inline bool can_allocate(std::size_t bytes) {
  constexpr std::size_t kRoomToGoOn = std::size_t{16} << 20;
  bytes += kRoomToGoOn;
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block != MAP_FAILED && munmap(block, bytes) == 0;
}

}  // namespace tidepool::detail
