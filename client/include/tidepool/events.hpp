// The client's one ordered queue. Callbacks are dispatched from it, and it can be read as it is.
#pragma once

#include "tidepool/views.hpp"

namespace tidepool {

/// The numbers are stable. Skip kinds that you do not know.
enum class EventKind : std::uint8_t {
  joined = 0,    ///< The server has admitted this client, and the manifest is here.
  manifest = 1,  ///< The server has rebuilt pools, and a new manifest is here.
  activate = 2,
  change = 3,  ///< Of one field of an actor, a player or the world.
  remove = 4,
  player_join = 5,
  player_leave = 6,
  disconnected = 7,  ///< The last event. Everything has been removed before it.
};

/// Within one poll: removals, then lives that both came and went, then activations (players first, and parents before
/// what is attached to them), then changes. The last changes of what is removed come just before its removal.
struct Event {
  EventKind kind = EventKind::joined;
  Tick tick = 0;        ///< The server's, as near as the client knows.
  ActorView actor{};    ///< If it is about an actor; else its id is null.
  PlayerView player{};  ///< If it is about a player; else its id is null.

  Cause cause = Cause::released;  ///< Of `remove` and `player_leave`.

  // Of `change`.
  std::uint64_t field_key = 0;  ///< Compare it with `Field::key`.
  std::string_view field_name{};
  Value was{};
  Value now{};
};

}  // namespace tidepool
