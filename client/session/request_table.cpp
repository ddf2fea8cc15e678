#include "client/session/request_table.hpp"

#include "client/session/client_session.hpp"
#include "common/base/text.hpp"
#include "common/base/ticks.hpp"

namespace tidepool::detail {
namespace {

/// Each tick has room for 2^20 request ids, which is more than any rate allows.
constexpr int kIdBitsOfATick = 20;

}  // namespace

void RequestTable::add(const MemberValues& values, OutgoingRequest request) {
  Pending& pending = waiting_.emplace_back();
  pending.request = std::move(request);
  for (std::size_t i = 0; i < values.size(); ++i) pending.members.emplace_back(values.key(i), values.value(i));
  const auto added = std::prev(waiting_.end());
  if (waiting_.size() + sent_.size() > Client::kMaxRequests) {
    move_to_failed(
        waiting_, added,
        {ErrorCode::limit_reached, number(Client::kMaxRequests) + " requests are already waiting for answers"});
  } else if (values.size() == 0) {
    move_to_failed(waiting_, added, {ErrorCode::invalid_argument, "get a request's handle from the client's Schema"});
  } else if (!session_.source().accepts_input()) {
    move_to_failed(waiting_, added, {ErrorCode::not_connected, "a replay takes no requests"});
  }
  send_waiting();
}

void RequestTable::add_failed(OutgoingRequest request, Error error) {
  Pending& pending = failed_.emplace_back();
  pending.request = std::move(request);
  pending.failure = std::move(error);
}

void RequestTable::move_to_failed(Requests& from, Requests::iterator request, Error error) {
  request->failure = std::move(error);
  failed_.splice(failed_.end(), from, request);
}

void RequestTable::send_waiting() {
  if (waiting_.empty() || session_.state() != ConnectionState::joined || session_.loading() || session_.ended()) return;
  const Tick tick = session_.mirror()->entities().tick();
  if (tick == 0) return;
  // Ids start from the server's tick, so an answer to an earlier client of the same player is not taken for this one's.
  if (last_id_ == 0) last_id_ = std::int64_t{static_cast<std::uint32_t>(tick)} << kIdBitsOfATick;
  while (!waiting_.empty()) {
    Pending& next = waiting_.front();
    next.members.front().second = last_id_ + 1;
    const Result<void> sent = session_.send_event(next.request.ask, next);
    if (sent) {
      ++last_id_;
      sent_.splice(sent_.end(), waiting_, waiting_.begin());
    } else if (sent.error().code == ErrorCode::limit_reached) {
      return;
    } else {
      move_to_failed(waiting_, waiting_.begin(), sent.error());
    }
  }
}

void RequestTable::take(const Event& event) {
  if (event.kind != EventKind::game_event || sent_.empty()) return;
  const Value id = event.message.value(kRequestId);
  if (id.index() == 0) return;
  const auto found = std::ranges::find_if(sent_, [&](const Pending& pending) { return pending.value(0) == id; });
  if (found == sent_.end()) return;
  const OutgoingRequest request = std::move(found->request);
  sent_.erase(found);
  call_game([&] {
    if (event.message.key() == request.reply.key()) {
      request.done(event.message);
    } else {
      request.done(Error{ErrorCode::refused, printable(held<std::string>(event.message.value("reason")))});
    }
  });
}

void RequestTable::update(Time now) {
  const Disconnect* ended = session_.reason();
  for (Requests* requests : {&sent_, &waiting_}) {
    for (auto next = requests->begin(); next != requests->end();) {
      const auto pending = next++;
      if (!pending->since) pending->since = now;
      if (ended != nullptr) {
        move_to_failed(*requests, pending, {ErrorCode::not_connected, "the connection has ended: " + ended->message});
      } else if (const Time timeout = pending->request.timeout; now - *pending->since >= timeout) {
        move_to_failed(*requests, pending,
                       {ErrorCode::timed_out, "no answer came within " + number(to_seconds(timeout)) + " s"});
      }
    }
  }
  send_waiting();
  for (const Pending& pending : std::exchange(failed_, {})) call_game([&] { pending.request.done(pending.failure); });
}

}  // namespace tidepool::detail
