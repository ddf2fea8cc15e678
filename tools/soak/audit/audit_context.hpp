// What the auditors of one client share: its player, what its events have reported, and where violations go.
#pragma once

#include <limits>

#include "tidepool/client.hpp"
#include "tools/soak/model/model.hpp"

namespace tidepool::testing {

struct AuditOptions {
  std::uint32_t number = 0;  ///< The client's number in reports.
  /// The budget and the limits on history and short-lived entities never delay this client's updates. So every entity
  /// that enters its view must be reported exactly once, with the true cause of its removal.
  bool keeps_up = false;
  /// Its link has no loss and no delay, so it must have each tick at once, whatever happens to other clients.
  bool perfect_link = false;
  Delivery delivery = Delivery::on_arrival;
};

/// One entity in the client's mirror, from its activation event to its removal event.
struct MirrorEntry {
  EntityPtr entity{};
  Tick since = 0;
  Values reported{};  ///< Each field's value, as events have reported it. Empty until it is first read.
};

struct AuditContext {
  const Model& model;
  const Client& client;
  Findings& findings;
  AuditOptions options;
  EntityPtr player{};                                    ///< Null until the client has joined.
  std::unordered_map<ActorId, MirrorEntry> in_mirror{};  ///< Actors, players, and the world under the null id.
  Tick match_end = 0;   ///< The tick of the last match end that the client has reported.
  Tick held_since = 0;  ///< Each value that the client holds was right at this tick, or at a later one.
  /// Events of later ticks may still be held back, under `Delivery::on_render_time`.
  Tick reported_through = options.delivery == Delivery::on_arrival ? std::numeric_limits<Tick>::max() : 0;

  /// The newest tick that the client can know anything of.
  [[nodiscard]] Tick newest() const { return std::max(client.tick(), match_end); }
  /// The oldest tick whose values the client may still hold, where it cannot say of which tick they are.
  [[nodiscard]] Tick oldest() const { return held_since < model.horizon() ? 0 : model.horizon(); }

  [[nodiscard]] Relevance relevance(const EntityHistory& entity, Tick tick) const {
    return model.relevance(*player, entity, tick);
  }
  [[nodiscard]] bool ever_seen(const EntityHistory& entity, Tick first, Tick last) const {
    return model.ever(entity, first, last, [&](Tick tick) { return relevance(entity, tick) != Relevance::no; });
  }
  [[nodiscard]] bool always_in_view(const EntityHistory& entity, Tick first, Tick last) const {
    return !model.ever(entity, first, last, [&](Tick tick) { return relevance(entity, tick) != Relevance::must; });
  }
  /// Whether the entity's lists and events may have reached the client in that tick.
  [[nodiscard]] Relevance event_relevance(const EntityHistory& entity, Tick tick) const;

  /// Whether the client's value is an acceptable copy of the server's at that tick.
  [[nodiscard]] bool agrees(const FieldDesc& field, const Value& mirrored, const Value& truth, Tick tick) const;
  /// Whether a reference is set exactly when its target is in the mirror.
  [[nodiscard]] bool follows_presence(ActorId mirrored, ActorId truth) const;

  /// Formats a value. An entity's id gets the name of its pool.
  [[nodiscard]] std::string text(const Value& value) const;
  void report(const EntityHistory* entity, Violation violation) const;
  void report_values(const EntityHistory& entity, SoakCheck check, const std::string& what, const std::string& field,
                     const Value& mirrored, const Value& truth) const {
    report(&entity, {check, what, field, text(mirrored), text(truth)});
  }
};

/// Returns the actor or player that the event is about, or null for the world.
inline ActorId subject_of(const Event& event) {
  return event.actor.id() ? event.actor.id() : ActorId(event.player.id().bits());
}

}  // namespace tidepool::testing
