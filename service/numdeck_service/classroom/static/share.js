// The link to this deal, in full: only the browser knows the address that it was reached by.

import { word } from "./messages.js";

const link = document.getElementById("link");
const copy = document.getElementById("copy");

link.value = new URL(link.defaultValue, location.href);
link.addEventListener("focus", () => link.select());
copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(link.value);
    copy.textContent = word("script.copied");
  } catch {
    link.focus(); // no clipboard over plain HTTP or in a frame, so leave it selected
    copy.textContent = document.execCommand("copy") ? word("script.copied") : word("script.copy_by_hand");
  }
});
