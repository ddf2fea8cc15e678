// Keys and tokens as users store them: `tidepool-KIND-VERSION.`, then the bytes and a checksum in base64url.
#pragma once

#include "common/codec/bits.hpp"
#include "tidepool/result.hpp"

namespace tidepool::detail {

enum class SecretKind : std::uint8_t { key, token, admin };

inline constexpr std::size_t kMaxSecretTextBytes = 4096;

/// Removes the byte order mark and the white space that an editor may have put around the text.
std::string_view without_margins(std::string_view text);

std::string write_secret_text(SecretKind kind, ByteView bytes);
/// Safe on any text, and ignores white space around it. It must hold from `least` to `most` bytes. Fails with
/// `invalid_argument`, and the error holds none of the text.
Result<std::vector<std::uint8_t>> read_secret_text(SecretKind kind, std::string_view text, std::size_t least,
                                                   std::size_t most);

/// Reads a file or a pipe, up to one byte more than `kMaxSecretTextBytes`. Fails with `bad_file`.
Result<std::string> read_secret_file(const std::string& path);

}  // namespace tidepool::detail
