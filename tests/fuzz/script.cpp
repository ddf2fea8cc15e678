#include "tests/fuzz/script.hpp"

#include <algorithm>

namespace tidepool::fuzz {
namespace {

constexpr std::string_view kEntryMark = "|Q|";
constexpr std::size_t kWordBytes = 8;

/// Each word is a tag, with a bit for each byte that is not zero, and then those bytes. After the tags 0 and 255 comes
/// a count of more such words, for which none will do.
Bytes pack(Data words) {
  Bytes packed;
  for (; words.size() >= kWordBytes; words = words.subspan(kWordBytes)) {
    const std::size_t tag = packed.size();
    packed.push_back(0);
    for (std::size_t i = 0; i < kWordBytes; ++i) {
      if (words[i] == 0) continue;
      packed[tag] |= static_cast<std::uint8_t>(1U << i);
      packed.push_back(words[i]);
    }
    if (packed[tag] == 0 || packed[tag] == 0xff) packed.push_back(0);
  }
  return packed;
}

/// `packed` must be well formed.
Bytes unpack(const Bytes& packed) {
  Bytes words;
  for (std::size_t at = 0; at < packed.size();) {
    const unsigned tag = packed[at++];
    for (std::size_t i = 0; i < kWordBytes; ++i) words.push_back((tag >> i & 1U) != 0 ? packed.at(at++) : 0);
    if (tag != 0 && tag != 0xff) continue;
    for (std::size_t left = kWordBytes * packed.at(at++); left > 0; --left)
      words.push_back(tag != 0 ? packed.at(at++) : 0);
  }
  return words;
}

}  // namespace

std::vector<Data> split(Data input, std::string_view mark) {
  const std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
  std::vector<Data> parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(mark, first), text.size());
    parts.push_back(input.subspan(first, end - first));
    first = end + mark.size();
  }
  return parts;
}

std::vector<ScriptEntry> read_script(Data input) {
  std::vector<ScriptEntry> entries;
  for (const Data part : split(input, kEntryMark)) {
    if (part.empty()) continue;
    const auto kind = static_cast<ScriptEntry::Kind>(part[0] & 3);
    const Data rest = part.subspan(1);
    entries.push_back({kind, (part[0] & 4) != 0, part[0] >> 3,
                       kind == ScriptEntry::Kind::unpacked ? pack(rest) : Bytes(rest.begin(), rest.end())});
  }
  return entries;
}

Bytes write_script(std::span<const ScriptEntry> entries) {
  Bytes script;
  for (const ScriptEntry& entry : entries) {
    script.insert(script.end(), kEntryMark.begin(), kEntryMark.end());
    const int how = static_cast<int>(entry.kind) | (entry.second ? 4 : 0) | std::min(entry.ticks, 31) << 3;
    script.push_back(static_cast<std::uint8_t>(how));
    const Bytes bytes = entry.kind == ScriptEntry::Kind::unpacked ? unpack(entry.bytes) : entry.bytes;
    script.insert(script.end(), bytes.begin(), bytes.end());
  }
  return script;
}

}  // namespace tidepool::fuzz
