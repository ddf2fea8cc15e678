// The typed handle of a request: a client asks, and the server replies or refuses. It travels as reliable events.
#pragma once

#include "tidepool/members.hpp"

namespace tidepool {

namespace detail {

/// The first member of each of a request's events, which ties the answer to the question.
inline constexpr const char* kRequestId = "request.id";

template <class S>
struct WithRequestId {
  std::int64_t id = 0;
  S body{};
};

template <class S>
Members<WithRequestId<S>> with_request_id(const Members<S>& members) {
  const Member<WithRequestId<S>> id(&WithRequestId<S>::id, kRequestId, {.max = limits::kMaxInteger});
  Members<WithRequestId<S>> all{id};
  for (const Member<S>& member : members) {
    Member<WithRequestId<S>>& added = all.emplace_back(id);
    added.decl = member.decl;
    added.get = [get = member.get](const WithRequestId<S>& record) { return get(record.body); };
    added.set = [set = member.set](WithRequestId<S>& record, const Value& value) { set(record.body, value); };
  }
  return all;
}

struct Refusal {
  static constexpr std::uint32_t kMaxBytes = 1024;
  std::string reason{};
};

}  // namespace detail

/// A kind of request, asked with a struct `Ask` and answered with a struct `Answer`. `Schema::request` makes one.
template <class Ask, class Answer>
struct Request {
  ClientEvent<detail::WithRequestId<Ask>> ask{};
  ServerEvent<detail::WithRequestId<Answer>> reply{};
  ServerEvent<detail::WithRequestId<detail::Refusal>> refusal{};
};

/// Whether one of the manifest's events is the question of a request.
inline bool is_request(const EventDesc& event) {
  return event.sender == Sender::client && !event.members.empty() && event.members[0].name == detail::kRequestId;
}

struct RequestOptions {
  double rate = 10;  ///< How many a second each client may send. The SDK holds further ones back until their turn.
};

}  // namespace tidepool
