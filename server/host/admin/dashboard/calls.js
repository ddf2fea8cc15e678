// Calls to the server, with the admin token.

/** Several servers may be behind one proxy, each under a path of its own. */
const TOKEN_KEY = `tidepool-admin-token:${location.pathname}`;

/** The match that the page shows, on a server that hosts many. */
export const MATCH = new URLSearchParams(location.search).get("match");

/** A call that failed. */
export class Failure extends Error {
  /**
   * @param {number} status Zero if the server gave no answer.
   * @param {string} message
   * @param {string} [stopped] Why the server has stopped, if it has.
   */
  constructor(status, message, stopped) {
    super(message);
    this.status = status;
    this.stopped = stopped;
  }
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/**
 * Keeps it until the tab is closed. False if it cannot be a token.
 * @param {string} token
 */
export function keepToken(token) {
  const sound = /^[!-~]+$/.test(token);
  if (sound) sessionStorage.setItem(TOKEN_KEY, token);
  return sound;
}

/** Takes the token of the link that the server prints, and leaves none in the address bar to be copied or shown. */
export function takeTokenFromLink() {
  // A plus sign in a token is no space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return false;
  history.replaceState(null, "", location.pathname + location.search);
  return keepToken(token);
}

/**
 * Gives the answer's text. Whatever goes wrong, it throws a `Failure`.
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 * @returns {Promise<string>}
 */
export async function call(path, body) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const url = new URL(`api/v1/${path}`, location.href);
  if (MATCH !== null) url.searchParams.set("match", MATCH);
  let response, text;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(body ? 60_000 : 5000),
    });
    text = await response.text();
  } catch {
    throw new Failure(0, "the server does not answer");
  }
  if (response.ok) return text;
  if (response.status === 401) {
    // The refusal of an older token says nothing about the one that has been given since.
    if (hasToken() && token !== sessionStorage.getItem(TOKEN_KEY)) return call(path, body);
    sessionStorage.removeItem(TOKEN_KEY);
  }
  if (!response.headers.get("Content-Type")?.startsWith("application/json"))
    throw new Failure(0, `the server does not answer, and the proxy before it gives status ${response.status}`);
  const { error, stopped } = JSON.parse(text);
  throw new Failure(response.status, error, stopped);
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function callForJson(path, body) {
  return JSON.parse(await call(path, body));
}
