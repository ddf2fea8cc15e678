// How actors are sorted into arrays: a region holds groups, and a group holds pages.
#pragma once

#include <memory>
#include <optional>

#include "common/snapshot/keyed_array.hpp"

namespace tidepool::detail {

class ClientReplicator;
struct Group;
struct Region;
struct DependentRegion;

/// The pools' priorities, and above them what a player has to itself.
enum class Urgency : std::uint8_t { low, normal, high, first };

struct alignas(kCacheLine) Page {
  struct Reader {
    ClientReplicator* feed;
    std::uint32_t handle;
  };

  Urgency urgency = Urgency::normal;
  bool was_moving = false;  ///< When it was last sealed.
  Group* group = nullptr;
  std::vector<Reader> readers{};
  bool open = false;      ///< It is among its group's pages that may have room.
  bool sweeping = false;  ///< It is queued to have its memory of gone items trimmed.
  KeyedArray array{};
  std::vector<DependentRegion*> satellites{};  ///< Of the lives that it lists.
};

/// Which of a region's watchers may read a group.
struct Filter {
  PlayerId only{};                   ///< Null for all.
  std::vector<PlayerId> excluded{};  ///< Sorted.
  std::uint32_t list = 0;            ///< Gives each list pages of its own, so that a short one changes all at once.
  bool recorded = true;              ///< False for copies that are made for some clients, which a recording leaves out.

  [[nodiscard]] bool admits(PlayerId player) const {
    return (!only || only == player) && !std::ranges::binary_search(excluded, player);
  }
  bool operator==(const Filter&) const = default;
};

/// Actors that have the same readers and the same urgency.
struct Group {
  Region* region = nullptr;
  Filter filter{};
  Urgency urgency = Urgency::normal;
  std::vector<Page*> pages{};
  std::vector<Page*> open{};
};

/// What a client watches as a whole: a cell, a team, one player's own, or what everybody sees.
struct Region {
  /// By urgency: the page that last took an item for all watchers. Finding one by its group waits for memory four
  /// times.
  std::array<Page*, 4> filling{};
  std::vector<Group*> groups{};
  std::vector<ClientReplicator*> watchers{};
  std::optional<Vec3> centre{};  ///< Of a cell, or of the cell that a satellite's holder is in.

  void reserve(std::size_t readers) {
    constexpr std::size_t kUsualGroups = 4;
    groups.reserve(kUsualGroups);
    watchers.reserve(readers);
  }
};

/// The region of one holder's lists. It is watched by whoever reads a page that lists the holder, so the holder can
/// move from page to page without its items being sent again.
struct DependentRegion {
  Region region{};
  std::vector<Page*> anchors{};
  bool stirred = false;   ///< Its anchors, or their readers, have changed in this tick.
  bool orphaned = false;  ///< Its holder has ended.
};

}  // namespace tidepool::detail
