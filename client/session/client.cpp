#include "tidepool/client.hpp"

#include "client/session/live_source.hpp"
#include "client/session/replay_source.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/net/crypto/token.hpp"
#include "common/net/udp/plain_udp.hpp"
#include "common/schema/listed_values.hpp"

namespace tidepool {
namespace {

using detail::Mirror;

Result<void> check_options(const ClientOptions& options) {
  const auto wrong = [](const std::string& message) { return Error{ErrorCode::invalid_argument, message}; };
  if (options.name.size() > detail::kMaxPlayerNameBytes || !detail::is_utf8(options.name)) {
    return wrong("name is " + detail::quote(options.name) + ", expected at most " +
                 detail::number(detail::kMaxPlayerNameBytes) + " bytes of UTF-8");
  }
  if (options.build.size() > limits::kMaxNameLength) {
    return wrong("build is " + detail::quote(options.build) + ", expected at most " +
                 detail::number(limits::kMaxNameLength) + " bytes");
  }
  if (options.payload.size() > detail::kMaxPayloadBytes) {
    return wrong("payload has " + std::to_string(options.payload.size()) + " bytes, expected at most " +
                 std::to_string(detail::kMaxPayloadBytes));
  }
  if (std::min({options.short_life_limit, options.history, options.max_extrapolation, options.min_delay,
                options.smoothing, options.resume_after}) < Time::zero()) {
    return wrong(
        "short_life_limit, history, max_extrapolation, min_delay, smoothing and resume_after cannot be negative");
  }
  if (const std::size_t size = options.rejoin_key.size();
      size != 0 && (size < detail::kMinRejoinKeyBytes || size > detail::kMaxRejoinKeyBytes))
    return wrong("rejoin_key has " + std::to_string(size) + " bytes, expected 16 to 64 random ones");
  if (auto sound = check_match_name(options.match); !sound && !options.match.empty()) return sound;
  if (!options.mirror && options.record) return wrong("a client with no mirror cannot record");
  if (options.max_delay < options.min_delay) return wrong("max_delay is less than min_delay");
  if (!(options.snap_distance >= 0))
    return wrong("snap_distance is " + detail::number(options.snap_distance) + ", expected 0 or more");
  const auto pinned = detail::read_public_key(options.server_key);
  if (!pinned && !options.server_key.empty())
    return wrong("server_key is " + detail::quote(hide_secrets(options.server_key)) + ", expected 64 hex digits");
  if (options.token.empty()) return {};
  const auto token = detail::read_token(options.token);
  if (!token) return token.error();
  if (pinned && *pinned != token->server) return wrong("the token was made with another key than server_key");
  return {};
}

/// Null unless the entity is active, and has that role.
const detail::MirrorEntity* find_active(const Mirror* mirror, ActorId id, detail::Role role) {
  const detail::MirrorEntity* entity = mirror != nullptr ? mirror->entities().find(id) : nullptr;
  return entity != nullptr && entity->active() && entity->archetype->role == role ? entity : nullptr;
}

Result<std::unique_ptr<detail::ClientSession>> play(const Schema& schema, Result<detail::RecordingReader> recording,
                                                    ClientOptions options) {
  options.token.clear();
  options.server_key.clear();
  options.record = nullptr;
  options.predict = false;
  if (auto sound = check_options(options); !sound) return sound.error();
  if (!recording) return recording.error();
  return std::make_unique<detail::ClientSession>(schema, std::move(options), std::in_place_type<detail::ReplaySource>,
                                                 std::move(*recording));
}

}  // namespace

Result<Client> Client::connect(const Schema& schema, const ClientOptions& options) {
  // The name is resolved only once: a lookup can block for long just when the link is down, and might name another
  // server.
  const auto resolved = detail::resolve_server(options.address);
  if (!resolved) return resolved.error();
  const auto dial = [servers = *resolved, timeout = options.timeout, connect_timeout = options.connect_timeout] {
    return detail::dial_resolved(
        servers,
        {.timeout = timeout, .connect_timeout = connect_timeout, .max_message_bytes = detail::kMaxServerMessageBytes});
  };
  auto transport = dial();
  if (!transport) return transport.error();
  ClientOptions complete = options;
  if (!complete.redial) complete.redial = dial;
  return connect(schema, std::move(*transport), complete);
}

Result<Client> Client::connect(const Schema& schema, std::unique_ptr<Transport> transport,
                               const ClientOptions& options) {
  if (!transport) return Error{ErrorCode::invalid_argument, "a client needs a transport"};
  if (auto sound = check_options(options); !sound) return sound.error();
  if ((!options.token.empty() || !options.server_key.empty()) && transport->encrypted() == nullptr) {
    return Error{ErrorCode::invalid_argument,
                 "a token or a server_key needs an encrypted transport: wrap this one with seal_dialer"};
  }
  return Client(std::make_unique<detail::ClientSession>(schema, options, std::in_place_type<detail::LiveSource>,
                                                        std::move(transport)));
}

Result<Client> Client::open_replay(const Schema& schema, const std::string& path, const ClientOptions& options) {
  auto connection = play(schema, detail::RecordingReader::open(path), options);
  if (!connection) return connection.error();
  return Client(std::move(*connection));
}

Result<Client> Client::open_replay(const Schema& schema, std::span<const std::uint8_t> recording,
                                   const ClientOptions& options) {
  auto connection = play(schema, detail::RecordingReader::open(recording), options);
  if (!connection) return connection.error();
  return Client(std::move(*connection));
}

Client::Client(std::unique_ptr<detail::ClientSession> connection) : connection_(std::move(connection)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::poll(Time now) { connection_->poll(now); }
std::span<const Event> Client::events() const { return connection_->events(); }
void Client::disconnect() { connection_->end({DisconnectReason::left, "the client disconnected"}, true); }
bool Client::closing() const { return connection_->source().closing(); }
ConnectionState Client::state() const { return connection_->state(); }
const Disconnect* Client::disconnect_reason() const { return connection_->reason(); }
ClientStats Client::stats() const { return connection_->stats(); }
PlayerId Client::player_id() const { return connection_->player(); }

Replay* Client::replay() { return connection_->source().replay(); }
const Replay* Client::replay() const { return connection_->source().replay(); }
const Error* Client::recording_error() const { return connection_->source().recording_error(); }

void Client::simulate(const LinkFaults& faults) { connection_->source().simulate(faults); }

std::vector<PoolTraffic> Client::traffic() const {
  std::vector<PoolTraffic> all;
  Mirror* mirror = connection_->mirror();
  for (std::size_t number = 0; mirror != nullptr && number < mirror->catalog().pool_count(); ++number) {
    const detail::Archetype& pool = mirror->catalog().pool(number);
    const std::vector<std::uint64_t>& bits = mirror->entities().bits_read();
    if (pool.holder != nullptr) continue;
    all.push_back({std::string(pool.name), number < bits.size() ? bits[number] / 8 : 0});
  }
  return all;
}

const Manifest* Client::manifest() const {
  Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? &mirror->catalog().manifest() : nullptr;
}

const Match& Client::match() const { return connection_->match(); }
bool Client::loading() const { return connection_->loading(); }

void Client::level_loaded(std::string_view level) {
  if (level == match().level) connection_->finish_loading();
}

void Client::set_geometry(std::shared_ptr<const LevelGeometry> geometry) {
  if (detail::PredictionDriver* prediction_driver = connection_->prediction_driver())
    prediction_driver->set_geometry(std::move(geometry));
}

double Client::render_time() const {
  const Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? mirror->clock().render() : 0;
}

double Client::seconds_until(Timestamp moment) const {
  const double now = server_time();
  return now > 0 ? (static_cast<double>(moment.tick) - now) / manifest()->tick_rate : 0;
}

double Client::server_time() const {
  Mirror* mirror = connection_->mirror();
  if (mirror == nullptr || mirror->entities().tick() == 0) return 0;
  return mirror->clock().arriving() +
         detail::to_seconds(connection_->source().round_trip()) / 2 * mirror->catalog().manifest().tick_rate;
}

std::optional<PredictedPawn> Client::predicted_pawn() const {
  const detail::PawnSnapshot* pawn =
      connection_->prediction_driver() != nullptr ? connection_->prediction_driver()->pawn() : nullptr;
  return pawn != nullptr ? std::optional(PredictedPawn(*pawn)) : std::nullopt;
}

std::span<const Prediction> Client::predictions() const {
  if (const detail::PredictionDriver* prediction_driver = connection_->prediction_driver())
    return prediction_driver->predictions();
  return {};
}

Tick Client::tick() const {
  const Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? mirror->entities().tick() : 0;
}

Tick Client::complete_tick() const {
  const Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? mirror->entities().whole_tick() : 0;
}

std::optional<ActorView> Client::find(ActorId id) const {
  const detail::MirrorEntity* entity = find_active(connection_->mirror(), id, detail::Role::actor);
  return entity != nullptr ? std::optional(ActorView(entity)) : std::nullopt;
}

std::optional<PlayerView> Client::find(PlayerId id) const {
  const detail::MirrorEntity* entity = find_active(connection_->mirror(), ActorId(id.bits()), detail::Role::player);
  return entity != nullptr ? std::optional(PlayerView(entity)) : std::nullopt;
}

std::span<const ActorView> Client::actors(PoolId pool) const {
  Mirror* mirror = connection_->mirror();
  const detail::Archetype* archetype = mirror != nullptr ? mirror->catalog().find_actor_pool(pool) : nullptr;
  if (archetype == nullptr) return {};
  return mirror->event_emitter().actors(*archetype);
}

std::span<const PlayerView> Client::players() const {
  if (Mirror* mirror = connection_->mirror()) return mirror->event_emitter().players();
  return {};
}

std::optional<ActorView> Client::pawn() const {
  const std::optional<PlayerView> self = find(player_id());
  return self ? self->pawn() : std::nullopt;
}

std::optional<ActorView> Client::viewed_pawn() const {
  const std::optional<PlayerView> self = find(player_id());
  const std::optional<PlayerView> target = self && self->spectating() ? find(self->spectating()) : self;
  return target ? target->pawn() : std::nullopt;
}

Value Client::read_world(std::uint64_t key) const {
  Mirror* mirror = connection_->mirror();
  if (mirror == nullptr) return {};
  const detail::Archetype& shape = mirror->catalog().pool(detail::kWorldPoolNumber);
  const detail::Column* column = mirror->catalog().find_column(shape, key);
  if (column == nullptr) return {};
  const detail::MirrorEntity* world = mirror->event_emitter().world();
  return column->codec.load(
      &(world != nullptr ? world->shown : shape.layout(detail::Part::shared).initial)[column->offset]);
}

Value Client::world_value(std::string_view field) const {
  Mirror* mirror = connection_->mirror();
  const detail::Column* column =
      mirror != nullptr ? mirror->catalog().pool(detail::kWorldPoolNumber).find(field) : nullptr;
  return column != nullptr ? read_world(column->key) : Value();
}

std::span<const ItemView> Client::items(ListId list) const {
  Mirror* mirror = connection_->mirror();
  const detail::MirrorEntity* world = mirror != nullptr ? mirror->event_emitter().world() : nullptr;
  if (world == nullptr) return {};
  return mirror->entities().lists().items(*world, list);
}

InitStates& Client::init_states() { return connection_->init_driver().init_states(); }

Result<void> Client::give_input(PoolId kind, const detail::MemberValues& values, bool paced) {
  return connection_->give_input(kind, values, paced);
}

Result<void> Client::send_event(PoolId kind, const detail::MemberValues& values) {
  return connection_->send_event(kind, values);
}

void Client::add_request(const detail::MemberValues& values, detail::OutgoingRequest request) {
  connection_->requests().add(values, std::move(request));
}

void Client::request(const EventDesc& kind, std::span<const Value> members,
                     std::function<void(const Result<Message>&)> done, Time timeout) {
  std::vector<Value> all{std::int64_t{0}};
  all.insert(all.end(), members.begin(), members.end());
  const PoolId ask = detail::event_pool(kind.name);
  const detail::ListedValues values(ask, kind.members, all);
  detail::OutgoingRequest request{ask, detail::event_pool(kind.name + ".reply"), timeout, std::move(done)};
  if (is_request(kind) && all.size() == kind.members.size()) return add_request(values, std::move(request));
  connection_->requests().add_failed(
      std::move(request), {ErrorCode::invalid_argument, "the server has no request " + detail::quote(kind.name) +
                                                            " with " + std::to_string(members.size()) + " members"});
}

Result<void> Client::control(const InputDesc& kind, std::span<const Value> members) {
  return give_input(kind, members, true);
}
Result<void> Client::send(const InputDesc& kind, std::span<const Value> members) {
  return give_input(kind, members, false);
}

Result<void> Client::give_input(const InputDesc& kind, std::span<const Value> members, bool paced) {
  const detail::ListedValues values(detail::input_pool(kind.name), kind.members, members);
  if (auto fits = values.check("input " + detail::quote(kind.name)); !fits) return fits;
  return give_input(detail::input_pool(kind.name), values, paced);
}

Result<void> Client::send(const EventDesc& kind, std::span<const Value> members) {
  const detail::ListedValues values(detail::event_pool(kind.name), kind.members, members);
  if (auto fits = values.check("event " + detail::quote(kind.name)); !fits) return fits;
  return send_event(detail::event_pool(kind.name), values);
}

}  // namespace tidepool
