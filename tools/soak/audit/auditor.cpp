#include "tools/soak/audit/auditor.hpp"

namespace tidepool::testing {

void Auditor::note_tick() {
  // While a new manifest is on its way, a client may never be told of a page that passes through its view.
  if (context_.model.manifest().number != manifest_number_) allow_lag();
  if (!context_.player) return;
  entities_.note_tick();
  events_.catch_up();
}

bool Auditor::find_own_player() {
  const ActorId id(context_.client.player_id().bits());
  if (context_.player || !id) return context_.player != nullptr;
  const EntityHistory* player = context_.model.find(id);
  if (player == nullptr) {
    context_.report(nullptr, {SoakCheck::connection, "the client is a player that the server never had"});
    return false;
  }
  context_.player = player->shared_from_this();
  context_.in_mirror[{}] = {context_.model.find(ActorId())->shared_from_this()};
  events_.catch_up();
  return true;
}

void Auditor::check_event(const Event& event) {
  const ActorId id = subject_of(event);
  context_.findings.add_to_fingerprint(id.bits() + static_cast<std::uint64_t>(event.tick) * 32 +
                                       static_cast<std::uint64_t>(event.kind));
  if (event.kind == EventKind::change) states_.check_change(event);
  if (event.kind == EventKind::game_event) events_.check_event(event);
  if (event.list != ListId()) lists_.check_batch(event);
  play_.check_event(event);
  const bool arrives = event.kind == EventKind::activate || event.kind == EventKind::player_join;
  if (!arrives && event.kind != EventKind::remove && event.kind != EventKind::player_leave) return;

  const auto entry = context_.in_mirror.find(id);
  const EntityHistory* known = entry != context_.in_mirror.end() ? entry->second.entity.get() : context_.model.find(id);
  if (known == nullptr) {
    context_.report(nullptr, {.check = SoakCheck::lifecycle,
                              .what = "no such entity ever existed",
                              .actor = to_text(event.actor.pool_name(), id)});
  } else if (arrives) {
    entities_.check_arrival(event, *known);
  } else {
    if (event.kind == EventKind::remove) states_.check_last_state(event);
    // Keep the history alive, since the entry that is about to be erased may hold its last reference.
    entities_.check_departure(event, *known->shared_from_this());
  }
}

void Auditor::check_mirror(std::optional<SoakCheck> equality) {
  const Client& client = context_.client;
  if (client.state() != ConnectionState::disconnected && client.complete_tick() > 0) {
    entities_.check_complete_through(equality ? context_.model.tick() : client.complete_tick());
  }
  states_.check_mirror(equality);
  lists_.check_mirror();
  if (equality) lists_.check_equal(*equality);
  unswept_ = false;
}

bool Auditor::must_be_current() const {
  const EntityHistory& player = *context_.player;
  const Tick tick = context_.model.tick();
  // Joining and loading take a few ticks, on any link.
  return context_.options.perfect_link && context_.client.state() == ConnectionState::joined && !player.ended &&
         player.born + 1 < tick && player.view_states.at(tick).entered && player.view_states.at(tick - 1).entered;
}

void Auditor::check_poll(bool sweep) {
  if (!find_own_player()) return;
  const Client& client = context_.client;
  for (const Event& event : client.events()) {
    if (event.kind == EventKind::match) context_.match_end = event.tick;
  }
  // No event is held back past the end of a match or of the connection. The render time moves back after a stall, and
  // then only the ticks that the client already had count as reported.
  const Tick had = std::min(context_.reported_through, std::exchange(polled_tick_, client.tick()));
  context_.reported_through =
      client.state() == ConnectionState::disconnected || context_.options.delivery == Delivery::on_arrival
          ? std::numeric_limits<Tick>::max()
          : std::max({had, context_.match_end, static_cast<Tick>(client.render_time() + 1e-3)});
  entities_.begin_poll();
  for (const Event& event : client.events()) check_event(event);
  lists_.end_poll();
  play_.end_poll();

  const std::uint64_t bytes = client.stats().bytes_received;
  unswept_ |= std::exchange(bytes_received_, bytes) != bytes || !client.events().empty();
  if (must_be_current() && (unswept_ || context_.model.last_change() == context_.model.tick())) {
    check_mirror(client.complete_tick() == context_.model.tick() ? SoakCheck::precision : SoakCheck::isolation);
  } else if (sweep && unswept_) {
    check_mirror({});
  }
  note_completeness();
}

/// When a snapshot takes something out of an array, its removal waits until the client is complete through that tick.
/// Meanwhile it keeps its values, which are as old as the client's complete tick was when the snapshot was sent.
void Auditor::note_completeness() {
  const Tick complete = context_.client.complete_tick();
  completeness_.push_back({context_.model.tick(), complete});
  while (completeness_.size() > 1 && completeness_[1].at <= std::min(complete, context_.reported_through))
    completeness_.pop_front();
  context_.held_since = completeness_.front().through;
}

/// Clients that saw different losses, and the last one, which only got snapshots, must end with the same bits.
void Auditor::compare_bits(const ActorView& actor, ConvergedStates& converged_states) const {
  const EntityHistory& entity = *context_.in_mirror.at(actor.id()).entity;
  const auto [position, turn, scale] = actor.relative_transform_at(static_cast<double>(context_.model.tick()));
  Values bits{position, turn.x, turn.y, turn.z, turn.w, scale};
  for (const FieldDesc& field : entity.kind->fields) {
    if (!field.owner_only && field.type != FieldType::actor) bits.push_back(actor.value(field.name));
  }
  const Values& others = converged_states.try_emplace(actor.id(), bits).first->second;
  if (others == bits) return;
  context_.report(&entity, {SoakCheck::convergence, "another client has " + to_text(others), "its transform and fields",
                            to_text(bits)});
}

void Auditor::check_converged(ConvergedStates& converged_states) {
  if (!find_own_player()) return;
  const Client& client = context_.client;
  check_mirror(SoakCheck::convergence);
  entities_.check_reported_before(context_.model.tick());
  events_.check_all_received();
  if (context_.findings.violation) return;
  play_.check_at_rest();
  for (const EntityKind& pool : context_.model.pools()) {
    for (const ActorView& actor : client.actors(pool.pool)) compare_bits(actor, converged_states);
  }

  // Besides what is in view, it may hold the owner-only fields of what its player owns out of view.
  std::size_t most = context_.in_mirror.size() + lists_.item_count();
  const auto owns = [&](const EntityHistory& entity) {
    return Model::shares_owner(*context_.player, entity, context_.model.tick());
  };
  for (const EntityHistory* entity : context_.model.living()) most += owns(*entity) ? 1U : 0U;
  for (const ItemHistory* item : context_.model.listed()) most += owns(*item->holder) ? 1U : 0U;
  // A one-shot ends with no message, so it keeps its slot in a keyed array until that slot is reused.
  constexpr std::size_t kSlotsOfAnArray = 64;
  most += std::min(entities_.spent_effects(), kSlotsOfAnArray * client.stats().arrays);
  if (client.stats().lives > most) {
    context_.report(nullptr, {SoakCheck::cost, "the client keeps entities in memory that it does not see", "lives",
                              std::to_string(client.stats().lives), "at most " + std::to_string(most)});
  }
  ++context_.findings.counts.converged;
}

}  // namespace tidepool::testing
