// What the soak adds to a game, so that every kind of state is exercised whatever the game declares.
#pragma once

#include "tools/soak/model/ledger.hpp"

namespace tidepool::testing {

/// What a client numbers and sends, as an input and as a reliable event.
struct Numbered {
  std::int64_t number = 0;  ///< From 1.
  std::int64_t match = 0;   ///< The one that the client was in.
};

struct OwnGame {
  /// Declares it all in `schema`.
  explicit OwnGame(Schema& schema);
  /// What a schema cannot declare.
  static void add_parts(Manifest& manifest);

  LedgerSchema ledger;
  Input<Numbered> pulse;
  ClientEvent<Numbered> order;
};

}  // namespace tidepool::testing
