// What is in view lives in the address, after the "#", so a link shares it and Back undoes it.
// A control only calls `go`; the sections draw what `watch` tells them.

const ADDRESS_KEYS = /** @type {const} */ ([
  "zoom",
  "search",
  "filter",
  "all",
  "span",
  "axis",
  "hide",
  "run",
]);

/** @typedef {typeof ADDRESS_KEYS[number]} Key */

let address = new URLSearchParams(location.hash.slice(1));
let lastGesture = "";
/** @type {{keys: Key[], draw: () => void, drawn: string}[]} */
const watchers = [];

/** @param {Key} key */
export function viewed(key) {
  return address.get(key) ?? "";
}

/** @param {"zoom" | "hide"} key The frames down to the zoom, or the bands left out of a stack. */
export function viewedList(key) {
  return address.getAll(key);
}

/** @param {Key[]} keys */
function queryOf(keys) {
  const pairs = keys.flatMap((key) => address.getAll(key).map((value) => [key, value]));
  return String(new URLSearchParams(pairs));
}

function drawChanges() {
  for (const watcher of watchers) {
    const wanted = queryOf(watcher.keys);
    if (wanted === watcher.drawn) continue;
    watcher.drawn = wanted;
    watcher.draw();
  }
}

/**
 * Draws now, and whenever one of the keys changes. With no key, any of them.
 * @param {Key[]} keys
 * @param {() => void} draw
 */
export function watch(keys, draw) {
  const watched = keys.length > 0 ? keys : [...ADDRESS_KEYS];
  watchers.push({ keys: watched, draw, drawn: queryOf(watched) });
  draw();
}

/**
 * @param {Partial<Record<Key, string | string[]>>} changes An empty value removes its key.
 * @param {string} [gesture] Changes in a row with the same gesture are one step for Back.
 */
export function go(changes, gesture = "") {
  const before = queryOf([...ADDRESS_KEYS]);
  for (const [key, values] of Object.entries(changes)) {
    address.delete(key);
    if (values) for (const value of [values].flat()) address.append(key, value);
  }
  const after = queryOf([...ADDRESS_KEYS]);
  if (after === before) return;
  const continues = gesture !== "" && gesture === lastGesture;
  lastGesture = gesture;
  drawChanges();
  history[continues ? "replaceState" : "pushState"](
    null,
    "",
    `${location.href.split("#")[0]}#${after}`,
  );
}

export function endGesture() {
  lastGesture = "";
}

addEventListener("popstate", () => {
  address = new URLSearchParams(location.hash.slice(1));
  endGesture();
  drawChanges();
});
