// Where tidepool-client and tidepool-view find their connect token.
#pragma once

#include <cstdlib>
#include <optional>

#include "tidepool/token.hpp"

namespace tidepool::apps {

/// The values of `--token` and `--token-file`.
struct TokenSource {
  static constexpr const char* kTextHelp =
      "A connect token; other users can see it in the process list [TIDEPOOL_TOKEN]";
  static constexpr const char* kFileHelp = "A file that holds the connect token [TIDEPOOL_TOKEN_FILE]";
  static constexpr const char* kKeyHelp = "With no token: join only a server that has this public key";

  /// The first of `--token`, `--token-file` and their variables that is there; empty if none is. Fails with
  /// `invalid_argument`, naming it.
  [[nodiscard]] Result<std::string> find() const {
    if (text) return from_text("--token", *text);
    if (file) return from_file("--token-file", *file);
    if (const auto given = variable("TIDEPOOL_TOKEN")) return from_text("TIDEPOOL_TOKEN", *given);
    if (const auto given = variable("TIDEPOOL_TOKEN_FILE")) return from_file("TIDEPOOL_TOKEN_FILE", *given);
    return std::string();
  }

  std::optional<std::string> text{};
  std::optional<std::string> file{};

 private:
  static std::optional<std::string> variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
  }
  static Result<std::string> from_text(const std::string& source, const std::string& token) {
    const auto sound = check_token_text(token);
    if (!sound) return Error{ErrorCode::invalid_argument, source + ": " + sound.error().message};
    return token;
  }
  static Result<std::string> from_file(const std::string& source, const std::string& path) {
    auto token = load_token(path);
    if (!token) return Error{ErrorCode::invalid_argument, source + ": " + token.error().message};
    return token;
  }
};

}  // namespace tidepool::apps
