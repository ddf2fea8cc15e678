// Preallocates the containers that keep their memory. They can still grow beyond what was reserved.
#pragma once

#include "common/base/ring.hpp"
#include "common/base/store.hpp"

namespace tidepool::detail {

/// Gives the store `count` spare objects, and calls `prepare` on each.
template <class T, class Prepare>
void make_room(Store<T>& store, std::size_t count, Prepare prepare) {
  std::vector<T*> made(count);
  for (T*& item : made) prepare(*(item = &store.take()));
  for (; !made.empty(); made.pop_back()) store.give_back(*made.back());
}

}  // namespace tidepool::detail
