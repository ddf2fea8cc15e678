// One connection, and all that the window keeps about it. It needs no window.
#pragma once

#include <deque>

#include "tools/view/bindings.hpp"
#include "tools/view/captions.hpp"
#include "tools/view/level_map.hpp"
#include "tools/view/meters.hpp"
#include "tools/view/sprites.hpp"

namespace tidepool::view {

/// An event from the server, or a player's coming or going.
struct FeedLine {
  static constexpr std::size_t kMost = 6;
  static constexpr Time kLife = std::chrono::seconds(7);

  Time at{};
  std::string title{};
  std::vector<Caption> captions{};
};

/// A change of an actor's health.
struct Wound {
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
  void control(const Gesture& gesture);
  void show();

  [[nodiscard]] Client& client() { return client_; }
  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] const Sprites& sprites() const { return sprites_; }
  /// They last until the next poll.
  [[nodiscard]] std::span<const Figure> figures() const { return figures_; }
  [[nodiscard]] const LevelMap& level() const { return level_; }
  [[nodiscard]] const Meters& meters() const { return meters_; }
  [[nodiscard]] std::span<const InputBinding> bindings() const { return bindings_; }
  /// The oldest comes first.
  [[nodiscard]] const std::deque<FeedLine>& feed() const { return feed_; }
  [[nodiscard]] const std::deque<Wound>& wounds() const { return wounds_; }
  /// Why the last input was refused. Empty if it was not.
  [[nodiscard]] const std::string& input_error() const { return input_error_; }

  /// The actor whose outline is nearest to `place`, within `reach` metres. Effects do not count. Null if there is none.
  [[nodiscard]] ActorId actor_at(Vec3 place, float reach) const;

 private:
  void take_poll(Time now);
  void hear(const Event& event);
  void hear_game_event(const Event& event);

  Client client_;
  Sprites sprites_;
  Scene scene_;
  Subscription showing_;
  Time now_{};
  Time position_{};       ///< Of a replay.
  bool settled_ = false;  ///< The players who were there before this one have all been heard of.
  std::vector<Figure> figures_;
  LevelMap level_;
  Meters meters_;
  std::vector<InputBinding> bindings_;
  std::deque<FeedLine> feed_;
  std::deque<Wound> wounds_;
  std::string input_error_;
};

}  // namespace tidepool::view
