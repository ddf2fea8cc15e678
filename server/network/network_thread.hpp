// Runs a listener on a thread of its own, and passes each peer's messages to and from the game that has that peer.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "server/network/call_queue.hpp"

namespace tidepool::detail {

/// What the network thread and one game's `QueuedTransport` share. The network thread's mutex guards it.
struct Mailbox {
  CallQueue inbound, outbound;
  Time polled = steady_now();
  std::uint64_t polls = 0;
  bool unsent = false;     ///< The network thread has yet to finish what was flushed.
  bool abandoned = false;  ///< Its game has gone, so its peers are to be closed.
};

class NetworkThread : private TransportListener {
 public:
  /// The game that gets a new peer. If there is none, the peer is sent `refusal`, unless that is empty, and is closed.
  struct Destination {
    std::shared_ptr<Mailbox> mailbox{};
    std::vector<std::uint8_t> refusal{};
  };
  /// It is called on the network thread, with a peer's address and its first control message.
  using Router = std::function<Destination(const std::string& address, std::span<const std::uint8_t> message)>;

  /// A game that does not poll for `timeout` loses its peers.
  NetworkThread(std::unique_ptr<Transport> listener, Time timeout);
  ~NetworkThread() override;

  /// Call one of these once. With the first, one game gets every peer as it opens. With the second, once there are over
  /// `crowd` peers, each new one displaces one that has sent nothing.
  void start(std::shared_ptr<Mailbox> only);
  void start(Router router, std::size_t crowd);
  /// Sends what has been flushed, and ends the thread. The router is not called again.
  void stop();

  // For any thread.
  /// Moves what has arrived to `calls`.
  void collect(Mailbox& mailbox, CallQueue& calls);
  /// Has `calls` made, and empties it. With `last`, the mailbox is abandoned.
  void post(const std::shared_ptr<Mailbox>& mailbox, CallQueue& calls, bool last = false);
  [[nodiscard]] bool closing(const Mailbox& mailbox) const;
  /// Only its identity and its counters may be used from another thread.
  [[nodiscard]] EncryptedTransport* encrypted() const { return encrypted_; }
  /// Waits until all that was flushed is sent, and all that had reached the socket is read. For tests and benchmarks.
  void settle();

 private:
  struct Route {
    std::shared_ptr<Mailbox> mailbox{};  ///< Null until the router has chosen.
    std::string subscriber{};            ///< Whose address it has, while the router has not chosen.
    Time told{};                         ///< When it opened, or its game was last told of it.
    std::uint64_t polls = 0;             ///< The mailbox's, when `waiting` began to count.
    std::size_t waiting = 0;             ///< Its bytes in the mailbox.
  };

  void run();
  void send(Mailbox& mailbox);
  void watch();
  /// Drops the oldest silent peer of the address that has most of them, so that they cannot lock players out.
  void make_room(PeerId newcomer);
  void drop(PeerId peer, CloseReason reason);
  void hand_over(PeerId peer, Route& route, std::shared_ptr<Mailbox> mailbox);

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  // The network thread's own, once it has started.
  std::unique_ptr<Transport> listener_;
  EncryptedTransport* encrypted_ = listener_->encrypted();
  Time timeout_;
  std::shared_ptr<Mailbox> only_;
  Router router_;
  std::size_t crowd_ = 0;
  std::unordered_map<PeerId, Route> routes_;
  std::vector<std::shared_ptr<Mailbox>> sending_;
  std::vector<PeerId> dropping_;
  CallQueue calls_;
  Time now_{}, next_poll_{}, next_watch_{};
  bool closed_any_ = false;

  mutable std::mutex mutex_;  ///< Guards the members below, and every mailbox.
  std::condition_variable wanted_, settled_;
  std::vector<std::shared_ptr<Mailbox>> flushed_;
  std::uint64_t settles_asked_ = 0, settles_done_ = 0;
  bool closing_ = false;
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace tidepool::detail
