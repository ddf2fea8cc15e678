// Threads that build clients' packets beside the game's thread. Each client gets the same bytes as without them.
#pragma once

#include <barrier>
#include <deque>
#include <thread>

#include "common/codec/byte_log.hpp"
#include "server/replication/frame_writer.hpp"
#include "server/replication/replication_context.hpp"

namespace tidepool::detail {

/// The clients are dealt into lanes. Lane 0 is the game's thread, and each other lane has a worker.
class PacketWorkers {
 public:
  struct Lane {
    struct Held {
      PacketSink* sink = nullptr;
      std::optional<Tick> events_of{};  ///< Unset for a state packet.
    };

    ReplicationContext context;
    ByteLog<Held> held{};  ///< What its clients were sent in this tick, since only the game's thread may use a sink.
    std::size_t clients = 0;
  };

  /// Stands in for the sink of a client that is in a worker's lane.
  class HoldingSink final : public PacketSink {
   public:
    HoldingSink(Lane& lane, PacketSink& sink) : lane_(lane), sink_(sink) {}
    void send_state(ByteView packet) override { lane_.held.push_back({&sink_}, packet); }
    void send_events(Tick tick, ByteView records) override { lane_.held.push_back({&sink_, tick}, records); }

   private:
    Lane& lane_;
    PacketSink& sink_;
  };

  /// Each lane gets a copy of `context`. `work` is given a lane on that lane's thread.
  PacketWorkers(std::size_t workers, const ReplicationContext& context, std::function<void(Lane&)> work);
  PacketWorkers(const PacketWorkers&) = delete;
  PacketWorkers& operator=(const PacketWorkers&) = delete;
  ~PacketWorkers();

  [[nodiscard]] std::deque<Lane>& lanes() { return lanes_; }
  [[nodiscard]] const std::deque<Lane>& lanes() const { return lanes_; }
  /// Runs the work for every lane, and then passes on what the workers' lanes hold.
  void run();

 private:
  void stop();

  std::function<void(Lane&)> work_;
  std::mutex snapshot_mutex_;
  std::deque<Lane> lanes_;
  std::barrier<> barrier_;  ///< All threads meet here before the work, and again after it.
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tidepool::detail
