// Prints, and keeps what opens the answer key out of the address that a browser prints in its footer.

const withheld = document.getElementById("withheld");
if (withheld) {
  history.replaceState({ sheets: location.search }, "", withheld.dataset.safeAddress);
  withheld.remove();
}
document.getElementById("print").addEventListener("click", () => print());
