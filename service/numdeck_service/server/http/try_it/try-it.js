// A form for each operation of the OpenAPI document.
const api = await (await fetch("openapi.json")).json();
const key = document.querySelector("#key input");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const nameOf = (schema) => (schema.items ?? schema).$ref?.split("/").pop();
const jsonOf = (part) => part?.content["application/json"];

function typeOf(schema) {
  return schema.items ? `list of ${typeOf(schema.items)}` : (nameOf(schema) ?? schema.type);
}

function describe(title, name) {
  const schema = api.components.schemas[name];
  const list = element("dl");
  if (schema.enum) list.append(element("dd", schema.description));
  for (const [field, type] of Object.entries(schema.properties ?? {})) {
    const meaning = element("dd", type.description);
    if (nameOf(type)) meaning.append(describe(nameOf(type), nameOf(type)));
    list.append(element("dt", element("code", field), ` ${typeOf(type)}`), meaning);
  }
  return element("details", element("summary", title), list);
}

async function send(form, path, method) {
  const status = form.querySelector("output");
  const shown = form.querySelector("pre");
  const headers = { "Content-Type": "application/json" };
  if (key.value) headers.Authorization = `Bearer ${key.value.trim()}`;
  status.value = "Sending…";
  try {
    const body = form.querySelector("textarea")?.value;
    const response = await fetch(`.${path}`, { method, headers, body });
    shown.textContent = JSON.stringify(await response.json(), null, 2);
    shown.hidden = false;
    status.value = `${response.status} ${response.statusText}`;
  } catch (error) {
    status.value = `No answer: ${error.message}`;
  }
}

document.querySelector("#about").textContent = api.info.description;
document.querySelector("#key").hidden = api.security.length === 0;
for (const [path, verbs] of Object.entries(api.paths)) {
  const [[verb, operation]] = Object.entries(verbs);
  const part = document.querySelector("#operation").content.cloneNode(true);
  const form = part.querySelector("form");
  const fields = part.querySelector(".fields");
  const request = jsonOf(operation.requestBody);
  part.querySelector("summary code").textContent = `${verb.toUpperCase()} ${path}`;
  part.querySelector("summary span").textContent = operation.summary;
  if (request) {
    form.querySelector("textarea").value = JSON.stringify(request.example);
    fields.append(describe("Request fields", nameOf(request.schema)));
  } else {
    form.querySelector("label").remove();
  }
  fields.append(describe("Response fields", nameOf(jsonOf(operation.responses[200]).schema)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form, path, verb.toUpperCase());
  });
  document.querySelector("main").append(part);
}
