#include "client/session/client_session.hpp"

#include <utility>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/schema/binding.hpp"

namespace tidepool::detail {
namespace {

/// Arrays keep the memory of slots that have emptied, and two arrays may list the same entity for a while.
constexpr std::size_t kSlotsPerEntity = 4, kSpareSlots = 1 << 16;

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
  // History is measured back from the newest tick, so it must cover the longest interpolation delay.
  return {whole(options.short_life_limit),
          std::max(whole(options.history), whole(options.max_delay) + 1),
          whole(options.max_extrapolation),
          ticks(options.min_delay),
          ticks(options.max_delay),
          options.delivery == Delivery::on_render_time,
          options.mirror};
}

}  // namespace

ClientSession::~ClientSession() { end({DisconnectReason::left, "the client closed"}, true); }

ClientStats ClientSession::stats() const {
  ClientStats stats = stats_;
  source_->fill(stats);
  stats.round_trip = source_->round_trip();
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

void ClientSession::end(Disconnect why, bool tell) {
  if (ended_) return;
  ended_ = std::move(why);
  source_->close(tell ? &*ended_ : nullptr);
}

void ClientSession::on_control(Control& message) {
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
  } else {
    end({DisconnectReason::bad_message, "a control message came out of turn"}, true);
  }
}

void ClientSession::on_welcome(Welcome welcome) {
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
  source_->send(Ready{manifest.number});
  const MirrorLimits limits = limits_for(options_, manifest.tick_rate);
  for (const EventDesc& event : manifest.events) event_rates_.emplace_back(event.rate);
  mirror_ = std::make_unique<Mirror>(std::move(*catalog), limits, welcome.first_sequence);
  first_sequence_ = welcome.first_sequence;
  player_ = welcome.player;
  prediction_driver_ = std::make_unique<PredictionDriver>(
      *mirror_, schema_, options_, player_, [this](const InputRecord& input) { source_->send_input(input); });
  if (!welcome.match_follows) finish_joining();
}

void ClientSession::finish_joining() {
  if (state_ != ConnectionState::connecting) return;
  state_ = ConnectionState::joined;
  events_.push_back({.kind = EventKind::joined});
}

void ClientSession::on_manifest(Manifest manifest) {
  const Ready ready{manifest.number};
  if (auto updated = mirror_->catalog().update(std::move(manifest)); !updated) {
    end({DisconnectReason::bad_message, "the server's new manifest is wrong: " + updated.error().message}, true);
    return;
  }
  source_->send(ready);
  events_.push_back({.kind = EventKind::manifest, .tick = mirror_->entities().tick()});
}

void ClientSession::on_match(const MatchStart& start) {
  event_number_ += MatchStart::kSkippedEventNumbers;
  enter_match(start.number, std::move(next_level_));
  mirror_->begin_match(start.after);
}

void ClientSession::enter_match(std::uint32_t number, std::optional<LevelMessage> level) {
  next_level_.reset();
  // If the game has not yet heard of the last new level, or not yet loaded it, that carries over to this match.
  match_.new_level = level || (match_.new_level && mirror_->match_untold());
  const bool unloaded = match_.new_level || loading_;
  match_.number = number;
  if (level) {
    match_.level = std::move(level->name);
    match_.asset = std::move(level->asset);
    match_.mesh = std::make_shared<const LevelMesh>(std::move(level->mesh));
    match_.shapes = std::make_shared<const std::vector<LevelMesh>>(std::move(level->shapes));
    prediction_driver_->begin_level(match_, level->solid);
  }
  prediction_driver_->begin_match(number);
  finish_joining();
  loading_ = true;
  if (!unloaded || !options_.loads_levels) finish_loading();
}

void ClientSession::finish_loading() {
  if (!loading()) return;
  loading_ = false;
  source_->send(Loaded{match_.number});
  source_->flush();
}

void ClientSession::on_events(const Events& events) {
  if (!mirror_->receive_events(events.tick, events.records)) {
    end({DisconnectReason::bad_message, "an event is malformed"}, true);
  } else if (mirror_->inbox().overfull()) {
    end({DisconnectReason::overloaded, "over " + number(Inbox::kMaxHeldBytes) + " bytes of events wait to be told"},
        true);
  }
}

void ClientSession::on_state(ByteView packet) {
  if (!mirror_) return;
  ++stats_.state_packets;
  if (!mirror_->receive(packet)) {
    end({DisconnectReason::bad_message, "a state packet is malformed"}, true);
  } else if (mirror_->entities().size() > options_.max_actors) {
    end({DisconnectReason::overloaded,
         "the server shows more than max_actors (" + std::to_string(options_.max_actors) + ")"},
        true);
  } else if (const std::size_t slots = mirror_->arrays().slot_count();
             slots > kSpareSlots && (slots - kSpareSlots) / kSlotsPerEntity > options_.max_actors) {
    end({DisconnectReason::overloaded,
         "the server's arrays have far more slots than max_actors (" + std::to_string(options_.max_actors) + ")"},
        true);
  }
}

Result<void> ClientSession::give_input(PoolId kind, const MemberValues& values, bool paced) {
  if (!may_send())
    return Error{ErrorCode::not_connected, "inputs can be sent only while the client is joined, and not loading"};
  const Archetype* shape = mirror_->catalog().find_input(kind);
  if (!has_members(shape, values))
    return Error{ErrorCode::invalid_argument, "the server has no such input, or no such member of it"};
  if (auto filled = fill_row(*shape, values, words_); !filled) return filled;
  defer_exceptions([&] {
    prediction_driver_->accept_input(*shape, words_, paced);
    source_->flush();
  });
  return {};
}

Result<void> ClientSession::send_event(PoolId kind, const MemberValues& values) {
  if (!may_send())
    return Error{ErrorCode::not_connected, "events can be sent only while the client is joined, and not loading"};
  const Archetype* shape = mirror_->catalog().find_event(kind);
  const EventDesc* desc = has_members(shape, values) ? &mirror_->catalog().manifest().events[shape->number] : nullptr;
  if (desc == nullptr || desc->sender != Sender::client) {
    return Error{ErrorCode::invalid_argument, "the server takes no such event, or no such member of it"};
  }
  if (auto filled = fill_row(*shape, values, words_); !filled) return filled;
  if (!event_rates_[shape->number].take(source_->seconds())) {
    return Error{ErrorCode::limit_reached, "event " + quote(desc->name) + " may be sent " + number(desc->rate) +
                                               " times a second: raise its rate"};
  }
  write_event(bits_, {.shape = shape}, words_.data());
  if (desc->reliable) {
    Bytes records;
    append_counted(records, bits_.bytes());
    source_->send(Events{.records = records});
  } else {
    source_->send_input(InputRecord{kEventKind, event_number_++, bits_.bytes()});
  }
  source_->flush();
  return {};
}

void ClientSession::set_link_lost(bool lost) {
  if (ended_ || state_ == ConnectionState::connecting || lost == (state_ == ConnectionState::resuming)) return;
  state_ = lost ? ConnectionState::resuming : ConnectionState::joined;
  if (!lost) ++stats_.resumes;
  events_.push_back({.kind = lost ? EventKind::link_lost : EventKind::resumed, .tick = mirror_->entities().tick()});
}

void ClientSession::present(Time now) {
  if (mirror_) {
    mirror_->advance(now, ended_.has_value());
    prediction_driver_->before_events(now, events_);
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

void ClientSession::poll(Time now) {
  if (polling_) fail("Client::poll was called from inside a callback");
  const ScopedValue polling(polling_, true);
  events_.clear();
  if (mirror_) mirror_->begin_poll();
  defer_exceptions([&] {
    source_->poll(now);
    for (const Event& event : events_) {
      init_driver_.before_event(event);
      dispatcher_.dispatch(event);
      requests_.take(event);
    }
    requests_.update(now);
    init_driver_.after_poll();
  });
}

}  // namespace tidepool::detail
