// The client's ordered queue of events. Callbacks are dispatched from it, and a program can also read it directly.
#pragma once

#include <functional>

#include "tidepool/prediction.hpp"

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
  items_removed = 8,
  items_added = 9,
  items_changed = 10,
  list_received = 11,     ///< Once, after those three, for each list of which a poll had any.
  lists_complete = 12,    ///< See `ActorView::lists_complete`. Only for actors that have lists or parts.
  game_event = 13,        ///< One that the game declared and the server sent.
  match = 14,             ///< A match has begun, or this client has joined a game that has levels. See `Client::match`.
  link_lost = 15,         ///< The state is now `resuming`.
  resumed = 16,           ///< It is `joined` again. What changed meanwhile follows, as ordinary events.
  predicted = 17,         ///< The pawn's own step has activated something.
  prediction_ended = 18,  ///< Once for each `predicted`.
  sought = 19,            ///< A replay has finished seeking. Every actor then follows, as having come into view.
};

/// The order within one poll is: removals, then actors that both came and went, then activations (players first, and
/// parents before what is attached to them), then changes, then each list's removed, added, changed and received, then
/// game events. Before an actor's removal come its last changes, the removal of its items, and the game events about it
/// that have arrived.
struct Event {
  EventKind kind = EventKind::joined;
  Tick tick = 0;        ///< The server's, as near as the client knows.
  ActorView actor{};    ///< If it is about an actor; else its id is null.
  PlayerView player{};  ///< If it is about a player; else its id is null.

  Cause cause = Cause::released;  ///< Of `remove`, `player_leave` and `prediction_ended`.

  // Of `change`.
  std::uint64_t field_key = 0;  ///< Compare it with `Field::key`.
  std::string_view field_name{};
  Value was{};
  Value now{};

  // Of the events of a list, whose holder is `actor`, `player` or else the world.
  ListId list{};
  std::string_view list_name{};
  std::span<const ItemView> items{};  ///< The batch. Removed items can still be read.
  std::size_t size = 0;               ///< Of the list, with everything in this poll applied.

  /// Of `game_event`. If it is about an actor that has gone, `actor` has its id and is not active.
  Message message{};

  Prediction prediction{};  ///< Of `predicted` and `prediction_ended`.
};

/// What `Client::on_list` calls, in this order, for each list that a poll changed. Any may be empty.
struct ListCallbacks {
  std::function<void(const Event&)> removed{};
  std::function<void(const Event&)> added{};
  std::function<void(const Event&)> changed{};
  std::function<void(const Event&)> received{};
};

}  // namespace tidepool
