#include "tools/soak/audit/play_auditor.hpp"

namespace tidepool::testing {

void PlayAuditor::check_event(const Event& event) {
  if (event.kind == EventKind::predicted) {
    ++context_.findings.counts.predictions;
    if (!predicted_.insert(event.prediction.id).second) report(nullptr, "a prediction began twice");
  }
  if (event.kind == EventKind::prediction_ended && predicted_.erase(event.prediction.id) == 0)
    report(nullptr, "a prediction ended twice, or before it began");
  if ((event.kind == EventKind::activate || event.kind == EventKind::remove) && event.tick > context_.reported_through)
    report(context_.model.find(event.actor.id()),
           "an event of tick " + std::to_string(event.tick) + " was reported before the render time reached it");
}

void PlayAuditor::end_poll() {
  const Client& client = context_.client;
  if (client.state() == ConnectionState::disconnected && !predicted_.empty())
    report(nullptr, "a prediction outlasted its connection");
  const std::optional<ActorView> pawn = client.pawn();
  if (pawn && !std::isfinite(length(pawn->render_transform().position)))
    report(context_.model.find(pawn->id()), "the player's own pawn is drawn at a place that is not finite");
}

void PlayAuditor::check_at_rest() const {
  const Model& model = context_.model;
  for (const EntityKind& pool : model.pools()) {
    for (const ActorView& actor : context_.client.actors(pool.pool)) {
      if (actor.attached()) continue;
      const EntityHistory& entity = *context_.in_mirror.at(actor.id()).entity;
      const Vec3 drawn = actor.render_transform().position;
      const Vec3 truth = entity.places.at(model.tick()).position;
      if (close_enough({.precision = model.manifest().position_precision}, drawn, truth)) continue;
      context_.report_values(entity, SoakCheck::play, "at rest, it is not drawn where it is", "its position", drawn,
                             truth);
    }
  }
}

}  // namespace tidepool::testing
