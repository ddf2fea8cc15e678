// Draws the level and the actors, from above and behind the pawn that it follows.
import type { Actor, Client, Scene, Vec3 } from "@tidepool/client";
import { createThreeScene, fromThree, toGeometry, toThree } from "@tidepool/client/three";
import * as three from "three";
import { element } from "./dom.js";
import { animateEffect, makeLevelMaterial, makeLook, paintBody } from "./looks.js";

const CAMERA_DIRECTION = new three.Vector3(0, 0.8, 0.6), NEAREST = 8, FARTHEST = 200, SHADOW_REACH = 30;
let renderer: three.WebGLRenderer | undefined;

export class View {
  readonly camera = new three.PerspectiveCamera(55, 1, 0.5, 2000);
  private readonly world = new three.Scene();
  private readonly sun = new three.DirectionalLight("white", 2);
  private readonly level = new three.Mesh(new three.BufferGeometry(), makeLevelMaterial("#46556b"));
  private readonly moverMaterial = makeLevelMaterial("#c98f3c");
  private readonly objects: Scene<three.Object3D>;
  /** When each effect that is shown began, in milliseconds. */
  private readonly effects = new Map<three.Mesh, number>();
  private readonly focus = new three.Vector3();
  private readonly mouse = new three.Vector2(0, 0.5);
  private distance = 19;

  constructor(private readonly client: Client, signal: AbortSignal) {
    const canvas = element<HTMLCanvasElement>("view");
    renderer ??= new three.WebGLRenderer({ canvas, antialias: true });
    renderer.shadowMap.enabled = true;
    this.world.background = new three.Color("#101722");
    this.world.add(this.level, this.sun, this.sun.target, new three.HemisphereLight("#cfe0ff", "#30384a", 1.3));
    this.sun.castShadow = this.level.castShadow = this.level.receiveShadow = true;
    this.sun.shadow.normalBias = 0.12;
    this.sun.shadow.mapSize.setScalar(1024);
    Object.assign(this.sun.shadow.camera, { left: -SHADOW_REACH, right: SHADOW_REACH, top: SHADOW_REACH, bottom: -SHADOW_REACH });
    this.objects = createThreeScene(client, this.world, {
      create: (pool) => Object.assign(pool.name === "Mover" ? new three.Mesh(undefined, this.moverMaterial) : makeLook(pool), { userData: { pool } }),
      bind: (object, actor, isPart) => isPart || this.bind(object as three.Mesh, actor),
      play: (object, age) => this.effects.set(object as three.Mesh, performance.now() - 1000 * age),
    });
    this.loadLevel();
    client.on("match", ({ newLevel }) => newLevel && this.loadLevel());
    canvas.addEventListener("wheel", ({ deltaY }) => (this.distance = three.MathUtils.clamp(this.distance * 1.1 ** Math.sign(deltaY), NEAREST, FARTHEST)), { signal, passive: true });
    addEventListener("pointermove", ({ clientX, clientY }) => this.mouse.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), { signal });
    signal.addEventListener("abort", () => queueMicrotask(() => this.dispose()));
  }

  /** Where the mouse points, at the height of the pawn. */
  get target(): Vec3 {
    const caster = new three.Raycaster();
    caster.setFromCamera(this.mouse, this.camera);
    const met = caster.ray.intersectPlane(new three.Plane(new three.Vector3(0, 1, 0), -this.focus.y), new three.Vector3());
    return fromThree(met ?? caster.ray.at(100, new three.Vector3()));
  }

  draw(followed: Actor | undefined): void {
    this.objects.update();
    for (const [effect, began] of this.effects) {
      if (effect.parent) animateEffect(effect, effect.userData.pool.lifespan, (performance.now() - began) / 1000);
      else this.effects.delete(effect);
    }
    if (followed) toThree(followed.position, this.focus);
    const own = followed && this.objects.objectOf(followed);
    if (own && followed.info.radius > 0) paintBody(own as three.Mesh, followed, followed === this.client.pawn);
    this.camera.position.copy(this.focus).addScaledVector(CAMERA_DIRECTION, this.distance);
    this.camera.lookAt(this.focus);
    this.sun.target.position.copy(this.focus).round();
    this.sun.position.set(-20, 50, 25).add(this.sun.target.position);
    if (renderer!.domElement.width !== innerWidth || renderer!.domElement.height !== innerHeight) renderer!.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
    renderer!.render(this.world, this.camera);
  }

  private bind(mesh: three.Mesh, actor: Actor): void {
    if (mesh.material === this.moverMaterial && "shape" in actor.fields) {
      mesh.geometry.dispose();
      Object.assign(mesh, { geometry: toGeometry(this.client.moverMesh(actor)), castShadow: true, receiveShadow: true });
    } else if (actor.info.radius > 0 && actor.info.kind !== "effect") {
      paintBody(mesh, actor, false);
    }
  }

  /** A game with no mesh gets a floor as wide as its bounds. */
  private loadLevel(): void {
    const mesh = this.client.levelMesh(), { min, max } = this.client.game.bounds;
    const floor = () => {
      const z = three.MathUtils.clamp(-1, min.z - 1, max.z - 1);
      return { vertices: Float32Array.of(min.x, min.y, z, max.x, min.y, z, max.x, max.y, z, min.x, max.y, z), corners: Uint32Array.of(0, 1, 2, 0, 2, 3) };
    };
    this.level.geometry.dispose();
    this.level.geometry = toGeometry(mesh.corners.length > 0 ? mesh : floor());
  }

  private dispose(): void {
    this.objects.dispose();
    this.level.geometry.dispose();
    this.sun.dispose();
  }
}
