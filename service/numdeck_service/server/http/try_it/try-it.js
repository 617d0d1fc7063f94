// Sends each form's request, and shows the answer as text.
const key = document.querySelector("#key");

function indented(text) {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text; // a proxy's own error page, perhaps
  }
}

async function send(form, signal) {
  const show = (status, answer = "") => {
    form.querySelector("output").value = status;
    Object.assign(form.querySelector("pre"), { textContent: answer, hidden: !answer });
  };
  const { method, path } = form.dataset;
  const headers = { "Content-Type": "application/json" };
  if (key?.value) headers.Authorization = `Bearer ${key.value.trim()}`;
  show("Sending…");
  try {
    const body = form.querySelector("textarea")?.value;
    const response = await fetch(`.${path}`, { method, headers, body, signal });
    show(`${response.status} ${response.statusText}`, indented(await response.text()));
  } catch (error) {
    if (!signal.aborted) show(`No answer: ${error.message}`);
  }
}

for (const form of document.forms) {
  let latest;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    latest?.abort(); // or its late answer would replace the new one
    latest = new AbortController();
    send(form, latest.signal);
  });
}
