// Talking to the server.
import { toast } from "./dom.js";
import { sentence } from "./format.js";

const UNREACHABLE = "The server cannot be reached.";
const RETRY_MS = 2000;

export class Failure extends Error {
  constructor(status, { error, file, line }) {
    super(file ? error : sentence(error));
    Object.assign(this, { status, file, line });
  }
}

export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const get = (path, query = {}) => send("GET", withQuery(path, query));
export const post = (path, body) => send("POST", path, body);

export async function send(method, path, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const request = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`/api${path}`, { method, ...request }).catch(() => {
    throw new Failure(0, { error: UNREACHABLE });
  });
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => {
    throw new Failure(response.ok ? 0 : response.status, { error: `The server answered with ${response.status}.` });
  });
  if (!response.ok) throw new Failure(response.status, answer);
  return answer;
}

/** Wraps what a click does, so that a refusal is shown. */
export function action(work) {
  return async (...args) => {
    try {
      await work(...args);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      toast(error.message, "error");
    }
  };
}

/** Wraps `work` so that it never overlaps itself: all the calls made meanwhile become one more. */
export function oneAtATime(work) {
  let current = Promise.resolve();
  let next = null;
  const start = () => {
    next = null;
    return (current = work());
  };
  return () => (next ??= current.then(start, start));
}

/** Calls `work` for as long as the page is in sight. It returns the milliseconds to wait, or nothing to stop. */
export async function poll(work) {
  const banner = document.getElementById("offline");
  for (let wait = 0; wait !== undefined; ) {
    if (wait) await new Promise((resume) => setTimeout(resume, wait));
    if (wait && document.hidden) continue;
    try {
      wait = await work();
      banner.hidden = true;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const mayPass = error.status === 0 || error.status >= 500;
      Object.assign(banner, { hidden: false, textContent: error.message + (mayPass ? " Trying again…" : "") });
      wait = mayPass ? RETRY_MS : undefined;
    }
  }
}
