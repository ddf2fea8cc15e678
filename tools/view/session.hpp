// One connection, and the state that the window draws from it. It makes no SDL calls, so tests can run it.
#pragma once

#include <deque>

#include "tools/view/bindings.hpp"
#include "tools/view/level_map.hpp"
#include "tools/view/sprites.hpp"
#include "tools/view/stats_history.hpp"
#include "tools/view/value_text.hpp"

namespace tidepool::view {

/// A line of the on-screen feed: an event from the server, or a player joining or leaving.
struct FeedLine {
  static constexpr std::size_t kMost = 6;
  static constexpr Time kLife = std::chrono::seconds(7);

  Time at{};
  std::string title{};
  std::vector<FieldText> field_texts{};
};

/// A change of an actor's health.
struct HealthChange {
  static constexpr std::size_t kMost = 200;
  static constexpr Time kLife = std::chrono::milliseconds(700);

  Time at{};
  ActorId actor{};
  Vec3 place{};
  std::int64_t change = 0;
};

class Session {
 public:
  /// The client must not have been polled yet.
  explicit Session(Client client);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Each frame calls these three, in this order.
  void poll(Time now);
  void control(const PlayerIntent& intent);
  void show();

  [[nodiscard]] Client& client() { return client_; }
  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] const Sprites& sprites() const { return sprites_; }
  /// Valid until the next poll.
  [[nodiscard]] std::span<const DrawItem> draw_items() const { return draw_items_; }
  [[nodiscard]] const LevelMap& level() const { return level_; }
  [[nodiscard]] const StatsHistory& stats_history() const { return stats_history_; }
  [[nodiscard]] std::span<const InputBinding> bindings() const { return bindings_; }
  /// The oldest comes first.
  [[nodiscard]] const std::deque<FeedLine>& feed() const { return feed_; }
  [[nodiscard]] const std::deque<HealthChange>& health_changes() const { return health_changes_; }
  /// Why the last input was refused. Empty if it was not.
  [[nodiscard]] const std::string& input_error() const { return input_error_; }

  /// The actor whose outline is nearest to `place`, within `reach` metres. Effects do not count. Null if there is none.
  [[nodiscard]] ActorId actor_at(Vec3 place, float reach) const;

 private:
  void take_poll(Time now);
  void handle_event(const Event& event);
  void handle_game_event(const Event& event);

  Client client_;
  Sprites sprites_;
  Scene scene_;
  Subscription showing_;
  Time now_{};
  Time position_{};       ///< The position in a replay.
  bool settled_ = false;  ///< The players who joined before this one have all arrived.
  std::vector<DrawItem> draw_items_;
  LevelMap level_;
  StatsHistory stats_history_;
  std::vector<InputBinding> bindings_;
  std::deque<FeedLine> feed_;
  std::deque<HealthChange> health_changes_;
  std::string input_error_;
};

}  // namespace tidepool::view
