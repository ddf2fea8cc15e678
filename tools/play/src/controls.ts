// Turns the keyboard and the mouse into the inputs of any game. Up on the screen is the world's X.
import type { Client, FieldInfo, Value, Vec3 } from "@tidepool/client";
import { element, make } from "./dom.js";

/** What a member may stand for: the stock rule's key for it, the names that it otherwise goes by, and its types. */
const ROLES = {
  x: { names: ["x", "move_x", "dx"], types: ["float", "int"], hint: "WASD walk" },
  y: { names: ["y", "move_y", "dy"], types: ["float", "int"], hint: "WASD walk" },
  walk: { names: ["move", "walk", "direction"], types: ["vector"], hint: "WASD walk" },
  aim: { names: ["aim", "yaw", "facing"], types: ["angle", "float"], hint: "mouse aim" },
  look: { names: ["aim", "look"], types: ["vector"], hint: "mouse aim" },
  target: { names: ["target", "cursor"], types: ["vector"], hint: "mouse aim" },
  fire: { names: ["fire", "shoot", "attack"], types: ["bool"], hint: "click", key: "Mouse" },
  jump: { names: ["jump"], types: ["bool"], hint: "Space", key: "Space" },
  sprint: { names: ["sprint"], types: ["bool"], hint: "Shift", key: "ShiftLeft" },
  reload_button: { names: ["reload"], types: ["bool"], hint: "R", key: "KeyR" },
  next: { names: [], types: ["bool"], hint: "Q", key: "KeyQ" },
} satisfies Record<string, { names: string[]; types: string[]; hint: string; key?: string }>;
type Role = keyof typeof ROLES;

/** A bool has a key, and any other member has a role. */
interface Binding { member: FieldInfo; role?: Role; key?: string }

export class Controls {
  readonly hints: string[] = [];
  private readonly inputs = new Map<string, Binding[]>();
  private readonly held = new Set<string>();
  /** A tap between two frames still counts. */
  private readonly tapped = new Set<string>();

  constructor(private readonly client: Client, signal: AbortSignal) {
    this.bindInputs();
    this.offerEvents();
    const press = (key: string) => [this.held, this.tapped].forEach((keys) => keys.add(key));
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
      press(event.code);
    }, { signal });
    addEventListener("keyup", ({ code }) => this.held.delete(code), { signal });
    element("view").addEventListener("pointerdown", ({ button }) => button === 0 && press("Mouse"), { signal });
    addEventListener("pointerup", () => this.held.delete("Mouse"), { signal });
    addEventListener("blur", () => this.held.clear(), { signal });
  }

  send(target: Vec3): void {
    const down = (...keys: string[]) => Number(keys.some((key) => this.held.has(key) || this.tapped.has(key)));
    const walk = { x: down("KeyW", "ArrowUp") - down("KeyS", "ArrowDown"), y: down("KeyA", "ArrowLeft") - down("KeyD", "ArrowRight"), z: 0 };
    const from = this.client.pawn?.position ?? target, aim = Math.atan2(target.y - from.y, target.x - from.x);
    const byRole: Partial<Record<Role, number | Vec3>> = { ...walk, walk, aim, target, look: { x: Math.cos(aim), y: Math.sin(aim), z: 0 } };
    for (const [input, bindings] of this.inputs) {
      const values = bindings.map(({ member, role, key }) => [member.name, key ? down(key) === 1 : fitted(member, byRole[role!]!)]);
      this.client.control(input, Object.fromEntries(values));
    }
    this.tapped.clear();
  }

  private bindInputs(): void {
    const { inputs, steps } = this.client.game, free = new Set(Object.keys(ROLES) as Role[]);
    const stepsOf = (input: string) => [...steps.values()].filter((step) => step.input === input);
    let digit = 0;
    for (const { name, fields } of [...inputs.values()].sort((a, b) => stepsOf(b.name).length - stepsOf(a.name).length)) {
      const members = [...fields.values()], roles = new Map<FieldInfo, Role>();
      const deal = (fits: (role: Role, member: FieldInfo) => boolean) => {
        for (const role of free) {
          const member = members.find((one) => !roles.has(one) && (ROLES[role].types as string[]).includes(one.type) && fits(role, one));
          if (member && free.delete(role)) roles.set(member, role);
        }
      };
      deal((role, member) => stepsOf(name).some(({ settings }) => settings.get(role) === member.name));
      deal((role, member) => (ROLES[role].names as string[]).includes(member.name));
      deal((role, member) => (role === "aim" && member.type === "angle") || role === "fire");
      const bindings = members.flatMap((member): Binding[] => {
        const role = roles.get(member), given: { hint: string; key?: string } | undefined = role && ROLES[role];
        if (!given && (member.type !== "bool" || digit === 9)) return [];
        const { hint, key } = given ?? { hint: String(++digit), key: `Digit${digit}` }, text = key ? `${hint} ${member.name}` : hint;
        if (!this.hints.includes(text)) this.hints.push(text);
        return [{ member, role, key }];
      });
      if (bindings.length > 0 || stepsOf(name).length > 0) this.inputs.set(name, bindings);
    }
  }

  /** An event with no members is a button, and one with a single enum is a menu. */
  private offerEvents(): void {
    const choices = [...this.client.game.clientEvents.values()].flatMap(({ name, fields }): HTMLElement[] => {
      const [member] = fields.values();
      if (!member) return [make("button", { onclick: () => this.client.send(name) }, name)];
      if (fields.size > 1 || member.type !== "enum") return [];
      const options = member.values.map((value) => make("option", { value }, value));
      const menu = make("select", { ariaLabel: name }, make("option", { disabled: true, selected: true }, name), ...options);
      menu.onchange = () => {
        if (!this.client.send(name, { [member.name]: menu.value })) menu.selectedIndex = 0;
        menu.blur();
      };
      return [menu];
    });
    element("choices").replaceChildren(...choices);
  }
}

/** Ranges differ from game to game. */
function fitted(member: FieldInfo, value: number | Vec3): Value {
  const axis = (part: number) => Math.min(Math.max(part, member.min), member.max);
  if (typeof value !== "number") return { x: axis(value.x), y: axis(value.y), z: axis(value.z) };
  return member.type === "angle" ? value : axis(value);
}
