// The choice of a match, on a server that hosts many.
import { MATCH } from "./calls.js";
import { byId } from "./panels.js";

const picker = /** @type {HTMLSelectElement} */ (byId("match"));
picker.addEventListener("change", () => location.assign(`?match=${encodeURIComponent(picker.value)}`));

/**
 * A page that names no match goes to the first.
 * @param {HostStatus} host
 */
export function showMatches({ matches }) {
  if (MATCH === null && matches.length > 0) location.replace(`?match=${encodeURIComponent(matches[0].name)}`);
  const names = [...new Set([...matches.map(({ name }) => name), ...(MATCH === null ? [] : [MATCH])])];
  picker.hidden = names.length === 0;
  // Replacing the options would close the list while the operator chooses.
  if (names.join() === [...picker.options].map(({ value }) => value).join()) return;
  picker.replaceChildren(...names.map((name) => new Option(name, name, false, name === MATCH)));
}
