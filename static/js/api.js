// Requests to the service, under whatever path prefix it is served.

import { $ } from "./dom.js";
import { SERVICE } from "./service.js";

const ROOT = new URL("../../", import.meta.url);
// Seconds of silence after which the page says that it is waiting, and after which it gives up.
const SLOW_S = 6;
const STALL_S = 20;
const PASSING_STATUSES = [408, 429, 502, 503, 504];

export const url = (path) => new URL(path, ROOT);

/**
 * A failed request: `code`, `message`, `status` (0 with no answer), and details such as `planes`.
 * `retriable` says whether sending the same request again can help.
 */
export class ApiError extends Error {
  constructor(problem, status = 0, retryAfterS = 1) {
    super(problem.message);
    Object.assign(this, { status, retryAfterS, retriable: PASSING_STATUSES.includes(status) }, problem);
  }
}

const noAnswer = (code, message) => new ApiError({ code, message, retriable: true });

const slow = new Set();

function markSlow(exchange, isSlow) {
  slow[isSlow ? "add" : "delete"](exchange);
  $("#waiting").textContent = slow.size ? "Still waiting for the service…" : "";
}

/** `fetch` cannot tell a slow upload from a stalled one, since it reports no progress. */
function send(path, { method = "GET", headers = {}, body, signal, stallS = STALL_S }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const exchange = new XMLHttpRequest();
    let timers = [];
    const stop = (reason) => {
      reject(reason);
      exchange.abort();
    };
    const cancel = () => stop(signal.reason);
    const rest = () => {
      timers.forEach(clearTimeout);
      markSlow(exchange, false);
    };
    const watch = () => {
      rest();
      const message = "The service has stopped answering. Check the connection, and try again.";
      timers = [
        setTimeout(() => markSlow(exchange, true), 1000 * SLOW_S),
        setTimeout(() => stop(noAnswer("stalled", message)), 1000 * stallS),
      ];
    };
    exchange.onloadstart = exchange.onprogress = exchange.upload.onprogress = watch;
    exchange.onload = () => resolve(exchange);
    exchange.onerror = exchange.onabort = () =>
      reject(noAnswer("unreachable", "The service cannot be reached. Check the connection, and try again."));
    exchange.onloadend = () => {
      rest();
      signal?.removeEventListener("abort", cancel);
    };
    signal?.addEventListener("abort", cancel);
    exchange.open(method, url(path));
    exchange.responseType = "blob";
    for (const header of Object.entries(headers)) exchange.setRequestHeader(...header);
    exchange.send(body);
  });
}

/**
 * The Response of a request that succeeded. Any other ends in an ApiError, or an AbortError.
 * Options: `method`, `headers`, `body`, `signal`, and `stallS`, the longest silence to bear.
 */
export async function request(path, options = {}) {
  const exchange = await send(path, options);
  const { status } = exchange;
  const response = new Response(exchange.response);
  if (status < 300) return response;
  // A proxy's own errors are not JSON.
  const { error } = await response.json().catch(() => ({}));
  const fallback = { code: "http_error", message: `The server answered with status ${status}.` };
  throw new ApiError(error ?? fallback, status, Number(exchange.getResponseHeader("Retry-After") ?? 1));
}

/** Post fields as a form. Empty ones are left out, and files go without their names. */
export async function upload(path, fields, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ downscale: true, ...fields })) {
    if (value instanceof Blob) body.append(name, value, name);
    else if (value !== "" && value != null) body.append(name, value);
  }
  const files = Object.values(fields).filter((value) => value instanceof Blob);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > SERVICE.max_upload_bytes) {
    throw new ApiError(SERVICE.too_large, 413);
  }
  try {
    // The job may wait its turn behind another that takes all the time allowed.
    return await request(path, { method: "POST", body, signal, stallS: STALL_S + 2 * SERVICE.job_timeout_s });
  } catch (error) {
    // A file that cannot be read fails just as the network does.
    if (error.code === "unreachable") await Promise.all(files.map(mustBeReadable));
    throw error;
  }
}

function mustBeReadable(file) {
  return file.slice(0, 1).arrayBuffer().catch(() => {
    const message = "The file has changed or moved since it was chosen. Choose it again.";
    throw new ApiError({ code: "file_changed", message });
  });
}

export async function postJson(path, data) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(data) })).json();
}

/** Call `attempt` again while the service is busy, waiting longer each time. */
export async function patiently(attempt, { tries = 4, signal } = {}) {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (error.status !== 503 || failures >= tries) throw error;
      const seconds = Math.min(error.retryAfterS * 1.5 ** (failures - 1), 15) * (1 + Math.random() / 2);
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
      signal?.throwIfAborted();
    }
  }
}
