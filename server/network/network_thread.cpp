#include "server/network/network_thread.hpp"

#include <map>
#include <utility>

#include "common/platform/socket_address.hpp"

namespace tidepool::detail {
namespace {

using namespace std::chrono_literals;

/// Reading in batches costs less than waking for each datagram.
constexpr Time kReadInterval = 2ms, kIdleReadInterval = 20ms;
/// How often a game hears of a peer that sends only keep-alives.
constexpr Time kRouteWatchInterval = 100ms;
constexpr Time kMostWaitForFirstMessage = 10s;
/// What may wait for a game that is slow to poll. Beyond it state is dropped, and a control message ends the
/// connection.
constexpr std::size_t kMostWaitingState = 64 << 10, kMostWaitingControl = 1 << 20;
/// Beyond this in one mailbox, either way, state is dropped and new peers are closed.
constexpr std::size_t kMostMailboxBytes = 64 << 20;

}  // namespace

NetworkThread::NetworkThread(std::unique_ptr<Transport> listener, Time timeout)
    : listener_(std::move(listener)), timeout_(timeout) {}

NetworkThread::~NetworkThread() { stop(); }

void NetworkThread::start(std::shared_ptr<Mailbox> only) {
  only_ = std::move(only);
  start(Router(), 0);
}

void NetworkThread::start(Router router, std::size_t crowd) {
  crowd_ = crowd;
  router_ = std::move(router);
  thread_ = std::thread([this] { run(); });
}

void NetworkThread::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wanted_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void NetworkThread::collect(Mailbox& mailbox, CallQueue& calls) {
  const std::scoped_lock lock(mutex_);
  calls.take(mailbox.inbound);
  mailbox.polled = steady_now();
  ++mailbox.polls;
}

void NetworkThread::post(const std::shared_ptr<Mailbox>& mailbox, CallQueue& calls, bool last) {
  {
    const std::scoped_lock lock(mutex_);
    if (mailbox->outbound.empty()) flushed_.push_back(mailbox);
    if (mailbox->outbound.byte_count() < kMostMailboxBytes) mailbox->outbound.take(calls);
    calls.drain([&](const CallQueue::Call& call, std::span<const std::uint8_t> bytes) {
      if (call.channel == Channel::control) mailbox->outbound.add(call, bytes);
    });
    mailbox->unsent = true;
    mailbox->abandoned = last;
  }
  wanted_.notify_one();
}

bool NetworkThread::closing(const Mailbox& mailbox) const {
  const std::scoped_lock lock(mutex_);
  return mailbox.unsent || closing_;
}

void NetworkThread::settle() {
  std::unique_lock lock(mutex_);
  const std::uint64_t asked = ++settles_asked_;
  wanted_.notify_one();
  settled_.wait(lock, [&] { return settles_done_ >= asked; });
}

void NetworkThread::run() {
  std::unique_lock lock(mutex_);
  for (bool last = false; !last;) {
    wanted_.wait_until(lock, std::chrono::steady_clock::time_point(next_poll_),
                       [this] { return stopping_ || !flushed_.empty() || settles_asked_ > settles_done_; });
    last = stopping_;
    const std::uint64_t asked = settles_asked_;
    sending_.swap(flushed_);
    lock.unlock();

    for (const auto& mailbox : sending_) send(*mailbox);
    now_ = steady_now();
    if (!last && (now_ >= next_poll_ || asked > settles_done_)) {
      listener_->flush();
      listener_->poll(now_, *this);
      if (now_ >= next_watch_) watch();
      next_poll_ = now_ + (routes_.empty() && !closed_any_ ? kIdleReadInterval : kReadInterval);
    }
    listener_->flush();
    closed_any_ = closed_any_ && listener_->closing();

    lock.lock();
    closing_ = closed_any_;
    for (const auto& mailbox : sending_) mailbox->unsent = !mailbox->outbound.empty();
    sending_.clear();
    if (std::exchange(settles_done_, asked) != asked) settled_.notify_all();
  }
}

void NetworkThread::send(Mailbox& mailbox) {
  {
    const std::scoped_lock lock(mutex_);
    calls_.take(mailbox.outbound);
  }
  calls_.drain([this](const CallQueue::Call& call, std::span<const std::uint8_t> bytes) {
    if (call.kind == CallQueue::Kind::message) return listener_->send(call.peer, call.channel, bytes);
    routes_.erase(call.peer);
    listener_->close(call.peer);
    closed_any_ = true;
  });
}

void NetworkThread::watch() {
  next_watch_ = now_ + kRouteWatchInterval;
  std::unique_lock lock(mutex_);
  for (auto& [peer, route] : routes_) {
    Mailbox* mailbox = route.mailbox.get();
    // A game that has stopped must not look alive to its clients because this thread answers their pings.
    const bool over = mailbox == nullptr
                          ? now_ - route.told >= kMostWaitForFirstMessage
                          : (mailbox->abandoned && !mailbox->unsent) || now_ - mailbox->polled >= timeout_;
    if (over) {
      dropping_.push_back(peer);
    } else if (mailbox != nullptr && now_ - route.told >= kRouteWatchInterval) {
      mailbox->inbound.add({.kind = CallQueue::Kind::heard, .peer = peer, .arrived = now_ - listener_->silence(peer)});
    }
  }
  lock.unlock();
  for (const PeerId peer : dropping_) drop(peer, CloseReason::timed_out);
  dropping_.clear();
}

void NetworkThread::make_room(PeerId newcomer) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [peer, route] : routes_) counts[route.subscriber] += route.mailbox ? 0U : 1U;
  std::tuple<std::size_t, Time, PeerId> worst{0, Time(), newcomer};
  for (const auto& [peer, route] : routes_) {
    if (!route.mailbox && peer != newcomer)
      worst = std::max(worst, {counts[route.subscriber], now_ - route.told, peer});
  }
  if (const PeerId peer = std::get<2>(worst); peer != newcomer) drop(peer, CloseReason::overloaded);
}

void NetworkThread::drop(PeerId peer, CloseReason reason) {
  listener_->close(peer);
  closed_any_ = true;
  on_close(peer, reason);
}

void NetworkThread::hand_over(PeerId peer, Route& route, std::shared_ptr<Mailbox> mailbox) {
  const std::string address = listener_->address(peer);
  const std::scoped_lock lock(mutex_);
  // It then has no game, and `watch` closes it.
  if (mailbox->inbound.byte_count() >= kMostMailboxBytes) return;
  mailbox->inbound.add({.kind = CallQueue::Kind::open,
                        .max_datagram = static_cast<std::uint16_t>(listener_->max_datagram(peer)),
                        .peer = peer,
                        .arrived = now_},
                       {reinterpret_cast<const std::uint8_t*>(address.data()), address.size()});
  route.mailbox = std::move(mailbox);
}

void NetworkThread::on_open(PeerId peer) {
  Route& route = routes_[peer] = {.told = now_};
  if (only_) return hand_over(peer, route, only_);
  route.subscriber = subscriber_of(listener_->address(peer));
  if (routes_.size() > crowd_) make_room(peer);
}

void NetworkThread::on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  Route& route = routes_.at(peer);
  if (!route.mailbox && channel == Channel::control) {
    Destination destination = router_ ? router_(listener_->address(peer), bytes) : Destination();
    if (destination.mailbox) hand_over(peer, route, std::move(destination.mailbox));
    if (!destination.refusal.empty()) listener_->send(peer, channel, destination.refusal);
    if (!route.mailbox) return drop(peer, CloseReason::closed);
  }
  if (!route.mailbox) return;
  route.told = now_;
  const Time arrived = channel == Channel::state ? now_ - listener_->state_age(peer) : now_;
  std::unique_lock lock(mutex_);
  if (std::exchange(route.polls, route.mailbox->polls) != route.mailbox->polls) route.waiting = 0;
  if (route.waiting < (channel == Channel::state ? kMostWaitingState : kMostWaitingControl)) {
    route.waiting += sizeof(CallQueue::Call) + bytes.size();
    route.mailbox->inbound.add({.channel = channel, .peer = peer, .arrived = arrived}, bytes);
  } else if (channel == Channel::control) {
    lock.unlock();
    drop(peer, CloseReason::overloaded);
  }
}

void NetworkThread::on_close(PeerId peer, CloseReason reason) {
  const auto route = routes_.extract(peer);
  if (!route || !route.mapped().mailbox) return;
  const std::scoped_lock lock(mutex_);
  route.mapped().mailbox->inbound.add({.kind = CallQueue::Kind::close, .reason = reason, .peer = peer});
}

}  // namespace tidepool::detail
