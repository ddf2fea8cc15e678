// Plays any game from its manifest, by filling each input and client event at random.
#pragma once

#include "tidepool/client.hpp"
#include "tools/soak/model/values.hpp"

namespace tidepool::testing {

class RandomBot {
 public:
  /// Call it once a tick, while the client may send.
  void play(Client& client, Random& random);

 private:
  std::vector<Values> held_;  ///< For each input. A player keeps its keys down for a while.
};

}  // namespace tidepool::testing
