// Everything that the server knows of one life. A new life starts from a new one of these, so nothing carries over.
#pragma once

#include <memory>
#include <vector>

#include "common/schema/catalog.hpp"
#include "server/world/input_queue.hpp"
#include "server/world/intrusive_list.hpp"
#include "tidepool/actor.hpp"
#include "tidepool/disconnect.hpp"
#include "tidepool/token.hpp"

namespace tidepool::detail {

class ActorPool;
struct Timer;

/// What has happened to a life since the last commit.
using Dirt = std::uint8_t;
namespace dirt {
inline constexpr Dirt kBorn = 1;
inline constexpr Dirt kMoved = 2;
inline constexpr Dirt kTurned = 4;
inline constexpr Dirt kFields = 8;
inline constexpr Dirt kAudience = 16;  ///< Owner, team, visibility or parent.
inline constexpr Dirt kVelocity = 32;
inline constexpr Dirt kEnded = 64;
inline constexpr Dirt kJumped = 128;
}  // namespace dirt

/// Each list is sorted, and no player is in both.
struct Exceptions {
  std::vector<PlayerId> shown{};
  std::vector<PlayerId> hidden{};
};

struct PlayerState {
  IntrusiveList<Life> owned{};
  Vec3 viewpoint{};
  bool follows_pawn = true;
  bool connected = false;
  bool entered = false;
  ActorId follows{};
  std::vector<InputQueue> inputs{};
  Bytes payload{};
  std::optional<Disconnect> leaving{};
  std::optional<TokenClaims> token{};
};

struct alignas(kCacheLine) Life {
  // What moving an actor touches comes first.
  ActorId id{};
  ActorPool* pool = nullptr;
  Life* parent = nullptr;  ///< Or an item's holder. Kept when the life ends, for its last transform and audience.
  bool active = false;
  Dirt dirty = 0;
  bool watched = false;   ///< Its next change of place puts it in `WorldState::displaced`, and clears this.
  bool scaled = false;    ///< Saves reading the scale, which lies in the next cache line.
  std::uint32_t row = 0;  ///< Dense within the pool, and not given to another life before the tick ends.
  Transform local{};      ///< Relative to the parent's socket, if there is a parent.

  Word* words = nullptr;
  Tick born = 0;
  Vec3 velocity{};
  std::uint32_t place = 0;  ///< In the pool's order of activation.
  Cause cause = Cause::released;
  Visibility visibility = Visibility::always;
  WithParent with_parent = WithParent::sleep;
  Team own_team = 0;
  Team owner_team = 0;
  bool in_movers = false;
  bool driven = false;  ///< Its player's inputs move it, and so its velocity does not.
  bool pushed = false;  ///< Its velocity has been set, even to what it was. Whatever steers it clears this.
  PlayerId owner{};     ///< A player is its own owner.
  double lifespan = 0;
  IntrusiveList<Timer> timers{};  ///< That of its lifespan comes first.
  IntrusiveList<Life> children{};
  Links<Life> sibling{};  ///< Among its parent's children, or in its list.
  Links<Life> same_owner{};
  std::unique_ptr<Exceptions> exceptions{};
  std::unique_ptr<PlayerState> player{};

  [[nodiscard]] Team team() const { return own_team != 0 ? own_team : owner_team; }
};

/// One list of one holder.
struct ListHead {
  IntrusiveList<Life> items{};
  std::uint32_t size = 0;
};

static_assert(sizeof(Life) / kCacheLine % 2 == 1,
              "with an even stride, the first lines of lives share a few cache sets");

}  // namespace tidepool::detail
