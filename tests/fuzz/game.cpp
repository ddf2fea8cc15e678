#include "tests/fuzz/game.hpp"

#include "tidepool/effects.hpp"
#include "tidepool/levels.hpp"
#include "tidepool/parts.hpp"

namespace tidepool::fuzz {
namespace {

constexpr PoolId kPawns{"Pawn"}, kCrates{"Crate"}, kFlashes{"Flash"};

Vec3 somewhere(Random& random) { return {random.between(-39, 39), random.between(-39, 39), 1}; }

void change_crate(World& world, const Actor& crate, const Actor& pawn, Random& random) {
  switch (random.below(24)) {
    case 0:
      crate.set(Field<std::string>(kCrates, "label"), std::string(random.chance(0.3) ? 255 : 5, 'a'));
      crate.set(Field<Bytes>(kCrates, "blob"), Bytes(random.below(256), 7));
      break;
    case 1:
      crate.set(Field<ActorId>(kCrates, "target"), pawn.id());
      crate.set(Field<TagSet>(kCrates, "status"), *make_tags(world.manifest(), {"Status.Wet"}));
      break;
    case 2:
      crate.set(Field<Vec3>(kCrates, "push"), somewhere(random));
      crate.set(Field<Timestamp>(kCrates, "since"), world.now());
      break;
    case 3:
      crate.set_owner(pawn.owner());
      crate.set(Field<std::uint64_t>(kCrates, "serial"), random.next());
      break;
    case 4:
      (void)crate.attach(pawn.id(), {.socket = "gun", .with_parent = WithParent::stay});
      break;
    case 5:
      crate.detach();
      crate.teleport({somewhere(random), Quat::from_euler(1, random.between(0, 1), 0)});
      break;
    case 6:
      crate.deactivate();
      break;
    case 7:
      crate.set_position(crate.position() + Vec3{random.between(-2, 2), 0.5F, 0});
      break;
    default:
      break;
  }
}

/// What happens half way through a session.
void upset(testing::Rig& rig, testing::Seat& seat, std::uint32_t seed) {
  if (seed % 5 == 1) require(static_cast<bool>(rig.world().levels().change("Ramp")), "the level changes");
  if (seed % 5 == 2) {
    require(static_cast<bool>(rig.world().rebuild_pools(std::vector{PoolDesc{{.size = 2}, "Extra"}})),
            "a pool is added");
  }
  if (seed % 5 == 3) rig.link.set_faults(seat.peer, {.loss = 1});
}

}  // namespace

const Game& Game::get() {
  static const Game game{*load_game("game.toml", [](const std::string& path) -> Result<std::string> {
    return text_of(source_file("tests/fuzz/" + path));
  })};
  return game;
}

void Game::stir(World& world, Random& random) const {
  if (random.chance(0.4)) (void)world.activate(kCrates, {.transform = {somewhere(random)}});
  if (random.chance(0.1)) (void)world.list(world_notes).add({"news"});
  if (random.chance(0.1)) (void)world.send(told, {"all"});
  for (const Actor pawn : world.actors(kPawns)) {
    if (random.chance(0.1)) (void)pawn.send(blip, {"blip"});
    if (const auto hat = random.chance(0.05) ? world.parts().add(pawn.id(), {"Hat", "gun"}) : refuse("not now"))
      (void)world.effects().spawn_attached(kFlashes, {.actor = pawn.id(), .part = *hat, .socket = "brim"});
    for (const Actor crate : world.actors(kCrates)) {
      if (random.chance(0.03)) (void)std::tuple(crate.list(notes).add({"note"}), crate.send(told, {"noted"}));
      if (random.chance(0.01)) crate.list(notes).clear();
      change_crate(world, crate, pawn, random);
    }
  }
}

void Game::play(Client& client, Random& random) const {
  (void)client.control(move,
                       {1, random.between(-1, 1), {random.between(-3, 3)}, random.chance(0.3), random.chance(0.1)});
  if (random.chance(0.15)) (void)client.send(asked, {"why"});
  if (random.chance(0.15)) (void)client.send(waved, {"hi"});
}

Recording record_session(std::uint32_t seed, int ticks) {
  const Game& game = Game::get();
  testing::Rig rig(game.schema, game.config, seed);
  Random random(seed);
  rig.rules.ticking = [&] { game.stir(rig.world(), random); };
  const PeerId first = rig.join().peer;
  rig.resumes = true;
  testing::Seat& seat =
      rig.dial({}, {.name = "seed", .payload = {1, 2}, .resume_after = std::chrono::milliseconds(150)});

  Recording recording;
  PeerId connection = seat.peer;
  rig.link.set_tap([&](PeerId peer, Direction direction, Channel channel, Data bytes) {
    if (peer == first || peer < connection) return true;
    if (peer > std::exchange(connection, peer)) {
      recording.to_client.push_back({.kind = ScriptEntry::Kind::cut, .ticks = 10});
      recording.to_server.push_back({.kind = ScriptEntry::Kind::cut, .ticks = 2});
    }
    if (channel == Channel::state && random.chance(seed % 3 * 0.15)) return false;
    const ScriptEntry::Kind control = seed % 2 == 1 ? ScriptEntry::Kind::unpacked : ScriptEntry::Kind::control;
    (direction == Direction::to_client ? recording.to_client : recording.to_server)
        .push_back({.kind = channel == Channel::state ? ScriptEntry::Kind::state : control,
                    .bytes = {bytes.begin(), bytes.end()}});
    return true;
  });
  for (int tick = 0; tick < ticks; ++tick) {
    if (tick == ticks / 2) upset(rig, seat, seed);
    rig.step();
    game.play(seat.client, random);
    for (std::vector<ScriptEntry>* entries : {&recording.to_client, &recording.to_server}) {
      if (!entries->empty()) ++entries->back().ticks;
    }
  }
  return recording;
}

}  // namespace tidepool::fuzz
