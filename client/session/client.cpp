#include "tidepool/client.hpp"

#include "client/session/connection.hpp"
#include "common/base/text.hpp"
#include "tidepool/enet_transport.hpp"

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
  if (std::min({options.short_life_limit, options.history, options.max_extrapolation}) < Time::zero()) {
    return wrong("short_life_limit, history and max_extrapolation cannot be negative");
  }
  return {};
}

/// Null unless the life is active, and has that role.
const detail::MirrorLife* find_active(const Mirror* mirror, ActorId id, detail::Role role) {
  const detail::MirrorLife* life = mirror != nullptr ? mirror->lives().find(id) : nullptr;
  return life != nullptr && life->active && life->archetype->role == role ? life : nullptr;
}

/// The members of an input or event that a tool has from the manifest.
class ListedValues final : public detail::MemberValues {
 public:
  ListedValues(PoolId kind, std::span<const FieldDesc> members, std::span<const Value> values)
      : kind_(kind), members_(members), values_(values) {}

  Result<void> check(const std::string& subject) const {
    if (values_.size() == members_.size()) return {};
    return Error{ErrorCode::invalid_argument, subject + " has " + std::to_string(members_.size()) + " members, and " +
                                                  std::to_string(values_.size()) + " were given"};
  }
  [[nodiscard]] std::size_t size() const override { return values_.size(); }
  [[nodiscard]] std::uint64_t key(std::size_t index) const override {
    return detail::field_key(kind_, members_[index].name, members_[index].type);
  }
  [[nodiscard]] Value value(std::size_t index) const override { return values_[index]; }

 private:
  PoolId kind_;
  std::span<const FieldDesc> members_;
  std::span<const Value> values_;
};

}  // namespace

Result<Client> Client::connect(const Schema& schema, const ClientOptions& options) {
  auto transport = dial_udp(options.address, {.timeout = options.timeout,
                                              .connect_timeout = options.connect_timeout,
                                              .max_message_bytes = detail::kMaxServerMessageBytes});
  if (!transport) return transport.error();
  return connect(schema, std::move(*transport), options);
}

Result<Client> Client::connect(const Schema& schema, std::unique_ptr<Transport> transport,
                               const ClientOptions& options) {
  if (!transport) return Error{ErrorCode::invalid_argument, "a client needs a transport"};
  if (auto sound = check_options(options); !sound) return sound.error();
  return Client(std::make_unique<detail::Connection>(schema, std::move(transport), options));
}

Client::Client(std::unique_ptr<detail::Connection> connection) : connection_(std::move(connection)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::poll(Time now) { connection_->poll(now); }
std::span<const Event> Client::events() const { return connection_->events(); }
void Client::disconnect() { connection_->end({DisconnectReason::left, "the client disconnected"}, true); }
bool Client::closing() const { return connection_->closing(); }
ConnectionState Client::state() const { return connection_->state(); }
const Disconnect* Client::disconnect_reason() const { return connection_->reason(); }
ClientStats Client::stats() const { return connection_->stats(); }
PlayerId Client::player_id() const { return connection_->player(); }

const Manifest* Client::manifest() const {
  Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? &mirror->catalog().manifest() : nullptr;
}

const Match& Client::match() const { return connection_->match(); }
bool Client::loading() const { return connection_->loading(); }

void Client::level_loaded(std::string_view level) {
  if (level == match().level) connection_->finish_loading();
}

Tick Client::tick() const {
  const Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? mirror->lives().tick() : 0;
}

Tick Client::complete_tick() const {
  const Mirror* mirror = connection_->mirror();
  return mirror != nullptr ? mirror->lives().complete_tick() : 0;
}

std::optional<ActorView> Client::find(ActorId id) const {
  const detail::MirrorLife* life = find_active(connection_->mirror(), id, detail::Role::actor);
  return life != nullptr ? std::optional(ActorView(life)) : std::nullopt;
}

std::optional<PlayerView> Client::find(PlayerId id) const {
  const detail::MirrorLife* life = find_active(connection_->mirror(), ActorId(id.bits()), detail::Role::player);
  return life != nullptr ? std::optional(PlayerView(life)) : std::nullopt;
}

std::span<const ActorView> Client::actors(PoolId pool) const {
  Mirror* mirror = connection_->mirror();
  const detail::Archetype* archetype = mirror != nullptr ? mirror->catalog().find_actor_pool(pool) : nullptr;
  if (archetype == nullptr) return {};
  return mirror->presenter().actors(*archetype);
}

std::span<const PlayerView> Client::players() const {
  if (Mirror* mirror = connection_->mirror()) return mirror->presenter().players();
  return {};
}

std::optional<ActorView> Client::pawn() const {
  const std::optional<PlayerView> self = find(player_id());
  return self ? self->pawn() : std::nullopt;
}

Value Client::read_world(std::uint64_t key) const {
  Mirror* mirror = connection_->mirror();
  if (mirror == nullptr) return {};
  const detail::Archetype& shape = mirror->catalog().pool(detail::kWorldPoolNumber);
  const detail::Column* column = mirror->catalog().find_column(shape, key);
  if (column == nullptr) return {};
  const detail::MirrorLife* world = mirror->presenter().world();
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
  const detail::MirrorLife* world = mirror != nullptr ? mirror->presenter().world() : nullptr;
  if (world == nullptr) return {};
  return mirror->lives().lists().items(*world, list);
}

InitStates& Client::init_states() { return connection_->extensions().init_states(); }

Result<void> Client::give_input(PoolId kind, const detail::MemberValues& values, bool /*paced*/) {
  return connection_->send_input(kind, values);
}

Result<void> Client::send_event(PoolId kind, const detail::MemberValues& values) {
  return connection_->send_event(kind, values);
}

Result<void> Client::send(const InputDesc& kind, std::span<const Value> members) {
  const ListedValues values(detail::input_pool(kind.name), kind.members, members);
  if (auto fits = values.check("input " + detail::quote(kind.name)); !fits) return fits;
  return give_input(detail::input_pool(kind.name), values, false);
}

Result<void> Client::send(const EventDesc& kind, std::span<const Value> members) {
  const ListedValues values(detail::event_pool(kind.name), kind.members, members);
  if (auto fits = values.check("event " + detail::quote(kind.name)); !fits) return fits;
  return send_event(detail::event_pool(kind.name), values);
}

Subscription Client::on_list(ListId list, ListCallbacks callbacks) {
  return on_event([list, calls = std::move(callbacks)](const Event& event) {
    if (event.list != list) return;
    if (event.kind == EventKind::items_removed && calls.removed) calls.removed(event);
    if (event.kind == EventKind::items_added && calls.added) calls.added(event);
    if (event.kind == EventKind::items_changed && calls.changed) calls.changed(event);
    if (event.kind == EventKind::list_received && calls.received) calls.received(event);
  });
}

Subscription Client::listen(EventKind kind, std::uint64_t subject, std::function<void(const Event&)> callback) {
  return connection_->dispatcher().listen(kind, subject, std::move(callback));
}

Subscription Client::on_event(std::function<void(const Event&)> callback) {
  return connection_->dispatcher().listen_to_all(std::move(callback));
}

Subscription Client::on_joined(std::function<void()> callback) {
  return listen(EventKind::joined, 0, [call = std::move(callback)](const Event& /*event*/) { call(); });
}

Subscription Client::on_match(std::function<void(const Match&)> callback) {
  return listen(EventKind::match, 0,
                [call = std::move(callback), connection = connection_.get()](const Event& /*event*/) {
                  call(connection->match());
                });
}

Subscription Client::on_disconnect(std::function<void(const Disconnect&)> callback) {
  return listen(EventKind::disconnected, 0,
                [call = std::move(callback), connection = connection_.get()](const Event& /*event*/) {
                  call(*connection->reason());
                });
}

Subscription Client::on_activate(PoolId pool, std::function<void(ActorView)> callback) {
  return listen(EventKind::activate, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.actor); });
}

Subscription Client::on_remove(PoolId pool, std::function<void(ActorView, Cause)> callback) {
  return listen(EventKind::remove, pool.key(),
                [call = std::move(callback)](const Event& event) { call(event.actor, event.cause); });
}

Subscription Client::on_player_join(std::function<void(PlayerView)> callback) {
  return listen(EventKind::player_join, 0, [call = std::move(callback)](const Event& event) { call(event.player); });
}

Subscription Client::on_player_leave(std::function<void(PlayerView)> callback) {
  return listen(EventKind::player_leave, 0, [call = std::move(callback)](const Event& event) { call(event.player); });
}

}  // namespace tidepool
