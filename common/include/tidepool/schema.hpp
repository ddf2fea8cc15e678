// What a program declares about its game, and the typed handles that it gets for it.
//
// Server and client usually share one struct that holds a Schema and its handles. A declaration with options must
// agree in full with `game.toml`, or with the server; one without options binds to whatever has that name and type.
// Nothing fails here: `Server::create` and the handshake report what is wrong, and where it was declared.
#pragma once

#include <source_location>

#include "tidepool/character_part.hpp"
#include "tidepool/pawn_step.hpp"
#include "tidepool/request.hpp"

namespace tidepool {

namespace detail {

inline constexpr const char* kMovementStep = "movement";

struct Declarations {
  struct Pool {
    PoolDesc desc{};
    bool has_options = false;
  };
  struct Field {
    PoolId pool{};
    FieldDecl decl{};
    std::string origin{};
  };
  struct Input {
    std::string name{};
    std::vector<FieldDecl> members{};
    std::string origin{};
  };
  struct List {
    PoolId holder{};
    std::string name{};
    std::vector<FieldDecl> members{};
    std::optional<ListOptions> options{};
    std::string origin{};
  };
  struct Event {
    Sender sender = Sender::server;
    std::string name{};
    std::vector<FieldDecl> members{};
    std::optional<EventOptions> options{};
    std::string origin{};
  };
  struct Step {
    std::string name{};
    PoolId input{};
    std::optional<StepOptions> options{};
    StepFunction function{};
    std::string origin{};
  };
  std::vector<Pool> pools{};
  std::vector<Field> fields{};
  std::vector<Input> inputs{};
  std::vector<List> lists{};
  std::vector<Event> events{};
  std::vector<std::string> tags{};
  std::vector<Step> steps{};
};

std::string origin_of(const std::source_location& where);

}  // namespace detail

class Schema {
 public:
  using Where = std::source_location;

  Schema() = default;
  explicit Schema(detail::Declarations declared) : declared_(std::move(declared)) {}

  /// Binds to a pool that the game file, or the server, declares.
  PoolId pool(std::string name, Where where = Where::current());
  /// Declares a pool. On a client, only the name is checked.
  PoolId pool(std::string name, const PoolOptions& options, Where where = Where::current());

  template <class T>
  Field<T> field(PoolId pool, const std::string& name, Where where = Where::current()) {
    return add<T, Scope::actor>(pool, name, {}, where);
  }
  template <class T>
  Field<T> field(PoolId pool, const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::actor>(pool, name, options, where);
  }

  template <class T>
  PlayerField<T> player_field(const std::string& name, Where where = Where::current()) {
    return add<T, Scope::player>(detail::kPlayerPool, name, {}, where);
  }
  template <class T>
  PlayerField<T> player_field(const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::player>(detail::kPlayerPool, name, options, where);
  }

  template <class T>
  WorldField<T> world_field(const std::string& name, Where where = Where::current()) {
    return add<T, Scope::world>(detail::kWorldPool, name, {}, where);
  }
  template <class T>
  WorldField<T> world_field(const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::world>(detail::kWorldPool, name, options, where);
  }

  template <class S>
  Input<S> input(const std::string& name, Members<S> members, Where where = Where::current()) {
    declared_.inputs.push_back({name, detail::decls_of(members), detail::origin_of(where)});
    return {detail::input_pool(name), std::move(members)};
  }

  template <class S>
  List<S> list(PoolId pool, const std::string& name, Members<S> members, Where where = Where::current()) {
    return add_list<S, Scope::actor>(pool, name, std::move(members), {}, where);
  }
  template <class S>
  List<S> list(PoolId pool, const std::string& name, Members<S> members, const ListOptions& options,
               Where where = Where::current()) {
    return add_list<S, Scope::actor>(pool, name, std::move(members), options, where);
  }

  template <class S>
  PlayerList<S> player_list(const std::string& name, Members<S> members, Where where = Where::current()) {
    return add_list<S, Scope::player>(detail::kPlayerPool, name, std::move(members), {}, where);
  }
  template <class S>
  PlayerList<S> player_list(const std::string& name, Members<S> members, const ListOptions& options,
                            Where where = Where::current()) {
    return add_list<S, Scope::player>(detail::kPlayerPool, name, std::move(members), options, where);
  }

  template <class S>
  WorldList<S> world_list(const std::string& name, Members<S> members, Where where = Where::current()) {
    return add_list<S, Scope::world>(detail::kWorldPool, name, std::move(members), {}, where);
  }
  template <class S>
  WorldList<S> world_list(const std::string& name, Members<S> members, const ListOptions& options,
                          Where where = Where::current()) {
    return add_list<S, Scope::world>(detail::kWorldPool, name, std::move(members), options, where);
  }

  /// An event that the server sends.
  template <class S>
  ServerEvent<S> server_event(const std::string& name, Members<S> members, Where where = Where::current()) {
    return add_event<S, Sender::server>(name, std::move(members), {}, where);
  }
  template <class S>
  ServerEvent<S> server_event(const std::string& name, Members<S> members, const EventOptions& options,
                              Where where = Where::current()) {
    return add_event<S, Sender::server>(name, std::move(members), options, where);
  }

  /// An event that clients send.
  template <class S>
  ClientEvent<S> client_event(const std::string& name, Members<S> members, Where where = Where::current()) {
    return add_event<S, Sender::client>(name, std::move(members), {}, where);
  }
  template <class S>
  ClientEvent<S> client_event(const std::string& name, Members<S> members, const EventOptions& options,
                              Where where = Where::current()) {
    return add_event<S, Sender::client>(name, std::move(members), options, where);
  }

  /// A question that clients ask, and its answer. It counts as the events `NAME` and `NAME.reply`, and all requests
  /// share the event `request.refusal`.
  template <class Ask, class Answer>
  Request<Ask, Answer> request(const std::string& name, const Members<Ask>& ask, const Members<Answer>& answer,
                               const RequestOptions& options = {}, Where where = Where::current()) {
    using detail::Refusal;
    const Members<Refusal> refusal{{&Refusal::reason, "reason", {.max_length = Refusal::kMaxBytes, .saturate = true}}};
    return {client_event(name, detail::with_request_id(ask), {.rate = options.rate}, where),
            server_event(name + ".reply", detail::with_request_id(answer), {.reliable = true}, where),
            server_event("request.refusal", detail::with_request_id(refusal), {.reliable = true}, where)};
  }

  /// Adds a predicted step: what an input of `kind` does to its player's pawn in each tick. Steps run in the order in
  /// which the server declares them, after the stock movement and before the stock shooting. `function` takes
  /// `(PawnStep&, const S&)`. It is copied with the schema, so let it capture handles by value.
  template <class S, class Function>
  void step(std::string name, const Input<S>& kind, StepOptions options, Function function,
            Where where = Where::current()) {
    declared_.steps.push_back({std::move(name), PoolId(kind.key()), std::move(options),
                               [kind, function = std::move(function)](PawnStep& pawn, const Message& input) {
                                 function(pawn, input.get(kind));
                               },
                               detail::origin_of(where)});
  }
  /// On a client: gives the function for the server's step of that name, whatever its input and options.
  void step(std::string name, StepFunction function, Where where = Where::current()) {
    declared_.steps.push_back({std::move(name), {}, {}, std::move(function), detail::origin_of(where)});
  }

  /// Adds the step named `movement`, which takes the place of the stock movement rule.
  template <class S, class Function>
  void movement(const Input<S>& kind, StepOptions options, Function function, Where where = Where::current()) {
    step(detail::kMovementStep, kind, std::move(options), std::move(function), where);
  }
  /// The same for an input that is known only by its name, which the step reads as a `Message`.
  void movement(std::string_view input, StepOptions options, StepFunction function, Where where = Where::current()) {
    declared_.steps.push_back({detail::kMovementStep, detail::input_pool(input), std::move(options),
                               std::move(function), detail::origin_of(where)});
  }

  /// Declares a tag, unless the game file does. On a client, the server must have it.
  void tag(std::string name) { declared_.tags.push_back(std::move(name)); }

  [[nodiscard]] const detail::Declarations& declarations() const { return declared_; }

 private:
  template <class T, Scope S>
  Field<T, S> add(PoolId pool, const std::string& name, const std::optional<FieldOptions<T>>& options,
                  const Where& where) {
    const Field<T, S> field(pool, name);
    declared_.fields.push_back({pool, detail::declare<T>(name, options), detail::origin_of(where)});
    return field;
  }

  template <class S, Scope Of>
  List<S, Of> add_list(PoolId holder, const std::string& name, Members<S> members,
                       const std::optional<ListOptions>& options, const Where& where) {
    declared_.lists.push_back({holder, name, detail::decls_of(members), options, detail::origin_of(where)});
    return {detail::list_pool(holder, name), std::move(members)};
  }

  template <class S, Sender From>
  GameEvent<S, From> add_event(const std::string& name, Members<S> members, const std::optional<EventOptions>& options,
                               const Where& where) {
    declared_.events.push_back({From, name, detail::decls_of(members), options, detail::origin_of(where)});
    return {detail::event_pool(name), std::move(members)};
  }

  detail::Declarations declared_;
};

}  // namespace tidepool
