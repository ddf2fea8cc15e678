// How a connection takes what a server would send from a recording, and how it seeks.
#include "client/session/connection.hpp"

namespace tidepool::detail {
namespace {

/// A keyframe leaves out what was under way: events that wait, lines' histories, the render clock. A seek starts from
/// one that is at least this far back, beside the client's own delays, so that all of that has passed.
constexpr Time kSeekLead = std::chrono::milliseconds(500);

/// Takes whatever a connection would say.
class Nowhere final : public Transport {
 public:
  void poll(Time /*now*/, TransportListener& /*listener*/) override {}
  void send(PeerId /*peer*/, Channel /*channel*/, ByteView /*bytes*/) override {}
  void flush() override {}
  void close(PeerId /*peer*/) override {}
  [[nodiscard]] bool closing() const override { return false; }
  [[nodiscard]] std::size_t max_datagram(PeerId /*peer*/) const override { return 0; }
  [[nodiscard]] std::string address(PeerId /*peer*/) const override { return {}; }
};

/// A mirror never loses a pool, so after a seek back it keeps those that the game had yet to add.
Manifest with_later_pools(Manifest manifest, const Manifest& present) {
  for (std::size_t i = manifest.pools.size(); i < present.pools.size(); ++i) manifest.pools.push_back(present.pools[i]);
  return manifest;
}

}  // namespace

Connection::Connection(Schema schema, RecordingReader recording, ClientOptions options)
    : Connection(std::move(schema), std::make_unique<Nowhere>(), std::move(options)) {
  playback_ = std::make_unique<Playback>(std::move(recording));
}

void Connection::take_cue(const ReplayRecord& cue, bool winding) {
  if (cue.kind == ReplayRecord::Kind::state) on_state(cue.bytes);
  if (cue.kind != ReplayRecord::Kind::control) return;
  auto message = playback_->tape().decode(cue.bytes);
  if (!message) return end({DisconnectReason::bad_message, message.error().message}, false);
  if (winding && !std::holds_alternative<Events>(*message)) {
    // The user has been told of the manifest and the match at the end of the winding already.
    if (const auto* start = std::get_if<MatchStart>(&*message)) mirror_->begin_match(start->after);
    return;
  }
  if (auto* manifest = std::get_if<Manifest>(&*message); manifest != nullptr && mirror_)
    *manifest = with_later_pools(std::move(*manifest), mirror_->catalog().manifest());
  on_control(*message);
}

void Connection::take_recorded_poll(bool winding) {
  ReplayReader& tape = playback_->tape();
  const Time time = tape.peek()->time;
  now_ = std::max(now_, time);
  for (const ReplayRecord* cue = tape.peek(); cue != nullptr && cue->time == time && !ended_; cue = tape.peek()) {
    take_cue(*cue, winding);
    tape.pop();
  }
}

bool Connection::has_recorded_poll(Time through) {
  const ReplayRecord* next = ended_ ? nullptr : playback_->tape().peek();
  return next != nullptr && next->time <= through;
}

void Connection::play_on(Time elapsed) {
  const bool opening = state_ == ConnectionState::connecting;
  const Time goal = playback_->goal(elapsed, opening);
  while (!loading() && has_recorded_poll(goal)) take_recorded_poll(false);
  if (!loading()) now_ = goal;
  playback_->reach(now_);
  if (opening) playback_->note_join();
}

void Connection::leave_for_seek() {
  ReplayReader& tape = playback_->tape();
  const Time goal = playback_->position();
  mirror_->event_emitter().remove_all(Cause::sought, events_);

  auto manifest = tape.last<Manifest>(ChunkKind::manifest, goal);
  if (auto welcome = manifest ? std::nullopt : tape.last<Welcome>(ChunkKind::welcome, goal))
    manifest = std::move(welcome->manifest);
  const Manifest& present = mirror_->catalog().manifest();
  if (manifest && manifest->number != present.number) on_manifest(with_later_pools(std::move(*manifest), present));

  const MatchStart start = tape.last<MatchStart>(ChunkKind::match, goal).value_or(MatchStart{1});
  if (start.number == match_.number) return;
  next_level_ = tape.last<LevelMessage>(ChunkKind::level, goal);
  if (next_level_ && next_level_->name == match_.level) next_level_.reset();
  enter_match(start.number);
  events_.push_back({.kind = EventKind::match, .tick = start.after});
}

void Connection::arrive_from_seek() {
  ReplayReader& tape = playback_->tape();
  const Time goal = playback_->position();
  const Time lead = kSeekLead + std::min(options_.max_delay, goal) + std::min(options_.history, goal);
  std::vector<Event> untold;
  const auto present_to_nobody = [&] {
    mirror_->advance(now_, false);
    mirror_->present(untold);
    mirror_->begin_poll();
    untold.clear();
  };

  mirror_->restart(first_sequence_);
  now_ = {};
  if (const std::optional<ReplayRecord> keyframe = tape.wind_to_keyframe(goal - lead)) {
    now_ = keyframe->time;
    if (!mirror_->restore(keyframe->bytes)) end({DisconnectReason::bad_recording, "a keyframe is malformed"}, false);
    if (const auto start = tape.last<MatchStart>(ChunkKind::match, now_)) mirror_->begin_match(start->after);
    present_to_nobody();
  }
  while (has_recorded_poll(goal)) {
    take_recorded_poll(true);
    present_to_nobody();
  }
  now_ = goal;
  present_to_nobody();
  playback_->end_seek();
  playback_->reach(goal);
  events_.push_back({.kind = EventKind::sought, .tick = mirror_->entities().tick()});
  mirror_->event_emitter().retell(events_);
}

void Connection::poll_recording(Time now) {
  const Time elapsed = playback_->lap(now);
  if (state_ == ConnectionState::disconnected) return;
  const bool joined = state_ == ConnectionState::joined;
  if (joined && !ended_ && playback_->begin_seek()) return leave_for_seek();
  if (playback_->mid_seek()) {
    // What the mirror holds has been removed already.
    if (ended_) mirror_->restart(first_sequence_);
    if (!ended_ && !loading()) arrive_from_seek();
    if (!ended_ || !events_.empty()) return;
  } else if (!ended_) {
    play_on(elapsed);
    if (playback_->at_end() && (!joined || !playback_->holds_at_end() || playback_->tape().damaged()))
      end(playback_->tape().ending(), false);
  }
  present();
}

}  // namespace tidepool::detail
