// The C calls that create, poll and destroy a client.
#include <cstdio>

#include "client/c_api/objects.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"

namespace tidepool::c_api {
namespace {

void take_time(double seconds, Time& option, const char* name) {
  if (seconds != 0) option = std::max(time_of(seconds, name), Time::zero());
}

ClientOptions options_of(const tp_client_options& given) {
  const std::span payload = array_of(static_cast<const std::uint8_t*>(given.payload), given.payload_size, "payload");
  ClientOptions options{.name = text_or_empty(given.name),
                        .build = text_or_empty(given.build),
                        .payload = {payload.begin(), payload.end()},
                        .loads_levels = given.loads_levels != 0,
                        .delivery = given.on_render_time != 0 ? Delivery::on_render_time : Delivery::on_arrival,
                        .predict = given.no_prediction == 0,
                        .token = text_or_empty(given.token),
                        .server_key = text_or_empty(given.server_key),
                        .rejoin_key = text_or_empty(given.rejoin_key),
                        .match = text_or_empty(given.match)};
  if (given.address != nullptr) options.address = given.address;
  take_time(given.timeout, options.timeout, "timeout");
  take_time(given.connect_timeout, options.connect_timeout, "connect_timeout");
  take_time(given.resume_after, options.resume_after, "resume_after");
  take_time(given.history, options.history, "history");
  take_time(given.max_extrapolation, options.max_extrapolation, "max_extrapolation");
  take_time(given.min_delay, options.min_delay, "min_delay");
  take_time(given.max_delay, options.max_delay, "max_delay");
  take_time(given.smoothing, options.smoothing, "smoothing");
  take_time(given.short_life_limit, options.short_life_limit, "short_life_limit");
  if (given.max_actors != 0) options.max_actors = given.max_actors;
  if (given.system != nullptr) options.systems.push_back(make_system(read_struct(given.system, "system")));
  if (given.transport != nullptr) options.redial = make_dialer(read_struct(given.transport, "transport"), options);
  if (given.snap_distance != 0) options.snap_distance = static_cast<float>(std::clamp(given.snap_distance, 0.0, 1e30));
  return options;
}

RecordingSink sink_of(const tp_client_options& given) {
  if (given.record != nullptr && given.record_sink != nullptr) reject("give record or record_sink, and not both");
  if (given.record != nullptr) return unwrap(record_to_file(given.record));
  if (given.record_sink == nullptr) return nullptr;
  return [sink = given.record_sink, user = given.record_user](std::span<const std::uint8_t> bytes) -> Result<void> {
    if (call_back(sink, user, bytes.data(), bytes.size()) != 0) return {};
    return Error{ErrorCode::bad_file, "record_sink did not take the bytes"};
  };
}

Result<Client> connect(const Schema& schema, const ClientOptions& options) {
#ifdef __EMSCRIPTEN__
  if (!options.redial) reject("WebAssembly has no UDP, so it needs a transport");
#else
  if (!options.redial) return Client::connect(schema, options);
#endif
  auto transport = options.redial();
  return transport ? Client::connect(schema, std::move(*transport), options) : transport.error();
}

Client start(const tp_client_options& given) {
  const Schema schema = given.schema != 0 ? Registry<SchemaObject>::all().find(given.schema).finished() : Schema();
  ClientOptions options = options_of(given);
  if ((given.replay != nullptr || given.replay_bytes != nullptr) &&
      (given.record != nullptr || given.record_sink != nullptr))
    reject("a replay cannot be recorded");
  if (const auto* bytes = static_cast<const std::uint8_t*>(given.replay_bytes))
    return unwrap(Client::open_replay(schema, std::span(bytes, given.replay_size), options));
  if (given.replay != nullptr) return unwrap(Client::open_replay(schema, std::string(given.replay), options));
  options.record = sink_of(given);
  auto client = connect(schema, options);
  options.record = nullptr;
  // The recording file was only just created, and would make the next attempt fail.
  if (!client && given.record != nullptr) std::remove(given.record);
  return unwrap(std::move(client));
}

}  // namespace

/// It subscribes to events before any scene can, because a scene's engine may read the event's items.
ClientObject::ClientObject(Client connected, const tp_client_options& options)
    : client(std::move(connected)),
      log_(options.log),
      log_user_(options.log_user),
      noting_(client.on_event([this](const Event& event) { note(event); })) {}

void ClientObject::log(int level, const std::string& line) const {
  call_back(log_, log_user_, level, detail::printable(hide_secrets(line)).c_str());
}

void ClientObject::keep_items(std::span<const ItemView> items) {
  for (const ItemView& item : items) items_.insert_or_assign(item.id().bits(), item);
}

void ClientObject::note(const Event& event) {
  if (event.kind == EventKind::items_added) keep_items(event.items);
  for (const ItemView& item : event.items) {
    if (event.kind == EventKind::items_removed) gone_items_.insert(items_.extract(item.id().bits()));
  }
  if (event.kind == EventKind::joined) log(TP_LOG_INFO, "joined " + detail::quote(manifest().game));
  if (event.kind == EventKind::link_lost) log(TP_LOG_WARNING, "the link is lost; resuming");
  if (event.kind == EventKind::resumed) log(TP_LOG_INFO, "resumed");
  if (event.kind != EventKind::disconnected) return;
  const DisconnectReason reason = client.disconnect_reason()->reason;
  log(reason == DisconnectReason::left || reason == DisconnectReason::shutdown ? TP_LOG_INFO : TP_LOG_ERROR,
      "disconnected (" + std::string(to_string(reason)) + "): " + client.disconnect_reason()->message);
}

void ClientObject::poll(Time now) {
  refuse_in_callback();
  if (std::exchange(broken_, true)) reject("an earlier poll was cut short: destroy this client", TP_INTERNAL);
  texts.clear();
  declarations.clear();
  answers.clear();
  ids_.clear();
  outdated_ids_.clear();
  gone_actors_.clear();
  gone_players_.clear();
  searched_events_ = 0;
  gone_items_.clear();
  client.poll(now);
  broken_ = false;
  if (const Error* error = client.recording_error(); error != nullptr && !std::exchange(recording_failed_, true))
    log(TP_LOG_ERROR, "the recording has stopped: " + error->message);
}

const Manifest& ClientObject::manifest() const {
  if (client.manifest() == nullptr) reject("the client has not joined", TP_NOT_CONNECTED);
  return *client.manifest();
}

}  // namespace tidepool::c_api

using namespace tidepool;
using namespace tidepool::c_api;

tp_result tp_client_create(const tp_client_options* options, tp_client* client) {
  return guarded([&] {
    needed(client, "client") = 0;
    const tp_client_options given = read_struct(options, "options");
    *client = Registry<ClientObject>::all().add(std::make_unique<ClientObject>(start(given), given));
  });
}

tp_result tp_client_destroy(tp_client client) {
  return with<ClientObject>(client, [client](ClientObject& self) {
    refuse_in_callback();
    // The engine may read the client while it hides its objects.
    self.scenes.destroy_all();
    Registry<ClientObject>::all().erase(client);
  });
}

tp_result tp_client_poll(tp_client client, double now, size_t* events) {
  if (events != nullptr) *events = 0;
  return with<ClientObject>(client, [&](ClientObject& self) {
    self.poll(time_of(now, "now"));
    if (events != nullptr) *events = self.client.events().size() + self.answers.size();
  });
}

tp_result tp_client_disconnect(tp_client client) {
  return with<ClientObject>(client, [](ClientObject& self) { self.client.disconnect(); });
}

tp_result tp_client_get_status(tp_client client, tp_client_status* status) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const Client& own = self.client;
    const Disconnect why = own.disconnect_reason() != nullptr ? *own.disconnect_reason() : Disconnect();
    const Manifest* manifest = own.manifest();
    const Bounds bounds = manifest != nullptr ? manifest->bounds : Bounds();
    write_struct(
        status,
        {.size = 0,
         .state = static_cast<int32_t>(own.state()),
         .reason = static_cast<int32_t>(why.reason),
         .message = self.texts.keep(why.message),
         .game = self.texts.keep(manifest != nullptr ? manifest->game : ""),
         .level = self.texts.keep(own.match().level),
         .level_asset = self.texts.keep(own.match().asset),
         .recording_error = self.texts.keep(own.recording_error() != nullptr ? own.recording_error()->message : ""),
         .player = own.player_id().bits(),
         .pawn = own.pawn().value_or(ActorView()).id().bits(),
         .tick = own.tick(),
         .complete_tick = own.complete_tick(),
         .render_time = own.render_time(),
         .server_time = own.server_time(),
         .tick_rate = manifest != nullptr ? manifest->tick_rate : 0,
         .match = own.match().number,
         .new_level = to_c(own.match().new_level),
         .loading = to_c(own.loading()),
         .closing = to_c(own.closing()),
         .viewed_pawn = own.viewed_pawn().value_or(ActorView()).id().bits(),
         .transfer_address = self.texts.keep(why.address),
         .transfer_token = self.texts.keep(why.token),
         .shape_count = own.match().shapes->size(),
         .bounds_min = to_c(bounds.min),
         .bounds_max = to_c(bounds.max),
         .view_radius = manifest != nullptr ? manifest->view_radius : 0,
         .alive_field = self.texts.keep(manifest != nullptr ? manifest->alive_field : "")},
        "status");
  });
}

tp_result tp_client_get_stats(tp_client client, tp_client_stats* stats) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    using detail::to_seconds;
    const ClientStats own = self.client.stats();
    write_struct(stats,
                 {0, own.bytes_received, own.bytes_sent, own.resumes, own.inputs_sent, own.predicted_steps,
                  own.corrections, own.checksum_mismatches, to_seconds(own.round_trip), to_seconds(own.jitter),
                  to_seconds(own.interpolation_delay), to_seconds(own.silence), own.loss, own.state_packets,
                  own.checksums, own.predictions, own.withdrawals},
                 "stats");
  });
}

tp_result tp_client_get_traffic(tp_client client, const char* pool, uint64_t* bytes) {
  return with<ClientObject>(client, [&](const ClientObject& self) {
    const std::vector<PoolTraffic> all = self.client.traffic();
    const auto found = std::ranges::find(all, needed_text(pool, "pool"), &PoolTraffic::pool);
    if (found == all.end()) reject("the game has no pool " + detail::quote(pool), TP_UNKNOWN_POOL);
    needed(bytes, "bytes") = found->bytes;
  });
}

tp_result tp_client_simulate(tp_client client, double delay, double jitter, double loss) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const auto within = [](double value, double most) { return value >= 0 && value <= most; };
    if (!within(delay, 60) || !within(jitter, 60) || !within(loss, 1))
      reject("expected a delay and a jitter from 0 to 60 seconds, and a loss from 0 to 1");
    self.client.simulate({.delay = detail::to_time(delay), .jitter = detail::to_time(jitter), .loss = loss});
  });
}

tp_result tp_client_level_loaded(tp_client client, const char* level) {
  return with<ClientObject>(client, [&](ClientObject& self) { self.client.level_loaded(needed_text(level, "level")); });
}
