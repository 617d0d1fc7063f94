// The link to this deal, in full: only the browser knows the address that it was reached by.

const link = document.getElementById("link");
const copy = document.getElementById("copy");

link.value = new URL(link.defaultValue, location.href);
link.addEventListener("focus", () => link.select());
copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(link.value);
    copy.textContent = "Copied";
  } catch {
    link.focus(); // no clipboard over plain HTTP or in a frame, so leave it selected
    copy.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
  }
});
