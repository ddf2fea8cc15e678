// What the auditors of one client share: who it is, what it has been told, and where violations go.
#pragma once

#include <limits>

#include "tidepool/client.hpp"
#include "tools/soak/model/model.hpp"

namespace tidepool::testing {

struct AuditTerms {
  std::uint32_t number = 0;  ///< The client's, for reports.
  /// Neither the budget nor the limits on history and short lives will ever hold news back from this client. Then every
  /// stay in view must be reported exactly once, with the true cause of its end.
  bool keeps_up = false;
  /// Its link has no fault and no delay either, so it must have each tick at once, whatever befalls the others.
  bool witness = false;
  Delivery delivery = Delivery::on_arrival;
};

/// One life, from its activation on the client to its removal.
struct Stay {
  Entity entity{};
  Tick since = 0;
  Values told{};  ///< Each field's value, as the events have told it. Empty until it is first read.
};

struct AuditContext {
  const Model& model;
  const Client& client;
  Findings& findings;
  AuditTerms terms;
  Entity player{};                            ///< Null until the client has joined.
  std::unordered_map<ActorId, Stay> stays{};  ///< Of actors and players, and of the world under the null id.
  Tick match_end = 0;                         ///< The last that the client has been told of.
  Tick was_complete = 0;                      ///< The client's complete tick before this poll.
  /// News of later ticks may still be held back, under `Delivery::on_render_time`.
  Tick told_through = terms.delivery == Delivery::on_arrival ? std::numeric_limits<Tick>::max() : 0;

  /// The newest tick that the client can know anything of.
  [[nodiscard]] Tick newest() const { return std::max(client.tick(), match_end); }
  /// The oldest tick whose values the client may still hold, where it cannot say of which tick they are. The poll in
  /// which it catches up removes things with the values that they had before.
  [[nodiscard]] Tick oldest() const { return was_complete < model.horizon() ? 0 : model.horizon(); }

  [[nodiscard]] Seeing seeing(const Biography& entity, Tick tick) const { return model.seeing(*player, entity, tick); }
  [[nodiscard]] bool ever_seen(const Biography& entity, Tick first, Tick last) const {
    return model.ever(entity, first, last, [&](Tick tick) { return seeing(entity, tick) != Seeing::no; });
  }
  [[nodiscard]] bool always_in_view(const Biography& entity, Tick first, Tick last) const {
    return !model.ever(entity, first, last, [&](Tick tick) { return seeing(entity, tick) != Seeing::must; });
  }
  /// Whether what is about the life, its lists and events, may have reached the client in that tick.
  [[nodiscard]] Seeing hearing(const Biography& entity, Tick tick) const;

  /// Whether the client's value can stand for the server's as of that tick.
  [[nodiscard]] bool agrees(const FieldDesc& field, const Value& mirrored, const Value& truth, Tick tick) const;
  /// Whether a reference is set just when its target is in the mirror.
  [[nodiscard]] bool follows_presence(ActorId mirrored, ActorId truth) const;

  /// With the name of its pool, if it is a life's id.
  [[nodiscard]] std::string text(const Value& value) const;
  void report(const Biography* entity, Violation violation) const;
  void report_values(const Biography& entity, SoakCheck check, const std::string& what, const std::string& field,
                     const Value& mirrored, const Value& truth) const {
    report(&entity, {check, what, field, text(mirrored), text(truth)});
  }
};

/// The actor or player that it is about. Null for the world.
inline ActorId subject_of(const Event& event) {
  return event.actor.id() ? event.actor.id() : ActorId(event.player.id().bits());
}

}  // namespace tidepool::testing
