// What keeps one connection from taking more than its share: places at the door, rates, and arrays sent again.
#include <map>

#include "common/base/text.hpp"
#include "server/session/sessions.hpp"

namespace tidepool::detail {

double Sessions::seconds() const { return static_cast<double>(clock()) / world_.catalog().manifest().tick_rate; }

/// Whoever holds the most of the waiting places gives up its oldest, so silent connections cannot lock others out.
void Sessions::make_room() {
  if (sessions_.size() <= settings_.max_players + kSparePeers / 2) return;
  struct Holder {
    std::size_t count = 0;
    std::pair<Tick, PeerId> oldest{std::numeric_limits<Tick>::max(), 0};
  };
  std::map<std::string, Holder> holders;
  for (const auto& [peer, session] : sessions_) {
    if (session.player) continue;
    Holder& holder = holders[session.address.substr(0, session.address.rfind(':'))];
    holder = {holder.count + 1, std::min(holder.oldest, std::pair(session.opened, peer))};
  }
  Holder most;
  for (const auto& [host, holder] : holders) {
    if (holder.count > most.count || (holder.count == most.count && holder.oldest < most.oldest)) most = holder;
  }
  if (most.count == 0) return;
  ++stats_.crowded_out;
  drop(sessions_.at(most.oldest.second),
       {DisconnectReason::server_full, "the server is full: max_players is " + number(settings_.max_players) +
                                           ", and this connection has not said hello in time for a place"},
       true);
}

bool Sessions::within_quota(Session& session, Channel channel) {
  if (channel == Channel::state) {
    if (session.quota.packets.take(seconds())) return true;
    ++stats_.excess_packets;
    return false;
  }
  if (session.quota.messages.take(seconds())) return true;
  drop(session,
       {DisconnectReason::overloaded,
        "the client sent over " + number(session.quota.messages.rate()) + " reliable messages a second"},
       true);
  return false;
}

bool Sessions::on_mismatch(Session& session, ByteView bytes) {
  const std::optional<Mismatch> report = read_mismatch(bytes);
  if (!report) return false;
  if (!session.quota.mismatches.take(seconds())) {
    ++stats_.excess_packets;
  } else if (session.feed->send_whole(*report, world_.tick())) {
    ++stats_.checksum_mismatches;
    // Once, since a client can claim it as often as it likes.
    if (!std::exchange(session.has_disagreed, true)) {
      player_log_.add("player " + number(session.player.index()) + " disagrees with the checksum of its array " +
                          number(report->handle) + " at tick " + std::to_string(report->key) +
                          ", and gets it whole again",
                      seconds());
    }
  }
  return true;
}

}  // namespace tidepool::detail
