// Queues one tick's events and input reports for one client, and sends them with that tick's state.
#pragma once

#include "server/replication/frame_writer.hpp"
#include "server/replication/send_budget.hpp"

namespace tidepool::detail {

/// Reliable events go to the sink in batches. Unreliable events and reports go into the frame, or are dropped.
class EventChannel {
 public:
  explicit EventChannel(PacketSink& sink);

  /// The bytes of an unreliable event must last until `end_tick`.
  void post(ByteView record, bool reliable, Tick now);
  void report(ByteView record);

  [[nodiscard]] bool has_unreliable() const { return !unreliable_.empty() || !reports_.empty(); }
  /// Events cannot wait, so they go at the start of the frame. They leave half of the budget to state.
  void write_unreliable(FrameWriter& frame, SendBudget& budget, bool over_budget, Tick now);
  /// Sends the reliable events, and drops whatever else is left. Returns how many events that drops.
  std::size_t end_tick(Tick now);

 private:
  void send_reliable(Tick now);

  PacketSink& sink_;
  Bytes reliable_, reports_;  ///< Each record follows its length.
  std::vector<ByteView> unreliable_;
  Tick reported_ = 0;
};

}  // namespace tidepool::detail
