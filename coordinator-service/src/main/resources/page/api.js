// Reads the REST API, with the token if the user has given one.

const TOKEN = "ringcache-token";
const LIMIT_MILLIS = 30_000;

export class NeedsToken extends Error {}

export const setToken = (token) => sessionStorage.setItem(TOKEN, token);

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export async function get(path) {
  const response = await fetch(`api/v1/${path}`, {
    headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : {},
    signal: AbortSignal.timeout(LIMIT_MILLIS),
  }).catch(() => {
    throw new Error("The coordinator does not answer.");
  });
  if (response.status === 401) throw new NeedsToken("The token is wrong.");
  const body = await response.json();
  if (!response.ok) throw new Error(body.message);
  return body;
}
