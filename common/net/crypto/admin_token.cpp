#include "common/net/crypto/admin_token.hpp"

#include <sodium.h>

#include <algorithm>

#include "common/net/crypto/keys.hpp"
#include "common/net/crypto/secret_text.hpp"

namespace tidepool::detail {

std::string make_admin_token() { return write_secret_text(SecretKind::admin, ServerKey::generate().secret().bytes); }

Result<std::string> load_admin_token(const std::string& path) {
  const auto contents = read_secret_file(path);
  if (!contents) return contents.error();
  const auto wrong = [&](const std::string& flaw) {
    return Error{ErrorCode::bad_file, hide_secrets(path) + ": " + flaw + "; tidepool-ctl admin-token makes one"};
  };
  const std::string_view text = without_margins(*contents);
  // A key or a connect token is refused: the admin token travels unencrypted, and players hold connect tokens.
  if (ServerKey::parse(text) || check_token_text(text))
    return wrong("it holds a key or a connect token, expected an admin token");
  const bool visible = std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
  if (text.size() < 16 || text.size() > 512 || !visible)
    return wrong("expected one line of 16 to 512 visible ASCII characters");
  return std::string(text);
}

bool same_admin_token(std::string_view one, std::string_view other) {
  start_sodium();
  const auto hash_of = [](std::string_view text) {
    std::array<std::uint8_t, crypto_generichash_BYTES> hash{};
    crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const std::uint8_t*>(text.data()), text.size(),
                       nullptr, 0);
    return hash;
  };
  return sodium_memcmp(hash_of(one).data(), hash_of(other).data(), crypto_generichash_BYTES) == 0;
}

}  // namespace tidepool::detail
