// Records the whole world, as the packets of an observer that sees everything over a perfect link.
#pragma once

#include "common/recording/writer.hpp"
#include "server/replication/replicator.hpp"
#include "tidepool/level_config.hpp"

namespace tidepool::detail {

class Recorder : private PacketSink {
 public:
  /// Make it after the levels are installed, and before the first tick.
  Recorder(RecordingSink sink, WallTime started, WorldState& world, Replicator& replicator);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override { stop({DisconnectReason::closed, "the server was destroyed"}); }

  /// Call these two around `Replicator::replicate`.
  void begin_tick();
  void end_tick();
  void stop(const Disconnect& why);

  [[nodiscard]] const Error* error() const { return writer_.error(); }

 private:
  void send_state(ByteView packet) override { writer_.add_state(packet); }
  void send_events(Tick tick, ByteView records) override { writer_.add_control(Events{tick, records}); }
  [[nodiscard]] Time time_of_tick() const;
  void write_match(Tick after);
  void close_observer();

  RecordingWriter writer_;
  WorldState& world_;
  Replicator& replicator_;
  ClientReplicator* observer_;  ///< Null once the recording has ended.
  Sequence unacknowledged_ = observer_->next_sequence();
  std::uint32_t manifest_number_ = world_.catalog().manifest().number;
  std::uint32_t match_number_ = world_.match_number();
  const LevelConfig* level_ = nullptr;
};

}  // namespace tidepool::detail
