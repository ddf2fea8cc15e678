#include "tests/bench/trace_stream.hpp"

namespace tidepool::bench {
namespace {

constexpr std::uint32_t kMaxIds = 100'000'000;

bool read(std::ifstream& file, auto& into) { return file.read(reinterpret_cast<char*>(&into), sizeof into).good(); }

}  // namespace

Result<TraceStream> TraceStream::open(const std::string& path) {
  TraceStream stream;
  stream.path_ = path;
  stream.file_.open(path, std::ios::binary);
  if (!stream.file_) return Error{ErrorCode::bad_file, path + ": cannot be opened"};
  const yardstick::Header& header = stream.header_;
  if (!read(stream.file_, stream.header_) || std::memcmp(header.magic, "TRC1", 4) != 0) {
    return Error{ErrorCode::bad_file, path + ": not a trace, expected a file that starts with TRC1"};
  }
  if (header.warmup_ticks >= header.ticks || header.clients == 0 || header.clients > header.id_count ||
      header.id_count > kMaxIds) {
    return Error{ErrorCode::bad_file, path + ": expected ticks after the warm-up, a client, and an id for each client"};
  }
  return stream;
}

Result<Records> TraceStream::next_tick() {
  Records records;
  for (yardstick::Record record{}; read(file_, record); records.push_back(record)) {
    if (record.op == yardstick::kEndTick) return records;
    if (record.op > yardstick::kDeactivate || record.kind > yardstick::kEffect || record.id >= header_.id_count) {
      return Error{ErrorCode::bad_file, path_ + ": a record has an unknown operation, kind or id"};
    }
  }
  return Error{ErrorCode::bad_file, path_ + ": ends before its last tick"};
}

}  // namespace tidepool::bench
