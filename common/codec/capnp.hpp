// Include this before any of Cap'n Proto's headers. Those of 0.9 rely on a reversed comparison that was later taken out
// of C++20, and that Clang 16 refuses.
#pragma once

#include <kj/string.h>

#if defined(__clang__) && __clang_major__ >= 16
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b.operator==(StringPtr(a)); }
}  // namespace kj
#endif
