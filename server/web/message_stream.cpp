#include "server/web/message_stream.hpp"

#include "common/net/limits.hpp"

namespace tidepool::detail {
namespace {

enum class WebKind : std::uint8_t { control, state, keep_alive };

Bytes framed(WebKind kind, std::span<const std::uint8_t> bytes) {
  Bytes message(MessageStream::kHeaderBytes + bytes.size());
  message[0] = static_cast<std::uint8_t>(kind);
  std::ranges::copy(bytes, message.begin() + MessageStream::kHeaderBytes);
  return message;
}

}  // namespace

std::optional<MessageStream::Message> MessageStream::receive(std::span<const std::uint8_t> message, Time now) {
  if (message.size() < kHeaderBytes || message[0] > static_cast<std::uint8_t>(WebKind::keep_alive)) return {};
  const auto kind = static_cast<WebKind>(message[0]);
  const auto count = static_cast<std::uint16_t>(message[1] | message[2] << 8);
  if (static_cast<std::uint16_t>(count - read_there_) > unread_.size()) return {};
  if (kind != WebKind::control && message.size() > kHeaderBytes + kMaxDatagram) return {};
  for (; read_there_ != count; ++read_there_) {
    // The best creeps up, so that it follows a route that has become longer for good.
    const Time took = now - unread_.front().sent;
    best_round_trip_ = std::min(took, best_round_trip_.value_or(took) + std::chrono::microseconds(100));
    backlog_ -= unread_.front().cost;
    unread_.pop_front();
  }
  if (kind == WebKind::keep_alive) return Message{};
  ++read_here_;
  owes_ack_ = true;
  return Message{kind == WebKind::control ? Channel::control : Channel::state, message.subspan(kHeaderBytes)};
}

void MessageStream::drop_old_state(Time now) {
  while (!state_.empty() && now - state_.front().first > kMostStateWait) state_.pop_front();
}

void MessageStream::send(Channel channel, std::span<const std::uint8_t> bytes, Time now) {
  if (channel == Channel::control) {
    backlog_ += backlog_cost(bytes.size());
    control_.push_back(framed(WebKind::control, bytes));
    return;
  }
  drop_old_state(now);
  const bool lags = !unread_.empty() && now - unread_.front().sent > best_round_trip_.value_or(kMostLag) + kMostLag;
  if (!lags && bytes.size() <= kMaxDatagram) state_.emplace_back(now, framed(WebKind::state, bytes));
}

std::optional<Bytes> MessageStream::next(Time now) {
  drop_old_state(now);
  const bool has_room = unread_.size() < kMostUnread;
  Bytes message;
  if (has_room && !control_.empty()) {
    message = std::move(control_.front());
    control_.pop_front();
    unread_.push_back({now, backlog_cost(message.size() - kHeaderBytes)});
  } else if (has_room && !state_.empty()) {
    message = std::move(state_.front().second);
    state_.pop_front();
    unread_.push_back({now, 0});
  } else if (now - last_sent_ >= (owes_ack_ ? kAckDelay : kKeepAlive)) {
    message = framed(WebKind::keep_alive, {});
  } else {
    return {};
  }
  message[1] = static_cast<std::uint8_t>(read_here_);
  message[2] = static_cast<std::uint8_t>(read_here_ >> 8);
  last_sent_ = now;
  owes_ack_ = false;
  return message;
}

}  // namespace tidepool::detail
