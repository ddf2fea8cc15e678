// Baseline: our own model of the FastArray scheme as it is commonly described, one array per grid cell.
// A connection keeps, per array in view, the array key and a map from item id to the key it last sent. An unchanged
// array is skipped; otherwise its items are compared, and changed fields and missing ids written. No loss, no packets.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numbers>
#include <unordered_map>

#include "tests/bench/yardstick/trace.hpp"

using namespace yardstick;

namespace {

constexpr std::size_t kFields = 5;
constexpr std::array<int, kFields> kFieldBits = {16, 16, 16, 8, 7};  // x, y, z (2 cm steps), yaw, health
constexpr float kCellSize = 40;

struct Item {
  std::uint32_t id, kind, key;
  float x, y;
  std::array<std::uint32_t, kFields> value, field_key;
};

class BitWriter {
 public:
  void write(std::uint32_t value, int bits) {
    scratch_ |= std::uint64_t{value} << used_;
    used_ += bits;
    if (used_ < 32) return;
    words_.push_back(static_cast<std::uint32_t>(scratch_));
    scratch_ >>= 32;
    used_ -= 32;
  }
  std::size_t finish() {
    const std::size_t bytes = words_.size() * 4 + static_cast<std::size_t>(used_ + 7) / 8;
    words_.clear();
    scratch_ = 0;
    used_ = 0;
    return bytes;
  }

 private:
  std::vector<std::uint32_t> words_;
  std::uint64_t scratch_ = 0;
  int used_ = 0;
};

class Server {
 public:
  explicit Server(const Header& header)
      : header_(header),
        side_(static_cast<int>(2 * header.half_extent / kCellSize) + 1),
        cells_(cell_index(side_, 0)),
        items_(header.id_count),
        connections_(header.clients) {}

  void apply(const Record& record) {
    Item& item = items_[record.id];
    if (record.op == kActivate) item = {record.id, record.kind, 0, record.x, record.y, {}, {}};
    auto& from = cells_[cell_of(item.x, item.y)];
    auto& to = cells_[cell_of(record.x, record.y)];
    if (record.op == kDeactivate || &from != &to) {
      std::erase(from.ids, record.id);
      from.key = tick_;
    }
    if (record.op == kDeactivate) return;
    if (record.op == kActivate || &from != &to) {
      to.ids.push_back(record.id);
      to.key = tick_;
    }
    item.x = record.x;
    item.y = record.y;
    const auto yaw = static_cast<std::uint32_t>(std::lround(record.yaw * 128 / std::numbers::pi)) & 255U;
    const std::array<std::uint32_t, kFields> value = {steps(record.x), steps(record.y), steps(record.z), yaw,
                                                      record.health};
    for (std::size_t field = 0; field < kFields; ++field) {
      if (record.op != kActivate && value[field] == item.value[field]) continue;
      item.value[field] = value[field];
      item.field_key[field] = item.key = to.key = tick_;
    }
  }

  std::size_t replicate() {
    std::size_t bytes = 0;
    for (std::uint32_t client = 0; client < header_.clients; ++client) bytes += write_delta(client);
    ++tick_;
    return bytes;
  }

 private:
  struct Sent {
    std::uint32_t key = 0, seen = 0;
  };
  struct SentArray : Sent {
    std::unordered_map<std::uint32_t, Sent> items;
  };
  struct Array {
    std::uint32_t key = 0;
    std::vector<std::uint32_t> ids;
  };

  static std::uint32_t steps(float metres) { return static_cast<std::uint32_t>(std::lround(metres * 50) + 32768); }
  int column(float metres) const {
    return std::clamp(static_cast<int>((metres + header_.half_extent) / kCellSize), 0, side_ - 1);
  }
  std::size_t cell_index(int row, int col) const {
    const int index = row * side_ + col;
    return static_cast<std::size_t>(index);
  }
  std::size_t cell_of(float x, float y) const { return cell_index(column(y), column(x)); }

  std::size_t write_delta(std::uint32_t client) {
    auto& sent = connections_[client];
    const Item& eye = items_[client];
    const float radius = header_.view_radius > 0 ? header_.view_radius : 4 * header_.half_extent;
    for (int row = column(eye.y - radius); row <= column(eye.y + radius); ++row)
      for (int col = column(eye.x - radius); col <= column(eye.x + radius); ++col) {
        const float dx = gap(eye.x, col), dy = gap(eye.y, row);
        if (dx * dx + dy * dy <= radius * radius) write_array(row * side_ + col, sent[row * side_ + col]);
      }
    write_missing(sent);
    return out_.finish();
  }

  float gap(float metres, int index) const {
    const float low = static_cast<float>(index) * kCellSize - header_.half_extent;
    return std::max({low - metres, metres - low - kCellSize, 0.0F});
  }

  void write_array(int cell, SentArray& sent) {
    const Array& array = cells_[static_cast<std::size_t>(cell)];
    sent.seen = tick_;
    if (array.key == sent.key) return;
    out_.write(static_cast<std::uint32_t>(cell), 16);
    for (const std::uint32_t id : array.ids) write_item(items_[id], sent.items[id]);
    write_missing(sent.items);
    sent.key = array.key;
  }

  void write_missing(auto& sent) {
    std::erase_if(sent, [&](const auto& entry) {
      if (entry.second.seen != tick_) out_.write(static_cast<std::uint32_t>(entry.first) << 1 | 1, 21);
      return entry.second.seen != tick_;
    });
  }

  void write_item(const Item& item, Sent& sent) {
    sent.seen = tick_;
    if (item.key == sent.key) return;
    out_.write(item.id << 1, 21);
    if (sent.key == 0) out_.write(item.kind, 2);
    for (std::size_t field = 0; field < kFields; ++field) {
      const bool changed = item.field_key[field] > sent.key;
      out_.write(changed ? item.value[field] << 1 | 1 : 0, changed ? kFieldBits[field] + 1 : 1);
    }
    sent.key = item.key;
  }

  Header header_;
  int side_;
  std::vector<Array> cells_;
  std::vector<Item> items_;
  std::vector<std::unordered_map<int, SentArray>> connections_;
  BitWriter out_;
  std::uint32_t tick_ = 1;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: tidepool-fastarray TRACE");
  const Trace trace = load(argv[1]);
  if (trace.header.half_extent > 640) throw std::runtime_error("positions must lie within 640 m");
  Server server(trace.header);
  std::uint32_t tick = 0;
  double bytes = 0;
  std::clock_t start = std::clock();
  for (const Record& record : trace.records) {
    if (record.op != kEndTick) {
      server.apply(record);
      continue;
    }
    bytes += static_cast<double>(server.replicate());
    if (++tick != trace.header.warmup_ticks) continue;
    bytes = 0;
    start = std::clock();
  }
  const double ticks = tick - trace.header.warmup_ticks;
  std::printf("{\"system\": \"fastarray\", \"server_cpu_us_per_tick\": %.1f, \"bytes_per_client_tick\": %.1f}\n",
              1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / ticks,
              bytes / ticks / trace.header.clients);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
