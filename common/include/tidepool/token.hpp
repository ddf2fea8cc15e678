// A server's key, and the connect tokens that a backend makes with it. docs/security.md says what they protect.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tidepool/result.hpp"

namespace tidepool {

/// A date and time, since 1970 in UTC. Tokens are made on one machine and checked on another, so they need one.
using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;

inline WallTime wall_now() { return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()); }

namespace detail {

/// Its bytes are wiped when it is destroyed.
struct Secret {
  Secret() = default;
  Secret(const Secret&) = default;
  Secret& operator=(const Secret&) = default;
  ~Secret();

  std::array<std::uint8_t, 32> bytes{};
};

}  // namespace detail

/// What a server shares with whatever makes its tokens, and with nobody else.
class ServerKey {
 public:
  /// From the system's random numbers.
  static ServerKey generate();
  /// Reads what `text` gave. Fails with `invalid_argument`, and the error holds none of the text.
  static Result<ServerKey> parse(std::string_view text);
  /// Fails with `bad_file`.
  static Result<ServerKey> load(const std::string& path);

  /// The secret itself, as one line for a key file.
  [[nodiscard]] std::string text() const;
  /// Sixteen hex digits that tell one key from another, and are safe to log.
  [[nodiscard]] std::string fingerprint() const;
  /// For `ClientOptions::server_key`: 64 hex digits, which are no secret. The fingerprint is their start.
  [[nodiscard]] std::string public_key() const;

  [[nodiscard]] const detail::Secret& secret() const { return secret_; }

 private:
  ServerKey() = default;

  detail::Secret secret_;
};

/// What a token says. The client that carries it can neither read nor change any of it.
struct TokenClaims {
  static constexpr std::size_t kMaxTextBytes = 63, kMaxServerBytes = 253, kMaxDataBytes = 1024;
  static constexpr std::chrono::seconds kMaxLifetime = std::chrono::days(366);

  /// Who it is for, such as an account id, in UTF-8. A later join as the same player takes over from this one.
  /// Only an invite may leave it empty: that one is for a group, and each join with it is a new player.
  std::string player{};
  std::string name{};                ///< What others see, in UTF-8. Empty lets the client choose.
  std::vector<std::uint8_t> data{};  ///< The game's own, for `Rules::admit`.
  bool invite = false;               ///< It works any number of times, where a plain token works once.
  std::chrono::seconds lifetime = std::chrono::minutes(5);  ///< For joining. A session outlasts it.
  WallTime issued{};                                        ///< Left at zero, it becomes the time of the call.
  /// Only the server whose `ServerOptions::name` this is admits it. Empty is any server that has the key.
  std::string server{};
  /// On a server that hosts many matches, the one that it joins, and starts if need be. Empty is the match "default".
  std::string match{};

  [[nodiscard]] WallTime expires() const { return issued + lifetime; }
};

/// A match's name has 1 to 63 ASCII letters, digits, `-` and `_`. Fails with `invalid_argument` for any other.
Result<void> check_match_name(std::string_view name);

/// One line of ASCII for `ClientOptions::token`. It is a secret: whoever has it can join as that player. Safe on any
/// thread. Fails with `invalid_argument` if a claim is beyond its limit.
Result<std::string> issue_token(const ServerKey& key, TokenClaims claims);

/// Whether the text is a whole token. Only its server can tell if it is genuine. Fails with `invalid_argument`, and
/// the error holds none of the text.
Result<void> check_token_text(std::string_view text);
/// The token in a file, checked likewise. Fails with `bad_file`.
Result<std::string> load_token(const std::string& path);

/// The text with the secret of each key and token in it as `[hidden]`, for a line that may quote what a user typed.
std::string hide_secrets(std::string_view text);

}  // namespace tidepool
