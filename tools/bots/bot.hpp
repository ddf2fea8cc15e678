// A bot that plays any game, knowing only its manifest.
#pragma once

#include "tidepool/init_states.hpp"
#include "tools/bots/tactics.hpp"
#include "tools/shared/random_input.hpp"

namespace tidepool::apps {

class Bot {
 public:
  /// The client must stay where it is, and outlive the bot.
  Bot(Client& client, std::uint64_t seed);

  /// Sends every input that the game declares; call it once a tick. With a pawn, it waits until that is ready, and then
  /// fights using the members that the stock rules read: `x`, `y`, `aim` and `fire`. Other members get random values.
  void play();
  /// The same for a bot whose client has no mirror. It sees what `other` saw when it last played.
  void play_through(const Bot& other) { act(other.eyes_); }

 private:
  void act(const Eyes& eyes);
  bool ready(const ActorView& pawn);
  void pick_outfit();
  void send_inputs(const std::optional<Intent>& intent);

  Client& client_;
  Eyes eyes_{client_};
  Random random_;
  Tactics tactics_;
  FeatureId controls_;
  bool dressed_ = false;
  RandomInputs inputs_{1};
};

}  // namespace tidepool::apps
