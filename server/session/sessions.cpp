#include "server/session/sessions.hpp"

#include "common/base/ticks.hpp"
#include "common/net/crypto/encrypted_transport.hpp"
#include "server/session/link_monitor.hpp"

namespace tidepool::detail {

Sessions::Sessions(Transport& transport, WorldState& world, Replicator& replicator, Rules& rules, ServerOptions options)
    : transport_(transport), world_(world), replicator_(replicator), rules_(rules), options_(std::move(options)) {}

ServerStats Sessions::stats() const {
  ServerStats stats = table_.stats();
  stats.clients = static_cast<std::uint32_t>(table_.player_count());
  stats.lost_packets = replicator_.stats().lost_packets;
  stats.repairs = replicator_.stats().repairs;
  stats.deferred_frames = replicator_.stats().deferred_frames;
  if (const EncryptedTransport* encrypted = transport_.encrypted()) {
    stats.rejected_packets = encrypted->stats().rejected_packets;
    stats.failed_exchanges = encrypted->stats().failed_exchanges;
  }
  return stats;
}

std::vector<ConnectionStats> Sessions::connections() const {
  std::vector<ConnectionStats> all;
  all.reserve(table_.player_count());
  const double rate = world_.catalog().manifest().tick_rate;
  for (const Player player : world_.api().players()) {
    const Session* found = table_.find(player.id());
    if (found == nullptr) continue;
    const Session& session = *found;
    all.push_back({.player = session.player,
                   .address = transport_.address(session.peer),
                   .age = to_time(static_cast<double>(world_.tick() - session.opened) / rate),
                   .silence = transport_.silence(session.peer),
                   .round_trip = session.round_trip.value(),
                   .bytes_sent = session.bytes_sent,
                   .bytes_received = session.bytes_received,
                   .state_packets = session.state_packets,
                   .lost_packets = session.replicator->window().losses(),
                   .budget = session.replicator->budget()});
  }
  return all;
}

void Sessions::on_open(PeerId peer) {
  closer_.await_hello(table_.add(peer));
  limiter_.make_room();
}

void Sessions::on_close(PeerId peer, CloseReason reason) {
  if (Session* session = table_.find(peer)) resumer_.on_close(*session, reason);
}

void Sessions::on_message(PeerId peer, Channel channel, ByteView bytes) {
  table_.stats().bytes_received += bytes.size();
  Session* found = table_.find(peer);
  if (found == nullptr) return;
  Session& session = *found;
  session.bytes_received += bytes.size();
  if (!limiter_.allow_message(session, channel)) return;
  if (channel == Channel::control) return on_control(session, bytes);
  if (session.replicator == nullptr) return;
  if (!on_packet(session, bytes)) {
    closer_.kick(session, {DisconnectReason::bad_message, "a packet of acks, input or an event is malformed"});
  } else if (session.replicator->hoards_unsubscribes()) {
    closer_.kick(session,
                 {DisconnectReason::overloaded, "the client does not acknowledge the arrays that leave its view"});
  } else if (session.replicator->window().path().blocked(world_.tick())) {
    closer_.kick(session,
                 {DisconnectReason::timed_out,
                  "the network path from the server loses all large packets, even those of a few hundred bytes"});
  }
}

void Sessions::on_control(Session& session, ByteView bytes) {
  auto message = table_.codec().decode(bytes, kMaxClientMessageBytes);
  if (!message) {
    closer_.kick(session, {DisconnectReason::bad_message, message.error().message});
    return;
  }
  if (session.resumable) {
    ControlLog& log = session.resumable->log;
    const auto* received = std::get_if<Received>(&*message);
    if (received != nullptr && log.acknowledge(received->count)) return;
    if (log.count_received(bytes)) table_.send(session, table_.codec().encode(Received{log.received()}));
  }
  dispatch(session, *message);
}

void Sessions::dispatch(Session& session, Control& message) {
  if (const auto* resume = std::get_if<Resume>(&message); resume != nullptr && !session.player) {
    resumer_.on_resume(session, *resume);
  } else if (auto* hello = std::get_if<Hello>(&message); hello != nullptr && !session.player) {
    admission_.on_hello(session, std::move(*hello));
  } else if (const auto* ready = std::get_if<Ready>(&message); ready != nullptr && session.player) {
    announcer_.on_ready(session, *ready);
  } else if (const auto* loaded = std::get_if<Loaded>(&message); loaded != nullptr && session.player) {
    announcer_.on_loaded(session, *loaded);
  } else if (const auto* events = std::get_if<Events>(&message); events != nullptr && session.player) {
    on_events(session, *events);
  } else if (auto* goodbye = std::get_if<Disconnect>(&message)) {
    closer_.on_goodbye(session, std::move(*goodbye));
  } else {
    closer_.kick(session, {DisconnectReason::bad_message, "a control message came out of turn"});
  }
}

void Sessions::on_events(Session& session, const Events& events) {
  const bool was_waiting = session.events->waiting();
  const EventReceiver::Outcome outcome = session.events->take_reliable(events.records, session.loading);
  if (outcome == EventReceiver::Outcome::malformed) {
    closer_.kick(session, {DisconnectReason::bad_message, "an event is malformed, or has a member out of its range"});
  } else if (outcome == EventReceiver::Outcome::flooded) {
    closer_.kick(session, {DisconnectReason::overloaded, "the client sent events far faster than their rates"});
  } else if (!was_waiting && session.events->waiting()) {
    held_back_.push_back(session.player);
  }
}

void Sessions::measure_round_trip(Session& session, const Ack& ack) {
  const SentPacketWindow& flight = session.replicator->window();
  if (ack.count == 0 || ack.ranges[0].last != flight.newest_acked()) return;
  const auto sent = static_cast<std::size_t>(flight.newest_acked_tick());
  if (static_cast<std::size_t>(world_.tick()) - sent >= sent_at_.size()) return;
  const Time arrived = now_ - transport_.state_age(session.peer);
  session.round_trip.sample(arrived - sent_at_[sent % sent_at_.size()] - ack.delay, world_.tick());
}

bool Sessions::on_packet(Session& session, ByteView bytes) {
  Ack ack;
  std::optional<InputRecord> input;
  if (!read_client_packet(bytes, session.replicator->next_sequence(), ack, input)) return false;
  session.replicator->on_ack(ack, world_.tick());
  measure_round_trip(session, ack);
  if (input && input->kind == kMismatchKind) return limiter_.on_mismatch(session, input->bits);
  if (!input || session.loading) return true;
  if (input->kind == kEventKind)
    return session.events->take_unreliable(input->number, input->bits) == EventReceiver::Outcome::taken;
  Entity* player = world_.find_player(session.player);
  if (player == nullptr) return true;
  if (!input_receiver_.take(*player, session.inputs, *input)) return false;
  reporting_ |= session.inputs[input->kind].wants_reports;
  return true;
}

void Sessions::report_inputs() {
  if (!reporting_) return;
  for (auto& [peer, session] : table_.all()) {
    const Entity* player = session.loading ? nullptr : world_.find_player(session.player);
    if (player != nullptr) input_receiver_.report(*player, session.inputs, *session.replicator);
  }
}

void Sessions::release_events() {
  std::erase_if(held_back_, [this](PlayerId player) {
    Session* found = table_.find(player);
    if (found == nullptr) return true;
    Session& session = *found;
    if (!session.loading || session.goodbye) session.events->release();
    if (session.events->waiting()) return false;
    if (session.goodbye) closer_.drop(session, Disconnect(*session.goodbye));
    return true;
  });
}

void Sessions::receive(Time now) {
  now_ = now;
  release_events();
  admission_.retry_waiting();
  transport_.poll(now, *this);
  closer_.expire();
  monitor_links(table_, world_);
}

void Sessions::announce() {
  for (const Entity* player : world_.players().ended()) {
    if (const Session* session = table_.find(player->owner)) session->replicator->set_paused(true);
  }
  announcer_.announce_manifest();
}

void Sessions::shut_down(const std::string& reason) {
  const Disconnect why{DisconnectReason::shutdown, reason};
  admission_.shut_down(why);
  admission_.retry_waiting();
  for (const Player player : world_.api().players()) world_.remove_player(*world_.find_player(player.id()), why);
  world_.notify();
  announce();
}

void Sessions::linger(Time now) {
  now_ = now;
  transport_.poll(now, *this);
}

}  // namespace tidepool::detail
