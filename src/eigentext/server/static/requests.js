// Talking to the server, and telling the user how it went.

const UNREACHABLE = "The server does not answer. Is Eigentext still running?";

/** Call the API. `body` is FormData or a plain object. An error rejects with its message. */
export function call(method, path, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot tell how an upload is going
    request.open(method, method === "POST" ? path : `${path}?${queryOf(body ?? {})}`);
    request.responseType = "json";
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () => {
      if (request.status < 400) resolve(request.response);
      else reject(new Error(request.response?.error?.message ?? UNREACHABLE));
    };
    if (method !== "POST" || body instanceof FormData) return request.send(body);
    request.setRequestHeader("content-type", "application/json");
    request.send(JSON.stringify(body ?? {}));
  });
}

/** Fetch part of a page. The server has escaped all the text in it. */
export async function fragment(address, body) {
  const posted = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address, body && posted).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.status === 401) location.reload();
  const template = document.createElement("template");
  template.innerHTML = (await response.text()).trim();
  return { content: template.content, isUnfinished: response.status === 202 };
}

export function queryOf(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((item) => [name, item]));
  return new URLSearchParams(pairs);
}

export function failure(message) {
  const notice = document.getElementById("failure").content.firstElementChild.cloneNode(true);
  notice.querySelector("p").textContent = message;
  return notice;
}

let toastTimer;
export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.hidePopover(), 2500 + 40 * message.length);
}
