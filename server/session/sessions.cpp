#include "server/session/sessions.hpp"

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/net/crypto/sealed_transport.hpp"
#include "common/net/limits.hpp"
#include "server/session/handshake.hpp"
#include "server/world/level_system.hpp"
#include "server/world/players.hpp"

namespace tidepool::detail {
namespace {

/// A connection that says nothing holds one of the transport's peers, which only a player may do for long.
constexpr double kHelloSeconds = 10;

}  // namespace

void Sessions::Session::send_state(ByteView packet) {
  ++owner.stats_.state_packets;
  ++state_packets;
  if (owner.world_.match_ended()) {
    owner.tell(*this, owner.codec_.encode(ReliableState{packet}));
    return;
  }
  owner.transport_.send(peer, Channel::state, packet);
  owner.stats_.bytes_sent += packet.size();
  bytes_sent += packet.size();
}

void Sessions::Session::send_events(Tick tick, ByteView records) {
  owner.tell(*this, owner.codec_.encode(Events{tick, records}));
}

Sessions::Sessions(Transport& transport, WorldState& world, Replicator& replicator, Rules& rules,
                   const ServerSettings& settings, ServerOptions options)
    : transport_(transport),
      world_(world),
      replicator_(replicator),
      rules_(rules),
      settings_(settings),
      options_(std::move(options)),
      announced_manifest_(world.catalog().manifest().number) {}

ServerStats Sessions::stats() const {
  ServerStats stats = stats_;
  stats.clients = static_cast<std::uint32_t>(peers_.size());
  stats.lost_packets = replicator_.stats().lost_packets;
  stats.repairs = replicator_.stats().repairs;
  stats.deferred_frames = replicator_.stats().deferred_frames;
  if (const SealedTransport* sealed = transport_.sealed()) {
    stats.rejected_packets = sealed->stats().rejected_packets;
    stats.failed_exchanges = sealed->stats().failed_exchanges;
  }
  return stats;
}

std::vector<ConnectionStats> Sessions::connections() const {
  std::vector<ConnectionStats> all;
  all.reserve(peers_.size());
  const double rate = world_.catalog().manifest().tick_rate;
  for (const Player player : world_.front().players()) {
    const auto found = peers_.find(player.id());
    if (found == peers_.end()) continue;
    const Session& session = sessions_.at(found->second);
    all.push_back({.player = session.player,
                   .address = transport_.address(session.peer),
                   .age = to_time(static_cast<double>(world_.tick() - session.opened) / rate),
                   .silence = transport_.silence(session.peer),
                   .round_trip = session.round_trip.value(),
                   .bytes_sent = session.bytes_sent,
                   .bytes_received = session.bytes_received,
                   .state_packets = session.state_packets,
                   .lost_packets = session.feed->flight().losses(),
                   .budget = session.feed->budget()});
  }
  return all;
}

void Sessions::send(PeerId peer, ByteView message) {
  transport_.send(peer, Channel::control, message);
  stats_.bytes_sent += message.size();
  if (const auto found = sessions_.find(peer); found != sessions_.end()) found->second.bytes_sent += message.size();
}

void Sessions::tell(Session& session, ByteView message) {
  if (session.resumable) session.resumable->log.keep(message);
  session.quota.messages.grant();  // For its receipt.
  send(session.peer, message);
}

std::size_t Sessions::max_packet(PeerId peer) const {
  // A link that is not sealed leaves the room too, so that tests and benchmarks see the packets that UDP would carry.
  static_assert(kSealedStateBytes <= kSealBytes && PathMtu::kSmallPacket == kMinDatagram - kSealBytes);
  return std::clamp(transport_.max_datagram(peer), PathMtu::kSmallPacket, kMaxDatagram - kSealBytes);
}

void Sessions::drop(Session& session, const Disconnect& why, bool say_why) {
  const std::string cause = " (" + std::string(to_string(why.reason)) + "): " + printable(why.message);
  if (session.player) {
    player_log_.add("player " + number(session.player.index()) + " left" + cause, seconds());
  } else {
    stranger_log_.add("a client at " + session.address + " did not join" + cause, seconds());
    stats_.refused_joins += say_why ? 1 : 0;
  }
  if (say_why) send(session.peer, encode(why));
  if (say_why && session.resumable) remember_departed(session, why);
  transport_.close(session.peer);
  if (session.feed != nullptr) replicator_.close(*session.feed);
  Entity* player = world_.find_player(session.player);
  if (player != nullptr && why.reason != DisconnectReason::replaced) world_.remove_player(*player, why);
  tokens_.see_out(session.identity, session.player);
  peers_.erase(session.player);
  sessions_.erase(PeerId{session.peer});
}

void Sessions::on_open(PeerId peer) {
  sessions_.try_emplace(peer, *this, peer);
  newcomers_.push_back({clock() + world_.to_ticks(kHelloSeconds), peer});
  make_room();
}

void Sessions::on_close(PeerId peer, CloseReason reason) {
  const auto found = sessions_.find(peer);
  if (found == sessions_.end() || await_resume(found->second, reason)) return;
  drop(found->second, disconnect_for(reason), false);
}

void Sessions::on_message(PeerId peer, Channel channel, ByteView bytes) {
  stats_.bytes_received += bytes.size();
  const auto found = sessions_.find(peer);
  if (found == sessions_.end()) return;
  Session& session = found->second;
  session.bytes_received += bytes.size();
  if (!within_quota(session, channel)) return;
  if (channel == Channel::control) {
    on_control(session, bytes);
  } else if (session.feed != nullptr && !on_packet(session, bytes)) {
    drop(session, {DisconnectReason::bad_message, "a packet of acks, input or an event is malformed"}, true);
  } else if (session.feed != nullptr && session.feed->hoards_farewells()) {
    drop(session, {DisconnectReason::overloaded, "the client does not acknowledge the arrays that leave its view"},
         true);
  } else if (session.feed != nullptr && session.feed->flight().path().blocked(world_.tick())) {
    drop(session,
         {DisconnectReason::timed_out,
          "the network path from the server loses all large packets, even those of a few hundred bytes"},
         true);
  }
}

void Sessions::on_control(Session& session, ByteView bytes) {
  auto message = codec_.decode(bytes, kMaxClientMessageBytes);
  if (!message) {
    drop(session, {DisconnectReason::bad_message, message.error().message}, true);
    return;
  }
  if (session.resumable) {
    ControlLog& log = session.resumable->log;
    const auto* received = std::get_if<Received>(&*message);
    if (received != nullptr && log.acknowledge(received->count)) return;
    if (log.count_received(bytes)) send(session.peer, codec_.encode(Received{log.received()}));
  }
  if (const auto* resume = std::get_if<Resume>(&*message); resume != nullptr && !session.player) {
    on_resume(session, *resume);
  } else if (auto* hello = std::get_if<Hello>(&*message); hello != nullptr && !session.player) {
    on_hello(session, std::move(*hello));
  } else if (session.player && (std::holds_alternative<Ready>(*message) || std::holds_alternative<Loaded>(*message))) {
    on_ready(session, *message);
  } else if (const auto* events = std::get_if<Events>(&*message); events != nullptr && session.player) {
    on_events(session, *events);
  } else if (auto* goodbye = std::get_if<Disconnect>(&*message)) {
    on_goodbye(session, std::move(*goodbye));
  } else {
    drop(session, {DisconnectReason::bad_message, "a control message came out of turn"}, true);
  }
}

void Sessions::on_goodbye(Session& session, Disconnect said) {
  // A client has no say in why it went, but for the two things that only it can find.
  if (said.reason != DisconnectReason::schema_mismatch && said.reason != DisconnectReason::bad_message)
    said.reason = DisconnectReason::left;
  if (!session.has_entered || !session.gate->waiting()) {
    drop(session, said, false);
    return;
  }
  transport_.close(session.peer);
  session.goodbye = std::move(said);
  session.resumable.reset();
  absentees_.emplace(world_.tick() + world_.to_ticks(std::max(settings_.timeout, resume_grace())), session.peer);
}

void Sessions::pace(Session& session) const {
  session.feed->set_paused(session.loading || session.manifest_number != announced_manifest_);
}

void Sessions::on_ready(Session& session, const Control& message) {
  if (const auto* ready = std::get_if<Ready>(&message)) {
    session.manifest_number = ready->manifest_number;
  } else if (std::get<Loaded>(message).match_number == announced_match_) {
    session.loading = false;
    session.has_entered = true;
    if (Entity* player = world_.find_player(session.player)) world_.enter(*player);
  }
  pace(session);
}

void Sessions::encode_levels() {
  for (const LevelConfig& level : LevelSystem::of(world_).levels()) level_messages_[&level] = encode(news_of(level));
}

void Sessions::tell_match(Session& session, Tick after) {
  const LevelConfig* level = LevelSystem::of(world_).level();
  if (std::exchange(session.level, level) != level) tell(session, level_messages_.at(level));
  tell(session, codec_.encode(MatchStart{world_.match_number(), after}));
  session.loading = true;
  pace(session);
}

void Sessions::announce_match() {
  if (std::exchange(announced_match_, world_.match_number()) == world_.match_number()) return;
  for (const Player player : world_.front().players()) {
    if (const auto found = peers_.find(player.id()); found != peers_.end())
      tell_match(sessions_.at(found->second), world_.tick());
  }
}

void Sessions::on_events(Session& session, const Events& events) {
  const bool was_waiting = session.gate->waiting();
  const EventGate::Outcome outcome = session.gate->take_reliable(events.records, session.loading);
  if (outcome == EventGate::Outcome::malformed) {
    drop(session, {DisconnectReason::bad_message, "an event is malformed, or has a member out of its range"}, true);
  } else if (outcome == EventGate::Outcome::flooded) {
    drop(session, {DisconnectReason::overloaded, "the client sent events far faster than their rates"}, true);
  } else if (!was_waiting && session.gate->waiting()) {
    held_back_.push_back(session.peer);
  }
}

void Sessions::measure_round_trip(Session& session, const Ack& ack) {
  const SentPacketWindow& flight = session.feed->flight();
  if (ack.count == 0 || ack.ranges[0].last != flight.newest_acked()) return;
  const auto sent = static_cast<std::size_t>(flight.newest_acked_tick());
  if (static_cast<std::size_t>(world_.tick()) - sent >= sent_at_.size()) return;
  const Time arrived = now_ - transport_.state_age(session.peer);
  session.round_trip.sample(arrived - sent_at_[sent % sent_at_.size()] - ack.delay, world_.tick());
}

bool Sessions::on_packet(Session& session, ByteView bytes) {
  Ack ack;
  std::optional<InputRecord> input;
  if (!read_client_packet(bytes, session.feed->next_sequence(), ack, input)) return false;
  session.feed->on_ack(ack, world_.tick());
  measure_round_trip(session, ack);
  if (input && input->kind == kMismatchKind) return on_mismatch(session, input->bits);
  if (!input || session.loading) return true;
  if (input->kind == kEventKind)
    return session.gate->take_unreliable(input->number, input->bits) == EventGate::Outcome::taken;
  Entity* player = world_.find_player(session.player);
  if (player == nullptr) return true;
  if (!input_receiver_.take(*player, session.inputs, *input)) return false;
  reporting_ |= session.inputs[input->kind].wants_reports;
  return true;
}

void Sessions::report_inputs() {
  if (!reporting_) return;
  for (auto& [peer, session] : sessions_) {
    const Entity* player = session.loading ? nullptr : world_.find_player(session.player);
    if (player != nullptr) input_receiver_.report(*player, session.inputs, *session.feed);
  }
}

void Sessions::release_events() {
  std::erase_if(held_back_, [this](PeerId peer) {
    const auto found = sessions_.find(peer);
    if (found == sessions_.end()) return true;
    Session& session = found->second;
    if (!session.loading || session.goodbye) session.gate->release();
    if (session.gate->waiting()) return false;
    if (session.goodbye) drop(session, Disconnect(*session.goodbye), false);
    return true;
  });
}

void Sessions::receive(Time now) {
  now_ = now;
  release_events();
  retry_early_hellos();
  transport_.poll(now, *this);
  give_up_absentees();
  for (; !newcomers_.empty() && newcomers_.front().deadline <= clock(); newcomers_.pop_front()) {
    const auto found = sessions_.find(newcomers_.front().peer);
    if (found == sessions_.end() || found->second.player) continue;
    drop(found->second, {DisconnectReason::timed_out, "no hello came within " + number(kHelloSeconds) + " s"}, true);
  }
}

void Sessions::say_goodbyes() {
  for (const auto& [player, why] : world_.departures()) {
    if (const auto found = peers_.find(player); found != peers_.end()) drop(sessions_.at(found->second), why, true);
  }
  world_.departures().clear();
}

void Sessions::announce() {
  for (const auto& [player, why] : world_.departures()) {
    if (const auto found = peers_.find(player); found != peers_.end())
      sessions_.at(found->second).feed->set_paused(true);
  }

  const Manifest& manifest = world_.catalog().manifest();
  if (std::exchange(announced_manifest_, manifest.number) == manifest.number) return;
  const Bytes message = encode(manifest);
  for (const Player player : world_.front().players()) {
    const auto found = peers_.find(player.id());
    if (found == peers_.end()) continue;
    tell(sessions_.at(found->second), message);
    pace(sessions_.at(found->second));
  }
}

void Sessions::shut_down(const std::string& reason) {
  shut_ = Disconnect{DisconnectReason::shutdown, reason};
  retry_early_hellos();
  for (const Player player : world_.front().players()) world_.remove_player(*world_.find_player(player.id()), *shut_);
  world_.notify();
  announce();
}

void Sessions::linger(Time now) {
  now_ = now;
  transport_.poll(now, *this);
}

}  // namespace tidepool::detail
