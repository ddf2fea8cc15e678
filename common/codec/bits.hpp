// Bit writers and a bit reader. Bits go least significant first, in little-endian bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace tidepool::detail {

static_assert(std::endian::native == std::endian::little);

using ByteView = std::span<const std::uint8_t>;

constexpr int bits_for(std::uint64_t largest) { return static_cast<int>(std::bit_width(largest)); }
constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}
constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code >> 1) ^ -static_cast<std::int64_t>(code & 1);
}

constexpr int golomb_bits(std::uint64_t value, int order) {
  return 2 * bits_for(value + (std::uint64_t{1} << order)) - 1 - order;
}

/// Visits the index of each bit that is set, lowest first.
template <class Visit>
void for_each_bit(std::uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

/// The most bits that one load or store of 64 bits moves at any bit offset.
inline constexpr int kWindowBits = 56;

/// The base of `BitWriter` and `BitRun`, which writes fixed-width and variable-length codes for `BitReader` to read.
/// `Sink` is the derived class, whose `put(value, count)` takes up to `kWindowBits` bits.
template <class Sink>
class BitCodes {
 public:
  /// `value` must fit in `count` bits, 0 to 64.
  void write(std::uint64_t value, int count) {
    if (count > kWindowBits) {
      put(value & low_bits(32), 32);
      put(value >> 32, count - 32);
    } else {
      put(value, count);
    }
  }
  void flag(bool value) { put(value ? 1 : 0, 1); }

  /// Exp-Golomb: 2 * log2(value) bits or so, and `order + 1` for the smallest. `value` must be under 2^55.
  /// A higher `order` suits larger values, and the reader must use the same one.
  void golomb(std::uint64_t value, int order = 0) {
    const std::uint64_t biased = value + (std::uint64_t{1} << order);
    const int tail = bits_for(biased >> 1);
    const int zeros = tail - order;
    if (zeros + 1 + tail <= kWindowBits) {
      put(((biased ^ std::uint64_t{1} << tail) << 1 | 1) << zeros, zeros + 1 + tail);
    } else {
      write(std::uint64_t{1} << zeros, zeros + 1);
      write(biased & low_bits(tail), tail);
    }
  }
  void signed_golomb(std::int64_t value, int order = 0) { golomb(zigzag(value), order); }

  /// For numbers of any size: the bit length in Exp-Golomb, then the bits below the top one.
  void sized(std::uint64_t value, int order = 1) {
    const int length = bits_for(value);
    golomb(static_cast<std::uint64_t>(length), order);
    if (length > 1) write(value & low_bits(length - 1), length - 1);
  }

 private:
  void put(std::uint64_t value, int count) { static_cast<Sink*>(this)->put(value, count); }
};

/// Writes bits into a buffer that grows as needed, and keeps its memory when it is cleared.
class BitWriter : public BitCodes<BitWriter> {
 public:
  /// Up to `kWindowBits` of what has been written, from bit `from`.
  [[nodiscard]] std::uint64_t window(std::size_t from, int count) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes_.data() + from / 8, sizeof bits);
    return bits >> from % 8 & ((std::uint64_t{1} << count) - 1);
  }

  /// Copies the first `count` bits of `source`.
  void append(ByteView source, std::size_t count) {
    for (std::size_t done = 0; done < count; done += kWindowBits) {
      const auto chunk = static_cast<int>(std::min<std::size_t>(count - done, kWindowBits));
      std::uint64_t bits = 0;
      std::memcpy(&bits, source.data() + done / 8, static_cast<std::size_t>(chunk + 7) / 8);
      put(bits & low_bits(chunk), chunk);
    }
  }

  void clear() {
    size_ = 0;
    partial_ = 0;
  }
  [[nodiscard]] std::size_t bit_count() const { return size_; }
  /// Padded with zeros to a whole byte. Lasts until the next write.
  [[nodiscard]] ByteView bytes() const { return {bytes_.data(), (size_ + 7) / 8}; }

 private:
  friend BitCodes;

  [[gnu::noinline]] void grow() { bytes_.resize(size_ / 4 + 64); }
  void put(std::uint64_t value, int count) {
    const std::size_t at = size_ / 8;
    // Room for this store, and for `window` to load a whole one from the last bit.
    if (at + 16 > bytes_.size()) [[unlikely]] {
      grow();
    }
    const int used = static_cast<int>(size_ % 8);
    const std::uint64_t window = partial_ | value << used;
    size_ += static_cast<std::size_t>(count);
    partial_ = window >> ((used + count) & ~7);
    std::memcpy(bytes_.data() + at, &window, sizeof window);
  }

  std::vector<std::uint8_t> bytes_;
  std::size_t size_ = 0;
  std::uint64_t partial_ = 0;  ///< The bits of the last, unfinished byte.
};

/// Gathers short codes in a register, and hands them to a writer when it is full or ends. It is several times faster
/// than the writer, where it is inlined. Nothing else may write meanwhile.
class BitRun : public BitCodes<BitRun> {
 public:
  explicit BitRun(BitWriter& out) : out_(out) {}
  BitRun(const BitRun&) = delete;
  BitRun& operator=(const BitRun&) = delete;
  ~BitRun() { out_.write(bits_, count_); }

  /// Copies `count` bits of another writer, starting at its bit `from`.
  void append(const BitWriter& source, std::size_t from, std::size_t count) {
    for (; count > kWindowBits; from += kWindowBits, count -= kWindowBits)
      put(source.window(from, kWindowBits), kWindowBits);
    put(source.window(from, static_cast<int>(count)), static_cast<int>(count));
  }

 private:
  friend BitCodes;

  [[gnu::noinline]] static void spill(BitWriter& out, std::uint64_t bits, int count) { out.write(bits, count); }
  void put(std::uint64_t value, int count) {
    if (count_ + count > kWindowBits) spill(out_, std::exchange(bits_, 0), std::exchange(count_, 0));
    bits_ |= value << count_;
    count_ += count;
  }

  BitWriter& out_;
  std::uint64_t bits_ = 0;
  int count_ = 0;
};

/// Safe on any bytes: past the end, or after `reject`, it reads zeros and `ok` is false.
class BitReader {
 public:
  explicit BitReader(ByteView bytes) : bytes_(bytes) {}

  std::uint64_t read(int count) {
    if (count <= kWindowBits) return take(count);
    const std::uint64_t low = take(32);
    return low | take(count - 32) << 32;
  }
  bool flag() { return take(1) != 0; }

  std::uint64_t golomb(int order = 0) {
    const int zeros = std::countr_zero(peek());
    if (zeros >= kWindowBits) {
      reject();
      return 0;
    }
    take(zeros + 1);
    const int tail = std::min(zeros + order, 62);
    return (std::uint64_t{1} << tail | read(tail)) - (std::uint64_t{1} << order);
  }
  std::int64_t signed_golomb(int order = 0) { return unzigzag(golomb(order)); }

  std::uint64_t sized(int order = 1) {
    const int length = static_cast<int>(at_most(golomb(order), 64));
    return length == 0 ? 0 : std::uint64_t{1} << (length - 1) | read(length - 1);
  }

  /// Gives `value`, or rejects the input and gives zero.
  std::uint64_t at_most(std::uint64_t value, std::uint64_t largest) {
    if (value <= largest) return value;
    reject();
    return 0;
  }

  [[nodiscard]] std::size_t bits_read() const { return at_; }
  void reject() { at_ = bytes_.size() * 8 + 1; }
  [[nodiscard]] bool ok() const { return at_ <= bytes_.size() * 8; }
  /// Whether no more than the zeros that pad the last byte are left.
  [[nodiscard]] bool done() const { return at_ + 8 > bytes_.size() * 8 && peek() == 0; }

 private:
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t byte = at_ / 8;
    std::uint64_t window = 0;
    if (byte + sizeof window <= bytes_.size()) {
      std::memcpy(&window, bytes_.data() + byte, sizeof window);
    } else {
      for (std::size_t i = byte; i < bytes_.size(); ++i) window |= std::uint64_t{bytes_[i]} << 8 * (i - byte);
    }
    return ok() ? window >> at_ % 8 : 0;
  }
  std::uint64_t take(int count) {
    const std::uint64_t value = peek() & low_bits(count);
    at_ += static_cast<std::size_t>(count);
    return value;
  }

  ByteView bytes_;
  std::size_t at_ = 0;
};

}  // namespace tidepool::detail
