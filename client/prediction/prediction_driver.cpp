#include "client/prediction/prediction_driver.hpp"

#include "common/base/ticks.hpp"
#include "common/net/limits.hpp"

namespace tidepool::detail {
namespace {

/// With no input for this long, the pawn is drawn as any other actor is.
constexpr Time kPlayingFor = std::chrono::seconds(1);
/// An input that no other follows is sent this many times more.
constexpr int kLoneRepeats = 2;
/// What the smallest datagram has left beside its acks.
constexpr std::size_t kMostBatchBytes = kMinDatagram - kEncryptionBytes - kMaxAckBytes / 4 - 12;

}  // namespace

PredictionDriver::PredictionDriver(Mirror& mirror, const Schema& schema, const ClientOptions& options, PlayerId player,
                                   Send send)
    : mirror_(mirror),
      options_(options),
      player_(player),
      send_(std::move(send)),
      command_(mirror.catalog()),
      obstacles_(mirror, player),
      predictor_(mirror, obstacles_, schema, options.snap_distance),
      predictions_(mirror, player, obstacles_) {
  const Catalog& catalog = mirror.catalog();
  for (std::size_t number = 0; number < catalog.input_count(); ++number) {
    const Archetype& shape = catalog.sent_as(number) != nullptr ? *catalog.sent_as(number) : catalog.input(number);
    kinds_.push_back({shape, {shape, catalog.manifest().tick_rate}, {shape, catalog.manifest().tick_rate}});
  }
}

bool PredictionDriver::active(const Kind& kind) const {
  return kind.last_packet && now_ - *kind.last_packet < kPlayingFor;
}

bool PredictionDriver::playing() const {
  return std::ranges::any_of(kinds_, [this](const Kind& kind) { return active(kind); });
}

void PredictionDriver::fill(ClientStats& stats) const {
  stats.inputs_sent = inputs_;
  stats.predicted_steps = steps_;
  stats.corrections = corrections_;
  stats.predictions = predictions_.count();
  stats.withdrawals = predictions_.withdrawals();
}

void PredictionDriver::begin_match(std::uint32_t number) {
  match_ = static_cast<std::uint8_t>(number);
  for (Kind& kind : kinds_) {
    kind.log.clear();
    kind.repeats_left = 0;
  }
  command_.take();
  predictor_.follow(nullptr, nullptr);
  predictions_.end_all(Cause::cleared);
}

void PredictionDriver::begin_level(std::shared_ptr<const LevelMesh> mesh, bool solid) {
  set_geometry(nullptr);
  solid_ = solid;
  if (solid) unbuilt_ = std::move(mesh);
}

void PredictionDriver::set_geometry(std::shared_ptr<const LevelGeometry> geometry) {
  predictor_.follow(nullptr, nullptr);
  geometry_ = std::move(geometry);
  unbuilt_.reset();
}

void PredictionDriver::finish(std::vector<Event>& events) {
  predictor_.follow(nullptr, nullptr);
  predictions_.end_all(Cause::disconnected);
  predictions_.report(events);
}

MirrorEntity* PredictionDriver::own_pawn() {
  const MirrorEntity* self = mirror_.entities().find(ActorId(player_.bits()));
  const bool is_player = self != nullptr && self->archetype->role == Role::player;
  MirrorEntity* pawn =
      is_player && self->shown[kPawnWord] != 0 ? mirror_.entities().find(ActorId(self->shown[kPawnWord])) : nullptr;
  if (pawn == nullptr || !pawn->active() || pawn->latest[kParentWord] != 0) return nullptr;
  if (const auto mesh = std::exchange(unbuilt_, nullptr)) {
    if (auto made = make_geometry(*mesh)) geometry_ = std::move(*made);
  }
  return solid_ && !geometry_ ? nullptr : pawn;
}

void PredictionDriver::transmit(Kind& kind) {
  const BatchHead head{
      .match = match_, .wants_reports = kind.paced || steers(kind), .burst = kind.paced ? kind.pacer.burst() : 0};
  kind.log.write_batch(bits_, head, now_, kMostBatchBytes);
  kind.last_packet = now_;
  send_({kind.shape.number, kind.log.inputs().back().number, bits_.bytes()});
}

void PredictionDriver::commit(Kind& kind, const std::vector<Word>& words) {
  LoggedInput& input = kind.log.add(words, viewed_, now_);
  ++inputs_;
  if (steers(kind) && predictor_.pawn() != nullptr) {
    ++steps_;
    if (const StepOutput* output = predictor_.step(input)) {
      for (const Launch& launch : output->launches) predictions_.add(launch, input.number, now_);
      for (const RaisedEvent& event : output->events)
        raised_.add(predictor_.pawn()->id, *event.kind, output->row(event));
    }
  }
  kind.repeats_left = kLoneRepeats;
  transmit(kind);
}

void PredictionDriver::give(const Archetype& shape, const std::vector<Word>& words, bool paced) {
  const bool for_step = mirror_.catalog().command_offset(shape.number).has_value();
  Kind& kind = kinds_[for_step ? mirror_.catalog().command()->number : shape.number];
  if (for_step && command_.has(shape)) submit_command();
  kind.paced = paced;
  viewed_ = mirror_.clock().render();
  if (for_step) {
    command_.give(shape, words);
    if (command_.complete()) submit_command();
  } else {
    submit(kind, words);
  }
}

void PredictionDriver::submit_command() { submit(kinds_[mirror_.catalog().command()->number], command_.take()); }

void PredictionDriver::submit(Kind& kind, const std::vector<Word>& words) {
  if (steers(kind)) {
    MirrorEntity* pawn = own_pawn();
    predictor_.follow(pawn, geometry_.get());
  }
  if (!kind.paced) {
    commit(kind, words);
    if (steers(kind)) predictor_.look_ahead(0, {});
    return;
  }
  for (kind.pacer.give(words, now_); kind.pacer.next();) commit(kind, kind.pacer.words());
  if (steers(kind)) predictor_.look_ahead(kind.pacer.phase(), kind.pacer.words());
}

bool PredictionDriver::take_report(ByteView record, Tick tick) {
  BitReader in(record);
  const InputReport report = read_report(in);
  if (report.has_pawn) read_snapshot(in, mirror_.catalog(), truth_);
  if (!in.ok() || report.kind >= kinds_.size()) return false;
  Kind& kind = kinds_[report.kind];
  if (tick <= kind.reported) return true;
  kind.reported = tick;
  kind.log.confirm(report.applied);
  kind.pacer.set_spare(report.spare);
  if (!steers(kind)) return true;
  predictions_.take_report(report.applied, tick);
  if (predictor_.take_report(report.applied, report.has_pawn ? &truth_ : nullptr, kind.log.inputs())) ++corrections_;
  return true;
}

void PredictionDriver::before_events(Time now, std::vector<Event>& events) {
  if (!command_.empty()) submit_command();
  obstacles_.invalidate();
  const double elapsed = std::max(to_seconds(now - std::exchange(now_, now)), 0.0);
  const auto share =
      static_cast<float>(options_.smoothing > Time::zero() ? std::exp(-elapsed / to_seconds(options_.smoothing)) : 0);
  predictor_.smooth(share);
  predictions_.update(now, share, geometry_.get());
  predictions_.report(events);
  const Time overdue = to_time(1.5 / mirror_.catalog().manifest().tick_rate);
  for (Kind& kind : kinds_) {
    if (kind.repeats_left == 0 || now - *kind.last_packet < overdue) continue;
    // So late, it would be a surprise.
    const bool stale = now - kind.log.inputs().back().sent > 4 * overdue;
    kind.repeats_left = stale ? 0 : kind.repeats_left - 1;
    if (!stale) transmit(kind);
  }
}

void PredictionDriver::after_events(std::vector<Event>& events) {
  obstacles_.invalidate();
  raised_.deliver(mirror_, events);
  if (predictor_.pawn() == nullptr) return;
  MirrorEntity* pawn = active(kinds_[predictor_.input()->number]) ? own_pawn() : nullptr;
  predictor_.follow(pawn, geometry_.get());
}

}  // namespace tidepool::detail
