// One side of a session as a fuzzer's input: messages, each after a mark and a byte that says how to deliver it.
// Marks, unlike lengths, survive insertions and splices.
#pragma once

#include "tests/fuzz/target.hpp"

namespace tidepool::fuzz {

struct ScriptEntry {
  enum class Kind : std::uint8_t {
    state,
    control,
    unpacked,  ///< A control message before Cap'n Proto's packing, in which one changed byte changes one value.
    cut,       ///< The connection times out, and another is dialled.
  };

  Kind kind = Kind::state;
  bool second = false;  ///< Over another connection, where there are two.
  int ticks = 0;        ///< That pass afterwards, up to 31.
  Bytes bytes{};        ///< As they go on the wire.
};

/// Any bytes are a script.
std::vector<ScriptEntry> read_script(Data input);
Bytes write_script(std::span<const ScriptEntry> entries);

/// The parts of `input` between marks.
std::vector<Data> split(Data input, std::string_view mark);

}  // namespace tidepool::fuzz
