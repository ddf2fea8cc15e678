// The trace file that every yardstick program reads. README.md describes the format.
#pragma once

#include <cstdint>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace yardstick {

// NOLINTBEGIN(readability-identifier-naming): unscoped, so they are named like constants.
enum Op : std::uint32_t { kEndTick, kActivate, kMove, kHealth, kDeactivate };
enum Kind : std::uint32_t { kPlayer, kEnemy, kBullet, kEffect };
// NOLINTEND(readability-identifier-naming)

struct Header {
  char magic[4];  // NOLINT(modernize-avoid-c-arrays): the four bytes "TRC1" of the file.
  std::uint32_t tick_rate;
  std::uint32_t ticks;
  std::uint32_t warmup_ticks;
  std::uint32_t clients;
  std::uint32_t id_count;
  float half_extent;
  float view_radius;  // 0: every client sees everything
};

struct Record {
  std::uint32_t op, id, kind;
  float x, y, z, yaw;
  std::uint32_t health;
};

static_assert(sizeof(Header) == 32 && sizeof(Record) == 32);

struct Trace {
  Header header{};
  std::vector<Record> records;
};

inline Trace load(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const auto size = file ? static_cast<std::size_t>(file.tellg()) : 0;
  if (size < sizeof(Header) || size % sizeof(Record) != 0) throw std::runtime_error(path + ": not a trace");
  Trace trace;
  trace.records.resize(size / sizeof(Record) - 1);
  file.seekg(0).read(reinterpret_cast<char*>(&trace.header), sizeof(Header));
  file.read(reinterpret_cast<char*>(trace.records.data()), static_cast<std::streamsize>(size - sizeof(Header)));
  if (std::memcmp(trace.header.magic, "TRC1", 4) != 0) throw std::runtime_error(path + ": not a trace");
  return trace;
}

}  // namespace yardstick
