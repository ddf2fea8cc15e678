// Who may see a life.
#pragma once

#include "server/replication/page.hpp"
#include "server/world/life.hpp"

namespace tidepool::detail {

struct Audience {
  enum class Reach : std::uint8_t { nobody, nearby, everybody, team };

  Reach reach = Reach::nobody;
  Team team = 0;
  Filter filter{};                ///< Who is left out of that reach.
  std::vector<PlayerId> shown{};  ///< Who sees it besides. Sorted, and none of them is left out.

  /// Becomes the audience of `life`, keeping its memory.
  void assign(const Life& life);
  /// Whether the life's owner would see it from close by, and so may have its owner-only fields.
  [[nodiscard]] bool includes_owner(const Life& life) const;
};

/// The life at the top of a chain of attached ones, whose cell they all share.
const Life& root_of(const Life& life);

}  // namespace tidepool::detail
