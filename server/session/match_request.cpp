#include "server/session/match_request.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

MatchRequest request_of(const Hello& hello, const ServerOptions& options) {
  if (auto refusal = check_version(hello)) return {.refusal = std::move(refusal)};
  const TokenValidator tokens(options);
  const auto verdict = tokens.check(hello.private_token, hello.name);
  const auto* flaw = std::get_if<Disconnect>(&verdict);
  const std::optional<TokenClaims> claims = tokens.claims_of(hello.private_token);
  if (flaw != nullptr && !claims) return {.refusal = *flaw};

  // Where there is a key, only a token opens a match, so that nobody walks into another's by guessing its name.
  std::string match = options.key ? claims.value_or(TokenClaims()).match : hello.match;
  if (match.empty()) match = kDefaultMatch;
  if (!hello.match.empty() && hello.match != match)
    return {.refusal = {
                {DisconnectReason::token_invalid, "joining match " + quote(hello.match) + " needs a token for it"}}};
  if (const auto sound = check_match_name(match); !sound)
    return {.refusal = {{DisconnectReason::bad_message, sound.error().message}}};
  return {std::move(match), flaw != nullptr ? std::optional(*flaw) : std::nullopt};
}

}  // namespace

std::optional<Disconnect> check_version(const Hello& hello) {
  if (hello.version == kProtocolVersion) return {};
  return Disconnect{DisconnectReason::version_mismatch, "the client speaks protocol " + number(hello.version) +
                                                            "; the server speaks " + number(kProtocolVersion)};
}

MatchRequest read_match_request(ByteView message, ControlCodec& codec, const ServerOptions& options) {
  const auto control = codec.decode(message, kMaxClientMessageBytes);
  if (!control) return {.refusal = {{DisconnectReason::bad_message, control.error().message}}};
  if (const auto* hello = std::get_if<Hello>(&*control)) return request_of(*hello, options);
  const auto* resume = std::get_if<Resume>(&*control);
  if (resume == nullptr) return {.refusal = {{DisconnectReason::bad_message, "a control message came out of turn"}}};
  const ByteView name = ByteView(resume->secret).subspan(std::min(kResumeSecretBytes, resume->secret.size()));
  return {{name.begin(), name.end()}, Disconnect{DisconnectReason::not_resumed, kNoSuchSession}};
}

}  // namespace tidepool::detail
