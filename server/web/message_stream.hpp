// Both channels of one connection, over a stream that queues what UDP would drop. docs/transport.md has the format.
#pragma once

#include <deque>
#include <optional>

#include "tidepool/transport.hpp"
#include "tidepool/value.hpp"

namespace tidepool::detail {

/// It has no socket. Each side tells the other how many messages it has read, since a browser's buffers would take
/// megabytes before TCP showed that its page had stopped reading.
class MessageStream {
 public:
  static constexpr std::size_t kHeaderBytes = 3;
  /// State is not sent while the other side's reading is this much later than its best.
  static constexpr Time kMostLag = std::chrono::milliseconds(300);
  /// State that the socket has not taken by then makes way for newer.
  static constexpr Time kMostStateWait = std::chrono::milliseconds(100);
  static constexpr Time kKeepAlive = std::chrono::milliseconds(250), kAckDelay = std::chrono::milliseconds(50);

  /// A keep-alive has no channel.
  struct Message {
    std::optional<Channel> channel{};
    std::span<const std::uint8_t> bytes{};
  };

  /// Takes one WebSocket message. Nothing if it breaks the format.
  std::optional<Message> receive(std::span<const std::uint8_t> message, Time now);
  void send(Channel channel, std::span<const std::uint8_t> bytes, Time now);
  /// The next WebSocket message, if one is due. Call it only when the socket has taken the last.
  std::optional<Bytes> next(Time now);

  /// What the control messages that have not been acknowledged cost, by `backlog_cost`.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  [[nodiscard]] bool has_control() const { return !control_.empty(); }

 private:
  /// Well under what a count of 16 bits can tell apart.
  static constexpr std::size_t kMostUnread = 16384;

  struct Unread {
    Time sent{};
    std::size_t cost = 0;
  };

  void drop_old_state(Time now);

  std::deque<Bytes> control_;
  std::deque<std::pair<Time, Bytes>> state_;
  std::deque<Unread> unread_;
  std::size_t backlog_ = 0;
  std::optional<Time> best_round_trip_;
  Time last_sent_{};
  std::uint16_t read_here_ = 0, read_there_ = 0;
  bool owes_ack_ = false;
};

}  // namespace tidepool::detail
