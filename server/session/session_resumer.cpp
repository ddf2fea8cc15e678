#include "server/session/session_resumer.hpp"

#include <sodium.h>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "server/session/match_request.hpp"

namespace tidepool::detail {
namespace {

bool same_secret(const Bytes& one, const Bytes& other) {
  return one.size() == other.size() && sodium_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace

Bytes make_resumable(Session& session, const ServerSettings& settings) {
  if (resume_grace(settings) <= 0 || sodium_init() < 0) return {};
  Bytes secret(kResumeSecretBytes + settings.match.size());
  // No byte is zero: Cap'n Proto would pack it shorter, and the sizes in a seeded run must not depend on the secret.
  for (std::uint8_t& byte : std::span(secret).first(kResumeSecretBytes))
    byte = static_cast<std::uint8_t>(1 + randombytes_uniform(255));
  std::ranges::copy(settings.match, secret.begin() + kResumeSecretBytes);
  session.resumable = Resumable{.secret = secret};
  return secret;
}

void SessionResumer::on_close(Session& session, CloseReason reason) {
  const bool link_failed = reason == CloseReason::timed_out || reason == CloseReason::tampered;
  const double left = grace_ - (reason == CloseReason::timed_out ? timeout_ : 0);
  if (link_failed && session.resumable && session.resumable->log.whole() && left > 0) {
    closer_.set_deadline(session, left);
  } else {
    closer_.drop(session, disconnect_for(reason));
  }
}

/// If the session ended recently, its client gets the reliable messages that it missed, and then the goodbye.
void SessionResumer::refuse_ended(Session& fresh, const Resume& resume) {
  auto& recent = closer_.recently_ended();
  const auto found = std::ranges::find_if(recent, [&](const SessionCloser::Ended& ended) {
    return ended.player == resume.player && same_secret(ended.resumable.secret, resume.secret);
  });
  if (found == recent.end()) {
    closer_.kick(fresh, {DisconnectReason::not_resumed, kNoSuchSession});
    return;
  }
  if (ControlLog& log = found->resumable.log; log.acknowledge(resume.received))
    log.resend([&](ByteView message) { table_.send(fresh, message); });
  table_.send(fresh, encode(found->why));
  table_.erase(fresh);
}

void SessionResumer::on_resume(Session& fresh, const Resume& resume) {
  Session* session = table_.find(resume.player);
  if (session == nullptr || !session->resumable || !same_secret(session->resumable->secret, resume.secret) ||
      resume.attempt <= session->resumable->attempt) {
    refuse_ended(fresh, resume);
    return;
  }
  ControlLog& log = session->resumable->log;
  const bool in_time = to_seconds(table_.transport().silence(session->peer)) <= grace_;
  if (!in_time || !log.whole() || !log.acknowledge(resume.received)) {
    const Disconnect why{DisconnectReason::not_resumed,
                         in_time ? "the server could not keep all the reliable messages that the client missed"
                                 : "the link was down for longer than resume_grace (" + number(grace_) + " s)"};
    closer_.kick(fresh, why);
    closer_.drop(*session, why);
    return;
  }

  table_.move_to(*session, fresh);
  session->deadline.reset();
  session->resumable->attempt = resume.attempt;
  table_.send(*session, table_.codec().encode(Resumed{log.received()}));
  log.resend([&](ByteView message) { table_.send(*session, message); });
  ++table_.stats().resumes;
  table_.log(*session, "resumed from " + session->address);
}

}  // namespace tidepool::detail
