// The clients that watch a trace, and the check of what they see.
#pragma once

#include <deque>
#include <functional>

#include "tests/bench/freshness.hpp"
#include "tests/bench/replay.hpp"

namespace tidepool::bench {

/// Every client polls one one-way delay after each of the server's ticks.
class TraceClients {
 public:
  using Connect = std::function<Result<Client>(const ClientOptions&)>;

  /// `actors` is by trace id, and must have each actor before its tick is shown.
  TraceClients(const TraceSchema& game, const std::vector<ActorId>& actors, const yardstick::Header& header, Time delay,
               Connect connect)
      : header_(header), delay_(delay), connect_(std::move(connect)), freshness_(game, actors, header) {}

  /// Connects up to `most` more of the trace's clients.
  Result<void> admit(std::size_t most);
  /// Connects the late client, whose join is measured.
  Result<void> admit_latecomer();
  /// Whether all of the trace's clients have joined, and have all that they should.
  [[nodiscard]] bool seated() const;

  /// The server has played `records` at `now`.
  void show(Time now, Records records, bool measured) {
    frames_.push_back({now + delay_, std::move(records), measured});
  }
  /// Polls and checks for each tick that has arrived before `limit`.
  void poll_before(Time limit);
  /// Polls without checking.
  void poll(Time now, bool measured);

  [[nodiscard]] MirrorFigures figures() const;

 private:
  struct Frame {
    Time arrival;
    Records records;
    bool measured;
  };

  Result<Client> connect(std::size_t eye) const;

  yardstick::Header header_;
  Time delay_;
  Connect connect_;
  Freshness freshness_;
  std::vector<Client> clients_;
  std::optional<Client> latecomer_;
  std::deque<Frame> frames_;
  double client_us_ = 0;
  std::uint64_t join_bytes_ = 0;
};

}  // namespace tidepool::bench
