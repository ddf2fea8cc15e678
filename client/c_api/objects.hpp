// What the handles of the C ABI stand for.
#pragma once

#include <map>
#include <set>

#include "client/c_api/values.hpp"
#include "tidepool/client.hpp"

namespace tidepool::c_api {

struct SchemaObject {
  static constexpr const char* kNoun = "schema";

  /// One call of `tp_schema_expect`.
  struct Expected {
    std::int32_t declares = 0, parent = 0;
    std::string name{};
    FieldType type{};
  };

  /// The schema with what is expected, and with its movement step if it has one.
  [[nodiscard]] Schema finished() const;

  Schema schema{};
  StepOptions predicted{};
  std::string input{};
  StepFunction movement{};
  std::vector<Expected> expected{};
};

/// Wraps a C function as a predicted step. It rejects a null one.
StepFunction step_function(tp_step_function function, void* user);
/// Calls `function` with the C form of the step, on which the `tp_step_` calls work meanwhile.
void run_step(PawnStep& pawn, const Message& input, const std::function<void(tp_step*)>& function);

std::shared_ptr<ClientSystem> make_system(const tp_system& table);
/// What dials the game's own transport. It rejects a table that lacks a function.
decltype(ClientOptions::redial) make_dialer(const tp_transport& table, const ClientOptions& options);

/// A request that the last poll ended.
struct Answer {
  std::uint64_t request = 0;
  std::string name{};
  Result<Message> reply;
};

/// The scenes that use a client or a set of pools. It is its owner's last member, so they are destroyed first.
struct SceneHandles : std::set<tp_scene> {
  SceneHandles() = default;
  SceneHandles(const SceneHandles&) = delete;
  SceneHandles& operator=(const SceneHandles&) = delete;
  ~SceneHandles() { destroy_all(); }

  void destroy_all();
};

class ClientObject {
 public:
  static constexpr const char* kNoun = "client";

  ClientObject(Client connected, const tp_client_options& options);

  void poll(Time now);

  /// Each rejects the call if the id is unknown. Entities that the last poll removed are still found.
  [[nodiscard]] const Manifest& manifest() const;
  [[nodiscard]] ActorView actor(tp_id id) const;
  [[nodiscard]] PlayerView player(tp_id id) const;
  [[nodiscard]] ItemView item(tp_id id) const;
  /// The same look-ups, which return an empty value for an unknown id.
  [[nodiscard]] std::optional<ActorView> find_actor(tp_id id) const;
  [[nodiscard]] std::optional<PlayerView> find_player(tp_id id) const;

  /// Returns ids that last until the next poll. They are kept under `whose` and `what`, so repeating a call takes no
  /// more memory unless its answer has changed, as it may between a poll's callbacks.
  template <class Views>
  std::span<const tp_id> keep_ids(tp_id whose, const std::string& what, const Views& views) {
    const auto id_of = [](const auto& view) { return view.id().bits(); };
    std::vector<tp_id>& kept = ids_[{whose, what}];
    if (std::ranges::equal(kept, views, {}, {}, id_of)) return kept;
    if (!kept.empty()) outdated_ids_.push_back(std::exchange(kept, {}));
    std::ranges::transform(views, std::back_inserter(kept), id_of);
    return kept;
  }
  /// Lets `item` find them, even before their event.
  void keep_items(std::span<const ItemView> items);
  [[nodiscard]] const char* name_of(PoolId pool);

  Client client;
  TextStore texts;
  /// Filled on first use.
  std::vector<tp_declaration> declarations;
  std::vector<Answer> answers;
  std::uint64_t last_request = 0;
  std::vector<Subscription> init_listeners;

 private:
  void note(const Event& event);
  /// Goes through all of the poll's events, since a callback may ask for an entity whose removal is reported later.
  void find_removed() const;
  void log(int level, const std::string& line) const;

  decltype(tp_client_options::log) log_;
  void* log_user_;
  bool recording_failed_ = false;
  bool broken_ = false;  ///< An exception has cut a poll short.
  std::map<std::pair<tp_id, std::string>, std::vector<tp_id>> ids_;
  std::vector<std::vector<tp_id>> outdated_ids_;
  mutable std::unordered_map<tp_id, ActorView> gone_actors_;
  mutable std::unordered_map<tp_id, PlayerView> gone_players_;
  mutable std::size_t searched_events_ = 0;
  std::unordered_map<tp_id, ItemView> items_, gone_items_;
  Subscription noting_;

 public:
  SceneHandles scenes;
};

}  // namespace tidepool::c_api
