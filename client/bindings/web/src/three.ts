// Shows a client's actors in a three.js scene.
import { BufferAttribute, BufferGeometry, Vector3, type Object3D } from "three";
import type { Client, LevelMesh } from "./client.js";
import type { PoolInfo } from "./game.js";
import { Scene, type Engine } from "./scene.js";
import type { AnyGame, GameType, Vec3 } from "./types.js";

/** Tidepool has X forward, Y left and Z up. three.js has -Z forward, X right and Y up. A yaw is the same in both. */
export const toThree = ({ x, y, z }: Vec3, out = new Vector3()): Vector3 => out.set(-y, z, -x);
export const fromThree = ({ x, y, z }: Vec3): Vec3 => ({ x: -z, y: -x, z: y });

/** With flat faces, in three.js's axes. */
export function toGeometry({ vertices, corners }: LevelMesh): BufferGeometry {
  const positions = new Float32Array(3 * corners.length);
  corners.forEach((corner, index) => positions.set([-vertices[3 * corner + 1], vertices[3 * corner + 2], -vertices[3 * corner]], 3 * index));
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  geometry.computeVertexNormals();
  return geometry;
}

export interface ThreeOptions<G extends GameType = AnyGame> extends Pick<Engine<Object3D, G>, "bind" | "play" | "destroy"> {
  /** Makes an object for a pool or a part class, which faces -Z. Nothing leaves its actors without one. */
  create(pool: PoolInfo): Object3D | undefined;
  maxWarm?: number;
}

/** Objects are children of `parent` only while they are shown, so that those in the pools cost the renderer nothing. */
export function createThreeScene<G extends GameType>(client: Client<G>, parent: Object3D, options: ThreeOptions<G>): Scene<Object3D, G> {
  return new Scene<Object3D, G>(client, {
    ...options,
    show: (object) => void parent.add(object),
    hide: (object) => void parent.remove(object),
    place(object, { position, rotation, scale }) {
      object.position.copy(position);
      object.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
      object.scale.copy(scale);
    },
  }, { yUp: true, maxWarm: options.maxWarm });
}
