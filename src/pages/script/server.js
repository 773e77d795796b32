// Requests to the fourney that served the page.

/** Tells this page's requests from those of another. */
export const [PAGE] = crypto.getRandomValues(new Uint32Array(1));

/**
 * Fails with a `TypeError` if nothing answers, and with an `Error` that has the cause if it is refused.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
