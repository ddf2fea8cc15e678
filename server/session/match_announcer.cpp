#include "server/session/match_announcer.hpp"

#include "server/world/level_system.hpp"

namespace tidepool::detail {

void MatchAnnouncer::encode_levels() {
  for (const LevelConfig& level : LevelSystem::of(world_).levels())
    level_messages_[&level] = encode(level_message_of(level));
}

void MatchAnnouncer::welcome(Session& session, Entity& player, Bytes resume_secret) {
  const bool match_follows = !level_messages_.empty() || world_.match_number() > 1;
  table_.send(session, encode(Welcome{kProtocolVersion, session.player, world_.settings().first_sequence,
                                      world_.catalog().manifest(), match_follows, std::move(resume_secret)}));
  if (match_follows) {
    send_match(session, 0);
  } else {
    session.has_entered = true;
    world_.enter(player);
  }
}

void MatchAnnouncer::update_pause(Session& session) const {
  session.replicator->set_paused(session.loading || session.manifest_number != announced_manifest_);
}

void MatchAnnouncer::send_match(Session& session, Tick after) {
  const LevelConfig* level = LevelSystem::of(world_).level();
  if (std::exchange(session.level, level) != level) table_.send_retained(session, level_messages_.at(level));
  table_.send_retained(session, table_.codec().encode(MatchStart{world_.match_number(), after}));
  session.events->begin_match();
  session.loading = true;
  update_pause(session);
}

void MatchAnnouncer::announce_manifest() {
  const Manifest& manifest = world_.catalog().manifest();
  if (std::exchange(announced_manifest_, manifest.number) == manifest.number) return;
  const Bytes message = encode(manifest);
  for (const Player player : world_.api().players()) {
    Session* session = table_.find(player.id());
    if (session == nullptr) continue;
    table_.send_retained(*session, message);
    update_pause(*session);
  }
}

void MatchAnnouncer::announce_match() {
  if (std::exchange(announced_match_, world_.match_number()) == world_.match_number()) return;
  for (const Player player : world_.api().players()) {
    if (Session* session = table_.find(player.id())) send_match(*session, world_.tick());
  }
}

void MatchAnnouncer::on_ready(Session& session, const Ready& ready) const {
  session.manifest_number = ready.manifest_number;
  update_pause(session);
}

void MatchAnnouncer::on_loaded(Session& session, const Loaded& loaded) {
  if (loaded.match_number == announced_match_) {
    session.loading = false;
    session.has_entered = true;
    if (Entity* player = world_.find_player(session.player)) world_.enter(*player);
  }
  update_pause(session);
}

}  // namespace tidepool::detail
