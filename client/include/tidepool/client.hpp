// A connection to a server, and the mirror of what it lets this client see.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tidepool/client_stats.hpp"
#include "tidepool/disconnect.hpp"
#include "tidepool/events.hpp"
#include "tidepool/geometry.hpp"
#include "tidepool/link_faults.hpp"
#include "tidepool/replay.hpp"
#include "tidepool/subscription.hpp"
#include "tidepool/traffic.hpp"
#include "tidepool/transport.hpp"

namespace tidepool {

class ClientSystem;
class InitStates;

/// When the server's changes are delivered to the program.
enum class Delivery : std::uint8_t {
  on_arrival,  ///< As soon as it can: for bots and tools.
  /// When `render_time` reaches its tick: for whatever draws, so that a bullet is there until it is drawn hitting.
  /// Activations, changes, removals, lists, effects and events all wait, and the mirror reads as of that moment.
  on_render_time,
};

struct ClientOptions {
  std::string address = "127.0.0.1:7777";
  std::string name{};                              ///< The player's, at most 63 bytes of UTF-8.
  std::string build{};                             ///< Must be the server's, if the server has one.
  Bytes payload{};                                 ///< For the game's admission rule. At most 4096 bytes.
  Time timeout = std::chrono::seconds(30);         ///< Of silence, resuming or not; or of waiting to be admitted.
  Time connect_timeout = std::chrono::seconds(5);  ///< For the server to answer at all.
  /// An actor that is gone before the client hears of it is still reported, unless it has been gone for this long.
  Time short_life_limit = std::chrono::milliseconds(500);
  Time history = std::chrono::milliseconds(500);            ///< How far back `transform_at` reaches.
  Time max_extrapolation = std::chrono::milliseconds(250);  ///< How far past its confirmed tick an actor moves on.
  std::size_t max_actors = 1'000'000;                       ///< Beyond it the client disconnects, with `overloaded`.
  /// True if the program calls `level_loaded` after each new level. Otherwise the SDK says so at once.
  bool loads_levels = false;

  Delivery delivery = Delivery::on_arrival;
  /// The interpolation delay follows the link's jitter and loss, between these.
  Time min_delay{};
  Time max_delay = std::chrono::milliseconds(250);
  /// Whether inputs move the player's own pawn at once, in a game that has a movement rule or function.
  bool predict = true;
  Time smoothing = std::chrono::milliseconds(100);  ///< In this time a correction shrinks to about a third.
  float snap_distance = 3;                          ///< Metres. A larger correction is not smoothed.

  /// After this much silence the client dials again, to go on as the same player. Zero is never.
  Time resume_after = std::chrono::seconds(2);
  /// How a client that was given a transport gets another to resume over. Without it, it does not resume.
  std::function<Result<std::unique_ptr<Transport>>()> redial{};

  /// From `issue_token` or `tidepool-ctl token`, for a server that has a key. The transport must encrypt, as UDP does.
  /// A token that has a name overrides `name`.
  std::string token{};

  /// Records what this client is sent, from its first poll to its end. See `record_to_file`.
  RecordingSink record{};

  /// From `ServerKey::public_key` or `tidepool-ctl public-key`. The client then says nothing to a server that cannot
  /// prove that it has this key. A token does the same.
  std::string server_key{};
  /// The client halves of the game's own modules, which run after the stock ones. See `client_system.hpp`.
  std::vector<std::shared_ptr<ClientSystem>> systems{};
  /// A random secret of 16 to 64 bytes, which the program keeps across a crash or a page's refresh. A later client that
  /// brings it and the same token takes over the player, while the server still has that player.
  std::string rejoin_key{};
  /// The match to join, on a server that hosts many and has no key. Where there is a key, the token names the match.
  std::string match{};
  /// False is for load tests. The client then acknowledges state and sends inputs, so the server does all its usual
  /// work, but it has no actors, players or game events.
  bool mirror = true;
};

struct Match {
  std::uint32_t number = 1;
  std::string level{};  ///< Empty in a game that has none.
  std::string asset{};  ///< What to load for it.
  /// Empty unless the server sends it. `make_geometry` gives what the server collides with.
  std::shared_ptr<const LevelMesh> mesh = std::make_shared<const LevelMesh>();
  bool new_level = false;  ///< False if this client was in the same level in the match before.
  /// The meshes of things that move in the level, such as doors. Each is about its actor's position.
  std::shared_ptr<const std::vector<LevelMesh>> shapes = std::make_shared<const std::vector<LevelMesh>>();
};

enum class ConnectionState : std::uint8_t {
  connecting,
  joined,
  resuming,  ///< The link has dropped. The mirror stays as it was, and reliable events wait.
  disconnected,
};

namespace detail {
class ClientSession;

struct OutgoingRequest {
  PoolId ask{}, reply{};
  Time timeout{};
  std::function<void(const Result<Message>&)> done{};
};
}  // namespace detail

/// It has no threads and no clock: everything happens inside `poll`, on the caller's thread. Callbacks run after all
/// that a poll brought is applied. They may call anything but `poll`, and must not destroy the client.
class Client {
 public:
  /// The most requests that may be waiting for their answers.
  static constexpr std::size_t kMaxRequests = 4096;

  /// Starts to connect over UDP. Fails with `invalid_argument` or `network`. What goes wrong later, such as a refusal
  /// or a declaration in `schema` that the server does not share, ends in `on_disconnect`.
  static Result<Client> connect(const Schema& schema, const ClientOptions& options = {});
  /// The same over any transport, which has its own address and timeouts.
  static Result<Client> connect(const Schema& schema, std::unique_ptr<Transport> transport,
                                const ClientOptions& options = {});

  /// Plays a recording as if it were a server. Nothing can be sent, and of the options only those about the mirror
  /// count. Fails with `bad_file` or `invalid_argument`.
  static Result<Client> open_replay(const Schema& schema, const std::string& path, const ClientOptions& options = {});
  /// The same for a recording in memory, which is copied.
  static Result<Client> open_replay(const Schema& schema, std::span<const std::uint8_t> recording,
                                    const ClientOptions& options = {});

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  /// Tells the server if it can, and calls no callback.
  ~Client();

  /// Call it once a frame. If a callback throws, the others still run, and then it throws the first such exception.
  /// The client can be polled again.
  void poll(Time now);
  /// What the last poll found. Lasts until the next.
  [[nodiscard]] std::span<const Event> events() const;

  /// The next poll removes everything and reports the end.
  void disconnect();
  /// Whether the goodbye is still on its way. Poll until this is false, and the server surely knows.
  [[nodiscard]] bool closing() const;
  [[nodiscard]] ConnectionState state() const;
  /// Null until the state is `disconnected`.
  [[nodiscard]] const Disconnect* disconnect_reason() const;
  [[nodiscard]] ClientStats stats() const;
  [[nodiscard]] std::vector<PoolTraffic> traffic() const;
  /// From now on the connection suffers these as well, each way, in the time that is given to `poll`.
  void simulate(const LinkFaults& faults);

  /// Null unless it plays a recording.
  [[nodiscard]] Replay* replay();
  [[nodiscard]] const Replay* replay() const;
  /// Null unless `ClientOptions::record` has failed, which ends the recording and nothing else.
  [[nodiscard]] const Error* recording_error() const;

  /// Null until the client has joined. Its contents change with a `manifest` event.
  [[nodiscard]] const Manifest* manifest() const;
  /// Changes with a `match` event, before which everything of the old match has been removed.
  [[nodiscard]] const Match& match() const;
  /// Whether the server waits for `level_loaded`. Until then this client gets no state and no pawn, and cannot send.
  [[nodiscard]] bool loading() const;
  /// Harmless unless `loading`, and `level` is the present match's: a load that another level has overtaken is ignored.
  void level_loaded(std::string_view level);

  /// What prediction collides with until the next new level, in place of the mesh that the server sent. Where the
  /// server has geometry and sends no mesh, nothing is predicted without it.
  void set_geometry(std::shared_ptr<const LevelGeometry> geometry);

  /// The tick to draw in this frame, for `ActorView::transform_at`. It runs at most a tenth fast or slow while it
  /// adapts, and snaps only when it is over half a second out. Zero until state has come.
  [[nodiscard]] double render_time() const;
  /// An estimate of the tick that the server is at now. Zero until state has come.
  [[nodiscard]] double server_time() const;
  /// From `server_time`, for a countdown. Negative once the moment is past, and zero until state has come.
  [[nodiscard]] double seconds_until(Timestamp moment) const;
  /// The newest tick received from the server. It stands still while nothing in view moves or changes.
  [[nodiscard]] Tick tick() const;
  /// All state of this tick and those before it has arrived. While this lags `tick`, an actor whose cell or visibility
  /// has changed since may still be on its way, as may the last changes of anything that has since referred to a hidden
  /// actor. Zero until the join is complete.
  [[nodiscard]] Tick complete_tick() const;

  [[nodiscard]] std::optional<ActorView> find(ActorId id) const;
  /// In no particular order. Lasts until the next poll.
  [[nodiscard]] std::span<const ActorView> actors(PoolId pool) const;

  /// This client's own player. Null until it has joined.
  [[nodiscard]] PlayerId player_id() const;
  [[nodiscard]] std::optional<PlayerView> find(PlayerId id) const;
  [[nodiscard]] std::span<const PlayerView> players() const;
  /// This client's own pawn, if it is in the mirror.
  [[nodiscard]] std::optional<ActorView> pawn() const;
  /// The pawn for the camera to follow: that of the player whom this client spectates, or else its own.
  [[nodiscard]] std::optional<ActorView> viewed_pawn() const;
  /// Nothing unless the pawn is being predicted. That takes an input within the last second, and a pawn that is not
  /// attached.
  [[nodiscard]] std::optional<PredictedPawn> predicted_pawn() const;
  /// Those that are to be drawn now, oldest first. Lasts until the next poll or input.
  [[nodiscard]] std::span<const Prediction> predictions() const;

  /// A field of the world: its initial value until the server says otherwise.
  template <class T>
  [[nodiscard]] T get(WorldField<T> field) const {
    return detail::from_value<T>(read_world(field.key()));
  }
  /// The same by name, for tools. Empty if there is none.
  [[nodiscard]] Value world_value(std::string_view field) const;
  /// A list of the world, in no particular order. Lasts until the next poll.
  [[nodiscard]] std::span<const ItemView> items(ListId list) const;

  /// Call it once a frame, at any frame rate, with what the player is doing now. The pawn answers in this frame, and
  /// the server gets one input for each of its ticks. A bool that turns true is never missed, however briefly it is.
  /// Fails, and sends nothing, with `not_connected`, or with `invalid_argument` if a member is out of its range and
  /// does not saturate.
  template <class S>
  Result<void> control(const Input<S>& kind, const std::type_identity_t<S>& input) {
    return give_input(PoolId(kind.key()), detail::ValuesOf(kind, input), true);
  }
  /// The same for tools, with a value for each member of one of the manifest's inputs.
  Result<void> control(const InputDesc& kind, std::span<const Value> members);
  /// Sends exactly one input now, for a program that runs at the server's tick rate itself. Fails as `control` does.
  template <class S>
  Result<void> send(const Input<S>& kind, const S& input) {
    return give_input(PoolId(kind.key()), detail::ValuesOf(kind, input), false);
  }
  Result<void> send(const InputDesc& kind, std::span<const Value> members);

  /// Sends an event at once. Fails, and sends nothing, with `not_connected`, with `invalid_argument` if a member is out
  /// of its range, or with `limit_reached` above the event's rate, as the times given to `poll` measure it.
  template <class S>
  Result<void> send(const ClientEvent<S>& kind, const std::type_identity_t<S>& event) {
    return send_event(PoolId(kind.key()), detail::ValuesOf(kind, event));
  }
  Result<void> send(const EventDesc& kind, std::span<const Value> members);

  /// Asks the server. A later poll calls `done` exactly once, with a `Result<Answer>`: the answer, `refused` with the
  /// rules' reason, `timed_out`, `not_connected` when the connection has ended, `invalid_argument` if a member is out
  /// of its range, or `limit_reached`. Requests go out in order, and wait while the client joins, loads or resumes.
  /// After `timed_out` or `not_connected`, the server may or may not have acted on it.
  template <class Ask, class Answer, class Callback>
  void request(const Request<Ask, Answer>& kind, const std::type_identity_t<Ask>& ask, Callback done,
               Time timeout = std::chrono::seconds(10)) {
    const detail::WithRequestId<Ask> asked{0, ask};
    auto finish = [reply = kind.reply, done = std::move(done)](const Result<Message>& answer) mutable {
      done(answer ? Result<Answer>(answer->get(reply).body) : Result<Answer>(answer.error()));
    };
    add_request(detail::ValuesOf(kind.ask, asked),
                {PoolId(kind.ask.key()), PoolId(kind.reply.key()), timeout, std::move(finish)});
  }

  /// The same for tools: `kind` is the manifest's event of the request's name, with a value for each member after the
  /// first, which is the request's id. The answer lasts until the next poll.
  void request(const EventDesc& kind, std::span<const Value> members, std::function<void(const Result<Message>&)> done,
               Time timeout = std::chrono::seconds(10));

  /// The features of the actors in this mirror. Lasts as long as the client.
  [[nodiscard]] InitStates& init_states();

  /// Every event, before the callbacks for its kind.
  Subscription on_event(std::function<void(const Event&)> callback);
  Subscription on_joined(std::function<void()> callback);
  Subscription on_match(std::function<void(const Match&)> callback);
  Subscription on_disconnect(std::function<void(const Disconnect&)> callback);
  /// Once for each stay in view. A null pool means every pool.
  Subscription on_activate(PoolId pool, std::function<void(ActorView)> callback);
  /// Once for each activation, with the actor's last state.
  Subscription on_remove(PoolId pool, std::function<void(ActorView, Cause)> callback);
  /// In the poll after the input that caused it. A null pool means every pool.
  Subscription on_predict(PoolId pool, std::function<void(const Prediction&)> callback);
  /// Once for each prediction: when its lifespan is over, when a projectile is drawn meeting something, when the
  /// server's actor is removed, or with `Cause::withdrawn`.
  Subscription on_prediction_end(PoolId pool, std::function<void(const Prediction&, Cause)> callback);
  Subscription on_player_join(std::function<void(PlayerView)> callback);
  Subscription on_player_leave(std::function<void(PlayerView)> callback);

  /// An actor's items are added after its activation, and removed before its removal.
  Subscription on_list(ListId list, ListCallbacks callbacks);
  /// `callback` takes `(const S&)`, or `(ActorView, const S&)` to learn which actor the event is about. A reliable
  /// event waits for that actor's activation. If the actor has gone by then, the view has its id and is not active.
  template <class S, class Callback>
  Subscription on_event(const ServerEvent<S>& kind, Callback callback) {
    return listen(EventKind::game_event, kind.key(),
                  [kind, callback = std::move(callback)](const Event& event) mutable {
                    if constexpr (std::is_invocable_v<Callback&, ActorView, const S&>) {
                      callback(event.actor, event.message.get(kind));
                    } else {
                      callback(event.message.get(kind));
                    }
                  });
  }

  /// At most once a poll for one field, and not for the values that an activation brings. `callback` takes
  /// `(ActorView, T was, T now)`, `(PlayerView, T was, T now)` or, for the world, `(T was, T now)`.
  template <class T, Scope S, class Callback>
  Subscription on_change(Field<T, S> field, Callback callback) {
    using Subject = std::conditional_t<S == Scope::actor, ActorView, PlayerView>;
    using Fits = std::conditional_t<S == Scope::world, std::is_invocable<Callback&, const T&, const T&>,
                                    std::is_invocable<Callback&, const Subject&, const T&, const T&>>;
    static_assert(Fits::value,
                  "on_change takes (ActorView or PlayerView, T was, T now), or for the world (T was, T now)");
    return listen(EventKind::change, field.key(), [callback = std::move(callback)](const Event& event) mutable {
      const T was = detail::from_value<T>(event.was);
      const T now = detail::from_value<T>(event.now);
      if constexpr (S == Scope::actor) callback(event.actor, was, now);
      if constexpr (S == Scope::player) callback(event.player, was, now);
      if constexpr (S == Scope::world) callback(was, now);
    });
  }

 private:
  explicit Client(std::unique_ptr<detail::ClientSession> connection);
  [[nodiscard]] Value read_world(std::uint64_t key) const;
  Result<void> give_input(PoolId kind, const detail::MemberValues& values, bool paced);
  Result<void> give_input(const InputDesc& kind, std::span<const Value> members, bool paced);
  Result<void> send_event(PoolId kind, const detail::MemberValues& values);
  void add_request(const detail::MemberValues& values, detail::OutgoingRequest request);
  Subscription listen(EventKind kind, std::uint64_t subject, std::function<void(const Event&)> callback);

  std::unique_ptr<detail::ClientSession> connection_;
};

}  // namespace tidepool
