// Plays a game that it knows only from the manifest.
#pragma once

#include <vector>

#include "tidepool/client.hpp"
#include "tidepool/random.hpp"

namespace tidepool::apps {

class Bot {
 public:
  explicit Bot(std::uint64_t seed) : random_(seed) {}

  /// Sends every input that the game declares; call it once a tick. Values are random within their ranges, and are
  /// held for about a second, since fresh ones in every tick would cancel out and get nowhere.
  void play(Client& client);

 private:
  struct Held {
    std::vector<Value> members;
    int ticks_left = 0;
  };

  Value choose(const FieldDesc& member, const Client& client);
  float choose_real(const FieldDesc& member);

  Random random_;
  std::vector<Held> held_;  ///< For each of the manifest's inputs.
};

}  // namespace tidepool::apps
