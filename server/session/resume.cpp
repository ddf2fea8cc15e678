// How a session moves to a new connection. Its feed goes on as after any loss, so the client hears only the difference.
#include <sodium.h>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "server/session/sessions.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kResumeSecretBytes = 16;

bool same_secret(const Bytes& one, const Bytes& other) {
  return one.size() == other.size() && sodium_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace

Bytes Sessions::allow_resume(Session& session) {
  if (resume_grace() <= 0 || sodium_init() < 0) return {};
  Bytes secret(kResumeSecretBytes);
  // A zero would pack shorter, and a seeded run must not depend on the secret.
  for (std::uint8_t& byte : secret) byte = static_cast<std::uint8_t>(1 + randombytes_uniform(255));
  session.resumable = Resumable{.secret = secret};
  return secret;
}

bool Sessions::await_resume(const Session& session, CloseReason reason) {
  if (reason != CloseReason::timed_out && reason != CloseReason::tampered) return false;
  const double left = resume_grace() - (reason == CloseReason::timed_out ? settings_.timeout : 0);
  if (!session.resumable || !session.resumable->log.whole() || left <= 0) return false;
  absentees_.emplace(world_.tick() + world_.to_ticks(left), session.peer);
  return true;
}

void Sessions::give_up_absentees() {
  while (!absentees_.empty() && absentees_.begin()->first <= world_.tick()) {
    const auto found = sessions_.find(absentees_.extract(absentees_.begin()).mapped());
    if (found == sessions_.end()) continue;
    const Disconnect late{DisconnectReason::timed_out,
                          "the client did not resume within " + number(resume_grace()) + " s"};
    drop(found->second, found->second.goodbye.value_or(late), false);
  }
  while (!departed_.empty() && departed_.front().until <= world_.tick()) departed_.pop_front();
}

void Sessions::remember_departed(Session& session, const Disconnect& why) {
  if (departed_.size() >= settings_.max_players + kSparePeers) departed_.pop_front();
  departed_.push_back(
      {session.player, std::move(*session.resumable), why, world_.tick() + world_.to_ticks(resume_grace())});
}

/// It gets the reliable messages that it missed, and then the goodbye.
void Sessions::answer_departed(Session& newcomer, const Resume& resume) {
  const auto found = std::ranges::find_if(departed_, [&](const Departed& departed) {
    return departed.player == resume.player && same_secret(departed.resumable.secret, resume.secret);
  });
  if (found == departed_.end()) {
    drop(newcomer,
         {DisconnectReason::not_resumed, "the server has no such session: it has ended, or the server has restarted"},
         true);
    return;
  }
  if (ControlLog& log = found->resumable.log; log.acknowledge(resume.received))
    log.resend([&](ByteView message) { send(newcomer.peer, message); });
  send(newcomer.peer, encode(found->why));
  transport_.close(newcomer.peer);
  sessions_.erase(PeerId{newcomer.peer});
}

void Sessions::on_resume(Session& newcomer, const Resume& resume) {
  const auto found = peers_.find(resume.player);
  Session* session = found != peers_.end() ? &sessions_.at(found->second) : nullptr;
  if (session == nullptr || !session->resumable || !same_secret(session->resumable->secret, resume.secret) ||
      resume.attempt <= session->resumable->attempt) {
    answer_departed(newcomer, resume);
    return;
  }
  ControlLog& log = session->resumable->log;
  const bool in_time = to_seconds(transport_.silence(session->peer)) <= resume_grace();
  if (!in_time || !log.whole() || !log.acknowledge(resume.received)) {
    const Disconnect why{DisconnectReason::not_resumed,
                         in_time ? "the server could not keep all the reliable messages that the client missed"
                                 : "the link was down for longer than resume_grace (" + number(resume_grace()) + " s)"};
    drop(newcomer, why, true);
    drop(*session, why, false);
    return;
  }

  const PeerId peer = newcomer.peer;
  session->address = newcomer.address;
  sessions_.erase(peer);
  transport_.close(session->peer);
  std::erase_if(absentees_, [&](const auto& absentee) { return absentee.second == session->peer; });
  std::ranges::replace(held_back_, PeerId{session->peer}, peer);
  auto node = sessions_.extract(session->peer);
  node.key() = session->peer = found->second = peer;
  sessions_.insert(std::move(node));
  session->resumable->attempt = resume.attempt;
  session->feed->set_max_bytes(max_packet(peer));
  send(peer, codec_.encode(Resumed{log.received()}));
  log.resend([&](ByteView message) { send(peer, message); });
  ++stats_.resumes;
  player_log_.add("player " + number(session->player.index()) + " resumed from " + session->address, seconds());
}

}  // namespace tidepool::detail
