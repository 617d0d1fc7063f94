// After a reload or Back, returns to the sheets whose query print.js took out of the address.

const query = history.state?.sheets;
if (query) {
  document.getElementById("no-sheets").hidden = true;
  location.replace(query);
}
