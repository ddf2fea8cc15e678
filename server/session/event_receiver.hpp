// One client's events on their way into the world: checked, let through once, and held to their rates.
#pragma once

#include <bitset>

#include "common/base/token_bucket.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class EventReceiver {
 public:
  /// A client's SDK keeps to the rates, so only a link that stalls and then delivers at once makes events wait.
  static constexpr std::size_t kMaxWaiting = 4096;

  enum class Outcome : std::uint8_t { taken, malformed, flooded };

  EventReceiver(WorldState& world, PlayerId player);

  /// Each record follows its length. Those over their rate wait, in order, and with `hold` all do.
  Outcome take_reliable(ByteView records, bool hold);
  /// One that is repeated, far too late or over its rate is dropped.
  Outcome take_unreliable(std::uint16_t number, ByteView record);
  /// Lets through what has waited long enough.
  void release();
  [[nodiscard]] bool waiting() const { return !waiting_.empty(); }

 private:
  struct Held {
    const Archetype* shape = nullptr;
    std::vector<Word> words{};
  };

  const Archetype* read(ByteView record, bool reliable);
  bool is_new(std::uint16_t number);
  /// False if it is over its rate.
  bool deliver(const Archetype& shape, std::span<const Word> words);

  WorldState& world_;
  PlayerId player_;
  std::vector<TokenBucket> buckets_;
  Ring<Held> waiting_;
  std::vector<Word> words_;
  std::uint16_t newest_ = 0;
  std::bitset<256> seen_;  ///< By how far a number is below the newest.
};

}  // namespace tidepool::detail
