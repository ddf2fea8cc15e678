// A plain shape for each pool and part class, since a game's own assets are its engine's.
import type { Actor, PoolInfo } from "@tidepool/client";
import * as three from "three";

const geometries = new Map<string, three.BufferGeometry>(), materials = new Map<string, three.Material>();
const OWN_COLOUR = "#3d9bff";

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  return cache.get(key) ?? cache.set(key, make()).get(key)!;
}

function colourOf(name: string): string {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) >>> 0, 7);
  // Blue is kept for the player's own pawn.
  return `hsl(${(250 + (hash % 290)) % 360}, 70%, 58%)`;
}

const lit = (color: string) => cached(materials, color, () => new three.MeshLambertMaterial({ color }));

/** Its origin is its centre, and it faces -Z. An effect has a material of its own, since it fades. */
export function makeLook({ name, kind, radius, height }: PoolInfo): three.Mesh {
  const shape = (make: () => three.BufferGeometry) => cached(geometries, `${kind} ${radius} ${height}`, make);
  if (kind === "effect") {
    const material = new three.MeshBasicMaterial({ color: colourOf(name), transparent: true, depthWrite: false, wireframe: true });
    return new three.Mesh(shape(() => new three.IcosahedronGeometry(1, 1)), material);
  }
  if (kind === "part") return new three.Mesh(shape(() => new three.BoxGeometry(0.62, 0.34, 0.62)), lit(colourOf(name)));
  if (radius === 0) {
    const glow = cached(materials, `glow ${name}`, () => new three.MeshBasicMaterial({ color: colourOf(name) }));
    return new three.Mesh(shape(() => new three.CapsuleGeometry(0.13, 0.3, 2, 6).rotateX(Math.PI / 2)), glow);
  }
  const body = new three.Mesh(shape(() => new three.CapsuleGeometry(radius, Math.max(height - 2 * radius, 0), 4, 12)), lit(colourOf(name)));
  body.castShadow = true;
  if (height <= 2 * radius) return body;
  const nose = new three.Mesh(cached(geometries, "nose", () => new three.BoxGeometry(0.16, 0.16, 0.6)), lit("#20242c"));
  nose.position.set(0, 0.2, -radius);
  return body.add(nose);
}

/** A pawn has its player's colour, or its team's. */
export function paintBody(body: three.Mesh, actor: Actor, isOwn: boolean): void {
  const player = actor.owner, isPawn = player?.pawn === actor;
  const name = isPawn ? (actor.team ? `team ${actor.team}` : player.name) : actor.pool;
  body.material = lit(isOwn ? OWN_COLOUR : colourOf(name));
}

/** A one-shot swells and fades. One that lasts is a halo. */
export function animateEffect(effect: three.Mesh, lifespan: number, age: number): void {
  const brief = lifespan > 0 && lifespan <= 2, done = brief ? Math.min(age / lifespan, 1) : 0.5;
  effect.scale.setScalar(brief ? (0.2 + 1.6 * lifespan) * (0.3 + 0.7 * Math.sqrt(done)) : 1.2);
  (effect.material as three.Material).opacity = brief ? 1 - done : 0.35;
}

/** Squares of two metres show that a pawn moves, and what is higher is lighter. */
export function makeLevelMaterial(color: string): three.Material {
  const material = new three.MeshLambertMaterial({ color, side: three.DoubleSide });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec3 place;\n${shader.vertexShader.replace("void main() {", "$& place = position;")}`;
    shader.fragmentShader = `varying vec3 place;\n${shader.fragmentShader.replace("#include <color_fragment>", `$&
      vec2 square = floor(place.xz / 2.0 + 0.013);
      diffuseColor.rgb *= 0.88 + 0.12 * mod(square.x + square.y, 2.0) + 0.4 * clamp(place.y, 0.0, 3.0);`)}`;
  };
  return material;
}
