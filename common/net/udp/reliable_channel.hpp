// One connection's handshake and control messages, carried by an ENet host that has no socket of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tidepool/time.hpp"

namespace tidepool::detail {

class ReliableChannel {
 public:
  using Output = std::function<void(std::span<const std::uint8_t> datagram)>;
  enum class Event : std::uint8_t {
    none,
    opened,
    message,
    oversize,  ///< The other side is sending a message that is over the limit.
    broken,    ///< The other side's handshake made no sense.
  };

  /// One that does not dial waits for the other side's request.
  ReliableChannel(bool dials, std::size_t max_message_bytes, Output output);
  ReliableChannel(const ReliableChannel&) = delete;
  ReliableChannel& operator=(const ReliableChannel&) = delete;
  ~ReliableChannel();

  /// Queues a message, once it is open.
  void send(std::span<const std::uint8_t> message);
  /// Reads a datagram, changing it in place, and then sends what is due: acknowledgements, resends and new messages.
  void service(std::span<std::uint8_t> datagram = {});
  /// Call it after `service` until it gives `none`.
  Event next_event();
  /// Of the last event. It lasts until the next.
  [[nodiscard]] std::span<const std::uint8_t> message() const { return message_; }

  /// Lets time pass. ENet's clock stops while the other side does not answer, or its wait before a resend would grow as
  /// long as the outage.
  void advance(Time elapsed, bool answered);
  /// If the oldest thing that needs an acknowledgement has waited 250 ms, sends it once more, and gives true. ENet
  /// doubles its wait before each resend, and this keeps a lossy link from standing idle for that long.
  bool probe();

  /// Whether the handshake or a message has yet to be acknowledged.
  [[nodiscard]] bool waiting() const;
  /// The cost of the messages that have not been acknowledged.
  [[nodiscard]] std::size_t backlog() const;

  struct Host;

 private:
  std::unique_ptr<Host> host_;
  std::size_t max_message_bytes_;
  std::vector<std::uint8_t> message_;
  bool message_whole_ = false;
  bool idle_ = false;  ///< It is known not to be `waiting`, which spares each datagram a read of the cold `host_`.
  std::uint16_t received_ = 0;
};

}  // namespace tidepool::detail
