#include "tests/bench/trace_clients.hpp"

#include <algorithm>

#include "tests/bench/timing.hpp"

namespace tidepool::bench {
namespace {

constexpr std::size_t kCheckedClients = 8;

}  // namespace

Result<Client> TraceClients::connect(std::size_t eye) const {
  // A thousand clients on one processor are slower than the wall clock, by which a socket's silence is judged.
  return connect_({.name = std::to_string(eye), .resume_after = {}});
}

Result<void> TraceClients::admit(std::size_t most) {
  for (; most > 0 && clients_.size() < header_.clients; --most) {
    auto client = connect(clients_.size());
    if (!client) return client.error();
    clients_.push_back(std::move(*client));
  }
  return {};
}

Result<void> TraceClients::admit_latecomer() {
  auto client = connect(0);
  if (!client) return client.error();
  latecomer_ = std::move(*client);
  return {};
}

bool TraceClients::seated() const {
  return clients_.size() == header_.clients &&
         std::ranges::all_of(clients_, [](const Client& client) { return client.complete_tick() > 0; });
}

void TraceClients::poll(Time now, bool measured) {
  const double spent = cpu_us([&] {
    for (Client& client : clients_) client.poll(now);
  });
  if (measured) client_us_ += spent;
  if (!latecomer_) return;
  latecomer_->poll(now);
  if (latecomer_->complete_tick() == 0) return;
  join_bytes_ = latecomer_->stats().bytes_received;
  latecomer_.reset();
}

void TraceClients::poll_before(Time limit) {
  for (; !frames_.empty() && frames_.front().arrival < limit; frames_.pop_front()) {
    const Frame& frame = frames_.front();
    poll(frame.arrival, frame.measured);
    freshness_.advance(frame.records);
    for (std::uint32_t eye = 0; frame.measured && eye < std::min(clients_.size(), kCheckedClients); ++eye)
      freshness_.check(clients_[eye], eye);
  }
}

MirrorFigures TraceClients::figures() const {
  return {join_bytes_,
          client_us_ / (header_.ticks - header_.warmup_ticks) / header_.clients,
          freshness_.fresh_share(),
          freshness_.max_error_m(),
          freshness_.max_yaw_error_deg(),
          static_cast<double>(freshness_.stalest()) / header_.tick_rate};
}

}  // namespace tidepool::bench
