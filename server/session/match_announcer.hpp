// Tells clients of new manifests, levels and matches.
#pragma once

#include "server/session/session_table.hpp"

namespace tidepool::detail {

/// Sends what a client must know before it can read state, and pauses that client's replication until it answers:
/// with `Ready` to a manifest, and with `Loaded` to a match.
class MatchAnnouncer {
 public:
  MatchAnnouncer(SessionTable& table, WorldState& world)
      : table_(table), world_(world), announced_manifest_(world.catalog().manifest().number) {}

  /// Call it once, after the levels are installed.
  void encode_levels();
  /// Sends `Welcome` to a client that has been admitted, and the match if there is one to load.
  void welcome(Session& session, Entity& player, Bytes resume_secret);
  /// Before the tick's state is sent: sends the manifest to every client, if it has changed.
  void announce_manifest();
  /// After the tick's state is sent: sends the next match to every client, if one has ended with this tick.
  void announce_match();
  void on_ready(Session& session, const Ready& ready) const;
  void on_loaded(Session& session, const Loaded& loaded);

 private:
  void send_match(Session& session, Tick after);
  void update_pause(Session& session) const;

  SessionTable& table_;
  WorldState& world_;
  std::uint32_t announced_manifest_;
  std::uint32_t announced_match_ = 1;
  std::unordered_map<const LevelConfig*, Bytes> level_messages_;
};

}  // namespace tidepool::detail
