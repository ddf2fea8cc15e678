#include "common/net/crypto/secret_text.hpp"

#include <sodium.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/base/text.hpp"
#include "common/net/crypto/keys.hpp"
#include "common/platform/system.hpp"

namespace tidepool {
namespace detail {
namespace {

constexpr int kBase64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr std::string_view kTextVersion = "1.";

/// The checksum catches mistakes in copying. Only the server can detect a forgery.
using TextCheck = std::array<std::uint8_t, 4>;

TextCheck text_check_of(ByteView bytes) {
  std::array<std::uint8_t, crypto_generichash_BYTES> hash{};
  crypto_generichash(hash.data(), hash.size(), bytes.data(), bytes.size(), nullptr, 0);
  return {hash[0], hash[1], hash[2], hash[3]};
}

std::string noun_for(SecretKind kind) { return std::string(name_of(kind, {"key", "token", "admin"})); }
std::string lead_for(SecretKind kind) { return "tidepool-" + noun_for(kind) + "-"; }

/// Says what is wrong with the text's prefix. Empty if nothing is.
std::string flaw_of_lead(SecretKind kind, std::string_view text) {
  const SecretKind other = kind == SecretKind::key ? SecretKind::token : SecretKind::key;
  const std::string lead = lead_for(kind);
  const std::string expected = "expected one line that starts \"" + lead + std::string(kTextVersion) + "\"";
  if (text.empty()) return "is empty, " + expected;
  if (text.starts_with(lead_for(other))) return "is a " + noun_for(other) + " instead, " + expected;
  if (!text.starts_with(lead)) return "is not one of Tidepool's, " + expected;
  if (!text.substr(lead.size()).starts_with(kTextVersion))
    return "is of a version that this build cannot read, " + expected;
  return {};
}

}  // namespace

std::string_view without_margins(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF", kSpace = " \t\r\n";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string write_secret_text(SecretKind kind, ByteView bytes) {
  start_sodium();
  const TextCheck check = text_check_of(bytes);
  std::vector<std::uint8_t> checked(bytes.size() + check.size());
  std::ranges::copy(check, std::ranges::copy(bytes, checked.begin()).out);

  std::string text = lead_for(kind).append(kTextVersion);
  const std::size_t start = text.size();
  text.resize(start + sodium_base64_encoded_len(checked.size(), kBase64));
  sodium_bin2base64(&text[start], text.size() - start, checked.data(), checked.size(), kBase64);
  sodium_memzero(checked.data(), checked.size());
  text.pop_back();  // The terminator.
  return text;
}

Result<std::vector<std::uint8_t>> read_secret_text(SecretKind kind, std::string_view text, std::size_t least,
                                                   std::size_t most) {
  start_sodium();
  const auto wrong = [&](const std::string& flaw) {
    return Error{ErrorCode::invalid_argument, "the " + noun_for(kind) + " " + flaw};
  };
  if (text.size() > kMaxSecretTextBytes)
    return wrong("has over " + std::to_string(kMaxSecretTextBytes) + " bytes, expected one short line");
  text = without_margins(text);
  if (const std::string flaw = flaw_of_lead(kind, text); !flaw.empty()) return wrong(flaw);
  text.remove_prefix(lead_for(kind).size() + kTextVersion.size());

  std::vector<std::uint8_t> bytes(most + sizeof(TextCheck));
  std::size_t size = 0;
  // libsodium 1.0.18 reads every byte above 127 as a digit.
  const bool decoded =
      text.find_first_not_of(kBase64Digits) == std::string_view::npos &&
      sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr, kBase64) == 0;
  if (decoded && size >= least + sizeof(TextCheck)) {
    size -= sizeof(TextCheck);
    if (std::ranges::equal(text_check_of({bytes.data(), size}), ByteView(&bytes[size], sizeof(TextCheck)))) {
      bytes.resize(size);
      return bytes;
    }
  }
  sodium_memzero(bytes.data(), bytes.size());
  return wrong("is corrupt or cut short: copy the whole line again");
}

Result<std::string> read_secret_file(const std::string& path) {
  const auto unreadable = [&](int code) {
    return Error{ErrorCode::bad_file,
                 hide_secrets(path) + ": cannot read it: " + std::generic_category().message(code)};
  };
  const OpenFile file = open_file(path);
  if (file == nullptr) return unreadable(errno);
  // It reads with no buffer, which would keep a copy of the secret that is never wiped.
  std::setbuf(file.get(), nullptr);
  std::string text(kMaxSecretTextBytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) return unreadable(errno);
  return text;
}

}  // namespace detail

std::string hide_secrets(std::string_view text) {
  // This is shorter than any secret, and longer than the extension of a file that is named like one.
  constexpr std::size_t kLeastDigits = 24;
  std::string shown(text);
  for (const detail::SecretKind kind :
       {detail::SecretKind::key, detail::SecretKind::token, detail::SecretKind::admin}) {
    const std::string lead = detail::lead_for(kind);
    for (std::size_t at = shown.find(lead); at != std::string::npos; at = shown.find(lead, at + 1)) {
      const std::size_t dot = shown.find_first_not_of("0123456789", at + lead.size());
      if (dot == std::string::npos || shown[dot] != '.') continue;
      const std::size_t end = std::min(shown.find_first_not_of(detail::kBase64Digits, dot + 1), shown.size());
      if (end - dot > kLeastDigits) shown.replace(dot + 1, end - dot - 1, "[hidden]");
    }
  }
  return shown;
}

}  // namespace tidepool
