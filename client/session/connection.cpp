#include "client/session/connection.hpp"

#include <utility>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/schema/binding.hpp"

namespace tidepool::detail {
namespace {

/// Arrays keep the memory of slots that have emptied, and two may list one life for a while.
constexpr std::size_t kSlotsPerLife = 4, kSpareSlots = 1 << 16;

bool has_members(const Archetype* shape, const MemberValues& values) {
  for (std::size_t i = 0; shape != nullptr && i < values.size(); ++i) {
    if (shape->find(values.key(i)) == nullptr) return false;
  }
  return shape != nullptr;
}

Result<void> fill_row(const Archetype& shape, const MemberValues& values, std::vector<Word>& row) {
  row = shape.initial;
  StoredMembers stored = store_members(shape, values, row);
  if (stored.rejected != nullptr) return Error{ErrorCode::invalid_argument, std::move(stored.why)};
  return {};
}

MirrorLimits limits_for(const ClientOptions& options, int tick_rate) {
  const auto ticks = [&](Time time) { return std::min(to_seconds(time), limits::kMaxSeconds) * tick_rate; };
  const auto whole = [&](Time time) { return static_cast<Tick>(std::ceil(ticks(time))); };
  // History is cut back from the newest tick, and must reach what is drawn.
  return {whole(options.short_life_limit),  std::max(whole(options.history), whole(options.max_delay) + 1),
          whole(options.max_extrapolation), ticks(options.min_delay),
          ticks(options.max_delay),         options.delivery == Delivery::on_render_time};
}

}  // namespace

Connection::Connection(Schema schema, std::unique_ptr<Transport> transport, ClientOptions options)
    : schema_(std::move(schema)), options_(std::move(options)), link_(std::move(transport), options_, *this) {
  if (options_.record)
    recorder_ = std::make_unique<RecordingWriter>(std::exchange(options_.record, nullptr), false, wall_now());
}

Connection::~Connection() {
  end({DisconnectReason::left, "the client closed"}, true);
  if (recorder_) recorder_->stop(*ended_);
}

ClientStats Connection::stats() const {
  ClientStats stats = stats_;
  stats.bytes_received = link_.bytes_received();
  stats.bytes_sent = link_.bytes_sent();
  stats.silence = link_.silence();
  stats.round_trip = round_trip_.value();
  if (!mirror_) return stats;
  const RenderClock& clock = mirror_->clock();
  const double rate = mirror_->catalog().manifest().tick_rate;
  stats.arrays = mirror_->arrays().size();
  stats.lives = mirror_->entities().size();
  stats.checksums = mirror_->arrays().checks();
  stats.checksum_mismatches = mirror_->desyncs().total();
  stats.doubted_arrays = mirror_->desyncs().open();
  stats.loss = mirror_->acks().loss();
  stats.jitter = to_time(clock.jitter() / rate);
  stats.interpolation_delay = to_time((clock.arriving() - clock.render()) / rate);
  prediction_driver_->fill(stats);
  return stats;
}

void Connection::end(Disconnect why, bool tell) {
  if (ended_) return;
  ended_ = std::move(why);
  link_.close(tell ? &*ended_ : nullptr);
}

void Connection::on_open() {
  said_hello_ = now_;
  link_.send(Hello{.build = options_.build,
                   .name = options_.name,
                   .payload = options_.payload,
                   .resumable = link_.can_redial(),
                   .pass = link_.take_pass()});
}

void Connection::on_control(Control& message) {
  if (recorder_) recorder_->add_control(message);
  if (auto* welcome = std::get_if<Welcome>(&message); welcome != nullptr && !mirror_) {
    on_welcome(std::move(*welcome));
  } else if (auto* manifest = std::get_if<Manifest>(&message); manifest != nullptr && mirror_) {
    on_manifest(std::move(*manifest));
  } else if (const auto* events = std::get_if<Events>(&message); events != nullptr && mirror_) {
    on_events(*events);
  } else if (auto* level = std::get_if<LevelMessage>(&message); level != nullptr && mirror_) {
    next_level_ = std::move(*level);
  } else if (const auto* start = std::get_if<MatchStart>(&message); start != nullptr && mirror_) {
    on_match(*start);
  } else if (auto* goodbye = std::get_if<Disconnect>(&message)) {
    end(std::move(*goodbye), false);
  } else if (const auto* state = std::get_if<ReliableState>(&message)) {
    on_state(state->packet);
  } else {
    end({DisconnectReason::bad_message, "a control message came out of turn"}, true);
  }
}

void Connection::on_welcome(Welcome welcome) {
  // A recording may be of an older version.
  if (welcome.version > kProtocolVersion) {
    end({DisconnectReason::version_mismatch,
         "the server speaks protocol " + number(welcome.version) + "; the client speaks " + number(kProtocolVersion)},
        true);
    return;
  }
  auto catalog = Catalog::create(std::move(welcome.manifest));
  if (!catalog) {
    end({DisconnectReason::bad_message, "the server's manifest is wrong: " + catalog.error().message}, true);
    return;
  }
  const Manifest& manifest = (*catalog)->manifest();
  if (auto agreed = check_against(schema_, manifest); !agreed) {
    end({DisconnectReason::schema_mismatch, agreed.error().message}, true);
    return;
  }
  link_.send(Ready{manifest.number});
  round_trip_.guess(now_ - said_hello_);
  const MirrorLimits limits = limits_for(options_, manifest.tick_rate);
  for (const EventDesc& event : manifest.events) event_rates_.emplace_back(event.rate);
  mirror_ = std::make_unique<Mirror>(std::move(*catalog), limits, welcome.first_sequence);
  first_sequence_ = welcome.first_sequence;
  player_ = welcome.player;
  prediction_driver_ =
      std::make_unique<PredictionDriver>(*mirror_, schema_, options_, player_, [this](const InputRecord& input) {
        send_packet(input);
        sent_input_ = true;
      });
  if (!welcome.match_follows) finish_joining();
}

void Connection::finish_joining() {
  if (state_ != ConnectionState::connecting) return;
  state_ = ConnectionState::joined;
  events_.push_back({.kind = EventKind::joined});
}

void Connection::on_manifest(Manifest manifest) {
  const Ready ready{manifest.number};
  if (auto updated = mirror_->catalog().update(std::move(manifest)); !updated) {
    end({DisconnectReason::bad_message, "the server's new manifest is wrong: " + updated.error().message}, true);
    return;
  }
  link_.send(ready);
  events_.push_back({.kind = EventKind::manifest, .tick = mirror_->entities().tick()});
}

void Connection::on_match(const MatchStart& start) {
  enter_match(start.number);
  mirror_->begin_match(start.after);
}

void Connection::enter_match(std::uint32_t number) {
  // A level that is new and not yet told of, or not yet loaded, is so still.
  match_.new_level = next_level_ || (match_.new_level && mirror_->match_untold());
  const bool unloaded = match_.new_level || loading_;
  match_.number = number;
  if (auto level = std::exchange(next_level_, std::nullopt)) {
    match_.level = std::move(level->name);
    match_.asset = std::move(level->asset);
    match_.mesh = std::make_shared<const LevelMesh>(std::move(level->mesh));
    prediction_driver_->begin_level(match_.mesh, level->solid);
  }
  prediction_driver_->begin_match(number);
  finish_joining();
  loading_ = true;
  if (!unloaded || !options_.loads_levels) finish_loading();
}

void Connection::finish_loading() {
  if (!loading()) return;
  loading_ = false;
  link_.send(Loaded{match_.number});
  link_.flush();
}

void Connection::on_events(const Events& events) {
  if (!mirror_->receive_events(events.tick, events.records)) {
    end({DisconnectReason::bad_message, "an event is malformed"}, true);
  } else if (mirror_->inbox().overfull()) {
    end({DisconnectReason::overloaded, "over " + number(Inbox::kMaxHeldBytes) + " bytes of events wait to be told"},
        true);
  }
}

bool Connection::take_loose_records() {
  return std::ranges::all_of(mirror_->loose_records(), [this](const Record& record) {
    if (record.kind == RecordKind::pong && !record.bytes.empty()) round_trip_.pong(record.bytes[0], now_);
    return record.kind != RecordKind::report || prediction_driver_->take_report(record.bytes, mirror_->packet_tick());
  });
}

void Connection::on_state(ByteView packet) {
  if (!mirror_) return;
  ++stats_.state_packets;
  ack_due_ = true;
  const Sequence newest = mirror_->acks().newest();
  const bool sound = mirror_->receive(packet) && (playback_ || take_loose_records());
  if (mirror_->acks().newest() != newest) newest_arrived_ = now_ - link_.state_age();
  if (recorder_ && !mirror_->was_repeat()) recorder_->add_state(packet);
  if (!sound) {
    end({DisconnectReason::bad_message, "a state packet is malformed"}, true);
  } else if (mirror_->entities().size() > options_.max_actors) {
    end({DisconnectReason::overloaded,
         "the server shows more than max_actors (" + std::to_string(options_.max_actors) + ")"},
        true);
  } else if (const std::size_t slots = mirror_->arrays().slot_count();
             slots > kSpareSlots && (slots - kSpareSlots) / kSlotsPerLife > options_.max_actors) {
    end({DisconnectReason::overloaded,
         "the server's arrays have far more slots than max_actors (" + std::to_string(options_.max_actors) + ")"},
        true);
  }
}

void Connection::send_packet(const std::optional<InputRecord>& input) {
  std::array<std::uint8_t, kMaxDatagramBytes> buffer;
  Ack ack = mirror_->acks().ack();
  // The oldest ranges give way, so that the largest input fits the smallest datagram.
  if (input) ack.count = std::min<std::size_t>(ack.count, Ack::kMaxRanges / 4);
  ack.delay = now_ - newest_arrived_;
  ack.ping = round_trip_.ping(now_, prediction_driver_->playing());
  ByteWriter out(buffer.data());
  write_client_packet(out, ack, input);
  link_.send_state(out.written());
  ack_due_ = false;
}

void Connection::report_mismatches() {
  while (const std::optional<Mismatch> report = mirror_->desyncs().next_report(to_seconds(now_ - *first_poll_))) {
    std::array<std::uint8_t, Mismatch::kMaxBytes> buffer{};
    ByteWriter out(buffer.data());
    write_mismatch(out, *report);
    send_packet(InputRecord{.kind = kMismatchKind, .bits = out.written()});
  }
}

Result<void> Connection::give_input(PoolId kind, const MemberValues& values, bool paced) {
  if (!may_send())
    return Error{ErrorCode::not_connected, "inputs can be sent only while the client is joined, and not loading"};
  const Archetype* shape = mirror_->catalog().find_input(kind);
  if (!has_members(shape, values))
    return Error{ErrorCode::invalid_argument, "the server has no such input, or no such member of it"};
  if (auto filled = fill_row(*shape, values, words_); !filled) return filled;
  defer_exceptions([&] {
    prediction_driver_->give(*shape, words_, paced);
    link_.flush();
  });
  return {};
}

Result<void> Connection::send_event(PoolId kind, const MemberValues& values) {
  if (!may_send())
    return Error{ErrorCode::not_connected, "events can be sent only while the client is joined, and not loading"};
  const Archetype* shape = mirror_->catalog().find_event(kind);
  const EventDesc* desc = has_members(shape, values) ? &mirror_->catalog().manifest().events[shape->number] : nullptr;
  if (desc == nullptr || desc->sender != Sender::client) {
    return Error{ErrorCode::invalid_argument, "the server takes no such event, or no such member of it"};
  }
  if (auto filled = fill_row(*shape, values, words_); !filled) return filled;
  if (!event_rates_[shape->number].take(to_seconds(now_ - *first_poll_))) {
    return Error{ErrorCode::limit_reached, "event " + quote(desc->name) + " may be sent " + number(desc->rate) +
                                               " times a second: raise its rate"};
  }
  write_event(bits_, {.shape = shape}, words_.data());
  if (desc->reliable) {
    Bytes records;
    append_counted(records, bits_.bytes());
    link_.send(Events{.records = records});
  } else {
    send_packet(InputRecord{kEventKind, event_number_++, bits_.bytes()});
  }
  link_.flush();
  return {};
}

void Connection::follow_link() {
  if (ended_ || state_ == ConnectionState::connecting || link_.lost() == (state_ == ConnectionState::resuming)) return;
  state_ = link_.lost() ? ConnectionState::resuming : ConnectionState::joined;
  if (!link_.lost()) ++stats_.resumes;
  events_.push_back(
      {.kind = link_.lost() ? EventKind::link_lost : EventKind::resumed, .tick = mirror_->entities().tick()});
}

void Connection::present() {
  if (mirror_) {
    mirror_->advance(now_, ended_.has_value());
    prediction_driver_->before_events(now_, events_);
    mirror_->present(events_);
    prediction_driver_->after_events(events_);
  }
  if (!ended_) return;
  if (mirror_) {
    mirror_->present_last_events(events_);
    prediction_driver_->finish(events_);
    mirror_->event_emitter().remove_all(Cause::disconnected, events_);
  }
  state_ = ConnectionState::disconnected;
  events_.push_back({.kind = EventKind::disconnected, .tick = mirror_ ? mirror_->entities().tick() : 0});
}

void Connection::record_poll() {
  recorder_->end_poll(!events_.empty());
  if (state_ == ConnectionState::disconnected) {
    recorder_->stop(*ended_);
  } else if (mirror_ && recorder_->keyframe_due()) {
    if (const auto keyframe = mirror_->keyframe()) recorder_->add_keyframe(*keyframe);
  }
}

void Connection::poll_link(Time now) {
  if (!first_poll_) first_poll_ = now;
  now_ = now;
  if (recorder_) recorder_->begin_poll(now - *first_poll_);

  const bool ack_was_due = ack_due_;
  link_.poll(now);
  if (state_ == ConnectionState::connecting && now - *first_poll_ > options_.timeout) {
    end({DisconnectReason::timed_out,
         "no answer to the hello arrived in time: the server is stuck, or the path "
         "loses even datagrams of 576 bytes"},
        true);
  }
  follow_link();
  if (state_ != ConnectionState::disconnected) present();
  if (mirror_ && !ended_) report_mismatches();
  // A client that sends inputs will soon send another, and the ack can go with it. It waits one poll at most.
  if (ack_due_ && !ended_ && (ack_was_due || !sent_input_)) send_packet({});
  sent_input_ = false;
  link_.flush();
  if (recorder_) record_poll();
}

void Connection::poll(Time now) {
  if (polling_) fail("Client::poll was called from inside a callback");
  const ScopedValue polling(polling_, true);
  events_.clear();
  if (mirror_) mirror_->begin_poll();
  defer_exceptions([&] {
    if (playback_) {
      poll_recording(now);
    } else {
      poll_link(now);
    }
    for (const Event& event : events_) {
      init_follower_.before_event(event);
      dispatcher_.dispatch(event);
    }
    init_follower_.after_poll();
  });
}

}  // namespace tidepool::detail
