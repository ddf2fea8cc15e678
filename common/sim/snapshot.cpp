#include "common/sim/snapshot.hpp"

#include "tidepool/random.hpp"

namespace tidepool::detail {
namespace {

constexpr int kSnapshotTickBits = 50;

void write_exact(BitWriter& out, std::initializer_list<float> values) {
  for (const float value : values) {
    out.flag(value != 0);
    if (value != 0) out.write(std::bit_cast<std::uint32_t>(value), 32);
  }
}

float read_exact(BitReader& in) {
  return in.flag() ? std::bit_cast<float>(static_cast<std::uint32_t>(in.read(32))) : 0;
}
Vec3 read_exact_vector(BitReader& in) { return {read_exact(in), read_exact(in), read_exact(in)}; }

/// Floats, angles and vectors are written exactly, since their codecs would quantise them.
void write_column(BitWriter& out, const FieldCodec& codec, const Word* words) {
  if (codec.type() == FieldType::vector) {
    const Vec3 value = load_vector(words);
    write_exact(out, {value.x, value.y, value.z});
  } else if (codec.type() == FieldType::real || codec.type() == FieldType::angle) {
    write_exact(out, {held<float>(codec.load(words))});
  } else {
    codec.write(out, words);
  }
}

void read_column(BitReader& in, const FieldCodec& codec, Word* words) {
  if (codec.type() == FieldType::vector) {
    codec.store(read_exact_vector(in), words);
  } else if (codec.type() == FieldType::real || codec.type() == FieldType::angle) {
    codec.store(read_exact(in), words);
  } else {
    codec.read(in, words);
  }
}

}  // namespace

void write_snapshot(BitWriter& out, const Catalog& catalog, const PawnSnapshot& pawn) {
  const PawnFacts& facts = pawn.facts;
  write_id(out, pawn.id);
  for (const Vec3 v : {facts.position, facts.velocity, facts.remainder}) write_exact(out, {v.x, v.y, v.z});
  write_exact(out, {facts.rotation.x, facts.rotation.y, facts.rotation.z, facts.rotation.w});
  for (const bool flag : {facts.grounded, facts.alive, facts.pushed, facts.speed_factor != 1}) out.flag(flag);
  if (facts.speed_factor != 1) write_exact(out, {facts.speed_factor});
  out.flag(facts.tick != 0);
  if (facts.tick != 0) out.write(static_cast<std::uint64_t>(facts.tick), kSnapshotTickBits);
  for (std::size_t step = 0; step < catalog.manifest().steps.size(); ++step) {
    for (const std::uint32_t counter : facts.counters[step]) out.golomb(counter);
  }
  for (const Column* column : pawn.pool->predicted) write_column(out, column->codec, &pawn.row[column->offset]);
}

void read_snapshot(BitReader& in, const Catalog& catalog, PawnSnapshot& pawn) {
  pawn.id = read_id(in);
  pawn.pool = catalog.actor_pool_of(pawn.id);
  if (pawn.pool == nullptr) {
    in.reject();
    return;
  }
  PawnFacts& facts = pawn.facts = {};
  facts.position = read_exact_vector(in);
  facts.velocity = read_exact_vector(in);
  facts.remainder = read_exact_vector(in);
  facts.rotation = {read_exact(in), read_exact(in), read_exact(in), read_exact(in)};
  for (bool* flag : {&facts.grounded, &facts.alive, &facts.pushed}) *flag = in.flag();
  if (in.flag()) facts.speed_factor = read_exact(in);
  if (in.flag()) facts.tick = static_cast<Tick>(in.read(kSnapshotTickBits));
  for (std::size_t step = 0; step < catalog.manifest().steps.size(); ++step) {
    for (std::uint32_t& counter : facts.counters[step])
      counter = static_cast<std::uint32_t>(in.at_most(in.golomb(), UINT32_MAX));
  }
  pawn.row = pawn.pool->initial;
  for (const Column* column : pawn.pool->predicted) read_column(in, column->codec, &pawn.row[column->offset]);
  const auto [x, y, z, w] = facts.rotation;
  const bool sound = is_finite(facts.position + facts.remainder) && is_finite(facts.velocity) &&
                     std::isfinite(facts.speed_factor) && facts.speed_factor >= 0 &&
                     std::abs(x * x + y * y + z * z + w * w - 1) < 0.01F;
  if (!sound) in.reject();
}

std::uint16_t check_of(ByteView snapshot, std::uint16_t input) {
  const std::string_view text(reinterpret_cast<const char*>(snapshot.data()), snapshot.size());
  return static_cast<std::uint16_t>(Random(hash_name(text) + input).next());
}

}  // namespace tidepool::detail
