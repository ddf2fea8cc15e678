#include "tests/support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
std::size_t allocation_count = 0;
}

std::size_t tidepool::testing::allocations_so_far() { return allocation_count; }

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count;
  return std::malloc(bytes + 1);
}
void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
