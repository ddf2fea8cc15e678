// A server and its clients over either transport, with a record of what each is told.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tidepool/memory_link.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::test {

using Bytes = std::vector<std::uint8_t>;

/// `size` bytes, at least 4, that begin with `number` and depend on it throughout.
Bytes numbered(std::uint32_t number, std::size_t size = 4);
std::uint32_t number_of(std::span<const std::uint8_t> bytes);
std::vector<std::uint32_t> numbers_of(const std::vector<Bytes>& messages);
/// 0, 1, and so on.
std::vector<std::uint32_t> first_numbers(std::size_t count);

struct End : TransportListener {
  void on_open(PeerId id) override { opened.push_back(id); }
  void on_message(PeerId id, Channel channel, std::span<const std::uint8_t> bytes) override;
  void on_close(PeerId /*id*/, CloseReason reason) override { closed.push_back(reason); }

  /// The one that opened last.
  [[nodiscard]] PeerId peer() const { return opened.at(opened.size() - 1); }
  void send(Channel channel, const Bytes& bytes) const { transport->send(peer(), channel, bytes); }

  std::unique_ptr<Transport> transport;
  bool stalled = false;  ///< The rig does not poll it.
  std::function<void(PeerId, std::span<const std::uint8_t>)> on_each_message;
  std::vector<PeerId> opened;
  std::vector<CloseReason> closed;
  std::vector<Bytes> control, state;
};

class Rig {
 public:
  virtual ~Rig() = default;

  virtual End& listen(const TransportOptions& options) = 0;
  virtual End& dial(const TransportOptions& options) = 0;
  [[nodiscard]] virtual Time now() const = 0;

  /// Dials, and runs until both sides are open. Throws if they do not open.
  End& connect(const TransportOptions& options = {});
  /// Lets about a millisecond pass, then polls and flushes each end.
  void step();
  void run_for(Time duration);
  /// Whether `done` came true within `limit`.
  [[nodiscard]] bool run_until(const std::function<bool()>& done, Time limit = std::chrono::seconds(20));

  End server;
  std::function<void()> on_each_step;

 protected:
  End& add_client(std::unique_ptr<Transport> transport);

 private:
  virtual void wait() = 0;

  std::deque<End> clients_;
};

class MemoryRig : public Rig {
 public:
  explicit MemoryRig(std::uint64_t seed = 1) : link(seed) {}

  End& listen(const TransportOptions& options) override;
  End& dial(const TransportOptions& options) override { return add_client(link.dial({}, options).transport); }
  [[nodiscard]] Time now() const override { return now_; }

  MemoryLink link;

 private:
  void wait() override { now_ += std::chrono::milliseconds(1); }

  Time now_ = std::chrono::hours(1);
};

class UdpRig : public Rig {
 public:
  End& listen(const TransportOptions& options) override;
  End& dial(const TransportOptions& options) override;
  [[nodiscard]] Time now() const override { return steady_now(); }

  std::uint16_t port = 0;  ///< On loopback, where `dial` goes. `listen` sets it.

 private:
  void wait() override;
};

}  // namespace tidepool::test
