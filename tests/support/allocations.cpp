#include "tests/support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

std::size_t allocation_count = 0;

void* counted_block(std::size_t bytes, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
  ++allocation_count;
  const auto step = static_cast<std::size_t>(alignment);
  return step <= alignof(std::max_align_t) ? std::malloc(bytes + 1)
                                           : std::aligned_alloc(step, (bytes / step + 1) * step);
}

void* or_bad_alloc(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

std::size_t tidepool::testing::allocations_so_far() { return allocation_count; }

// Every form, since a sanitizer's own do not call one another as the standard library's do.
void* operator new(std::size_t bytes) { return or_bad_alloc(counted_block(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t to) { return or_bad_alloc(counted_block(bytes, to)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return counted_block(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t& /*tag*/) noexcept {
  return counted_block(bytes, to);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*to*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*to*/) noexcept { std::free(memory); }
void* operator new[](std::size_t bytes) { return or_bad_alloc(counted_block(bytes)); }
void* operator new[](std::size_t bytes, std::align_val_t to) { return or_bad_alloc(counted_block(bytes, to)); }
void* operator new[](std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return counted_block(bytes); }
void* operator new[](std::size_t bytes, std::align_val_t to, const std::nothrow_t& /*tag*/) noexcept {
  return counted_block(bytes, to);
}
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t /*to*/) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*bytes*/, std::align_val_t /*to*/) noexcept { std::free(memory); }
